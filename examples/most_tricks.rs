//! Humble and Nishiyama's card game: deal a whole deck, and count the tricks that each pattern takes.

mod support;

use std::cmp::Ordering;
use std::process::ExitCode;

use whowins::pattern_race::{Automaton, Node, Source, Stream};
use whowins::{Error, Fraction, Game, Step, solve};

const USAGE: &str = "\
Which run of three colours takes more tricks from a deck of 52 cards. It takes no arguments.";

/// A pattern that appears takes a trick, and the table is cleared.
#[derive(Debug)]
pub(crate) struct MostTricks {
    deck: Source,
    automaton: Automaton,
}

impl MostTricks {
    pub(crate) fn new(deck: &Source, patterns: [&str; 2]) -> Result<Self, Error> {
        Ok(Self { deck: deck.clone(), automaton: Automaton::new(deck, &patterns)? })
    }
}

impl Game for MostTricks {
    /// The cards left, the automaton's node, and the first player's lead in tricks.
    type State = (Stream, Node, i32);
    type Outcome = usize;

    fn start(&self) -> Self::State {
        (self.deck.start(), self.automaton.start(), 0)
    }

    fn step(&self, (cards, node, lead): &Self::State) -> Step<Self::State, usize> {
        match (cards.is_exhausted(), lead.cmp(&0)) {
            (true, Ordering::Greater) => Step::end(0),
            (true, Ordering::Less) => Step::end(1),
            (true, Ordering::Equal) => Step::draw(),
            (false, _) => self.deck.step(cards, |card, cards| {
                let node = self.automaton.next(*node, card);
                match self.automaton.matches(node).next() {
                    Some(player) => (cards, self.automaton.start(), lead + [1, -1][player]),
                    None => (cards, node, *lead),
                }
            }),
        }
    }
}

pub(crate) const PATTERNS: [&str; 8] = ["BBB", "BBR", "BRB", "BRR", "RBB", "RBR", "RRB", "RRR"];

/// The chance that each pattern takes more tricks than each other one, from 52 cards.
pub(crate) fn table() -> Result<[[Option<Fraction>; 8]; 8], Error> {
    let deck = Source::deck([("B", 26), ("R", 26)])?;
    let mut table = <[[Option<Fraction>; 8]; 8]>::default();
    for row in 0..8 {
        for column in 0..row {
            let odds = solve(&MostTricks::new(&deck, [PATTERNS[row], PATTERNS[column]])?)?;
            (table[row][column], table[column][row]) =
                (Some(odds[0].clone()), Some(odds[1].clone()));
        }
    }
    Ok(table)
}

fn main() -> ExitCode {
    support::run(USAGE, |arguments, _| {
        arguments.none()?;
        let mut lines = vec![
            "The chance that the row takes more tricks than the column".into(),
            format!("   {}", PATTERNS.map(|pattern| format!("{pattern:>8}")).concat()),
        ];
        for (pattern, row) in PATTERNS.iter().zip(table()?) {
            let cells = row.map(|chance| {
                chance.map_or(format!("{:>8}", "-"), |chance| format!("{:8}", chance.percent()))
            });
            lines.push(format!("{pattern}{}", cells.concat()));
        }
        Ok(lines.join("\n"))
    })
}
