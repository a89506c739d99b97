//! The workloads with choices.

use whowins::{Error, Game, Policy, Solver};

use super::decisions::{self, DIE};
use super::{Answer, listed};

/// Gives 12 digits if the question is `bounds`, and else the exact value. `None` for another workload.
pub fn run(solver: &Solver, question: &str, name: &str, size: &[u32]) -> Option<Answer> {
    fn value(policy: Result<Policy<impl Game>, Error>, question: &str) -> Answer {
        Ok(if question == "bounds" {
            listed([policy?.value_bounds(12)?])
        } else {
            listed([policy?.value()?])
        })
    }
    fn chance(solver: &Solver, game: impl Game<Outcome = bool>, question: &str) -> Answer {
        value(solver.arena(game)?.highest_chance(|&won| won), question)
    }
    Some(match (name, size) {
        ("pig", &[goal]) => {
            let arena = solver.arena(decisions::pig(goal as u8, DIE));
            value(arena.and_then(|arena| arena.highest_chance(|&winner| winner == 0)), question)
        }
        ("solitaire_pig", &[goal, turns]) => {
            chance(solver, decisions::solitaire_pig(goal as u16, Some(turns as u16)), question)
        }
        ("pig_turns", &[goal]) => value(decisions::pig_turns(solver, goal as u16), question),
        ("bold_play", &[goal]) => chance(solver, decisions::bold_play(goal), question),
        ("shut_the_box", &[tiles]) => chance(solver, decisions::shut_the_box(tiles), question),
        ("turning_cards", &[sides]) => {
            value(decisions::turning_cards(solver, sides as u8), question)
        }
        _ => return None,
    })
}
