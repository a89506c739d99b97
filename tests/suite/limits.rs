//! Limits, progress, cancelling and small stacks.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use whowins::pattern_race::{PatternRace, Source, Strategy};
use whowins::relay::Relay;
use whowins::{Error, Fraction, Progress, Solver, Stage, Step, from_fn, solve};

use crate::{assert_refused, games};

type Question = fn(Solver) -> Result<(), Error>;

fn race(count: usize, length: usize) -> PatternRace {
    PatternRace::new(Source::coin(), &games::random_patterns(count, length)).unwrap()
}

/// Every call that can grow, each large enough to need some memory and work.
const QUESTIONS: [(&str, Question); 19] = [
    ("sweep", |solver| solver.solve(&Relay::even(&[8; 3])?).map(drop)),
    ("elimination", |solver| solver.solve(&games::ruin2(200)).map(drop)),
    ("lifting", |solver| solver.solve(&games::ruin3([7, 8, 9])).map(drop)),
    ("length", |solver| solver.explore(games::ruin3([5, 6, 7]))?.length().map(drop)),
    ("every state", |solver| {
        solver.explore(games::ruin3([5, 6, 7]))?.odds_from_every_state().map(drop)
    }),
    ("within", |solver| solver.explore(games::craps())?.within(500).map(drop)),
    ("distribution", |solver| solver.explore(games::craps())?.length_distribution(200).map(drop)),
    ("quantile", |solver| solver.explore(games::ruin2(15))?.median().map(drop)),
    ("simulation", |solver| solver.simulate(&games::ring(50), 500, 0).map(drop)),
    ("closed form", |solver| Relay::even(&[1000; 3])?.with_solver(solver).odds().map(drop)),
    ("forecast", |solver| Relay::even(&[3; 3])?.with_solver(solver).forecast().map(drop)),
    ("line-ups", |solver| Relay::even(&[4, 2, 2])?.with_solver(solver).best_lineups(0).map(drop)),
    ("few overlaps", |solver| race(4, 2000).with_solver(solver).odds().map(drop)),
    ("many overlaps", |solver| race(20, 60).with_solver(solver).odds().map(drop)),
    ("ties", |solver| race(4, 30).with_solver(solver).odds_with_ties().map(drop)),
    ("waiting", |solver| {
        PatternRace::new(Source::coin(), &["H".repeat(50_000)])?
            .with_solver(solver)
            .length()
            .map(drop)
    }),
    ("table", |solver| Strategy::new(Source::coin(), 4)?.with_solver(solver).table().map(drop)),
    ("replies", |solver| {
        Strategy::new(Source::coin(), 6)?.with_solver(solver).best_replies("H").map(drop)
    }),
    ("openings", |solver| {
        Strategy::new(Source::coin(), 5)?.with_solver(solver).best_openings().map(drop)
    }),
];

#[test]
fn every_question_obeys_its_solver() {
    for (name, ask) in QUESTIONS {
        assert_eq!(ask(Solver::new()), Ok(()), "{name}");
        assert!(
            matches!(
                ask(Solver::new().max_work(10_000)),
                Err(Error::TooMuchWork { limit: 10_000, .. })
            ),
            "{name}"
        );
        assert!(
            matches!(
                ask(Solver::new().max_memory(300)),
                Err(Error::TooMuchMemory { limit: 300, .. })
            ),
            "{name}"
        );
        assert!(
            matches!(
                ask(Solver::new().on_progress(|_| ControlFlow::Break(()))),
                Err(Error::Cancelled { .. })
            ),
            "{name}"
        );
    }
}

fn watched(ask: Question) -> Vec<Progress> {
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
fn every_stage_is_reported_and_can_be_cancelled() {
    let mut seen = HashSet::new();
    for (name, ask) in QUESTIONS {
        for progress in watched(ask) {
            assert!(
                progress.total().is_none_or(|total| progress.done() <= total),
                "{name}: {progress:?}"
            );
            let stage = progress.stage();
            if seen.insert(stage) {
                let cancel = move |now: &Progress| {
                    if now.stage() == stage {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                };
                assert_refused(ask(Solver::new().on_progress(cancel)), &["cancelled"]);
            }
        }
    }
    let names: BTreeSet<String> = seen.iter().map(Stage::to_string).collect();
    assert_eq!(
        Vec::from_iter(names).join(" "),
        "enclosing exploring factoring lifting ordering reducing searching simulating solving stepping"
    );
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
