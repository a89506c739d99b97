//! A block's elimination, written down once as a list of operations and then run at many points.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::SymbolicRow;
use super::lagrange::Samples;
use super::lanes::{Four, Lanes, is_unit};
use crate::base::error::Error;
use crate::base::index::{Id, MAX_IDS, id_type};
use crate::base::limits::{Held, Meter, Stage, bytes_of};
use crate::base::processor::{LANES, Vectors};
use crate::math::linear::block::{Block, Member, Oriented, Side};
use crate::math::linear::factor::{Field, MOST_TERMS};
use crate::math::linear::lift::primes::pack;
use crate::math::linear::order;
use crate::math::number::Weight;
use crate::math::polynomial::Whole;

id_type! {
    /// An operation, and its result.
    Slot
}

/// The chunks of points that are run together: enough to share a pivot's inversion, but few enough
/// that all the results together stay near the processor.
const CHUNKS: std::ops::RangeInclusive<usize> = 4..=64;
const CHUNKS_IN_CACHE: usize = 1 << 17;

enum Operation<'a> {
    One,
    /// A polynomial's value, or minus that.
    Entry(&'a Whole, bool),
    /// The sum of the next so many products.
    Sum(usize),
    /// The pivot is minus this slot. The result is its inverse, and the determinant takes it in.
    Pivot(Slot),
}

pub(super) struct Program<'a> {
    operations: Vec<Operation<'a>>,
    products: Vec<[Slot; 2]>,
    entries: HashMap<(&'a Whole, bool), Slot>,
    outflow: Vec<Slot>,
    /// For one point and one pair of primes.
    work: u64,
    memory: Held,
}

impl<'a> Program<'a> {
    /// Refuses as soon as this many passes are sure to be too much work.
    pub(super) fn new(
        rows: &'a [SymbolicRow],
        exits: usize,
        inflow: &'a [(Member, Whole)],
        passes: u64,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let (order, mut scratch) = (pivot_order(rows, passes, meter)?, meter.memory());
        let mut place_of = scratch.filled(rows.len(), 0)?;
        order.iter().enumerate().for_each(|(place, &member)| place_of[member] = place);
        let mut program = Self {
            operations: vec![Operation::One],
            products: Vec::new(),
            entries: HashMap::default(),
            outflow: Vec::new(),
            work: 0,
            memory: meter.memory(),
        };
        // Each equation sums to 0: what comes to a member, less what leaves it. The inflow is the
        // coefficient of one more unknown, which is 1.
        let mut equations = scratch.filled(rows.len(), Vec::new())?;
        for (source, row) in rows.iter().enumerate() {
            let own = place_of[source];
            scratch.push(&mut equations[own], (own, program.entry(&row.diagonal, true, meter)?))?;
            for (target, entry) in &row.inner {
                let entry = program.entry(entry, false, meter)?;
                scratch.push(&mut equations[place_of[*target]], (own, entry))?;
            }
        }
        for (member, mass) in inflow {
            equations[place_of[*member]].push((rows.len(), program.entry(mass, false, meter)?));
        }
        program.eliminate(&mut equations, passes, meter)?;

        let mut unknowns = scratch.filled(rows.len() + 1, ONE)?;
        for (place, solved) in equations.iter().enumerate().rev() {
            let products = solved.iter().map(|&(later, by)| [by, unknowns[later]]);
            unknowns[place] = program.sum(&products.collect::<Vec<_>>(), meter)?;
        }
        let mut leaving = scratch.filled(exits, Vec::new())?;
        for (row, &place) in rows.iter().zip(&place_of) {
            for (exit, entry) in &row.outward {
                let product = [unknowns[place], program.entry(entry, false, meter)?];
                scratch.push(&mut leaving[*exit], product)?;
            }
        }
        for products in leaving {
            let sum = program.sum(&products, meter)?;
            program.outflow.push(sum);
        }
        Ok(program)
    }

    /// Solves each equation for its own unknown, in terms of the later ones.
    fn eliminate(
        &mut self,
        equations: &mut [Vec<(usize, Slot)>],
        passes: u64,
        meter: &Meter,
    ) -> Result<(), Error> {
        let stage = meter.enter(Stage::Ordering, Some(equations.len() as u64))?;
        let mut scratch = meter.memory();
        // The products that make up each coefficient of the current equation.
        let mut pending = scratch.filled(equations.len() + 1, Vec::new())?;
        let mut queue = BinaryHeap::new();
        for own in 0..equations.len() {
            for (place, entry) in equations[own].drain(..) {
                pending[place].push([ONE, entry]);
                queue.push(Reverse(place));
            }
            let mut inverse = ONE;
            while let Some(Reverse(place)) = queue.pop() {
                let coefficient = self.sum(&pending[place], meter)?;
                pending[place].clear();
                match place.cmp(&own) {
                    Ordering::Less => {
                        for &(later, by) in &equations[place] {
                            if pending[later].is_empty() {
                                queue.push(Reverse(later));
                            }
                            scratch.push(&mut pending[later], [coefficient, by])?;
                        }
                    }
                    Ordering::Equal => {
                        inverse = self.push(Operation::Pivot(coefficient), 10, meter)?;
                    }
                    Ordering::Greater => {
                        let scaled = self.sum(&[[coefficient, inverse]], meter)?;
                        scratch.push(&mut equations[own], (place, scaled))?;
                    }
                }
            }
            meter.foresee(self.work.saturating_mul(passes))?;
            stage.advance(1);
        }
        Ok(())
    }

    fn entry(&mut self, entry: &'a Whole, negated: bool, meter: &Meter) -> Result<Slot, Error> {
        meter.spend(entry.work(1))?;
        if let Some(&slot) = self.entries.get(&(entry, negated)) {
            return Ok(slot);
        }
        self.memory.add(bytes_of::<(&Whole, bool, Slot)>(3))?;
        let work = entry.len() as u64 + entry.bytes() / 64;
        let slot = self.push(Operation::Entry(entry, negated), work, meter)?;
        self.entries.insert((entry, negated), slot);
        Ok(slot)
    }

    fn sum(&mut self, products: &[[Slot; 2]], meter: &Meter) -> Result<Slot, Error> {
        if let [[ONE, only] | [only, ONE]] = *products {
            return Ok(only);
        }
        self.memory.reserve(&mut self.products, products.len())?;
        self.products.extend(products);
        self.push(Operation::Sum(products.len()), 1 + products.len() as u64, meter)
    }

    fn push(&mut self, operation: Operation<'a>, work: u64, meter: &Meter) -> Result<Slot, Error> {
        if self.operations.len() >= MAX_IDS {
            return Err(Error::question("a loop is too wide for any limit to admit its formula"));
        }
        meter.spend(20 + 8 * work)?;
        self.work += work;
        self.memory.push(&mut self.operations, operation)?;
        Ok(Slot::new(self.operations.len() - 1))
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// The numerators and then the determinant, at this many points at which no pivot vanishes.
    /// `None` if those are rare, as when a prime divides a whole minor.
    #[inline(always)]
    pub(super) fn sample(
        &self,
        count: usize,
        lanes: Lanes<impl Vectors>,
        meter: &Meter,
    ) -> Result<Option<Samples>, Error> {
        let most = (CHUNKS_IN_CACHE / self.operations.len()).clamp(*CHUNKS.start(), *CHUNKS.end());
        let chunks = count.div_ceil(LANES).div_ceil(count.div_ceil(most * LANES));
        let mut memory = meter.hold(bytes_of::<u64>(count * (self.outflow.len() + 2)))?;
        let mut results = memory.filled(self.operations.len() * chunks, Four::default())?;
        let mut samples =
            Samples { points: Vec::new(), values: vec![Vec::new(); self.outflow.len() + 1] };
        // The points must differ modulo both primes.
        let last = (2 * count + MOST_TERMS).min(lanes.field.0[1].value as usize - chunks * LANES);
        for first in (1..last as u64).step_by(chunks * LANES) {
            let mut points = vec![Four::default(); chunks];
            for (point, number) in points.as_flattened_mut().iter_mut().zip(first..) {
                *point = pack(number, number);
            }
            let determinant = self.run(&points, &mut results, lanes, meter)?;
            let wanted = count - samples.points.len();
            let keep = |list: &mut Vec<u64>, values: &[Four]| {
                let pairs = values.as_flattened().iter().zip(determinant.as_flattened());
                let sound = pairs.filter(|&(_, &determinant)| is_unit(determinant));
                list.extend(sound.map(|(value, _)| value).take(wanted));
            };
            keep(&mut samples.points, &points);
            keep(&mut samples.values[self.outflow.len()], &determinant);
            for (list, slot) in samples.values.iter_mut().zip(&self.outflow) {
                points.copy_from_slice(&results[slot.index() * chunks..][..chunks]);
                lanes.scale(&mut points, &determinant);
                keep(list, &points);
            }
            if samples.points.len() == count {
                return Ok(Some(samples));
            }
        }
        Ok(None)
    }

    /// Fills in each operation's results, and returns the determinant. That has a residue of 0
    /// wherever a pivot has one, and there the results mean nothing.
    #[inline(always)]
    fn run(
        &self,
        points: &[Four],
        results: &mut [Four],
        lanes: Lanes<impl Vectors>,
        meter: &Meter,
    ) -> Result<Vec<Four>, Error> {
        let (chunks, mut products) = (points.len(), &self.products[..]);
        let (mut determinant, mut tree) = (vec![[lanes.one; LANES]; chunks], points.to_vec());
        let work = (self.work * (chunks * LANES) as u64).div_ceil(self.operations.len() as u64);
        for (number, operation) in self.operations.iter().enumerate() {
            meter.spend(work)?;
            let (earlier, own) = results[..(number + 1) * chunks].split_at_mut(number * chunks);
            let of = |slot: Slot| &earlier[slot.index() * chunks..][..chunks];
            match *operation {
                Operation::One => own.fill([lanes.one; LANES]),
                Operation::Entry(entry, negated) => {
                    own.fill(Four::default());
                    for coefficient in entry.iter().rev() {
                        let plus = lanes.residues(coefficient);
                        let more = [if negated { lanes.field.negate(plus) } else { plus }; LANES];
                        for (value, point) in own.iter_mut().zip(points) {
                            *value = lanes.plus(lanes.times(value, point), &more);
                        }
                    }
                }
                Operation::Sum(count) => {
                    own.fill(Four::default());
                    for group in products[..count].chunks(MOST_TERMS) {
                        for (chunk, value) in own.iter_mut().enumerate() {
                            let at = |slot: Slot| &earlier[slot.index() * chunks + chunk];
                            let sum = lanes.sum(group.iter().map(|&[a, b]| (at(a), at(b))));
                            *value = lanes.plus(sum, value);
                        }
                    }
                    products = &products[count..];
                }
                Operation::Pivot(slot) => {
                    let pivots = own.as_flattened_mut().iter_mut().zip(of(slot).as_flattened());
                    pivots.for_each(|(pivot, &minus)| *pivot = lanes.field.negate(minus));
                    lanes.scale(&mut determinant, own);
                    while !lanes.invert(own, &mut tree) {
                        let lost = own.as_flattened_mut().iter_mut().filter(|p| !is_unit(**p));
                        lost.for_each(|pivot| *pivot = lanes.one);
                    }
                }
            }
        }
        Ok(determinant)
    }
}

const ONE: Slot = Slot(0);

fn pivot_order(rows: &[SymbolicRow], passes: u64, meter: &Meter) -> Result<Vec<Member>, Error> {
    let mut pattern = Block::new(1, meter);
    pattern.diagonal = pattern.memory.filled(rows.len(), 1.into())?;
    for row in rows {
        let edges = row.inner.iter().map(|&(target, _)| (target, Weight::ONE));
        pattern.inner.push_row(edges, &mut pattern.memory)?;
    }
    order::sparse(&Oriented::new(&pattern, Side::Left, meter)?, passes, meter)
}
