//! Lists of states. One whose states differ only in a part holds no more than that part.

use std::borrow::Cow;
use std::hash::Hash;
use std::panic::AssertUnwindSafe;

use super::heap::heap_bytes;
use crate::base::error::Error;
use crate::base::limits::{Held, bytes_of};
use crate::base::processor::prefetch;

pub(crate) trait StateList<S: Clone> {
    fn count(&self) -> usize;

    fn state(&self, place: usize) -> Cow<'_, S>;

    fn has_at(&self, place: usize, state: &S) -> bool;

    /// Starts to load a state into the cache.
    fn warm(&self, place: usize);

    /// It counts the list's own growth, and not the state's heap.
    fn add(&mut self, state: &S, memory: &mut Held) -> Result<(), Error>;

    /// Gives back the spare room.
    fn shrink(&mut self, memory: &mut Held) -> Result<(), Error>;

    fn bytes(&self) -> u64;
}

impl<S: Clone + Eq + Hash> StateList<S> for Vec<S> {
    #[inline]
    fn count(&self) -> usize {
        self.len()
    }

    #[inline]
    fn state(&self, place: usize) -> Cow<'_, S> {
        Cow::Borrowed(&self[place])
    }

    #[inline]
    fn has_at(&self, place: usize, state: &S) -> bool {
        self[place] == *state
    }

    #[inline]
    fn warm(&self, place: usize) {
        prefetch(&self[place]);
    }

    /// A copy has no spare capacity, which the meter could not see.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self, state: &S, memory: &mut Held) -> Result<(), Error> {
        memory.push(self, state.clone())
    }

    fn shrink(&mut self, memory: &mut Held) -> Result<(), Error> {
        memory.shrink(self)
    }

    fn bytes(&self) -> u64 {
        bytes_of::<S>(self.capacity()) + self.iter().map(heap_bytes).sum::<u64>()
    }
}

/// The states in which player 0's turns begin, in a [`taking_turns`](crate::taking_turns) game. With its
/// mover and its turn, a position of Ur would take 24 bytes for 6.
struct FirstPlayers<P, T> {
    positions: Vec<P>,
    turn: T,
}

impl<P: Clone + Eq + Hash, T: Clone + Eq> StateList<((usize, P), T)> for FirstPlayers<P, T> {
    fn count(&self) -> usize {
        self.positions.len()
    }

    fn state(&self, place: usize) -> Cow<'_, ((usize, P), T)> {
        Cow::Owned(((0, self.positions[place].clone()), self.turn.clone()))
    }

    fn has_at(&self, place: usize, ((mover, position), turn): &((usize, P), T)) -> bool {
        self.positions.has_at(place, position) && *mover == 0 && *turn == self.turn
    }

    fn warm(&self, place: usize) {
        self.positions.warm(place);
    }

    fn add(&mut self, ((_, own), _): &((usize, P), T), memory: &mut Held) -> Result<(), Error> {
        self.positions.add(own, memory)
    }

    fn shrink(&mut self, memory: &mut Held) -> Result<(), Error> {
        self.positions.shrink(memory)
    }

    fn bytes(&self) -> u64 {
        self.positions.bytes()
    }
}

/// Either kind of list. A tablebase cannot name the type of a position, and cannot box whole states, which
/// may borrow.
#[allow(missing_debug_implementations, reason = "no user can name it")]
pub struct AnyList<S>(Kind<S>);

enum Kind<S> {
    Whole(Vec<S>),
    Parts(AssertUnwindSafe<Box<dyn StateList<S> + Send + Sync>>),
}

impl<S> AnyList<S> {
    pub(crate) fn of_whole_states() -> Self {
        Self(Kind::Whole(Vec::new()))
    }
}

impl<P, T> AnyList<((usize, P), T)>
where
    P: Clone + Eq + Hash + Send + Sync + 'static,
    T: Clone + Eq + Send + Sync + 'static,
{
    /// Takes the state in which each turn begins.
    pub(super) fn of_first_players(turn: T) -> Self {
        Self(Kind::Parts(AssertUnwindSafe(Box::new(FirstPlayers { positions: Vec::new(), turn }))))
    }
}

/// A plain list's calls stay inlined.
macro_rules! either {
    ($kind:expr, $list:ident => $call:expr) => {
        match $kind {
            Kind::Whole($list) => $call,
            Kind::Parts(AssertUnwindSafe($list)) => $call,
        }
    };
}

impl<S: Clone + Eq + Hash> StateList<S> for AnyList<S> {
    #[inline]
    fn count(&self) -> usize {
        either!(&self.0, list => list.count())
    }

    #[inline]
    fn state(&self, place: usize) -> Cow<'_, S> {
        either!(&self.0, list => list.state(place))
    }

    #[inline]
    fn has_at(&self, place: usize, state: &S) -> bool {
        either!(&self.0, list => list.has_at(place, state))
    }

    #[inline]
    fn warm(&self, place: usize) {
        either!(&self.0, list => list.warm(place));
    }

    #[inline]
    fn add(&mut self, state: &S, memory: &mut Held) -> Result<(), Error> {
        either!(&mut self.0, list => list.add(state, memory))
    }

    fn shrink(&mut self, memory: &mut Held) -> Result<(), Error> {
        either!(&mut self.0, list => list.shrink(memory))
    }

    fn bytes(&self) -> u64 {
        either!(&self.0, list => list.bytes())
    }
}
