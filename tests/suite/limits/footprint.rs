//! What a process really takes, beside what the limits count.

use whowins::{Fraction, Game, Solver, Step, from_fn};

/// The bound that `docs/limits.md` gives.
fn stack_for<S>() -> usize {
    (256 << 10) + 200 * size_of::<S>()
}

#[test]
fn a_large_state_needs_only_the_stated_stack() {
    type Board = [u8; 16_384];
    fn ask_everything(game: &impl Game<State = Board, Outcome = u8>) {
        let (solver, half) = (Solver::new(), Fraction::new(1, 2));
        assert_eq!(solver.solve(game).unwrap()[0], half);
        assert_eq!(solver.simulate(game, 5, 0).unwrap().plays(), 5);
        let chain = solver.explore_from(game, [game.start()]).unwrap();
        assert_eq!(chain.long_run(|board| board[0]).unwrap()[0], half);
    }
    let play = || {
        let game = from_fn([2; size_of::<Board>()], |board: &Board| {
            let moves =
                [board[0].saturating_sub(1), board[0] + 1].map(|to| [to; size_of::<Board>()]);
            match board[0] {
                0 | 4 => Step::end(board[0]),
                1 => Step::uniform(moves),
                _ => Step::chances(moves.map(|board| (Fraction::new(1, 2), board))),
            }
        });
        ask_everything(&game);
        ask_everything(&game.with_level(|_| 0));
    };
    let thread = std::thread::Builder::new().stack_size(stack_for::<Board>());
    thread.spawn(play).unwrap().join().unwrap();
}

/// Each kind of state is explored in a process of its own, whose peak Linux reports.
#[cfg(target_os = "linux")]
mod memory {
    use std::collections::{BTreeMap, BTreeSet, VecDeque};
    use std::fmt::Debug;
    use std::hash::Hash;
    use std::process::Command;

    use whowins::Error;

    use super::{Solver, Step, from_fn};

    const JOB: &str = "WHOWINS_MEMORY_JOB";

    /// Explores the endless game whose states stand for 0, 1, 2 and so on.
    fn fill<S: Clone + Debug + Eq + Hash>(limit: u64, state: fn(u32) -> S) {
        let game = from_fn((0, state(0)), |&(n, _)| Step::<_, ()>::to((n + 1, state(n + 1))));
        let refusal = Solver::new().max_memory(limit).solve(&game);
        assert!(matches!(refusal, Err(Error::TooMuchMemory { .. })));
    }

    type Kind = (&'static str, fn(u64));

    const KINDS: &[Kind] = &[
        ("plain", |limit| fill(limit, |n| [n; 8])),
        ("tiny box", |limit| fill(limit, |n| Box::new(n as u8))),
        ("vector", |limit| fill(limit, |n| vec![n; 3])),
        ("roomy vector", |limit| fill(limit, |_| Vec::<u8>::with_capacity(500))),
        ("pairs", |limit| fill(limit, |n| vec![(0u8, u64::from(n)); 6])),
        ("queue", |limit| fill(limit, |n| VecDeque::from([n; 9]))),
        ("string", |limit| fill(limit, |n| n.to_string())),
        ("strings", |limit| fill(limit, |n| vec![n.to_string(); 4])),
        ("nested", |limit| fill(limit, |_| vec![vec![0u8]; 8])),
        ("nested and empty", |limit| fill(limit, |_| vec![Vec::<u8>::new(); 8])),
        ("small set", |limit| fill(limit, |n| BTreeSet::from([u64::from(n)]))),
        ("set", |limit| fill(limit, |n| (n..n + 12).collect::<BTreeSet<_>>())),
        ("large map", |limit| fill(limit, |n| (0..12u32).zip(n..).collect::<BTreeMap<_, _>>())),
        ("set of positions", |limit| fill(limit, |_| BTreeSet::from([3usize, 5]))),
        ("set of one position", |limit| fill(limit, |_| BTreeSet::from([3usize]))),
        ("map", |limit| fill(limit, |n| BTreeMap::from([(0u8, u64::from(n))]))),
    ];

    fn peak_bytes() -> u64 {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<u64>().unwrap() * 1024
    }

    /// Runs the calling test again for each kind. The process may grow by 1.25 times the limit.
    fn check(limit: u64) {
        if let Ok(kind) = std::env::var(JOB) {
            let (_, fill) = KINDS.iter().find(|(name, _)| *name == kind).unwrap();
            fill(10_000);
            let before = peak_bytes();
            fill(limit);
            return eprint!("{}", (peak_bytes() - before) * 100 / limit);
        }
        let test = std::thread::current().name().unwrap().to_owned();
        let percent = |&(kind, _): &Kind| {
            let mut child = Command::new(std::env::current_exe().unwrap());
            child.args([&test, "--exact", "--include-ignored", "--nocapture"]).env(JOB, kind);
            let printed = String::from_utf8(child.output().unwrap().stderr).unwrap();
            (kind, printed.parse::<u64>().expect(&printed))
        };
        let percents: Vec<_> = KINDS.iter().map(percent).collect();
        println!("{percents:?}");
        assert!(percents.iter().all(|(_, percent)| (25..=125).contains(percent)));
    }

    #[test]
    fn real_memory_follows_a_small_limit() {
        check(8_000_000);
    }

    #[test]
    #[ignore = "slow without --release"]
    fn real_memory_follows_a_large_limit() {
        check(200_000_000);
    }
}
