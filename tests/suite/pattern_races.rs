//! Each source and each shortcut against a matcher that only compares the last symbols drawn.

use num_traits::Pow;
use proptest::prelude::*;
use whowins::pattern_race::{self, Automaton, ByPosition, PatternRace, Source, waiting_time};
use whowins::{BigInt, Fraction, Game, Solver, solve};

use crate::oracle::{Listed, assert_length, chances_of, seeded};
use crate::{assert_refused, games};

#[derive(Clone, Debug)]
enum Law {
    Weights(Vec<u64>),
    /// The weights after each symbol. The first draw follows symbol 0.
    Markov(Vec<Vec<u64>>),
    Deck(Vec<u64>),
}

impl Law {
    fn source(&self) -> Source {
        match self {
            Self::Weights(weights) => Source::weighted(weights.iter().copied().enumerate()),
            Self::Deck(counts) => {
                Source::deck(counts.iter().map(|&count| count as u32).enumerate())
            }
            Self::Markov(rows) => {
                let chances = |row: &Vec<u64>| {
                    row.iter()
                        .map(|&weight| {
                            Fraction::from(weight)
                                / row.iter().map(|&w| Fraction::from(w)).sum::<Fraction>()
                        })
                        .collect::<Vec<_>>()
                };
                Source::markov(
                    0..rows.len(),
                    [0],
                    rows.iter().enumerate().map(|(last, row)| ([last], chances(row))),
                )
            }
        }
        .unwrap()
    }
}

#[derive(Clone, Debug)]
struct Race {
    law: Law,
    /// Each pattern and its player.
    patterns: Vec<(Vec<usize>, usize)>,
    players: usize,
    reversed: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Window {
    /// The longest end of the draws that begins some pattern, found by trying each.
    recent: Vec<usize>,
    weights: Vec<u64>,
    alive: Vec<usize>,
    finishers: Option<Vec<usize>>,
}

impl Race {
    fn first(&self) -> Window {
        let weights = match &self.law {
            Law::Weights(weights) | Law::Deck(weights) => weights.clone(),
            Law::Markov(rows) => rows[0].clone(),
        };
        Window { recent: Vec::new(), weights, alive: (0..self.players).collect(), finishers: None }
    }

    fn after(&self, mut window: Window, symbol: usize) -> Window {
        window.recent.push(symbol);
        match &self.law {
            Law::Weights(_) => {}
            Law::Markov(rows) => window.weights.clone_from(&rows[symbol]),
            Law::Deck(_) => window.weights[symbol] -= 1,
        }
        let hit = |player: &usize| {
            self.patterns
                .iter()
                .any(|(pattern, owner)| owner == player && window.recent.ends_with(pattern))
        };
        let (done, alive): (Vec<usize>, Vec<usize>) =
            window.alive.iter().partition(|player| hit(player));
        let finishers = match (self.reversed, alive.len()) {
            (true, 1) => Some(alive.clone()),
            (true, 2..) => None,
            _ => Some(done).filter(|done| !done.is_empty()),
        };
        while !self.patterns.iter().any(|(pattern, _)| pattern.starts_with(&window.recent)) {
            window.recent.remove(0);
        }
        match finishers {
            Some(_) => {
                Window { recent: Vec::new(), weights: Vec::new(), alive: Vec::new(), finishers }
            }
            None => Window { alive, ..window },
        }
    }

    /// The race for the textbook, with `outcome` to number each set of finishers.
    fn listed(&self, start: Window, outcome: impl Fn(&[usize]) -> Option<usize>) -> Listed {
        Listed::explore(start, |window| match &window.finishers {
            Some(finishers) => Err(outcome(finishers)),
            None if window.weights.iter().all(|&weight| weight == 0) => Err(None),
            None => {
                let possible = window.weights.iter().enumerate().filter(|&(_, &weight)| weight > 0);
                Ok(possible
                    .map(|(symbol, &weight)| {
                        (BigInt::from(weight), self.after(window.clone(), symbol))
                    })
                    .collect())
            }
        })
    }

    fn build(&self) -> PatternRace {
        let held = |player| {
            self.patterns
                .iter()
                .filter(|&&(_, owner)| owner == player)
                .map(|(pattern, _)| ByPosition::new(pattern))
                .collect()
        };
        let race = PatternRace::of_players(
            self.law.source(),
            &(0..self.players).map(held).collect::<Vec<Vec<_>>>(),
        )
        .unwrap();
        if self.reversed { race.reversed().unwrap() } else { race }
    }
}

fn law(symbols: usize) -> impl Strategy<Value = Law> {
    let weights = move |weight: BoxedStrategy<u64>| {
        prop::collection::vec(weight, symbols)
            .prop_filter("all 0", |weights| weights.iter().any(|&weight| weight > 0))
    };
    let usual = || prop_oneof![1 => Just(0), 10 => 1u64..4, 1 => Just(u64::MAX)].boxed();
    prop_oneof![
        1 => Just(Law::Weights(vec![1; symbols])),
        3 => weights(usual()).prop_map(Law::Weights),
        1 => prop::collection::vec(weights((0u64..4).boxed()), symbols).prop_map(Law::Markov),
        1 => weights((0u64..=6 / symbols as u64).boxed()).prop_map(Law::Deck),
    ]
}

fn any_race() -> impl Strategy<Value = Race> {
    let wide = prop::collection::vec(1u64..4, 10).prop_map(|weights| (3, Law::Weights(weights)));
    prop_oneof![6 => (2usize..4).prop_flat_map(|symbols| (Just(symbols), law(symbols))), 1 => wide]
        .prop_flat_map(|(symbols, law)| {
            let patterns =
                prop::collection::btree_set(prop::collection::vec(0..symbols, 1..5), 1..5);
            (patterns, 1usize..4, prop::bool::weighted(0.2)).prop_map(
                move |(patterns, players, reversed)| {
                    let players = players.min(patterns.len());
                    Race {
                        law: law.clone(),
                        patterns: patterns.into_iter().zip((0..players).cycle()).collect(),
                        players,
                        reversed: reversed && players > 1,
                    }
                },
            )
        })
}

fn check_race(plain: &Race, draws: Vec<usize>) {
    let (mut window, mut history) = (plain.first(), Vec::new());
    for symbol in draws {
        if window.weights.get(symbol).is_some_and(|&weight| weight > 0) {
            window = plain.after(window, symbol);
            history.push(symbol);
        }
    }
    let race = plain.build().after(ByPosition::new(&history)).unwrap();
    let piecemeal =
        history.iter().fold(Race { reversed: false, ..plain.clone() }.build(), |race, &symbol| {
            race.after(ByPosition::new(&[symbol])).unwrap()
        });
    let piecemeal = if plain.reversed { piecemeal.reversed().unwrap() } else { piecemeal };
    assert_eq!(piecemeal.start(), race.start());
    let textbook = plain
        .listed(window.clone(), |finishers| (finishers.len() == 1).then(|| finishers[0]))
        .textbook();
    assert_eq!(&chances_of(&race.odds().unwrap()), &textbook.chances);
    assert_eq!(race.odds(), solve(&race));
    assert_length(&race.length().unwrap(), &textbook);
    assert_eq!(race.length(), Solver::new().explore(&race).unwrap().length());

    let as_bits = |players: &[usize]| players.iter().map(|player| 1 << player).sum::<usize>();
    let ties = plain.listed(window, |finishers| Some(as_bits(finishers))).chances_from_each_state();
    assert_eq!(
        &chances_of(&race.odds_with_ties().unwrap().map(|players| as_bits(players))),
        &ties[0]
    );
}

fn check_automaton(patterns: &[String], text: &str) {
    let source = Source::uniform('a'..='d').unwrap();
    let automaton = Automaton::new(&source, patterns).unwrap();
    let mut node = automaton.start();
    for (place, letter) in text.char_indices() {
        node = automaton.next(node, source.symbol(letter).unwrap());
        let mut expected: Vec<usize> =
            (0..patterns.len()).filter(|&i| text[..=place].ends_with(&patterns[i])).collect();
        expected.sort_by_key(|&i| std::cmp::Reverse(patterns[i].len()));
        assert_eq!(automaton.matches(node).collect::<Vec<_>>(), expected);
        let matched = (0..=place)
            .map(|start| &text[start..=place])
            .find(|end| patterns.iter().any(|pattern| pattern.starts_with(end)));
        assert_eq!(automaton.describe(node), matched.unwrap_or("start"));
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn races_equal_the_plain_matcher(plain in any_race(), draws in prop::collection::vec(0usize..3, 0..4)) {
        check_race(&plain, draws);
    }

    #[test]
    fn the_automaton_sees_every_match(patterns in prop::collection::vec("[abc]{1,2}|[ab]{3,7}", 1..8), text in "[aaabbbcd]{0,60}") {
        check_automaton(&patterns, &text);
    }
}

fn check_shortcuts(pattern: &str, heads: i64) {
    let coin = Source::biased_coin(Fraction::new(heads, 6)).unwrap();
    let alone = PatternRace::new(&coin, &[pattern]).unwrap();
    assert_eq!(alone.length(), Solver::new().explore(&alone).unwrap().length());
    let race = PatternRace::new(
        &coin,
        &[format!("H{pattern}"), format!("T{}H", &pattern[..pattern.len() - 1])],
    )
    .unwrap();
    assert_eq!(race.odds(), solve(&race));
}

fn check_strategy(law: &Law, length: usize, theirs: &str) {
    let (source, strategy) =
        (law.source(), pattern_race::Strategy::new(law.source(), length).unwrap());
    let chance = |a: &str, b: &str| {
        (a != b).then(|| solve(&PatternRace::new(&source, &[a, b]).unwrap()).unwrap()[0].clone())
    };
    let table = strategy.table().unwrap();
    let all = table.patterns();
    assert_eq!(all.len(), 1 << length);
    for (row, column) in
        (0..all.len()).flat_map(|row| (0..all.len()).map(move |column| (row, column)))
    {
        assert_eq!(table.chance(row, column).cloned(), chance(&all[row], &all[column]));
    }
    let best = |value: &dyn Fn(&String) -> Option<Fraction>| {
        let top = all.iter().map(value).max().unwrap();
        (
            all.iter().filter(|pattern| value(pattern) == top).cloned().collect::<Vec<_>>(),
            top.unwrap(),
        )
    };
    let found = |best: whowins::Best<String>| (best.choices().to_vec(), best.chance().clone());
    assert_eq!(found(strategy.best_replies(theirs).unwrap()), best(&|mine| chance(mine, theirs)));
    assert_eq!(
        found(strategy.best_openings().unwrap()),
        best(&|mine| all.iter().filter_map(|reply| chance(mine, reply)).min())
    );
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn long_patterns_take_the_same_shortcuts(unit in "[HT]{1,4}", tail in "[HT]{0,3}", repeats in 20usize..50, heads in 1i64..5) {
        check_shortcuts(&(unit.repeat(repeats) + &tail), heads);
    }

    #[test]
    fn strategy_equals_racing_every_pair(law in law(2), length in 1usize..4, theirs in "[01]{1,4}") {
        check_strategy(&law, length, &theirs);
    }
}

#[test]
fn many_patterns_lift_to_the_automatons_answer() {
    let patterns = games::random_patterns(24, 40);
    for coin in [Source::coin(), Source::biased_coin(Fraction::new(2, 7)).unwrap()] {
        let race = PatternRace::new(coin, &patterns).unwrap().after("HTTH").unwrap();
        assert_eq!(race.odds(), solve(&race));
    }
    let every: Vec<String> = (0..128).map(|n| format!("{n:07b}")).collect();
    assert_eq!(
        pattern_race::odds(&every).unwrap().probabilities(),
        vec![Fraction::new(1, 128); 128]
    );
}

#[test]
fn shortcuts_do_not_explore() {
    let no_states = Solver::new().max_states(0);
    let periodic = PatternRace::new(
        Source::coin(),
        &["H".repeat(20_000), format!("T{}", "H".repeat(19_999)), "H".repeat(20_001)],
    )
    .unwrap();
    assert_eq!(
        periodic.with_solver(no_states.clone()).odds().unwrap()[0],
        Fraction::new(1, 2).pow(20_000)
    );
    let letters =
        PatternRace::new(Source::die(3000).unwrap(), &[(1..=3000).collect::<Vec<_>>()]).unwrap();
    assert_eq!(
        letters.with_solver(no_states).length().unwrap().mean(),
        Some(&Fraction::from(3000).pow(3000))
    );
    assert_eq!(
        waiting_time(Source::weighted([("a", 1), ("b", 0)]).unwrap(), "ab").unwrap().mean(),
        None
    );
}

#[test]
fn the_table_lines_up() {
    let table = pattern_race::Strategy::new(Source::coin(), 2).unwrap().table().unwrap();
    assert_eq!(
        table.to_string().lines().take(3).collect::<Vec<_>>(),
        ["     HH   HT   TH   TT", "HH    -  1/2  1/4  1/2", "HT  1/2    -  1/2  3/4"]
    );
    assert_eq!(format!("{table:.0}").lines().nth(1), Some("HH    -  50%  25%  50%"));
    assert!(
        table.to_string().ends_with("\nEach figure is the chance that its row beats its column.")
    );
    assert_eq!(table.chance(0, 4), None);
}

#[test]
fn a_race_does_not_grow_with_its_history() {
    let start = PatternRace::new(Source::coin(), &["HH", "HT"]).unwrap();
    let race = (0..20_000).fold(start, |race, _| race.after("T").unwrap());
    assert!(format!("{race:?}").len() < 10_000);
    assert_eq!(race.after("HT").unwrap().odds().unwrap()[1], Fraction::one());
    let deck = PatternRace::new(Source::deck([("R", 1), ("B", 2)]).unwrap(), &["B"]).unwrap();
    assert_refused(deck.after("BR").unwrap().after("R"), &["place 3"]);
}

#[test]
fn a_decks_level_is_the_cards_dealt() {
    let deck = PatternRace::new(Source::deck([("R", 3), ("B", 3)]).unwrap(), &["BBB"]).unwrap();
    let coin = PatternRace::new(Source::coin(), &["HH"]).unwrap();
    let level = |race: &PatternRace| race.level(&race.start());
    assert_eq!([&deck, &deck.after("RBB").unwrap(), &coin].map(level), [Some(0), Some(3), None]);
}

#[test]
fn hopeless_openings_are_refused_from_a_sample() {
    for (source, length) in [(Source::coin(), 20), (Source::die(4).unwrap(), 10)] {
        let impatient = Solver::new().on_progress(|progress| match progress.work() {
            ..20_000_000 => std::ops::ControlFlow::Continue(()),
            _ => std::ops::ControlFlow::Break(()),
        });
        let strategy = pattern_race::Strategy::new(source, length).unwrap();
        assert_refused(strategy.with_solver(impatient).best_openings(), &["max_work"]);
    }
}

#[test]
fn searches_do_not_depend_on_the_threads() {
    let search = |threads, work| {
        let solver = Solver::new().threads(threads).max_work(work);
        let five = pattern_race::Strategy::new(Source::coin(), 5).unwrap().with_solver(solver);
        (five.table(), five.best_replies("HTH"), five.best_openings())
    };
    for work in [20_000, 150_000, u64::MAX] {
        let alone = search(1, work);
        assert_eq!(alone.0.is_ok(), work == u64::MAX);
        assert_eq!(search(4, work), alone);
    }
}
