//! The workloads, by name, for both `speed` and `workload`.

#![allow(dead_code, reason = "each of the two uses only some of this")]

#[path = "../../tests/common/games.rs"]
pub mod games;

use std::collections::HashMap;
use std::error::Error;

use whowins::pattern_race::{self, PatternRace, Source};
use whowins::relay::{self, Relay};
use whowins::{Fraction, Game, Solver};

type Answer = Result<Vec<Fraction>, Box<dyn Error>>;

/// Runs a workload such as `relay 100` or `patterns @FILE`, from its rules to reduced fractions.
pub fn run(workload: &str) -> Answer {
    run_or_export(workload, None)
}

/// With a file, the game's chain is written there in DRN, and not solved.
pub fn run_or_export(workload: &str, file: Option<&str>) -> Answer {
    let task = Task { export_to: file };
    let (name, size) = workload.split_once(' ').ok_or("a workload is a name and a size")?;
    if let Some(file) = size.strip_prefix('@') {
        return task.race(
            name,
            &std::fs::read_to_string(file)?.lines().map(String::from).collect::<Vec<_>>(),
        );
    }
    let size: Vec<u32> = size.split([' ', 'x']).map(str::parse).collect::<Result<_, _>>()?;
    match (name, &size[..]) {
        ("relay", &[n]) => task.on(&Relay::even(&[n as usize; 3])?),
        ("relay_formula", &[n]) => {
            Ok(relay::win_probabilities(n as usize)?.probabilities().to_vec())
        }
        ("relay_rated", &[n]) => task.on(&Relay::even(&[n as usize; 3])?
            .with_head_to_head(0, 1, Fraction::new(3, 5))?
            .with_head_to_head(1, 2, Fraction::new(4, 7))?
            .with_head_to_head(0, 2, Fraction::new(2, 3))?),
        ("relay_players", &[n]) => task.on(&rated_players(n.into())?),
        ("ruin2", &[n]) => task.on(&games::ruin2(n)),
        ("ruin3", &[a, b, c]) => task.on(&games::ruin3([a, b, c])),
        ("tennis", &[sets]) => task.on(&games::tennis(sets.try_into()?)),
        ("risk", &[n]) => task.on(&games::risk(n as i32, n as i32)),
        ("ring", &[n]) => task.on(&games::ring(n)),
        ("random_graph", &[n]) => task.on(&games::random_graph(n.into())),
        ("long_weights", &[side, digits]) => task.on(&games::long_weights(side as i32, digits)),
        ("band", &[places, reach]) => task.on(&games::band(places as i32, reach as i32)),
        ("line", &[n]) => task.on(&games::line(n)),
        ("gauntlet", &[n]) => task.on(&games::gauntlet(n, 2, 1)),
        (_, &[count, length]) => {
            task.race(name, &games::random_patterns(count as usize, length as usize))
        }
        _ => Err(format!("unknown workload: {workload}").into()),
    }
}

struct Task<'a> {
    export_to: Option<&'a str>,
}

impl Task<'_> {
    fn on(&self, game: &impl Game) -> Answer {
        let Some(file) = self.export_to else {
            return Ok(whowins::solve(game)?.probabilities().to_vec());
        };
        std::fs::write(file, Solver::new().explore(game)?.drn().to_string())?;
        Ok(Vec::new())
    }

    fn race(&self, name: &str, patterns: &[String]) -> Answer {
        match name {
            "patterns" => self.on(&PatternRace::new(Source::coin(), patterns)?),
            "overlaps" => Ok(pattern_race::odds(patterns)?.probabilities().to_vec()),
            _ => Err(format!("unknown workload: {name}").into()),
        }
    }
}

/// Three teams of `n`, all of different strengths.
pub fn rated_players(n: u64) -> Result<Relay, whowins::Error> {
    Relay::rated(
        &[0, 1, 2]
            .map(|t| (0..n).map(|i| 1000 + 97 * t + 31 * i * i + 7 * t * i).collect::<Vec<_>>()),
    )
}

/// What a programmer would write instead of using this crate: recursion, floats and a hash map.
pub fn memo(n: u32) -> [f64; 3] {
    type Memo = HashMap<([u32; 3], usize), [f64; 3]>;

    // `out` sits this game out; a team with nobody left stays out.
    fn chances(left: [u32; 3], out: usize, memo: &mut Memo) -> [f64; 3] {
        let playing = [(out + 1) % 3, (out + 2) % 3];
        if playing.iter().any(|&team| left[team] == 0) {
            return left.map(|players| f64::from(players.min(1)));
        }
        if let Some(&known) = memo.get(&(left, out)) {
            return known;
        }
        let [a, b] = playing.map(|loser| {
            let mut after = left;
            after[loser] -= 1;
            chances(after, if left[out] > 0 { loser } else { out }, memo)
        });
        let mean = [0, 1, 2].map(|team| f64::midpoint(a[team], b[team]));
        memo.insert((left, out), mean);
        mean
    }
    chances([n; 3], 2, &mut Memo::new())
}
