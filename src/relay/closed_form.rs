//! The bye team's chance among three equal teams, from two recurrences.
//!
//! With `m = n - 1` it is `1/3 + 2(3T(m) - F(m)) / (3·8ⁿ)`, where `F` is the Franel numbers.
//! `docs/algorithms.md` derives it, and `docs/prove_recurrence.py` proves the recurrence for `T`.

use dashu_int::UBig;

use crate::error::Error;
use crate::limits::{Meter, Stage};
use crate::number::{Fraction, Multiplier, Natural, cost, reduce};

/// Up to here the largest coefficient, about `204 m³`, fits in a word.
pub(super) const MAX_PLAYERS: usize = 400_000;

/// The work of one term for each word of its length.
const WORK_PER_WORD: u64 = 14;

pub(super) fn bye_chance(players: usize, meter: &Meter) -> Result<Fraction, Error> {
    let last = players as u64 - 1;
    let words_at = |m: u64| 3 * m / 64 + 1;
    meter.foresee(last * words_at(last) / 2 * WORK_PER_WORD)?;
    let _memory = meter.hold(16 * cost::bytes(words_at(last)))?;
    let stage = meter.enter(Stage::Solving, Some(last))?;

    // Terms m, m + 1 and m + 2.
    let [mut f, mut t] =
        [[1u8, 2, 10], [1, 4, 24]].map(|terms| terms.map(|term| Natural::from(&UBig::from(term))));
    let mut spare = Natural::default();
    for m in 0..last {
        meter.spend(100 + WORK_PER_WORD * words_at(m))?;
        let polynomial =
            |coefficients: &[u64]| coefficients.iter().fold(0, |value, c| value * m + c);
        combine(
            &mut spare,
            &[
                (6 * (m + 3) * polynomial(&[8, 28, 21]), &t[2]),
                (48 * (m + 3) * (m + 1) * (2 * m + 3), &t[0]),
                (polynomial(&[104, 608, 1104, 632]), &f[1]),
            ],
            &[
                (12 * (m + 3) * polynomial(&[17, 51, 37]), &t[1]),
                (polynomial(&[13, 88, 183, 112]), &f[2]),
            ],
            3 * (m + 1) * (m + 3) * (m + 3),
        );
        shift_in(&mut t, &mut spare);
        combine(
            &mut spare,
            &[(polynomial(&[7, 35, 44]), &f[2]), (8 * (m + 2) * (m + 2), &f[1])],
            &[],
            (m + 3) * (m + 3),
        );
        shift_in(&mut f, &mut spare);
        stage.advance(1);
    }
    let all = UBig::ONE << (3 * players);
    reduce(&all + t[0].to_ubig() * 6u8 - f[0].to_ubig() * 2u8, &(all * 3u8), meter)
}

/// Sets `result` to `(added - taken) / divisor`.
fn combine(
    result: &mut Natural,
    added: &[(u64, &Natural)],
    taken: &[(u64, &Natural)],
    divisor: u64,
) {
    result.clear();
    for &(coefficient, term) in added {
        result.add_product(term, Multiplier::Word(coefficient));
    }
    for &(coefficient, term) in taken {
        result.subtract_product(term, coefficient);
    }
    result.divide_exactly(divisor).expect("both sequences count things, so their terms are whole");
}

/// Appends `newest`, and leaves the oldest term's allocation in its place.
fn shift_in(terms: &mut [Natural; 3], newest: &mut Natural) {
    std::mem::swap(&mut terms[0], newest);
    terms.rotate_left(1);
}
