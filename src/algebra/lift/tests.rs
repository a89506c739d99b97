//! Systems built to reach the corners of lifting.

use dashu_int::{IBig, UBig};

use super::digits::History;
use super::modulus::Modulus;
use super::{Bounds, Equations, Lifter, Schedule, proof};
use crate::limits::{Limits, Meter};

fn meter() -> Meter {
    Meter::new(&Limits::default())
}

#[test]
fn a_pivot_that_vanishes_takes_another_prime() {
    let meter = meter();
    let primes: Vec<i64> = Modulus::candidates(8).take(3).map(|modulus| modulus.prime).collect();
    let pivot = UBig::from(primes[0] as u64) * primes[1] as u64;
    let equations = Equations {
        matrix: vec![
            vec![(0, pivot.clone().into()), (1, IBig::NEG_ONE)],
            vec![(0, IBig::NEG_ONE), (1, 2.into())],
        ],
        coupling: Vec::new(),
        readouts: vec![vec![(1, IBig::ONE)]],
    };
    let (schedule, bounds) =
        (Schedule::all_dense(2, &meter).unwrap(), Bounds::new(&[&UBig::ONE], &[&(&pivot * 2u8)]));
    let mut lifter = Lifter::new(&equations, &schedule, bounds, &meter).unwrap();
    assert_eq!(lifter.system.modulus.prime, primes[2]);
    let solution = lifter.solve(&[vec![UBig::ONE, UBig::ZERO]]).unwrap();
    assert_eq!((solution.numerators, solution.denominator), (vec![UBig::ONE], pivot * 2u8 - 1u8));
}

/// Each of these has a residual of 0 after one digit, and so looks finished when it is not.
#[test]
fn a_solution_that_pauses_is_not_taken_for_finished() {
    let meter = meter();
    let primes =
        [4, 8].map(|terms| UBig::from(Modulus::candidates(terms).next().unwrap().prime as u64));
    let late = (&primes[0] * &primes[1]).sqr() + 1u8;
    for [entry, side, readout] in [
        [&late, &UBig::ONE, &UBig::ONE],
        [&UBig::ONE, &late, &UBig::ONE],
        [&UBig::ONE, &UBig::ONE, &late],
    ] {
        // Unknown 4 is the one that matters, and the others are 0.
        let row = |number: &UBig| vec![(4, number.clone().into())];
        let matrix = (0..4).map(|i| vec![(i, IBig::ONE)]).chain([row(entry)]).collect();
        let equations = Equations { matrix, coupling: Vec::new(), readouts: vec![row(readout)] };
        let schedule = Schedule::all_dense(5, &meter).unwrap();
        let mut lifter =
            Lifter::new(&equations, &schedule, Bounds::new(&[side, readout], &[entry]), &meter)
                .unwrap();
        assert!(primes.contains(&UBig::from(lifter.system.modulus.prime as u64)));
        let solution = lifter.solve(&[[vec![UBig::ZERO; 4], vec![side.clone()]].concat()]).unwrap();
        assert_eq!((&solution.numerators[0], &solution.denominator), (&(side * readout), entry));
    }
}

#[test]
fn many_values_may_have_denominators_that_the_first_few_lack() {
    let meter = meter();
    let denominator =
        |i: u32| if i < 30 { UBig::from(3u8).pow(900) } else { UBig::from(7u8).pow(90) };
    let diagonal =
        |entry: &dyn Fn(u32) -> UBig| (0..32).map(|i| vec![(i, entry(i).into())]).collect();
    let equations = Equations {
        matrix: diagonal(&denominator),
        coupling: Vec::new(),
        readouts: diagonal(&|_| UBig::ONE),
    };
    let side: Vec<UBig> = (0..32).map(|i| denominator(i) - 1u8).collect();
    let common = [&denominator(0), &denominator(31)];
    let schedule = Schedule::all_dense(32, &meter).unwrap();
    let mut lifter =
        Lifter::new(&equations, &schedule, Bounds::new(&common, &common), &meter).unwrap();
    let solution = lifter.solve(std::slice::from_ref(&side)).unwrap();
    assert_eq!(solution.numerators.len(), 32);
    for ((i, numerator), side) in (0..).zip(&solution.numerators).zip(&side) {
        assert_eq!(numerator * denominator(i), side * &solution.denominator);
    }
}

#[test]
fn a_history_is_blank_once_its_last_digit_has_passed() {
    let meter = meter();
    let mut history = History::new(1, 2, &meter).unwrap();
    let blank = [7, 7, 0, 0, 7, 0, 0].map(|digit| {
        history.record(&[digit]);
        history.is_blank()
    });
    assert_eq!(blank, [false, false, false, true, false, false, true]);
}

/// With a modulus that is too short, many fractions share a residue. None but the true one may pass.
#[test]
fn a_proof_never_accepts_a_look_alike() {
    let (meter, bounds) = (meter(), Bounds::new(&[&UBig::from(31u8)], &[&UBig::from(15u8)]));
    for modulus in [37u32, 67, 127, 131, 257, 509, 521, 4099] {
        let mut proved = 0;
        for (n, d) in (0..32).flat_map(|n| (1..16).map(move |d| (n, d))) {
            let residue = (0..modulus).find(|residue| residue * d % modulus == n).unwrap();
            if let Some(found) =
                proof::prove([Ok(residue.into())].into_iter(), &modulus.into(), bounds, &meter)
                    .unwrap()
            {
                assert_eq!(
                    &found.numerators[0] * d,
                    found.denominator * n,
                    "{n}/{d} modulo {modulus}"
                );
                proved += 1;
            }
        }
        assert!(modulus.ilog2() < bounds.sure_bits() as u32 - 1 || proved == 32 * 15);
    }
}

#[test]
fn reduction_is_right_at_the_extremes() {
    for modulus in [0, 1 << 30].map(|terms| Modulus::candidates(terms).next().unwrap()) {
        let prime = i128::from(modulus.prime);
        for sum in [
            0,
            1,
            -1,
            prime,
            -prime,
            prime << 64,
            -(prime << 64),
            1 << 64,
            -(1 << 64),
            1 << 126,
            -(1 << 126),
        ] {
            assert_eq!(i128::from(modulus.remainder(sum)), sum.rem_euclid(prime), "{sum}");
        }
    }
}
