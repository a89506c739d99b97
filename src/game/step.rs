//! What can happen at one state.

use std::borrow::Cow;
use std::fmt::{self, Debug, Display};

use smallvec::SmallVec;

use super::pay::Pay;
use super::survey::Player;
use super::view::Knowledge;
use crate::math::number::{Fraction, Int};
use crate::math::polynomial::Polynomial;

/// The branches that a step holds without allocating.
pub(super) const FEW: usize = 4;

/// What happens at a state: the game ends, chance picks the next state, or a player chooses.
///
/// A move to another state takes one unit of time; [`end`](Self::end) and [`draw`](Self::draw) take none.
/// In a game of [turns](crate::from_turns), each turn takes one instead.
/// Branches to the same state add up, and a branch of weight 0 is never explored.
///
/// The constructors cannot fail. A step that cannot be played (no branch of positive weight, bad
/// chances, no options, or more than 32 MB of branches) is reported by the solver, with its state.
#[derive(Clone, Debug)]
#[must_use]
pub struct Step<S, O> {
    pub(crate) kind: Kind<S, O>,
    pub(crate) name: Option<Cow<'static, str>>,
    pub(crate) pay: Pay,
    /// A choice takes the time of its option.
    pub(crate) takes_time: bool,
    /// The player whose choice has come down to this step.
    pub(crate) decided_by: Option<Player>,
}

/// With a tag of one byte, the rest is copied out of alignment, which slows the `relay` workload by a fifth.
#[derive(Clone)]
#[repr(usize)]
pub(crate) enum Kind<S, O> {
    End(O),
    Draw,
    /// One branch, of weight 1. Unlike a list, the compiler can keep it in registers.
    Sure([(u64, S); 1]),
    /// One branch or more, all of positive weight.
    Chance(SmallVec<[(u64, S); FEW]>),
    /// The same, with some weight that does not fit a word.
    LongChance(Vec<(Int, S)>),
    /// Chances that depend on p. None is 0, but their sum has not been checked.
    Symbolic(Vec<(Polynomial, S)>),
    /// Two options or more. None is a choice or a failure, and one at least is legal.
    Choice {
        options: Vec<Step<S, O>>,
        knowledge: Knowledge,
        /// Last, so that the rest is copied in alignment.
        player: Player,
    },
    /// Row by row. The cells are as options are, and the legal ones form a table of their own.
    Simultaneous {
        cells: Vec<Step<S, O>>,
        columns: usize,
    },
    /// Steps that a strategy takes by lot, each with its chance. All are moves or endings, and they
    /// differ in more than their branches.
    Mix(Vec<(Fraction, Step<S, O>)>),
    Illegal,
    Fail(String),
}

/// Steps that mean the same print the same.
impl<S: Debug, O: Debug> Debug for Kind<S, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::End(outcome) => write!(f, "End({outcome:?})"),
            Self::Draw => f.write_str("Draw"),
            Self::Sure(only) => write!(f, "Chance({only:?})"),
            Self::Chance(all) => write!(f, "Chance({all:?})"),
            Self::LongChance(all) => write!(f, "Chance({all:?})"),
            Self::Symbolic(all) => write!(f, "Symbolic({all:?})"),
            Self::Choice { player, options, knowledge: Knowledge::View(view) } => {
                write!(f, "Choice({player}, {options:?}, seeing {view:?})")
            }
            Self::Choice { player, options, .. } => write!(f, "Choice({player}, {options:?})"),
            Self::Simultaneous { cells, columns } => {
                write!(f, "Simultaneous({:?})", cells.chunks(*columns).collect::<Vec<_>>())
            }
            Self::Mix(parts) => write!(f, "Mix({parts:?})"),
            Self::Illegal => f.write_str("Illegal"),
            Self::Fail(reason) => write!(f, "Fail({reason:?})"),
        }
    }
}

/// Why a call that cannot play a kind of step stops at it.
pub(crate) mod refusal {
    pub(crate) const CHOICE: &str =
        "a player has a choice here; `Solver::arena` takes games with choices";
    pub(crate) const HIDDEN: &str = "a player does not see all that happens here; an arena's `equilibrium`, \
        `score_equilibrium` and `payout_equilibrium` take games with views or simultaneous moves";
    pub(crate) const SYMBOLIC: &str =
        "the chances here are polynomials in p; `Solver::formulas` takes such games";
    pub(crate) const NO_PAYS: &str = "no step of this game is `paying`, so it has no payout";
    pub(crate) const ILLEGAL: &str = "the step is illegal, which only an option of a choice may be";
}

impl<S, O> Kind<S, O> {
    /// The branches of a step whose weights fit a word.
    #[inline]
    pub(crate) fn short_branches(&self) -> Option<&[(u64, S)]> {
        match self {
            Self::Chance(branches) => Some(branches),
            Self::Sure(only) => Some(only),
            _ => None,
        }
    }

    /// The branches of a move, with weights of any size.
    pub(crate) fn branches(&self) -> impl Iterator<Item = (Int, &S)> {
        let long = if let Self::LongChance(all) = self { &all[..] } else { &[] };
        let short = self.short_branches().unwrap_or_default().iter();
        let short = short.map(|(weight, next)| ((*weight).into(), next));
        short.chain(long.iter().map(|(weight, next)| (weight.clone(), next)))
    }

    /// Whether some player chooses without knowing all that has happened.
    #[inline]
    pub(crate) fn hides(&self) -> bool {
        matches!(
            self,
            Self::Simultaneous { .. } | Self::Choice { knowledge: Knowledge::View(_), .. }
        )
    }

    pub(crate) fn refusal(&self) -> &str {
        match self {
            _ if self.hides() => refusal::HIDDEN,
            Self::Choice { .. } => refusal::CHOICE,
            Self::Symbolic(_) => refusal::SYMBOLIC,
            Self::Illegal => refusal::ILLEGAL,
            Self::Fail(reason) => reason,
            _ => "this step cannot be played",
        }
    }
}

impl<S, O> Step<S, O> {
    /// The game is over, with this outcome.
    #[inline]
    pub fn end(outcome: O) -> Self {
        Self::of(Kind::End(outcome))
    }

    /// The game is over, and nobody has won.
    pub fn draw() -> Self {
        Self::of(Kind::Draw)
    }

    /// The rules cannot go on from here. Solving stops with an error that has this message.
    pub fn fail(message: impl Display) -> Self {
        Self::of(Kind::Fail(message.to_string()))
    }

    /// An option that may not be taken. The other options of its choice keep their numbers, and it
    /// stays a choice though only one is left. Anywhere else, the solver reports it with its state.
    #[inline]
    pub fn illegal() -> Self {
        Self::of(Kind::Illegal)
    }

    /// This state is sure to be next.
    #[inline]
    pub fn to(state: S) -> Self {
        Self::of(Kind::Sure([(1, state)]))
    }

    /// The same step, paying this much more when it is taken. Any step may pay: an option, a whole
    /// choice, or an ending. [`Chain::payout`](crate::Chain::payout) and
    /// [`Arena::highest_payout`](crate::Arena::highest_payout) add the pays up.
    ///
    /// ```
    /// use whowins::{Solver, Step, from_fn};
    ///
    /// // Collect the pips of each roll, until a 1 ends the game with a fine of 5.
    /// let game = from_fn(0, |&face| match face {
    ///     1 => Step::end(()).paying(-5),
    ///     _ => Step::uniform(1..=6).paying(face),
    /// });
    /// assert_eq!(Solver::new().explore(game)?.payout()?.mean(), Some(&15.into()));
    /// # Ok::<(), whowins::Error>(())
    /// ```
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn paying(self, pay: impl Into<Fraction>) -> Self {
        // Taken apart, since a borrow of one field would put the whole step in memory.
        let Self { kind, name, pay: before, takes_time, decided_by } = self;
        Self { kind, name, pay: Pay::from(pay.into()).plus(&before), takes_time, decided_by }
    }

    /// Names an option of a choice, for advice and drawings.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn named(self, name: impl Into<Cow<'static, str>>) -> Self {
        let Self { kind, name: _before, pay, takes_time, decided_by } = self;
        Self { kind, name: Some(name.into()), pay, takes_time, decided_by }
    }

    #[inline]
    pub(crate) fn of(kind: Kind<S, O>) -> Self {
        let takes_time = !matches!(kind, Kind::End(_) | Kind::Draw | Kind::Mix(_));
        Self { kind, name: None, pay: Pay::None, takes_time, decided_by: None }
    }

    /// Whether a move says no more than its branches do.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        !self.pay.is_some() && self.takes_time && self.decided_by.is_none()
    }
}
