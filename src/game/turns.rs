//! A game of turns: one small game that is played again and again, and a rule for what its result does.

use std::fmt::{self, Debug};
use std::hash::Hash;

use super::closure::sealed::{Optional, Unset};
use super::moves::{Meaning, Use};
use super::rules::Game;
use super::step::Step;
use super::translation::{Seating, Translation};
use super::turn::{Listing, OpenTurn, Rule, Turn};

/// Makes a game from a first position, a turn, and the step that follows each result of the turn.
///
/// The turn is an ordinary game that knows no position, such as a roll of some [`Odds`](crate::Odds).
/// Wherever it would end with a result, the closure's step is taken instead, and the pays of both
/// count. That step's states are positions, at each of which the turn begins afresh. A draw in the
/// turn is a draw.
///
/// Time is counted in turns, the last one too: in lengths, horizons and discounts.
///
/// For several players, [`taking_turns`](crate::taking_turns) keeps track of whose turn it is.
///
/// Every engine takes such a game, and a [tablebase](crate::Solver::tablebase) holds only its positions.
///
/// ```
/// use whowins::{Solver, Step, dice, from_turns};
///
/// // Three times, roll a die and then write it down as the hundreds, the tens or the ones.
/// let game = from_turns([true; 3], dice::total("d6")?, |&open, &face| {
///     Step::choose(0, [100, 10, 1].into_iter().enumerate().map(|(place, worth)| {
///         let mut left = open;
///         left[place] = false;
///         match (open[place], left.contains(&true)) {
///             (false, _) => Step::illegal(),
///             (true, true) => Step::to(left).paying(face * worth),
///             (true, false) => Step::end(()).paying(face * worth),
///         }
///     }))
/// });
/// let best = Solver::new().arena(&game)?.highest_payout()?;
/// assert_eq!(best.value()?.to_string(), "504");
/// assert_eq!(best.choice(&([true; 3], Some(4))), Some(1));
/// # Ok::<(), whowins::Error>(())
/// ```
pub fn from_turns<P, T, O, F>(start: P, turn: T, after: F) -> FromTurns<P, T, F>
where
    P: Clone + Eq + Hash + Debug,
    T: Game,
    O: Clone + Ord + Debug,
    F: Fn(&P, &T::Outcome) -> Step<P, O>,
{
    FromTurns { start, turn, after, mover: Unset, level: Unset }
}

/// The game that [`from_turns`] makes. Its state is a position, with a state of the turn.
#[derive(Clone, Copy)]
#[must_use]
pub struct FromTurns<P, T, F, M = Unset, L = Unset> {
    start: P,
    turn: T,
    after: F,
    mover: M,
    level: L,
}

impl<P, T: Game, F, M, L> FromTurns<P, T, F, M, L> {
    /// Says who makes all the turn's choices at each position. By default, the turn names them.
    pub fn with_mover<With: Fn(&P) -> usize>(self, mover: With) -> FromTurns<P, T, F, With, L> {
        let Self { start, turn, after, level, .. } = self;
        FromTurns { start, turn, after, mover, level }
    }

    /// Gives all the states of the turn at each position a [`level`](Game::level).
    pub fn with_level<With: Fn(&P) -> u64>(self, level: With) -> FromTurns<P, T, F, M, With> {
        let Self { start, turn, after, mover, .. } = self;
        FromTurns { start, turn, after, mover, level }
    }

    /// The state in which the turn at this position begins.
    pub fn at(&self, position: P) -> (P, T::State) {
        (position, self.turn.start())
    }
}

impl<P: Clone + Eq, T: Game, O: Clone, F: Fn(&P, &T::Outcome) -> Step<P, O>, M, L>
    FromTurns<P, T, F, M, L>
{
    /// Lists the step after each result, or else gives the first.
    ///
    /// This is the closure's only call, so the compiler inlines it however long it is. Most steps are
    /// then never built at all.
    #[inline(never)]
    fn follow(
        &self,
        position: &P,
        results: &[(T::Outcome, Use)],
        mut listing: Option<Listing<'_, P, T::State, O>>,
    ) -> Option<Step<P, O>> {
        for (result, used) in results {
            let step = (self.after)(position, result);
            let Some((moves, first)) = &mut listing else { return Some(step) };
            moves.push(*used, step, BeginningWith(*first));
        }
        None
    }
}

/// Each position stands for the turn that begins there, in this state.
#[derive(Clone, Copy)]
struct BeginningWith<T>(T);

impl<P: Clone + Eq, T: Clone, O: Clone> Meaning<P, (P, T), O> for BeginningWith<&T> {
    #[inline]
    fn position(self, next: &P) -> (P, T) {
        (next.clone(), self.0.clone())
    }

    #[inline]
    fn is_at(self, next: &P, (position, _): &(P, T)) -> bool {
        next == position
    }
}

impl<P, T, O, F, M, L> Game for FromTurns<P, T, F, M, L>
where
    P: Clone + Eq + Hash + Debug,
    T: Game,
    O: Clone + Ord + Debug,
    F: Fn(&P, &T::Outcome) -> Step<P, O>,
    M: Optional<P, usize>,
    L: Optional<P, u64>,
{
    type State = (P, T::State);
    type Outcome = O;

    fn start(&self) -> Self::State {
        self.at(self.start.clone())
    }

    fn step(&self, (position, inner): &Self::State) -> Step<Self::State, O> {
        let after = |result| {
            let step = self
                .follow(position, &[(result, Use::WHOLE_STEP)], None)
                .unwrap_or_else(Step::draw);
            let rule = Translation {
                state: &|next| self.at(next),
                ending: &|outcome| Step { takes_time: true, ..Step::end(outcome) },
                seating: Seating::AsNamed,
                moves_take_time: true,
            };
            rule.of(step)
        };
        let turn = Translation {
            state: &|inner| (position.clone(), inner),
            ending: &after,
            seating: self.mover.call(position).map_or(Seating::AsNamed, Seating::Mover),
            moves_take_time: false,
        };
        turn.of(self.turn.step(inner))
    }

    #[inline]
    fn level(&self, (position, _): &Self::State) -> Option<u64> {
        self.level.call(position)
    }

    fn whowins_turn(&self) -> Option<Box<dyn Turn<Self::State, O> + '_>> {
        Some(Box::new(OpenTurn::new(self, &self.turn)))
    }
}

impl<P, T, O, F, M, L> Rule<P, T, O> for FromTurns<P, T, F, M, L>
where
    P: Clone + Eq,
    T: Game,
    O: Clone,
    F: Fn(&P, &T::Outcome) -> Step<P, O>,
    M: Optional<P, usize>,
{
    fn mover(&self, position: &P) -> Option<usize> {
        self.mover.call(position)
    }

    fn list(
        &self,
        position: &P,
        results: &[(T::Outcome, Use)],
        listing: Listing<'_, P, T::State, O>,
    ) {
        self.follow(position, results, Some(listing));
    }
}

impl<P: Debug, T, F, M, L> Debug for FromTurns<P, T, F, M, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FromTurns").field("start", &self.start).finish_non_exhaustive()
    }
}
