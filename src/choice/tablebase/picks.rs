//! The option that secures its chooser's end, at every state of the turns of a few positions.

use std::fmt::Debug;

use super::batch::Batch;
use super::positions::Link;
use super::program::LANES;
use super::reader::{Reader, State};
use super::rounding::Magnitudes;
use super::values::{Point, TablebaseValues};
use crate::base::error::Error;
use crate::base::index::Id;
use crate::base::limits::{Held, Meter};
use crate::engine::graph::{Ending, Options, StateId};
use crate::game::Role;

/// Those of exact positions mean nothing, since values alone do not say what to do there.
pub(super) struct Picker<'a, S, O> {
    pub(super) reader: Reader<'a, S, O>,
    values: &'a TablebaseValues,
    /// The latest positions.
    pub(super) states: Vec<S>,
    pub(super) batch: Batch,
    /// For each state of the turn, a place among its options.
    in_turn: Vec<[u32; LANES]>,
    /// For each result, a place among its moves.
    after: Vec<[u32; LANES]>,
    memory: Held,
}

/// The end that a player is sure of.
pub(super) fn own_end(seeks_most: bool) -> Point {
    if seeks_most { Point::Low } else { Point::High }
}

/// The result whose step follows at this state of a turn, if nobody chooses before that.
pub(super) fn result_at(options: &Options, state: StateId) -> Option<usize> {
    if options.player(state).is_some() {
        return None;
    }
    let Ending::Outcome(result) = options.rows.ending(options.first(state))? else { return None };
    Some(result.index())
}

impl<'a, S: State, O: Clone + Ord + Debug> Picker<'a, S, O> {
    pub(super) fn new(
        reader: Reader<'a, S, O>,
        values: &'a TablebaseValues,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let (positions, mut memory) = (reader.positions, meter.memory());
        let in_turn = memory.filled(positions.states_per_turn(), [0; LANES])?;
        let after = memory.filled(positions.shape.program.results, [0; LANES])?;
        Ok(Self { reader, values, states: Vec::new(), batch: Batch::new(), in_turn, after, memory })
    }

    /// Takes [`LANES`] positions at most, of one span.
    pub(super) fn run(&mut self, links: &[Link], meter: &Meter) -> Result<(), Error> {
        let (game, positions, before) =
            (self.reader.game, self.reader.positions, self.batch.bytes());
        let (shape, values) = (&positions.shape, self.values);
        self.states.clear();
        self.states.extend(links.iter().map(|&link| positions.linked(game, link)));
        self.reader.read(
            shape.span_of(links[0].position()),
            &self.states,
            &mut self.batch,
            meter,
        )?;
        for seeks_most in [true, false] {
            if shape
                .survey
                .players(Role::Chooses)
                .all(|player| shape.aim.seeks_most(player) != seeks_most)
            {
                continue;
            }
            let value = |link| values.at(own_end(seeks_most), link);
            let (outputs, _) = self.batch.evaluate(&shape.program, shape.aim, value, meter)?;
            if !outputs[..links.len()].iter().all(|output| output.is_finite()) {
                return Err(self.reader.fault(&self.states, meter));
            }
            meter.spend(shape.program.work() * links.len() as u64)?;
            self.pick_in_turn(seeks_most);
            self.pick_after(seeks_most);
        }
        self.memory.add(self.batch.bytes().saturating_sub(before))
    }

    /// The place of the pick at a state of the turn, among its options or its result's moves.
    #[inline]
    pub(super) fn pick(&self, lane: usize, state: StateId) -> usize {
        let turn = self.reader.positions.turn.as_ref();
        match turn.map_or(Some(0), |graph| result_at(&graph.options, state)) {
            Some(result) => self.after[result][lane] as usize,
            None => self.in_turn[state][lane] as usize,
        }
    }

    /// This and the next take the first of the best options, wherever this side chooses.
    #[allow(clippy::float_cmp, reason = "a choice's value is a copy of an option's")]
    fn pick_in_turn(&mut self, seeks_most: bool) {
        let (Some(graph), Some(turn)) = (&self.reader.positions.turn, &self.reader.turn) else {
            return;
        };
        let (shape, slots) = (&self.reader.positions.shape, &self.batch.slots);
        let movers: Vec<_> = self.states.iter().map(|position| turn.mover(position)).collect();
        for state in graph.options.state_ids() {
            let Some(named) = graph.options.player(state) else { continue };
            let (best, options) =
                (&slots[graph.slots.of_state[state] as usize].0, graph.options.of(state));
            let mut picks = [0u64; LANES];
            for (place, option) in options.enumerate().rev() {
                let worths = &slots[graph.slots.of_option[option] as usize].0;
                for ((pick, worth), best) in picks.iter_mut().zip(worths).zip(best) {
                    *pick = if worth == best { place as u64 } else { *pick };
                }
            }
            for ((own, pick), &mover) in self.in_turn[state].iter_mut().zip(picks).zip(&movers) {
                if shape.aim.seeks_most(shape.program.seats.player(named, mover)) == seeks_most {
                    *own = pick as u32;
                }
            }
        }
    }

    fn pick_after(&mut self, seeks_most: bool) {
        let (aim, sign) = (self.reader.positions.shape.aim, if seeks_most { -1.0 } else { 1.0 });
        for lane in 0..self.states.len() {
            for moves in self.batch.moves_of(lane).chunk_by(|a, b| a.result == b.result) {
                let cost = |place: usize| {
                    sign * self.batch.worth(&moves[place], aim, &mut Magnitudes::default())
                };
                let pick = match moves[0].player {
                    None => 0,
                    Some(player) if aim.seeks_most(player) != seeks_most => continue,
                    Some(_) => {
                        (0..moves.len()).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(0)
                    }
                };
                self.after[moves[0].result as usize][lane] = pick as u32;
            }
        }
    }
}
