//! Which of two patterns appears more often in a fixed number of tosses?

mod support;

use std::cmp::Ordering;
use std::process::ExitCode;

use whowins::pattern_race::{Automaton, Node, Source};
use whowins::{Error, Game, Step};

const USAGE: &str = "Which of HH and HT appears more often in 100 tosses. It takes no arguments.";

/// Each appearance scores a point, even if it overlaps another.
#[derive(Debug)]
pub(crate) struct MostOccurrences {
    patterns: [&'static str; 2],
    automaton: Automaton,
    tosses: u32,
}

impl MostOccurrences {
    pub(crate) fn new(patterns: [&'static str; 2], tosses: u32) -> Result<Self, Error> {
        Ok(Self { patterns, automaton: Automaton::new(Source::coin(), &patterns)?, tosses })
    }
}

impl Game for MostOccurrences {
    /// The tosses left, the automaton's node, and the first player's lead.
    type State = (u32, Node, i32);
    type Outcome = usize;

    fn start(&self) -> Self::State {
        (self.tosses, self.automaton.start(), 0)
    }

    fn step(&self, &(tosses, node, lead): &Self::State) -> Step<Self::State, usize> {
        match (tosses, lead.cmp(&0)) {
            (0, Ordering::Greater) => Step::end(0),
            (0, Ordering::Less) => Step::end(1),
            (0, Ordering::Equal) => Step::draw(),
            _ => Step::uniform(Source::coin().symbols().map(|side| {
                let node = self.automaton.next(node, side);
                let gain: i32 = self.automaton.matches(node).map(|player| [1, -1][player]).sum();
                (tosses - 1, node, lead + gain)
            })),
        }
    }

    fn label(&self, &player: &usize) -> String {
        self.patterns[player].into()
    }
}

fn main() -> ExitCode {
    support::run(USAGE, |arguments, solver| {
        arguments.none()?;
        let odds = solver.solve(&MostOccurrences::new(["HH", "HT"], 100)?)?;
        Ok(format!("Who appears more often in 100 tosses\n{odds}"))
    })
}
