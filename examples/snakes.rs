//! Proved decimals: what is the first turn worth in Snakes & Ladders?
//!
//! The players never meet, so the 82 states of one player's game answer for any number of them.

mod support;

use std::process::ExitCode;

use support::Setting::{Flag, Value};
use support::{Report, whole_number};
use whowins::{Solver, Step, from_fn};

const USAGE: &str = "\
Who wins at Snakes & Ladders? Player 0 goes first, and the last square takes an exact roll.

  snakes          for 2 to 6 players
  snakes PLAYERS  for this many

  --digits N  prove this many decimals, instead of 12
  --exact     solve the joint game of two players in fractions too, which takes far longer";

const GOAL: u8 = 100;

/// Milton Bradley's board, as Althoen, King and Schilling (1993) give it.
const LADDERS: [(u8, u8); 9] =
    [(1, 38), (4, 14), (9, 31), (21, 42), (28, 84), (36, 44), (51, 67), (71, 91), (80, 100)];
#[rustfmt::skip]
const SNAKES: [(u8, u8); 10] =
    [(16, 6), (47, 26), (49, 11), (56, 53), (62, 19), (64, 60), (87, 24), (93, 73), (95, 75), (98, 78)];

/// The six squares on which a turn may end.
fn turn(square: u8) -> impl Iterator<Item = u8> {
    (square + 1..=square + 6).map(move |landed| {
        match LADDERS.iter().chain(&SNAKES).find(|&&(from, _)| from == landed) {
            Some(&(_, to)) => to,
            None if landed > GOAL => square,
            None => landed,
        }
    })
}

fn main() -> ExitCode {
    support::run(USAGE, |arguments, solver| {
        let (mut digits, mut exact) = (None, false);
        let words =
            arguments.read(&mut [("digits", Value(&mut digits)), ("exact", Flag(&mut exact))])?;
        let digits = digits.as_deref().map_or(Ok(12), whole_number)?;
        let counts = match &words[..] {
            [] if exact => vec![2],
            [] => (2..=6).collect(),
            [players] => vec![whole_number(players)?],
            _ => return Err("give one number of players; see --help".into()),
        };
        if exact && counts != [2] {
            return Err("--exact is for two players".into());
        }

        let alone = solver.explore(from_fn(0, |&square| match square {
            GOAL => Step::end(()),
            _ => Step::uniform(turn(square)),
        }))?;
        let (mean, median) =
            alone.length_bounds(digits)?.zip(alone.median()?).ok_or("play may never end")?;
        let mut parts = vec![format!("Alone: {mean} turns on average, with a median of {median}")];
        for players in counts {
            parts.push(format!("A game of {players}\n{}", alone.race_bounds(players, digits)?));
        }
        if exact {
            parts.push(jointly(&solver)?);
        }
        Ok(parts.join("\n\n"))
    })
}

fn jointly(solver: &Solver) -> Report {
    let game = from_fn((0, 0, 0), |&(player, mine, theirs)| match theirs {
        GOAL => Step::end(1 - player),
        _ => Step::uniform(turn(mine).map(|moved| (1 - player, theirs, moved))),
    });
    let odds = solver.solve(&game.with_label(|player: &u8| format!("player {player}")))?;
    Ok(format!("From the joint game\n{:.10}", odds.brief()))
}
