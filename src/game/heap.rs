//! A guess at the memory that a state owns. No trait tells it, so it is read off the state's `Hash`.
//!
//! The standard collections hash their length and then their items, a slice of integers in one
//! piece, and a string as its bytes alone. That shows where the allocations are.

use std::hash::{Hash, Hasher};

use crate::limits::bytes_of;

/// A collection inside another takes this much of its parent.
const HANDLE: u64 = bytes_of::<Vec<u8>>(1);

/// Items that are hashed one by one may lie in a B-tree, whose nodes have this many places and are
/// about half full.
const NODE_PLACES: u64 = 11;
const PLACES_PER_ITEM: u64 = 2;

#[inline]
pub(crate) fn heap_bytes<S: Hash>(state: &S) -> u64 {
    if !std::mem::needs_drop::<S>() {
        return 0;
    }
    let mut guess = Guess::default();
    state.hash(&mut guess);
    // A small state may have nothing outside itself, like an inline vector that has not spilled.
    if guess.allocations == 0 && guess.bytes <= bytes_of::<S>(1) { 0 } else { guess.finish() }
}

/// Allocators add a word and round up to 16 bytes, with 32 as the least.
#[inline]
fn allocation(bytes: u64) -> u64 {
    (bytes + 8).next_multiple_of(16).max(32)
}

#[derive(Default)]
struct Guess {
    bytes: u64,
    allocations: u64,
    /// The last thing hashed may have been the length of a collection with something in it.
    after_length: bool,
}

impl Guess {
    #[inline]
    fn item(&mut self, bytes: u64) {
        if std::mem::take(&mut self.after_length) {
            self.allocations += 1;
            self.bytes += allocation(NODE_PLACES * bytes);
        } else {
            self.bytes += if self.allocations > 0 { PLACES_PER_ITEM * bytes } else { bytes };
        }
    }
}

macro_rules! items {
    ($($write:ident: $Integer:ty),*) => {$(
        #[inline]
        fn $write(&mut self, _: $Integer) {
            self.item(bytes_of::<$Integer>(1));
        }
    )*};
}

impl Hasher for Guess {
    #[inline]
    fn finish(&self) -> u64 {
        self.bytes + HANDLE * self.allocations.saturating_sub(1)
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.after_length = false;
        if !bytes.is_empty() {
            self.allocations += 1;
            self.bytes += allocation(bytes.len() as u64);
        }
    }

    #[inline]
    fn write_usize(&mut self, length: usize) {
        self.bytes += bytes_of::<usize>(if self.after_length { 4 } else { 1 });
        self.after_length = length > 0;
    }

    // An enum hashes its variant as an `isize`, but mostly stores it in a byte or less.
    #[inline]
    fn write_isize(&mut self, _: isize) {
        self.item(1);
    }

    items!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128);
}
