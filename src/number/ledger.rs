//! Signed fractions as integers over one running denominator.
//!
//! When a mass does not divide evenly, the denominator gains the missing factor. The other masses
//! learn of it only when they are next touched, so each pays one multiplication for many factors.

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};
use foldhash::HashMap;

use super::accumulator::Accumulator;
use super::cost::{self, words};
use super::euclid::metered_gcd;
use super::fraction::Fraction;
use super::products::{packed, product, times};
use super::reduce::reduce_all;
use super::weight::Weight;
use crate::error::Error;
use crate::index::{Id, id_type};
use crate::limits::{Held, Meter, bytes_of};

/// Up to this many words are multiplied in one by one, which needs no allocation.
const MOST_PIECES: usize = 6;

id_type!(PurseId);

/// A claim on one mass in a [`Ledger`]. It costs the ledger nothing while it is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Account(PurseId);

impl Account {
    #[inline]
    pub(crate) fn is_open(&self) -> bool {
        self.0 != PurseId::default()
    }
}

#[derive(Default)]
struct Purse {
    mass: Accumulator,
    /// The mass is over the product of this many of the factors.
    epoch: usize,
}

/// Fractions over one denominator, not always in lowest terms.
#[derive(Debug)]
pub(crate) struct Solution {
    pub(crate) numerators: Vec<IBig>,
    pub(crate) denominator: UBig,
}

/// Masses in accounts, and one more in hand: it is withdrawn, divided, and handed out in shares.
pub(crate) struct Ledger<'m> {
    hand: Accumulator,
    /// The first is never used, so that it can stand for an empty account.
    purses: Vec<Purse>,
    /// Emptied purses, whose allocations serve again.
    spare: Vec<PurseId>,
    /// The denominator is their product.
    factors: Vec<UBig>,
    denominator_bits: u64,
    times_missing: HashMap<u64, u32>,
    /// A stretch of the factors, joined into a few. Neighbours mostly need the same ones.
    recent: (std::ops::Range<usize>, Vec<UBig>),
    memory: Held,
    meter: &'m Meter,
}

impl<'m> Ledger<'m> {
    pub(crate) fn new(meter: &'m Meter) -> Self {
        Self {
            hand: Accumulator::default(),
            purses: vec![Purse::default()],
            spare: Vec::new(),
            factors: Vec::new(),
            denominator_bits: 0,
            times_missing: HashMap::default(),
            recent: (0..0, Vec::new()),
            memory: meter.memory(),
            meter,
        }
    }

    pub(crate) fn open_accounts(&self) -> usize {
        self.purses.len() - 1 - self.spare.len()
    }

    pub(crate) fn denominator_bits(&self) -> u64 {
        self.denominator_bits
    }

    pub(crate) fn hand(&self) -> &Accumulator {
        &self.hand
    }

    /// Adds a numerator, over the denominator as it is now, to an account.
    pub(crate) fn deposit(&mut self, account: &mut Account, mass: &IBig) -> Result<(), Error> {
        if mass.is_zero() {
            return Ok(());
        }
        self.pick_up(mass)?;
        self.give(account, Weight::ONE)
    }

    /// Replaces the mass in hand by this numerator.
    pub(crate) fn pick_up(&mut self, mass: &IBig) -> Result<(), Error> {
        counting(&mut self.hand, &mut self.memory, |hand| hand.set(mass))
    }

    /// Empties one account into another.
    pub(crate) fn transfer(&mut self, from: &mut Account, to: &mut Account) -> Result<(), Error> {
        if !to.is_open() {
            std::mem::swap(from, to);
        } else if self.withdraw(from)? {
            self.give(to, Weight::ONE)?;
        }
        Ok(())
    }

    /// Adds the mass in hand, times a weight, to an account.
    #[inline(always)]
    #[allow(clippy::inline_always, reason = "this is the sweep's inner loop")]
    pub(crate) fn give(&mut self, account: &mut Account, weight: Weight<'_>) -> Result<(), Error> {
        self.meter.spend(cost::product(self.hand.words(), weight.words()))?;
        if account.is_open() {
            self.bring_up_to_date(account)?;
        } else {
            account.0 = self.spare.pop().map_or_else(|| self.new_purse(), Ok)?;
            self.purses[account.0].epoch = self.factors.len();
        }
        let mass = &mut self.purses[account.0].mass;
        counting(mass, &mut self.memory, |mass| mass.add_product(&self.hand, weight))
    }

    /// Empties an account into the hand, and says whether it was open.
    #[inline]
    pub(crate) fn withdraw(&mut self, account: &mut Account) -> Result<bool, Error> {
        self.hand.clear();
        if !account.is_open() {
            return Ok(false);
        }
        self.bring_up_to_date(account)?;
        std::mem::swap(&mut self.purses[account.0].mass, &mut self.hand);
        self.spare.push(std::mem::take(account).0);
        Ok(true)
    }

    /// Withdraws a mass, and gives its numerator over the denominator as it is now.
    pub(crate) fn take(&mut self, account: &mut Account, memory: &mut Held) -> Result<IBig, Error> {
        let is_open = self.withdraw(account)?;
        memory.add(cost::bytes(self.hand.words()))?;
        Ok(if is_open { self.hand.to_big() } else { IBig::ZERO })
    }

    /// Divides the mass in hand by a positive number.
    #[inline]
    pub(crate) fn divide(&mut self, divisor: Weight<'_>) -> Result<(), Error> {
        self.meter.spend(cost::product(self.hand.words(), 3))?;
        match divisor {
            Weight::Short(divisor) => {
                while let Err(missing) = self.hand.divide_exactly(divisor.unsigned_abs()) {
                    self.supply(missing)?;
                }
                Ok(())
            }
            Weight::Long(divisor) => self.divide_by_long(&divisor.unsigned_abs()),
        }
    }

    /// A factor that keeps going missing is taken several at a time, up to a word's worth.
    #[cold]
    fn supply(&mut self, missing: u64) -> Result<(), Error> {
        let times = self.times_missing.entry(missing).or_insert(0);
        let power = (1 + *times / 4).min(i64::MAX.unsigned_abs().ilog(missing));
        *times = times.saturating_add(power);
        let factor = missing.pow(power);
        counting(&mut self.hand, &mut self.memory, |hand| {
            hand.scale(Weight::Short(factor as i64))
        })?;
        self.extend_denominator(factor.into())
    }

    #[inline(never)]
    fn divide_by_long(&mut self, divisor: &UBig) -> Result<(), Error> {
        self.meter.spend(cost::quotient(self.hand.words(), words(divisor)))?;
        let (quotient, remainder) = self.hand.to_big().div_rem(divisor.as_ibig());
        let common = metered_gcd(&(&remainder).unsigned_abs(), divisor, self.meter)?;
        let missing = divisor / &common;
        let result = times(quotient, &missing, self.meter)? + remainder / common;
        counting(&mut self.hand, &mut self.memory, |hand| hand.set(&result))?;
        self.extend_denominator(missing)
    }

    /// Multiplies the denominator. The accounts keep their values, but the hand is not scaled.
    pub(crate) fn extend_denominator(&mut self, factor: UBig) -> Result<(), Error> {
        if factor.is_one() {
            return Ok(());
        }
        self.denominator_bits += factor.bit_len() as u64;
        self.memory.add(cost::bytes_of_number(&factor))?;
        self.memory.push(&mut self.factors, factor)
    }

    pub(crate) fn denominator(&self) -> Result<UBig, Error> {
        product(&self.factors, self.meter)
    }

    #[cold]
    fn new_purse(&mut self) -> Result<PurseId, Error> {
        self.memory.add(cost::bytes(3) + bytes_of::<PurseId>(2))?;
        self.memory.push(&mut self.purses, Purse::default())?;
        Ok(PurseId::new(self.purses.len() - 1))
    }

    #[inline]
    fn bring_up_to_date(&mut self, account: &Account) -> Result<(), Error> {
        if self.purses[account.0].epoch == self.factors.len() {
            Ok(())
        } else {
            self.catch_up(account)
        }
    }

    fn catch_up(&mut self, account: &Account) -> Result<(), Error> {
        let (Purse { mass, epoch }, (joined, pieces)) =
            (&mut self.purses[account.0], &mut self.recent);
        if joined.start != *epoch {
            (*joined, *pieces) = (*epoch..*epoch, Vec::new());
        }
        if joined.end != self.factors.len() {
            *pieces = packed(pieces.iter().chain(&self.factors[joined.end..]), self.meter)?;
            if pieces.len() > MOST_PIECES {
                *pieces = vec![product(&*pieces, self.meter)?];
            }
            joined.end = self.factors.len();
        }
        for piece in &*pieces {
            self.meter.spend(cost::product(mass.words(), words(piece)))?;
            counting(mass, &mut self.memory, |mass| mass.scale(piece.as_ibig().into()))?;
        }
        *epoch = self.factors.len();
        Ok(())
    }

    /// The masses in these accounts, in lowest terms.
    pub(crate) fn into_fractions(mut self, accounts: &[Account]) -> Result<Vec<Fraction>, Error> {
        let mut fractions = self.memory.filled(accounts.len(), Fraction::zero())?;
        // Each is reduced over the denominator of its own time, which may be far shorter.
        let open = accounts.iter().enumerate().filter(|(_, account)| account.is_open());
        let mut purses: Vec<_> =
            open.map(|(place, account)| (place, &self.purses[account.0])).collect();
        purses.sort_by_key(|(_, purse)| purse.epoch);
        let (mut denominator, mut epoch) = (UBig::ONE, 0);
        for group in purses.chunk_by(|a, b| a.1.epoch == b.1.epoch) {
            let since = &self.factors[std::mem::replace(&mut epoch, group[0].1.epoch)..epoch];
            denominator = times(denominator, product(since, self.meter)?, self.meter)?;
            self.memory.add(2 * group.len() as u64 * cost::bytes_of_number(&denominator))?;
            let numerators = group.iter().map(|(_, purse)| purse.mass.to_big()).collect();
            let reduced = reduce_all(numerators, &denominator, self.meter)?;
            for (&(place, _), fraction) in group.iter().zip(reduced) {
                fractions[place] = fraction;
            }
        }
        Ok(fractions)
    }
}

/// Changes a number, and counts whatever memory it gains.
#[inline(always)]
#[allow(clippy::inline_always, reason = "this is the sweep's inner loop")]
fn counting(
    number: &mut Accumulator,
    memory: &mut Held,
    change: impl FnOnce(&mut Accumulator),
) -> Result<(), Error> {
    let before = number.heap_bytes();
    change(number);
    if number.heap_bytes() == before { Ok(()) } else { memory.add(number.heap_bytes() - before) }
}
