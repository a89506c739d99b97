//! What the command-line examples share: options, a progress bar, and errors on one line.

#![allow(dead_code, reason = "each example uses only some of this")]

use std::error::Error;
use std::io::{ErrorKind, Write};
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::str::FromStr;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use whowins::Solver;

pub type Report = Result<String, Box<dyn Error>>;

/// Prints what `report` makes of the command line, or its error. `--help` prints `usage`.
pub fn run(usage: &str, report: impl FnOnce(Arguments, Solver) -> Report) -> ExitCode {
    let mut arguments = Arguments(
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect(),
    );
    // The bar draws nothing unless standard error is a terminal.
    let bar = ProgressBar::no_length();
    let result = if arguments.flag("--help") || arguments.flag("-h") {
        Ok(usage.into())
    } else {
        report(arguments, watching(bar.clone()))
    };
    bar.finish_and_clear();
    let printed =
        result.and_then(|text| match writeln!(std::io::stdout(), "{}", text.trim_end()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        });
    if let Err(error) = &printed {
        eprintln!("error: {error}");
    }
    ExitCode::from(u8::from(printed.is_err()))
}

fn watching(bar: ProgressBar) -> Solver {
    let style = |template| {
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
    };
    bar.set_style(style("{msg:10} {bar:40} {human_pos} {elapsed}"));
    Solver::new().on_progress(move |progress| {
        if bar.elapsed() > Duration::from_millis(300) {
            bar.update(|state| {
                state.set_len(progress.total().unwrap_or(u64::MAX));
                state.set_pos(progress.done());
            });
            bar.set_message(progress.stage().to_string());
        }
        ControlFlow::Continue(())
    })
}

/// The words of the command line that have not been taken yet.
pub struct Arguments(Vec<String>);

impl Arguments {
    pub fn flag(&mut self, name: &str) -> bool {
        let before = self.0.len();
        self.0.retain(|word| word != name);
        self.0.len() < before
    }

    /// The value of `--name value` or `--name=value`.
    pub fn option(&mut self, name: &str) -> Result<Option<String>, String> {
        let Some(place) = self.0.iter().position(|word| word.split('=').next() == Some(name))
        else {
            return Ok(None);
        };
        match self.0.remove(place).split_once('=') {
            Some((_, value)) => Ok(Some(value.into())),
            None if place < self.0.len() => Ok(Some(self.0.remove(place))),
            None => Err(format!("{name} needs a value")),
        }
    }

    /// The remaining words, none of which may be an option.
    pub fn rest(self) -> Result<Vec<String>, String> {
        match self.0.iter().find(|word| word.starts_with("--")) {
            Some(option) => {
                Err(format!("the option {option:?} is unknown or repeated; see --help"))
            }
            None => Ok(self.0),
        }
    }
}

pub fn whole_number<T: FromStr>(word: &str) -> Result<T, String> {
    let digits = word.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    digits.parse().map_err(|_| format!("{word:?} is not a whole number from 0 up, or is too large"))
}
