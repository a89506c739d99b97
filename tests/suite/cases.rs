//! Every case in `tests/data/games.json`.

#![allow(clippy::duplicate_mod, reason = "each example brings its own `support`")]

#[path = "../../examples/most_occurrences.rs"]
#[allow(dead_code, reason = "only its game is tested here")]
mod most_occurrences;
#[path = "../../examples/most_tricks.rs"]
#[allow(dead_code, reason = "only its game is tested here")]
mod most_tricks;
#[path = "../../examples/own_coins.rs"]
#[allow(dead_code, reason = "only its game is tested here")]
mod own_coins;

use num_traits::{Inv, Pow};
use serde_json::Value;
use whowins::pattern_race::{PatternRace, Source, Strategy, waiting_time};
use whowins::{Fraction, Game, Length, Odds, Solver, Step, from_fn, solve};

use crate::json::{self, entries, exact, read, text};
use crate::{assert_refused, fraction, games};

/// Runs `check` on the input and the exact values of each case of this kind.
fn each(kind: &str, check: impl Fn(&Value, &Value)) {
    let mut cases = json::cases(include_str!("../data/games.json"));
    cases.retain(|case| case["kind"] == kind);
    assert!(!cases.is_empty());
    for case in cases {
        println!("{}", case["id"]);
        check(&case["input"], &case["exact"]);
    }
}

/// Checks chances and lengths. `outcome` finds an outcome from its name in the file.
fn check<O: Ord>(
    odds: &Odds<O>,
    length: &Length<O>,
    expected: &Value,
    outcome: impl Fn(&str) -> O,
) {
    for (name, chance) in entries(&expected["p"]) {
        let found = match name {
            "never" => odds.unfinished(),
            _ if name.starts_with("tie:") => odds.draw(),
            _ => odds.get(&outcome(name)).unwrap(),
        };
        assert_eq!(*found, exact(chance), "{name}");
    }
    assert_eq!(length.mean().cloned(), text(&expected["mean"]).parse().ok());
    if let Some(variance) = expected.get("variance") {
        assert_eq!(length.variance(), Some(&exact(variance)));
    }
    for (name, mean) in expected.get("mean_given").into_iter().flat_map(entries) {
        let found = if name.starts_with("tie:") {
            length.mean_given_draw()
        } else {
            length.mean_given(&outcome(name))
        };
        assert_eq!(found, Some(&exact(mean)), "{name}");
    }
}

fn check_game<G: Game>(game: G, expected: &Value, outcome: impl Fn(&str) -> G::Outcome) {
    let chain = Solver::new().explore(game).unwrap();
    check(&chain.odds().unwrap(), &chain.length().unwrap(), expected, outcome);
    for (steps, ended) in expected.get("ended_within").into_iter().flat_map(entries) {
        assert_eq!(
            chain.within(steps.parse().unwrap()).unwrap().unfinished().complement(),
            exact(ended)
        );
    }
}

fn named(name: &str) -> &'static str {
    name.to_owned().leak()
}

fn source(input: &Value) -> Source {
    let source = &input["source"];
    if let Some(symbols) = source.get("uniform") {
        Source::uniform(text(symbols).chars())
    } else if let Some(chances) = source.get("probs") {
        Source::chances(entries(chances).map(|(symbol, chance)| (symbol, exact(chance))))
    } else if let Some(rows) = source.get("given") {
        let row = |(context, chances): (&str, &Value)| {
            (context.to_owned(), ["R", "N"].map(|symbol| exact(&chances[symbol])))
        };
        Source::markov(["R", "N"], text(&input["history"]), entries(rows).map(row))
    } else {
        Source::deck(entries(&input["deck"]).map(|(card, count)| (card, read(count))))
    }
    .unwrap()
}

fn patterns(list: &Value) -> Vec<String> {
    let spelled = |pattern: &Value| {
        pattern.as_str().map_or_else(|| read::<Vec<String>>(pattern).join(" "), String::from)
    };
    list.as_array().unwrap().iter().map(spelled).collect()
}

fn check_race(race: &PatternRace, players: &[String], expected: &Value) {
    let player = |name: &str| players.iter().position(|player| player == name).unwrap();
    check(&race.odds().unwrap(), &race.length().unwrap(), expected, player);
    check_game(race, expected, player);
}

#[test]
fn races() {
    each("race", |input, expected| {
        if let Some(players) = input.get("players") {
            let (names, lists): (Vec<String>, Vec<_>) =
                entries(players).map(|(name, list)| (name.into(), patterns(list))).unzip();
            return check_race(
                &PatternRace::of_players(source(input), &lists).unwrap(),
                &names,
                expected,
            );
        }
        let patterns = patterns(&input["patterns"]);
        let race = PatternRace::new(source(input), &patterns).unwrap();
        check_race(
            &race.after(input["history"].as_str().unwrap_or("")).unwrap(),
            &patterns,
            expected,
        );
    });
    each("races", |input, expected| {
        for pair in input["races"].as_array().unwrap().iter().map(patterns) {
            for source in [source(input), Source::coin()] {
                check_race(
                    &PatternRace::new(source, &pair).unwrap(),
                    &pair,
                    &expected[pair.join(" v ")],
                );
            }
        }
    });
}

#[test]
fn waiting_times() {
    each("waiting", |input, expected| {
        for (pattern, expected) in entries(expected) {
            let wait = waiting_time(source(input), pattern).unwrap();
            assert_eq!(
                (wait.mean(), wait.variance()),
                (Some(&exact(&expected["mean"])), Some(&exact(&expected["variance"])))
            );
            let mut expected = expected.clone();
            expected["p"] = serde_json::json!({ pattern: "1" });
            check_game(PatternRace::new(source(input), &[pattern]).unwrap(), &expected, |_| 0);
        }
    });
}

#[test]
fn strategy() {
    each("best_reply", |input, expected| {
        for (pattern, expected) in entries(expected) {
            let best = Strategy::new(source(input), read(&input["length"]))
                .unwrap()
                .best_replies(pattern)
                .unwrap();
            assert_eq!(
                (best.choices().join(","), best.chance()),
                (read(&expected["replies"]), &exact(&expected["p"]))
            );
            assert_eq!(
                best.chance().complement().odds_against().to_string(),
                format!("{} to 1", text(&expected["odds"]))
            );
        }
    });
    each("table", |input, expected| {
        let table = Strategy::new(source(input), read(&input["length"])).unwrap().table().unwrap();
        assert_eq!(table.patterns().len(), 8);
        for (row, mine) in table.patterns().iter().enumerate() {
            for (column, theirs) in table.patterns().iter().enumerate() {
                assert_eq!(
                    table.chance(row, column).cloned(),
                    expected[mine].get(theirs).map(exact)
                );
            }
        }
    });
    each("best_opening", |input, expected| {
        for (length, expected) in entries(expected) {
            let best = Strategy::new(source(input), length.parse().unwrap())
                .unwrap()
                .best_openings()
                .unwrap();
            assert_eq!(
                (best.choices().join(","), best.chance()),
                (read(&expected["openings"]), &exact(&expected["p_first_player"]))
            );
        }
    });
}

#[test]
fn cards() {
    each("deck_race", |input, expected| {
        for pair in input["races"].as_array().unwrap().iter().map(patterns) {
            let odds = match text(&input["stop"]) {
                "first_trick" => PatternRace::new(source(input), &pair).unwrap().odds(),
                _ => solve(
                    &most_tricks::MostTricks::new(&source(input), [&pair[0], &pair[1]]).unwrap(),
                ),
            };
            let (odds, expected) = (odds.unwrap(), &expected[pair.join(" v ")]);
            assert_eq!(
                [&odds[0], &odds[1], odds.draw()],
                [&pair[0], &pair[1], "draw"].map(|key| exact(&expected[key])).each_ref()
            );
            assert_eq!(&odds[1] / &odds[0], exact(&expected["odds_second"]));
        }
    });
}

#[test]
fn games_built_on_the_automaton() {
    each("count_contest", |_, expected| {
        for (draws, expected) in entries(expected) {
            let game = most_occurrences::MostOccurrences::new(["HH", "HT"], draws.parse().unwrap())
                .unwrap();
            let odds = solve(&game).unwrap();
            assert_eq!(
                [&odds[0], &odds[1], odds.draw()],
                ["HH", "HT", "tie"].map(|key| exact(&expected[key])).each_ref()
            );
        }
    });
    each("own_streams", |_, expected| {
        for (key, ties) in
            [("ties_stand", own_coins::Ties::Stand), ("ties_restart", own_coins::Ties::Replayed)]
        {
            check_game(
                own_coins::OwnCoins::new(["HT", "HH"], ties).unwrap(),
                &expected[key],
                |name| usize::from(name == "HH"),
            );
        }
    });
}

#[test]
fn listed_chains() {
    each("chain", |input, expected| {
        let game = from_fn(text(&input["start"]), |&state| match input["transitions"].get(state) {
            Some(row) => Step::chances(entries(row).map(|(to, chance)| (exact(chance), to))),
            None => Step::end(state),
        });
        match expected.get("error") {
            Some(_) => assert_refused(solve(&game), &["state x0", "sum to 16/5"]),
            None => check_game(game, expected, |name| named(name)),
        }
    });
    each("line", |input, expected| {
        check_game(games::line(read(&input["length"])), expected, named);
    });
}

#[test]
fn craps() {
    each("craps", |input, expected| match text(&input["bet"]) {
        "pass" => check_game(games::craps(), expected, named),
        _ => check_game(games::craps_hand(), expected, named),
    });
    assert_eq!(
        solve(&games::craps()).unwrap().expected(|&end| if end == "win" { 1 } else { -1 }),
        fraction("-7/495")
    );
    let record = Solver::new().explore(games::craps_hand()).unwrap().within(153).unwrap();
    assert_eq!(record.unfinished().one_in().to_string(), "1 in 5,590,264,072");
}

#[test]
fn a_game_of_tennis() {
    each("win_by_two", |input, expected| {
        let (target, point): (u32, _) = (read(&input["target"]), exact(&input["p_point"]));
        let game = from_fn((0u32, 0u32), |&(won, lost)| {
            if won.max(lost) >= target && won.abs_diff(lost) >= 2 {
                return Step::end(if won > lost { "win" } else { "lose" });
            }
            let deuce =
                |score| if score == (target, target) { (target - 1, target - 1) } else { score };
            Step::chances([
                (point.clone(), deuce((won + 1, lost))),
                (point.complement(), deuce((won, lost + 1))),
            ])
        });
        check_game(game, expected, named);
    });
}

#[test]
fn chutes_and_ladders() {
    each("ladders", |input, expected| {
        let land = |square: u32| input["jumps"].get(square.to_string()).map_or(square, read);
        let game = from_fn(0, |&square| match square {
            100 => Step::end("done"),
            _ => Step::uniform(
                (1..=6).map(|roll| if square + roll > 100 { square } else { land(square + roll) }),
            ),
        });
        check_game(game, expected, named);
    });
}

#[test]
fn three_player_ruin() {
    each("three_towers", |_, expected| {
        for (stacks, expected) in entries(expected) {
            let game = games::ruin3(serde_json::from_str(&format!("[{stacks}]")).unwrap());
            check_game(game, expected, |name| name[6..7].parse::<usize>().unwrap() - 1);
        }
    });
}

#[test]
fn a_huge_fraction_becomes_the_nearest_float() {
    each("to_float", |input, expected| {
        let value = Fraction::one() + Fraction::from(10).pow(read::<u32>(&input["k"])).inv();
        assert_eq!(format!("{:?}", value.to_f64()), text(&expected["nearest_f64"]));
    });
}
