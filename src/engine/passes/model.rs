//! A Markov reward model: a graph, with what a question wants counted on it.

use crate::base::error::Error;
use crate::base::index::{Id, id_type};
use crate::base::limits::{Held, Meter};
use crate::engine::graph::{Decomposition, Graph, StateId};
use crate::math::linear::{Block, Exit, Member};
use crate::math::number::Int;

/// What every pass works on.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) parts: &'a Decomposition,
    pub(crate) meter: &'a Meter,
}

id_type! {
    /// One of the sums that a question wants.
    pub(crate) Tally
}

id_type! {
    /// A place where mass gathers: each state and then each tally, layer after layer.
    pub(super) Slot
}

/// Where a reward goes.
#[derive(Clone, Copy)]
pub(crate) enum Recipient {
    Tally(Tally),
    /// From the first layer, this state in the second.
    NextLayer(StateId),
}

/// Lists a state's rewards in a layer. A reward is an extra edge that takes a copy of the mass passing
/// through, so its weight, of either sign, is not part of the state's total.
type Rewards<'a> = &'a dyn Fn(StateId, usize, &mut Vec<(Recipient, Int)>);

/// Mass flows along the graph's edges until it enters a state that absorbs it into a tally.
pub(crate) struct RewardModel<'a> {
    pub(super) problem: Problem<'a>,
    /// Where the mass that enters each state gathers, in the first layer.
    slots: Vec<Slot>,
    pub(super) tallies: usize,
    pub(super) layers: usize,
    rewards: Option<Rewards<'a>>,
    _memory: Held,
}

impl<'a> RewardModel<'a> {
    /// `absorbing` must give a tally to every state that is not transient, and to all of a block or none.
    pub(crate) fn new(
        problem: Problem<'a>,
        tallies: usize,
        absorbing: &dyn Fn(StateId) -> Option<Tally>,
    ) -> Result<Self, Error> {
        let (states, mut memory) = (problem.graph.rows(), problem.meter.memory());
        problem.meter.spend(2 * states as u64)?;
        let slot = |state: StateId| {
            Slot::new(absorbing(state).map_or(state.index(), |tally| states + tally.index()))
        };
        let slots = memory.collect(problem.graph.ids().map(slot))?;
        Ok(Self { problem, slots, tallies, layers: 1, rewards: None, _memory: memory })
    }

    pub(crate) fn with_rewards(self, rewards: Rewards<'a>) -> Self {
        Self { rewards: Some(rewards), ..self }
    }

    /// Adds a copy of the graph, which the first one's rewards may feed. Only the exact forward pass takes it.
    pub(crate) fn with_second_layer(self) -> Self {
        Self { layers: 2, ..self }
    }

    #[inline]
    pub(super) fn layer_size(&self) -> usize {
        self.slots.len() + self.tallies
    }

    #[inline]
    pub(super) fn slot(&self, state: StateId, layer: usize) -> Slot {
        Slot::new(self.slots[state].index() + layer * self.layer_size())
    }

    #[inline]
    pub(super) fn recipient(&self, recipient: Recipient, layer: usize) -> Slot {
        match recipient {
            Recipient::Tally(tally) => {
                Slot::new(self.slots.len() + tally.index() + layer * self.layer_size())
            }
            Recipient::NextLayer(state) => self.slot(state, layer + 1),
        }
    }

    /// The blocks through which mass flows, each before all that it leads to.
    pub(super) fn blocks(&self) -> impl DoubleEndedIterator<Item = &'a [StateId]> + Clone {
        self.problem.parts.blocks().iter().filter(|members| !self.absorbs(members[0]))
    }

    #[inline]
    pub(super) fn absorbs(&self, state: StateId) -> bool {
        self.slots[state].index() != state.index()
    }

    /// Replaces `found` by a state's rewards.
    #[inline]
    pub(super) fn find_rewards(
        &self,
        state: StateId,
        layer: usize,
        found: &mut Vec<(Recipient, Int)>,
    ) {
        if let Some(rewards) = self.rewards {
            found.clear();
            rewards(state, layer, found);
            found.retain(|(_, weight)| !weight.is_zero());
        }
    }
}

#[derive(Clone, Copy)]
enum Number {
    None,
    Member(Member),
    Exit(Exit),
}

/// Writes down the equations of a model's blocks.
pub(super) struct BlockBuilder<'n> {
    model: &'n RewardModel<'n>,
    /// Each slot's number in the current block. It is empty until the first one.
    numbers: Vec<Number>,
    rewards: Vec<(Recipient, Int)>,
    memory: Held,
}

impl<'n> BlockBuilder<'n> {
    pub(super) fn new(model: &'n RewardModel<'n>) -> Self {
        Self {
            model,
            numbers: Vec::new(),
            rewards: Vec::new(),
            memory: model.problem.meter.memory(),
        }
    }

    /// The equations of these states, which must be in rising order, and the slot of each exit.
    pub(super) fn block(&mut self, members: &[StateId]) -> Result<(Block, Vec<Slot>), Error> {
        let Self { model, numbers, rewards, .. } = self;
        let Problem { graph, meter, .. } = model.problem;
        if numbers.is_empty() {
            *numbers = self.memory.filled(model.layers * model.layer_size(), Number::None)?;
        }
        let own_slots =
            || (0..model.layers).flat_map(|layer| members.iter().map(move |&state| (state, layer)));
        for (place, (state, layer)) in own_slots().enumerate() {
            numbers[model.slot(state, layer)] = Number::Member(Member::new(place % members.len()));
        }
        let mut exits = Vec::new();
        let mut number = |slot: Slot| {
            if let Number::None = numbers[slot] {
                numbers[slot] = Number::Exit(Exit::new(exits.len()));
                exits.push(slot);
            }
            numbers[slot]
        };
        let edges = members.iter().map(|&state| graph.row(state).len()).sum();
        let mut block = Block::with_room(model.layers, members.len(), edges, meter)?;
        let Block { diagonal, inner, carry, outward, memory, .. } = &mut block;
        for (state, layer) in own_slots() {
            meter.spend(20 + 10 * graph.row(state).len() as u64)?;
            for (target, weight) in graph.onward(state) {
                match number(model.slot(target, layer)) {
                    Number::Exit(exit) => outward[layer].push(exit, weight, memory)?,
                    Number::Member(member) if layer == 0 => inner.push(member, weight, memory)?,
                    Number::Member(_) | Number::None => {}
                }
            }
            model.find_rewards(state, layer, rewards);
            for (recipient, weight) in &*rewards {
                match (number(model.recipient(*recipient, layer)), carry.as_mut()) {
                    (Number::Exit(exit), _) => outward[layer].push(exit, weight.into(), memory)?,
                    (Number::Member(member), Some(carry)) => {
                        carry.push(member, weight.into(), memory)?;
                    }
                    (Number::Member(_) | Number::None, _) => {}
                }
            }
            outward[layer].close_row(memory)?;
            if layer == 0 {
                diagonal.push(graph.leaving(state));
                carry
                    .iter_mut()
                    .chain([&mut *inner])
                    .try_for_each(|rows| rows.close_row(memory))?;
            }
        }
        block.exits = exits.len();
        for slot in
            own_slots().map(|(state, layer)| model.slot(state, layer)).chain(exits.iter().copied())
        {
            numbers[slot] = Number::None;
        }
        Ok((block, exits))
    }
}
