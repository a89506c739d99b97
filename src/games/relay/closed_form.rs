//! The bye team's chance among three equal teams, from two recurrences.
//!
//! With `m = n - 1` it is `1/3 + 2(3T(m) - F(m)) / (3·8ⁿ)`, where `F` is the Franel numbers.
//! `docs/algorithms.md` sketches why, and `docs/prove_recurrence.py` proves the recurrence for `T`.
//!
//! A term is a sum of earlier ones times single words, over a single word. So both sequences
//! advance in one pass over their words, in place, and no sum is ever stored. That is three times as
//! fast as the same steps in `Int`.

use crate::base::error::Error;
use crate::base::limits::{Meter, Stage};
use crate::math::number::{Fraction, Int, inverse_mod_word, reduce};

/// Up to here the coefficients on either side, about `248 m³` together, fit in a word.
pub(super) const MAX_PLAYERS: usize = 400_000;

/// The work of one term, and more for each word of its length.
const WORK_PER_TERM: u64 = 100;
const WORK_PER_WORD: u64 = 7;

const FIRST_F: [u64; 3] = [1, 2, 10];
const FIRST_T: [u64; 3] = [1, 4, 24];

pub(super) fn bye_chance(players: usize, meter: &Meter) -> Result<Fraction, Error> {
    let [f, t] = terms(players - 1, meter)?;
    let all = Int::ONE << (3 * players);
    reduce(&all + t * 6u8 - f * 2u8, &(all * 3u8), meter)
}

/// Room for a term, which is at most `8ᵐ`, and for the twos of its divisor.
fn words_at(m: usize) -> usize {
    3 * m / 64 + 2
}

/// `F(last)` and `T(last)`.
fn terms(last: usize, meter: &Meter) -> Result<[Int; 2], Error> {
    let Some(steps) = last.checked_sub(2) else {
        return Ok([FIRST_F[last].into(), FIRST_T[last].into()]);
    };
    let work_at = |m| WORK_PER_TERM + WORK_PER_WORD * words_at(m) as u64;
    meter.foresee(steps as u64 * work_at(steps / 2))?;
    let stage = meter.enter(Stage::Solving, Some(steps as u64))?;
    let mut memory = meter.memory();
    let mut term = |first: u64| {
        let mut words = memory.filled(words_at(last), 0)?;
        words[0] = first;
        Ok::<_, Error>(words)
    };
    let mut f = [term(FIRST_F[1])?, term(FIRST_F[2])?];
    let mut t = [term(FIRST_T[0])?, term(FIRST_T[1])?, term(FIRST_T[2])?];
    for m in 0..steps {
        meter.spend(work_at(m))?;
        let words = words_at(m + 3);
        let [f1, f2] = f.each_mut().map(|term| &mut term[..words]);
        let [t0, t1, t2] = t.each_mut().map(|term| &mut term[..words]);
        advance(m as u64, f1, f2, t0, t1, t2);
        f.rotate_left(1);
        t.rotate_left(1);
        stage.advance(1);
    }
    Ok([Int::from_limbs(false, &f[1]), Int::from_limbs(false, &t[2])])
}

/// Each slice is the term that many places after `m`. Term `m + 3` replaces the oldest of each.
fn advance(m: u64, f1: &mut [u64], f2: &[u64], t0: &mut [u64], t1: &[u64], t2: &[u64]) {
    let polynomial = |coefficients: &[u64]| coefficients.iter().fold(0, |value, c| value * m + c);
    let times = |coefficient: u64| move |word: u64| u128::from(coefficient) * u128::from(word);

    let mut f = Quotient::over((m + 3) * (m + 3));
    let f_by_f1 = times(8 * (m + 2) * (m + 2));
    let f_by_f2 = times(polynomial(&[7, 35, 44]));

    let mut t = Quotient::over(3 * (m + 1) * (m + 3) * (m + 3));
    let t_by_t0 = times(48 * (m + 3) * (m + 1) * (2 * m + 3));
    let t_by_t1 = times(12 * (m + 3) * polynomial(&[17, 51, 37]));
    let t_by_t2 = times(6 * (m + 3) * polynomial(&[8, 28, 21]));
    let t_by_f1 = times(polynomial(&[104, 608, 1104, 632]));
    let t_by_f2 = times(polynomial(&[13, 88, 183, 112]));

    let newer = f2.iter().zip(t1).zip(t2);
    for ((f1, t0), ((&f2, &t1), &t2)) in f1.iter_mut().zip(&mut *t0).zip(newer) {
        *t0 = t.word(t_by_t0(*t0) + t_by_t2(t2) + t_by_f1(*f1), t_by_t1(t1) + t_by_f2(f2));
        *f1 = f.word(f_by_f1(*f1) + f_by_f2(f2), 0);
    }
    f.finish(f1);
    t.finish(t0);
}

/// An exact division of a difference, from the lowest word up (Jebelean's method). Each word of
/// the quotient is the one whose product with the divisor cancels that word of the difference.
struct Quotient {
    odd: u64,
    /// The inverse of `odd`, modulo 2⁶⁴.
    inverse: u64,
    twos: u32,
    /// The carry of each side.
    added: u64,
    taken: u64,
}

impl Quotient {
    fn over(divisor: u64) -> Self {
        let twos = divisor.trailing_zeros();
        let odd = divisor >> twos;
        Self { odd, inverse: inverse_mod_word(odd), twos, added: 0, taken: 0 }
    }

    /// The next word of the quotient by the divisor's odd part.
    #[inline]
    fn word(&mut self, added: u128, taken: u128) -> u64 {
        let (added, taken) = (added + u128::from(self.added), taken + u128::from(self.taken));
        let word = (added as u64).wrapping_sub(taken as u64).wrapping_mul(self.inverse);
        self.added = (added >> 64) as u64;
        self.taken = ((taken + u128::from(word) * u128::from(self.odd)) >> 64) as u64;
        word
    }

    /// Divides the words by the divisor's twos.
    fn finish(self, words: &mut [u64]) {
        assert!(
            self.added == self.taken && words[0].trailing_zeros() >= self.twos,
            "both sequences count things, so their terms are whole"
        );
        if self.twos > 0 {
            let last = words.len() - 1;
            for place in 0..last {
                words[place] = words[place] >> self.twos | words[place + 1] << (64 - self.twos);
            }
            words[last] >>= self.twos;
        }
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::solver::Solver;

    /// Terms `m + 3`, from terms `m` to `m + 2`, as `docs/algorithms.md` writes them.
    fn plain_step(m: i128, f: &[Int], t: &[Int]) -> [Int; 2] {
        let own = &t[2] * (6 * (8 * m * m + 28 * m + 21))
            - &t[1] * (12 * (17 * m * m + 51 * m + 37))
            + &t[0] * (48 * (m + 1) * (2 * m + 3));
        let sum = own * (m + 3) + &f[1] * (104 * m.pow(3) + 608 * m * m + 1104 * m + 632)
            - &f[2] * (13 * m.pow(3) + 88 * m * m + 183 * m + 112);
        let k = m + 1;
        let franel = &f[2] * (7 * k * k + 21 * k + 16) + &f[1] * (8 * (k + 1).pow(2));
        [franel / (k + 2).pow(2), sum / (3 * (m + 1) * (m + 3).pow(2))]
    }

    #[test]
    fn the_terms_equal_the_plain_recurrence() {
        let [mut f, mut t] = [FIRST_F, FIRST_T].map(|first| first.map(Int::from).to_vec());
        for m in 0..2100 {
            let [next_f, next_t] = plain_step(m as i128, &f[m..], &t[m..]);
            f.push(next_f);
            t.push(next_t);
        }
        for m in (0..140).chain([511, 512, 1025, 2048, 2102]) {
            let ours = terms(m, &Solver::new().meter()).unwrap();
            assert_eq!(ours, [f[m].clone(), t[m].clone()], "{m}");
        }
    }

    #[test]
    fn the_largest_coefficients_fit() {
        // A multiple of both divisors, with words that are nearly all ones.
        let m = MAX_PLAYERS as i128 - 4;
        let divisor = Int::from(3 * (m + 1) * (m + 3).pow(2));
        let term = (Int::ONE << 256) / &divisor * divisor;
        let words = |number: &Int| {
            [0, 1, 2, 3, 4, 5].map(|i| u64::try_from((number >> (64 * i)).low_bits(64)).unwrap())
        };
        let (all, old) = ([term.clone(), term.clone(), term.clone()], words(&term));
        let (mut f, mut t) = (old, old);
        advance(m as u64, &mut f, &old, &mut t, &old, &old);
        assert_eq!([f, t], plain_step(m, &all, &all).each_ref().map(words));
    }
}
