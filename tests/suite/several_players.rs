//! Equilibria where everyone sees the whole state.

use std::cell::Cell;

use num_rational::BigRational;
use num_traits::{Pow, Zero};
use proptest::prelude::*;
use whowins::{
    Equilibrium, Fraction, Game, Odds, Solver, Step, dice, from_fn, solve, taking_turns,
};

use crate::oracle::check_cases;
use crate::oracle::mixes::{Mixes, Node, Open, Stake, ratio};
use crate::oracle::turns::Act;
use crate::table_games::{pig_for_three, wheel};
use crate::{assert_refused, decisions, explored, fraction, games};

fn winning<G: Game<Outcome = usize>>(game: G) -> Equilibrium<G> {
    Solver::new().arena(game).unwrap().equilibrium(|&winner| winner).unwrap()
}

fn values(best: &Equilibrium<impl Game>) -> [String; 3] {
    [0, 1, 2].map(|player| best.value(player).unwrap().to_string())
}

#[test]
fn the_truel() {
    let best = winning(decisions::truel());
    assert_eq!(values(&best), ["25/63", "8/21", "2/9"]);
    assert_eq!(best.mix(&(0, [true; 3]), 0), Some([1, 0, 0].map(Fraction::from).into()));
    assert_eq!(best.mix(&(0, [true; 3]), 1), None);
    assert_eq!(solve(&best).unwrap()[1], fraction("8/21"));
    let report = best.to_string();
    assert!(report.starts_with("player 0  39.6825%  25/63\n"), "{report}");
    assert!(report.contains("exact equilibrium.\nNo kingmaker"), "{report}");
    let advice = best.advice(&(0, [true; 3])).unwrap();
    let air = advice.options().next().unwrap();
    assert!(air.value().unwrap().contains(&fraction("25/63")) && air.share() == Fraction::one());
}

#[test]
fn the_wheel() {
    let best = winning(wheel(20));
    assert_eq!(values(&best), ["6311/20480", "42188819/128000000", "46367431/128000000"]);
    let bounds = best.value_bounds(1, 30).unwrap();
    assert!(
        bounds.contains(&fraction("42188819/128000000"))
            && bounds.high() - bounds.low() <= fraction("1e-30")
    );
}

#[test]
fn pig_for_three_is_played_in_turns() {
    let best = winning(pig_for_three(6, 4));
    let chain = explored(&best);
    assert_eq!(
        chain.odds().unwrap().probabilities(),
        [0, 1, 2].map(|own| best.value(own).unwrap())
    );
    let turns = chain.visits(|&(_, pot)| pot == Some(0)).unwrap().remove(&true).unwrap();
    assert_eq!(chain.length().unwrap().mean(), turns.as_ref());
}

#[test]
fn two_who_take_turns_are_those_who_are_named() {
    let rule = |&[me, you]: &[i64; 2], &roll: &i64| {
        let add = if me + roll >= 5 {
            Step::end(0).paying(10)
        } else {
            Step::to((1, [you, me + roll])).paying(roll)
        };
        Step::choose(0, [add, Step::choose(1, [Step::end(1).paying(-3)])])
    };
    let relative = taking_turns(2, [0; 2], dice::total("d3").unwrap(), rule)
        .with_level(|&[me, you]| (me + you) as u64);
    let named = whowins::from_turns(
        (0, [0; 2]),
        dice::total("d3").unwrap(),
        |&(mover, [me, you]): &(usize, [i64; 2]), &roll| {
            let sign = [1, -1][mover];
            let add = if me + roll >= 5 {
                Step::end(mover).paying(10 * sign)
            } else {
                Step::to((1 - mover, [you, me + roll])).paying(roll * sign)
            };
            Step::choose(mover, [add, Step::end(1 - mover).paying(-3 * sign)])
        },
    );
    let (ours, theirs) =
        (Solver::new().arena(&relative).unwrap(), Solver::new().arena(named).unwrap());
    assert_eq!(ours.dot().to_string(), theirs.dot().to_string());
    let (best, value) =
        (ours.payout_equilibrium().unwrap(), theirs.highest_payout().unwrap().value().unwrap());
    assert_eq!([best.value(0), best.value(1)], [Ok(value.clone()), Ok(-&value)]);
    assert!(Solver::new().tablebase(&relative).highest_payout().unwrap().value().contains(&value));
    assert_eq!(relative.level(&relative.at(1, [2, 1])), Some(3));
}

#[test]
fn absurd_players_are_refused() {
    let game = |players, step: fn() -> Step<(usize, u8), usize>| {
        Solver::new().arena(taking_turns(players, 0u8, Odds::sure(()), move |_, ()| step()))
    };
    assert_refused(game(0, || Step::end(0)), &["1 to 256 players, not 0"]);
    assert_refused(game(usize::MAX, || Step::end(0)), &["1 to 256 players"]);
    assert_refused(game(3, || Step::end(3)), &["no player 3 among 3"]);
    assert_refused(game(3, || Step::to((usize::MAX, 0))), &["no player", "among 3"]);
    assert_refused(game(3, || Step::choose(7, [Step::end(0), Step::end(1)])), &["no player 7"]);
    assert_refused(game(3, || Step::end(0).paying(1)), &["two players", "score_equilibrium"]);
    assert_refused(game(3, || Step::simultaneous([[Step::end(0)]])), &["two players, not 3"]);
    let truel = Solver::new().arena(decisions::truel()).unwrap();
    assert_refused(
        truel.for_player(7).highest_chance(|_| true),
        &["player 7's, who has no choice"],
    );
    assert_refused(truel.equilibrium(|_| usize::MAX), &["winner of outcome 0", "255"]);
    assert_refused(truel.payout_equilibrium(), &["player 2", "score_equilibrium"]);
    assert_refused(
        truel.equilibrium(|&own| own).unwrap().value(3),
        &["no player 3", "is player 2"],
    );
    assert_refused(
        game(2, || Step::end(0)).unwrap().payout_equilibrium(),
        &["`paying`", "equilibrium"],
    );
}

#[test]
fn a_state_from_which_play_cannot_end_has_no_best_payout() {
    let game = from_fn(0, |&state: &usize| match state {
        0 => Step::choose(0, [Step::end(0usize).paying(-1), Step::to(1)]),
        _ => Step::to(1),
    });
    let best = Solver::new().arena(game).unwrap().payout_equilibrium().unwrap();
    let has_value: Vec<_> =
        best.advice(&0).unwrap().options().map(|own| own.value().is_some()).collect();
    assert_eq!((best.value(0), has_value), (Ok(fraction("-1")), vec![true, false]));
    assert_refused(best.advice(&1), &["state 1", "no best payout"]);
}

#[test]
fn options_that_differ_by_next_to_nothing_are_told_apart() {
    let tiny = Fraction::new(1, 10).pow(400u32);
    for better in 0..2 {
        // Player 0's choice decides between the others, and player 1 then has one of their own.
        let game = from_fn(0, |&state: &usize| {
            let gamble = |own: usize| {
                let wins =
                    fraction("1/2") + if own == better { tiny.clone() } else { Fraction::zero() };
                Step::chances([(wins.complement(), 3 + own), (wins, 2)])
            };
            match state {
                0 => Step::choose(1, [Step::to(1), Step::weighted([(1, 3), (3, 4)])]),
                1 => Step::choose(0, [0, 1].map(gamble)),
                _ => Step::end(state - 2),
            }
        });
        let best = winning(game);
        let pure = |own: usize| Some((0..2).map(|other| u8::from(other == own).into()).collect());
        assert_eq!([best.mix(&1, 0), best.mix(&0, 1)], [pure(better), pure(better)]);
        assert!(best.kingmakers().is_empty() && best.regret().is_zero());
    }
}

/// Each of three may quit or pass the turn on, after Flesch, Thuijsman and Vrieze (1997). With a discount,
/// whoever knows that the next will quit passes, so best replies go round in circles.
#[test]
fn a_loop_without_a_pure_equilibrium_is_mixed() {
    let node = |player| Node {
        player,
        columns: None,
        options: vec![(0, Act::End(player)), (0, Act::Go(vec![(1, (player + 1) % 3)]))],
    };
    let game = Open((0..3).map(node).collect());
    let score = |quitter: usize, player: usize| [1, 3, 0][(3 + quitter - player) % 3];
    let arena = Solver::new().arena(&game).unwrap().discounted(fraction("9/10")).unwrap();
    let best = arena.score_equilibrium(|&quitter, player| score(quitter, player)).unwrap();
    assert!(best.regret() > Fraction::zero() && best.regret() < fraction("1e-7"), "{best}");
    assert_refused(best.value(0), &["not exact", "value_bounds"]);
    assert_eq!(best.value_bounds(0, 6).unwrap().to_string(), "1.000000");
    assert!(best.to_string().contains("not exact"));
    let mixes = game.mixes(3, |state, player| best.mix(&state, player));
    for player in 0..3 {
        let stake = Stake {
            score: &|quitter| ratio(score(quitter, player), 1),
            per_pay: 0,
            discount: ratio(9, 10),
        };
        assert!(game.regret(&mixes, player, &stake, &[0, 1, 2]) <= best.regret().to_ratio());
        let advice = best.advice(&player).unwrap();
        let is_indifferent =
            game.check_advice(&advice, (&mixes, &stake), [player; 2], &ratio(0, 1));
        assert_eq!(best.kingmakers().contains(&&player), is_indifferent);
    }
}

/// Each mover takes all their best options equally often, from the last state to the first.
fn by_induction(game: &Open, stakes: &[Stake<'_>]) -> (Mixes, Vec<usize>) {
    let (mut mixes, mut kingmakers) = (vec![vec![None; stakes.len()]; game.0.len()], Vec::new());
    for (state, node) in game.0.iter().enumerate().rev().filter(|(_, node)| node.options.len() > 1)
    {
        let later: Vec<_> = stakes.iter().map(|stake| game.values(&mixes, stake)).collect();
        let worths = |option: &(i64, Act)| {
            let of = |(stake, later): (&Stake<'_>, &Vec<BigRational>)| {
                Open::worth_in_all(stake, option, later)
            };
            (!matches!(option.1, Act::Illegal))
                .then(|| stakes.iter().zip(&later).map(of).collect::<Vec<_>>())
        };
        let worths: Vec<_> = node.options.iter().map(worths).collect();
        let most = worths.iter().flatten().map(|all| &all[node.player]).max();
        let best: Vec<_> =
            worths.iter().flatten().filter(|all| Some(&all[node.player]) == most).collect();
        kingmakers.extend(best.iter().any(|all| *all != best[0]).then_some(state));
        let share = |own: &Option<Vec<_>>| {
            ratio(own.as_ref().is_some_and(|own| best.contains(&own)).into(), best.len() as i64)
        };
        mixes[state][node.player] = Some(worths.iter().map(share).collect());
    }
    (mixes, kingmakers)
}

/// The regret, unless the game is rightly refused.
fn check_game(seed: u64, has_loops: bool) -> Option<Fraction> {
    let (players, next) = (2 + (seed % 4) as usize, &mut games::random(seed));
    let game = Open::random(next, players, has_loops, false);
    let table: Vec<Vec<i64>> =
        (0..players).map(|_| (0..players).map(|_| (next() % 5) as i64 - 2).collect()).collect();
    let (by_scores, discount) = (
        next().is_multiple_of(2),
        if next().is_multiple_of(3) { ratio(3, 4) } else { ratio(1, 1) },
    );
    let solve = |game| {
        let arena = Solver::new().arena(game).unwrap();
        let arena = if discount == ratio(1, 1) {
            arena
        } else {
            arena.discounted(discount.clone().into()).unwrap()
        };
        let best = if by_scores {
            arena.score_equilibrium(|&end: &usize, player| table[player][end])
        } else {
            arena.equilibrium(|&end| end)
        };
        best.map(|best: Equilibrium<&Open>| (best, arena.states().to_vec()))
    };
    let (best, reached) = match solve(&game) {
        Ok(found) => found,
        Err(error) => {
            assert!(has_loops && error.to_string().contains("go round in circles"), "{error}");
            return None;
        }
    };
    let takes_part = |player: usize| {
        let wins = |node: &Node| {
            node.options.iter().any(|option| matches!(option.1, Act::End(end) if end == player))
        };
        reached
            .iter()
            .any(|&state| game.0[state].player == player || (!by_scores && wins(&game.0[state])))
    };
    let sharers = (0..players).filter(|&own| takes_part(own)).count() as i64;
    let offset =
        |player| if by_scores { ratio(0, 1) } else { ratio(takes_part(player).into(), sharers) };
    let scores: Vec<_> = (0..players)
        .map(|player| {
            let (table, offset) = (&table, offset(player));
            move |end: usize| {
                ratio(if by_scores { table[player][end] } else { (end == player).into() }, 1)
                    - &offset
            }
        })
        .collect();
    let stakes: Vec<_> = scores
        .iter()
        .map(|score| Stake { score, per_pay: 0, discount: discount.clone() })
        .collect();
    let (mixes, last) = (
        game.mixes(players, |state, player| best.mix(&state, player)),
        (0..players).rfind(|&own| takes_part(own))?,
    );
    for (player, stake) in stakes.iter().enumerate().take(last + 1) {
        assert!(game.regret(&mixes, player, stake, &reached) <= best.regret().to_ratio());
        let value = Fraction::from(&game.values(&mixes, stake)[0] + offset(player));
        assert!(best.value_bounds(player, 9).unwrap().contains(&value));
        assert!(best.value(player).map_or(!best.regret().is_zero(), |exact| exact == value));
        game.check_advice(&best.advice(&0).unwrap(), (&mixes, stake), [0, player], &offset(player));
    }
    if !has_loops {
        let (expected, mut kingmakers) = by_induction(&game, &stakes);
        assert!(
            reached.iter().all(|&state| mixes[state] == expected[state]) && best.regret().is_zero()
        );
        let (_, among_those_asked) = by_induction(
            &Open(
                game.0
                    .iter()
                    .map(|node| Node { player: node.player.min(last), ..node.clone() })
                    .collect(),
            ),
            &stakes[..=last],
        );
        kingmakers.retain(|state| reached.contains(state) && among_those_asked.contains(state));
        let mut found: Vec<usize> = best.kingmakers().into_iter().copied().collect();
        found.sort_by_key(|&state| std::cmp::Reverse(state));
        assert_eq!(found, kingmakers);
        let mut shuffled = game.clone();
        shuffled.0.iter_mut().for_each(|node| node.options.sort_by_cached_key(|_| next()));
        let arena = Solver::new().arena(&shuffled).unwrap().equilibrium(|&end| end).unwrap();
        assert_eq!(arena.value(0), winning(&game).value(0));
    }
    Some(best.regret())
}

#[test]
fn random_games_without_loops_agree_with_induction() {
    check_cases(300, 100, any::<u64>(), |seed| check_game(seed, false).is_some());
}

#[test]
fn nobody_gains_more_than_the_regret_in_random_loops() {
    let inexact = Cell::new(0);
    check_cases(500, 99, any::<u64>(), |seed| {
        let regret = check_game(seed, true);
        inexact.set(
            inexact.get() + u32::from(regret.as_ref().is_some_and(|regret| !regret.is_zero())),
        );
        regret.is_some()
    });
    println!("{} were not exact", inexact.get());
}
