//! Runs one workload once, and prints its CPU time and its answer as JSON, for `peers/compare.py`.
//! If `EXPORT_DRN` names a file, the workload's chain is written there instead.

mod common;

use cpu_time::ProcessTime;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if words.is_empty() {
        eprintln!("give a workload, such as `relay 100`");
        return Ok(());
    }
    let began = ProcessTime::now();
    let ((seconds, peak_kb), answer): (_, Vec<String>) = if let [name, n] = &words[..]
        && name == "memo"
    {
        let answer = common::memo(n.parse()?);
        ((began.elapsed(), peak_kb()), answer.iter().map(f64::to_string).collect())
    } else {
        let answer =
            common::run_or_export(&words.join(" "), std::env::var("EXPORT_DRN").ok().as_deref())?;
        ((began.elapsed(), peak_kb()), answer.iter().map(ToString::to_string).collect())
    };
    println!(
        "{}",
        serde_json::json!({ "cpu_s": seconds.as_secs_f64(), "peak_kb": peak_kb, "answer": answer })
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
