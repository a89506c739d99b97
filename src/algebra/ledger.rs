//! Chances as integers over one running denominator.
//!
//! When a mass does not divide evenly, the denominator gains the missing factor. The other masses
//! learn of it only when they are next touched, so each pays one multiplication for many factors.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use foldhash::HashMap;

use crate::error::Error;
use crate::graph::Slot;
use crate::limits::{Held, Meter};
use crate::number::{Fraction, Multiplier, Natural, cost, packed, product, reduce_all};

const NO_PURSE: u32 = u32::MAX;

/// Up to this many words are multiplied in one by one, which needs no allocation.
const MOST_PIECES: usize = 6;

/// Lane 0 is a chance. Lane 1, where there is one, is that chance weighted by the steps taken.
pub(super) type Mass<const LANES: usize> = [Natural; LANES];

pub(super) fn no_mass<const LANES: usize>() -> Mass<LANES> {
    std::array::from_fn(|_| Natural::default())
}

struct Purse<const LANES: usize> {
    mass: Mass<LANES>,
    /// The mass is over the product of this many of the factors.
    epoch: usize,
}

pub(super) struct Ledger<'m, const LANES: usize> {
    purse_of: Vec<u32>,
    purses: Vec<Purse<LANES>>,
    /// Emptied purses, whose allocations serve again.
    spare: Vec<u32>,
    /// The denominator is their product.
    factors: Vec<UBig>,
    denominator_bits: u64,
    times_missing: HashMap<u64, u32>,
    /// The factors from this epoch on, joined into a few. Neighbours mostly need the same ones.
    recent: Option<(usize, Vec<UBig>)>,
    fixed_memory: Held,
    mass_memory: Held,
    meter: &'m Meter,
}

impl<'m, const LANES: usize> Ledger<'m, LANES> {
    /// A ledger with all of the chance in one slot.
    pub(super) fn new(slots: usize, start: Slot, meter: &'m Meter) -> Result<Self, Error> {
        let fixed_memory = meter.hold(4 * slots as u64)?;
        let mut ledger = Self {
            purse_of: vec![NO_PURSE; slots],
            purses: Vec::new(),
            spare: Vec::new(),
            factors: Vec::new(),
            denominator_bits: 0,
            times_missing: HashMap::default(),
            recent: None,
            fixed_memory,
            mass_memory: meter.hold(0)?,
            meter,
        };
        ledger.deposit(start, 0, &Natural::from(&UBig::ONE), Multiplier::Word(1))?;
        Ok(ledger)
    }

    #[inline]
    pub(super) fn holds(&self, slot: Slot) -> bool {
        self.purse_of[slot as usize] != NO_PURSE
    }

    /// How many slots hold a mass.
    #[inline]
    pub(super) fn open_slots(&self) -> usize {
        self.purses.len() - self.spare.len()
    }

    pub(super) fn denominator_bits(&self) -> u64 {
        self.denominator_bits
    }

    /// Adds `share * weight` to one lane of a slot.
    #[inline(always)]
    #[allow(clippy::inline_always, reason = "this is the sweep's inner loop")]
    pub(super) fn deposit(
        &mut self,
        slot: Slot,
        lane: usize,
        share: &Natural,
        weight: Multiplier<'_>,
    ) -> Result<(), Error> {
        self.meter.spend(cost::product(share.words(), weight.words()))?;
        if !self.holds(slot) {
            self.open(slot)?;
        }
        self.current(slot)?[lane].add_product(share, weight);
        Ok(())
    }

    /// Moves a slot's mass into `mass`, and says whether there was any.
    #[inline]
    pub(super) fn withdraw(&mut self, slot: Slot, mass: &mut Mass<LANES>) -> Result<bool, Error> {
        mass.iter_mut().for_each(Natural::clear);
        if !self.holds(slot) {
            return Ok(false);
        }
        std::mem::swap(self.current(slot)?, mass);
        self.spare.push(std::mem::replace(&mut self.purse_of[slot as usize], NO_PURSE));
        Ok(true)
    }

    /// A copy of a slot's chance, over the denominator as it is now.
    pub(super) fn peek(&mut self, slot: Slot) -> Result<UBig, Error> {
        if !self.holds(slot) {
            return Ok(UBig::ZERO);
        }
        self.meter.spend(cost::product(self.denominator_bits / 64, 2))?;
        Ok(self.current(slot)?[0].to_ubig())
    }

    /// Divides one lane of a withdrawn mass. If the denominator must grow, all its lanes follow.
    #[inline]
    pub(super) fn divide(
        &mut self,
        mass: &mut Mass<LANES>,
        lane: usize,
        divisor: &UBig,
    ) -> Result<(), Error> {
        self.meter.spend(cost::product(mass[lane].words(), 3))?;
        match Multiplier::from(divisor) {
            Multiplier::Word(divisor) => {
                while let Err(missing) = mass[lane].divide_exactly(divisor) {
                    let factor = self.with_some_to_spare(missing);
                    self.extend_denominator(factor.into())?;
                    for part in &mut *mass {
                        part.scale(Multiplier::Word(factor));
                    }
                }
                Ok(())
            }
            Multiplier::Big(divisor) => {
                let missing = mass[lane].divide_after_scaling(divisor, self.meter)?;
                for (_, other) in mass.iter_mut().enumerate().filter(|&(other, _)| other != lane) {
                    other.scale((&missing).into());
                }
                self.extend_denominator(missing)
            }
        }
    }

    /// A factor that keeps going missing is taken several at a time, up to a word's worth.
    #[cold]
    fn with_some_to_spare(&mut self, missing: u64) -> u64 {
        let times = self.times_missing.entry(missing).or_insert(0);
        let power = (1 + *times / 4).min(u64::MAX.ilog(missing));
        *times = times.saturating_add(power);
        missing.pow(power)
    }

    /// Multiplies the denominator. Masses that are withdrawn meanwhile are the caller's to scale.
    pub(super) fn extend_denominator(&mut self, factor: UBig) -> Result<(), Error> {
        if factor.is_one() {
            return Ok(());
        }
        self.denominator_bits += factor.bit_len() as u64;
        self.recent = None;
        self.fixed_memory.add(cost::bytes(cost::words(&factor)))?;
        self.fixed_memory.push(&mut self.factors, factor)?;
        self.count_mass_memory()
    }

    /// No mass is much longer than the denominator, so this bounds them all before they grow.
    fn count_mass_memory(&mut self) -> Result<(), Error> {
        const WORKING_COPIES: u64 = 8;
        let numbers = (self.purses.len() as u64 + WORKING_COPIES) * LANES as u64;
        self.mass_memory.resize(numbers.saturating_mul(cost::bytes(self.denominator_bits / 64 + 3)))
    }

    #[inline]
    fn open(&mut self, slot: Slot) -> Result<(), Error> {
        let purse = match self.spare.pop() {
            Some(purse) => purse,
            None => self.new_purse()?,
        };
        self.purses[purse as usize].epoch = self.factors.len();
        self.purse_of[slot as usize] = purse;
        Ok(())
    }

    #[cold]
    fn new_purse(&mut self) -> Result<u32, Error> {
        self.fixed_memory.push(&mut self.purses, Purse { mass: no_mass(), epoch: 0 })?;
        self.count_mass_memory()?;
        Ok(self.purses.len() as u32 - 1)
    }

    /// The mass in an open slot, over the denominator as it is now.
    #[inline]
    fn current(&mut self, slot: Slot) -> Result<&mut Mass<LANES>, Error> {
        let purse = self.purse_of[slot as usize] as usize;
        if self.purses[purse].epoch != self.factors.len() {
            self.catch_up(purse)?;
        }
        Ok(&mut self.purses[purse].mass)
    }

    fn catch_up(&mut self, purse: usize) -> Result<(), Error> {
        let Purse { mass, epoch } = &mut self.purses[purse];
        let (_, missed) = match &mut self.recent {
            Some(recent) if recent.0 == *epoch => recent,
            stale => {
                let mut pieces = packed(&self.factors[*epoch..], self.meter)?;
                if pieces.len() > MOST_PIECES {
                    pieces = vec![product(&pieces, self.meter)?];
                }
                stale.insert((*epoch, pieces))
            }
        };
        for piece in &*missed {
            for lane in &mut *mass {
                self.meter.spend(cost::product(lane.words(), cost::words(piece)))?;
                lane.scale(piece.into());
            }
        }
        *epoch = self.factors.len();
        Ok(())
    }

    /// The masses in these slots, in lowest terms.
    pub(super) fn into_fractions(
        mut self,
        slots: impl Iterator<Item = Slot>,
    ) -> Result<Vec<[Fraction; LANES]>, Error> {
        // Each is reduced over the denominator of its own time, which may be far shorter.
        let mut by_epoch = Vec::new();
        let mut fractions = Vec::new();
        for (place, slot) in slots.enumerate() {
            self.fixed_memory.push(&mut fractions, std::array::from_fn(|_| Fraction::zero()))?;
            if let Some(purse) = self.purses.get(self.purse_of[slot as usize] as usize) {
                by_epoch.push((purse.epoch, place, &purse.mass));
            }
        }
        let _answers = self
            .meter
            .hold((2 * LANES * by_epoch.len()) as u64 * cost::bytes(self.denominator_bits / 64))?;
        by_epoch.sort_unstable_by_key(|&(epoch, place, _)| (epoch, place));
        let (mut denominator, mut epoch) = (UBig::ONE, 0);
        for group in by_epoch.chunk_by(|a, b| a.0 == b.0) {
            denominator *= product(&self.factors[epoch..group[0].0], self.meter)?;
            epoch = group[0].0;
            let numerators =
                group.iter().flat_map(|(_, _, mass)| mass.iter().map(Natural::to_ubig));
            let reduced = reduce_all(numerators.collect(), &denominator, self.meter)?;
            for (i, fraction) in reduced.into_iter().enumerate() {
                fractions[group[i / LANES].1][i % LANES] = fraction;
            }
        }
        Ok(fractions)
    }
}
