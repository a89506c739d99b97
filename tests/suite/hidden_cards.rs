//! Games with views.

use num_rational::BigRational;
use num_traits::Zero;
use proptest::prelude::*;
use whowins::{
    Equilibrium, Error, Fraction, Game, Odds, Solver, Step, from_fn, from_turns, solve, with_mix,
    with_strategy,
};

use crate::oracle::check_cases;
use crate::oracle::hidden::{Hidden, Scene, View};
use crate::oracle::mixes::{matrix_value, ratio};
use crate::oracle::turns::{AnyGame, State};
use crate::table_games::poker::{Rules, Table, poker};
use crate::table_games::{le_her, liars_dice};
use crate::{assert_refused, explored, fraction};

fn paying<G: Game>(game: G) -> Result<Equilibrium<G>, Error> {
    Solver::new().arena(game)?.payout_equilibrium()
}

fn table(cards: &[u8], betting: &[&str], pot: [i64; 2]) -> Table {
    Table { cards: cards.into(), betting: betting.iter().map(|&own| own.into()).collect(), pot }
}

#[test]
fn kuhn_poker_reads_as_in_the_books() {
    let best = paying(poker(Rules::kuhn(3))).unwrap();
    assert_eq!([best.value(0), best.value(1)], ["-1/18", "1/18"].map(|own| Ok(fraction(own))));
    let report = best.to_string();
    for row in [
        "player 0  -0.0556  -1/18",
        "exact equilibrium",
        "1, c  check 2/3, bet 1/3",
        "2, b  call 1/3, fold 2/3",
    ] {
        assert!(report.contains(row), "{report}");
    }
    assert_eq!(explored(&best).payout().unwrap().mean(), Some(&fraction("-1/18")));

    // The middle card is indifferent to a bet, whatever the other really holds.
    for other in [0, 2] {
        let advice = best.advice(&table(&[other, 1], &["b"], [2, 1])).unwrap();
        assert!(
            advice.options().all(|option| option.value().unwrap().contains(&fraction("-1"))),
            "{advice}"
        );
        assert!(advice.to_string().starts_with("player 1 chooses, seeing 2, b\n"), "{advice}");
    }
}

#[test]
fn a_mix_of_ones_own_loses_to_the_best_reply() {
    let (game, even) = (poker(Rules::kuhn(3)), |own: [usize; 2]| Odds::uniform(own).unwrap());
    let random = |table: &Table| even(if table.pot[0] == table.pot[1] { [0, 1] } else { [0, 2] });
    assert_eq!(paying(with_mix(&game, 1, random)).unwrap().value(0), Ok(fraction("1/2")));
    assert_eq!(paying(with_mix(&game, 0, random)).unwrap().value(1), Ok(fraction("5/12")));
    let passive = paying(with_strategy(&game, 1, |_| 0)).unwrap();
    assert_eq!(passive.value(0), Ok(fraction("1/3")));
}

#[test]
fn leduc_never_folds_a_pair() {
    let arena = Solver::new().arena(poker(Rules::leduc(3))).unwrap();
    let best = arena.payout_equilibrium().unwrap();
    assert_eq!(
        best.value(0),
        Ok(fraction("-1454920850547486749701863871533/16995463438839962469905132501930"))
    );
    let mut pairs = 0;
    for (table, player) in arena.states().iter().flat_map(|table| [(table, 0), (table, 1)]) {
        if let Some(mix) =
            best.mix(table, player).filter(|_| table.cards.get(2) == Some(&table.cards[player]))
        {
            assert!(mix[2].is_zero(), "{table:?}");
            pairs += 1;
        }
    }
    assert_eq!(pairs, 180);
}

#[test]
fn le_her_is_as_waldegrave_found() {
    let best = Solver::new().arena(le_her()).unwrap().equilibrium(|&winner| winner).unwrap();
    assert_eq!(best.value(0), Ok(fraction("11327/22100")));
    assert_eq!(best.mix(&(2, 6, 0, false), 0), Some(["5/8", "3/8"].map(fraction).into()));
}

/// With two lives each, the first round is played for the values of the rounds after it.
#[test]
fn a_match_is_solved_round_by_round() {
    let solved = |lives| {
        Solver::new().arena(liars_dice(2, 0, lives)).unwrap().equilibrium(|&winner| winner).unwrap()
    };
    let (round, best) = (solved(1).value(0).unwrap(), solved(2));
    // Each round is won by whoever begins it with that chance, since only the stakes differ.
    let chance = |lives: [u8; 2], first: usize| {
        let rounds = from_fn((lives, first), |&(lives, first): &([u8; 2], usize)| match lives {
            [0, _] | [_, 0] => Step::end(lives[1] == 0),
            _ => Step::chances([(round.clone(), 1 - first), (round.complement(), first)].map(
                |(chance, loser)| {
                    let mut left = lives;
                    left[loser] -= 1;
                    (chance, (left, loser))
                },
            )),
        });
        solve(&rounds).unwrap()[true].clone()
    };
    assert_eq!(best.value(0), Ok(chance([2, 2], 0)));
    assert_eq!(solve(&best).unwrap()[0], chance([2, 2], 0));
    assert_eq!(explored(&best).odds_from(&([1, 2], 0, None, 0)).unwrap()[0], chance([1, 2], 0));
}

/// After Gambit's issue 134. A state is a stage and whether the hand is strong.
fn chance_after_the_call(redeals: u64) -> impl Game<State = State, Outcome = usize> + Sync {
    from_fn((0, 0), move |&(stage, strong): &State| {
        let (sign, end) = (2 * strong as i64 - 1, |pay: i64| Step::end(0).paying(pay));
        match stage {
            0 => Step::weighted([(1, (1, 1)), (2, (1, 0)), (redeals, (6, 0))]),
            1 => Step::choose(0, [end(sign), Step::to((2, strong))]).seeing(strong),
            2 => Step::choose(
                1,
                [end(1), Step::weighted([(1, (3, strong)), (1, (4, 0)), (0, (5, 0))])],
            )
            .seeing(()),
            3 => end(3 * sign),
            4 => end(0),
            5 => Step::fail("a branch of chance 0 is never explored"),
            _ => Step::uniform([(0, 0), (6, 0)]).paying(1),
        }
    })
}

#[test]
fn chance_may_follow_the_last_choice_and_may_loop_before_the_first() {
    for (redeals, value) in [(0, "-1/5"), (3, "9/5")] {
        let game = chance_after_the_call(redeals);
        let best = paying(&game as AnyGame<'_>).unwrap();
        assert_eq!(best.value(0), Ok(fraction(value)));
        assert_eq!(best.mix(&(1, 0), 0), Some(["9/10", "1/10"].map(fraction).into()));
        assert_eq!(best.mix(&(2, 0), 1), Some(["1/5", "4/5"].map(fraction).into()));
        assert_eq!(explored(&best).payout().unwrap().mean(), Some(&fraction(value)));
    }
}

/// Player 1 guesses a card, which a loop deals high with chance 1/3 · 1/2 + 2/3 · 1/4 = 1/3. Passing leads to `then`.
fn guess_after_a_loop(then: fn() -> Any) -> impl Game<State = State, Outcome = usize> + Sync {
    from_fn((0, 0), move |&(stage, card): &State| match stage {
        0 => Step::weighted([(1, (2, 1)), (1, (2, 0)), (6, (1, 0))]),
        1 => Step::weighted([(1, (2, 1)), (3, (2, 0)), (2, (0, 0))]),
        2 => {
            let guess = |own| Step::end(0).paying(if own == card { -6 } else { 0 });
            Step::choose(1, [guess(0), guess(1), Step::to((3, 0))]).seeing(())
        }
        _ => then(),
    })
}

#[test]
fn advice_weighs_the_states_of_a_view_as_they_are_dealt() {
    let game = guess_after_a_loop(|| Step::to((3, 0)));
    let best = paying(&game as AnyGame<'_>).unwrap();
    assert_eq!(best.value(1), Ok(4.into()));
    let advice = best.advice(&(2, 1)).unwrap();
    let worths: Vec<_> = advice.options().map(|own| own.value().unwrap().clone()).collect();
    assert!(
        worths.iter().zip([4, 2, 0]).all(|(own, worth)| own.contains(&worth.into())),
        "{advice}"
    );
    let paying_for_ever = guess_after_a_loop(|| Step::to((3, 0)).paying(1));
    assert_refused(paying(&paying_for_ever as AnyGame<'_>), &["for ever", "(3, 0)"]);
}

#[test]
fn what_needs_the_whole_state_refuses_a_view() {
    let (game, words) = (chance_after_the_call(0), ["(1, ", "equilibrium"]);
    let arena = Solver::new().arena(&game as AnyGame<'_>).unwrap();
    assert_refused(solve(&(&game as AnyGame<'_>)), &words);
    assert_refused(whowins::simulate(&(&game as AnyGame<'_>), 1, 0), &words);
    assert_refused(arena.highest_payout(), &words);
    assert_refused(arena.for_player(1).lowest_chance(|_| true), &words);
    assert_refused(arena.drn(), &words);
    assert_refused(Solver::new().tablebase(&game as AnyGame<'_>).highest_payout(), &words);
    assert!(arena.dot().to_string().contains("player 0 chooses, seeing 1"));

    let as_turn = from_turns((), &game, |(), _| Step::end(()));
    assert_eq!(paying(&as_turn).unwrap().value(0), Ok(fraction("-1/5")));
    assert_refused(Solver::new().tablebase(&as_turn).highest_payout(), &["equilibrium"]);
    let as_rule = from_turns((0, 0), Odds::sure(()), |state, ()| game.step(state));
    assert_eq!(paying(&as_rule).unwrap().value(0), Ok(fraction("-1/5")));
    assert_refused(Solver::new().tablebase(&as_rule).highest_payout(), &["equilibrium"]);
}

type Any = Step<State, usize>;

fn pick(player: usize, stage: usize) -> Any {
    Step::choose(player, [Step::to((stage, 0)).named("left"), Step::to((stage, 1)).named("right")])
}

fn last(player: usize) -> Any {
    Step::choose(player, [Step::end(0), Step::end(1)])
}

fn refused(rules: fn(&State) -> Any, words: &[&str]) {
    let game = from_fn((0, 0), rules);
    let arena = Solver::new().arena(&game as AnyGame<'_>);
    assert_refused(arena.and_then(|arena| arena.equilibrium(|&own| own)), words);
}

#[test]
fn views_that_do_not_fit_are_told_in_the_games_words() {
    // After Wichardt (2008).
    refused(
        |&(stage, side)| match stage {
            0 => pick(0, 1).seeing("first"),
            1 => Step::choose(1, [0, 2].map(|more| Step::to((2, side + more)))).seeing(()),
            _ => last(0).seeing("second"),
        },
        &[
            "player 0's view second forgets",
            "player 0's left, player 1's option ",
            "player 0's right",
        ],
    );
    refused(
        |&(stage, side)| match stage {
            0 => Step::uniform([(1, 0), (1, 1)]),
            1 => Step::choose(0, [Step::end(0), Step::to((2, side))]).seeing(side),
            _ => last(0).seeing("blind"),
        },
        &["view blind forgets", "(2, 0)", "(2, 1)"],
    );
    refused(
        |&(stage, _)| if stage < 2 { pick(0, stage + 1).seeing(()) } else { Step::end(0) },
        &["forgets"],
    );
    refused(
        |&(stage, side)| match stage {
            0 => pick(0, 1).seeing(()),
            _ => Step::choose(1, (0..2 + side).map(|own| Step::end(own % 2))).seeing("guess"),
        },
        &["player 1's view guess has other options", "(1, 0) (after player 0's left)", "(1, 1)"],
    );
    refused(
        |&(stage, side)| match stage {
            0 => pick(0, 1).seeing(()),
            _ => Step::choose(
                1,
                [0, 1].map(|own| Step::end(own).named(["call", "fold"][own ^ side])),
            )
            .seeing(()),
        },
        &["other options"],
    );
    refused(
        |&(stage, _)| if stage == 0 { pick(0, 1) } else { last(1).seeing("guess") },
        &["view guess", "(0, 0)", "has none"],
    );
    refused(
        |&(stage, _)| {
            if stage == 0 {
                pick(0, 1).seeing("again")
            } else {
                Step::choose(1, [Step::end(0), Step::to((0, 0))]).seeing(())
            }
        },
        &["a loop passes through player 0's view again", "(1, 0)"],
    );
    refused(
        |&(stage, side)| match stage {
            0 => pick(0, 1).seeing(()),
            1 => Step::simultaneous([[Step::to((2, side)), Step::end(0)]]),
            _ => last(1).seeing("guess"),
        },
        &["simultaneous move at state (1, ", "view guess"],
    );
    refused(
        |&(stage, _)| if stage == 0 { pick(0, 1).seeing(()) } else { last(2).seeing(()) },
        &["two players", "players 0, 1 and 2"],
    );
    refused(
        |&(stage, side)| match (stage, side) {
            (0, _) => pick(0, 1).seeing(()),
            (_, 0) => last(1).seeing(1u8),
            _ => last(1).seeing(1),
        },
        &["player 1 has the view 1 as two different types"],
    );
    refused(|_| Step::uniform([(0, 0)]).seeing(()), &["nobody chooses"]);
    let arena = Solver::new().arena(from_fn((0, 0), |_: &State| last(1).seeing(()))).unwrap();
    assert_refused(
        arena.score_equilibrium(|&end, _| end),
        &["constant sum", "to 0 in one outcome, and to 2 in another"],
    );
}

#[test]
fn random_games_agree_with_their_normal_forms() {
    check_cases(200, 50, any::<u64>(), |seed| {
        let (game, start) = (Hidden::random(seed), Scene::default());
        let arena = Solver::new().arena(&game).unwrap();
        let best = arena.payout_equilibrium().unwrap();
        let (Some(rows), Some(columns)) =
            (game.strategies(0, arena.states()), game.strategies(1, arena.states()))
        else {
            return false;
        };
        let row = |ours: &_| {
            columns
                .iter()
                .map(|theirs| game.value(&start, &|view, _| [ours, theirs][view.0][view].clone()))
                .collect()
        };
        let value = matrix_value(&rows.iter().map(row).collect::<Vec<_>>());
        assert_eq!(best.value(0).unwrap().to_ratio(), value);

        let mix = |view: &View, scene: &Scene| -> Vec<BigRational> {
            best.mix(scene, view.0).unwrap().iter().map(Fraction::to_ratio).collect()
        };
        for (player, strategies) in [(0, &rows), (1, &columns)] {
            for own in strategies {
                let got = game.value(&start, &|view, scene| {
                    if view.0 == player { own[view].clone() } else { mix(view, scene) }
                });
                assert!((got - &value) * ratio([1, -1][player], 1) <= BigRational::zero());
            }
        }
        for (scene, view) in
            arena.states().iter().filter_map(|scene| Some((scene, game.view(scene)?)))
        {
            let alike =
                arena.states().iter().filter(|other| game.view(other).as_ref() == Some(&view));
            assert!(alike.clone().all(|other| mix(&view, other) == mix(&view, scene)));
            assert!(best.advice(scene).unwrap().options().all(|own| own.value().is_some()));
            // No ending is taken where another is never worse, and sometimes better.
            let pays = |option: usize| -> Option<Vec<i64>> {
                let pay =
                    |scene| game.options(scene).swap_remove(option).filter(|own| own.1.is_empty());
                alike.clone().map(|scene| Some(pay(scene)?.0 * [1, -1][view.0])).collect()
            };
            for (taken, share) in mix(&view, scene).iter().enumerate() {
                let Some(own) = pays(taken).filter(|_| !share.is_zero()) else { continue };
                let is_better =
                    |other: Vec<i64>| other != own && other.iter().zip(&own).all(|(a, b)| a >= b);
                assert!(
                    !(0..game.options(scene).len()).filter_map(pays).any(is_better),
                    "{view:?}"
                );
            }
        }
        true
    });
}
