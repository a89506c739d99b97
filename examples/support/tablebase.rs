//! The options that the tablebase examples share: threads, digits, and a file of values.

use std::error::Error;

use whowins::{Game, Solver, Tablebase, TablebaseBuilder, TablebaseValues};

use super::{Arguments, Setting, whole_number};

#[derive(Default)]
pub struct Options {
    threads: Option<String>,
    digits: Option<String>,
    save: Option<String>,
    load: Option<String>,
    trust: bool,
    verify: bool,
}

impl Options {
    pub const USAGE: &str = "
  --threads 2      all that the machine has, by default
  --digits 6       8 by default
  --save FILE      write the values to a file, which needs `--features serde`
  --load FILE      take them from one and prove them, instead of solving
  --trust          leave out that proof
  --verify         prove them again from the rules";

    /// Reads these beside an example's own, and gives the other words.
    pub fn read(
        arguments: Arguments,
        own: Vec<(&str, Setting<'_>)>,
    ) -> Result<(Vec<String>, Self), Box<dyn Error>> {
        let mut options = Self::default();
        let mut all = own;
        all.extend([
            ("threads", Setting::Value(&mut options.threads)),
            ("digits", Setting::Value(&mut options.digits)),
            ("save", Setting::Value(&mut options.save)),
            ("load", Setting::Value(&mut options.load)),
            ("trust", Setting::Flag(&mut options.trust)),
            ("verify", Setting::Flag(&mut options.verify)),
        ]);
        let words = arguments.read(&mut all)?;
        Ok((words, options))
    }

    pub fn loads(&self) -> bool {
        self.load.is_some()
    }

    pub fn build<G: Game<State: Send + Sync> + Sync>(
        &self,
        solver: &Solver,
        game: G,
        digits: u32,
        goal: impl FnOnce(TablebaseBuilder<G>) -> Result<Tablebase<G>, whowins::Error>,
    ) -> Result<Tablebase<G>, Box<dyn Error>> {
        if self.save.is_some() && !cfg!(feature = "serde") {
            return Err(NO_SERDE.into());
        }
        let solver =
            solver.clone().threads(self.threads.as_deref().map_or(Ok(usize::MAX), whole_number)?);
        let mut builder =
            solver.tablebase(game).digits(self.digits.as_deref().map_or(Ok(digits), whole_number)?);
        if let Some(file) = &self.load {
            let values = load(file).map_err(|error| format!("cannot open {file:?}: {error}"))?;
            builder = if self.trust { builder.trusting(values) } else { builder.reusing(values) };
        }
        let base = goal(builder)?;
        if self.verify {
            base.verify()?;
        }
        #[cfg(feature = "serde")]
        if let Some(file) = &self.save {
            save(file, base.values()).map_err(|error| format!("cannot save {file:?}: {error}"))?;
        }
        Ok(base)
    }
}

const NO_SERDE: &str = "files need the example to be run with `--features serde`";

#[cfg(feature = "serde")]
fn save(file: &str, values: &TablebaseValues) -> std::io::Result<()> {
    let mut writer = std::io::BufWriter::new(std::fs::File::create(file)?);
    serde_json::to_writer(&mut writer, values)?;
    std::io::Write::flush(&mut writer)
}

#[cfg(feature = "serde")]
fn load(file: &str) -> std::io::Result<TablebaseValues> {
    Ok(serde_json::from_reader(std::io::BufReader::new(std::fs::File::open(file)?))?)
}

#[cfg(not(feature = "serde"))]
fn load(_: &str) -> Result<TablebaseValues, &'static str> {
    Err(NO_SERDE)
}
