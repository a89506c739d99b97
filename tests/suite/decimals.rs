//! Proved decimals, races and quantiles.

use std::ops::ControlFlow;

use num_traits::Pow;
use whowins::{Bounds, Chain, Fraction, Game, Interval, Odds, Solver, Step, from_fn, solve};

use crate::{assert_refused, explored, fraction, games};

#[track_caller]
fn assert_encloses(interval: &Interval, value: &Fraction, digits: u32) {
    assert!((interval.low()..=interval.high()).contains(&value), "{interval:?} misses {value}");
    assert!(interval.high() - interval.low() <= Fraction::new(1, 10).pow(digits), "{interval:?}");
}

#[track_caller]
fn assert_bounds<O: Ord>(bounds: &Bounds<O>, odds: &Odds<O>, digits: u32) {
    assert!(bounds.outcomes() == odds.outcomes());
    odds.iter().for_each(|(outcome, chance)| assert_encloses(&bounds[outcome], chance, digits));
    assert_encloses(bounds.draw(), odds.draw(), digits);
    assert_encloses(bounds.unfinished(), odds.unfinished(), digits);
}

/// Holds each question in decimals to its exact twin.
#[track_caller]
fn check<G: Game>(game: G, all_digits: &[u32]) {
    let chain = explored(game);
    let is_start = |state: &G::State| *state == chain.states()[0];
    let pay = |from: &G::State, _: &G::State| Fraction::new(if is_start(from) { 7 } else { -1 }, 3);
    let (odds, shares) = (chain.odds().unwrap(), chain.long_run(is_start).unwrap());
    let (length, total) = (chain.length().unwrap(), chain.total(pay).unwrap());
    for &digits in all_digits {
        assert_bounds(&chain.odds_bounds(digits).unwrap(), &odds, digits);
        assert_bounds(&chain.long_run_bounds(digits, is_start).unwrap(), &shares, digits);
        let means = [chain.length_bounds(digits), chain.total_bounds(digits, pay)];
        for (interval, mean) in means.into_iter().zip([length.mean(), total.mean()]) {
            match (interval.unwrap(), mean) {
                (Some(interval), Some(mean)) => assert_encloses(&interval, mean, digits),
                (interval, mean) => assert_eq!((interval, mean), (None, None)),
            }
        }
    }
}

/// Ends with this chance at each step.
fn waiting(chance: Fraction) -> Chain<impl Game<Outcome = ()>> {
    let step = Step::chances([(chance.complement(), false), (chance, true)]);
    explored(from_fn(false, move |&over| if over { Step::end(()) } else { step.clone() }))
}

/// A walk round a ring that never ends, and that seldom leaves every third place.
fn sticky_ring(places: u32, leaving: &str) -> impl Game<Outcome = ()> + use<> {
    let leaving = fraction(leaving);
    from_fn(0, move |&place| match place % 3 {
        0 => Step::chances([(leaving.clone(), place + 1), (leaving.complement(), place)]),
        _ => Step::uniform([(place + 1) % places, place - 1]),
    })
}

#[test]
fn any_number_of_digits_for_each_shape_of_game() {
    let digits = [0, 1, 12, 300];
    check(games::craps(), &digits);
    check(games::ruin3([4, 5, 6]), &digits);
    check(games::random_graph(60), &digits);
    check(games::risk(8, 8), &digits);
    check(games::line(50), &digits);
    check(sticky_ring(30, "1/7"), &digits);
}

#[test]
fn a_chain_that_fools_iteration_gets_its_digits() {
    let chain = explored(games::haddad_monmege(1500));
    assert_encloses(&chain.odds_bounds(12).unwrap()[true], &fraction("7/10"), 12);
    let steps = Fraction::from(2).pow(1499u32) * Fraction::from(3) - Fraction::from(2);
    assert_encloses(&chain.length_bounds(12).unwrap().unwrap(), &steps, 12);
}

#[test]
fn weights_beyond_any_float_get_their_digits() {
    check(games::long_weights(3, 400), &[12, 450]);
    check(sticky_ring(12, "1e-400"), &[12, 450]);
    let steps = waiting(fraction("1e-400")).length_bounds(12).unwrap().unwrap();
    assert_encloses(&steps, &fraction("1e400"), 12);
}

/// Rounding can lose all the chance of getting there, though play spends half of its time there.
#[test]
fn a_state_that_is_seldom_entered_and_seldom_left_gets_its_share() {
    let seldom = fraction("1e-40");
    let game = from_fn(false, |&away| {
        Step::<_, ()>::chances([(seldom.clone(), !away), (seldom.complement(), away)])
    });
    check(game, &[0, 12, 60]);
}

#[test]
fn pays_beyond_any_float_get_their_digits() {
    let chain = explored(games::ruin3([4, 5, 6]));
    // The mean length is 3abc / (a + b + c).
    let steps = Fraction::from(24);
    for pay in [fraction("1e-330"), fraction("-1e330"), Fraction::from(2).pow(400u32) / &steps] {
        for digits in [0, 12, 340] {
            let mean = chain.total_bounds(digits, |_, _| pay.clone()).unwrap().unwrap();
            assert_encloses(&mean, &(&steps * &pay), digits);
        }
    }
}

#[test]
fn a_billion_digits_are_refused_before_any_work() {
    let impatient = Solver::new().on_progress(|now| match now.work() {
        ..100_000 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    let chain = impatient.explore(games::craps()).unwrap();
    for digits in [1_000_000_000, u32::MAX] {
        assert_refused(chain.odds_bounds(digits), &["Solver::max_"]);
        assert_refused(chain.length_bounds(digits), &["Solver::max_"]);
        assert_refused(chain.total_bounds(digits, |_, _| 1), &["Solver::max_"]);
        assert_refused(chain.long_run_bounds(digits, |_| 0), &["Solver::max_"]);
        assert_refused(chain.race_bounds(2, digits), &["Solver::max_"]);
    }
    for players in [1_000_000_000, usize::MAX] {
        assert_refused(chain.race_bounds(players, 3), &["Solver::max_"]);
    }
    assert_refused(chain.race_bounds(0, 3), &["at least one player"]);
}

fn ends(interval: &Interval) -> [String; 2] {
    [interval.low(), interval.high()].map(ToString::to_string)
}

#[test]
fn only_the_sure_and_the_impossible_are_exactly_1_and_0() {
    let sure = explored(games::craps_hand()).odds_bounds(0).unwrap();
    assert_eq!(ends(&sure["out"]), ["1", "1"]);
    for never in [sure.draw(), sure.unfinished(), &sure["not listed"]] {
        assert_eq!(ends(never), ["0", "0"]);
    }
    assert_eq!((sure.to_string(), sure.get(&"not listed")), ("out  1".into(), None));

    let nearly = explored(games::gauntlet(200, 1, 1)).odds_bounds(6).unwrap();
    assert_eq!(nearly.to_string(), "false  1.000000\ntrue   0.000000");
    assert!(*nearly[false].low() < Fraction::one() && *nearly[false].high() == Fraction::one());
    assert!(*nearly[true].low() == Fraction::zero() && *nearly[true].high() > Fraction::zero());
}

/// An interval around this value, as the mean of a game of one step.
fn around(value: &Fraction, digits: u32) -> Interval {
    let chain = explored(games::gauntlet(1, 1, 1));
    chain.total_bounds(digits, |_, _| value.clone()).unwrap().unwrap()
}

#[test]
fn an_interval_prints_only_proved_digits() {
    let shown = |value, digits| around(&fraction(value), digits).to_string();
    assert_eq!([shown("2/3", 0), shown("2/3", 5), shown("-2/3", 2)], ["1", "0.66667", "-0.67"]);
    assert_eq!([shown("0", 2), shown("-1e-9", 2), shown("0.9999", 2)], ["0.00", "0.00", "1.00"]);
    // On a half-way point, and near one, it cannot tell which way to round.
    assert_eq!([shown("1/8", 2), shown("-0.125000001", 2)], ["0.125", "-0.125"]);
    let third = around(&fraction("-1/3"), 4);
    assert_eq!(format!("{third:>8.2}|{third:<8}|{third:08.1}"), "   -0.33|-0.3333 |-00000.3");

    let mut random = games::random(3);
    for _ in 0..200 {
        let value = Fraction::new(random() as i64 % 20_000, [7, 80, 10_000][random() as usize % 3]);
        let (interval, asked) = (around(&value, random() as u32 % 6), random() as usize % 14);
        let text = format!("{interval:.asked$}");
        let places = text.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        for number in [interval.low(), &value, interval.high()] {
            assert_eq!(fraction(&text), fraction(&format!("{number:.places$}")), "{interval:?}");
        }
    }
}

/// A turn on a board of 12 squares, with a ladder and two snakes. With a pit, square 5 is never left.
fn turn(square: u8, pit: bool) -> [u8; 3] {
    [1, 2, 3].map(|roll| match square + roll {
        _ if pit && square == 5 => 5,
        2 => 8,
        7 => 1,
        11 => 4,
        13.. => square,
        landed => landed,
    })
}

#[test]
fn a_race_agrees_with_the_joint_game() {
    for (players, pit) in [(1, true), (2, false), (2, true), (3, false)] {
        let joint = from_fn((0, vec![0; players]), |(player, squares): &(usize, Vec<u8>)| {
            if let Some(winner) = squares.iter().position(|&square| square == 12) {
                return Step::end(winner);
            }
            Step::uniform(turn(squares[*player], pit).map(|square| {
                let mut after = squares.clone();
                after[*player] = square;
                ((player + 1) % players, after)
            }))
        });
        let odds = solve(&joint).unwrap();
        let alone = explored(from_fn(0, |&square| match square {
            12 => Step::end(()),
            _ => Step::uniform(turn(square, pit)),
        }));
        for digits in [0, 12, 60] {
            assert_bounds(&alone.race_bounds(players, digits).unwrap(), &odds, digits);
        }
    }
}

#[test]
fn races_that_are_settled_or_very_slow() {
    let table = |chance| waiting(fraction(chance)).race_bounds(2, 12).unwrap().to_string();
    assert_eq!(table("1"), "player 0  1\nplayer 1  0");
    assert_eq!(table("0"), "player 0      0\nplayer 1      0\n(unfinished)  1");
    // The first player wins with chance 1 / (2 - p).
    assert_eq!(table("1e-9"), "player 0  0.500000000250\nplayer 1  0.499999999750");
}

#[test]
fn far_medians_are_found() {
    // The least n with (1 - p)^n ≤ 1/2, from logarithms of 50 digits.
    for (chance, median) in [("1e-5", 69_315), ("1e-6", 693_147), ("1e-9", 693_147_181)] {
        assert_eq!(waiting(fraction(chance)).median(), Ok(Some(median)));
    }
    assert_refused(waiting(fraction("1e-30")).median(), &["steps away"]);
}

/// For its first thousands of steps, hardly any chance has reached an end.
#[test]
fn a_long_fair_walk_is_not_taken_for_hopeless() {
    let quantile = |places: u32, work| {
        let walk = from_fn(places / 2, |&place| match place % places {
            0 => Step::end(()),
            _ => Step::uniform([place - 1, place + 1]),
        });
        Solver::new().max_work(work).explore(walk)?.quantile(fraction("1e-4"))
    };
    // From the same walk in doubles, where the chance passes the level by far more than their error.
    assert_eq!(quantile(600, 100_000_000), Ok(Some(5474)));
    assert_eq!(quantile(1000, 200_000_000), Ok(Some(15202)));
}

#[test]
fn a_wide_loop_with_one_rare_exit_needs_no_fractions() {
    const STATES: u64 = 1500;
    let game = from_fn(0, |&state| {
        // Each state is entered as often as it is left, so a state's share of the time is known.
        let onward = [1, 7, 11].map(|times| (1 << 60, (times * state + 1) % STATES));
        let exits = [(1, STATES), (2, STATES + 1)].into_iter().filter(|_| state == 0);
        if state < STATES {
            Step::weighted(onward.into_iter().chain(exits))
        } else {
            Step::end(state)
        }
    });
    let chain = Solver::new().max_work(100_000_000).explore(game).unwrap();
    assert_encloses(&chain.odds_bounds(20).unwrap()[STATES], &fraction("1/3"), 20);
    let mean = Fraction::from((u128::from(STATES) << 60) + 1);
    assert_encloses(&chain.length_bounds(12).unwrap().unwrap(), &mean, 12);
}

#[test]
fn a_loop_whose_factors_do_not_fit_is_iterated() {
    let with = |solver: Solver| solver.explore(games::ruin3([29, 30, 31])).unwrap().odds_bounds(6);
    let tight = Solver::new().max_memory(2_000_000);
    assert_eq!(with(tight.clone()).unwrap().to_string(), with(Solver::new()).unwrap().to_string());
    assert_refused(with(tight.max_work(10_000_000)), &["max_work", "max_memory"]);
}

#[test]
fn a_quantile_sees_an_exact_tie() {
    for (chance, steps) in [("1/2", 1), ("1/3", 5), ("1/1000", 700)] {
        let chain = waiting(fraction(chance));
        let tie = fraction(chance).complement().pow(steps as u32).complement();
        let levels = ["-1e-200", "0", "1e-200"].map(|nudge| &tie + fraction(nudge));
        let found = levels.map(|level| chain.quantile(level).unwrap());
        assert_eq!(found, [steps, steps, steps + 1].map(Some), "{chance}");
    }
}

/// They take the joint game. Each player wins with a chance in proportion to `(1 - p)^player`.
#[test]
fn three_slow_players_keep_their_order() {
    let (chance, missed) = (fraction("1e-9"), fraction("0.999999999"));
    let bounds = waiting(chance).race_bounds(3, 12).unwrap();
    let weights = [0u32, 1, 2].map(|player| missed.clone().pow(player));
    for (player, weight) in weights.iter().enumerate() {
        assert_encloses(&bounds[player], &(weight / weights.iter().sum::<Fraction>()), 12);
    }
}

#[test]
fn the_first_player_surely_wins_if_all_plays_are_equally_long() {
    let game = from_fn(0, |&done| if done == 3 { Step::end(()) } else { Step::to(done + 1) });
    let bounds = explored(game).race_bounds(2, 12).unwrap();
    assert_eq!([ends(&bounds[0]), ends(&bounds[1])], [["1", "1"], ["0", "0"]]);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_median_may_take_every_bit_of_a_word() {
    assert_eq!(waiting(fraction("6e-20")).median(), Ok(Some(11_552_453_009_332_421_824)));
}

/// After `n` steps the game has ended with chance `(1 - 4⁻ⁿ) / 3`.
#[test]
fn no_quantile_reaches_the_chance_of_ever_ending() {
    let chain = explored(from_fn("on", |&state| match state {
        "on" => Step::weighted([(1, "on"), (1, "over"), (2, "stuck")]),
        "over" => Step::end(()),
        _ => Step::to(state),
    }));
    let levels = ["-1e-30", "0", "1e-30"].map(|nudge| fraction("1/3") + fraction(nudge));
    assert_eq!(levels.map(|level| chain.quantile(level).unwrap()), [Some(50), None, None]);
}

#[test]
fn a_refusal_names_the_call_for_decimals_which_then_fits() {
    let solver = Solver::new().max_work(3_000_000);
    let (game, pay) = (games::random_graph(600), |&from: &u64, _: &u64| from % 3);
    let chain = solver.explore(&game).unwrap();
    assert_refused(solver.solve(&game), &["max_work", "`Chain::odds_bounds`"]);
    assert_refused(chain.odds(), &["`Chain::odds_bounds`"]);
    assert_refused(chain.length(), &["`Chain::length_bounds`"]);
    assert_refused(chain.total(pay), &["`Chain::total_bounds`"]);
    assert_refused(chain.visits(|state| state % 2), &["`Chain::total_bounds`"]);
    assert_refused(chain.long_run(|state| state % 2), &["`Chain::long_run_bounds`"]);
    assert!(chain.odds_bounds(12).is_ok() && chain.long_run_bounds(12, |state| state % 2).is_ok());
    assert!(chain.length_bounds(12).is_ok() && chain.total_bounds(12, pay).is_ok());

    let cramped = Solver::new().max_memory(200_000).explore(&game).unwrap();
    assert_refused(cramped.odds(), &["max_memory", "`Chain::odds_bounds`"]);
}
