//! Patterns and sources as people write them, and those that must be refused.

use whowins::pattern_race::{
    Automaton, ByPosition, Pattern, PatternRace, Source, Strategy, odds, waiting_time,
};
use whowins::{Error, Fraction, Game, Step, from_fn, solve};

use crate::{assert_refused, fraction};

/// The pattern as the crate writes it.
fn read(source: &Source, pattern: impl Pattern) -> Result<String, Error> {
    PatternRace::new(source, &[pattern]).map(|race| race.label(&0))
}

fn two_dice() -> Source {
    Source::weighted((2..=12u64).map(|total| (total, 6 - total.abs_diff(7)))).unwrap()
}

#[test]
fn coin_patterns_as_people_type_them() {
    let forms = [
        "HTT",
        "htt",
        " H T T ",
        "H,T,T",
        "H-T-T",
        "[1, 0, 0]",
        "100",
        "正反反",
        "正，反，反",
        "PNN",
        "ＨＴＴ",
        "Heads, Tails, Tails",
        "head-tail-tail",
        "HT T",
        "['H', 'T', 'T']",
        "(H; T; T)",
        "\"HTT\"",
        "1-0-0",
        "1 - 0 - 0",
        "正面、反面、反面",
        "HeadsTailsTails",
        "H\tT\u{a0}T",
        "H→T→T",
    ];
    let coin = Source::coin();
    for form in forms {
        for dressed in [form.to_owned(), format!("\u{feff}{form}"), format!("{form}\r\n")] {
            assert_eq!(read(&coin, &dressed).as_deref(), Ok("HTT"), "{dressed:?}");
        }
    }
    let lists = [
        read(&coin, [1, 0, 0]),
        read(&coin, vec![1u8, 0, 0]),
        read(&coin, ['h', 't', 't']),
        read(&coin, ["heads", " T", "0"]),
        read(&coin, ByPosition::new(&[0, 1, 1])),
    ];
    assert!(lists.iter().all(|list| list.as_deref() == Ok("HTT")));
    assert_eq!(
        read(&Source::biased_coin(fraction("0.7")).unwrap(), "正反反").as_deref(),
        Ok("HTT")
    );
}

#[test]
fn bad_patterns_are_refused() {
    assert_refused(odds(&[""; 0]), &["no patterns"]);
    assert_refused(odds(&["HT", " , "]), &["pattern 1 is empty"]);
    assert_refused(odds(&["HTT", "T", "1 0 0"]), &["players 0 and 2", "same pattern", "HTT"]);
    assert_refused(odds(&["HT", "HT X"]), &["pattern 1", "\"X\" at place 3", "H, T"]);
    assert_refused(odds(&["AB", "BA"]), &["\"A\" at place 1"]);
    assert_refused(odds(&[[1, 2]]), &["\"2\" at place 2"]);
    assert_refused(odds(&[[100]]), &["\"100\""]);
    assert_refused(read(&Source::die(6).unwrap(), "[3, 12]"), &["\"12\" at place 2"]);
    assert_refused(odds(&["1 -1 1"]), &["\"-\" at place 2"]);
    assert_refused(odds(&["HTT/HHT"]), &["\"/\""]);
    assert_refused(odds(&["[HT"]), &["\"[\""]);
    assert_refused(odds(&[format!("{}\u{7}", "H".repeat(5000))]), &["place 5001", "\\u{7}"]);
    assert_refused(odds(&[ByPosition::new(&[0, 2])]), &["position 2", "0 to 1"]);
    assert_refused(
        PatternRace::of_players(Source::coin(), &[vec!["H"], vec![]]),
        &["player 1 has no patterns"],
    );
    assert_refused(
        PatternRace::of_players(Source::coin(), &[vec!["H"], vec!["T", "x"]]),
        &["pattern 1 of player 1"],
    );
    assert_refused(
        PatternRace::of_players(Source::coin(), &[vec!["HH", "T"], vec!["TH", "hh"]]),
        &["players 0 and 1"],
    );
    assert_refused(
        PatternRace::new(Source::coin(), &["H"]).unwrap().reversed(),
        &["2 to 64", "not 1"],
    );
    assert_refused(Strategy::new(Source::coin(), 0), &["length"]);
    assert_refused(Strategy::new(Source::die(1).unwrap(), 3), &["two symbols"]);
    assert_refused(
        Strategy::new(Source::coin(), 3).unwrap().best_replies(""),
        &["the pattern is empty"],
    );
}

#[test]
fn length_is_checked_before_reading() {
    let race = PatternRace::new(Source::coin(), &["H"]).unwrap();
    assert_refused(odds(&["H".repeat(20_000_001)]), &["pattern 0", "20000000 bytes"]);
    assert_refused(odds(&[vec![1u8; 10_000_001]]), &["10000000 symbols"]);
    assert_refused(
        odds(&[0, 1].map(|side| ByPosition::new(&vec![side; 5_000_001]))),
        &["10000000 symbols in all"],
    );
    assert_refused(race.after(ByPosition::new(&vec![0; 10_000_001])), &["the history", "limit"]);
}

#[test]
fn a_deck_that_runs_out_has_not_shown_the_pattern() {
    let deck = Source::deck([("R", 2), ("B", 1)]).unwrap();
    let wait = waiting_time(&deck, "RR").unwrap();
    assert_eq!(
        (wait.mean(), wait.variance(), wait.mean_given(&0)),
        (None, None, Some(&fraction("5/2")))
    );
    assert_eq!(waiting_time(&deck, "B").unwrap().mean(), Some(&2.into()));
}

#[test]
fn long_symbols_split_only_one_way() {
    let (totals, d12) = (two_dice(), Source::die(12).unwrap());
    for form in ["7 7", "7,7", "[7, 7]", "77", "7-7", "７，７"] {
        assert_eq!(read(&totals, form).as_deref(), Ok("7 7"));
    }
    assert_eq!(read(&totals, [7, 7]).as_deref(), Ok("7 7"));
    assert_eq!(read(&totals, "12").as_deref(), Ok("12"));
    assert_eq!(read(&totals, "21012").as_deref(), Ok("2 10 12"));
    assert_refused(read(&d12, "12"), &["more than one way", "[12]", "1 2"]);
    assert_refused(read(&d12, "3124"), &["3 12 4", "3 1 2 4"]);
    assert_refused(read(&d12, "1 13"), &["\"13\" at place 2"]);
    for (form, clean) in
        [("[12]", "[12]"), ("1 2", "1 2"), ("12 3", "12 3"), ("13", "1 3"), ("10", "10")]
    {
        assert_eq!(read(&d12, form).as_deref(), Ok(clean));
    }
    assert_eq!(read(&d12, [12]).as_deref(), Ok("[12]"));
    assert_eq!(read(&d12, ByPosition::new(&[11, 0])).as_deref(), Ok("12 1"));
}

#[test]
fn symbols_may_hold_what_would_separate_others() {
    let check = |symbols: &[&str], typed: &str, clean: &str| {
        let source = Source::uniform(symbols).unwrap();
        assert_eq!(read(&source, typed).as_deref(), Ok(clean));
        assert_eq!(read(&source, clean).as_deref(), Ok(clean));
    };
    check(&["-1", "1"], "1 -1, -1", "1 -1 -1");
    check(&["New York", "Paris"], "new york, PARIS", "New York,Paris");
    check(&["New York", "Paris"], "Paris New York", "Paris,New York");
    check(&["T", "O", " "], " to t", " TO T");
    check(&["R", "R'", "U"], "r’ U", "R' U");
    check(&["+", "-"], "+–+−", "+-+-");
    check(&["-1", "1"], "1–1", "1 -1");
    check(&["a", "s", "ß"], "ssß", "ssß");
    assert_refused(read(&Source::uniform(["-", "–"]).unwrap(), "-—-"), &["\"—\""]);
    check(&["\u{301}", "\u{330}"], "\u{301}\u{330}", "\u{301}\u{330}");
    check(&["ㄱ", "ㅏ"], "ㄱㅏ", "ㄱㅏ");
    check(&["(", ")"], "(())", "(())");
    check(&["a", "A"], "aAa", "aAa");
    check(&["2", "²"], "2²", "2²");
    check(&["é", "e"], "E\u{301}e", "ée");
    assert_refused(read(&Source::uniform(["a", "A", "b"]).unwrap(), "B"), &["\"B\""]);
    assert_refused(read(&Source::uniform(["H", "T"]).unwrap(), [1, 0]), &["\"1\""]);
}

#[test]
fn bad_sources_are_refused() {
    assert_refused(Source::uniform([""; 0]), &["at least one symbol"]);
    assert_refused(Source::die(0), &["at least one symbol"]);
    assert_refused(Source::uniform(["a", "b", " a "]), &["\"a\" twice"]);
    assert_refused(Source::uniform(["a", ""]), &["symbol 2", "no name"]);
    assert_refused(Source::weighted([("a", 0)]), &["positive weight"]);
    assert_refused(Source::biased_coin(fraction("70")), &["heads", "70"]);
    assert_refused(
        Source::chances([("a", fraction("0.5")), ("b", fraction("0.6"))]),
        &["sum to 11/10"],
    );
    assert_refused(
        Source::chances("abc".chars().map(|c| (c, fraction("0.3333333333333333")))),
        &["rounding", "weights"],
    );
    assert_refused(Source::deck([("a", 0)]), &["at least one card"]);
    assert_refused(Source::deck((0..2001).map(|card| (card, 1))), &["2000 kinds"]);
    assert_refused(Source::coin().symbol("edge"), &["\"edge\"", "H, T"]);
}

fn markov(start: &str, rows: &[(&str, &[i64])]) -> Result<Source, Error> {
    Source::markov(
        ["a", "b"],
        start,
        rows.iter()
            .map(|&(context, halves)| (context, halves.iter().map(|&n| Fraction::new(n, 2)))),
    )
}

#[test]
fn markov_rows_must_cover_what_can_happen() {
    assert_refused(markov("a", &[]), &["at least one row"]);
    assert_refused(markov("a", &[("a", &[1, 1])]), &["\"b\" can be reached", "no row"]);
    assert_refused(markov("", &[("a", &[2, 0])]), &["start context has 0", "need 1"]);
    assert_refused(
        markov("a", &[("a", &[2, 0]), ("ab", &[2, 0])]),
        &["\"ab\"", "earlier ones have 1"],
    );
    assert_refused(markov("a", &[("a", &[2, 0]), ("A", &[2, 0])]), &["already has a row"]);
    assert_refused(markov("a", &[("a", &[2])]), &["each of the 2 symbols"]);
    assert_refused(markov("a", &[("a", &[2, 1])]), &["context \"a\"", "3/2"]);
    // An unreachable context needs no row, and the start context counts toward no pattern.
    assert_eq!(
        waiting_time(markov("ba", &[("a", &[2, 0])]).unwrap(), "aa").unwrap().mean(),
        Some(&2.into())
    );
    assert_eq!(
        waiting_time(markov("", &[("", &[1, 1])]).unwrap(), "aa").unwrap().mean(),
        Some(&6.into())
    );
}

#[test]
fn a_history_must_be_possible() {
    let race = |source| PatternRace::new(source, &["ab", "bb"]).unwrap();
    assert_refused(
        race(Source::weighted([("a", 1), ("b", 0)]).unwrap()).after("aab"),
        &["\"b\" has chance 0 at place 3"],
    );
    assert_refused(
        race(Source::deck([("a", 1), ("b", 3)]).unwrap()).after("baa"),
        &["place 3", "0 a, 2 b left"],
    );
    assert_refused(
        race(markov("a", &[("a", &[1, 1]), ("b", &[2, 0])]).unwrap()).after("bb"),
        &["place 2", "after b"],
    );
    assert_refused(
        race(Source::uniform(["a", "b"]).unwrap()).after("ac"),
        &["the history", "\"c\""],
    );
    let over = race(Source::uniform(["a", "b"]).unwrap()).after("a").unwrap().after("bbb").unwrap();
    assert_eq!(
        (&over.odds().unwrap()[0], over.length().unwrap().mean()),
        (&1.into(), Some(&0.into()))
    );
}

#[test]
fn states_read_as_what_is_matched() {
    let race = PatternRace::of_players(
        Source::deck([("R", 3), ("B", 3)]).unwrap(),
        &[vec!["RR", "BBB"], vec!["RBR"], vec!["BRB"]],
    )
    .unwrap();
    let describe = |race: &PatternRace| race.describe(&race.start());
    assert_eq!(describe(&race), "start (3 R, 3 B left)");
    assert_eq!(
        describe(&race.after("RRB").unwrap().reversed().unwrap()),
        "RB (RR or BBB out; 1 R, 2 B left)"
    );
    assert!(read(&Source::coin(), "HT".repeat(50)).unwrap().ends_with("HT (100 symbols)"));
    assert_eq!(
        PatternRace::new(Source::coin(), &["THH", "HH"])
            .unwrap()
            .odds_with_ties()
            .unwrap()
            .to_string()
            .lines()
            .nth(1),
        Some("THH tied with HH  75.0000%  3/4")
    );
}

#[test]
fn another_automatons_states_do_no_harm() {
    let (coin, deck) = (Source::coin(), Source::deck([("a", 1)]).unwrap());
    let (long, short) =
        (Automaton::new(&coin, &["HHHH"]).unwrap(), Automaton::new(&coin, &["T"]).unwrap());
    let far = (0..4).fold(long.start(), |node, _| long.next(node, coin.symbol("H").unwrap()));
    assert_eq!(
        (long.describe(far), short.describe(far), short.matches(far).count()),
        ("HHHH".into(), "start".into(), 0)
    );
    assert_refused(
        solve(&from_fn(deck.start(), |stream| -> Step<_, ()> {
            coin.step(stream, |_, next| next)
        })),
        &["another source"],
    );
}
