//! Compares options with their states' values: by intervals, by the graph, and at last exactly.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;

use super::contest::Contest;
use super::play::{Enclosure, Play};
use super::twins::Twins;
use crate::error::Error;
use crate::graph::{OptionId, StateId};
use crate::limits::Held;
use crate::linear::{Column, Value};
use crate::number::Weight;
use crate::number::cost::Integer;
use crate::number::float::Scaled;

/// Each closer look has this many times the bits, and the exact try before it this many times the
/// work so far. So neither way can cost much more than the other would have.
const GROWTH: u64 = 4;

/// Something that a state could do instead: take an option, or stall for ever (`None`).
#[derive(Clone, Copy)]
pub(super) struct Rival {
    pub(super) state: StateId,
    pub(super) option: Option<OptionId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Until {
    /// Doubts may be left once some rival is known to be better.
    AnyIsBetter,
    AllAreKnown,
}

/// The rivals that are not worse, for one side.
pub(super) struct Findings {
    aim: Ordering,
    /// Each with about the logarithm of its lead. Those of one state are side by side.
    pub(super) better: Vec<(Rival, f64)>,
    pub(super) tied: Vec<Rival>,
    doubts: Vec<Rival>,
    memory: Held,
}

impl Findings {
    #[inline]
    fn note(
        &mut self,
        rival: Rival,
        lead: &IBig,
        size: impl FnOnce() -> Scaled,
    ) -> Result<(), Error> {
        match lead.cmp(&IBig::ZERO) {
            Ordering::Equal => self.memory.push(&mut self.tied, rival),
            order if order == self.aim => {
                self.memory.push(&mut self.better, (rival, size().log2()))
            }
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    pub(super) contest: Contest<'a>,
    pub(super) play: &'a Play,
    pub(super) enclosure: &'a Enclosure,
}

impl Judge<'_> {
    pub(super) fn weigh(
        self,
        rivals: impl Iterator<Item = Rival>,
        aim: Ordering,
        until: Until,
    ) -> Result<Findings, Error> {
        let Self { contest, play, enclosure } = self;
        let (meter, memory) = (contest.meter, contest.meter.memory());
        let mut found =
            Findings { aim, better: Vec::new(), tied: Vec::new(), doubts: Vec::new(), memory };
        let is_done = |found: &Findings| {
            found.doubts.is_empty() || (until == Until::AnyIsBetter && !found.better.is_empty())
        };
        self.by_intervals(rivals, enclosure, &mut found)?;
        if !is_done(&found) {
            self.by_the_graph(&mut found)?;
        }
        let (mut unit, before) = (enclosure.unit.clone(), meter.work());
        let head_start = meter.limits().cutoffs.exact_work_per_edge * play.graph.words();
        while !is_done(&found) {
            let (doubts, mut memory) = (std::mem::take(&mut found.doubts), meter.memory());
            let ends =
                |rival: &Rival| contest.edges(rival.option).map(|(to, _)| to).chain([rival.state]);
            let wanted = play.reach(doubts.iter().flat_map(ends), &mut memory, meter)?;
            let wanted = |state: StateId| wanted[state];
            let allowance = GROWTH.saturating_mul(meter.work() - before).saturating_add(head_start);
            if let Some(values) =
                meter.attempt(allowance, || play.values(wanted, &mut memory, meter))?
            {
                doubts
                    .into_iter()
                    .try_for_each(|rival| self.exactly(rival, &values, &mut found))?;
            } else {
                memory.resize(play.graph.rows() as u64)?;
                unit <<= (GROWTH as usize - 1) * unit.bits().max(64);
                let closer = play.enclose(unit.clone(), wanted, meter)?;
                self.by_intervals(doubts.into_iter(), &closer, &mut found)?;
            }
        }
        Ok(found)
    }

    fn by_intervals(
        self,
        rivals: impl Iterator<Item = Rival>,
        enclosure: &Enclosure,
        found: &mut Findings,
    ) -> Result<(), Error> {
        for rival in rivals {
            let (lead, total) = enclosure.lead(self.contest, rival.state, rival.option)?;
            if (&lead).unsigned_abs() > (&total).unsigned_abs() * enclosure.error {
                found.note(rival, &lead, || Scaled::from(&lead).over(&total))?;
            } else {
                found.memory.push(&mut found.doubts, rival)?;
            }
        }
        Ok(())
    }

    fn by_the_graph(self, found: &mut Findings) -> Result<(), Error> {
        let twins = Twins::new(self.contest, self.play)?;
        for rival in std::mem::take(&mut found.doubts) {
            let list = if twins.show_a_tie(rival)? { &mut found.tied } else { &mut found.doubts };
            found.memory.push(list, rival)?;
        }
        Ok(())
    }

    fn exactly(self, rival: Rival, values: &[Value], found: &mut Findings) -> Result<(), Error> {
        let (contest, column) = (self.contest, Column::default());
        let (gain, less) =
            (Value::whole(column, contest.gain(rival.option)), -contest.total(rival.option));
        let onward = contest.edges(rival.option).map(|(target, weight)| (weight, &values[target]));
        let terms = onward.chain([(Weight::ONE, &gain), ((&less).into(), &values[rival.state])]);
        let lead = Value::mix(terms, &IBig::ONE, contest.meter)?;
        let size =
            || Scaled::from(lead.numerator(column)).over(lead.denominator.as_ibig()).over(&less);
        found.note(rival, lead.numerator(column), size)
    }
}
