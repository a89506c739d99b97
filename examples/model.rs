//! Solves a Markov chain or a decision process from a file.

mod support;

use std::path::Path;
use std::process::ExitCode;

use support::Setting::{Flag, Value};
use whowins::model::Model;

const USAGE: &str = "\
Where does a Markov chain end? It is read from Storm's DRN format, if the file's name ends in .drn,
and else from a square matrix, as a spreadsheet saves it.

  model FILE            list the labels
  model FILE LABEL ...  the chance of reaching each of these labels first, and the steps it takes

  --from LABEL  start at the state that has this label
  --scale       divide each row by its sum, if that is not 1
  --csv         print the chances in full, for a spreadsheet";

fn main() -> ExitCode {
    support::run(USAGE, |arguments, solver| {
        let (mut from, mut scale, mut csv) = (None, false, false);
        let words = arguments.read(&mut [
            ("from", Value(&mut from)),
            ("scale", Flag(&mut scale)),
            ("csv", Flag(&mut csv)),
        ])?;
        let Some((path, labels)) = words.split_first() else { return Ok(USAGE.into()) };
        let mut model =
            read(Path::new(path), scale).map_err(|error| format!("{path:?}: {error}"))?;
        if let mended @ [first, ..] = model.mended_lines() {
            eprintln!("note: rows made to sum to 1: {}, from line {first}", mended.len());
        }
        if labels.is_empty() {
            let labels: Vec<_> = model.labels().collect();
            return Ok(format!("{} states, with the labels {labels:?}", model.states()));
        }
        if let Some(label) = from {
            model = model.starting_at(&label)?;
        }
        let labels: Vec<_> = labels.iter().map(String::as_str).collect();
        let chain = solver.explore(model.until(&labels)?)?;
        let odds = chain.odds()?;
        if csv {
            return Ok(odds.csv());
        }
        let rest = match chain.length_bounds(4)? {
            Some(steps) => vec![format!("{steps} steps on average")],
            None => chain.traps()?.iter().map(ToString::to_string).collect(),
        };
        Ok(format!("{}\n\n{}", odds.brief(), rest.join("\n")))
    })
}

fn read(path: &Path, scale: bool) -> Result<Model, Box<dyn std::error::Error>> {
    let is_drn = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("drn"));
    let reader = match (is_drn, scale) {
        (true, false) => Model::from_drn,
        (true, true) => Model::from_drn_scaled,
        (false, false) => Model::from_csv,
        (false, true) => Model::from_csv_scaled,
    };
    Ok(reader(&std::fs::read_to_string(path)?)?)
}
