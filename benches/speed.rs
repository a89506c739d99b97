//! `cargo bench`: the workloads that take seconds at most, and the small calls.

mod common;
#[path = "../examples/most_tricks.rs"]
#[allow(dead_code, reason = "only its table is measured")]
mod most_tricks;

use common::games;
use divan::{Bencher, bench, bench_group, black_box};
use whowins::pattern_race::{self, Source, Strategy};
use whowins::relay::{self, Relay};
use whowins::{Chain, Game, Solver};

fn main() {
    divan::main();
}

#[bench_group(sample_count = 5, max_time = 5)]
mod workloads {
    use super::{bench, common};

    /// The ones that `peers/compare.py` also runs against the peers.
    #[bench(args = [
        "relay 100", "relay_formula 10000", "relay_rated 50", "relay_players 40", "ruin2 5000",
        "ruin3 19 20 21", "ruin3 59 60 61", "patterns 100x20", "overlaps 300x300",
    ])]
    fn headline(workload: &str) -> usize {
        common::run(workload).unwrap().len()
    }

    #[bench(args = [
        "tennis 3", "risk 300", "ring 1000", "random_graph 2000", "long_weights 10 200", "line 1000000",
        "gauntlet 100000", "star 100000", "relay_plain 100", "relay_levels 100", "forecast 30",
        "forecast_elo 10", "picks 5", "picks_united 5",
    ])]
    fn shapes(workload: &str) -> usize {
        common::run(workload).unwrap().len()
    }

    #[bench(args = [
        "roulette_formula 400", "relay_polynomial 40", "patterns_formula 6x20", "tennis_formula 13",
        "drift_formula 20", "generating ruin3 7 8 9", "generating gauntlet 10000",
    ])]
    fn formulas(workload: &str) -> usize {
        common::run(workload).unwrap().len()
    }

    #[bench]
    fn memo_relay_100() -> f64 {
        common::memo(divan::black_box(100))
    }
}

mod small {
    use super::{bench, black_box, games, pattern_race, relay};

    #[bench]
    fn win_probabilities_5() -> whowins::Odds {
        relay::win_probabilities(black_box(5)).unwrap()
    }

    #[bench]
    fn htt_against_hht() -> whowins::Odds {
        pattern_race::odds(black_box(&["HTT", "HHT"])).unwrap()
    }

    #[bench]
    fn craps() -> whowins::Odds<&'static str> {
        whowins::solve(black_box(&games::craps())).unwrap()
    }
}

/// The same game at the wheel, with its steps written in either way.
#[bench_group(sample_count = 10)]
mod simulating {
    use whowins::{Fraction, Simulation, Step, from_fn, simulate};

    use super::bench;

    fn play(spin: impl Fn(u32) -> Step<u32, bool>) -> Simulation<bool> {
        let step = |&chips: &u32| if chips % 20 == 0 { Step::end(chips > 0) } else { spin(chips) };
        simulate(&from_fn(10, step), 20_000, 1).unwrap()
    }

    #[bench]
    fn weighted() -> Simulation<bool> {
        play(|chips| Step::weighted([(18, chips + 1), (19, chips - 1)]))
    }

    #[bench]
    fn chances() -> Simulation<bool> {
        let (red, other) = (|| Fraction::new(18, 37), || Fraction::new(19, 37));
        play(|chips| Step::chances([(red(), chips + 1), (other(), chips - 1)]))
    }
}

#[bench_group(sample_count = 20)]
mod length_against_odds {
    use super::{Bencher, Chain, Game, Relay, Solver, bench, games};

    fn ask(bencher: Bencher, game: impl Game, question: &str) {
        let chain: Chain<_> = Solver::new().explore(game).unwrap();
        match question {
            "odds" => bencher.bench_local(|| chain.odds().unwrap()),
            _ => bencher.bench_local(|| chain.length().unwrap()),
        }
    }

    #[bench(args = ["odds", "length"])]
    fn ruin3_19_20_21(bencher: Bencher, question: &str) {
        ask(bencher, games::ruin3([19, 20, 21]), question);
    }

    #[bench(args = ["odds", "length"])]
    fn relay_50(bencher: Bencher, question: &str) {
        ask(bencher, Relay::even(&[50; 3]).unwrap(), question);
    }
}

#[bench_group(sample_count = 5)]
mod forecasts {
    use whowins::relay::Forecast;

    use super::{Relay, bench, common};

    fn elo_fives() -> Relay {
        Relay::elo(
            &[3560.0, 3420.0, 3620.0]
                .map(|lowest| [0.0, 47.0, 83.0, 131.0, 290.0].map(|lead| lowest + lead)),
        )
        .unwrap()
    }

    #[bench]
    fn three_elo_teams_of_5() -> Forecast {
        elo_fives().forecast().unwrap()
    }

    #[bench]
    fn three_rated_teams_of_10() -> Forecast {
        common::rated_players(10).unwrap().forecast().unwrap()
    }

    #[bench]
    fn best_lineups_of_5() -> whowins::Best<Vec<usize>> {
        elo_fives().best_lineups(0).unwrap()
    }
}

#[bench_group(sample_count = 3)]
mod patterns {
    use whowins::{Best, Length, Odds};

    use super::{Source, Strategy, bench, games, most_tricks, pattern_race};

    #[bench(args = ["distinct", "periodic"])]
    fn wait_for_100_000_of_100_000_letters(kind: &str) -> Length {
        let pattern: Vec<u32> =
            (1..=100_000).map(|letter| if kind == "periodic" { 1 } else { letter }).collect();
        pattern_race::waiting_time(Source::die(100_000).unwrap(), pattern).unwrap()
    }

    #[bench(args = ["random", "periodic"])]
    fn two_of_100_000_tosses(kind: &str) -> Odds {
        let periodic = || vec!["HHT".repeat(33_333) + "H", "HTH".repeat(33_333) + "H"];
        pattern_race::odds(&if kind == "periodic" {
            periodic()
        } else {
            games::random_patterns(2, 100_000)
        })
        .unwrap()
    }

    #[bench]
    fn best_reply_to_16_tosses() -> Best<String> {
        Strategy::new(Source::coin(), 16).unwrap().best_replies("HTTHHHTHTTTHHTHH").unwrap()
    }

    #[bench]
    fn best_openings_of_10() -> Best<String> {
        Strategy::new(Source::coin(), 10).unwrap().best_openings().unwrap()
    }

    #[bench]
    fn card_table_first_trick() -> pattern_race::Table {
        Strategy::new(Source::deck([("B", 26), ("R", 26)]).unwrap(), 3).unwrap().table().unwrap()
    }

    #[bench]
    fn card_table_most_tricks() -> usize {
        most_tricks::table().unwrap().len()
    }
}

/// `Step::roll` should cost no more than `Step::weighted`.
#[bench_group(sample_count = 20)]
mod rolling {
    use whowins::{Solver, Step, dice, from_fn};

    use super::bench;

    /// Adds up rolls to 100,000. Only exploring depends on the step.
    fn explore(step: impl Fn(i64) -> Step<i64, ()>) -> usize {
        let game = from_fn(0, |&sum| if sum > 100_000 { Step::end(()) } else { step(sum) });
        Solver::new().explore(game).unwrap().states().len()
    }

    #[bench]
    fn roll() -> usize {
        let two_dice = dice::total("2d6").unwrap();
        explore(|sum| Step::roll(&two_dice, |roll| sum + roll))
    }

    #[bench]
    fn weighted() -> usize {
        let two_dice: Vec<_> = (2..=12i64).map(|roll| (6 - roll.abs_diff(7), roll)).collect();
        explore(|sum| Step::weighted(two_dice.iter().map(|&(ways, roll)| (ways, sum + roll))))
    }
}
