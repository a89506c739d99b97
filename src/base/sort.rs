//! Stable sorts that are compiled once.
//!
//! The standard ones are compiled anew for each type and comparison, which took a fifteenth of the build.
//! These sort the items' places instead, and then move the items.

use std::cmp::Ordering;

/// Up to this many items are sorted where they lie, by insertion.
const FEW: usize = 12;

pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    #[inline(never)]
    fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<u64> {
        let mut places: Vec<_> = (0..count as u64).collect();
        places.sort_by(|&a, &b| compare(a as usize, b as usize));
        places
    }
    if items.len() <= FEW {
        return by_insertion(items, compare);
    }
    permute(order(items.len(), &|a, b| compare(&items[a], &items[b])), items);
}

pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

/// Quicker than [`by_key`], for fewer than 2³² items.
pub(crate) fn by_number<T>(items: &mut [T], number: impl Fn(&T) -> u32) {
    if items.len() <= FEW {
        return by_insertion(items, |a, b| number(a).cmp(&number(b)));
    }
    let mut keys = vec![0; items.len()];
    for ((key, item), place) in keys.iter_mut().zip(&*items).zip(0..) {
        *key = u64::from(number(item)) << 32 | place;
    }
    keys.sort_unstable();
    for key in &mut keys {
        *key &= u64::from(u32::MAX);
    }
    permute(keys, items);
}

#[inline]
fn by_insertion<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for mut place in 1..items.len() {
        while place > 0 && compare(&items[place - 1], &items[place]).is_gt() {
            items.swap(place - 1, place);
            place -= 1;
        }
    }
}

/// Takes the old place of the item for each new one, and goes round each cycle once.
#[inline(never)]
fn permute<T>(mut from: Vec<u64>, items: &mut [T]) {
    for first in 0..from.len() {
        let mut place = first;
        loop {
            let next = std::mem::replace(&mut from[place], place as u64) as usize;
            if next == first {
                break;
            }
            items.swap(place, next);
            place = next;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_agrees_with_the_standard_stable_sort() {
        let mut next = crate::test_games::random(0);
        for count in 0..60 {
            let items: Vec<_> = (0..count).map(|place| (next() as u32 % 9, place)).collect();
            let [mut expected, mut by_key, mut by_number] = [(); 3].map(|()| items.clone());
            expected.sort_by_key(|item| item.0);
            super::by_key(&mut by_key, |item| item.0);
            super::by_number(&mut by_number, |item| item.0);
            assert_eq!([by_key, by_number], [expected.clone(), expected]);
        }
    }
}
