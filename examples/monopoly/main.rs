//! The long run: on which squares of the Monopoly board do rolls end most often?

mod board;
#[path = "../support/mod.rs"]
mod support;

use std::fmt::{self, Debug};
use std::process::ExitCode;

use board::Monopoly;
use support::Setting::{Flag, Value};
use support::whole_number;

const USAGE: &str = "\
The share of all rolls that end on each square of the Monopoly board.

  --sides N            play with two dice of N sides, from 1 to 100, instead of 6
  --jail-ends-doubles  being sent to jail ends a run of doubles
  --csv                print the shares in full, for a spreadsheet";

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Square(u8);

/// A key's `Debug` form labels its row.
impl Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.0 {
            0 => "Go",
            10 => "Jail",
            20 => "Parking",
            2 | 17 | 33 => "Chest",
            7 | 22 | 36 => "Chance",
            4 | 38 => "Tax",
            12 | 28 => "Utility",
            5 | 15 | 25 | 35 => "Railway",
            _ => "Street",
        };
        write!(f, "{:2} {kind}", self.0)
    }
}

fn main() -> ExitCode {
    support::run(USAGE, |arguments, solver| {
        let (mut sides, mut jail_ends_doubles, mut csv) = (None, false, false);
        support::no_words(&arguments.read(&mut [
            ("sides", Value(&mut sides)),
            ("jail-ends-doubles", Flag(&mut jail_ends_doubles)),
            ("csv", Flag(&mut csv)),
        ])?)?;
        let sides = match sides.as_deref().map_or(Ok(6u64), whole_number)? {
            sides @ 1..=100 => sides as u8,
            _ => return Err("the dice must have from 1 to 100 sides".into()),
        };
        let chain = solver.explore(Monopoly { sides, jail_ends_doubles })?;
        let shares = chain.long_run(|token| Square(token.square))?;
        Ok(if csv { shares.csv() } else { format!("{:.4}", shares.bars()) })
    })
}
