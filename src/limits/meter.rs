//! Counts the work and memory of one question against its limits.

use std::cell::Cell;

use super::{Limits, Progress, Stage};
use crate::error::Error;

/// The work between two calls of the progress callback: about a millisecond.
const REPORT_EVERY: u64 = 1 << 20;

/// Candidates or plays to see before their mean cost is trusted to predict the rest.
const SAMPLE: u64 = 16;

/// The running cost of one question. A unit of work is about one multiplication of machine words.
pub(crate) struct Meter {
    limits: Limits,
    work: Cell<u64>,
    next_check: Cell<u64>,
    memory: Cell<u64>,
    position: Cell<Position>,
    done: Cell<u64>,
    /// One bit for each stage that the callback has heard of.
    announced: Cell<u16>,
}

#[derive(Clone, Copy)]
struct Position {
    stage: Stage,
    total: Option<u64>,
    work_before: u64,
}

impl Meter {
    pub(crate) fn new(limits: &Limits) -> Self {
        Self {
            limits: limits.clone(),
            work: Cell::new(0),
            next_check: Cell::new(limits.work.min(REPORT_EVERY)),
            memory: Cell::new(0),
            position: Cell::new(Position { stage: Stage::Solving, total: None, work_before: 0 }),
            done: Cell::new(0),
            announced: Cell::new(0),
        }
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.limits
    }

    pub(crate) fn work(&self) -> u64 {
        self.work.get()
    }

    /// Counts work that is about to be done.
    #[inline]
    pub(crate) fn spend(&self, work: u64) -> Result<(), Error> {
        let total = self.work.get().saturating_add(work);
        self.work.set(total);
        if total > self.next_check.get() { self.report() } else { Ok(()) }
    }

    /// Refuses now if this much more work would pass the limit later.
    pub(crate) fn foresee(&self, work: u64) -> Result<(), Error> {
        let (needed, limit) = (self.work.get().saturating_add(work), self.limits.work);
        if needed > limit { Err(Error::TooMuchWork { needed, limit }) } else { Ok(()) }
    }

    /// Checks the work, and gives the callback its turn.
    #[cold]
    pub(crate) fn report(&self) -> Result<(), Error> {
        self.foresee(0)?;
        let work = self.work.get();
        self.next_check.set(self.limits.work.min(work.saturating_add(REPORT_EVERY)));
        let Position { stage, total, .. } = self.position.get();
        let progress = Progress { stage, done: self.done.get(), total, work };
        match &self.limits.on_progress {
            Some(callback) if callback(&progress).is_break() => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }

    /// Starts a stage. The stage before it resumes when the guard drops.
    pub(crate) fn enter(&self, stage: Stage, total: Option<u64>) -> Result<InStage<'_>, Error> {
        let position = Position { stage, total, work_before: self.work.get() };
        let outer = (self.position.replace(position), self.done.replace(0));
        let guard = InStage { meter: self, outer };
        let bit = 1 << stage as u16;
        if self.announced.replace(self.announced.get() | bit) & bit == 0 {
            self.report()?;
        }
        Ok(guard)
    }

    /// Starts a search through `count` candidates (`None`: too many to count), if that is allowed.
    pub(crate) fn search(
        &self,
        count: Option<u64>,
        what: impl FnOnce() -> String,
    ) -> Result<InStage<'_>, Error> {
        let limit = self.limits.candidates;
        match count {
            Some(count) if count <= limit => self.enter(Stage::Searching, Some(count)),
            _ => Err(Error::TooManyCandidates { what: what(), limit }),
        }
    }

    /// Counts memory until the guard drops. Call it before allocating.
    pub(crate) fn hold(&self, bytes: u64) -> Result<Held<'_>, Error> {
        let mut held = Held { meter: self, bytes: 0 };
        held.resize(bytes)?;
        Ok(held)
    }
}

/// A stage under way.
pub(crate) struct InStage<'m> {
    meter: &'m Meter,
    outer: (Position, u64),
}

impl InStage<'_> {
    #[inline]
    pub(crate) fn advance(&self, items: usize) {
        self.meter.done.set(self.meter.done.get() + items as u64);
    }

    /// Counts one item of many that cost about the same, and refuses if the rest cannot fit.
    pub(crate) fn advance_evenly(&self) -> Result<(), Error> {
        self.advance(1);
        let (done, position) = (self.meter.done.get(), self.meter.position.get());
        match position.total {
            Some(total) if done >= SAMPLE && done.is_power_of_two() => {
                let each = (self.meter.work() - position.work_before) / done;
                // Halved, so that a dear sample does not turn away a job that fits.
                self.meter.foresee((each / 2).saturating_mul(total.saturating_sub(done)))
            }
            _ => Ok(()),
        }
    }
}

impl Drop for InStage<'_> {
    fn drop(&mut self) {
        self.meter.position.set(self.outer.0);
        self.meter.done.set(self.outer.1);
    }
}

/// Memory that counts against the limit for as long as this lives.
pub(crate) struct Held<'m> {
    meter: &'m Meter,
    bytes: u64,
}

impl Held<'_> {
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(crate) fn resize(&mut self, bytes: u64) -> Result<(), Error> {
        let needed = (self.meter.memory.get() - self.bytes).saturating_add(bytes);
        let limit = self.meter.limits.memory.min(isize::MAX as u64);
        if needed > limit {
            return Err(Error::TooMuchMemory { needed, limit });
        }
        self.meter.memory.set(needed);
        self.bytes = bytes;
        Ok(())
    }

    pub(crate) fn add(&mut self, bytes: u64) -> Result<(), Error> {
        self.resize(self.bytes.saturating_add(bytes))
    }

    /// Pushes onto a vector, counting its growth before it happens.
    #[inline]
    pub(crate) fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<(), Error> {
        if items.len() == items.capacity() {
            self.grow(items)?;
        }
        items.push(item);
        Ok(())
    }

    #[cold]
    fn grow<T>(&mut self, items: &mut Vec<T>) -> Result<(), Error> {
        let more = (items.len() / 2).max(16);
        self.add(more as u64 * size_of::<T>() as u64)?;
        items.reserve_exact(more);
        Ok(())
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.meter.memory.set(self.meter.memory.get() - self.bytes);
    }
}
