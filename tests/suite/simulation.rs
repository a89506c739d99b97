//! Random play against the exact odds.

use proptest::prelude::*;
use whowins::relay::Relay;
use whowins::{Fraction, Solver, Step, from_fn, simulate};

use crate::oracle::{Listed, any_game, seeded};
use crate::{assert_refused, fraction, games};

fn check_counts(game: &Listed, seed: u64, steps: u64) {
    let solver = Solver::new().max_steps_per_play(steps);
    let (run, odds) = (
        solver.simulate(game, 1000, seed).unwrap(),
        solver.explore(game).unwrap().within(steps as usize).unwrap(),
    );
    let outcomes = (0..3).map(|outcome| (run.outcome(&outcome), &odds[outcome]));
    for (estimate, chance) in
        outcomes.chain([(run.draw(), odds.draw()), (run.unfinished(), odds.unfinished())])
    {
        let (share, chance) = (estimate.share().to_f64(), chance.to_f64());
        // Five standard deviations, and two plays to spare for rare events that are possible.
        let variance = chance * (1.0 - chance) / 1000.0;
        let spare = if variance > 0.0 { 0.002 } else { 0.0 };
        assert!((share - chance).abs() <= 5.0 * variance.sqrt() + spare, "{share} for {chance}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn counts_are_near_the_exact_odds(game in any_game(6), seed: u64, steps in 0u64..8) {
        check_counts(&game, seed, steps);
    }
}

#[test]
fn a_seed_gives_the_same_counts_everywhere() {
    let run = simulate(&games::craps(), 1000, 1).unwrap();
    assert_eq!(
        run.to_string(),
        "      plays   share      95% interval\nlose    504  50.40%  47.31% to 53.49%\nwin     496  49.60%  46.51% to 52.69%"
    );
    assert_ne!(run, simulate(&games::craps(), 1000, 2).unwrap());
    assert_eq!(simulate(&games::long_weights(5, 40), 300, 1).unwrap().outcome(&true).count(), 63);
}

#[test]
fn weights_past_a_word_are_sampled_in_proportion() {
    let third = fraction("1/3") + fraction("1e-50");
    let game = from_fn(None, |&state| {
        state.map_or_else(
            || Step::chances([(third.clone(), Some(true)), (third.complement(), Some(false))]),
            Step::end,
        )
    });
    assert!(simulate(&game, 3000, 3).unwrap().outcome(&true).interval().contains(&third.to_f64()));
}

#[test]
fn the_interval_is_wilsons() {
    let sure = simulate(&from_fn((), |()| Step::<(), _>::end(1)), 10, 0).unwrap();
    let shown = |outcome| format!("{:.4?}", sure.outcome(&outcome).interval());
    assert_eq!((shown(1), shown(2)), ("0.7225..=1.0000".into(), "0.0000..=0.2775".into()));
}

#[test]
fn it_needs_plays_but_no_states() {
    let huge = Relay::even(&[1000; 3]).unwrap();
    let run = Solver::new().max_states(0).simulate(&huge, 5, 0).unwrap();
    assert_eq!(
        (run.plays(), run.iter().len(), run.iter().map(|(_, estimate)| estimate.count()).sum()),
        (5, 3, 5)
    );
    assert_refused(simulate(&huge, 0, 0), &["at least one play"]);
    assert_refused(simulate(&games::craps(), u64::MAX, 0), &["max_work"]);
    assert_refused(
        simulate(&from_fn(7, |_| Step::<_, ()>::fail("stuck")), 1, 0),
        &["state 7: stuck"],
    );
}

#[test]
fn chances_give_the_counts_of_their_least_weights() {
    let big = (1 << 40) + 1;
    let lists: [&[u64]; 4] = [&[6, 0, 4, 1, 1], &[1, 2, 3, 24], &[7], &[u64::MAX - big, 2, 1, big]];
    for weights in lists {
        let total: Fraction = weights.iter().map(|&weight| Fraction::from(weight)).sum();
        let run = |step: &dyn Fn() -> Step<Option<usize>, usize>| {
            simulate(&from_fn(None, |state| state.map_or_else(step, Step::end)), 300, 5).unwrap()
        };
        let branches = || weights.iter().copied().zip((0..).map(Some));
        assert_eq!(
            run(&|| Step::chances(branches().map(|(own, to)| (Fraction::from(own) / &total, to)))),
            run(&|| Step::weighted(branches()))
        );
    }
}
