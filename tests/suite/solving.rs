//! Any game through the public questions, against the textbook.

use num_rational::BigRational;
use proptest::prelude::*;
use whowins::{Fraction, Game, Solver, Step, from_fn, solve};

use crate::oracle::{Listed, any_game, assert_length, chances_of, seeded};
use crate::{assert_refused, fraction, games};

fn check_odds_and_lengths(game: &Listed) {
    let (chain, textbook) = (Solver::new().explore(game).unwrap(), game.textbook());
    assert_eq!(chances_of(&solve(game).unwrap()), textbook.chances);
    assert_length(&chain.length().unwrap(), &textbook);
    let from_each = game.chances_from_each_state();
    for (&state, odds) in chain.odds_from_every_state().unwrap() {
        assert_eq!(chances_of(&odds), from_each[state]);
        assert_eq!(odds, chain.odds_from(&state).unwrap());
    }
}

fn check_horizons(game: &Listed, steps: usize) {
    let (chain, horizons) = (Solver::new().explore(game).unwrap(), game.horizons(steps));
    assert_eq!(chances_of(&chain.within(steps).unwrap()), horizons[steps]);
    let mut distribution = chain.length_distribution(steps).unwrap();
    assert!(distribution.len() <= steps + 1);
    distribution.resize(steps + 1, Fraction::zero());
    for (step, horizon) in horizons.iter().enumerate() {
        let ended: Fraction = distribution[..=step].iter().sum();
        assert_eq!(ended.to_ratio(), horizon.values().sum::<BigRational>());
        if distribution[step] > Fraction::zero() {
            assert_eq!(chain.quantile(ended.clone()).unwrap(), Some(step));
            assert_eq!(
                chain.quantile(ended - &distribution[step] / fraction("2")).unwrap(),
                Some(step)
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn odds_and_lengths_equal_the_textbook(game in any_game(12)) {
        check_odds_and_lengths(&game);
    }

    #[test]
    fn horizons_equal_the_textbook(game in any_game(7), steps in 0usize..9) {
        check_horizons(&game, steps);
    }
}

#[test]
fn gamblers_ruin_matches_its_formula() {
    use num_traits::Pow;
    let ratio = fraction("19/18").pow(700);
    assert_eq!(solve(&games::ruin2(700)).unwrap()[0], Fraction::one() / (ratio + Fraction::one()));
    assert_eq!(solve(&games::gauntlet(9000, 2, 1)).unwrap()[true], fraction("2/3").pow(9000));
}

/// Deep and narrow, with weights that make its numbers long at once, and a wide patch at `bulge`.
fn corridor(loops: bool, bulge: u64) -> impl Game<Outcome = usize> {
    from_fn((0u64, 0u64), move |&(depth, lane)| {
        let mut next = games::random(depth * 16 + lane);
        let width = if depth.abs_diff(bulge) < 2 { 7 } else { 2 };
        let onward = (0..width).map(|lane| (next() >> 4, (depth + 1, lane)));
        match depth {
            260.. => Step::end(lane as usize),
            _ => Step::weighted(
                onward.chain([(1, (999, 2)), (loops.into(), (depth, lane ^ (depth % 2)))]),
            ),
        }
    })
}

#[test]
fn a_corridor_joined_in_stretches_agrees_with_the_other_passes() {
    for bulge in [240, 999] {
        let chain = Solver::new().explore(corridor(true, bulge)).unwrap();
        assert_eq!(chain.odds().unwrap(), chain.odds_from_every_state().unwrap()[0].1);
    }
    let chain = Solver::new().explore(corridor(false, 999)).unwrap();
    let by_step = chain.length_distribution(usize::MAX).unwrap().into_iter().zip(0..);
    assert_eq!(
        chain.length().unwrap().mean(),
        Some(&by_step.map(|(chance, steps)| chance * Fraction::from(steps)).sum())
    );
}

#[test]
fn a_large_loop_has_the_known_mean_length() {
    // Engel's formula: three-player ruin lasts 3abc / (a + b + c) rounds.
    let chain = Solver::new().explore(games::ruin3([9, 10, 12])).unwrap();
    assert_eq!(chain.length().unwrap().mean(), Some(&Fraction::new(3 * 9 * 10 * 12, 31)));
    assert_eq!(chain.odds().unwrap().probabilities().iter().sum::<Fraction>(), Fraction::one());
}

fn one_step(
    step: impl Fn() -> Step<&'static str, &'static str>,
) -> Result<whowins::Odds<&'static str>, whowins::Error> {
    solve(&from_fn(
        "the\nstart",
        |&state| if state == "the\nstart" { step() } else { Step::end(state) },
    ))
}

#[test]
fn a_bad_step_is_reported_with_its_state() {
    let chances = |a: &'static str, b: &'static str| {
        one_step(move || Step::chances([(fraction(a), "a"), (fraction(b), "b")]))
    };
    assert_refused(
        one_step(|| Step::uniform([])),
        &["the\\nstart", "no branch of positive weight"],
    );
    assert_refused(one_step(|| Step::weighted([(0, "a")])), &["no branch of positive weight"]);
    assert_refused(one_step(|| Step::chances([])), &["sum to 0"]);
    assert_refused(one_step(|| Step::fail("no rule\nfor this")), &["start", "no rule"]);
    assert_refused(chances("3/2", "-1/2"), &["negative", "-1/2"]);
    assert_refused(chances("1/2", "1/3"), &["start", "sum to 5/6"]);
    assert_refused(chances("0.3333", "0.6666"), &["9999/10000", "rounding", "weights"]);
    assert!(!chances("1/2", "1/3").unwrap_err().to_string().contains("rounding"));
}

#[test]
fn branches_add_up_and_impossible_ones_are_not_explored() {
    let odds = one_step(|| {
        Step::weighted([(u64::MAX, "a"), (0, "never"), (u64::MAX, "b"), (u64::MAX, "a")])
    })
    .unwrap();
    assert_eq!(
        (odds.outcomes(), &odds["a"], &odds["never"], odds.get(&"never")),
        (&["a", "b"][..], &fraction("2/3"), &Fraction::zero(), None)
    );
    let tiny = fraction("1e-40");
    let odds = one_step(|| {
        Step::chances([(0.into(), "never"), (tiny.clone(), "a"), (tiny.complement(), "b")])
    })
    .unwrap();
    assert_eq!(
        odds.to_string(),
        format!("a   <0.0001%  {tiny}\nb  >99.9999%  {}", tiny.complement())
    );
}

#[test]
fn each_state_is_found_once_however_often_the_table_grows() {
    // Every way to split 60 coins, but for the three in which one player has them all.
    let chain = Solver::new().explore(games::ruin3([19, 20, 21])).unwrap();
    assert_eq!(chain.states().len(), 61 * 62 / 2 - 3);
}

#[test]
fn states_with_one_hash_stay_apart() {
    #[derive(Clone, Debug, PartialEq, Eq)]
    struct Colliding(u32);
    impl std::hash::Hash for Colliding {
        fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
    }
    let game = from_fn(Colliding(30), |&Colliding(n)| {
        if n % 100 == 0 { Step::end(n) } else { Step::uniform([n - 1, n + 1].map(Colliding)) }
    });
    assert_eq!(solve(&game).unwrap()[100], fraction("3/10"));
}

#[test]
fn outcomes_are_data() {
    let game = from_fn(0, |&state| match state {
        0 => Step::weighted([(1, 1), (2, 2), (3, 3), (4, 4), (10, 5)]),
        4 => Step::draw(),
        5 => Step::uniform([5]),
        _ => Step::end(state),
    });
    let odds = solve(&game).unwrap();
    assert_eq!(
        format!("{odds:.0}"),
        "1              5%  1/20\n2             10%  1/10\n3             15%  3/20\n(draw)        20%  1/5\n(unfinished)  50%  1/2"
    );
    let parity = odds.map(|outcome| outcome % 2 == 1);
    assert_eq!(
        (&parity[true], parity.draw(), parity.unfinished()),
        (&fraction("1/5"), odds.draw(), odds.unfinished())
    );
    assert_eq!(odds.chance(|&outcome| outcome > 1), fraction("1/4"));
    assert_eq!(odds.expected(|&outcome| 1 - outcome), fraction("-2/5"));
    let given = odds.given(|&outcome| outcome != 2).unwrap();
    assert_eq!(
        (given.probabilities(), given.draw()),
        (&["1/4", "0", "3/4"].map(fraction)[..], &Fraction::zero())
    );
    assert_eq!(odds.given(|&outcome| outcome > 3), None);
    assert_eq!(odds.given_finished().unwrap().draw(), &fraction("2/5"));
    let length = Solver::new().explore(game).unwrap().length().unwrap();
    assert!(format!("{length:.1}").starts_with(
        "mean               infinite\nvariance           infinite\nmean given 1            1.0  1"
    ));
}

#[test]
fn questions_without_an_answer_say_so() {
    let chain = Solver::new().explore(games::ruin2(2)).unwrap();
    assert_refused(chain.odds_from(&9), &["never reaches state 9"]);
    assert_refused(chain.quantile(fraction("1.5")), &["3/2", "0 to 1"]);
    assert_refused(chain.quantile(fraction("-1")), &["0 to 1"]);
    assert_eq!((chain.quantile(0.into()), chain.quantile(1.into())), (Ok(Some(0)), Ok(None)));
    assert_eq!(Solver::new().explore(games::line(2)).unwrap().quantile(1.into()), Ok(None));

    let half_trapped = from_fn(0, |&state| {
        if state == 1 {
            Step::end(())
        } else {
            Step::uniform([state + 1, 2].map(|to| if state == 0 { to } else { 2 }))
        }
    });
    let chain = Solver::new().explore(half_trapped).unwrap();
    assert_eq!((chain.median(), chain.quantile(fraction("0.51"))), (Ok(Some(1)), Ok(None)));
    assert_eq!(chain.within(usize::MAX), chain.odds());
}

#[test]
fn a_far_horizon_on_a_short_game_returns_at_once() {
    let chain = Solver::new()
        .max_work(1_000_000)
        .explore(whowins::relay::Relay::even(&[5; 3]).unwrap())
        .unwrap();
    assert_eq!(chain.within(usize::MAX), chain.odds());
    assert_eq!(chain.length_distribution(usize::MAX).unwrap().len(), 15);
    assert_eq!(chain.quantile(1.into()), Ok(Some(14)));
    assert_eq!(chain.states()[0], chain.game().start());
}
