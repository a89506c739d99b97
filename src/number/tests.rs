//! The integer tools against `num-bigint`, which shares no code with them.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use num_bigint::BigUint;
use num_integer::Integer;
use proptest::prelude::*;

use super::{Fraction, Multiplier, Natural, gcd, product, reduce_all, small_multiple};
use crate::limits::{Limits, Meter};
use crate::test_games::random;
use crate::test_oracle::seeded;

fn plain(number: &UBig) -> BigUint {
    BigUint::from_bytes_le(&number.to_le_bytes())
}

fn meter() -> Meter {
    Meter::new(&Limits::default())
}

/// Words that make carries and borrows run far.
fn word() -> impl Strategy<Value = u64> {
    prop_oneof![Just(0), Just(1), Just(u64::MAX), Just(1 << 63), 0u64..100, any::<u64>()]
}

fn of_words(words: impl IntoIterator<Item = u64>) -> UBig {
    UBig::from_le_bytes(&words.into_iter().flat_map(u64::to_le_bytes).collect::<Vec<_>>())
}

fn number(most_words: usize) -> impl Strategy<Value = UBig> {
    prop::collection::vec(word(), 0..=most_words).prop_map(of_words)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn naturals_add_scale_and_subtract(a in number(5), b in number(5), by in number(2), word in word()) {
        let mut sum = Natural::from(&a);
        sum.add_product(&Natural::from(&b), (&by).into());
        prop_assert_eq!(plain(&sum.to_ubig()), plain(&a) + plain(&b) * plain(&by));
        prop_assert_eq!(&sum, &Natural::from(&sum.to_ubig()));

        let mut scaled = Natural::from(&a);
        scaled.scale((&(&by + 1u8)).into());
        prop_assert_eq!(scaled, Natural::from(&(&a * (&by + 1u8))));

        let mut back = Natural::from(&a);
        back.add_product(&Natural::from(&b), Multiplier::Word(word.max(1)));
        back.subtract_product(&Natural::from(&b), word.max(1));
        prop_assert_eq!(back, Natural::from(&a));
    }

    #[test]
    fn division_names_the_least_missing_factor(a in number(4), factor in word(), divisor in word(), big in number(3)) {
        let (a, divisor, big) = (a * factor, divisor.max(1), big + 1u8);
        let missing = |divisor: BigUint| &divisor / plain(&a).gcd(&divisor);
        let mut natural = Natural::from(&a);
        let result = natural.divide_exactly(divisor);
        prop_assert_eq!(BigUint::from(result.err().unwrap_or(1)), missing(divisor.into()));
        prop_assert_eq!(natural, Natural::from(&if result.is_ok() { &a / divisor } else { a.clone() }));

        let mut natural = Natural::from(&a);
        let scale = natural.divide_after_scaling(&big, &meter()).unwrap();
        prop_assert_eq!(plain(&scale), missing(plain(&big)));
        prop_assert_eq!(natural.to_ubig() * big, a * scale);
    }

    #[test]
    fn gcds_products_and_shared_reduction(parts in prop::collection::vec(number(6), 1..7), common in number(3), rest in number(6)) {
        let denominator = (&common + 1u8) * (rest + 1u8);
        let numerators: Vec<UBig> = parts.iter().step_by(2).map(|part| part * (&common + 1u8)).chain(parts.clone()).collect();
        prop_assert_eq!(plain(&product(&parts, &meter()).unwrap()), parts.iter().map(plain).product::<BigUint>());
        for (numerator, fraction) in numerators.iter().zip(reduce_all(numerators.clone(), &denominator, &meter()).unwrap()) {
            prop_assert_eq!(plain(&gcd(numerator, &denominator)), plain(numerator).gcd(&plain(&denominator)));
            prop_assert_eq!(fraction, Fraction::from_parts(numerator.clone(), denominator.clone()));
        }
    }

    #[test]
    fn the_small_multiple_is_euclids(modulus in number(90), residue in number(90), share in 0usize..100) {
        let modulus = modulus + 2u8;
        let (residue, bits) = (residue % &modulus, modulus.bit_len() * share / 100);
        let (mut older, mut newer) = ((plain(&modulus), BigUint::ZERO), (plain(&residue), BigUint::from(1u8)));
        let mut positive = true;
        while newer.0.bits() > bits as u64 {
            let (quotient, remainder) = older.0.div_rem(&newer.0);
            let next = (remainder, older.1 + quotient * &newer.1);
            older = std::mem::replace(&mut newer, next);
            positive = !positive;
        }
        let found = small_multiple(residue, &modulus, bits, &meter()).unwrap();
        let expected = (positive || newer.0 == BigUint::ZERO).then_some(newer);
        prop_assert_eq!(found.map(|(n, d)| (plain(&n), plain(&d))), expected);
    }
}

#[test]
fn long_gcds_and_products_are_right() {
    let mut next = random(5);
    let mut long = |words| of_words((0..words).map(|_| next()));
    for (common, a, b) in [(1, 2700, 2700), (2600, 900, 3), (700, 3000, 2200)] {
        let (common, a, b) = (long(common) << 5, long(a), long(b));
        let (x, y) = (&a * &common, &b * &common);
        assert_eq!(plain(&x), plain(&a) * plain(&common));
        assert_eq!(plain(&gcd(&x, &y)), plain(&a).gcd(&plain(&b)) * plain(&common));
    }
}
