//! The forward pass in integers that are rounded as it goes, with an error that is bounded beforehand.
//!
//! A caller that wants `b` bits scales its mass by `2^b`, and by the error's bound.

use super::model::{BlockBuilder, Problem, RewardModel};
use crate::base::error::Error;
use crate::base::limits::Stage;
use crate::engine::graph::StateId;
use crate::math::linear::approximate::{self, quotient};
use crate::math::number::{Int, Weight, cost};

/// The most mass that [`approximate_tallies`] gains or loses in all, with one reward a state at most.
///
/// Each edge and reward rounds once, and each loop once more. A unit that is lost is missing from the
/// tallies with all that it would have gathered on its way, which without rewards is just itself.
pub(crate) fn forward_error(problem: Problem<'_>) -> u64 {
    (problem.graph.edges().len() + 2 * problem.graph.rows()) as u64
}

/// What reaches each tally from this mass at this state.
pub(crate) fn approximate_tallies(
    model: &RewardModel<'_>,
    from: StateId,
    mass: Int,
) -> Result<Vec<Int>, Error> {
    let Problem { graph, parts, meter } = model.problem;
    let stage = meter.enter(Stage::Enclosing, Some(parts.blocks().states().len() as u64))?;
    let (mut memory, words) = (meter.memory(), mass.words());
    let mut masses = memory.filled(model.layer_size(), Int::ZERO)?;
    // Only the states that play has reached and not yet left hold a mass.
    let (mut holders, mut held) = (1, meter.memory());
    masses[model.slot(from, 0)] = mass;
    let (mut builder, mut rewards) = (BlockBuilder::new(model), Vec::new());
    for members in model.blocks() {
        stage.advance(members.len());
        let holding = members.iter().filter(|&&state| !masses[state].is_zero()).count();
        if holding == 0 {
            continue;
        }
        holders -= holding;
        let mut add = |to: &mut Int, mass: Int| {
            holders -= usize::from(!to.is_zero());
            *to += mass;
            holders += usize::from(!to.is_zero());
            if words > 2 {
                held.resize(cost::bytes(words).saturating_mul(holders as u64))
            } else {
                Ok(())
            }
        };
        if let [state] = *members {
            let (mass, leaving) = (std::mem::take(&mut masses[state]), graph.leaving(state));
            let share = |weight: Weight<'_>| quotient(&weight.times(&mass), &leaving, meter);
            for (target, weight) in graph.onward(state) {
                add(&mut masses[model.slot(target, 0)], share(weight)?)?;
            }
            model.find_rewards(state, 0, &mut rewards);
            for (recipient, weight) in &rewards {
                add(&mut masses[model.recipient(*recipient, 0)], share(weight.into())?)?;
            }
        } else {
            let (block, exits) = builder.block(members)?;
            let inflow: Vec<_> =
                members.iter().map(|&state| std::mem::take(&mut masses[state])).collect();
            for (slot, mass) in exits.into_iter().zip(approximate::left(&block, &inflow, meter)?) {
                add(&mut masses[slot], mass)?;
            }
        }
    }
    Ok(masses.split_off(graph.rows()))
}
