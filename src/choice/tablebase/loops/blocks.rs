//! The blocks of a layer, and the order in which threads may sweep them.
//!
//! In a large layer, a block may start while the few before it are still at work. So it reads those,
//! and the few after it, from a snapshot of their old values.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::base::limits::{Cutoffs, Meter};

/// Each block that may run beside another slows convergence, so only a huge layer has more than one.
const MEMBERS_PER_LAG: usize = 1 << 24;
const LONGEST_LAG: usize = 7;

/// The last members are the positions that were found first. Most long loops pass through those, in
/// short steps, so that a lag there would cost Ur a third more sweeps. One in so many has none.
const ONE_IN_LAST: usize = 32;

/// How a part of a layer is cut.
pub(super) struct Blocks {
    members: Range<usize>,
    pub(super) size: usize,
    /// A block waits for all but so many of those before it.
    pub(super) lag: usize,
}

impl Blocks {
    /// A layer's two parts, in the order in which they are swept.
    pub(super) fn of_layer(
        members: Range<usize>,
        meter: &Meter,
    ) -> impl Iterator<Item = Self> + use<> {
        let Self { members, size, lag } = Self::new(members, meter);
        let last = members.end - if lag == 0 { members.len() } else { members.len() / ONE_IN_LAST };
        let parts = [(members.start..last, lag), (last..members.end, 0)].into_iter();
        parts.filter(|(members, _)| !members.is_empty()).map(move |(members, lag)| Self {
            members,
            size,
            lag,
        })
    }

    /// All in one part.
    pub(super) fn new(members: Range<usize>, meter: &Meter) -> Self {
        let Cutoffs { positions_per_block: size, blocks_to_share, .. } = meter.limits().cutoffs;
        let lag = (members.len() / MEMBERS_PER_LAG + 1).min(LONGEST_LAG);
        Self { lag: if members.len() < blocks_to_share * size { 0 } else { lag }, members, size }
    }

    /// The members of these blocks, as far as there are any.
    pub(super) fn members(&self, blocks: Range<usize>) -> Range<usize> {
        let first = |block: usize| self.members.end.min(self.members.start + block * self.size);
        first(blocks.start)..first(blocks.end)
    }

    pub(super) fn count(&self) -> usize {
        self.members.len().div_ceil(self.size)
    }

    /// Each block takes the snapshot of the one so far ahead, before any that reads it can start. Threads
    /// that take turns so fetch their own values.
    pub(super) fn lead(&self) -> usize {
        2 * (self.lag + 1)
    }

    /// The snapshots lie in a ring, in which none is overwritten before its readers are done.
    pub(super) fn ring(&self) -> usize {
        (2 * self.lead() * self.size).next_power_of_two()
    }
}

/// Hands some blocks out to threads, in order.
pub(super) struct Queue {
    first: usize,
    lag: usize,
    next: AtomicUsize,
    is_done: Vec<AtomicBool>,
}

impl Queue {
    pub(super) fn new(blocks: Range<usize>, lag: usize) -> Self {
        let (first, is_done) = (blocks.start, blocks.map(|_| false.into()).collect());
        Self { first, lag, next: 0.into(), is_done }
    }

    /// Takes blocks until none is left, each once those that it waits for are done.
    pub(super) fn work_through(&self, mut sweep: impl FnMut(usize)) {
        let mut waited = 0;
        loop {
            let number = self.next.fetch_add(1, Relaxed);
            let Some(is_done) = self.is_done.get(number) else { return };
            let needed = number.saturating_sub(self.lag);
            self.is_done[std::mem::replace(&mut waited, needed)..needed].iter().for_each(wait_for);
            sweep(self.first + number);
            is_done.store(true, Release);
        }
    }
}

/// A wait is short unless the machine is busy. Then a thread that yields loses its whole time slice,
/// where one that sleeps is woken promptly.
fn wait_for(is_done: &AtomicBool) {
    const SPINS: usize = 4000;
    let mut spins = 0..SPINS;
    while !is_done.load(Acquire) {
        match spins.next() {
            Some(_) => std::hint::spin_loop(),
            None => std::thread::sleep(std::time::Duration::from_micros(20)),
        }
    }
}
