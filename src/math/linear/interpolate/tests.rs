//! The points and primes that must be skipped, which no ordinary game meets.

use super::*;
use crate::base::index::Id;
use crate::base::limits::Limits;
use crate::math::number::Int;

fn whole(coefficients: &[i64]) -> Whole {
    coefficients.iter().map(|&each| each.into()).collect()
}

/// Two members with this diagonal lead to each other, and one of them out, all with weight 1.
fn check_with_diagonal(diagonal: &Whole) {
    let (meter, one) = (&Meter::new(&Limits::default()), || whole(&[1]));
    let row = |other, outward| SymbolicRow {
        diagonal: diagonal.clone(),
        inner: vec![(Member::new(other), one())],
        outward,
    };
    let rows = [row(1, vec![(Exit::new(0), one())]), row(0, Vec::new())];
    let outflow = solve_symbolic(&rows, 1, &[(Member::new(0), one())], meter).unwrap();
    let mut determinant = diagonal.times(diagonal, meter).unwrap();
    determinant.add(&one(), &Int::NEG_ONE, 0, meter).unwrap();
    assert_eq!((&outflow.numerators[0], outflow.determinant), (diagonal, determinant));
}

#[test]
fn points_at_which_a_pivot_vanishes_are_skipped() {
    // The points are 1, 2, 3, … over 2³², by Montgomery's form.
    for point in 1..10 {
        check_with_diagonal(&whole(&[-point, 1 << 32]));
    }
}

#[test]
fn primes_that_divide_a_pivot_are_skipped() {
    for prime in Prime::all().take(4).map(|prime| i64::from(prime.value)) {
        check_with_diagonal(&whole(&[prime, -3 * prime]));
    }
}
