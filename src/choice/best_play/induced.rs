//! The game of pure chance that a policy leaves, and what its states are worth.

use std::borrow::Borrow;

use super::FIRST_DIGITS;
use super::objective::Objective;
use super::profile::Profile;
use super::scope::Scope;
use crate::answer::{Interval, Precision};
use crate::base::error::Error;
use crate::base::index::Id;
use crate::base::limits::{Held, Meter};
use crate::engine::graph::{Class, Decomposition, Ending, Graph, OptionId, StateId};
use crate::engine::passes::{self, Problem, Recipient, RewardModel, Tally};
use crate::math::linear::{Column, Value};
use crate::math::matrix::Matrix;
use crate::math::number::{Fraction, Int, cost, dot};

/// The tallies of a pass.
const SPENT: usize = 0;
const GAINED: usize = 1;

/// Values here are in amounts: times the rewards' scale.
pub(crate) struct InducedChain {
    /// It has the objective's extra state too.
    pub(crate) graph: Graph,
    /// A state that gains has one edge here.
    gains: Matrix<StateId, Tally>,
    parts: Decomposition,
    memory: Held,
}

/// Values times a `unit`, rounded.
pub(crate) struct Enclosure {
    values: Vec<Int>,
    pub(crate) unit: Int,
    /// It bounds the error of a value, of an option's worth, and of the difference between two.
    pub(crate) error: u64,
    memory: Held,
}

impl InducedChain {
    pub(super) fn new(
        objective: Objective<'_>,
        scope: &Scope,
        policy: &[OptionId],
    ) -> Result<Self, Error> {
        let rows = &objective.options.rows;
        let edges = policy.iter().map(|&option| rows.row(option).len().max(1)).sum();
        Self::of_rows(objective, edges, |state, graph, memory| {
            let taken = scope.flaw(state).is_none().then_some(policy[state]);
            graph.push_as_is(objective.edges(taken), memory).map(|()| objective.gain(taken))
        })
    }

    /// The chain that mixes leave.
    pub(crate) fn mixed(objective: Objective<'_>, profile: &Profile) -> Result<Self, Error> {
        let mut row = Vec::new();
        Self::of_rows(objective, 0, |state, graph, memory| {
            let taken = profile.taken(objective.options, state, None);
            let mut options = taken.clone().map(|(option, _)| option);
            if let (only, None) = (options.next(), options.next()) {
                return graph
                    .push_as_is(objective.edges(only), memory)
                    .map(|()| objective.gain(only));
            }
            let gain = objective.blend(taken, &mut row)?;
            graph
                .push_as_is(row.iter().map(|(to, weight)| (*to, weight.into())), memory)
                .map(|()| gain)
        })
    }

    /// `push_row` adds a state's row to the graph, and gives its gain.
    fn of_rows(
        objective: Objective<'_>,
        edges: usize,
        mut push_row: impl FnMut(StateId, &mut Graph, &mut Held) -> Result<Int, Error>,
    ) -> Result<Self, Error> {
        let (Objective { options, meter, .. }, mut memory) = (objective, objective.meter.memory());
        let mut graph = Graph::with_room(options.states() + 1, edges, &mut memory)?;
        let mut gains = Matrix::with_room(options.states() + 1, 0, &mut memory)?;
        for state in options.state_ids() {
            let gain = push_row(state, &mut graph, &mut memory)?;
            meter.spend(10 + 4 * graph.row(state).len() as u64)?;
            let gain = (!gain.is_zero()).then(|| (Tally::new(GAINED), (&gain).into()));
            gains.push_row(gain, &mut memory)?;
        }
        graph.push_ending(Ending::Draw, &mut memory)?;
        gains.close_row(&mut memory)?;
        let parts = Decomposition::new(&graph, graph.rows(), &mut memory, meter)?;
        Ok(Self { graph, gains, parts, memory })
    }

    /// An enclosure of every value, to the digits that every answer has at first.
    pub(crate) fn enclose_first(&self, objective: Objective<'_>) -> Result<Enclosure, Error> {
        let unit = objective.unit(FIRST_DIGITS, self.error(objective.meter))?;
        self.enclose(unit, |_| true, objective.meter)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.memory.bytes()
    }

    pub(super) fn gain(&self, state: StateId) -> Int {
        self.gains.total(state)
    }

    pub(super) fn bottom_components(&self) -> impl Iterator<Item = &[StateId]> {
        self.parts.bottom_components()
    }

    /// Whether nothing more can be gained, since the game is over or will never be.
    pub(super) fn is_absorbed(&self, state: StateId) -> bool {
        self.parts.class(state) != Class::Transient
    }

    /// The scores that a play can have, if it visits just these states and is played for scores.
    pub(crate) fn scores<'a>(&'a self, reached: &'a [bool]) -> impl Iterator<Item = Int> + Clone {
        let is_last = move |&state: &StateId| match self.parts.class(state) {
            Class::Transient => {
                self.graph.targets(state).all(|target| self.parts.class(target) == Class::Absorbing)
            }
            Class::Endless | Class::Bottom => true,
            Class::Absorbing => false,
        };
        self.graph
            .ids()
            .filter(|&state| reached[state])
            .filter(is_last)
            .map(|state| self.gain(state))
    }

    /// The [`error`](Enclosure::error) of every enclosure.
    pub(crate) fn error(&self, meter: &Meter) -> u64 {
        2 * passes::backward_error(self.problem(meter)) + 1
    }

    /// Only the `wanted` states are solved, and all that they lead to must be wanted too.
    pub(crate) fn enclose(
        &self,
        unit: Int,
        wanted: impl Fn(StateId) -> bool,
        meter: &Meter,
    ) -> Result<Enclosure, Error> {
        let (tallies, mut memory) = (vec![Int::ZERO, unit.clone()], meter.memory());
        let values =
            self.pass(meter, |model| passes::values(model, tallies, &wanted, &mut memory))?;
        Ok(Enclosure { values, unit, error: self.error(meter), memory })
    }

    /// An enclosure of every value, at a unit that is raised for as long as that brings tiny values to
    /// light. Options cannot be told apart where the values themselves are lost in the error.
    pub(super) fn enclose_all(
        &self,
        objective: Objective<'_>,
        unit: Int,
    ) -> Result<Enclosure, Error> {
        const VISIBLE_BITS: usize = 4;
        const GOOD_BITS: usize = 40;
        let (meter, mut memory) = (objective.meter, objective.meter.memory());
        let mut enclosure = self.enclose(unit, |_| true, meter)?;
        let has_fewer = |bits, enclosure: &Enclosure, state: StateId| {
            enclosure.values[state].bits() < bits + enclosure.error.ilog2() as usize
        };
        let choosers = objective
            .options
            .state_ids()
            .filter(|&state| objective.options.of(state).len() > 1 && !self.is_absorbed(state));
        if !choosers.clone().any(|state| has_fewer(VISIBLE_BITS, &enclosure, state)) {
            return Ok(enclosure);
        }
        meter.spend(4 * self.graph.words())?;
        let mut may_gain = memory.filled(self.graph.rows(), false)?;
        for members in self.parts.blocks().iter().rev() {
            let gains = |&state: &StateId| {
                !self.gains.row(state).is_empty()
                    || self.graph.targets(state).any(|to| may_gain[to])
            };
            let gains = members.iter().any(gains);
            for &state in members {
                may_gain[state] = gains;
            }
        }
        let tiny = |bits, enclosure: &Enclosure| {
            choosers
                .clone()
                .filter(|&state| may_gain[state] && has_fewer(bits, enclosure, state))
                .count()
        };
        let mut count =
            if tiny(VISIBLE_BITS, &enclosure) > 0 { tiny(GOOD_BITS, &enclosure) } else { 0 };
        while count > 0 {
            let unit = &enclosure.unit << enclosure.unit.bits().max(64);
            match meter.attempt(meter.work_left() / 2, || self.enclose(unit, |_| true, meter))? {
                Some(closer) if tiny(GOOD_BITS, &closer) < count => {
                    (count, enclosure) = (tiny(GOOD_BITS, &closer), closer);
                }
                _ => break,
            }
        }
        Ok(enclosure)
    }

    /// As [`enclose`](Self::enclose), but exact.
    pub(crate) fn values(
        &self,
        wanted: impl Fn(StateId) -> bool,
        memory: &mut Held,
        meter: &Meter,
    ) -> Result<Vec<Value>, Error> {
        let tallies = vec![Value::zero(), Value::whole(Column::default(), Int::ONE)];
        self.pass(meter, |model| passes::values(model, tallies, &wanted, memory))
    }

    /// One exact value, by a forward pass, which keeps far fewer long numbers than [`values`](Self::values).
    pub(crate) fn value(&self, state: StateId, meter: &Meter) -> Result<Fraction, Error> {
        self.pass(meter, |model| Ok(passes::tallies(model, state)?.swap_remove(GAINED)))
    }

    fn problem<'a>(&'a self, meter: &'a Meter) -> Problem<'a> {
        Problem { graph: &self.graph, parts: &self.parts, meter }
    }

    fn pass<T>(
        &self,
        meter: &Meter,
        pass: impl FnOnce(&RewardModel<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let rewards = |state, _, rewards: &mut Vec<_>| {
            for (tally, gain) in self.gains.weighted(state) {
                rewards.push((Recipient::Tally(tally), gain.to_big()));
            }
        };
        let absorbing = |state| self.is_absorbed(state).then_some(Tally::new(SPENT));
        pass(&RewardModel::new(self.problem(meter), 2, &absorbing)?.with_rewards(&rewards))
    }
}

impl Enclosure {
    /// These states' values over a scale, to so many digits. If this is too coarse for that, its chain
    /// encloses them again.
    pub(crate) fn intervals<C: Borrow<InducedChain>>(
        &self,
        states: &[StateId],
        (scale, digits): (&Int, u32),
        chain: impl FnOnce() -> Result<C, Error>,
        meter: &Meter,
    ) -> Result<Vec<Interval>, Error> {
        let precision = Precision::new(digits, self.error, states.len(), meter)?;
        let (unit, mut memory) = (precision.unit_over(scale), meter.memory());
        let closer = if unit > self.unit {
            let chain = chain()?;
            let reached =
                chain.borrow().graph.reach(&mut states.iter().copied(), &mut memory, meter)?;
            Some(chain.borrow().enclose(unit, |state| reached[state], meter)?)
        } else {
            None
        };
        let enclosure = closer.as_ref().unwrap_or(self);
        let unit = &enclosure.unit * scale;
        states
            .iter()
            .map(|&state| precision.interval(enclosure.value(state), &unit, meter))
            .collect()
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.memory.bytes()
    }

    pub(crate) fn value(&self, state: StateId) -> &Int {
        &self.values[state]
    }

    /// What an option is worth above its state's value, if it is taken once and the policy is followed
    /// from then on. This gives that times the option's total weight, and the total.
    pub(crate) fn advantage(
        &self,
        objective: Objective<'_>,
        state: StateId,
        option: Option<OptionId>,
    ) -> Result<(Int, Int), Error> {
        let (gain, total, edges) =
            (objective.gain(option), objective.total(option), objective.edges(option));
        let words = edges.clone().count() as u64 * total.words() + gain.words();
        objective.meter.spend(cost::product(2 * words, self.unit.words()))?;
        let (onward, less) =
            (edges.map(|(target, weight)| (weight, &self.values[target])), -&total);
        let own = [((&gain).into(), &self.unit), ((&less).into(), &self.values[state])];
        Ok((dot(onward.chain(own)), total))
    }

    /// The same, but 0 where the error leaves its sign in doubt.
    pub(super) fn sure_advantage(
        &self,
        objective: Objective<'_>,
        state: StateId,
        option: Option<OptionId>,
    ) -> Result<(Int, Int), Error> {
        let (advantage, total) = self.advantage(objective, state, option)?;
        let is_sure = advantage.abs() > total.abs() * self.error;
        Ok((if is_sure { advantage } else { Int::ZERO }, total))
    }
}
