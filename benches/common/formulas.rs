//! The workloads whose answers are formulas.

use std::fmt::{self, Display};

use whowins::relay::Relay;
use whowins::{Error, Formula, Formulas, Solver};

use super::{Answer, listed, symbolic};

/// The coefficients of the two parts, constant first, as in `0 1 / 2 -1`.
struct Coefficients(Formula);

impl Display for Coefficients {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [above, below] = [self.0.numerator(), self.0.denominator()]
            .map(|part| part.coefficients().iter().map(ToString::to_string).collect::<Vec<_>>());
        write!(
            f,
            "{} / {}",
            if above.is_empty() { "0".into() } else { above.join(" ") },
            below.join(" ")
        )
    }
}

pub fn all<O>(formulas: Result<Formulas<O>, Error>) -> Answer {
    Ok(listed(formulas?.iter().map(|(_, formula)| Coefficients(formula.clone()))))
}

fn one<O: Ord>(formulas: Result<Formulas<O>, Error>, outcome: O) -> Answer {
    Ok(listed([Coefficients(formulas?[outcome].clone())]))
}

/// `None` for another workload.
pub fn run(solver: &Solver, name: &str, size: &[u32]) -> Option<Answer> {
    Some(match (name, size) {
        ("roulette_formula", &[goal]) => one(solver.formulas(&symbolic::roulette(goal)), true),
        ("relay_polynomial", &[n]) => {
            let relay = Relay::even(&[n as usize; 3]);
            one(relay.and_then(|relay| relay.with_solver(solver.clone()).formulas(0)), 0)
        }
        ("tennis_formula", &[games]) => all(solver.formulas(&symbolic::tennis(games as u8))),
        ("drift_formula", &[side]) => all(solver.formulas(&symbolic::drift(side as i32))),
        _ => return None,
    })
}
