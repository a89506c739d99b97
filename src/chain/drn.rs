//! A chain in the explicit format of the Storm model checker.

use std::fmt::{Formatter, Result};

use super::Chain;
use crate::game::Game;
use crate::graph::{Ending, START};
use crate::text::one_line;

pub(super) fn write<G: Game>(chain: &Chain<G>, f: &mut Formatter<'_>) -> Result {
    let graph = &chain.model.graph;
    // The game's words appear only in comments, so they cannot change the model.
    for (number, label) in chain.model.labels.iter().enumerate() {
        writeln!(f, "// o{number}: {}", one_line(label))?;
    }
    writeln!(f, "@type: DTMC\n@parameters\n\n@reward_models\nsteps")?;
    writeln!(f, "@nr_states\n{0}\n@nr_choices\n{0}\n@model", graph.states())?;
    for state in graph.state_ids() {
        let ending = graph.ending(state);
        writeln!(f, "// {state}: {}", one_line(&chain.describe(state)))?;
        write!(
            f,
            "state {state} [{}]{}",
            u8::from(ending.is_none()),
            if state == START { " init" } else { "" }
        )?;
        match ending {
            Some(Ending::Outcome(number)) => write!(f, " end o{number}")?,
            Some(Ending::Draw) => write!(f, " end draw")?,
            None => {}
        }
        writeln!(f, "\n\taction 0")?;
        if ending.is_some() {
            writeln!(f, "\t\t{state} : 1")?;
        }
        for (target, chance) in chain.branches(state) {
            writeln!(f, "\t\t{target} : {chance}")?;
        }
    }
    Ok(())
}
