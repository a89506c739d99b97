//! A game of turns for several players, written from the side of the one who moves.

use std::cell::Cell;
use std::fmt::{self, Debug};
use std::hash::Hash;

use super::closure::sealed::{Optional, Unset};
use super::moves::{Meaning, Use};
use super::rules::Game;
use super::state_list::AnyList;
use super::step::Step;
use super::survey::{MAX_PLAYERS, Player, Role, Survey};
use super::translation::{Seating, Translation};
use super::turn::{Listing, OpenTurn, Rule, Turn};

/// As [`from_turns`](crate::from_turns), for players who take turns, and written from the mover's side.
///
/// Every player's number counts on from the mover, who is 0: in the turn's choices and the rule's, in the
/// winner that the rule ends with, and in the rule's next state. That is who moves next, and the position
/// as they see it. With two players the mover gets the pays, from the other; with more, a pay is an error.
///
/// The game itself has the true numbers, and player 0 starts. Its state is `((mover, position), turn's
/// state)`, and its outcome is the winner.
///
/// ```
/// use whowins::{Solver, Step, dice, taking_turns};
///
/// // Three players race to 4 with a three-sided die. Each may add the roll, or take it from the next.
/// let race = taking_turns(3, [0; 3], dice::total("d3")?, |&[me, next, last], &roll| {
///     let add = if me + roll >= 4 { Step::end(0) } else { Step::to((1, [next, last, me + roll])) };
///     Step::choose(0, [add, Step::to((1, [(next - roll).max(0), last, me]))])
/// });
/// let best = Solver::new().arena(race)?.equilibrium(|&winner| winner)?;
/// assert_eq!(best.mix(&((1, [3, 1, 2]), Some(1)), 1), Some(vec![1.into(), 0.into()]));
/// # Ok::<(), whowins::Error>(())
/// ```
pub fn taking_turns<P, T, F>(players: usize, start: P, turn: T, after: F) -> TakingTurns<P, T, F>
where
    P: Clone + Eq + Hash + Debug,
    T: Game,
    F: Fn(&P, &T::Outcome) -> Step<(usize, P), usize>,
{
    TakingTurns {
        players,
        start,
        turn,
        after,
        level: Unset,
        new_list: |_| AnyList::of_whole_states(),
    }
}

/// The game that [`taking_turns`] makes.
#[derive(Clone, Copy)]
#[must_use]
pub struct TakingTurns<P, T: Game, F, L = Unset> {
    players: usize,
    start: P,
    turn: T,
    after: F,
    level: L,
    /// For [`Turn::folded_list`]. A game without levels is too small to repay a bound on its positions' type.
    new_list: fn(T::State) -> AnyList<State<P, T>>,
}

type State<P, T> = ((usize, P), <T as Game>::State);

impl<P, T: Game, F, L> TakingTurns<P, T, F, L> {
    /// Gives all the states of the turn at each position a [`level`](Game::level).
    ///
    /// A tablebase for two then holds the positions alone, which needs these bounds.
    pub fn with_level<With: Fn(&P) -> u64>(self, level: With) -> TakingTurns<P, T, F, With>
    where
        P: Clone + Eq + Hash + Send + Sync + 'static,
        T::State: Send + Sync + 'static,
    {
        let Self { players, start, turn, after, .. } = self;
        TakingTurns { players, start, turn, after, level, new_list: AnyList::of_first_players }
    }

    /// The state in which this player's turn begins, at a position as they see it.
    pub fn at(&self, mover: usize, position: P) -> ((usize, P), T::State) {
        ((mover, position), self.turn.start())
    }

    fn has_players(&self) -> bool {
        (1..=MAX_PLAYERS).contains(&self.players)
    }
}

impl<P: Clone + Eq + Hash, T: Game, F: Fn(&P, &T::Outcome) -> Step<(usize, P), usize>, L>
    TakingTurns<P, T, F, L>
{
    /// Lists the step after each result, or else gives the first as the rule has it. As the closure's
    /// only call, it has that inlined.
    #[inline(never)]
    fn run_rule(
        &self,
        (mover, position): &(usize, P),
        results: &[(T::Outcome, Use)],
        mut listing: Option<Listing<'_, (usize, P), T::State, usize>>,
    ) -> Option<Step<(usize, P), usize>> {
        for (result, used) in results {
            let step = (self.after)(position, result);
            let Some((moves, first)) = &mut listing else { return Some(step) };
            let (mover, players, is_folded) = (*mover, self.players, moves.is_folded);
            moves.push(*used, step, FromMover { mover, players, is_folded, first: *first });
        }
        None
    }

    /// The step after a result, with the players' true numbers.
    fn follow(
        &self,
        seated @ (mover, _): &(usize, P),
        result: T::Outcome,
    ) -> Step<State<P, T>, usize> {
        let (players, stranger) = (self.players, Cell::new(None));
        let seating = Seating::Around { mover: *mover, players };
        let state = |(next, position): (usize, P)| {
            // Once round the table is the mover again, as the next player is when there is just one.
            let next = seating.player(if next == players { 0 } else { next });
            self.at(next.map_err(|reason| stranger.set(Some(reason))).unwrap_or(0), position)
        };
        let ending = |winner| match seating.player(winner) {
            Ok(winner) => Step { takes_time: true, ..Step::end(winner) },
            Err(reason) => Step::fail(reason),
        };
        let rule = Translation { state: &state, ending: &ending, seating, moves_take_time: true };
        let step = self.run_rule(seated, &[(result, Use::WHOLE_STEP)], None);
        let step = rule.of(step.unwrap_or_else(Step::draw));
        stranger.take().map_or(step, Step::fail)
    }
}

/// What [`TakingTurns::follow`] makes of a rule's step, without building another.
#[derive(Clone, Copy)]
struct FromMover<T> {
    mover: usize,
    players: usize,
    is_folded: bool,
    /// The state in which each turn begins.
    first: T,
}

impl<T> FromMover<T> {
    /// The true number, for one that is at most once round the table.
    #[inline]
    fn seat(&self, named: usize) -> usize {
        let seat = self.mover.wrapping_add(named);
        if seat < self.players { seat } else { seat - self.players }
    }

    /// The mover in the state that stands for this player's turn.
    #[inline]
    fn held_as(&self, named: usize) -> usize {
        if self.is_folded { 0 } else { self.seat(named) }
    }
}

impl<P: Clone + Eq, T: Clone> Meaning<(usize, P), ((usize, P), T), usize> for FromMover<&T> {
    #[inline]
    fn position(self, (next, position): &(usize, P)) -> ((usize, P), T) {
        ((self.held_as(*next), position.clone()), self.first.clone())
    }

    #[inline]
    fn is_mirrored(self, &(next, _): &(usize, P)) -> Option<bool> {
        (next <= self.players).then(|| self.is_folded && self.seat(next) == 1)
    }

    #[inline]
    fn is_at(self, (next, position): &(usize, P), ((mover, known), _): &((usize, P), T)) -> bool {
        position == known && self.held_as(*next) == *mover
    }

    #[inline]
    fn outcome(self, &winner: &usize) -> Option<usize> {
        (winner < self.players).then(|| self.seat(winner))
    }

    #[inline]
    fn player(self, named: Player) -> Option<Player> {
        (usize::from(named) < self.players).then(|| self.seat(named.into()) as Player)
    }

    #[inline]
    fn sign_of_pays(self) -> Option<f64> {
        (self.players <= 2).then_some(if self.mover == 0 { 1.0 } else { -1.0 })
    }
}

impl<P, T, F, L> Game for TakingTurns<P, T, F, L>
where
    P: Clone + Eq + Hash + Debug,
    T: Game,
    F: Fn(&P, &T::Outcome) -> Step<(usize, P), usize>,
    L: Optional<P, u64>,
{
    type State = ((usize, P), T::State);
    type Outcome = usize;

    fn start(&self) -> Self::State {
        self.at(0, self.start.clone())
    }

    fn step(&self, (seated @ (mover, _), inner): &Self::State) -> Step<Self::State, usize> {
        let (mover, players) = (*mover, self.players);
        if !self.has_players() {
            return Step::fail(format!(
                "`taking_turns` is for 1 to {MAX_PLAYERS} players, not {players}"
            ));
        } else if mover >= players {
            return Step::fail(format!("there is no player {mover} among {players}"));
        }
        let turn = Translation {
            state: &|inner| (seated.clone(), inner),
            ending: &|result| self.follow(seated, result),
            seating: Seating::Around { mover, players },
            moves_take_time: false,
        };
        turn.of(self.turn.step(inner))
    }

    fn outcomes(&self) -> Vec<usize> {
        (0..self.players.min(MAX_PLAYERS)).collect()
    }

    #[inline]
    fn level(&self, ((_, position), _): &Self::State) -> Option<u64> {
        self.level.call(position)
    }

    fn whowins_turn(&self) -> Option<Box<dyn Turn<Self::State, usize> + '_>> {
        self.has_players().then(|| Box::new(OpenTurn::new(self, &self.turn)) as _)
    }
}

impl<P, T, F, L> Rule<(usize, P), T, usize> for TakingTurns<P, T, F, L>
where
    P: Clone + Eq + Hash,
    T: Game,
    F: Fn(&P, &T::Outcome) -> Step<(usize, P), usize>,
{
    fn mover(&self, &(mover, _): &(usize, P)) -> Option<usize> {
        Some(mover)
    }

    fn mirror(&self, (mover, position): &(usize, P)) -> Option<(usize, P)> {
        (self.players == 2).then(|| (mover ^ 1, position.clone()))
    }

    fn folded_list(&self) -> AnyList<State<P, T>> {
        (self.new_list)(self.turn.start())
    }

    fn list(
        &self,
        seated: &(usize, P),
        results: &[(T::Outcome, Use)],
        listing: Listing<'_, (usize, P), T::State, usize>,
    ) {
        self.run_rule(seated, results, Some(listing));
    }

    /// Another player's side, and the sign of a pay, go by who moves.
    fn is_uniform(&self, survey: &Survey) -> bool {
        survey.players(Role::Decided).all(|player| player == 0)
            && (self.players == 1 || !survey.pays)
    }
}

impl<P: Debug, T: Game, F, L> Debug for TakingTurns<P, T, F, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TakingTurns")
            .field("players", &self.players)
            .field("start", &self.start)
            .finish_non_exhaustive()
    }
}
