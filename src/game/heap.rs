//! A guess at the memory that a state owns, which no trait tells: the bytes that it hashes.

use std::hash::{Hash, Hasher};

/// The allocator's own share of an allocation.
const OVERHEAD: u64 = 16;

#[inline]
pub(crate) fn heap_bytes<S: Hash>(state: &S) -> u64 {
    if !std::mem::needs_drop::<S>() {
        return 0;
    }
    let mut counter = ByteCounter(0);
    state.hash(&mut counter);
    if counter.finish() > size_of::<S>() as u64 { counter.finish() + OVERHEAD } else { 0 }
}

struct ByteCounter(u64);

impl Hasher for ByteCounter {
    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len() as u64;
    }
}
