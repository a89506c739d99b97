//! The total of some of a pool's dice, picked by rank, without listing the rolls.
//!
//! Split the rolls by the face of the lowest kept die. The dice above it are free to show any higher
//! face, so the answer is a sum of powers of the die's *tails*: the polynomials of its faces from
//! some face up. Either the powers below the number kept will do, or those from it up.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::answer::Counts;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::math::number::counting::{binomial, bits_of_power, power, saturating_binomial};
use crate::math::number::{Int, cost, times};
use crate::math::polynomial::Whole;

/// A die with more than this many missing faces to each that it has is not made a polynomial.
const SPARSEST: u64 = 64;

/// With dice dropped at both ends, polynomials beat a fold over the faces if more than this many
/// are kept for each that is dropped at the nearer end.
const KEPT_PER_DROPPED: usize = 4;

static NOTHING: Int = Int::ZERO;

/// The total of the dice whose ranks are `kept`, where the highest of `count` dice has rank 0.
/// Each counts as its `score`, or else as its face.
pub(super) fn ranks(
    die: &Counts<i128>,
    count: u32,
    kept: Range<u32>,
    score: Option<&dyn Fn(i128) -> i128>,
    meter: &Meter,
) -> Result<Counts<i128>, Error> {
    if kept.len() == count as usize {
        return die
            .map(&|&face| score.map_or(face, |score| score(face)), meter)?
            .sum_of(count, meter);
    }
    if kept.is_empty() && die.entries.iter().map(|(_, ways)| ways).sum::<Int>() == die.total {
        return Counts::sure(0, meter);
    }
    if count - kept.start < kept.end {
        // From the other end, fewer dice need be told apart.
        let (die, kept) = (die.map(&|face| -face, meter)?, count - kept.end..count - kept.start);
        return Ok(match score {
            Some(score) => ranks(&die, count, kept, Some(&|face| score(-face)), meter)?,
            None => ranks(&die, count, kept, None, meter)?.negated(),
        });
    }
    let (faces, stride) = (die.entries.len() as u64, die.stride(0).max(1));
    let totals = if score.is_some() { 1 } else { (faces - 1) * kept.len() as u64 + 1 };
    Counts::<i64>::foresee(totals, bits_of_power(&die.total, count.into()), meter)?;
    let is_dense = faces > 1 && die.degree(stride) / SPARSEST <= faces;
    if is_dense && score.is_none() && kept.len() > KEPT_PER_DROPPED * kept.start as usize {
        let highest = Highest { die: die.polynomial(stride, meter)?, count, kept: kept.end, meter };
        let (low, total) = (die.low() * kept.len() as i128, power(&die.total, count, meter)?);
        let totals =
            if kept.start == 0 { highest.totals()? } else { highest.without(kept.start)? };
        return Counts::of_polynomial(totals, low, stride, total, meter);
    }
    let pairs = if faces > 2 { u64::from(kept.end).pow(2) / 8 } else { 0 };
    meter.foresee(pairs.saturating_mul(faces).saturating_mul(totals).saturating_mul(100))?;
    let fold = |&(seen, sum): &(u32, i128), &face: &i128, showing: u32| {
        let counted = (seen + showing).saturating_sub(kept.start.max(seen));
        (seen + showing, sum + score.map_or(face, |score| score(face)) * i128::from(counted))
    };
    die.pool(count, kept.end, (0, 0), fold, meter)?.map(&|&(_, sum)| sum, meter)
}

/// The highest dice of a pool, of which at least one is kept and one dropped.
struct Highest<'m> {
    die: Whole,
    count: u32,
    kept: u32,
    meter: &'m Meter,
}

/// `factor · p^shift · tail^power`, where the tail starts with its face as the constant.
struct Term {
    power: u32,
    shift: usize,
    factor: Int,
}

/// A face, and the terms of its tail by falling power. The last face is past the die's highest.
type Tail = (usize, Vec<Term>);

impl Highest<'_> {
    fn totals(&self) -> Result<Whole, Error> {
        let dropped = self.count - self.kept;
        let by_dropped = 4 * (dropped + 1) < self.kept;
        let (powers, top) =
            if by_dropped { (dropped + 1, self.count) } else { (self.kept, self.kept - 1) };
        let [powers, top] = [powers, top].map(u64::from);
        let (degree, steps) =
            (self.die.degree() as u64, self.die.differences().terms().count() as u64);

        // The work of each way, in operations on coefficients.
        let terms = (self.die.terms().count() as u64).saturating_mul(powers);
        let apart =
            terms.saturating_mul(degree * top / 2 + 1).saturating_mul(steps.min(degree) + 2);
        let expanded =
            saturating_binomial(top + steps - 1, top).min((top * top).saturating_mul(degree));
        let passes = top.saturating_mul(degree * u64::from(self.kept)) / 4;
        let together = terms.saturating_mul(expanded).saturating_mul(4).saturating_add(passes);
        let size = bits_of_power(&self.die.norm(), self.count.into()) / 64 + 1;
        // An operation of the second way has a division, and most of the first are short additions.
        let work = (apart / 4).min(together.saturating_mul(3));
        self.meter.foresee(work.saturating_mul(cost::product(size, 1)))?;
        let _memory = self.meter.hold(terms.saturating_mul(2 * cost::bytes(size)))?;

        let tails = if by_dropped { self.by_dropped()? } else { self.by_kept()? };
        if together < apart { self.together(&tails, top as u32) } else { self.apart(&tails) }
    }

    /// The totals without the `top` highest dice. If fewer than that are above a face, the others
    /// are a pool whose die ends at that face. What is then dropped from it shows that face, except
    /// in rolls that the next lower face counts, and those are taken off.
    fn without(&self, top: u32) -> Result<Whole, Error> {
        let (meter, offset) = (self.meter, self.die.degree() * top as usize);
        let faces: Vec<_> = self.die.terms().collect();
        let (mut totals, mut above, mut higher) = (Whole::default(), Int::ZERO, None);
        for (place, &(face, ways)) in faces.iter().enumerate().rev() {
            let (mut factor, before) = (Int::ONE, meter.work());
            for taken in 0..if higher.is_some() { top } else { 1 } {
                let die = self.die[..=face].iter().cloned().collect();
                let rest = Self { die, count: self.count - taken, kept: self.kept - taken, meter }
                    .totals()?;
                let shift = |face: usize| offset - face * (top - taken) as usize;
                totals.add(&rest, &factor, shift(face), meter)?;
                higher
                    .map_or(Ok(()), |higher| totals.add(&rest, &-&factor, shift(higher), meter))?;
                factor = times(factor, &above * (self.count - taken), meter)? / (taken + 1);
            }
            meter.foresee((meter.work() - before).saturating_mul(place as u64) / 4)?;
            (above, higher) = (above + ways, Some(face));
        }
        Ok(totals.into_iter().skip(offset).collect())
    }

    /// Terms for 0 to `kept − 1` dice above the lowest kept one.
    fn by_kept(&self) -> Result<Vec<Tail>, Error> {
        let Self { count, kept, meter, .. } = *self;
        let (dropped, most_above) = (count - kept, binomial(count.into(), kept - 1, meter)?);
        let next_faces = self.die.terms().skip(1).map(|(face, _)| face).chain([self.die.len()]);
        let (mut tails, mut below) = (Vec::new(), Int::ZERO);
        for ((face, ways), next) in self.die.terms().zip(next_faces) {
            let up_to = &below + ways;
            // The ways for `rest` dice to be at or below the face, with no more than `dropped` below
            // it; and the ways in which one further die would make that too many.
            let mut fitting = power(&up_to, dropped, meter)?;
            let mut spilling = power(&below, dropped + 1, meter)?;
            let (mut places, mut terms) = (most_above.clone(), Vec::new());
            for rest in dropped + 1..=count {
                let (power, at_face) = (count - rest, rest - dropped);
                fitting = times(fitting, &up_to, meter)? - &spilling;
                spilling = times(spilling, ways, meter)? * rest / at_face;
                let shift = face * at_face as usize + next * power as usize;
                terms.push(Term { power, shift, factor: times(&fitting, &places, meter)? });
                places = places * power / (u64::from(rest) + 1);
            }
            terms.retain(|term| term.power == 0 || next < self.die.len());
            tails.push((next, terms));
            below = up_to;
        }
        Ok(tails)
    }

    /// Terms for `kept` or more dice at or above a face, less those for as many above it.
    fn by_dropped(&self) -> Result<Vec<Tail>, Error> {
        let Self { count, kept, meter, .. } = *self;
        let (mut tails, mut below, mut before) = (Vec::new(), Int::ZERO, None);
        for (face, ways) in self.die.terms() {
            let (mut factor, mut terms) = (Int::ONE, Vec::new());
            for power in (kept..=count).rev() {
                terms.push(Term { power, shift: face * kept as usize, factor: factor.clone() });
                if let Some(before) = before {
                    let shift = before * kept as usize + (face - before) * power as usize;
                    terms.push(Term { power, shift, factor: -&factor });
                }
                factor = times(factor, &below * power, meter)? / (count - power + 1);
            }
            tails.push((face, terms));
            (below, before) = (below + ways, Some(face));
        }
        Ok(tails)
    }

    /// Sums each tail's terms by Horner's rule, which suits few faces.
    fn apart(&self, tails: &[Tail]) -> Result<Whole, Error> {
        let (meter, mut totals) = (self.meter, Whole::default());
        for (face, terms) in tails {
            let tail: Whole = self.die[*face..].iter().cloned().collect();
            let least = match terms[terms.len() - 1].power {
                0 => Whole::constant(1),
                power => tail.power_of_runs(power, meter)?,
            };
            let shift = terms.iter().map(|term| term.shift).min().unwrap_or(0);
            let mut sum = Whole::default();
            for alike in terms.chunk_by(|a, b| a.power == b.power) {
                if !sum.is_empty() {
                    sum = sum.times_runs(&tail, meter)?;
                }
                for term in alike {
                    sum.add(&least, &term.factor, term.shift - shift, meter)?;
                }
            }
            totals.add(&sum, &Int::ONE, shift, meter)?;
        }
        Ok(totals)
    }

    /// Sums all the tails over powers of `1 − p`, where each is its first face and the ends of its
    /// runs. This suits many faces in few runs.
    fn together(&self, tails: &[Tail], top: u32) -> Result<Whole, Error> {
        let (meter, mut memory, steps) = (self.meter, self.meter.memory(), self.die.differences());
        let steps: Vec<_> = steps.terms().collect();
        // For the steps from each one on, their powers so far.
        // `BTreeMap::from` would compile a sort.
        let mut one = BTreeMap::new();
        one.insert(0, Int::ONE);
        let mut powers = vec![vec![one]; steps.len() + 1];
        let mut totals = memory.filled(self.die.degree() * self.kept as usize + 1, Int::ZERO)?;
        let mut waiting: Vec<_> =
            tails.iter().map(|(face, terms)| (*face, terms.iter().peekable())).collect();
        for power in (0..=top).rev() {
            for (face, terms) in &mut waiting {
                let later = steps.partition_point(|(place, _)| place <= face);
                let (first, powers) = (self.die.get(*face).unwrap_or(&NOTHING), &mut powers[later]);
                while let Some(term) = terms.next_if(|term| term.power == power) {
                    while powers.len() <= power as usize {
                        let next =
                            sparse_product(&powers[powers.len() - 1], &steps[later..], meter)?;
                        memory.add(next.values().map(|each| 2 * each.bytes()).sum())?;
                        powers.push(next);
                    }
                    let mut factor = term.factor.clone();
                    for (taken, ends) in powers[..=power as usize].iter().enumerate().rev() {
                        let (origin, beyond) =
                            (*face * taken, totals.len().saturating_sub(term.shift));
                        for (place, by) in ends.range(..origin + beyond) {
                            totals[term.shift + place - origin] += times(&factor, by, meter)?;
                        }
                        meter.spend(cost::quotient(factor.words(), 1))?;
                        factor = factor * (first * taken) / (power as usize - taken + 1);
                    }
                }
            }
            if power > 0 {
                let mut before = &NOTHING;
                for total in &mut totals {
                    meter.spend(before.words() + 10)?;
                    *total += before;
                    before = total;
                }
            }
        }
        Ok(totals.into_iter().collect())
    }
}

fn sparse_product(
    a: &BTreeMap<usize, Int>,
    b: &[(usize, &Int)],
    meter: &Meter,
) -> Result<BTreeMap<usize, Int>, Error> {
    let mut product = BTreeMap::new();
    for (power, a) in a {
        for (more, b) in b {
            *product.entry(power + more).or_default() += times(a, *b, meter)?;
        }
    }
    Ok(product)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::limits::Limits;

    #[test]
    fn every_way_matches_the_listed_rolls() {
        let meter = &Meter::new(&Limits::default());
        for die in [&[1, 1, 1, 1][..], &[3, 1], &[2, 2, 0, 0, 5, 5, 1], &[1, 0, 4]] {
            for (count, kept) in [(2, 1), (4, 1), (4, 3), (5, 2), (5, 4)] {
                let mut listed = vec![0; die.len() * kept];
                for code in 0..die.len().pow(count) {
                    let mut roll: Vec<_> =
                        (0..count).map(|n| code / die.len().pow(n) % die.len()).collect();
                    roll.sort_unstable();
                    listed[roll.iter().rev().take(kept).sum::<usize>()] +=
                        roll.iter().map(|&face| die[face]).product::<u64>();
                }
                let whole = |all: &[u64]| all.iter().copied().map(Int::from).collect::<Whole>();
                let highest = Highest { die: whole(die), count, kept: kept as u32, meter };
                for tails in [highest.by_kept().unwrap(), highest.by_dropped().unwrap()] {
                    assert_eq!(highest.apart(&tails), Ok(whole(&listed)));
                    assert_eq!(highest.together(&tails, count), Ok(whole(&listed)));
                }
            }
        }
    }
}
