//! Limits, progress, cancelling and small stacks.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use whowins::pattern_race::{PatternRace, Source, Strategy};
use whowins::relay::Relay;
use whowins::{Error, Fraction, Progress, Solver, Step, from_fn, solve};

use crate::{assert_refused, games};

mod engines;
mod footprint;

type Question = fn(Solver) -> Result<(), Error>;

fn race(count: usize, length: usize) -> PatternRace {
    PatternRace::new(Source::coin(), &games::random_patterns(count, length)).unwrap()
}

fn watched(ask: impl FnOnce(Solver) -> Result<(), Error>) -> Vec<Progress> {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&reports);
    let solver = Solver::new().on_progress(move |progress| {
        sink.lock().unwrap().push(progress.clone());
        ControlFlow::Continue(())
    });
    ask(solver).unwrap();
    std::mem::take(&mut reports.lock().unwrap())
}

#[test]
fn reports_come_steadily_and_work_is_repeatable() {
    let ask: Question = |solver| solver.solve(&games::ruin3([14, 15, 16])).map(drop);
    let work = |reports: Vec<Progress>| reports.iter().map(Progress::work).collect::<Vec<_>>();
    let first = work(watched(ask));
    assert!(
        first.len() > 10
            && first.windows(2).all(|pair| (pair[0]..pair[0] + 2_000_000).contains(&pair[1]))
    );
    assert_eq!(first, work(watched(ask)));
}

fn work_of(ask: Question) -> u64 {
    watched(ask).last().unwrap().work()
}

#[test]
fn foresight_turns_away_nothing_that_fits() {
    let questions: [Question; 4] = [
        |solver| solver.explore(race(1, 13))?.median().map(drop),
        |solver| solver.explore(games::craps())?.within(2500).map(drop),
        |solver| solver.solve(&games::random_graph(700)).map(drop),
        |solver| Strategy::new(Source::coin(), 8)?.with_solver(solver).best_openings().map(drop),
    ];
    for ask in questions {
        // The last report comes at most 2²⁰ units before the end.
        assert_eq!(ask(Solver::new().max_work(work_of(ask) * 11 / 10 + (1 << 21))), Ok(()));
    }
}

#[test]
fn narrow_games_take_far_less_than_quadratic_work() {
    assert!(work_of(|solver| solver.solve(&games::gauntlet(60_000, 2, 1)).map(drop)) < 100_000_000);
    assert!(work_of(|solver| solver.solve(&games::ruin2(3000)).map(drop)) < 30_000_000);
}

#[test]
fn hubs_take_linear_work() {
    for hubs in [1, 3] {
        let work = |spokes| {
            let reports = watched(|solver| {
                assert_eq!(solver.solve(&games::hubs(hubs, spokes))?[0], Fraction::new(1, 2));
                Ok(())
            });
            reports.last().unwrap().work()
        };
        assert!(work(30_000) < 8 * work(6000), "{hubs}");
    }
}

#[test]
fn slow_rules_still_hear_from_the_callback() {
    let reports = watched(|solver| solver.explore(games::line(1030)).map(drop));
    assert_eq!(reports.len(), 1 + 1030 / 256);
}

#[test]
fn the_state_limit_is_exact() {
    assert!(Solver::new().max_states(21).solve(&games::ruin2(10)).is_ok());
    assert_refused(
        Solver::new().max_states(20).solve(&games::ruin2(10)),
        &["more than 20 states", "max_states"],
    );
}

#[test]
fn endless_steps_are_cut_short() {
    let one = |step: fn() -> Step<[u64; 32], ()>| solve(&from_fn([0; 32], |_| step()));
    assert_refused(one(|| Step::uniform((0..).map(|n| [n; 32]))), &["32 MB"]);
    assert_refused(one(|| Step::weighted(std::iter::repeat((0, [0; 32])))), &["32 MB"]);
    assert_refused(
        one(|| Step::chances(std::iter::repeat((Fraction::zero(), [0; 32])))),
        &["32 MB"],
    );
    assert_refused(
        one(|| Step::chances((1..40_000).map(|n| (Fraction::new(1, n * (n + 1)), [0; 32])))),
        &["32 MB", "common denominator"],
    );
}

#[test]
fn an_endless_step_counts_its_states_own_memory() {
    let growing = || (0..).map(|n| vec![1u8; n]);
    assert_refused(solve(&from_fn(vec![], |_| Step::<_, ()>::uniform(growing()))), &["32 MB"]);
    assert_refused(
        solve(&from_fn(vec![], |_| {
            Step::<_, ()>::chances(growing().map(|state| (0.into(), state)))
        })),
        &["32 MB"],
    );
}

#[test]
fn a_state_that_keeps_its_history_runs_into_the_memory_limit() {
    let diary = from_fn(String::new(), |past| Step::<_, ()>::uniform([format!("{past}and then ")]));
    assert_refused(
        Solver::new().max_memory(10_000_000).solve(&diary),
        &["memory", "10000000", "max_memory"],
    );
}

#[test]
fn endless_states_are_named_as_the_likely_cause() {
    let exploding = from_fn(0u64, |&total| Step::<_, ()>::uniform(total + 1..=total + 6));
    let levelled = exploding.with_level(|&total| total / 1_000_000);
    let advice = ["the states may be endless", ", such as ", "`simulate`"];
    let limits = [
        (Solver::new().max_memory(2_500_000), "more than the limit of 2.5 MB of memory"),
        (Solver::new().max_states(5000), "more than 5000 states"),
        (Solver::new().max_work(1_000_000), "max_work"),
    ];
    for (solver, limit) in limits {
        let words = [&[limit], &advice[..]].concat();
        assert_refused(solver.solve(&exploding), &words);
        assert_refused(solver.solve(&levelled), &words);
    }
}

/// Checks that a question is refused by foresight: after little of the default work limit.
#[track_caller]
fn assert_refused_early(limit: &str, ask: Question) {
    let impatient = |progress: &Progress| {
        if progress.work() < 100_000_000 {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    assert_refused(ask(Solver::new().on_progress(impatient)), &[limit]);
}

#[test]
fn hopeless_questions_are_refused_early() {
    assert_refused_early("max_work", |solver| {
        solver.explore(games::craps())?.within(1_000_000_000).map(drop)
    });
    assert_refused_early("max_work", |solver| {
        solver.explore(games::line(1))?.within(usize::MAX).map(drop)
    });
    assert_refused_early("max_work", |solver| {
        solver.explore(games::line(1))?.length_distribution(100_000_000).map(drop)
    });
    assert_refused_early("max_memory", |solver| {
        solver
            .max_work(u64::MAX)
            .max_memory(1 << 20)
            .explore(games::craps())?
            .within(10_000_000)
            .map(drop)
    });
    assert_refused_early("max_work", |solver| {
        solver.max_work(1 << 30).solve(&games::random_graph(20_000)).map(drop)
    });
    assert_refused_early("max_work", |solver| {
        Relay::even(&[100_000; 3])?.with_solver(solver.max_work(1 << 30)).odds().map(drop)
    });
    assert_refused_early("max_memory", |solver| {
        Relay::even(&[1_000_000_000, 0])?.with_solver(solver).forecast().map(drop)
    });
    for length in [21, 64, usize::MAX] {
        let strategy = Strategy::new(Source::coin(), length).unwrap();
        assert_refused(strategy.best_replies("H"), &["1048576 patterns of", "max_candidates"]);
        assert_refused(strategy.best_openings(), &["max_candidates"]);
    }
    assert_refused(
        Strategy::new(Source::coin(), 11).unwrap().table(),
        &["races between patterns of 11"],
    );
    assert_refused(
        Relay::even(&[10, 1]).unwrap().best_lineups(0),
        &["10 players", "max_candidates"],
    );
    let search = |most| {
        Relay::even(&[3, 1])
            .unwrap()
            .with_solver(Solver::new().max_candidates(most))
            .best_lineups(0)
    };
    assert!(search(6).is_ok() && search(5).is_err());
}

#[test]
fn nothing_recurses_on_a_games_size() {
    let deep = || {
        assert_eq!(solve(&games::line(100_000)).unwrap()["done"], Fraction::one());
        let fair = from_fn(1u32, |&n| {
            if n % 20_000 == 0 { Step::end(n) } else { Step::uniform([n - 1, n + 1]) }
        });
        assert_eq!(solve(&fair).unwrap()[20_000], Fraction::new(1, 20_000));

        let odds = solve(&games::gauntlet(64_000, 2, 1)).unwrap();
        let (a, b) = (odds[true].clone(), odds[false].clone());
        assert!(a < b && a != b && &a + &b == Fraction::one());
        assert_eq!(HashSet::from([a.clone(), b.clone(), a]).len(), 2);
        assert!(b.to_string().len() > 60_000 && b.to_string().parse() == Ok(b.clone()));
        assert_eq!(format!("{b:.3} {}", b.to_f64()), "1.000 1");
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(deep).unwrap().join().unwrap();
}
