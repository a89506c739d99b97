//! Real roots, each in an interval of its own: Descartes' rule of signs on halves of halves (Collins
//! and Akritas), and then Abbott's quadratic refinement.

use std::ops::RangeInclusive;

use num_traits::Signed;

use super::Polynomial;
use super::gcd::cancel;
use super::whole::{Whole, check_room};
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::math::number::{Fraction, Int, cost, reduce};

/// The stretch from `place / 2^depth` to `(place + 1) / 2^depth`.
struct Piece {
    /// It has no repeated root, and its roots from 0 to 1 stand for those in the stretch.
    local: Whole,
    place: Int,
    depth: usize,
}

/// The distinct roots strictly between 0 and 1 of a polynomial other than 0, in rising order. The
/// intervals are no wider than `2^-bits`, and touch neither each other, nor 0 or 1.
pub(crate) fn roots(
    whole: Whole,
    bits: usize,
    meter: &Meter,
) -> Result<Vec<RangeInclusive<Fraction>>, Error> {
    let first = Piece { local: without_repeats(whole, meter)?, place: Int::ZERO, depth: 0 };
    let (mut pieces, mut found, mut memory) = (vec![first], Vec::new(), meter.memory());
    while let Some(mut piece) = pieces.pop() {
        memory.resize(pieces.iter().chain([&piece]).map(|piece| piece.local.bytes()).sum())?;
        if piece.local.take_power() > 0 && piece.depth > 0 {
            found.push(piece.part(&Int::ZERO, 0, 0, meter)?);
        }
        piece.local.take_complement();
        match piece.most_roots(meter)? {
            0 => {}
            1 => found.push(piece.refine(bits, meter)?),
            _ => pieces.extend(piece.halves(meter)?.into_iter().rev()),
        }
    }
    Ok(found)
}

fn without_repeats(mut whole: Whole, meter: &Meter) -> Result<Whole, Error> {
    whole.take_power();
    whole.take_content(meter)?;
    let mut slope = whole.derivative();
    if slope.take_content(meter)?.is_zero() {
        return Ok(whole);
    }
    cancel([whole, slope], meter).map(|[simple, _]| simple)
}

impl Piece {
    /// Descartes' bound, which is exact if it is 0 or 1.
    fn most_roots(&self, meter: &Meter) -> Result<usize, Error> {
        // The roots from 0 to 1 become the positive ones.
        let turned = self.local.iter().rev().cloned().collect::<Whole>().translated(meter)?;
        let mut signs: Vec<_> = turned.iter().filter(|c| !c.is_zero()).map(Int::sign).collect();
        signs.dedup();
        Ok(signs.len() - 1)
    }

    fn halves(self, meter: &Meter) -> Result<[Self; 2], Error> {
        let (degree, place, depth) = (self.local.degree(), self.place << 1, self.depth + 1);
        let halved = self.local.into_iter().enumerate().map(|(power, c)| c << (degree - power));
        let local: Whole = halved.collect();
        let upper = Self { local: local.clone().translated(meter)?, place: &place + 1u8, depth };
        Ok([Self { local, place, depth }, upper])
    }

    /// From `place / 2^depth` of the way along, for this many such steps.
    fn part(
        &self,
        place: &Int,
        depth: usize,
        steps: u8,
        meter: &Meter,
    ) -> Result<RangeInclusive<Fraction>, Error> {
        let (low, scale) = ((&self.place << depth) + place, Int::ONE << (self.depth + depth));
        Ok(reduce(low.clone(), &scale, meter)?..=reduce(low + steps, &scale, meter)?)
    }

    /// Closes in on the one root. The secant picks one of `2^stride` cells, and signs decide.
    fn refine(&self, bits: usize, meter: &Meter) -> Result<RangeInclusive<Fraction>, Error> {
        let (degree, wanted) = (self.local.degree(), bits.saturating_sub(self.depth));
        meter.foresee(self.evaluating_work(wanted))?;
        check_room(8, wanted.saturating_mul(degree), meter)?;
        let (mut place, mut depth, mut stride) = (Int::ZERO, 0, 1usize);
        let mut ends = [self.local[0].clone(), self.local.iter().sum()];
        while depth < wanted || place.is_zero() || (&place + 1u8).bits() > depth {
            stride = stride.min(wanted.saturating_sub(depth)).max(1);
            let [near, far] = ends.each_ref().map(Int::abs);
            let cells = Int::ONE << stride;
            let guess =
                (((&near << (stride + 1)) / (near + far) + 1u8) >> 1).clamp(Int::ONE, cells - 1u8);
            let guess = (&place << stride) + guess;
            let at_guess = self.value(&guess, depth + stride, meter)?;
            let is_short = at_guess.sign() == ends[0].sign();
            let next = if is_short { &guess + 1u8 } else { &guess - 1u8 };
            let at_next = self.value(&next, depth + stride, meter)?;
            if at_guess.is_zero() || at_next.is_zero() {
                let root = if at_guess.is_zero() { guess } else { next };
                return self.part(&root, depth + stride, 0, meter);
            }
            if at_guess.sign() == at_next.sign() {
                stride /= 2;
                continue;
            }
            (place, ends) =
                if is_short { (guess, [at_guess, at_next]) } else { (next, [at_next, at_guess]) };
            (depth, stride) = (depth + stride, 2 * stride);
        }
        self.part(&place, depth, 1, meter)
    }

    /// The value at `place / 2^depth`, times a power of two that depends on the depth alone.
    fn value(&self, place: &Int, depth: usize, meter: &Meter) -> Result<Int, Error> {
        meter.spend(self.evaluating_work(depth))?;
        let horner = |value: Int, (done, each)| value * place + (each << (done * depth));
        Ok(self.local.iter().rev().enumerate().fold(Int::ZERO, horner))
    }

    fn evaluating_work(&self, depth: usize) -> u64 {
        let (length, point) = (self.local.len() as u64, depth as u64 / 64 + 1);
        let value = self.local.longest_bits() as u64 / 64 + length.saturating_mul(point) / 2;
        cost::product(value, point).saturating_mul(2 * length)
    }
}

/// Whether some real p makes all of these positive. None may be 0.
pub(crate) fn positive_somewhere<'a>(
    all: &(impl Iterator<Item = &'a Polynomial> + Clone),
    meter: &Meter,
) -> Result<bool, Error> {
    // The product of those that have ruled out a candidate. Between its roots they keep their signs.
    let (mut obstacles, mut product) = (Vec::new(), Whole::constant(1));
    let mut candidates = vec![Fraction::new(1, 2)];
    while let Some(p) = candidates.pop() {
        if first_not_positive(obstacles.iter().copied(), &p, meter)?.is_some() {
            continue;
        }
        let Some(obstacle) = first_not_positive(all.clone(), &p, meter)? else { return Ok(true) };
        obstacles.push(obstacle);
        product = product.times(&obstacle.metered_whole(meter)?.0, meter)?;
        candidates = between_roots(&product, meter)?;
    }
    Ok(false)
}

fn first_not_positive<'a>(
    polynomials: impl Iterator<Item = &'a Polynomial>,
    p: &Fraction,
    meter: &Meter,
) -> Result<Option<&'a Polynomial>, Error> {
    for polynomial in polynomials {
        if !polynomial.metered_at(p, meter)?.is_positive() {
            return Ok(Some(polynomial));
        }
    }
    Ok(None)
}

/// A point in each stretch into which the roots cut the whole line.
fn between_roots(whole: &Whole, meter: &Meter) -> Result<Vec<Fraction>, Error> {
    // Every root is smaller than `2^reach` (Cauchy), so `p = 2^reach · (1 - 2t)` has it in 0 < t < 1.
    let reach = whole.longest_bits() + 1;
    let stretched = |whole: Whole, by: Int| {
        check_room(whole.len(), (reach + 2).saturating_mul(whole.len()), meter)?;
        meter.spend(whole.work((reach * whole.len()) as u64 / 64 + 1))?;
        let powers = std::iter::successors(Some(Int::ONE), |power| Some(power * &by));
        Ok::<Whole, Error>(whole.into_iter().zip(powers).map(|(c, power)| c * power).collect())
    };
    let moved = stretched(whole.clone(), Int::ONE << reach)?.translated(meter)?;
    let found = roots(stretched(moved, (-2).into())?, 0, meter)?;
    let lows = [Fraction::zero()].into_iter().chain(found.iter().map(|root| root.end().clone()));
    let highs = found.iter().map(|root| root.start().clone()).chain([Fraction::one()]);
    let scale = Fraction::whole(Int::ONE << reach);
    Ok(lows.zip(highs).map(|(low, high)| (low + high).complement() * &scale).collect())
}
