//! Runs one workload once, and prints its CPU time and its answer as JSON, for `peers/compare.py`.

mod common;

use cpu_time::ProcessTime;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if words.is_empty() {
        eprintln!("give a workload, such as `relay 100`");
        return Ok(());
    }
    let began = ProcessTime::now();
    let (seconds, answer): (_, Vec<String>) = if let [name, n] = &words[..]
        && name == "memo"
    {
        let answer = common::memo(n.parse()?);
        (began.elapsed(), answer.iter().map(f64::to_string).collect())
    } else {
        let answer = common::run(&words.join(" "))?;
        (began.elapsed(), answer.iter().map(ToString::to_string).collect())
    };
    println!("{}", serde_json::json!({ "cpu_s": seconds.as_secs_f64(), "answer": answer }));
    Ok(())
}
