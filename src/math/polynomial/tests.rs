//! The integer tools, against `Polynomial`'s plain arithmetic.

use proptest::prelude::*;

use super::*;
use crate::base::limits::Limits;
use crate::math::number::Int;
use crate::test_oracle::seeded;

fn whole(coefficients: &[i64]) -> Whole {
    coefficients.iter().map(|&each| Int::from(each)).collect()
}

fn check_arithmetic(a: &[i64], b: &[i64]) {
    let (meter, [a, b]) = (&Meter::new(&Limits::default()), [a, b].map(whole));
    let [plain_a, plain_b] = [&a, &b].map(|whole| whole.clone().into_polynomial());
    assert_eq!(a.times(&b, meter).unwrap().into_polynomial(), &plain_a * plain_b);
    assert_eq!(a.power(3, meter).unwrap().into_polynomial(), &plain_a * &plain_a * &plain_a);
    assert_eq!(Whole::unpacked(a.packed(65, meter).unwrap(), 65, meter).unwrap(), a);
    let (p, moved) = (Fraction::new(-2, 7), a.translated(meter).unwrap().into_polynomial());
    let horner = plain_a.list.iter().rev().fold(Fraction::zero(), |value, each| value * &p + each);
    assert_eq!(
        [plain_a.at(&p), moved.at(&(p - Fraction::one()))].map(Option::unwrap),
        [horner.clone(), horner]
    );
}

fn any_coefficients() -> impl Strategy<Value = Vec<i64>> {
    prop::collection::vec(prop_oneof![-2..3i64, any::<i64>(), Just(i64::MIN)], 0..50)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn whole_arithmetic_is_plain_arithmetic(a in any_coefficients(), b in any_coefficients()) {
        check_arithmetic(&a, &b);
    }
}

#[test]
fn a_first_try_that_fails_is_not_believed() {
    // With `(1 - p)^40` in common, the cofactor's coefficients are too long for the first width.
    let meter = &Meter::new(&Limits::default());
    let common = whole(&[1, -1]).power(40, meter).unwrap();
    let cofactors = [whole(&[1; 16]).power(40, meter).unwrap(), whole(&[1, 3])];
    let pair = cofactors.each_ref().map(|part| part.times(&common, meter).unwrap());
    assert!(cofactors[0].longest_bits() > pair[0].longest_bits() + 64);
    assert_eq!(cancel(pair, meter).unwrap(), cofactors);
}
