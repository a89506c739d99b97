//! How a game's rules are written.

mod heap;
mod step;

use std::fmt::{self, Debug};
use std::hash::Hash;

pub(crate) use heap::heap_bytes;
pub use step::Step;
pub(crate) use step::{Move, integer_weights};

use crate::error::Error;
use crate::text;

/// The rules of a game of chance: where it starts, and what can follow each state.
///
/// ```
/// use whowins::{Game, Step, solve};
///
/// /// Bet one chip on red until 10 chips have become 20, or none.
/// struct Roulette;
///
/// impl Game for Roulette {
///     type State = u32;
///     type Outcome = &'static str;
///
///     fn start(&self) -> u32 {
///         10
///     }
///
///     fn step(&self, &chips: &u32) -> Step<u32, &'static str> {
///         match chips {
///             0 => Step::end("broke"),
///             20 => Step::end("doubled"),
///             _ => Step::weighted([(18, chips + 1), (19, chips - 1)]),
///         }
///     }
/// }
///
/// assert_eq!(format!("{:.4}", solve(&Roulette)?["doubled"]), "0.3680");
/// # Ok::<(), whowins::Error>(())
/// ```
pub trait Game {
    /// All that the future depends on. Equal states are explored once, so the less a state
    /// remembers, the faster the game is solved.
    type State: Clone + Eq + Hash + Debug;

    /// A way for the game to end. Answers list outcomes in their `Ord` order.
    type Outcome: Clone + Ord + Debug;

    /// The state before anything has happened.
    fn start(&self) -> Self::State;

    /// What happens at a state. Equal states must give equal steps.
    fn step(&self, state: &Self::State) -> Step<Self::State, Self::Outcome>;

    /// Outcomes to list even if their chance is 0. Those that can happen are listed anyway.
    fn outcomes(&self) -> Vec<Self::Outcome> {
        Vec::new()
    }

    /// A state in words, for messages, equations and drawings. The default is its `Debug` form.
    fn describe(&self, state: &Self::State) -> String {
        text::debug_words(state)
    }

    /// An outcome in words, for tables and drawings. The default is its `Debug` form.
    fn label(&self, outcome: &Self::Outcome) -> String {
        text::debug_words(outcome)
    }
}

/// The error for a [`Move::Fail`] at this state.
#[cold]
pub(crate) fn invalid_step<G: Game>(game: &G, state: &G::State, reason: &str) -> Error {
    const STATE_CHARS: usize = 400;
    Error::InvalidStep {
        state: text::excerpt_of(&game.describe(state), STATE_CHARS),
        reason: text::one_line(reason).into_owned(),
    }
}

macro_rules! game_behind {
    ($($Pointer:ty),*) => {$(
        impl<G: Game + ?Sized> Game for $Pointer {
            type State = G::State;
            type Outcome = G::Outcome;

            fn start(&self) -> G::State {
                (**self).start()
            }

            #[inline]
            fn step(&self, state: &G::State) -> Step<G::State, G::Outcome> {
                (**self).step(state)
            }

            fn outcomes(&self) -> Vec<G::Outcome> {
                (**self).outcomes()
            }

            fn describe(&self, state: &G::State) -> String {
                (**self).describe(state)
            }

            fn label(&self, outcome: &G::Outcome) -> String {
                (**self).label(outcome)
            }
        }
    )*};
}

game_behind!(&G, Box<G>);

/// Makes a game from its first state and a closure, without a type of its own.
///
/// ```
/// use whowins::{Step, from_fn, solve};
///
/// // Two players take turns with a die, and the first six wins.
/// let first_six = from_fn((0, false), |&(player, six)| match six {
///     true => Step::end(player),
///     false => Step::weighted([(1, (player, true)), (5, (1 - player, false))]),
/// });
/// assert_eq!(solve(&first_six)?[0].to_string(), "6/11");
/// # Ok::<(), whowins::Error>(())
/// ```
pub fn from_fn<S, O, F>(start: S, step: F) -> FromFn<S, F>
where
    S: Clone + Eq + Hash + Debug,
    O: Clone + Ord + Debug,
    F: Fn(&S) -> Step<S, O>,
{
    FromFn { start, step }
}

/// The game that [`from_fn`] makes.
#[derive(Clone, Copy)]
#[must_use]
pub struct FromFn<S, F> {
    start: S,
    step: F,
}

impl<S, O, F> Game for FromFn<S, F>
where
    S: Clone + Eq + Hash + Debug,
    O: Clone + Ord + Debug,
    F: Fn(&S) -> Step<S, O>,
{
    type State = S;
    type Outcome = O;

    fn start(&self) -> S {
        self.start.clone()
    }

    #[inline]
    fn step(&self, state: &S) -> Step<S, O> {
        (self.step)(state)
    }
}

impl<S: Debug, F> Debug for FromFn<S, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FromFn").field("start", &self.start).finish_non_exhaustive()
    }
}
