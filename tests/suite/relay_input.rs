//! Setting up a relay: what it accepts, what it reads back, and what it refuses.

use std::ops::ControlFlow;

use num_traits::Signed;
use whowins::relay::{self, DrawRule, Player, Relay};
use whowins::{Game, Solver, solve};

use crate::{assert_refused, fraction};

fn cup() -> Relay {
    let teams =
        Relay::even(&[2, 2, 3]).unwrap().with_team_names(&[" Korea ", "Straße", "ΕΛΛΆΣ"]).unwrap();
    teams.with_player_names("korea", &["Lead Off", "Anchor"]).unwrap()
}

#[test]
fn teams_must_exist_and_fit() {
    assert_refused(Relay::even(&[]), &["at least one team"]);
    assert_refused(Relay::even(&[0, 0]), &["at least one player"]);
    assert_refused(Relay::even(&[usize::MAX; 3]), &["too large", "1073741823"]);
    assert_refused(relay::win_probabilities(0), &["at least one player"]);
    assert_refused(relay::win_probabilities(100_001), &["100001", "100000"]);
    assert_refused(Relay::rated(&[vec![1], vec![2, 0]]), &["player 1 of team 1", "strength 0"]);
    assert_refused(Relay::elo(&[[0.0; 0]]), &["at least one player"]);
    assert_eq!(
        Relay::even(&[0, 3, 0]).unwrap().odds().unwrap().probabilities(),
        [0, 1, 0].map(Into::into)
    );
    assert_eq!(Relay::even(&[(1 << 30) - 1, 0, 0]).unwrap().winner(), Some(0));
}

#[test]
fn elo_ratings_must_be_sane() {
    assert_refused(Relay::elo(&[[1.0], [f64::NAN]]), &["player 0 of team 1", "NaN"]);
    assert_refused(Relay::elo(&[[f64::INFINITY], [1.0]]), &["inf"]);
    assert_refused(Relay::elo(&[[3560.0], [35600.0]]), &["35600", "3560", "apart"]);
    assert_refused(Relay::elo(&[[f64::MAX], [f64::MIN]]), &["apart"]);
    for scale in [0.0, -400.0, f64::NAN, f64::INFINITY] {
        assert_refused(Relay::elo_with_scale(&[[1.0], [2.0]], scale), &["scale"]);
    }
}

#[test]
fn elo_keeps_exact_ties_and_round_odds() {
    let first = |relay: Result<Relay, _>| relay.unwrap().odds().unwrap()[0].clone();
    assert_eq!(first(Relay::elo(&[[3400.0], [3000.0]])), fraction("10/11"));
    assert_eq!(first(Relay::elo(&[[-4000.0], [4000.0]])), fraction("1/100000000000000000001"));
    assert_eq!(first(Relay::elo_with_scale(&[[200.5], [0.5]], 100.0)), fraction("100/101"));
    assert!(
        (first(Relay::elo(&[[200.0], [0.0]])) - fraction("0.7597469266479578")).abs()
            < fraction("1e-11")
    );
    // The strengths are 2^34 and round(2^34 · √10), on every platform.
    assert_eq!(
        first(Relay::elo(&[[200.0], [0.0]])),
        fraction("54327516525") / fraction("71507385709")
    );
    assert_eq!(
        Relay::elo(&[[3511.0, 3620.5, 3333.0], [3400.0, 3555.0, 3601.0]])
            .unwrap()
            .best_lineups(1)
            .unwrap()
            .choices()
            .len(),
        6
    );
}

#[test]
fn names_match_in_any_case_and_script() {
    let relay = cup();
    for (name, team) in [
        ("KOREA", 0),
        ("\u{feff}ｋｏｒｅａ\r\n", 0),
        ("STRASSE", 1),
        ("leadoff", 0),
        ("ελλάς", 2),
        ("ελλα\u{301}σ", 2),
        ("lead\u{a0} off", 0),
    ] {
        assert_eq!(relay.team(name), Ok(team), "{name}");
    }
    assert_eq!(
        Relay::even(&[1, 1]).unwrap().with_team_names(&["İzmir", "Iğdır"]).unwrap().team("IĞDIR"),
        Ok(1)
    );
    assert_eq!(relay.name(0).unwrap(), "Korea");
    assert_eq!(relay.forecast().unwrap().expected_prize(3), None);
    assert_eq!(
        whowins::simulate(&relay, 9, 0),
        whowins::simulate(&Relay::even(&[2, 2, 3]).unwrap(), 9, 0)
    );
    assert_eq!(relay.name(Player::new(1, 1)).unwrap(), "player 1 of Straße");
    assert_eq!(
        relay.describe(&relay.start()),
        "Korea (Lead Off, 2 left) v Straße (2 left), then ΕΛΛΆΣ (3 left)"
    );
    assert_eq!(relay.with_team_names(&["b", "Korea", "c"]).unwrap().team("korea"), Ok(1));
}

#[test]
fn noncharacters_in_a_name_are_spelled_out() {
    let names = ["a\u{fffe}", "b\u{ffff}", "c\u{fdd0}\u{10ffff}\u{fffd}"];
    let relay = Relay::even(&[1; 3]).unwrap().with_team_names(&names).unwrap();
    let chain = Solver::new().explore(&relay).unwrap();
    let table = chain.odds().unwrap().to_string();
    for export in [chain.dot().to_string(), chain.equations().to_string(), table] {
        assert!(!export.contains(['\u{fffe}', '\u{ffff}', '\u{fdd0}', '\u{10ffff}']), "{export}");
        assert!(export.contains("u{fffe}") && export.contains('\u{fffd}'), "{export}");
    }
}

#[test]
fn draws_pull_an_elo_score_toward_a_half() {
    let duel = Relay::elo(&[[400.0], [0.0]]).unwrap();
    let forecast = duel.with_draws(fraction("3/10"), DrawRule::Replay).unwrap().forecast().unwrap();
    let [wins, _, draws] = forecast.next_game() else { panic!("a game has three results") };
    assert_eq!(format!("{:.3}", wins.chance() + draws.chance() * fraction("1/2")), "0.786");
}

#[test]
fn bad_names_are_refused() {
    assert_refused(cup().team("Japan"), &["\"Japan\"", "Korea, Straße"]);
    assert_refused(Relay::even(&[1]).unwrap().team("Japan"), &["no names"]);
    assert_refused(cup().team(3), &["no team 3", "0 to 2"]);
    assert_refused(cup().team(Player::new(0, 2)), &["Korea has no player 2"]);
    assert_refused(cup().with_team_names(&["a", "b"]), &["3 teams but 2 names"]);
    assert_refused(cup().with_team_names(&["a", "b", " A"]), &["repeated", "team 0", "team 2"]);
    assert_refused(cup().with_team_names(&["a", " ", "c"]), &["team 1", "empty"]);
    assert_refused(cup().with_player_names(1, &["anchor", "x"]), &["repeated"]);
    assert_refused(cup().with_player_names(1, &["x"]), &["2 players but 1 names"]);
}

#[test]
fn the_most_particular_chance_decides() {
    let relay = Relay::rated(&[vec![1, 1], vec![9]])
        .unwrap()
        .with_head_to_head(1, 0, fraction("1/2"))
        .unwrap();
    assert_eq!(relay.odds().unwrap()[1], fraction("1/4"));
    let relay =
        relay.with_head_to_head(Player::new(0, 1), Player::new(1, 0), fraction("1/3")).unwrap();
    assert_eq!(relay.odds().unwrap()[1], fraction("1/3"));
    let sure = relay.with_head_to_head(Player::new(1, 0), Player::new(0, 0), 0.into()).unwrap();
    assert_eq!(
        (sure.odds().unwrap()[0].clone(), sure.forecast().unwrap().next_game().len()),
        (1.into(), 1)
    );
    assert_eq!(sure.after(&[1]).unwrap().odds().unwrap()[0], fraction("1/3"));
}

#[test]
fn bad_settings_are_refused() {
    let set = || cup().with_head_to_head(0, 1, fraction("0.6")).unwrap();
    assert!(set().with_head_to_head(1, 0, fraction("0.4")).is_ok());
    assert_refused(
        set().with_head_to_head(1, 0, fraction("0.5")),
        &["Straße cannot beat Korea", "contradicts", "2/5"],
    );
    assert_refused(cup().with_head_to_head(0, 1, fraction("1.2")), &["6/5", "0 to 1"]);
    assert_refused(cup().with_head_to_head("anchor", "lead off", fraction("0.5")), &["itself"]);
    assert_refused(
        cup().with_head_to_head("anchor", 1, fraction("0.5")),
        &["two teams or two players"],
    );
    for chance in ["-0.1", "1", "2"] {
        assert_refused(
            cup().with_draws(fraction(chance), DrawRule::Replay),
            &["draw", "less than 1"],
        );
    }
    assert_refused(Relay::even(&[1, 1]).unwrap().with_bye(0), &["three teams"]);
    assert_refused(Relay::even(&[0, 1, 1, 1]).unwrap().with_bye(0), &["no players"]);
    assert_refused(Relay::even(&[1; 4]).unwrap().with_bye_by_lot(), &["exactly three", "4"]);
    for order in [&[0][..], &[0, 0], &[1, 2], &[0, 1, 2]] {
        assert_refused(cup().with_lineup(0, order), &["Korea", "exactly once"]);
    }
    assert_refused(
        cup().after(&[0]).unwrap().with_lineup(0, &[1, 0]),
        &["game 1", "Lead Off", "Anchor"],
    );
    assert_refused(cup().after(&[0]).unwrap().with_bye(0), &["game 1"]);
}

#[test]
fn results_must_fit_the_game() {
    assert_refused(
        cup().after(&[0, 1]),
        &["Straße cannot have won game 2", "Lead Off (Korea) and ΕΛΛΆΣ"],
    );
    assert_refused(cup().after(&[7]), &["team 7", "game 1"]);
    assert_refused(cup().after_game(0, 2), &["Korea cannot have beaten ΕΛΛΆΣ in game 1"]);
    assert_refused(cup().after_game("anchor", 1), &["Anchor cannot", "Lead Off"]);
    assert_refused(cup().after_draw(0, 0), &["drawn", "game 1"]);
    assert_refused(cup().after(&[0; 6]), &["game 6", "over", "Korea had won"]);
    let lot = cup().with_bye_by_lot().unwrap();
    assert_refused(lot.after(&[0]), &["lot", "after_game"]);
    assert_refused(lot.after_game(1, 1), &["two different teams"]);
}

#[test]
fn a_live_relay_reads_back() {
    let relay = cup().after(&[1]).unwrap().after_draw(2, 1).unwrap().after_game(1, 2).unwrap();
    assert_eq!(
        (relay.games_played(), relay.streak(), relay.winner()),
        (3, Some((Player::new(1, 0), 2)), None)
    );
    assert_eq!(relay.next_game(), Some([Player::new(1, 0), Player::new(0, 1)]));
    assert_eq!(
        relay.players_left(2).unwrap().collect::<Vec<_>>(),
        [Player::new(2, 1), Player::new(2, 2)]
    );
    assert_eq!(relay.odds(), cup().after(&[1, 1]).unwrap().odds());
    assert_eq!(relay.best_lineups(1).unwrap().choices(), [[0, 1]]);
    assert_eq!(relay.best_lineups(2).unwrap().choices(), [[0, 1, 2], [0, 2, 1]]);

    let judo = cup()
        .with_draws(0.into(), DrawRule::BothOut)
        .unwrap()
        .after(&[1])
        .unwrap()
        .after_draw(2, 1)
        .unwrap();
    assert_eq!(
        (judo.streak(), judo.next_game()),
        (None, Some([Player::new(0, 1), Player::new(1, 1)]))
    );
    assert_eq!(cup().with_bye_by_lot().unwrap().next_game(), None);
}

#[test]
fn the_playing_pair_is_unordered() {
    let relay = Relay::even(&[12; 3]).unwrap();
    let ordered = relay.clone().with_draws(0.into(), DrawRule::BothOut).unwrap();
    let states = |relay| Solver::new().explore(relay).unwrap().states().len();
    assert!(3 * states(&relay) < 2 * states(&ordered));
    assert_eq!(solve(&relay), solve(&ordered));
}

#[test]
fn another_relays_position_is_an_error() {
    let (small, foreign) = (cup(), Relay::even(&[9; 7]).unwrap().start());
    assert_refused(
        solve(&whowins::from_fn(foreign.clone(), |position| small.step(position))),
        &["cannot play"],
    );
    assert_eq!(small.describe(&foreign), "a position of another relay");
}

#[test]
fn a_forecast_reads_as_a_report() {
    let relay = Relay::rated(&[vec![1, 3], vec![1]])
        .unwrap()
        .with_team_names(&["韩国", "B"])
        .unwrap()
        .after(&[1])
        .unwrap();
    let expected = "\
Title chances
  韩国  75.0%
  B     25.0%

Title chances after the next game
                chance    韩国       B
  韩国 beats B   75.0%  100.0%    0.0%
  B beats 韩国   25.0%    0.0%  100.0%

Title chances so far
                     韩国      B
  Before the start  87.5%  12.5%
  1. B beat 韩国    75.0%  25.0%

Finishing order
  韩国 > B  75.0%
  B > 韩国  25.0%

Number of games: 2.00 on average
  2  100.0%

Longest streak: 1.25 on average
  1  75.0%
  2  25.0%

Players (a prize is paid for each win from the third in a row)
                       plays  mean wins  mean prizes
  韩国                             0.75         0.00
    player 0 of 韩国  100.0%       0.00         0.00
    player 1 of 韩国  100.0%       0.75         0.00
  B                                1.25         0.00
    player 0 of B     100.0%       1.25         0.00";
    assert_eq!(relay.forecast().unwrap().to_string(), expected);
    assert!(Relay::even(&[1; 7]).unwrap().forecast().unwrap().to_string().contains("40 others"));
}

#[test]
fn a_player_may_come_on_out_of_order() {
    let cup = Relay::rated(&[vec![1, 2, 7], vec![3, 4], vec![5]]).unwrap();
    let cup = cup.with_player_names(0, &["Ash", "Elm", "Oak"]).unwrap().after(&[1]).unwrap();
    let cup = cup.after_game(1, 2).unwrap();
    assert_refused(cup.after_game("Oak", 1), &["Elm", "with_next_player"]);
    let now = cup.clone().with_next_player("oak").unwrap();
    assert_eq!(now.best_lineups(0).unwrap().choices(), [[0, 2, 1]]);
    assert_eq!(now.clone().with_next_player("Elm").unwrap().next_game(), cup.next_game());
    assert_eq!(
        now.clone().with_lineup(0, &[0, 2, 1]).unwrap().best_lineups(0),
        cup.best_lineups(0)
    );

    let now = now.after_game("Oak", 1).unwrap();
    let left: Vec<usize> = now.players_left(0).unwrap().map(Player::number).collect();
    assert_eq!((now.streak(), left), (Some((Player::new(0, 2), 1)), vec![2, 1]));
    assert_eq!(now.odds().unwrap()[1], fraction("4/11") * fraction("4/6"));
    assert_eq!(
        now.clone().with_draws(fraction("1/3"), DrawRule::Replay).unwrap().odds(),
        now.odds()
    );
    assert!(now.clone().with_next_player("Oak").is_ok());
    assert_refused(now.clone().with_next_player("Elm"), &["Elm cannot", "Oak is still on"]);
    assert_refused(now.clone().with_next_player("Ash"), &["Ash", "out"]);
    assert_refused(now.with_next_player(0), &["team 0", "a team"]);
    let drawn = cup.after_draw(0, 1).unwrap();
    assert_refused(drawn.with_next_player("Oak"), &["Elm is still on"]);

    let crowd = Relay::even(&[1 << 30, 1]).unwrap();
    let next = |number| crowd.clone().with_next_player(Player::new(0, number));
    assert_eq!(next(7).unwrap().next_game().unwrap()[0].number(), 7);
    assert_refused(next(1 << 29), &["player 536870912 of team 0", "can be moved"]);
}

#[test]
fn a_long_history_is_shared_and_needs_no_stack() {
    let feed = || {
        let start = Relay::even(&[30_000; 2]).unwrap();
        let half = (0..20_000).fold(start, |relay, game| relay.after(&[game % 2]).unwrap());
        let whole = (0..20_000).fold(half.clone(), |relay, _| relay.after(&[0]).unwrap());
        assert_eq!(whole.streak(), Some((Player::new(0, 10_000), 20_000)));
        assert_eq!((whole.games_played(), whole.winner()), (40_000, Some(0)));
        drop(whole);
        assert_eq!((half.games_played(), half.players_left(1).unwrap().len()), (20_000, 20_000));
        assert_eq!(format!("{half:?}").matches("FirstWins").count(), 20_000);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(feed).unwrap().join().unwrap();
}

#[test]
fn a_forecast_that_cannot_fit_is_refused_early_with_advice() {
    let impatient =
        Solver::new().max_work(1_000_000_000).on_progress(|progress| match progress.work() {
            ..10_000_000 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        });
    let huge = Relay::even(&[1000; 3]).unwrap().with_solver(impatient);
    assert_refused(huge.forecast(), &["max_work", "`Relay::with_solver`", "`Relay::odds`"]);
}

#[test]
fn a_forecast_takes_foregone_games_in_its_stride() {
    let sure = Relay::even(&[2, 3]).unwrap().with_head_to_head(0, 1, 1.into()).unwrap();
    let forecast = sure.forecast().unwrap();
    assert_eq!(forecast.longest_streak().outcomes(), [3]);
    let plays: Vec<_> = forecast.players().iter().map(|player| player.plays().clone()).collect();
    assert_eq!(plays, [1, 0, 1, 1, 1].map(Into::into));
}

#[test]
fn lineups_and_forecasts_do_not_depend_on_the_threads() {
    let ask = |threads, work| {
        let relay = Relay::rated(&[vec![3, 1, 4, 15], vec![9, 2], vec![6, 5]]).unwrap();
        let relay = relay.with_solver(Solver::new().threads(threads).max_work(work));
        (relay.best_lineups(0), relay.forecast())
    };
    for work in [20_000, u64::MAX] {
        let alone = ask(1, work);
        assert_eq!(alone.0.is_ok(), work == u64::MAX);
        assert_eq!(ask(4, work), alone);
    }
}
