//! The Bellman equations of a game with choices, in floats, for value iteration.
//!
//! Each unknown has some *results*, and each of those is worth the best of its options. The option
//! that was best at the last look is kept apart, so that most sweeps need look at no other.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use crate::base::error::Error;
use crate::base::limits::Held;
use crate::base::processor::prefetch_at;

/// The most results that can be evaluated together.
pub(crate) const MOST_RESULTS: usize = 1 << 15;

/// An operand stands for a value, or is this much plus the number of a sum.
const SUM: u32 = 1 << 31;

/// Or else it is this much plus the number of a constant that has no place yet.
pub(crate) const CONSTANT: u32 = 1 << 30;

/// A value is fetched so many options before it is read.
const AHEAD: usize = 200;

/// A float that threads can share. They take turns, so no ordering is needed.
#[derive(Debug)]
pub(crate) struct Shared(AtomicU64);

impl From<f64> for Shared {
    fn from(value: f64) -> Self {
        Self(value.to_bits().into())
    }
}

impl Shared {
    #[inline]
    pub(crate) fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Relaxed))
    }

    #[inline]
    pub(crate) fn set(&self, value: f64) {
        self.0.store(value.to_bits(), Relaxed);
    }
}

/// The unknowns' values so far.
pub(crate) trait Lookup: Copy {
    /// `None` for a sum.
    fn value(self, operand: u32) -> Option<f64>;

    /// Starts to load a value into the cache.
    fn warm(self, operand: u32);

    /// A sum has two constants, so that both ends of an interval can be found.
    fn constant(self, ends: [f64; 2]) -> f64;
}

/// Each operand is a place in this list.
#[derive(Clone, Copy)]
pub(crate) struct Values<'a> {
    pub(crate) unknowns: &'a [Shared],
    pub(crate) is_high: bool,
}

impl Lookup for Values<'_> {
    #[inline]
    fn value(self, operand: u32) -> Option<f64> {
        self.unknowns.get(operand as usize).map(Shared::get)
    }

    #[inline]
    fn warm(self, operand: u32) {
        prefetch_at(self.unknowns, operand as usize);
    }

    #[inline]
    fn constant(self, ends: [f64; 2]) -> f64 {
        ends[usize::from(self.is_high)]
    }
}

struct Sum {
    constants: [f64; 2],
    terms: Range<u32>,
}

/// The equations of some unknowns, which are numbered here in the order in which they were added.
pub(crate) struct Equations {
    results: usize,
    /// The operand that each result of each unknown takes.
    taken: Vec<AtomicU32>,
    /// The other options' operands, and for each, twice the low bits of its result's place in
    /// `taken`, plus 1 if that seeks the least.
    others: Vec<AtomicU32>,
    owners: Vec<u16>,
    /// Where each unknown's other options end.
    ends: Vec<u32>,
    sums: Vec<Sum>,
    terms: Vec<(u32, f64)>,
    /// The result of the latest option.
    latest: Option<usize>,
    pub(crate) memory: Held,
}

impl Equations {
    /// A result without an option is worth NaN.
    pub(crate) fn new(results: usize, memory: Held) -> Self {
        let (taken, others, owners, terms) = Default::default();
        let sums = vec![Sum { constants: [f64::NAN; 2], terms: 0..0 }];
        Self { results, taken, others, owners, ends: vec![0], sums, terms, latest: None, memory }
    }

    pub(crate) fn clear(&mut self) {
        self.taken.clear();
        self.others.clear();
        self.owners.clear();
        self.terms.clear();
        self.ends.truncate(1);
        self.sums.truncate(1);
    }

    /// Gives back the spare room.
    pub(crate) fn shrink(&mut self) -> Result<(), Error> {
        self.memory.shrink(&mut self.taken)?;
        self.memory.shrink(&mut self.others)?;
        self.memory.shrink(&mut self.owners)?;
        self.memory.shrink(&mut self.ends)?;
        self.memory.shrink(&mut self.sums)?;
        self.memory.shrink(&mut self.terms)
    }

    /// Makes these unknowns read each value, or constant that has no place yet, from a new place.
    pub(crate) fn move_values(&mut self, unknowns: Range<usize>, moved: impl Fn(u32) -> u32) {
        let (taken, others) =
            (unknowns.start * self.results..unknowns.end * self.results, self.others(unknowns));
        for operands in [&mut self.taken[taken], &mut self.others[others]] {
            for operand in operands.iter_mut().map(AtomicU32::get_mut) {
                let Some(sum) = operand.checked_sub(SUM) else {
                    *operand = moved(*operand);
                    continue;
                };
                let terms = &self.sums[sum as usize].terms;
                for (place, _) in &mut self.terms[terms.start as usize..terms.end as usize] {
                    *place = moved(*place);
                }
            }
        }
    }

    pub(crate) fn unknowns(&self) -> Range<usize> {
        0..self.ends.len() - 1
    }

    /// The options and terms that a sweep goes through.
    pub(crate) fn size(&self) -> usize {
        self.taken.len() + self.others.len() + self.terms.len()
    }

    pub(crate) fn has_choices(&self) -> bool {
        !self.others.is_empty()
    }

    pub(crate) fn has_terms(&self) -> bool {
        !self.terms.is_empty()
    }

    #[inline]
    pub(crate) fn add_unknown(&mut self) -> Result<(), Error> {
        self.latest = None;
        self.memory.reserve(&mut self.taken, self.results)?;
        self.taken.resize_with(self.taken.len() + self.results, || SUM.into());
        self.memory.push(&mut self.ends, self.others.len() as u32)
    }

    /// Adds a term to the next sum.
    #[inline]
    pub(crate) fn add_term(&mut self, unknown: usize, chance: f64) -> Result<(), Error> {
        self.memory.push(&mut self.terms, (unknown as u32, chance))
    }

    /// Ends a sum, and gives it as an operand.
    #[inline]
    pub(crate) fn end_sum(&mut self, constants: [f64; 2]) -> Result<u32, Error> {
        let terms = self.sums[self.sums.len() - 1].terms.end..self.terms.len() as u32;
        self.memory.push(&mut self.sums, Sum { constants, terms })?;
        Ok(SUM + self.sums.len() as u32 - 1)
    }

    /// Adds an option to the latest unknown. Those of one result must come together.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn add_option(
        &mut self,
        result: usize,
        seeks_least: bool,
        operand: u32,
    ) -> Result<(), Error> {
        let unknowns = self.ends.len() - 1;
        let place = (unknowns - 1) * self.results + result;
        if self.latest.replace(result) != Some(result) {
            self.taken[place] = operand.into();
            return Ok(());
        }
        self.add_other(place, seeks_least, operand)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_other(&mut self, place: usize, seeks_least: bool, operand: u32) -> Result<(), Error> {
        let unknowns = self.ends.len() - 1;
        self.ends[unknowns] += 1;
        self.memory.push(&mut self.others, operand.into())?;
        self.memory.push(&mut self.owners, (place << 1) as u16 | u16::from(seeks_least))
    }

    /// Adds the equation of another's unknown.
    pub(crate) fn add_copy(&mut self, from: &Self, unknown: usize) -> Result<(), Error> {
        let copy = |own: &mut Self, operand: &AtomicU32| {
            let operand = operand.load(Relaxed);
            let Some(sum) = operand.checked_sub(SUM) else { return Ok(operand) };
            let Sum { constants, terms } = &from.sums[sum as usize];
            for &(place, chance) in &from.terms[terms.start as usize..terms.end as usize] {
                own.add_term(place as usize, chance)?;
            }
            own.end_sum(*constants)
        };
        let first = self.taken.len();
        self.add_unknown()?;
        for (result, taken) in from.taken(unknown).iter().enumerate() {
            self.taken[first + result] = copy(self, taken)?.into();
        }
        for other in from.others(unknown..unknown + 1) {
            let (owner, operand) = (from.owners[other], copy(self, &from.others[other])?);
            self.add_other(
                first + result_of(owner, unknown * self.results),
                owner % 2 == 1,
                operand,
            )?;
        }
        Ok(())
    }

    #[inline]
    fn others(&self, unknowns: Range<usize>) -> Range<usize> {
        self.ends[unknowns.start] as usize..self.ends[unknowns.end] as usize
    }

    /// What each result of an unknown takes.
    #[inline]
    fn taken(&self, unknown: usize) -> &[AtomicU32] {
        &self.taken[unknown * self.results..][..self.results]
    }

    /// The place among the sums of what an unknown's first result takes, which must be one.
    pub(crate) fn sum_taken(&self, unknown: usize) -> usize {
        (self.taken(unknown)[0].load(Relaxed) - SUM - 1) as usize
    }

    /// Whether there are any but that of a result without an option. Loops that need not provide for
    /// them are a third faster.
    #[inline]
    fn has_sums(&self) -> bool {
        self.sums.len() > 1
    }

    /// It also starts to load the value of an operand that is `ahead`.
    #[inline]
    fn worth<const HAS_SUMS: bool>(
        &self,
        operand: u32,
        ahead: &AtomicU32,
        values: impl Lookup,
    ) -> f64 {
        let ahead = ahead.load(Relaxed);
        if !HAS_SUMS || ahead < SUM {
            values.warm(ahead);
        }
        match values.value(operand) {
            Some(value) => value,
            None if HAS_SUMS => self.sum(operand, values),
            None => without_option(),
        }
    }

    #[inline]
    fn sum(&self, operand: u32, values: impl Lookup) -> f64 {
        let Sum { constants, terms } = &self.sums[(operand - SUM) as usize];
        let terms = self.terms[terms.start as usize..terms.end as usize].iter();
        terms.fold(values.constant(*constants), |sum, &(unknown, chance)| {
            sum + chance * values.value(unknown).unwrap_or(f64::NAN)
        })
    }

    /// Writes down what each result of these unknowns is worth, by the option that it takes. With a
    /// `least_gain`, it first takes the best, if that gains more than this share of the value.
    #[inline]
    pub(crate) fn evaluate(
        &self,
        unknowns: Range<usize>,
        values: impl Lookup,
        least_gain: Option<f64>,
        worths: &mut [f64],
    ) {
        if self.has_sums() {
            self.evaluate_with::<true>(unknowns, values, least_gain, worths);
        } else {
            self.evaluate_with::<false>(unknowns, values, least_gain, worths);
        }
    }

    #[inline]
    fn evaluate_with<const HAS_SUMS: bool>(
        &self,
        unknowns: Range<usize>,
        values: impl Lookup,
        least_gain: Option<f64>,
        worths: &mut [f64],
    ) {
        let first = unknowns.start * self.results;
        let own = first..unknowns.end * self.results;
        let taken = &self.taken[own.clone()];
        for (worth, (taken, ahead)) in worths.iter_mut().zip(with_ahead(&self.taken, own)) {
            *worth = self.worth::<HAS_SUMS>(taken.load(Relaxed), ahead, values);
        }
        let Some(least_gain) = least_gain else { return };
        let span = self.others(unknowns);
        for ((other, ahead), &owner) in
            with_ahead(&self.others, span.clone()).zip(&self.owners[span])
        {
            let (result, offered) = (result_of(owner, first), other.load(Relaxed));
            let (best, worth) =
                (&mut worths[result], self.worth::<HAS_SUMS>(offered, ahead, values));
            // Flips the sign without a branch.
            let gain = f64::from_bits((worth - *best).to_bits() ^ u64::from(owner) << 63);
            if gain > 0.0 && gain > least_gain * best.abs() {
                other.store(taken[result].load(Relaxed), Relaxed);
                taken[result].store(offered, Relaxed);
                *best = worth;
            }
        }
    }

    /// Gives `take` each of these unknowns' mean of what its results take, by these weights, plus a pay.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn average(
        &self,
        unknowns: Range<usize>,
        values: impl Lookup,
        roll: (&[f64], f64),
        take: impl FnMut(f64),
    ) {
        // The arms for the usual dice are unrolled.
        match roll.0.len() {
            _ if self.has_sums() => self.average_with::<true>(unknowns, values, roll, take),
            4 => self.average_with::<false>(unknowns, values, (&roll.0[..4], roll.1), take),
            5 => self.average_with::<false>(unknowns, values, (&roll.0[..5], roll.1), take),
            6 => self.average_with::<false>(unknowns, values, (&roll.0[..6], roll.1), take),
            _ => self.average_with::<false>(unknowns, values, roll, take),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn average_with<const HAS_SUMS: bool>(
        &self,
        unknowns: Range<usize>,
        values: impl Lookup,
        (weights, pay): (&[f64], f64),
        mut take: impl FnMut(f64),
    ) {
        let taken = &self.taken[unknowns.start * weights.len()..];
        let mut rows = taken.chunks_exact(weights.len()).take(unknowns.len());
        // The last rows have none ahead of them.
        for ahead in [taken.get(AHEAD..).unwrap_or_default(), taken] {
            for (ahead, taken) in ahead.chunks_exact(weights.len()).zip(&mut rows) {
                let mut sum = pay;
                for ((weight, taken), ahead) in weights.iter().zip(taken).zip(ahead) {
                    sum += weight * self.worth::<HAS_SUMS>(taken.load(Relaxed), ahead, values);
                }
                take(sum);
            }
        }
    }

    /// The operands of the values that this unknown depends on. The iterator is small, since a search
    /// stacks many.
    pub(crate) fn targets(&self, unknown: usize) -> impl Iterator<Item = usize> {
        let (mut next, mut terms) = (0, 0..0u32);
        std::iter::from_fn(move || {
            loop {
                if let Some(term) = terms.next() {
                    return Some(self.terms[term as usize].0 as usize);
                }
                let others = &self.others[self.others(unknown..unknown + 1)];
                let operand = self
                    .taken(unknown)
                    .get(next)
                    .or_else(|| others.get(next - self.results))?
                    .load(Relaxed);
                next += 1;
                match operand.checked_sub(SUM) {
                    Some(sum) => terms = self.sums[sum as usize].terms.clone(),
                    None => return Some(operand as usize),
                }
            }
        })
    }
}

/// The place of an option's result in `taken`, counted from one that is shortly before it.
#[inline]
fn result_of(owner: u16, first: usize) -> usize {
    (usize::from(owner) / 2).wrapping_sub(first) % MOST_RESULTS
}

/// Each of some operands with one that comes later. Near the end, that is itself.
#[inline]
fn with_ahead(
    all: &[AtomicU32],
    own: Range<usize>,
) -> impl Iterator<Item = (&AtomicU32, &AtomicU32)> {
    let ahead = all.get(own.start + AHEAD..own.end + AHEAD);
    all[own.clone()].iter().zip(ahead.unwrap_or(&all[own]))
}

#[cold]
fn without_option() -> f64 {
    f64::NAN
}
