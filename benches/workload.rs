//! Runs one workload once, and prints its times and its answer as JSON, for `peers/compare.py`.

mod common;

use std::time::Instant;

use common::models::Query;
use cpu_time::ProcessTime;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if words.is_empty() {
        eprintln!("give a workload, such as `relay 100`");
        return Ok(());
    }
    let query = match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["drn", rest @ ..] => Some(Query::read(rest)?),
        _ => None,
    };
    let (cpu, wall) = (ProcessTime::now(), Instant::now());
    let answer = query.as_ref().map_or_else(|| common::run(&words.join(" ")), Query::answer)?;
    let (cpu_s, wall_s, peak_kb) =
        (cpu.elapsed().as_secs_f64(), wall.elapsed().as_secs_f64(), peak_kb());
    let answer: Vec<String> = answer.iter().map(ToString::to_string).collect();
    println!(
        "{}",
        serde_json::json!({ "cpu_s": cpu_s, "wall_s": wall_s, "peak_kb": peak_kb, "answer": answer })
    );
    Ok(())
}

/// The most memory that this process has had, on Linux. Its parent's count would include the parent.
fn peak_kb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}
