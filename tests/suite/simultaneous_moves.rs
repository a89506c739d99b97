//! Games in which two players choose at once.

use num_rational::BigRational;
use num_traits::Pow;
use proptest::prelude::*;
use whowins::{
    Equilibrium, Error, Fraction, Game, Odds, Solver, Step, from_fn, solve, taking_turns, with_mix,
    with_strategy,
};

use crate::oracle::check_cases;
use crate::oracle::mixes::{Open, Stake, matrix_value, ratio};
use crate::table_games::goofspiel::goofspiel;
use crate::table_games::{blotto, matrix, soccer};
use crate::{assert_refused, explored, fraction, games};

type Plain<'a> = &'a dyn Game<State = usize, Outcome = usize>;

fn paying<G: Game>(game: G) -> Result<Equilibrium<G>, Error> {
    Solver::new().arena(game)?.payout_equilibrium()
}

fn winning(game: Plain<'_>) -> Result<Equilibrium<Plain<'_>>, Error> {
    Solver::new().arena(game)?.equilibrium(|&winner| winner)
}

fn shares<const N: usize>(all: [&str; N]) -> Vec<Fraction> {
    all.map(fraction).into()
}

#[test]
fn goofspiel_blotto_and_soccer() {
    let best = paying(goofspiel(3, 0)).unwrap();
    assert_eq!(
        (best.value(0), explored(&best).length().unwrap().mean()),
        (Ok(Fraction::zero()), Some(&6.into()))
    );
    assert_eq!(paying(blotto(3, [10, 8])).unwrap().value(0), Ok(fraction("5/9")));
    // Sweeps that contract are proof enough, at a small part of the work of best replies.
    let best = soccer(&Solver::new().max_work(10_000_000), 2, 4).unwrap();
    assert_eq!(best.value_bounds(1, 9).unwrap().to_string(), "-0.300784910");
    assert!(best.regret() <= fraction("1e-9"));
    assert_refused(best.value_bounds(0, 60), &["digits", "not 60"]);
}

#[test]
fn a_value_may_be_irrational() {
    let game = from_fn(0, |&state: &usize| match state {
        0 => Step::simultaneous([
            [Step::end(0), Step::end(1)],
            [Step::end(1), Step::uniform([0, 1])],
        ]),
        _ => Step::end(0),
    });
    let bounds = winning(&game).unwrap().value_bounds(0, 9).unwrap();
    let square = |end: &Fraction| (end + Fraction::one()).pow(2u32);
    assert!(square(bounds.low()) < 2.into() && square(bounds.high()) > 2.into());
}

/// Everett's game (1957), whose value 1 no strategy reaches.
#[test]
fn a_loop_without_a_best_strategy_is_refused_or_enclosed() {
    let game = from_fn(0, |_: &usize| {
        Step::simultaneous([[Step::to(0), Step::end(1usize)], [Step::end(1), Step::end(0)]])
    });
    let arena = Solver::new().arena(&game as Plain<'_>).unwrap();
    match arena.score_equilibrium(|&score, player| score as i64 * [1, -1][player]) {
        Ok(best) => assert!(best.value_bounds(0, 9).unwrap().contains(&Fraction::one())),
        refused => assert_refused(refused, &["state 0", "discounted"]),
    }
}

/// After `open_spiel`'s issue 1304.
#[test]
fn a_round_that_best_play_skips_is_played_well() {
    let game = from_fn(0, |&state: &usize| match state {
        0 => Step::choose(0, [Step::end(0usize).paying(1), Step::to(1)]),
        _ => Step::simultaneous(
            [[2, -1], [-1, 0]].map(|row| row.map(|pay| Step::end(0).paying(pay))),
        ),
    });
    let best = paying(&game as Plain<'_>).unwrap();
    assert_eq!(
        (best.value(0), best.mix(&1, 0)),
        (Ok(Fraction::one()), Some(shares(["1/4", "3/4"])))
    );
    let advice = best.advice(&1).unwrap();
    let worth = |player| fraction(["-1/4", "1/4"][player]);
    assert!(
        advice.options().all(|own| own.value().unwrap().contains(&worth(own.player().unwrap()))),
        "{advice}"
    );
    assert_eq!(advice.options().len(), 4);
}

#[test]
fn no_line_is_played_that_another_is_as_good_as_and_sometimes_better() {
    for size in [2, 20] {
        // Every row gets 0 against the last column, but only the first never gets less elsewhere than it could.
        let pay =
            |row: i64, column: i64| Fraction::from(if column == size - 1 { 0 } else { size - row });
        let best = paying(matrix(
            (0..size).rev().map(|row| (0..size).map(|column| pay(row, column)).collect()).collect(),
        ))
        .unwrap();
        assert_eq!(best.mix(&(), 0).unwrap().last(), Some(&Fraction::one()));
    }
}

#[test]
fn entries_that_differ_by_next_to_nothing_are_told_apart() {
    for (size, digits) in [(3, 400u32), (13, 30)] {
        let tiny = Fraction::new(1, 10).pow(digits);
        let pay = |row, column| {
            if row == column && row < 2 {
                &tiny * Fraction::from(1 + row)
            } else {
                Fraction::from(i64::from(column > 1) - i64::from(row > 1))
            }
        };
        let best = paying(matrix(
            (0..size).map(|row| (0..size).map(|column| pay(row, column)).collect()).collect(),
        ))
        .unwrap();
        assert_eq!(best.value(0), Ok(&tiny * fraction("2/3")));
    }
}

#[test]
fn a_table_must_be_whole() {
    let table = |cells: &'static [&'static [i8]]| {
        let cell = |&own: &i8| if own < 0 { Step::illegal() } else { Step::end(own as usize) };
        from_fn(0, move |_: &usize| {
            Step::simultaneous(cells.iter().map(|row| row.iter().map(cell)))
        })
    };
    let game = table(&[&[-1, -1, -1], &[0, -1, 1], &[1, -1, 0]]);
    let best = winning(&game).unwrap();
    assert_eq!(
        [best.mix(&0, 0), best.mix(&0, 1)],
        [Some(shares(["0", "1/2", "1/2"])), Some(shares(["1/2", "0", "1/2"]))]
    );
    assert!(
        Solver::new()
            .arena(&game as Plain<'_>)
            .unwrap()
            .dot()
            .to_string()
            .contains("row 2, column 0")
    );
    assert_refused(winning(&table(&[&[0, 1], &[0]])), &["row 1", "length 1", "row 0 has 2"]);
    assert_refused(winning(&table(&[&[0, 1], &[0, -1]])), &["row 1 and column 1 is illegal"]);
    assert_refused(winning(&table(&[&[-1, 1], &[0, 1]])), &["row 0 and column 0 is illegal"]);
    assert_refused(winning(&table(&[&[-1]])), &["no legal cell"]);
    assert_refused(winning(&table(&[])), &["no legal cell"]);
    let endless = from_fn(0, |_: &usize| Step::simultaneous((0..).map(|_: u64| [Step::end(0)])));
    assert_refused(winning(&endless), &["32 MB"]);
    let nested = from_fn(0, |_: &usize| {
        Step::choose(0, [0, 1].map(|_| Step::choose(1, [0, 1].map(Step::end))))
    });
    assert_refused(winning(&nested), &["sees the first one's move", "Step::simultaneous"]);
    assert_refused(solve(&(&game as Plain<'_>)), &["equilibrium"]);
    assert_refused(Solver::new().tablebase(&game).highest_chance(|_| true), &["equilibrium"]);
}

#[test]
fn a_strategy_makes_one_half_of_a_move() {
    let game = from_fn(0, |_: &usize| {
        Step::simultaneous(
            [[3, -1, 0], [-2, 1, 5]].map(|row| row.map(|pay| Step::end(0usize).paying(pay))),
        )
    });
    let value = |game: Plain<'_>| {
        Solver::new().arena(game).unwrap().highest_payout().unwrap().value().unwrap()
    };
    assert_eq!(value(&with_strategy(&game, 0, |_| 1)), fraction("-2"));
    assert_eq!(value(&with_strategy(&game, 1, |_| 2)), fraction("5"));
    let even = |_: &usize| Odds::uniform([0, 1]).unwrap();
    assert_eq!(
        [value(&with_mix(&game, 0, even)), value(&with_mix(&game, 1, even))],
        ["0", "1"].map(fraction)
    );
    let both = with_mix(with_mix(&game, 1, even), 0, even);
    let payout = explored(&both as Plain<'_>).payout().unwrap();
    assert_eq!(
        [payout.mean(), payout.variance()],
        [Some(&fraction("1/4")), Some(&fraction("59/16"))]
    );
    assert_refused(winning(&with_strategy(&game, 0, |_| 2)), &["option 2"]);
}

#[test]
fn the_mover_picks_the_row() {
    let game = taking_turns(2, 0u8, Odds::sure(()), |&turns, ()| match turns {
        0 => Step::to((1, 1)),
        _ => Step::simultaneous(
            [[1, 2, 3], [0, 0, 0]].map(|row| row.map(|pay| Step::end(0).paying(pay))),
        ),
    });
    let best = paying(game).unwrap();
    assert_eq!(best.value(1), Ok(Fraction::one()));
    assert_eq!(best.mix(&((1, 1), Some(())), 0), Some(shares(["1", "0", "0"])));
}

#[test]
fn random_matrices_agree_with_the_textbook() {
    check_cases(
        40,
        100,
        (any::<u64>(), 1..18usize, 1..18usize, 2..9u64),
        |(seed, rows, columns, range)| {
            let mut next = games::random(seed);
            let pays: Vec<Vec<BigRational>> = (0..rows)
                .map(|_| (0..columns).map(|_| ratio((next() % range) as i64, 3)).collect())
                .collect();
            let game = matrix(
                pays.iter().map(|row| row.iter().cloned().map(Fraction::from).collect()).collect(),
            );
            assert_eq!(paying(game).unwrap().value(0).unwrap().to_ratio(), matrix_value(&pays));
            true
        },
    );
}

#[test]
fn no_reply_gains_more_than_the_regret_in_random_games() {
    check_cases(150, 85, any::<u64>(), |seed| {
        let (has_loops, by_pays) = (seed % 3 > 0, seed % 3 < 2);
        let game = Open::random(&mut games::random(seed), 2, has_loops, true);
        let arena = Solver::new().arena(&game).unwrap();
        let discount = if has_loops && by_pays { ratio(4, 5) } else { ratio(1, 1) };
        let best = match (by_pays, has_loops) {
            (true, true) => {
                arena.discounted(discount.clone().into()).unwrap().payout_equilibrium().unwrap()
            }
            (true, false) => arena.payout_equilibrium().unwrap(),
            _ => match arena
                .score_equilibrium(|&winner, player| if winner == player { 1 } else { -1 })
            {
                Ok(best) => best,
                refused => {
                    assert_refused(refused, &["may never leave"]);
                    return false;
                }
            },
        };
        assert!(best.regret() <= fraction(if has_loops { "1e-9" } else { "0" }));
        let mixes = game.mixes(2, |state, player| best.mix(&state, player));
        for (player, sign) in [(0, 1), (1, -1)] {
            let score = |winner: usize| ratio(if by_pays { 0 } else { [sign, -sign][winner] }, 1);
            let stake = Stake {
                score: &score,
                per_pay: if by_pays { sign } else { 0 },
                discount: discount.clone(),
            };
            assert!(
                game.regret(&mixes, player, &stake, arena.states()) <= best.regret().to_ratio()
            );
            let bounds = match best.value_bounds(player, 9) {
                Ok(bounds) => bounds,
                refused => {
                    assert_refused(refused, &["no player 1"]);
                    return false;
                }
            };
            assert!(bounds.contains(&game.values(&mixes, &stake).swap_remove(0).into()));
            game.check_advice(
                &best.advice(&0).unwrap(),
                (&mixes, &stake),
                [0, player],
                &ratio(0, 1),
            );
        }
        true
    });
}

#[test]
fn a_winner_does_not_stall_whatever_the_order_of_the_options() {
    for (winner, wait, steps) in
        (0..2).flat_map(|a| (0..2).flat_map(move |b| [1, 3].map(|c| (a, b, c))))
    {
        // The winner may go back to the start, or on. The other's pick changes nothing.
        let game = from_fn(0, move |&at: &u8| {
            let on = || if at + 1 == steps { Step::end(winner) } else { Step::to(at + 1) };
            let cell = |picks: [usize; 2]| if picks[winner] == wait { Step::to(0) } else { on() };
            Step::simultaneous([0, 1].map(|a| [0, 1].map(|b| cell([a, b]))))
        });
        let best = Solver::new().arena(game).unwrap().equilibrium(|&winner| winner).unwrap();
        assert!(best.value_bounds(winner, 9).unwrap().contains(&Fraction::one()));
        assert_eq!(best.mix(&0, winner).unwrap()[1 - wait], Fraction::one());
    }
}

#[test]
fn a_loop_that_pays_for_ever_has_no_value() {
    let game = from_fn(0, |&state: &usize| match state {
        0 => Step::simultaneous([[1, 2], [2, 1]].map(|row| row.map(Step::to))),
        1 => Step::choose(0, [Step::to(1).paying(1), Step::end(0usize)]),
        _ => Step::end(0),
    });
    assert_refused(paying(&game as Plain<'_>), &["for ever", "state 1", "discounted"]);
}
