//! A guess at the memory that a state owns. No trait tells it, so it is read off the state's `Hash`.
//!
//! The standard collections hash their length and then their items, a slice of integers in one
//! piece, and a string as its bytes alone. That shows where the allocations are.

use std::hash::{Hash, Hasher};

use crate::base::limits::bytes_of;

/// A collection inside another takes this much of its parent.
const HANDLE: u64 = bytes_of::<Vec<u8>>(1);

/// Items that are hashed one by one may lie in a B-tree, whose nodes have this many places and are
/// about half full.
const NODE_PLACES: u64 = 11;
const PLACES_PER_ITEM: u64 = 2;

/// A tree that outgrows one node takes two more, one of them with pointers.
const BRANCHING: u64 = 2 * allocation(0) + bytes_of::<usize>(NODE_PLACES as usize + 1);

#[inline]
pub(crate) fn heap_bytes<S: Hash>(state: &S) -> u64 {
    if !std::mem::needs_drop::<S>() {
        return 0;
    }
    let mut guess = Guess::default();
    state.hash(&mut guess);
    // A small state may have nothing outside itself, like an inline vector that has not spilled.
    let is_small = guess.allocations == 0 && guess.bytes <= bytes_of::<S>(1);
    // But one that has no length or variant, or no room for both one and an item, must own a `Box`.
    let has_box = !guess.may_be_inline || size_of::<S>() == size_of::<usize>();
    match (is_small, has_box) {
        (false, _) => guess.finish(),
        (true, true) => allocation(guess.bytes),
        (true, false) => 0,
    }
}

/// Allocators add a word and round up to 16 bytes, with 32 as the least.
#[inline]
const fn allocation(bytes: u64) -> u64 {
    if bytes < 24 { 32 } else { (bytes + 8).next_multiple_of(16) }
}

#[derive(Default)]
struct Guess {
    bytes: u64,
    allocations: u64,
    /// The last thing hashed may have been the length of a collection with something in it.
    after_length: bool,
    latest: Collection,
    /// A tree of `usize`s hashes like nested vectors, and takes a node at least.
    least: u64,
    /// Whether a length or a variant may have been hashed.
    may_be_inline: bool,
}

/// The collection that the items being hashed seem to belong to.
#[derive(Default)]
struct Collection {
    length: u64,
    /// How many integers have come in order, as a tree's keys do, and the last key among them.
    in_order: Option<(u64, u64)>,
}

impl Guess {
    #[inline]
    fn item(&mut self, bytes: u64) {
        if std::mem::take(&mut self.after_length) {
            self.allocations += 1;
            self.bytes += allocation(0);
        }
        self.bytes += bytes
            * match self.latest.length {
                0 => 1,
                length => NODE_PLACES.div_ceil(length).max(PLACES_PER_ITEM),
            };
    }

    #[inline]
    fn integer(&mut self, bytes: u64, value: u64) {
        self.item(bytes);
        // Only every other one is compared, since a map's values lie between its keys.
        self.latest.in_order = match self.latest.in_order {
            Some((NODE_PLACES, _)) => {
                self.bytes += BRANCHING + NODE_PLACES * bytes;
                None
            }
            Some((count, key)) if count % 2 == 1 => Some((count + 1, key)),
            Some((count, key)) if key <= value => Some((count + 1, value)),
            _ => None,
        };
    }
}

macro_rules! integers {
    ($($write:ident: $Integer:ty),*) => {$(
        #[inline]
        #[allow(clippy::cast_lossless, reason = "one cast serves every width")]
        fn $write(&mut self, value: $Integer) {
            self.integer(bytes_of::<$Integer>(1), value as u64);
        }
    )*};
}

impl Hasher for Guess {
    #[inline]
    fn finish(&self) -> u64 {
        self.least.max(self.bytes + HANDLE * self.allocations.saturating_sub(1))
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        // A slice of integers comes in one piece, so what follows is not part of it.
        if std::mem::take(&mut self.after_length) {
            self.latest = Collection::default();
        }
        if !bytes.is_empty() {
            self.allocations += 1;
            self.bytes += allocation(bytes.len() as u64);
        }
    }

    #[inline]
    fn write_usize(&mut self, length: usize) {
        self.may_be_inline = true;
        // After a length, this is the length of an inner collection, or else an item.
        if self.after_length {
            self.least = allocation(bytes_of::<usize>(NODE_PLACES as usize + 2));
        }
        self.bytes += match (self.after_length, length) {
            (true, _) => allocation(0),
            (false, 0) if self.latest.length > 0 => HANDLE,
            (false, _) => bytes_of::<usize>(1),
        };
        self.after_length = length > 0;
        if self.after_length {
            let length = length as u64;
            self.latest = Collection { length, in_order: (length > NODE_PLACES).then_some((0, 0)) };
        }
    }

    // An enum hashes its variant as an `isize`, but mostly stores it in a byte or less.
    #[inline]
    fn write_isize(&mut self, _: isize) {
        self.may_be_inline = true;
        self.item(1);
    }

    integers!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128);
}
