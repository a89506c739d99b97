//! The backward (Bellman) pass: the value of every state, from those of the tallies.

use super::model::{BlockBuilder, Problem, RewardModel};
use crate::base::error::Error;
use crate::base::limits::{Held, Meter, Stage};
use crate::engine::graph::StateId;
use crate::math::linear::approximate::{self, quotient};
use crate::math::linear::{Block, Engine, Value};
use crate::math::number::{Int, Weight, cost, dot};

/// A kind of value: an exact [`Value`], or an integer that is rounded as the pass goes.
pub(crate) trait Domain: Clone {
    const STAGE: Stage;

    fn zero() -> Self;

    fn heap_bytes(&self) -> u64;

    /// The weighted sum, over a positive total.
    fn mean<'v>(
        terms: impl Iterator<Item = (Weight<'v>, &'v Self)> + Clone,
        total: &Int,
        meter: &Meter,
    ) -> Result<Self, Error>
    where
        Self: 'v;

    /// The values of a loop's members, from those of its exits.
    fn solve(block: &Block, exits: &[&Self], meter: &Meter) -> Result<Vec<Self>, Error>;
}

/// What each state is worth, if a unit of mass in each tally is worth this much.
///
/// Only the `wanted` states are solved, and all that they lead to must be wanted too.
pub(crate) fn values<V: Domain>(
    model: &RewardModel<'_>,
    tallies: Vec<V>,
    wanted: &dyn Fn(StateId) -> bool,
    memory: &mut Held,
) -> Result<Vec<V>, Error> {
    let Problem { graph, parts, meter } = model.problem;
    let stage = meter.enter(V::STAGE, Some(parts.blocks().states().len() as u64))?;
    let mut values = memory.room(model.layer_size())?;
    values.resize(graph.rows(), V::zero());
    values.extend(tallies);
    let mut set = |slot: &mut V, value: V| {
        *slot = value;
        if slot.heap_bytes() == 0 { Ok(()) } else { memory.add(slot.heap_bytes()) }
    };
    let (mut builder, mut rewards) = (BlockBuilder::new(model), Vec::new());
    for members in model.blocks().rev().filter(|members| wanted(members[0])) {
        if let [state] = *members {
            model.find_rewards(state, 0, &mut rewards);
            let onward =
                graph.onward(state).map(|(to, weight)| (weight, &values[model.slot(to, 0)]));
            let earned = rewards
                .iter()
                .map(|(to, weight)| (weight.into(), &values[model.recipient(*to, 0)]));
            let value = V::mean(onward.chain(earned), &graph.leaving(state), meter)?;
            set(&mut values[state], value)?;
        } else {
            let (block, exits) = builder.block(members)?;
            let exits: Vec<&V> = exits.iter().map(|&slot| &values[slot]).collect();
            for (&state, value) in members.iter().zip(V::solve(&block, &exits, meter)?) {
                set(&mut values[state], value)?;
            }
        }
        stage.advance(members.len());
    }
    for state in graph.ids().filter(|&state| model.absorbs(state) && wanted(state)) {
        let value = values[model.slot(state, 0)].clone();
        set(&mut values[state], value)?;
    }
    values.truncate(graph.rows());
    Ok(values)
}

/// The most by which the [`values`] in integers are off at any state.
///
/// A value is a mean of the values after it, so it has at most their error, and that of its own block.
pub(crate) fn backward_error(problem: Problem<'_>) -> u64 {
    approximate::ERROR * problem.parts.depth()
}

impl Domain for Value {
    const STAGE: Stage = Stage::Solving;

    fn zero() -> Self {
        Self::zero()
    }

    fn heap_bytes(&self) -> u64 {
        self.bytes()
    }

    fn mean<'v>(
        terms: impl Iterator<Item = (Weight<'v>, &'v Self)> + Clone,
        total: &Int,
        meter: &Meter,
    ) -> Result<Self, Error> {
        Self::mix(terms, total, meter)
    }

    fn solve(block: &Block, exits: &[&Self], meter: &Meter) -> Result<Vec<Self>, Error> {
        // Ties at 0 are common, and may lie in loops far too large to solve.
        if exits.iter().all(|value| value.numerators.is_empty()) {
            return Ok(vec![Self::zero(); block.size()]);
        }
        let words = exits.iter().map(|value| value.denominator.words() - 1).max();
        Engine::choose(block, words.unwrap_or(0), meter)?.right(exits, meter)
    }
}

impl Domain for Int {
    const STAGE: Stage = Stage::Enclosing;

    fn zero() -> Self {
        Self::ZERO
    }

    fn heap_bytes(&self) -> u64 {
        self.bytes() - cost::bytes(1)
    }

    #[inline]
    fn mean<'v>(
        terms: impl Iterator<Item = (Weight<'v>, &'v Self)> + Clone,
        total: &Int,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let mut work = 0;
        let sum = dot(terms.inspect(|(_, value)| work += 4 + value.words()));
        meter.spend(work)?;
        quotient(&sum, total, meter)
    }

    fn solve(block: &Block, exits: &[&Self], meter: &Meter) -> Result<Vec<Self>, Error> {
        approximate::right(block, &exits.iter().copied().cloned().collect::<Vec<_>>(), meter)
    }
}
