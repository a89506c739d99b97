//! A game's rules by the numbers of its positions, so that the passes over them are compiled once.

use std::fmt::Debug;
use std::ops::Range;

use super::batch::Batch;
use super::exact::Subarena;
use super::explore::SyncGame;
use super::fields::Fields;
use super::jobs::pieces;
use super::positions::{Link, Positions, Shape};
use super::program::LANES;
use super::reader::{Reader, State};
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::game::in_message;

/// Takes a batch, with the numbers of its positions.
pub(super) type Visit<'a> = &'a mut dyn FnMut(Range<usize>, &mut Batch) -> Result<(), Error>;

pub(super) trait Rules: Sync {
    fn shape(&self) -> &Shape;

    /// Reads these positions of one span, batch by batch. With an `order` of the span's positions,
    /// they are counted in that.
    fn read(
        &self,
        positions: Range<usize>,
        order: Option<&[u32]>,
        meter: &Meter,
        visit: Visit<'_>,
    ) -> Result<(), Error>;

    /// Hashes every so many of these positions of one span.
    fn fields(&self, positions: Range<usize>, every: usize, visit: &mut dyn FnMut(&Fields));

    /// The values of a [`Subarena`]'s members.
    fn solve_exactly(
        &self,
        first: usize,
        members: &[u32],
        value: &dyn Fn(Link) -> f64,
        digits: u32,
        meter: &Meter,
    ) -> Result<Vec<f64>, Error>;

    /// Why a position has no value.
    fn fault(&self, position: usize, meter: &Meter) -> Error;

    fn words(&self, position: usize) -> String;
}

pub(super) struct Numbered<'a, S, O> {
    pub(super) game: &'a SyncGame<'a, S, O>,
    pub(super) positions: &'a Positions<S>,
}

impl<S: State + Sync, O: Clone + Ord + Debug> Rules for Numbered<'_, S, O> {
    fn shape(&self) -> &Shape {
        &self.positions.shape
    }

    fn read(
        &self,
        positions: Range<usize>,
        order: Option<&[u32]>,
        meter: &Meter,
        visit: Visit<'_>,
    ) -> Result<(), Error> {
        let (mut reader, mut batch, mut memory) =
            (Reader::new(self.game, self.positions, meter), Batch::new(), meter.memory());
        let span = self.shape().span_of(positions.start);
        let (table, first, mut states) =
            (self.positions.table_of(span), span.numbers.start, Vec::new());
        let ordered = |number| order.map_or(number, |order| first + order[number - first] as usize);
        pieces(positions, LANES).try_for_each(|numbers| {
            states.clear();
            states.extend(numbers.clone().map(|number| table.state(ordered(number)).into_owned()));
            reader.read(span, &states, &mut batch, meter)?;
            visit(numbers, &mut batch)?;
            memory.resize(batch.bytes())
        })
    }

    fn fields(&self, positions: Range<usize>, every: usize, visit: &mut dyn FnMut(&Fields)) {
        let table = self.positions.table_of(self.shape().span_of(positions.start));
        let mut fields = Fields::default();
        for number in positions.step_by(every) {
            fields.count = 0;
            table.state(number).as_ref().hash(&mut fields);
            visit(&fields);
        }
    }

    fn solve_exactly(
        &self,
        first: usize,
        members: &[u32],
        value: &dyn Fn(Link) -> f64,
        digits: u32,
        meter: &Meter,
    ) -> Result<Vec<f64>, Error> {
        Subarena::new(
            &mut Reader::new(self.game, self.positions, meter),
            first,
            members,
            value,
            meter,
        )?
        .values(digits, meter)
    }

    fn fault(&self, position: usize, meter: &Meter) -> Error {
        Reader::new(self.game, self.positions, meter)
            .fault(&[self.positions.state(position).into_owned()], meter)
    }

    fn words(&self, position: usize) -> String {
        in_message(self.game, &self.positions.state(position))
    }
}

/// Where a value with this error is not finite.
#[cold]
pub(super) fn no_value(rules: &dyn Rules, position: usize, error: f64, meter: &Meter) -> Error {
    if error.is_finite() { rules.fault(position, meter) } else { too_large(rules, position) }
}

#[cold]
pub(super) fn too_large(rules: &dyn Rules, position: usize) -> Error {
    let state = rules.words(position);
    Error::question(format!(
        "the values at state {state} are too large for a tablebase's floats; scale the pays or scores down"
    ))
}
