//! A game's turn, apart from the positions: how a tablebase sees a game of turns.

use std::cell::RefCell;
use std::hash::Hash;

use super::moves::{AsItIs, Moves, Use};
use super::rules::Game;
use super::state_list::AnyList;
use super::step::{Kind, Step};
use super::survey::{Role, Survey};
use super::translation::{Seating, Translation};

/// It serves one thread.
pub trait Turn<S, O> {
    /// The turn's own step. Results are numbered in the order in which these calls show them.
    fn step(&self, state: &S) -> Step<S, u32>;

    /// Who makes all the turn's choices at this position, unless the turn says.
    fn mover(&self, position: &S) -> Option<usize>;

    /// The position of one state, with the turn as it stands in another.
    fn join(&self, position: &S, turn: &S) -> S;

    /// The same state with the two players swapped, if the rules are the same for both.
    fn mirror(&self, state: &S) -> Option<S>;

    /// An empty list for positions that stand for their mirror images too.
    fn folded_list(&self) -> AnyList<S> {
        AnyList::of_whole_states()
    }

    /// Adds the step after each result that has been numbered.
    fn moves(&self, position: &S, moves: &mut Moves<S, O>);

    /// Whether the turn is the same at every position, if its own steps have this survey.
    fn is_uniform(&self, survey: &Survey) -> bool;
}

/// Where the steps that follow a turn are listed, and the state in which the turn begins.
pub(super) type Listing<'a, P, S, O> = (&'a mut Moves<(P, S), O>, &'a S);

/// All that a game of turns has beside its turn.
pub(super) trait Rule<P, T: Game, O> {
    /// As [`Turn::mover`].
    fn mover(&self, position: &P) -> Option<usize>;

    /// As [`Turn::mirror`].
    fn mirror(&self, _: &P) -> Option<P> {
        None
    }

    /// As [`Turn::folded_list`].
    fn folded_list(&self) -> AnyList<(P, T::State)> {
        AnyList::of_whole_states()
    }

    /// Lists the step after each result.
    fn list(
        &self,
        position: &P,
        results: &[(T::Outcome, Use)],
        listing: Listing<'_, P, T::State, O>,
    );

    /// As [`Turn::is_uniform`].
    fn is_uniform(&self, _: &Survey) -> bool {
        true
    }
}

pub(super) struct OpenTurn<'g, R, T: Game> {
    rule: &'g R,
    turn: &'g T,
    first: T::State,
    /// Those that its steps have shown so far, in rising order. Like results so lie side by side.
    results: RefCell<Vec<(T::Outcome, Use)>>,
}

impl<'g, R, T: Game> OpenTurn<'g, R, T> {
    pub(super) fn new(rule: &'g R, turn: &'g T) -> Self {
        Self { rule, turn, first: turn.start(), results: RefCell::default() }
    }
}

impl<P: Clone + Hash, T: Game, O, R: Rule<P, T, O>> Turn<(P, T::State), O> for OpenTurn<'_, R, T> {
    fn step(&self, (position, inner): &(P, T::State)) -> Step<(P, T::State), u32> {
        let step = self.turn.step(inner);
        let is_option = !matches!(step.kind, Kind::End(_));
        let number = |result| {
            let results = &mut *self.results.borrow_mut();
            let place =
                results.binary_search_by(|(known, _)| known.cmp(&result)).unwrap_or_else(|place| {
                    results.insert(place, (result, Use::new(results.len() as u32)));
                    place
                });
            Step::end(results[place].1.note(is_option))
        };
        let translation = Translation {
            state: &|inner| (position.clone(), inner),
            ending: &number,
            seating: Seating::AsNamed,
            moves_take_time: false,
        };
        translation.of(step)
    }

    fn mover(&self, (position, _): &(P, T::State)) -> Option<usize> {
        self.rule.mover(position)
    }

    fn join(&self, (position, _): &(P, T::State), (_, inner): &(P, T::State)) -> (P, T::State) {
        (position.clone(), inner.clone())
    }

    fn mirror(&self, (position, inner): &(P, T::State)) -> Option<(P, T::State)> {
        Some((self.rule.mirror(position)?, inner.clone()))
    }

    fn folded_list(&self) -> AnyList<(P, T::State)> {
        self.rule.folded_list()
    }

    fn moves(&self, (position, _): &(P, T::State), moves: &mut Moves<(P, T::State), O>) {
        self.rule.list(position, &self.results.borrow(), (moves, &self.first));
    }

    fn is_uniform(&self, survey: &Survey) -> bool {
        self.rule.is_uniform(survey)
    }
}

/// The turn of a game that makes some of the choices of an inner game, which has this turn.
pub(crate) fn decided<'g, G: Game>(
    game: &'g G,
    inner: Box<dyn Turn<G::State, G::Outcome> + 'g>,
) -> Box<dyn Turn<G::State, G::Outcome> + 'g> {
    Box::new(Decided { game, inner, last_states: RefCell::default() })
}

/// A strategy sees the whole state. So each state at which the turn ends is a result of its own, and
/// the game's own step follows it.
struct Decided<'g, G: Game> {
    game: &'g G,
    inner: Box<dyn Turn<G::State, G::Outcome> + 'g>,
    last_states: RefCell<Vec<G::State>>,
}

impl<G: Game> Turn<G::State, G::Outcome> for Decided<'_, G> {
    fn step(&self, state: &G::State) -> Step<G::State, u32> {
        let step = self.inner.step(state);
        if !matches!(step.kind, Kind::End(_)) {
            return step;
        }
        let last_states = &mut *self.last_states.borrow_mut();
        last_states.push(state.clone());
        Step::end(last_states.len() as u32 - 1)
    }

    fn mover(&self, position: &G::State) -> Option<usize> {
        self.inner.mover(position)
    }

    fn join(&self, position: &G::State, turn: &G::State) -> G::State {
        self.inner.join(position, turn)
    }

    fn mirror(&self, _: &G::State) -> Option<G::State> {
        None
    }

    fn moves(&self, position: &G::State, moves: &mut Moves<G::State, G::Outcome>) {
        for (number, last) in (0..).zip(&*self.last_states.borrow()) {
            let step = self.game.step(&self.join(position, last));
            moves.push(Use::as_state(number), step, AsItIs);
        }
    }

    /// A strategy may choose otherwise at each position.
    fn is_uniform(&self, survey: &Survey) -> bool {
        survey.players(Role::Chooses).next().is_none() && self.inner.is_uniform(survey)
    }
}
