//! A chain as a Graphviz drawing.

use std::fmt::{Formatter, Result};

use super::Chain;
use crate::game::Game;
use crate::graph::{Ending, START};
use crate::text;

/// Graphviz refuses a quoted string of 16 kB, but joins shorter ones with `+`.
const CHARS_PER_STRING: usize = 2000;

pub(super) fn write<G: Game>(chain: &Chain<G>, f: &mut Formatter<'_>) -> Result {
    let model = &chain.model;
    writeln!(f, "digraph game {{")?;
    writeln!(f, "  rankdir=LR;")?;
    writeln!(f, "  node [fontname=\"Helvetica\"];")?;
    writeln!(f, "  edge [fontname=\"Helvetica\"];")?;
    writeln!(f, "  start [shape=point];")?;
    writeln!(f, "  start -> {START};")?;
    for state in model.graph.state_ids() {
        let words = chain.describe(state);
        let ending = model.graph.ending(state).map(|ending| match ending {
            Ending::Outcome(number) => model.labels[number as usize].as_str(),
            Ending::Draw => "draw",
        });
        let (label, style) = match ending {
            Some(ending) if ending == words => (words, ", shape=box, peripheries=2"),
            Some(ending) => (format!("{words}\n→ {ending}"), ", shape=box, peripheries=2"),
            None if model.layout.slot(state) == model.layout.unfinished() => {
                (words, ", style=dashed")
            }
            None => (words, ""),
        };
        writeln!(f, "  {state} [label={}{style}];", quoted(&label))?;
        for (target, chance) in chain.branches(state) {
            writeln!(f, "  {state} -> {target} [label={}];", quoted(&chance.to_string()))?;
        }
    }
    writeln!(f, "}}")
}

/// A DOT string that Graphviz shows as this very text.
fn quoted(words: &str) -> String {
    let lines: Vec<_> = words.lines().map(text::one_line).collect();
    let mut quoted = String::from('"');
    for (i, c) in lines.join("\n").chars().enumerate() {
        if i > 0 && i % CHARS_PER_STRING == 0 {
            quoted.push_str("\" + \"");
        }
        match c {
            '"' => quoted.push_str("\\\""),
            '\\' => quoted.push_str("\\\\"),
            '\n' => quoted.push_str("\\n"),
            '&' => quoted.push_str("&amp;"),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
