//! Each way of solving a loop, the vector instructions, and values that have been spoiled.

use proptest::prelude::*;

use super::positions::Link;
use super::program::{LANES, Slot};
use super::values::Point;
use crate::base::limits::Cutoffs;
use crate::test_oracle::turns::{AnyGame, AnyState, Goal, Turns, check_tablebase};
use crate::test_oracle::{check_cases, seeded};
use crate::{Fraction, Solver, Step, dice, from_fn, taking_turns};

#[test]
fn loops_may_go_to_the_exact_engine_at_once_or_late() {
    for sweeps_before_exact in [0, 7, 3000] {
        let solver = Solver::new().with_cutoffs(Cutoffs {
            sweeps_before_exact,
            positions_to_sort: 1,
            positions_per_block: 1,
            blocks_to_share: 3,
            ..Cutoffs::default()
        });
        let seeds = sweeps_before_exact..sweeps_before_exact + u64::from(seeded(40).cases);
        let are_compared = |seed: u64| {
            println!("seed {seed}");
            let goal = Goal::of_seed(seed);
            let turns = Turns::random(seed, goal.0.is_some());
            let opposed = Goal(goal.0.map(|_| [3, -3, 0]), goal.1);
            [
                check_tablebase(&solver, &*turns.taking_turns(), opposed, 8),
                check_tablebase(&solver, &*turns.by_turns(), goal, 8),
            ]
        };
        let compared: Vec<_> = seeds.map(are_compared).collect();
        assert!(compared.iter().filter(|[_, by_turns]| *by_turns).count() >= 20);
        assert!(compared.iter().filter(|&&both| both == [true; 2]).count() >= 15);
    }
}

/// A race round a field, in which a 1 sends the mover back. One loop holds nearly all of it.
#[test]
fn sorted_and_shared_sweeps_agree_with_the_arena() {
    let game = taking_turns(2, [0u8; 2], dice::total("d4").unwrap(), |&[own, other], &face| {
        let go = |place: u8| if place >= 12 { Step::end(0) } else { Step::to((1, [other, place])) };
        match face as u8 {
            1 => go(own / 2),
            face => Step::choose(0, [go(own + face), go(own + 5 - face)]),
        }
    })
    .with_level(|_| 0);
    let cutoffs = Cutoffs { positions_to_sort: 4, positions_per_block: 2, ..Cutoffs::default() };
    let arena = Solver::new().arena(&game).unwrap();
    // Only the first scores are opposite, and let a position stand for its mirror image.
    for scores in [[1, -1], [1, 0]] {
        let [one, two] = [1, 2].map(|threads| {
            let solver = Solver::new().with_cutoffs(cutoffs).threads(threads);
            solver.tablebase(&game).digits(10).highest_score(|&winner| scores[winner]).unwrap()
        });
        assert!(one.values() == two.values() && two.values.exact.is_empty());
        assert_eq!(two.positions.shape.is_folded, scores[1] != 0);
        two.verify().unwrap();
        let best = arena.highest_score(|&winner| scores[winner]).unwrap();
        for state in (0..two.values.len()).map(|position| two.positions.state(position)) {
            let exact = best.value_bounds_at(&state, 20).unwrap();
            assert!(two.value_at(&state).unwrap().contains(exact.low()), "{state:?}");
        }
        for state in arena.states().iter().step_by(7) {
            let exact = best.value_bounds_at(state, 20).unwrap();
            assert!(two.value_at(state).unwrap().contains(exact.low()), "{state:?}");
        }
    }
}

#[test]
fn vector_instructions_give_the_plain_bits() {
    let results = prop::collection::vec(prop::option::weighted(0.9, -1e3..1e3), 5 * LANES);
    check_cases(
        60,
        50,
        (any::<u64>(), results, any::<[bool; LANES]>()),
        |(seed, results, is_least)| {
            let turns = Turns::random(seed, false);
            let game = turns.by_turns();
            let Ok(base) = Goal::of_seed(seed).base(Solver::new().tablebase(&*game)) else {
                return false;
            };
            let (program, signs) =
                (&base.positions.shape.program, is_least.map(|is| if is { -1.0 } else { 1.0 }));
            let mut fast = vec![Slot::default(); program.slots()];
            for (slot, value) in
                fast[..program.results].iter_mut().flat_map(|slot| &mut slot.0).zip(results)
            {
                *slot = value.unwrap_or(f64::NAN);
            }
            let mut plain = fast.clone();
            let outputs = [program.run(&mut fast, &signs), program.run_plainly(&mut plain, &signs)];
            let [fast, plain] = [(fast, outputs[0]), (plain, outputs[1])].map(|(slots, output)| {
                let all = slots.into_iter().flat_map(|slot| slot.0).chain(output);
                all.map(|value: f64| (!value.is_nan()).then_some(value.to_bits()))
                    .collect::<Vec<_>>()
            });
            assert_eq!(fast, plain);
            true
        },
    );
}

/// Whoever forges values can seal them too, and say which positions are exact.
#[test]
fn verify_refuses_every_bound_that_misses_the_value() {
    check_cases(60, 50, any::<u64>(), |seed| {
        let (goal, turns) = (Goal::of_seed(seed), Turns::random(seed, false));
        let opposed = Goal(goal.0.map(|_| [3, -3, 0]), goal.1);
        refuses_misses(&*turns.taking_turns(), opposed) | refuses_misses(&*turns.by_turns(), goal)
    });
}

fn refuses_misses<S: AnyState>(game: AnyGame<'_, S>, goal: Goal) -> bool {
    let (Ok(mut base), Ok(exact)) = (goal.base(Solver::new().tablebase(game)), goal.policy(game))
    else {
        return false;
    };
    let (honest, count) = (base.values.clone(), base.values.len());
    for position in 0..count {
        // Play may reach only its mirror image.
        let [own, mirror] =
            [false, true].map(|is| base.positions.linked(&game, Link::new(position, is)));
        let value = exact.value_at(&own).unwrap_or_else(|_| -exact.value_at(&mirror).unwrap());
        for (end, miss) in
            [(Point::High, 1e-13), (Point::Low, 1e-13), (Point::High, 0.5), (Point::Low, 0.5)]
        {
            let (own, width) = (value.to_f64(), 1.0 / 1024.0);
            let miss = miss * own.abs().max(1.0);
            let high = if end == Point::High { own - miss } else { own + miss + width };
            for exact in [honest.exact.clone(), Vec::new(), (0..count as u64).collect()] {
                base.values.clone_from(&honest);
                base.values.exact = exact;
                base.values.set(position, high, width);
                base.values.seal();
                assert!(base.verify().is_err(), "{position} {end:?} {miss}");
            }
        }
    }
    true
}

/// Where a side can stall, a round of play leaves any value as it is. That must not pass for a proof.
#[test]
fn verify_refuses_a_wrong_fixed_point() {
    let game = from_fn((0, 0), |&state| Step::choose(0, [Step::to(state), Step::end(1)]));
    let mut base = Goal::CHANCE.base(Solver::new().tablebase(&game)).unwrap();
    assert!(base.value().contains(&Fraction::zero()));
    base.values.set(0, 1.0, 0.5);
    assert!(base.verify().is_err());
    base.values.exact.clear();
    assert!(base.verify().is_err());
}
