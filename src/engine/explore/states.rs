//! Gives each distinct state one id, and keeps one copy of it.
//!
//! A large game's table misses the cache on every new state. This one is a flat array of four bytes a
//! slot, so that the misses of a whole batch can overlap ([`States::warm`]). With `hashbrown`, which
//! cannot fetch ahead, a game of a million states took about a fifth longer.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use foldhash::quality::FixedState;

use crate::base::error::Error;
use crate::base::index::Id;
use crate::base::limits::{Held, Meter, bytes_of};
use crate::base::processor::prefetch;
use crate::engine::graph::StateId;
use crate::game::{StateList, heap_bytes};

const EMPTY: u32 = u32::MAX;
const FIRST_SLOTS: usize = 32;

/// The work of making a plain state, hashing it and looking it up.
pub(crate) const WORK_PER_LOOKUP: u64 = 40;

/// A state's hash.
#[derive(Clone, Copy)]
pub(crate) struct Key(u32);

impl Key {
    #[inline]
    pub(crate) fn of<S: Hash>(state: &S) -> Self {
        Self((FixedState::default().hash_one(state) >> 32) as u32)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct States<S, L = Vec<S>> {
    list: L,
    slots: Slots,
    /// The heap of the latest state, by which the work of a look-up goes.
    heap: u64,
    of: PhantomData<S>,
}

impl<S: Clone + Eq + Hash, L: StateList<S>> States<S, L> {
    pub(crate) const EMPTY_BYTES: u64 = bytes_of::<u32>(FIRST_SLOTS);

    /// The list must be empty.
    pub(crate) fn in_list(list: L) -> Self {
        Self { list, slots: Slots(vec![EMPTY; FIRST_SLOTS]), heap: 0, of: PhantomData }
    }

    pub(crate) fn len(&self) -> usize {
        self.list.count()
    }

    #[inline]
    pub(crate) fn state(&self, place: usize) -> Cow<'_, S> {
        self.list.state(place)
    }

    /// What has been counted for them, with [`EMPTY_BYTES`](Self::EMPTY_BYTES).
    pub(crate) fn bytes(&self) -> u64 {
        self.list.bytes() + bytes_of::<u32>(self.slots.0.len())
    }

    pub(crate) fn id(&self, state: &S) -> Option<StateId> {
        self.slots.find(Key::of(state), |id| self.is(id, state)).ok()
    }

    #[inline]
    pub(crate) fn is(&self, id: StateId, state: &S) -> bool {
        self.list.has_at(id.index(), state)
    }

    /// A state that may have this hash, if there is one. It only starts to load that state.
    #[inline]
    pub(crate) fn candidate(&self, key: Key) -> Option<StateId> {
        self.slots.candidate(key).inspect(|id| self.list.warm(id.index()))
    }

    /// Gives back the list's spare room.
    pub(crate) fn shrink(&mut self, memory: &mut Held) -> Result<(), Error> {
        self.list.shrink(memory)
    }

    /// Starts to load a key's slot into the cache.
    #[inline]
    pub(crate) fn warm(&self, key: Key) {
        self.slots.warm(key);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn intern(
        &mut self,
        key: Key,
        state: &S,
        memory: &mut Held,
        meter: &Meter,
    ) -> Result<StateId, Error> {
        let mut collisions = 0;
        let found = self.slots.find(key, |id| {
            let is_same = self.is(id, state);
            collisions += u64::from(!is_same);
            is_same
        });
        // A poor `Hash` makes exploring quadratic, which the work limit must see.
        let heap = if std::mem::needs_drop::<S>() { self.heap } else { 0 };
        meter.spend(WORK_PER_LOOKUP + heap / 4 + collisions * (4 + heap / 8))?;
        let slot = match found {
            Ok(id) => return Ok(id),
            Err(slot) => slot,
        };
        let id = self.len();
        if std::mem::needs_drop::<S>() {
            self.heap = heap_bytes(state);
            memory.add(self.heap)?;
        }
        self.list.add(state, memory)?;
        self.slots.0[slot] = self.slots.tag(key) | id as u32;
        if id >= self.slots.0.len() / 4 * 3 {
            self.slots.grow(id + 1, &|id| Key::of(&*self.list.state(id)), heap, memory, meter)?;
        }
        Ok(StateId::new(id))
    }
}

impl<S: Clone + Eq + Hash> States<S> {
    pub(crate) fn new() -> Self {
        Self::in_list(Vec::new())
    }

    pub(crate) fn list(&self) -> &[S] {
        &self.list
    }

    pub(crate) fn capacity(&self) -> usize {
        self.list.capacity()
    }

    /// Forgets the states. The memory stays, unless the table is far larger than they needed.
    pub(crate) fn clear(&mut self, memory: &mut Held) -> Result<(), Error> {
        if self.slots.0.len() > FIRST_SLOTS.max(16 * self.list.len()) {
            *self = Self::new();
        }
        self.list.clear();
        self.slots.0.fill(EMPTY);
        memory.resize(self.bytes())
    }

    /// Gives a state one more id, which no look-up finds.
    pub(crate) fn push_copy(
        &mut self,
        of: StateId,
        memory: &mut Held,
        meter: &Meter,
    ) -> Result<(), Error> {
        let (copy, id) = (self.list[of].clone(), self.list.len());
        memory.add(heap_bytes(&copy))?;
        memory.push(&mut self.list, copy)?;
        if id >= self.slots.0.len() / 4 * 3 {
            self.slots.grow(id + 1, &|id| Key::of(&self.list[id]), self.heap, memory, meter)?;
        }
        Ok(())
    }
}

/// Open addressing, in a power of two of slots. The top bits of a hash give its first slot, and the
/// others lie above the id. They only filter: equality decides.
#[derive(Clone, Debug)]
struct Slots(Vec<u32>);

impl Slots {
    #[inline]
    fn tag(&self, key: Key) -> u32 {
        key.0.wrapping_mul(self.0.len() as u32)
    }

    #[inline]
    fn warm(&self, key: Key) {
        prefetch(&self.0[home(key.0, self.0.len())]);
    }

    /// It looks at a few slots at once, since a branch for each would often be mispredicted.
    #[inline]
    fn candidate(&self, key: Key) -> Option<StateId> {
        let few = self.0[home(key.0, self.0.len())..].first_chunk::<4>().unwrap_or(&[EMPTY; 4]);
        let least = few.iter().fold(EMPTY, |least, slot| least.min(slot ^ self.tag(key))) as usize;
        // An empty slot may pass for the last id, which no state has.
        if least < self.0.len() - 1 {
            Some(StateId::new(least))
        } else {
            self.find(key, |_| true).ok()
        }
    }

    /// The first id that may have this hash and passes the test, or else the empty slot where it would be.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find(&self, key: Key, mut test: impl FnMut(StateId) -> bool) -> Result<StateId, usize> {
        let (mut slot, tag) = (home(key.0, self.0.len()), self.tag(key));
        while self.0[slot] != EMPTY {
            let id = (self.0[slot] ^ tag) as usize;
            if id < self.0.len() && test(StateId::new(id)) {
                return Ok(StateId::new(id));
            }
            slot = (slot + 1) & (self.0.len() - 1);
        }
        Err(slot)
    }

    /// Doubles the table, and enters so many states again.
    #[cold]
    fn grow(
        &mut self,
        count: usize,
        key: &dyn Fn(usize) -> Key,
        heap: u64,
        memory: &mut Held,
        meter: &Meter,
    ) -> Result<(), Error> {
        // In pieces, so that the largest table can still be cancelled promptly.
        const PIECE: usize = 1 << 16;
        const WARMED_TOGETHER: usize = 32;
        let new = 2 * self.0.len();
        memory.add(bytes_of::<u32>(self.0.len()))?;
        self.0.clear();
        self.0.reserve_exact(new);
        while self.0.len() < new {
            meter.spend(new.min(PIECE) as u64)?;
            self.0.resize(self.0.len() + new.min(PIECE), EMPTY);
        }
        let mut keys = [Key(0); WARMED_TOGETHER];
        for first in (0..count).step_by(WARMED_TOGETHER) {
            let mut work = WARMED_TOGETHER as u64 * (8 + heap / 4);
            for (id, own) in (first..count).zip(&mut keys) {
                *own = key(id);
                self.warm(*own);
            }
            for (id, &key) in (first..count).zip(&keys) {
                let collide = |_| {
                    work += 2;
                    false
                };
                if let Err(slot) = self.find(key, collide) {
                    self.0[slot] = self.tag(key) | id as u32;
                }
            }
            meter.spend(work)?;
        }
        Ok(())
    }
}

#[inline]
fn home(hash: u32, slots: usize) -> usize {
    ((u64::from(hash) * slots as u64) >> 32) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regular_states_spread_over_the_table() {
        for shift in [0, 16, 32, 44] {
            let mut load = vec![0u32; 1 << 10];
            for i in 0..1u64 << 16 {
                load[home(Key::of(&(i << shift)).0, 1 << 10)] += 1;
            }
            let fullest = load.into_iter().max().unwrap();
            assert!(fullest < 2 * 64, "multiples of 2^{shift} put {fullest} in one place");
        }
    }
}
