//! Runs the rules at a few positions, and finds the positions that they lead to.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;

use super::batch::{Batch, Leads};
use super::positions::{Ending, Link, Positions, Span, Table};
use super::program::LANES;
use crate::base::error::Error;
use crate::base::index::Id;
use crate::base::limits::{Held, Meter};
use crate::choice::menu::changed_rules;
use crate::engine::explore::{Admits, Explored, Key, Region, WORK_PER_LOOKUP, explore};
use crate::engine::graph::{self, StateId};
use crate::game::moves::{AsItIs, Moves, Target, Use};
use crate::game::turn::Turn;
use crate::game::{Game, check_level, heap_bytes, in_message};
use crate::math::number::float::Scaled;

/// The calls of the rules between two turns of the progress callback.
const CALLS_PER_REPORT: usize = 256;

const WORK_PER_CALL: u64 = 8;

pub(super) type DynGame<'a, S, O> = dyn Game<State = S, Outcome = O> + 'a;

/// What a tablebase needs of a state.
pub(super) trait State: Clone + Eq + Hash + Debug {}

impl<S: Clone + Eq + Hash + Debug> State for S {}

/// Where a position would be, and its hash.
pub(super) struct Address<'a, S> {
    pub(super) level: u64,
    table: Option<&'a Table<S>>,
    pub(super) key: Key,
    candidate: Option<StateId>,
}

impl<S: State> Address<'_, S> {
    /// Reads its slot, and starts to load the position that is there.
    #[inline]
    fn probe(&mut self) {
        self.candidate = self.table.and_then(|table| table.states.candidate(self.key));
    }

    /// `None` if the position is not known. It must have been probed.
    #[inline]
    pub(super) fn number(&self, position: &S) -> Option<usize> {
        let (Table { states, first }, id) = (self.table?, self.candidate?);
        Some(first + if states.is(id, position) { id } else { states.id(position)? }.index())
    }
}

/// It serves one thread.
pub(super) struct Reader<'a, S, O> {
    pub(super) game: &'a DynGame<'a, S, O>,
    pub(super) positions: &'a Positions<S>,
    pub(super) turn: Option<Box<dyn Turn<S, O> + 'a>>,
    pub(super) moves: Moves<S, O>,
    /// One for each of the moves' positions.
    pub(super) addresses: Vec<Address<'a, S>>,
    /// The higher level that was last looked up. Level 0 is never one.
    latest: (u64, Option<&'a Table<S>>),
    /// The outcomes that have been met, each with its place among the endings and its score.
    endings: BTreeMap<O, (usize, f64)>,
    calls: usize,
    memory: Held,
}

impl<'a, S: State, O: Clone + Ord + Debug> Reader<'a, S, O> {
    pub(super) fn new(
        game: &'a DynGame<'a, S, O>,
        positions: &'a Positions<S>,
        meter: &Meter,
    ) -> Self {
        let turn = positions.turn.as_ref().and_then(|graph| {
            let turn = game.whowins_turn()?;
            graph.showing_results.iter().for_each(|state| drop(turn.step(state)));
            Some(turn)
        });
        let (addresses, endings, memory) = (Vec::new(), BTreeMap::new(), meter.memory());
        Self {
            game,
            positions,
            turn,
            moves: Moves::new(positions.shape.is_folded),
            addresses,
            latest: (0, None),
            endings,
            calls: 0,
            memory,
        }
    }

    #[inline]
    fn add_moves(
        game: &DynGame<'_, S, O>,
        turn: Option<&dyn Turn<S, O>>,
        position: &S,
        moves: &mut Moves<S, O>,
    ) {
        match turn {
            Some(turn) => turn.moves(position, moves),
            None => moves.push(Use::WHOLE_STEP, game.step(position), AsItIs),
        }
    }

    /// The outcomes that one position's moves end in.
    pub(super) fn outcomes_at(&self, position: &S) -> impl Iterator<Item = O> + use<S, O> {
        let mut moves = Moves::new(false);
        Self::add_moves(self.game, self.turn.as_deref(), position, &mut moves);
        moves.outcomes.into_iter()
    }

    /// Runs the rules at these positions of one level. `played` hears of each, with the moves so far.
    #[inline]
    pub(super) fn play(
        &mut self,
        level: u64,
        states: &[S],
        meter: &Meter,
        mut played: impl FnMut(&S, &Moves<S, O>),
    ) -> Result<(), Error> {
        self.moves.clear();
        self.addresses.clear();
        let (own, mut probed) = ((level, self.positions.table(level)), 0);
        for position in states {
            Self::add_moves(self.game, self.turn.as_deref(), position, &mut self.moves);
            // The slots of the position before have loaded by now.
            self.addresses[probed..].iter_mut().for_each(Address::probe);
            probed = self.addresses.len();
            if self.moves.has_fault || !self.add_addresses(own) {
                return Err(self.fault(states, meter));
            }
            played(position, &self.moves);
        }
        self.addresses[probed..].iter_mut().for_each(Address::probe);
        let (calls, targets) =
            (states.len() * self.positions.shape.program.results, self.moves.targets.len() as u64);
        let heap = heap_bytes(&states[0]);
        self.memory
            .resize(targets * (size_of::<(Target, f64, S, Address<'_, S>)>() as u64 + heap))?;
        self.calls += calls;
        if self.calls >= CALLS_PER_REPORT {
            self.calls = 0;
            meter.report()?;
        }
        meter.spend(WORK_PER_CALL * calls as u64 + targets * (WORK_PER_LOOKUP + heap / 4))
    }

    /// Takes the new positions, whose slots then load while the rules run. False if a level is missing,
    /// or is below the `lowest`.
    fn add_addresses(&mut self, lowest: (u64, Option<&'a Table<S>>)) -> bool {
        let Self { game, positions, moves, addresses, latest, .. } = self;
        let first = addresses.len();
        for next in &moves.positions[first..] {
            let Some(level) = positions.level_of(*game, next).filter(|&level| level >= lowest.0)
            else {
                return false;
            };
            if level != lowest.0 && level != latest.0 {
                *latest = (level, positions.table(level));
            }
            let table = if level == lowest.0 { lowest.1 } else { latest.1 };
            addresses.push(Address { level, table, key: Key::of(next), candidate: None });
        }
        // Close together, their misses of the address cache overlap too.
        for Address { table, key, .. } in &addresses[first..] {
            table.inspect(|table| table.states.warm(*key));
        }
        true
    }

    /// Puts these positions of one span, [`LANES`] at most, in numbers.
    pub(super) fn read(
        &mut self,
        span: &Span,
        states: &[S],
        batch: &mut Batch,
        meter: &Meter,
    ) -> Result<(), Error> {
        debug_assert!(states.len() <= LANES);
        batch.ends.clear();
        self.play(span.level, states, meter, |_, moves| batch.ends.push(moves.list.len()))?;
        for (sign, position) in batch.signs.iter_mut().zip(states) {
            let mover = self.turn.as_ref().and_then(|turn| turn.mover(position));
            *sign = self.positions.shape.program.seats.sign(mover, self.positions.shape.aim);
        }
        std::mem::swap(&mut batch.moves, &mut self.moves.list);
        batch.branches.clear();
        let outcomes = std::mem::take(&mut self.moves.outcomes);
        let counts_pays = self.positions.shape.aim.counts_pays;
        let score = |outcome| if counts_pays { Some(0.0) } else { Some(self.ending(outcome)?.1) };
        let mut scores = outcomes.iter().map(score).collect::<Vec<_>>().into_iter();
        let mut positions = self.moves.positions.iter().zip(&self.addresses);
        for &(target, chance) in &self.moves.targets {
            let leads = match target {
                Target::Position { is_mirrored } => positions
                    .next()
                    .and_then(|(next, address)| address.number(next))
                    .filter(|&number| span.may_lead_to(number))
                    .map(|number| Leads::To(Link::new(number, is_mirrored))),
                Target::End => scores.next().flatten().map(Leads::ToScore),
                Target::Draw => Some(Leads::ToScore(0.0)),
            };
            let Some(leads) = leads else { return Err(self.fault(states, meter)) };
            batch.branches.push((leads, chance));
        }
        Ok(())
    }

    /// An outcome's place among the endings, and its score.
    pub(super) fn ending(&mut self, outcome: &O) -> Option<(usize, f64)> {
        if let Some(&known) = self.endings.get(outcome) {
            return Some(known);
        }
        let place = self.place_of(outcome)?;
        let score = Scaled::from(&self.positions.endings[place].score).to_f64();
        Some(*self.endings.entry(outcome.clone()).or_insert((place, score)))
    }

    fn place_of(&self, outcome: &O) -> Option<usize> {
        let compare = |ending: &Ending<S>| {
            self.outcomes_at(&ending.position)
                .nth(ending.place)
                .map_or(Ordering::Less, |other| other.cmp(outcome))
        };
        self.positions.endings.binary_search_by(compare).ok()
    }

    /// What is wrong at one of these positions, which the game's own steps tell.
    #[cold]
    pub(super) fn fault(&self, states: &[S], meter: &Meter) -> Error {
        let (Self { game, positions, turn, .. }, start) = (self, self.game.start());
        let is_position =
            |state: &S| turn.as_ref().is_none_or(|turn| turn.join(state, &start) == *state);
        let is_complete = !positions.shape.spans.is_empty();
        let is_known = |from: &S, next: &S| {
            let [from, next] =
                [from, next].map(|own| positions.find(*game, own).map(Link::position));
            from.zip(next)
                .is_some_and(|(from, next)| positions.shape.span_of(from).may_lead_to(next))
        };
        let check = |position: &S| {
            let (starts, is_beyond) = (&mut std::iter::once(position.clone()), |state: &S| {
                state != position && is_position(state)
            });
            let region = Region { starts, boundary: Some(&is_beyond), admits: Admits::Choices };
            let Explored { states, outcomes, recorded, .. } = explore(*game, region, meter)?;
            let has_scores = is_complete && !positions.shape.aim.counts_pays;
            let is_new = |&(_, ending): &_| matches!(ending, graph::Ending::Outcome(own) if self.place_of(&outcomes[own]).is_none());
            if has_scores && recorded.rows.endings().iter().any(is_new) {
                return Err(changed_rules(in_message(*game, position)));
            }
            let (level, (options, _memory)) =
                (positions.level_of(*game, position).unwrap_or(0), recorded.into_options());
            for (from, state) in options.state_ids().zip(states.list()) {
                for next in options.edges(from).iter().map(|edge| &states.list()[edge.target]) {
                    if positions.has_levels {
                        check_level(*game, state, level, next)?;
                    }
                    if is_complete && is_position(next) && !is_known(position, next) {
                        return Err(changed_rules(in_message(*game, state)));
                    }
                }
            }
            Ok(())
        };
        states
            .iter()
            .try_for_each(check)
            .err()
            .unwrap_or_else(|| changed_rules(in_message(*game, &states[0])))
    }
}
