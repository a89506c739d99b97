//! Odds as formulas: how often does a player hold serve, who wins each point with chance p?

mod support;

use std::process::ExitCode;

use whowins::{Fraction, Game, Polynomial, Step};

const USAGE: &str = "\
The chance of holding serve in tennis, as a formula in the chance p of winning a point.

    tennis [P]    also give the odds at this p, such as 0.64 or 2/3";

/// One game: the first to four points wins, with a lead of two.
struct Serve;

impl Game for Serve {
    /// The server's points, and the receiver's.
    type State = (u8, u8);
    type Outcome = &'static str;

    fn start(&self) -> (u8, u8) {
        (0, 0)
    }

    fn step(&self, &(server, receiver): &(u8, u8)) -> Step<(u8, u8), &'static str> {
        if server.max(receiver) >= 4 && server.abs_diff(receiver) >= 2 {
            return Step::end(if server > receiver { "held" } else { "broken" });
        }
        let deuce_again = |score| if score == (4, 4) { (3, 3) } else { score };
        Step::symbolic([
            (Polynomial::p(), deuce_again((server + 1, receiver))),
            (Polynomial::p().complement(), deuce_again((server, receiver + 1))),
        ])
    }
}

fn main() -> ExitCode {
    support::run(USAGE, |arguments, solver| {
        let p: Fraction = match &arguments.words()?[..] {
            [] => Fraction::new(2, 3),
            [p] => p.parse()?,
            _ => return Err("give one chance at most; see --help".into()),
        };
        let formulas = solver.formulas(&Serve)?;
        let mut lines = vec![format!("{formulas}\n\nAt p = {p}\n{}\n", formulas.at(&p)?)];
        if let Some(points) = formulas.mean_length()? {
            lines.push(format!("The mean number of points is {points}"));
        }
        if let Some(slope) = formulas["held"].derivative()?.at(&p) {
            lines.push(format!(
                "At p = {p}, the chance of holding grows {slope:.3} times as fast as p"
            ));
        }
        for needed in formulas["held"].crossings(&Fraction::new(9, 10), 6)? {
            lines.push(format!("To hold nine times in ten takes p = {needed}"));
        }
        Ok(lines.join("\n"))
    })
}
