//! Opens a loop by removing its states one at a time, in exact integers.
//!
//! Whatever led to a removed state leads instead to where that state led. Each state then has a
//! row that points only to states removed after it, or out of the loop: the loop has become a
//! game without cycles. With two lanes a weight is `a + bε` with `ε² = 0`, and a step multiplies
//! by `1 + ε`, so that `b` keeps count of the steps that the shortcuts skip.

use dashu_int::UBig;

use super::block::Block;
use super::schedule::Schedule;
use crate::error::Error;
use crate::limits::{Meter, Stage};
use crate::number::cost::{self, words};
use crate::number::divide_by_content;

type Weight<const LANES: usize> = [UBig; LANES];

/// Chance that enters the state goes to each target in the share `weight / total`.
#[derive(Default)]
pub(super) struct OpenRow<const LANES: usize> {
    pub(super) total: UBig,
    /// Sorted by the block's numbers. With two lanes, the clock comes after the exits.
    pub(super) edges: Vec<(u32, Weight<LANES>)>,
}

/// Calls `removed` with each member's number and row, before any state that the row leads to.
pub(super) fn eliminate<const LANES: usize>(
    block: &Block<'_>,
    schedule: &Schedule,
    meter: &Meter,
    mut removed: impl FnMut(u32, OpenRow<LANES>) -> Result<(), Error>,
) -> Result<(), Error> {
    let stage = meter.enter(Stage::Factoring, Some(block.rows.len() as u64))?;
    let mut rows = first_rows::<LANES>(block, meter)?;
    let mut memory = meter.hold(rows.iter().map(OpenRow::bytes).sum())?;
    for pivot in &schedule.pivots {
        let row = std::mem::take(&mut rows[pivot.row as usize]);
        for &source in &pivot.sources {
            let changed = &mut rows[source as usize];
            let others = memory.bytes() - changed.bytes();
            let entries = (changed.edges.len() + row.edges.len() + 1) as u64;
            let longest = (changed.longest() + row.longest()) * LANES as u64;
            memory.add(entries * LANES as u64 * cost::bytes(longest))?;
            changed.bypass(pivot.row, &row, meter)?;
            changed.unroll(source, meter)?;
            memory.resize(others + changed.bytes())?;
        }
        memory.resize(memory.bytes() - row.bytes())?;
        stage.advance(1);
        removed(pivot.row, row)?;
    }
    Ok(())
}

fn first_rows<const LANES: usize>(
    block: &Block<'_>,
    meter: &Meter,
) -> Result<Vec<OpenRow<LANES>>, Error> {
    let clock = (block.members.len() + block.exits.len()) as u32;
    let one_step = |weight: &UBig| std::array::from_fn(|_| weight.clone());
    let mut rows = Vec::with_capacity(block.rows.len());
    for (number, from) in (0..).zip(&block.rows) {
        let edges = from.edges.iter().map(|(target, weight)| (*target, one_step(weight))).collect();
        let mut row = OpenRow { total: from.leaving.clone(), edges };
        if LANES > 1 {
            row.total.clone_from(&from.total);
            row.edges.push((clock, one_step(&from.total)));
            let place = row.edges.partition_point(|&(target, _)| target < number);
            row.edges.insert(place, (number, one_step(&(&from.total - &from.leaving))));
            row.unroll(number, meter)?;
        }
        rows.push(row);
    }
    Ok(rows)
}

impl<const LANES: usize> OpenRow<LANES> {
    fn numbers(&self) -> impl Iterator<Item = &UBig> {
        self.edges.iter().flat_map(|(_, weight)| weight).chain([&self.total])
    }

    fn longest(&self) -> u64 {
        self.numbers().map(words).max().unwrap_or(1)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.numbers().map(|number| 8 + cost::bytes(words(number))).sum()
    }

    fn take_edge(&mut self, target: u32) -> Option<Weight<LANES>> {
        let place = self.edges.binary_search_by_key(&target, |&(target, _)| target).ok()?;
        Some(self.edges.remove(place).1)
    }

    /// Replaces the edge to `pivot` by that state's row.
    fn bypass(&mut self, pivot: u32, onward: &Self, meter: &Meter) -> Result<(), Error> {
        let Some(through) = self.take_edge(pivot) else { return Ok(()) };
        let entries = (self.edges.len() + onward.edges.len() + 1) * LANES * LANES;
        meter.spend(
            entries as u64
                * cost::product(self.longest().max(words(&through[0])), onward.longest()),
        )?;
        self.total *= &onward.total;
        for number in self.edges.iter_mut().flat_map(|(_, weight)| weight) {
            *number *= &onward.total;
        }
        for (target, weight) in &onward.edges {
            let added = times(&through, weight);
            match self.edges.binary_search_by_key(target, |&(target, _)| target) {
                Ok(place) => {
                    self.edges[place]
                        .1
                        .iter_mut()
                        .zip(added)
                        .for_each(|(lane, more)| *lane += more);
                }
                Err(place) => self.edges.insert(place, (*target, added)),
            }
        }
        Ok(())
    }

    /// Sums the geometric series of the row's edge to its own state, and reduces the row.
    fn unroll(&mut self, own: u32, meter: &Meter) -> Result<(), Error> {
        if let Some(mut back) = self.take_edge(own) {
            self.total -= &back[0];
            if LANES > 1 {
                // 1 / (t - bε) = (t + bε) / t²
                back[0].clone_from(&self.total);
                meter.spend(
                    3 * self.edges.len() as u64 * cost::product(self.longest(), self.longest()),
                )?;
                for (_, weight) in &mut self.edges {
                    *weight = times(weight, &back);
                }
                self.total = self.total.sqr();
            }
        }
        divide_by_content(
            &mut self.total,
            self.edges.iter_mut().flat_map(|(_, weight)| weight),
            meter,
        )
    }
}

fn times<const LANES: usize>(a: &Weight<LANES>, b: &Weight<LANES>) -> Weight<LANES> {
    std::array::from_fn(|lane| {
        (1..=lane).fold(&a[0] * &b[lane], |sum, i| sum + &a[i] * &b[lane - i])
    })
}
