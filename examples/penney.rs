//! Penney's game: which pattern appears first, why, and what to pick.

mod support;

use std::error::Error;
use std::process::ExitCode;

use support::Setting::{Flag, Value};
use support::{Arguments, Report, whole_number};
use whowins::Solver;
use whowins::pattern_race::{PatternRace, Source, Strategy};

const USAGE: &str = "\
Which pattern appears first. With no arguments: HTT against HHT.

  penney [PATTERN ...] [OPTION ...]

  --bias CHANCE       a coin that shows heads this often, such as 0.7 or 2/3
  --alphabet SYMBOLS  equally likely symbols instead of a coin: ACGT, or red,green,blue
  --after HISTORY     the symbols drawn so far
  --equations         show the working
  --simulate PLAYS    also play at random; --seed N picks another run
  --dot, --drn        print only the drawing for Graphviz, or the model for Storm
  --table LENGTH      every pattern of this length against every other
  --reply PATTERN     the best replies of the same length";

fn main() -> ExitCode {
    support::run(USAGE, report)
}

fn report(arguments: Arguments, solver: Solver) -> Report {
    let [mut bias, mut alphabet, mut history, mut plays, mut seed, mut table, mut reply] =
        [const { None }; 7];
    let [mut equations, mut dot, mut drn] = [false; 3];
    let mut patterns = arguments.read(&mut [
        ("bias", Value(&mut bias)),
        ("alphabet", Value(&mut alphabet)),
        ("after", Value(&mut history)),
        ("equations", Flag(&mut equations)),
        ("simulate", Value(&mut plays)),
        ("seed", Value(&mut seed)),
        ("dot", Flag(&mut dot)),
        ("drn", Flag(&mut drn)),
        ("table", Value(&mut table)),
        ("reply", Value(&mut reply)),
    ])?;
    let source = source(bias, alphabet)?;
    let asks_about_a_race = equations || dot || drn || plays.is_some() || history.is_some();
    if patterns.is_empty() && (asks_about_a_race || (table.is_none() && reply.is_none())) {
        patterns = vec!["HTT".into(), "HHT".into()];
    }

    let mut sections = Vec::new();
    if !patterns.is_empty() {
        let race = PatternRace::new(&source, &patterns)?
            .after(history.unwrap_or_default())?
            .with_solver(solver.clone());
        if dot || drn {
            let chain = solver.explore(&race)?;
            return Ok(if dot { chain.dot().to_string() } else { chain.drn().to_string() });
        }
        sections.push(format!("Who wins\n{}", race.odds()?));
        if patterns.len() == 1 {
            sections.push(format!("How many draws it takes\n{}", race.length()?));
        }
        if let Some(plays) = plays {
            let run = solver.simulate(
                &race,
                whole_number(&plays)?,
                whole_number(seed.as_deref().unwrap_or("1"))?,
            )?;
            sections.push(format!("Played at random\n{run}"));
        }
        if equations {
            sections.push(format!(
                "The working\n{}",
                solver.explore(&race)?.equations().to_string().trim_end()
            ));
        }
    }
    if let Some(length) = table {
        let table =
            Strategy::new(&source, whole_number(&length)?)?.with_solver(solver.clone()).table()?;
        sections.push(table.to_string());
    }
    if let Some(pattern) = reply {
        let length = source.read(&pattern)?.len();
        let best = Strategy::new(&source, length)?.with_solver(solver).best_replies(&pattern)?;
        let (replies, chance) = (best.choices().join(" or "), best.chance());
        sections.push(format!(
            "The best reply to {}\n{replies}  {:.4}  {chance}",
            pattern.trim(),
            chance.percent()
        ));
    }
    Ok(sections.join("\n\n"))
}

fn source(bias: Option<String>, alphabet: Option<String>) -> Result<Source, Box<dyn Error>> {
    let is_separator =
        |c: char| c.is_whitespace() || matches!(c, ',' | '，' | '、' | ';' | '\u{feff}');
    Ok(match (bias, alphabet) {
        (None, None) => Source::coin(),
        (Some(bias), None) => Source::biased_coin(bias.parse()?)?,
        (None, Some(symbols)) => {
            match symbols.split(is_separator).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..]
            {
                [letters] => Source::uniform(letters.chars())?,
                ref words => Source::uniform(words)?,
            }
        }
        (Some(_), Some(_)) => return Err("give --bias or --alphabet, not both".into()),
    })
}
