//! The steps at which a player chooses, and strategies that choose for them.

use std::fmt::{self, Debug};
use std::hash::Hash;

use super::heap::heap_bytes;
use super::rules::{Game, same_game};
use super::step::{FEW, Kind, Step};
use super::weights::MAX_BYTES;
use crate::base::error::Error;
use crate::base::limits::bytes_of;
use crate::math::number::Int;

impl<S: Hash, O> Step<S, O> {
    /// A player takes one of these steps, which are numbered from 0. Such a game is solved through
    /// [`Solver::arena`](crate::Solver::arena).
    ///
    /// An option may end the game, but may not be another choice. A single option is no choice.
    /// An [`illegal`](Self::illegal) option keeps its number, and cannot be taken.
    #[inline]
    pub fn choose(player: usize, options: impl IntoIterator<Item = Self>) -> Self {
        let mut options = options.into_iter();
        let room = options.size_hint().0.clamp(FEW, MAX_BYTES as usize / size_of::<Self>() + FEW);
        let (mut kept, mut bytes, mut is_legal) = (Vec::<Self>::with_capacity(room + 1), 0, false);
        for number in 0.. {
            // A step is large. With room made first, it is built where it will lie, and checked there.
            while kept.len() == kept.capacity() {
                kept.reserve(1);
            }
            let Some(option) = options.next() else { break };
            kept.push(option);
            let option = &kept[number];
            if matches!(option.kind, Kind::Choice { .. } | Kind::Symbolic(_) | Kind::Fail(_)) {
                return Self::bad_option(number, &option.kind);
            }
            is_legal |= !matches!(option.kind, Kind::Illegal);
            bytes += if number < FEW { 0 } else { option.bytes() };
            if bytes > MAX_BYTES {
                return Self::too_large();
            }
        }
        match (kept.len(), is_legal) {
            (0, _) => Self::fail(format!("player {player} has a choice without options")),
            (_, false) => Self::fail(format!("player {player} has no legal option")),
            (1, _) => kept.swap_remove(0),
            _ => Self::of(Kind::Choice { player, options: kept }),
        }
    }

    #[cold]
    fn bad_option(number: usize, kind: &Kind<S, O>) -> Self {
        Self::fail(match kind {
            Kind::Choice { .. } => {
                format!("option {number} is another choice; give that choice a state of its own")
            }
            Kind::Symbolic(_) => format!(
                "option {number} has chances that are polynomials in p; \
                 `Solver::formulas` takes those, but no choices"
            ),
            _ => format!("in option {number}, {}", kind.refusal()),
        })
    }

    /// The memory of an option.
    fn bytes(&self) -> u64 {
        let branches = match &self.kind {
            Kind::LongChance(branches) => branches_bytes(branches, Int::bytes),
            other => other.short_branches().map_or(0, |branches| branches_bytes(branches, |_| 0)),
        };
        let name = self.name.as_ref().map_or(0, |name| name.len() as u64);
        bytes_of::<Self>(1) + branches + name + self.pay.heap_bytes()
    }

    /// The option of this choice that `pick` numbers, given who chooses. Another step stays as it is,
    /// and so does a choice that `pick` leaves alone.
    pub(crate) fn deciding(
        mut self,
        pick: impl FnOnce(usize) -> Option<Result<usize, Error>>,
    ) -> Self {
        let Kind::Choice { player, options } = &mut self.kind else { return self };
        let reason = match pick(*player) {
            None => return self,
            Some(Err(error)) => error.to_string(),
            Some(Ok(number)) => match options.get(number).map(|option| &option.kind) {
                None => format!(
                    "player {player} takes option {number}, but the last is {}; it may have been picked for another step",
                    options.len() - 1
                ),
                Some(Kind::Illegal) => {
                    format!("player {player} takes option {number}, which is illegal")
                }
                Some(_) => {
                    let option = options.swap_remove(number);
                    return Self { pay: option.pay.plus(&self.pay), ..option };
                }
            },
        };
        Self::fail(reason)
    }
}

#[inline]
fn branches_bytes<W, S: Hash>(branches: &[(W, S)], of_weight: impl Fn(&W) -> u64) -> u64 {
    let own = branches.iter().map(|(weight, state)| of_weight(weight) + heap_bytes(state));
    bytes_of::<(W, S)>(branches.len()) + own.sum::<u64>()
}

/// The same game, in which one player's choices are made by a closure that numbers the option to take.
///
/// An option that is not there, or is illegal, is an error that names the state.
///
/// ```
/// use whowins::{Step, from_fn, solve, with_strategy};
///
/// // Roll a die, and then once more if you like. A state is (rolls left, face).
/// let game = from_fn((2, 0), |&(left, face): &(u8, u8)| {
///     let roll = || Step::uniform((1..=6).map(|face| (left - 1, face)));
///     if left == 0 { Step::end(face) } else { Step::choose(0, [Step::end(face), roll()]) }
/// });
/// let keep_five_or_six = with_strategy(game, 0, |&(_, face)| usize::from(face < 5));
/// assert_eq!(solve(&keep_five_or_six)?[6].to_string(), "5/18");
/// # Ok::<(), whowins::Error>(())
/// ```
pub fn with_strategy<G, F>(game: G, player: usize, strategy: F) -> WithStrategy<G, F>
where
    G: Game,
    F: Fn(&G::State) -> usize,
{
    WithStrategy { game, player, strategy }
}

/// The game that [`with_strategy`] makes.
#[derive(Clone, Copy)]
#[must_use]
pub struct WithStrategy<G, F> {
    game: G,
    player: usize,
    strategy: F,
}

impl<G: Game, F: Fn(&G::State) -> usize> Game for WithStrategy<G, F> {
    same_game!(G, |this| this.game);

    fn step(&self, state: &G::State) -> Step<G::State, G::Outcome> {
        self.game
            .step(state)
            .deciding(|player| (player == self.player).then(|| Ok((self.strategy)(state))))
    }
}

impl<G, F> Debug for WithStrategy<G, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WithStrategy").field("player", &self.player).finish_non_exhaustive()
    }
}
