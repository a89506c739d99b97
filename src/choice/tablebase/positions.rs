//! A game's positions, level by level, and its turn.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::Range;

use super::program::{Aim, Program, Slots};
use crate::base::index::Id;
use crate::engine::explore::States;
use crate::engine::graph::Options;
use crate::game::{AnyList, Game, Survey};
use crate::math::number::Fraction;

/// A position's number, and whether its mirror image is meant: the same with the two players swapped,
/// whose value is the opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Link(usize);

impl Link {
    #[inline]
    pub(super) fn new(position: usize, is_mirrored: bool) -> Self {
        Self(2 * position + usize::from(is_mirrored))
    }

    #[inline]
    pub(super) fn position(self) -> usize {
        self.0 / 2
    }

    #[inline]
    pub(super) fn is_mirrored(self) -> bool {
        self.0 % 2 == 1
    }

    #[inline]
    pub(super) fn sign(self) -> f64 {
        if self.is_mirrored() { -1.0 } else { 1.0 }
    }
}

/// A position is kept as the state in which its turn begins. In a game without turns, every state is one.
pub(super) struct Positions<S> {
    /// Each by its lowest level. Small levels in a row share one.
    pub(super) tables: BTreeMap<u64, Table<S>>,
    /// Otherwise all are in level 0.
    pub(super) has_levels: bool,
    pub(super) turn: Option<TurnGraph<S>>,
    /// In the order of their outcomes. There are none if only pays count.
    pub(super) endings: Vec<Ending<S>>,
    pub(super) shape: Shape,
}

pub(super) struct Table<S> {
    pub(super) states: States<S, AnyList<S>>,
    /// The number of its first position, once all are known.
    pub(super) first: usize,
}

/// The turn at the first position.
pub(super) struct TurnGraph<S> {
    pub(super) states: States<S>,
    pub(super) options: Options,
    pub(super) slots: Slots,
    pub(super) survey: Survey,
    /// Stepping these states in order numbers the results as exploring did.
    pub(super) showing_results: Vec<S>,
}

/// An outcome, kept as a place where it occurs, since threads need not be able to share outcomes.
pub(super) struct Ending<S> {
    pub(super) position: S,
    /// Among the endings of that position's moves.
    pub(super) place: usize,
    pub(super) score: Fraction,
}

/// All that is known of the positions in numbers alone.
pub(super) struct Shape {
    pub(super) aim: Aim,
    /// Whether only player 0's positions are held, and stand for their mirror images too.
    pub(super) is_folded: bool,
    /// A hash of the goal and the levels' sizes. It is part of the stored format, so it may never change.
    pub(super) question: u64,
    pub(super) program: Program,
    pub(super) survey: Survey,
    /// The least and the most that a play can score, with 0 among them. `None` if pays count.
    pub(super) scores: Option<[Fraction; 2]>,
    /// In rising order.
    pub(super) spans: Vec<Span>,
}

/// Positions that are solved together: a level, a layer of one without loops, or some small levels.
pub(super) struct Span {
    /// That of their table.
    pub(super) level: u64,
    pub(super) numbers: Range<usize>,
    /// If some lead to others of them: where each layer of the breadth-first search ends, counted
    /// from the first position.
    pub(super) layer_ends: Vec<usize>,
}

impl Span {
    #[inline]
    pub(super) fn has_inner_moves(&self) -> bool {
        !self.layer_ends.is_empty()
    }

    /// Any other move is one that exploring did not see, and would read a value that is not yet solved.
    #[inline]
    pub(super) fn may_lead_to(&self, position: usize) -> bool {
        position >= if self.has_inner_moves() { self.numbers.start } else { self.numbers.end }
    }
}

impl Shape {
    pub(super) fn count(&self) -> usize {
        self.spans.last().map_or(0, |span| span.numbers.end)
    }

    pub(super) fn span_of(&self, position: usize) -> &Span {
        &self.spans[self.spans.partition_point(|span| span.numbers.end <= position)]
    }
}

impl<S: Clone + Eq + Hash> Positions<S> {
    #[inline]
    pub(super) fn level_of<G: Game<State = S> + ?Sized>(&self, game: &G, state: &S) -> Option<u64> {
        if self.has_levels { game.level(state) } else { Some(0) }
    }

    /// The only one that may hold positions of this level.
    pub(super) fn table(&self, level: u64) -> Option<&Table<S>> {
        let shared = || self.tables.range(..level).next_back().map(|(_, table)| table);
        self.tables.get(&level).or_else(shared)
    }

    pub(super) fn find<G: Game<State = S> + ?Sized>(&self, game: &G, state: &S) -> Option<Link> {
        let turn = self.shape.is_folded.then(|| game.whowins_turn()).flatten();
        let mirror =
            turn.filter(|turn| turn.mover(state) == Some(1)).and_then(|turn| turn.mirror(state));
        let table = self.table(self.level_of(game, state)?)?;
        let id = table.states.id(mirror.as_ref().unwrap_or(state))?;
        Some(Link::new(table.first + id.index(), mirror.is_some()))
    }

    /// The state that [`find`](Self::find) takes to this.
    pub(super) fn linked<G: Game<State = S> + ?Sized>(&self, game: &G, link: Link) -> S {
        let state = self.state(link.position());
        let turn = link.is_mirrored().then(|| game.whowins_turn()).flatten();
        turn.and_then(|turn| turn.mirror(&state)).unwrap_or_else(|| state.into_owned())
    }

    /// Without a turn, a position is its only state.
    pub(super) fn states_per_turn(&self) -> usize {
        self.turn.as_ref().map_or(1, |graph| graph.options.states())
    }

    /// The table of a span's positions.
    pub(super) fn table_of(&self, span: &Span) -> &Table<S> {
        &self.tables[&span.level]
    }

    pub(super) fn state(&self, number: usize) -> Cow<'_, S> {
        self.table_of(self.shape.span_of(number)).state(number)
    }
}

impl<S: Clone + Eq + Hash> Table<S> {
    #[inline]
    pub(super) fn state(&self, number: usize) -> Cow<'_, S> {
        self.states.state(number - self.first)
    }
}
