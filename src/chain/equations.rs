//! A chain as a system of equations, in the game's own words.

use std::fmt::{Formatter, Result};

use foldhash::HashMap;

use super::Chain;
use crate::game::Game;
use crate::graph::Ending;
use crate::text;

pub(super) fn write<G: Game>(chain: &Chain<G>, f: &mut Formatter<'_>) -> Result {
    let model = &chain.model;
    let names =
        distinct(model.graph.state_ids().map(|state| contained(&chain.describe(state))).collect());
    for (state, name) in model.graph.state_ids().zip(&names) {
        write!(f, "P({name}) =")?;
        match model.graph.ending(state) {
            Some(Ending::Outcome(number)) => {
                write!(f, " 1 for {}, else 0", contained(&model.labels[number as usize]))?;
            }
            Some(Ending::Draw) => write!(f, " 0 (a draw)")?,
            // These states' own equations would hold for any value.
            None if model.layout.slot(state) == model.layout.unfinished() => {
                write!(f, " 0 (play never ends)")?;
            }
            None => {
                for (i, (target, chance)) in chain.branches(state).enumerate() {
                    let plus = if i == 0 { "" } else { " +" };
                    write!(f, "{plus} {chance} P({})", names[target as usize])?;
                }
            }
        }
        writeln!(f)?;
    }
    Ok(())
}

/// The text, in quotes if it could otherwise be read as part of the equation.
fn contained(words: &str) -> String {
    let depth = words.chars().try_fold(0usize, |depth, c| match c {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    let plain = depth == Some(0)
        && !words.is_empty()
        && !words.starts_with('"')
        && !words.contains(['=', '#']);
    if plain && text::one_line(words) == words { words.to_owned() } else { format!("{words:?}") }
}

/// Numbers the states that the game describes alike, since they are different unknowns.
fn distinct(names: Vec<String>) -> Vec<String> {
    let mut uses = HashMap::<&str, usize>::default();
    for name in &names {
        *uses.entry(name).or_default() += 1;
    }
    let repeated: Vec<bool> = names.iter().map(|name| uses[name.as_str()] > 1).collect();
    let numbered = |(state, name): (usize, String)| {
        if repeated[state] { format!("{name} #{state}") } else { name }
    };
    names.into_iter().enumerate().map(numbered).collect()
}
