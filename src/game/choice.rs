//! The steps at which a player chooses.

use std::hash::Hash;

use super::heap::heap_bytes;
use super::step::{FEW, Kind, Step};
use super::survey::{MAX_PLAYERS, Player};
use super::view::Knowledge;
use super::weights::MAX_BYTES;
use crate::base::limits::bytes_of;
use crate::math::number::Int;

impl<S: Hash, O> Step<S, O> {
    /// A player takes one of these steps, which are numbered from 0. Such a game is solved through
    /// [`Solver::arena`](crate::Solver::arena). Players are numbered from 0 to 255.
    ///
    /// An option may end the game, but may not be another choice. A single option is no choice.
    /// An [`illegal`](Self::illegal) option keeps its number, and cannot be taken. The player sees the
    /// whole state, unless the choice is [`seeing`](Self::seeing) less.
    #[inline]
    pub fn choose(player: usize, options: impl IntoIterator<Item = Self>) -> Self {
        Self::choice(player, options, Knowledge::State)
    }

    #[inline]
    pub(super) fn choice(
        player: usize,
        all: impl IntoIterator<Item = Self>,
        knowledge: Knowledge,
    ) -> Self {
        let Ok(player) = Player::try_from(player) else { return Self::no_such_player(player) };
        let (mut options, mut has_fault, mut has_legal) =
            (Vec::with_capacity(FEW + 1), false, false);
        // Where an option is built, the compiler mostly knows its kind.
        let all = all.into_iter().inspect(|option| {
            has_fault |= option.is_no_option();
            has_legal |= !option.is_illegal();
        });
        if !Self::gather(all, &mut options, &mut 0) {
            return Self::too_large();
        } else if has_fault && let Some(number) = options.iter().position(Self::is_no_option) {
            return options[number].bad_option(&format!("option {number}"));
        }
        match options.len() {
            0 => Self::fail(format!("player {player} has a choice without options")),
            _ if !has_legal => Self::fail(format!("player {player} has no legal option")),
            1 => options.swap_remove(0).decided(player),
            _ => Self::of(Kind::Choice { player, options, knowledge }),
        }
    }

    /// Adds options to a list, and their memory to a count. False if that is too much, as an endless
    /// list is.
    #[inline]
    pub(super) fn gather(
        options: impl IntoIterator<Item = Self>,
        list: &mut Vec<Self>,
        bytes: &mut u64,
    ) -> bool {
        let mut options = options.into_iter();
        while *bytes <= MAX_BYTES {
            // A step is large. With room made first, it is built where it will lie.
            while list.len() == list.capacity() {
                list.reserve(1);
            }
            let Some(option) = options.next() else { return true };
            list.push(option);
            *bytes += if list.len() <= FEW { 0 } else { list[list.len() - 1].bytes() };
        }
        false
    }

    #[inline]
    pub(super) fn is_no_option(&self) -> bool {
        matches!(
            self.kind,
            Kind::Choice { .. } | Kind::Simultaneous { .. } | Kind::Symbolic(_) | Kind::Fail(_)
        )
    }

    #[cold]
    fn no_such_player(player: usize) -> Self {
        let last = MAX_PLAYERS - 1;
        Self::fail(format!("there is no player {player}; players are numbered from 0 to {last}"))
    }

    #[cold]
    pub(super) fn bad_option(&self, place: &str) -> Self {
        Self::fail(match &self.kind {
            Kind::Choice { .. } | Kind::Simultaneous { .. } => format!(
                "{place} is another choice; give that choice a state of its own, where its player sees the \
                 first one's move, or use `Step::simultaneous` if they choose at once"
            ),
            Kind::Symbolic(_) => format!(
                "{place} has chances that are polynomials in p; \
                 `Solver::formulas` takes those, but no choices"
            ),
            other => format!("in {place}, {}", other.refusal()),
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

    #[inline]
    pub(crate) fn is_illegal(&self) -> bool {
        matches!(self.kind, Kind::Illegal)
    }

    /// Of two players the lower is kept, since a goal asks whether player 0 takes part.
    #[inline]
    pub(crate) fn decided(self, player: Player) -> Self {
        Self { decided_by: Some(self.decided_by.map_or(player, |own| own.min(player))), ..self }
    }
}

#[inline]
fn branches_bytes<W, S: Hash>(branches: &[(W, S)], of_weight: impl Fn(&W) -> u64) -> u64 {
    let own = branches.iter().map(|(weight, state)| of_weight(weight) + heap_bytes(state));
    bytes_of::<(W, S)>(branches.len()) + own.sum::<u64>()
}
