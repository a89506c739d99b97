//! One Gauss–Seidel sweep, which gives the same bits on any number of threads.

use std::ops::Range;
use std::sync::Mutex;

use super::blocks::{Blocks, Queue};
use super::layers::Layer;
use super::lookup::{Ends, Middles, Points};
use super::system::{Constants, Scratch, System};
use crate::base::error::Error;
use crate::base::limits::{Held, Meter, bytes_of, lock, together};
use crate::choice::tablebase::jobs::pieces;
use crate::choice::tablebase::rounding::larger;
use crate::choice::tablebase::values::Point;
use crate::engine::passes::bellman::Shared;

/// The work between two turns of the progress callback.
const WORK_PER_STRETCH: u64 = 1 << 26;

/// What a sweep does. Only one that `chooses` compares all options.
#[derive(Clone, Copy)]
pub(super) enum Pass {
    /// If it `keeps_changes`, each takes the place of its member's low end.
    Middles { chooses: bool, keeps_changes: bool },
    /// It moves each end outward by the bonus.
    Ends { chooses: bool, bonus: f64 },
}

#[derive(Clone, Copy, Default)]
pub(super) struct Swept {
    /// The largest change, and the largest by which an end has moved outward.
    pub(super) change: f64,
    pub(super) outward: f64,
    /// The size of the largest value. Only a sweep that chooses gives this and the next.
    pub(super) largest: f64,
    /// The first member that has no value. Later ones may only have read it.
    pub(super) fault: Option<usize>,
}

impl Swept {
    fn join(&mut self, other: Self) {
        self.change = self.change.max(other.change);
        self.outward = self.outward.max(other.outward);
        self.largest = self.largest.max(other.largest);
        self.fault = self.fault.into_iter().chain(other.fault).min();
    }

    /// Takes in a member's new value.
    #[inline]
    fn check(&mut self, member: usize, value: f64) {
        self.largest = larger(self.largest, value.abs());
        if !value.is_finite() {
            self.fault = Some(self.fault.map_or(member, |first| first.min(member)));
        }
    }
}

pub(super) struct Sweeper<'a> {
    pub(super) system: System<'a>,
    /// Each has the members' values, the constants, and from `ring` on, the snapshots.
    ends: Vec<[Shared; 2]>,
    middles: Vec<Shared>,
    ring: usize,
    /// One for each thread, with room for the changes of a block.
    scratch: Mutex<Vec<(Scratch, Vec<f64>)>>,
    _memory: Held,
}

impl<'a> Sweeper<'a> {
    pub(super) fn new(
        mut system: System<'a>,
        layers: &[Layer],
        Constants { mut ends, mut memory }: Constants,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let count = system.places.len();
        let (whole, ring) = (Blocks::new(0..count, meter), count + ends.len());
        let all = layers.iter().flat_map(|layer| Blocks::of_layer(layer.members.clone(), meter));
        for blocks in all.filter(|blocks| blocks.lag > 0) {
            let mask = blocks.ring() - 1;
            for block in 0..blocks.count() {
                let own = blocks.members(block..block + 1);
                let near = blocks.members(block.saturating_sub(blocks.lag)..block + blocks.lag + 1);
                meter.spend(system.work * own.len() as u64)?;
                system.move_values(own.clone(), |place| {
                    let is_in = |members: &Range<usize>| {
                        (place as usize).wrapping_sub(members.start) < members.end - members.start
                    };
                    if is_in(&near) ^ is_in(&own) {
                        (ring + (place as usize & mask)) as u32
                    } else {
                        place
                    }
                });
            }
        }
        // A start in the middle saves a few sweeps.
        let middle = |ends: &[Shared; 2]| Point::Middle.of(ends.each_ref().map(Shared::get));
        let mean = ends.iter().map(middle).sum::<f64>() / f64::from(ends.len() as u32);
        let start = || [if mean.is_finite() { mean } else { 0.0 }; 2].map(Shared::from);
        let more = count + if whole.lag > 0 { whole.ring() } else { 0 };
        memory.shrink(&mut ends)?;
        memory.add(bytes_of::<[Shared; 2]>(more))?;
        ends.reserve_exact(more);
        ends.resize_with(ends.len() + more, start);
        ends[..ring].rotate_right(count);
        let middles = memory.collect(ends.iter().map(|ends| middle(ends).into()))?;
        let mut scratch = Vec::new();
        for _ in 0..=whole.lag {
            scratch.push((
                Scratch::new(system.program, &mut memory)?,
                memory.filled(whole.size.min(count), 0.0)?,
            ));
        }
        Ok(Self { system, ends, middles, ring, scratch: scratch.into(), _memory: memory })
    }

    #[inline]
    pub(super) fn value(&self, point: Point, member: usize) -> &Shared {
        match point {
            Point::Middle => &self.middles[member],
            end => &self.ends[member][end as usize],
        }
    }

    /// Gives each member the value of one round of play, but for those that are `held`, in rising order.
    pub(super) fn sweep(
        &self,
        layer: Range<usize>,
        held: &[usize],
        pass: Pass,
        meter: &Meter,
    ) -> Result<Swept, Error> {
        let mut all = Swept::default();
        for blocks in Blocks::of_layer(layer, meter) {
            all.join(self.sweep_blocks(&blocks, held, pass, meter)?);
        }
        Ok(all)
    }

    fn sweep_blocks(
        &self,
        blocks: &Blocks,
        held: &[usize],
        pass: Pass,
        meter: &Meter,
    ) -> Result<Swept, Error> {
        let all = Mutex::new(Swept::default());
        let work = self.system.work * if matches!(pass, Pass::Ends { .. }) { 2 } else { 1 };
        let length = (WORK_PER_STRETCH / (work * blocks.size as u64)).max(1) as usize;
        self.take_snapshots(blocks, 0..blocks.lead(), pass);
        for stretch in pieces(0..blocks.count(), length) {
            meter.spend(work * blocks.members(stretch.clone()).len() as u64)?;
            let queue = Queue::new(stretch, blocks.lag);
            together(meter.threads(blocks.lag + 1), &|| {
                let Some(mut scratch) = lock(&self.scratch).pop() else { return };
                let mut swept = Swept::default();
                queue.work_through(|block| {
                    let (members, ahead) =
                        (blocks.members(block..block + 1), block + blocks.lead());
                    for run in runs_without(members, held) {
                        self.sweep_run(run, pass, &mut scratch, &mut swept);
                    }
                    self.take_snapshots(blocks, ahead..ahead + 1, pass);
                });
                lock(&self.scratch).push(scratch);
                lock(&all).join(swept);
            });
        }
        Ok(*lock(&all))
    }

    fn take_snapshots(&self, blocks: &Blocks, numbers: Range<usize>, pass: Pass) {
        if blocks.lag == 0 {
            return;
        }
        let (members, mask) = (blocks.members(numbers), blocks.ring() - 1);
        let (values, each) = match pass {
            Pass::Middles { .. } => (&self.middles[..], 1),
            Pass::Ends { .. } => (self.ends.as_flattened(), 2),
        };
        let (own, ring) = (each * members.start..each * members.end, &values[each * self.ring..]);
        for (place, value) in own.clone().zip(&values[own]) {
            ring[place & (each * (mask + 1) - 1)].set(value.get());
        }
    }

    /// Takes a block at most.
    fn sweep_run(
        &self,
        members: Range<usize>,
        pass: Pass,
        (scratch, changes): &mut (Scratch, Vec<f64>),
        swept: &mut Swept,
    ) {
        let (pairs, changes) = (&self.ends[members.clone()], &mut changes[..members.len()]);
        match pass {
            Pass::Middles { chooses, keeps_changes } => {
                let (own, all) = (&self.middles[members.clone()], Middles(&self.middles));
                self.system.evaluate(members.clone(), all, (chooses, 0.0), scratch, changes);
                swept.change = swept.change.max(most(changes, f64::abs));
                if keeps_changes {
                    pairs.iter().zip(&*changes).for_each(|([kept, _], &change)| kept.set(change));
                }
                if chooses {
                    members.zip(own).for_each(|(member, value)| swept.check(member, value.get()));
                }
            }
            Pass::Ends { chooses, bonus } => {
                for (is_high, sign) in [(true, 1.0), (false, -1.0)] {
                    let all = Ends { pairs: &self.ends, is_high };
                    self.system.evaluate(
                        members.clone(),
                        all,
                        (chooses, sign * bonus),
                        scratch,
                        changes,
                    );
                    swept.change = swept.change.max(most(changes, f64::abs));
                    swept.outward = swept.outward.max(most(changes, |change| sign * change));
                    members
                        .clone()
                        .zip(all.of(members.clone()))
                        .for_each(|(member, value)| swept.check(member, value.get()));
                }
            }
        }
    }

    /// One point of some members, spread over a layer.
    pub(super) fn sample(&self, layer: Range<usize>, point: Point) -> Vec<f64> {
        const SAMPLE: usize = 4096;
        layer
            .clone()
            .step_by((layer.len() / SAMPLE) | 1)
            .map(|member| self.value(point, member).get())
            .collect()
    }

    /// Aitken's extrapolation: where the last two sweeps' changes are in proportion, as they are once
    /// one slow mode is left, this adds all the changes that are still to come.
    ///
    /// It takes a sample from before those two, of which the last must have kept its changes.
    pub(super) fn extrapolate(&self, layer: Range<usize>, earlier: &[f64], meter: &Meter) {
        const PIECE: usize = 1 << 16;
        let (values, changes) =
            (self.sample(layer.clone(), Point::Middle), self.sample(layer.clone(), Point::Low));
        let (mut along, mut squared) = (0.0, 0.0);
        for ((value, change), earlier) in values.iter().zip(changes).zip(earlier) {
            let fall = value - earlier - 2.0 * change;
            along += change * fall;
            squared += fall * fall;
        }
        let times = if squared > 0.0 { (along / squared).clamp(-0.5, 1e4) } else { return };
        let (threads, pieces) =
            (meter.threads(layer.len() / PIECE), Mutex::new(pieces(layer, PIECE)));
        together(threads, &|| {
            while let Some(members) = { lock(&pieces).next() } {
                for (value, [change, _]) in
                    self.middles[members.clone()].iter().zip(&self.ends[members])
                {
                    let more = times * change.get();
                    value.set(value.get() + if more.is_finite() { more } else { 0.0 });
                }
            }
        });
    }
}

/// What is left of a range without these members, which are in rising order.
fn runs_without(range: Range<usize>, held: &[usize]) -> impl Iterator<Item = Range<usize>> {
    let [first, last] = [range.start, range.end].map(|end| held.partition_point(|&own| own < end));
    let (mut start, ends) = (range.start, held[first..last].iter().copied().chain([range.end]));
    ends.map(move |end| std::mem::replace(&mut start, end + 1)..end).filter(|run| !run.is_empty())
}

/// The largest of 0 and what each item gives, in several lanes so that no step waits for the last.
fn most(items: &[f64], of: impl Fn(f64) -> f64) -> f64 {
    let ((rows, rest), mut lanes) = (items.as_chunks::<8>(), [0.0; 8]);
    for row in rows {
        for (most, &item) in lanes.iter_mut().zip(row) {
            *most = larger(*most, of(item));
        }
    }
    rest.iter().map(|&item| of(item)).chain(lanes).fold(0.0, larger)
}
