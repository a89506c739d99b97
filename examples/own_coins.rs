//! A pattern race in which each player tosses a coin of their own.

mod support;

use std::process::ExitCode;

use whowins::pattern_race::{Automaton, Node, Source};
use whowins::{Error, Game, Step};

const USAGE: &str = "HT against HH, when each player has a coin. It takes no arguments.";

/// What happens when both finish on the same toss.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ties {
    Stand,
    Replayed,
}

#[derive(Debug)]
pub(crate) struct OwnCoins {
    patterns: [&'static str; 2],
    automata: [Automaton; 2],
    ties: Ties,
}

impl OwnCoins {
    pub(crate) fn new(patterns: [&'static str; 2], ties: Ties) -> Result<Self, Error> {
        let [first, second] = patterns.map(|pattern| Automaton::new(Source::coin(), &[pattern]));
        Ok(Self { patterns, automata: [first?, second?], ties })
    }

    fn finished(&self, nodes: [Node; 2]) -> [bool; 2] {
        [0, 1].map(|player| self.automata[player].matches(nodes[player]).next().is_some())
    }
}

impl Game for OwnCoins {
    type State = [Node; 2];
    type Outcome = usize;

    fn start(&self) -> [Node; 2] {
        self.automata.each_ref().map(Automaton::start)
    }

    fn step(&self, &nodes: &[Node; 2]) -> Step<[Node; 2], usize> {
        let toss = |player: usize| {
            Source::coin()
                .symbols()
                .map(move |side| self.automata[player].next(nodes[player], side))
        };
        let settled = |nodes| match (self.ties, self.finished(nodes)) {
            (Ties::Replayed, [true, true]) => self.start(),
            _ => nodes,
        };
        match self.finished(nodes) {
            [true, true] => Step::draw(),
            [true, false] => Step::end(0),
            [false, true] => Step::end(1),
            [false, false] => Step::uniform(
                toss(0).flat_map(|first| toss(1).map(move |second| [first, second])).map(settled),
            ),
        }
    }

    fn label(&self, &player: &usize) -> String {
        self.patterns[player].into()
    }
}

fn main() -> ExitCode {
    support::run(USAGE, |arguments, solver| {
        arguments.none()?;
        let odds = |ties| solver.solve(&OwnCoins::new(["HT", "HH"], ties)?);
        let (stand, replayed) = (odds(Ties::Stand)?, odds(Ties::Replayed)?);
        Ok(format!("Ties stand\n{stand}\n\nTies are replayed\n{replayed}"))
    })
}
