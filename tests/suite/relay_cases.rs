//! Every case in `tests/data/relay.json` and `records.json`, and the closed form.

use num_traits::Signed;
use serde_json::Value;
use whowins::relay::{self, DrawRule, Relay};
use whowins::{Fraction, Odds, Solver, Step, from_fn, solve};

use crate::fraction;
use crate::json::{self, entries, exact, read, text};
use crate::relay_paths::{self, Plain};

fn case(id: &str) -> Value {
    json::cases(include_str!("../data/relay.json"))
        .into_iter()
        .find(|case| case["id"] == id)
        .unwrap()
}

/// A list of fractions, or a map of them by team.
fn by_team(values: &Value) -> Vec<Fraction> {
    values.as_array().map_or_else(
        || entries(values).map(|(_, value)| exact(value)).collect(),
        |list| list.iter().map(exact).collect(),
    )
}

fn assert_distribution<O: Ord>(odds: &Odds<O>, expected: &Value, outcome: impl Fn(&str) -> O) {
    assert_eq!(odds.outcomes().len(), entries(expected).count());
    for (key, chance) in entries(expected) {
        assert_eq!(odds[outcome(key)], exact(chance), "{key}");
    }
}

#[allow(clippy::too_many_lines, reason = "one short arm for each figure in the file")]
fn check_figure(name: &str, expected: &Value, input: &Value) {
    let strengths: Vec<Vec<u64>> = read(&input["strengths"]);
    let history: Vec<[usize; 2]> = input.get("history_winner_loser").map(read).unwrap_or_default();
    let winners: Vec<usize> = history.iter().map(|&[winner, _]| winner).collect();
    let mut relay = Relay::rated(&strengths).unwrap();
    if let Some(chance) = input.get("draw_chance") {
        relay = relay.with_draws(exact(chance), DrawRule::BothOut).unwrap();
    }
    let relay = history
        .iter()
        .fold(relay, |relay, &[winner, loser]| relay.after_game(winner, loser).unwrap());
    let (forecast, teams) = (|| relay.forecast().unwrap(), 0..strengths.len());
    let team_0 = |relay: Result<Relay, _>| relay.unwrap().odds().unwrap()[0].clone();
    let paths = || {
        relay_paths::paths(&Plain { strengths: strengths.clone(), ..Plain::default() }, &winners)
    };
    let chance_of = |event: fn(&[usize]) -> bool| {
        let wins_by_place = |path: &relay_paths::Path| {
            path.order()
                .iter()
                .map(|&team| path.wins[team].iter().flatten().sum())
                .collect::<Vec<_>>()
        };
        paths()
            .iter()
            .filter(|path| event(&wins_by_place(path)))
            .map(|path| &path.chance)
            .sum::<Fraction>()
    };
    match name {
        "win" | "win_for_integer_strengths" => {
            assert_eq!(relay.odds().unwrap().probabilities(), by_team(expected));
            assert_eq!(solve(&relay).unwrap().probabilities(), by_team(expected));
        }
        "team0" | "as_listed" => assert_eq!(team_0(Ok(relay)), exact(expected)),
        "team0_reversed" => assert_eq!(team_0(relay.with_lineup(0, &[1, 0])), exact(expected)),
        "team0_if_it_wins_game1" => assert_eq!(team_0(relay.after(&[0])), exact(expected)),
        "team0_if_it_loses_game1" => assert_eq!(team_0(relay.after(&[1])), exact(expected)),
        "finishing_order" => assert_distribution(forecast().finishing_order(), expected, |order| {
            order.split('>').map(|team| team.parse().unwrap()).collect()
        }),
        "total_games" => {
            assert_distribution(forecast().games(), expected, |games| games.parse().unwrap());
        }
        "longest_streak" => {
            assert_distribution(forecast().longest_streak(), expected, |wins| {
                wins.parse().unwrap()
            });
        }
        "anchor_plays" => {
            let anchors = forecast()
                .players()
                .chunks(strengths[0].len())
                .map(|team| team.last().unwrap().plays().clone())
                .collect::<Vec<_>>();
            assert_eq!(anchors, by_team(expected));
        }
        "mean_bonus_units" => assert_eq!(
            teams.map(|team| forecast().expected_prize(team).unwrap()).collect::<Vec<_>>(),
            by_team(expected)
        ),
        "mean_total_games" => {
            assert_eq!(forecast().games().expected(|&games| games), exact(expected));
            let to_come = Solver::new().explore(&relay).unwrap().length().unwrap();
            assert_eq!(to_come.mean().unwrap() + Fraction::from(history.len()), exact(expected));
        }
        "if_holder_wins_next" | "if_holder_loses_next" => {
            let (holder, forecast) = (relay.streak().unwrap().0, forecast());
            let scenario = forecast
                .next_game()
                .iter()
                .find(|next| (next.winner() == Some(holder)) == name.contains("wins"));
            assert_eq!(scenario.unwrap().title().probabilities(), by_team(expected));
        }
        "team0_by_order" => {
            for (order, chance) in entries(expected) {
                let number = |strength: &str| {
                    strengths[0].iter().position(|known| known.to_string() == strength).unwrap()
                };
                let order: Vec<usize> = [0, 1]
                    .into_iter()
                    .chain(order.trim_matches(['(', ')']).split(", ").map(number))
                    .collect();
                assert_eq!(team_0(relay.clone().with_lineup(0, &order)), exact(chance));
            }
            let best = relay.best_lineups(0).unwrap();
            assert_eq!(
                (best.chance(), best.choices()),
                (&by_team(expected).into_iter().max().unwrap(), &[vec![0, 1, 2, 3, 4]][..])
            );
        }
        "even_games_win" => assert_eq!(
            Relay::even(&[5; 3]).unwrap().after(&winners).unwrap().odds().unwrap().probabilities(),
            by_team(expected)
        ),
        "win_for_true_elo_30dp" => {
            let odds = Relay::elo(&read::<Vec<Vec<f64>>>(&input["elo"])).unwrap().odds().unwrap();
            for reference in [expected, &case("hyperpape_elo_5x3")["published"]["win"]] {
                assert!(
                    odds.probabilities()
                        .iter()
                        .zip(by_team(reference))
                        .all(|(ours, true_one)| (ours - true_one).abs() < fraction("1e-11"))
                );
            }
        }
        // These three hold the path oracle itself to the reference.
        "paths" => assert_eq!(paths().len().to_string(), text(expected)),
        "champion_has_fewer_wins_than_a_rival" => {
            assert_eq!(
                chance_of(|wins| wins.iter().any(|&rival| rival > wins[0])),
                exact(expected)
            );
        }
        "third_has_more_wins_than_second" => {
            assert_eq!(chance_of(|wins| wins[2] > wins[1]), exact(expected));
        }
        _ => panic!("no check for {name}"),
    }
}

#[test]
fn every_figure_of_every_relay() {
    let mut checked = 0;
    for case in json::cases(include_str!("../data/relay.json"))
        .iter()
        .filter(|case| case["input"]["game"] == "relay")
    {
        for (name, expected) in entries(&case["exact"]) {
            println!("{} {name}", case["id"]);
            check_figure(name, expected, &case["input"]);
            checked += 1;
        }
    }
    assert!(checked > 50);
}

#[test]
fn real_tournaments_replay_to_their_finishing_orders() {
    for record in json::cases(include_str!("../data/records.json")) {
        let start =
            Relay::even(&[5; 3]).unwrap().with_team_names(&["China", "Japan", "Korea"]).unwrap();
        for opening in [start.clone().with_bye(text(&record["bye"])), start.with_bye_by_lot()] {
            let games: Vec<[String; 2]> = read(&record["games"]);
            let end = games.iter().fold(opening.unwrap(), |relay, [winner, loser]| {
                relay.after_game(winner, loser).unwrap()
            });
            let order: Vec<usize> = read::<Vec<String>>(&record["order_by_elimination"])
                .iter()
                .map(|team| end.team(team).unwrap())
                .collect();
            let forecast = end.forecast().unwrap();
            assert_eq!(
                (end.winner(), end.next_game(), forecast.next_game().len()),
                (Some(order[0]), None, 0)
            );
            assert_eq!(
                [
                    &forecast.title()[order[0]],
                    &forecast.games()[games.len()],
                    &forecast.finishing_order()[order]
                ],
                [&Fraction::one(); 3]
            );
        }
    }
}

#[test]
fn two_teams_gain_nothing_from_their_order() {
    let best = Relay::rated(&[[1, 2, 5], [2, 3, 4]]).unwrap().best_lineups(0).unwrap();
    assert_eq!(
        (best.choices().len(), best.chance()),
        (6, &exact(&case("gladiator_two_teams")["exact"]["team0"]))
    );
}

#[test]
fn the_problem_of_points() {
    let game =
        from_fn([1u8, 2, 2], |&needed| match needed.iter().position(|&wins| wins == 0) {
            Some(winner) => Step::end(winner),
            None => Step::uniform((0..3).map(|round| {
                std::array::from_fn(|player| needed[player] - u8::from(player == round))
            })),
        });
    assert_eq!(
        solve(&game).unwrap().probabilities(),
        by_team(&case("points_1_2_2")["exact"]["win"])
    );
}

#[test]
fn waldegraves_pool() {
    let game = from_fn(([0usize, 1, 2], 0), |&([holder, rival, waiting], streak)| match streak {
        2 => Step::end(holder),
        _ => Step::uniform([([holder, waiting, rival], streak + 1), ([rival, waiting, holder], 1)]),
    });
    let (chain, expected) = (Solver::new().explore(game).unwrap(), &case("waldegrave_3")["exact"]);
    assert_eq!(chain.odds().unwrap().probabilities(), by_team(&expected["win"]));
    assert_eq!(
        chain.odds_from(&([0, 2, 1], 1)).unwrap().probabilities()[..2],
        by_team(&expected["after_game1_winner_loser"])
    );
}

#[test]
fn the_closed_form_equals_the_solver() {
    for n in (1..=16).chain([23, 34]) {
        assert_eq!(
            relay::win_probabilities(n).unwrap(),
            solve(&Relay::even(&[n; 3]).unwrap()).unwrap(),
            "{n}"
        );
    }
    let even = || Relay::even(&[4, 0, 4, 4]).unwrap();
    let draws = |rule| even().with_draws(fraction("1/5"), rule);
    for relay in [
        even().with_bye(0),
        even().after(&[0, 3, 2]),
        draws(DrawRule::Replay),
        draws(DrawRule::BothOut),
        even().with_bye_by_lot(),
    ] {
        let relay = relay.unwrap();
        assert_eq!(relay.odds().unwrap(), solve(&relay).unwrap());
    }
}

#[test]
fn the_closed_form_holds_for_large_teams() {
    assert_eq!(
        format!("{:.15}", relay::win_probabilities(10_000).unwrap()[2]),
        "0.334947146734814"
    );
}
