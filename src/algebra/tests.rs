//! One suite for every engine. Each is forced in turn, so small games reach the code for large ones.

use dashu_int::{IBig, UBig};
use num_traits::Zero;
use proptest::prelude::*;

use super::backward::backward;
use super::block::{Block, Plan, Planner};
use super::forward::sweep;
use super::schedule::Schedule;
use super::{Problem, dense};
use crate::error::Error;
use crate::explore::explore;
use crate::game::Game;
use crate::graph::{Layout, START};
use crate::limits::{Limits, Meter};
use crate::number::Fraction;
use crate::test_games as games;
use crate::test_oracle::{Chances, any_game, seeded};

fn eliminating<'a>(block: &Block<'_>, problem: Problem<'a>) -> Result<Plan, Error> {
    Ok(Plan::Eliminate(Schedule::balanced(block.pattern(), u64::MAX, problem.meter)?.unwrap()))
}

fn lifting<'a>(block: &Block<'_>, problem: Problem<'a>) -> Result<Plan, Error> {
    Schedule::sparse(block.pattern(), 1, problem.meter).map(Plan::Lift)
}

fn lifting_densely<'a>(block: &Block<'_>, problem: Problem<'a>) -> Result<Plan, Error> {
    Schedule::all_dense(block.members.len(), problem.meter).map(Plan::Lift)
}

const PLANNERS: [Planner; 3] = [eliminating, lifting, lifting_densely];

/// All that the engines say about a game.
#[derive(Debug, PartialEq)]
struct Answers {
    chances: Vec<Fraction>,
    /// The sinks and then the clock, in two lanes.
    moments: Vec<[Fraction; 2]>,
    every_state: Vec<Vec<Fraction>>,
}

fn answers<G: Game>(game: &G, planner: Planner) -> (Answers, Vec<G::State>, Vec<G::Outcome>) {
    let meter = &Meter::new(&Limits::default());
    let mut found = explore(game, meter).unwrap();
    let layout = &Layout::new(&found.graph, &mut found.graph_memory, meter).unwrap();
    let problem = Problem { graph: &found.graph, layout, meter };
    let sinks = layout.sinks();
    let answers = Answers {
        chances: sweep::<1>(problem, START, planner)
            .unwrap()
            .into_fractions(sinks.clone())
            .unwrap()
            .concat(),
        moments: sweep::<2>(problem, START, planner)
            .unwrap()
            .into_fractions(sinks.start..=sinks.end)
            .unwrap(),
        every_state: backward(problem, planner).unwrap(),
    };
    (answers, found.states.list().to_vec(), found.outcomes)
}

fn by_ending(outcomes: &[usize], values: impl IntoIterator<Item = Fraction>) -> Chances {
    let endings = outcomes.iter().copied().map(Some).chain([None]);
    endings
        .zip(values)
        .filter(|(_, value)| !value.is_zero())
        .map(|(ending, value)| (ending, value.to_ratio()))
        .collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_engine_equals_the_textbook(game in any_game(9)) {
        let (textbook, from_each) = (game.textbook(), game.chances_from_each_state());
        for planner in PLANNERS {
            let (Answers { chances, moments, every_state }, states, outcomes) = answers(&game, planner);
            prop_assert_eq!(chances.iter().sum::<Fraction>(), Fraction::one());
            prop_assert_eq!(&by_ending(&outcomes, chances), &textbook.chances);
            for (state, chances) in states.into_iter().zip(every_state) {
                prop_assert_eq!(&by_ending(&outcomes, chances), &from_each[state]);
            }
            let timed = textbook.mean_given.iter().map(|(ending, mean)| (*ending, mean * &textbook.chances[ending]));
            let timed: Chances = timed.filter(|(_, value)| !value.is_zero()).collect();
            prop_assert_eq!(by_ending(&outcomes, moments.iter().map(|[_, timed]| timed.clone())), timed);
            if let (Some(mean), Some(variance)) = (&textbook.mean, &textbook.variance) {
                let [steps, triangular] = &moments[moments.len() - 1];
                prop_assert_eq!(&steps.to_ratio(), mean);
                prop_assert_eq!((triangular + triangular).to_ratio(), variance + mean * mean + mean);
            }
        }
    }

    #[test]
    fn both_dense_solvers_find_a_planted_solution(
        planted in prop::collection::vec((0u32..1000, prop::collection::vec(0u128..1 << 100, 6)), 1..=6),
        shift in 0usize..100,
    ) {
        // A dominant diagonal keeps every leading minor from 0; the unknowns are `part / 1000`.
        let size = planted.len();
        let entry = |i: usize, j: usize| UBig::from(planted[i].1[j] >> shift) + if i == j { UBig::ONE << (103 - shift) } else { UBig::ZERO };
        let matrix: Vec<Vec<IBig>> = (0..size).map(|i| (0..size).map(|j| (entry(i, j) * 1000u32).into()).collect()).collect();
        let side: Vec<UBig> = (0..size).map(|i| (0..size).map(|j| entry(i, j) * planted[j].0).sum()).collect();
        let groups: Vec<Vec<u32>> = (0..size as u32).map(|i| vec![i]).collect();
        for solve in [dense::by_elimination, dense::by_lifting] {
            let solution = solve(matrix.clone(), side.clone(), &groups, &Meter::new(&Limits::default())).unwrap();
            for (numerator, (part, _)) in solution.numerators.iter().zip(&planted) {
                prop_assert_eq!(numerator * 1000u32, &solution.denominator * part);
            }
        }
    }
}

#[test]
fn elimination_and_lifting_agree_on_games_too_large_for_the_textbook() {
    fn check(game: &impl Game) {
        assert!(answers(game, eliminating).0 == answers(game, lifting).0);
    }
    check(&games::ruin2(60));
    check(&games::ruin3([4, 5, 7]));
    check(&games::band(60, 3));
    check(&games::random_graph(70));
    check(&games::long_weights(3, 200));
    check(&games::ring(25));
    check(&games::tennis(1));
}
