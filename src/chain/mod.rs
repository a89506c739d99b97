//! An explored game, and the questions that it answers.

mod dot;
mod drn;
mod equations;
mod model;

use std::fmt::{self, Debug, Display};

use model::Model;
pub(crate) use model::{length_of, odds_of};

use crate::algebra::{self, Problem};
use crate::answer::{Length, Odds};
use crate::error::Error;
use crate::explore::States;
use crate::game::Game;
use crate::graph::{START, StateId};
use crate::limits::{Limits, Meter};
use crate::number::Fraction;
use crate::text;

/// A game whose states have all been found, ready for many questions.
///
/// Made by [`Solver::explore`](crate::Solver::explore). Each question runs under that solver's
/// limits, and may spend the whole work limit.
///
/// ```
/// use whowins::Solver;
/// use whowins::pattern_race::{PatternRace, Source};
///
/// let chain = Solver::new().explore(PatternRace::new(Source::coin(), &["HTT", "HHT"])?)?;
/// assert_eq!(chain.odds()?[0].to_string(), "1/3");
/// assert_eq!(chain.within(4)?.unfinished().to_string(), "9/16");
/// assert_eq!(chain.length()?.mean().unwrap().to_string(), "16/3");
/// assert_eq!(chain.median()?, Some(5));
/// # Ok::<(), whowins::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Chain<G: Game> {
    game: G,
    states: States<G::State>,
    model: Model<G::Outcome>,
    limits: Limits,
    bytes: u64,
}

impl<G: Game> Chain<G> {
    pub(crate) fn new(game: G, limits: &Limits) -> Result<Self, Error> {
        let meter = Meter::new(limits);
        let mut kept = (States::new(), meter.hold(0)?);
        let (model, memory) = Model::new(&game, &meter, |states, memory| kept = (states, memory))?;
        Ok(Self {
            game,
            states: kept.0,
            model,
            limits: limits.clone(),
            bytes: kept.1.bytes() + memory.bytes(),
        })
    }

    /// The game that was explored.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Every state that play can reach, the start first.
    pub fn states(&self) -> &[G::State] {
        self.states.list()
    }

    /// Who wins.
    ///
    /// # Errors
    ///
    /// If a limit is passed, or the progress callback cancels.
    pub fn odds(&self) -> Result<Odds<G::Outcome>, Error> {
        self.ask(|problem| algebra::chances(problem, START)).map(|sinks| self.model.odds(sinks))
    }

    /// Who wins, once play has reached this state. A built-in game's state must come from this very
    /// game, since another's may look the same and mean something else.
    ///
    /// # Errors
    ///
    /// If play never reaches the state, and as for [`odds`](Self::odds).
    pub fn odds_from(&self, state: &G::State) -> Result<Odds<G::Outcome>, Error> {
        let Some(id) = self.states.id(state) else {
            // `describe` may assume a state that the game made, so it is not asked about this one.
            let state = text::excerpt(&text::debug_words(state));
            return Err(Error::question(format!(
                "play never reaches state {state} from this game's start"
            )));
        };
        self.ask(|problem| algebra::chances(problem, id)).map(|sinks| self.model.odds(sinks))
    }

    /// Who wins from each of the [`states`](Self::states), all found in one pass.
    ///
    /// # Errors
    ///
    /// As for [`odds`](Self::odds).
    #[allow(clippy::type_complexity, reason = "an alias would hide a plain list of pairs")]
    pub fn odds_from_every_state(&self) -> Result<Vec<(&G::State, Odds<G::Outcome>)>, Error> {
        let table = self.ask(algebra::chances_from_every_state)?;
        Ok(self
            .states()
            .iter()
            .zip(table.into_iter().map(|sinks| self.model.odds(sinks)))
            .collect())
    }

    /// Who has won after at most this many steps. Plays that take longer are `unfinished`.
    ///
    /// # Errors
    ///
    /// As for [`odds`](Self::odds). In a game with loops the fractions grow with every step, so a
    /// horizon that is too far is refused after its first few steps.
    pub fn within(&self, steps: usize) -> Result<Odds<G::Outcome>, Error> {
        self.ask(|problem| algebra::chances_within(problem, steps))
            .map(|sinks| self.model.odds(sinks))
    }

    /// The mean and the variance of the number of steps.
    ///
    /// # Errors
    ///
    /// As for [`odds`](Self::odds).
    pub fn length(&self) -> Result<Length<G::Outcome>, Error> {
        self.ask(|problem| self.model.length(problem.meter))
    }

    /// The chance that the game ends after exactly 0, 1, …, `steps` steps. The list stops sooner if
    /// no longer play can end.
    ///
    /// # Errors
    ///
    /// As for [`within`](Self::within).
    pub fn length_distribution(&self, steps: usize) -> Result<Vec<Fraction>, Error> {
        self.ask(|problem| algebra::length_distribution(problem, steps))
    }

    /// The fewest steps within which the game has ended with at least this chance. `None` if no
    /// number of steps is enough.
    ///
    /// # Errors
    ///
    /// If `level` is not from 0 to 1, and as for [`within`](Self::within).
    #[allow(
        clippy::needless_pass_by_value,
        reason = "chances are passed by value throughout the API"
    )]
    pub fn quantile(&self, level: Fraction) -> Result<Option<usize>, Error> {
        if !level.is_chance() {
            let level = text::excerpt(&level.to_string());
            return Err(Error::question(format!(
                "a quantile's level must lie from 0 to 1, not {level}"
            )));
        }
        self.ask(|problem| algebra::quantile(problem, &level))
    }

    /// The [`quantile`](Self::quantile) of 1/2.
    ///
    /// # Errors
    ///
    /// As for [`within`](Self::within).
    pub fn median(&self) -> Result<Option<usize>, Error> {
        self.quantile(Fraction::new(1, 2))
    }

    /// The working: one equation for each state, where `P(s)` is the chance of any one outcome
    /// once play is at `s`.
    ///
    /// ```
    /// use whowins::Solver;
    /// use whowins::pattern_race::{PatternRace, Source};
    ///
    /// let chain = Solver::new().explore(PatternRace::new(Source::coin(), &["HH", "T"])?)?;
    /// assert_eq!(
    ///     chain.equations().to_string(),
    ///     "P(start) = 1/2 P(H) + 1/2 P(T)\n\
    ///      P(H) = 1/2 P(T) + 1/2 P(HH)\n\
    ///      P(T) = 1 for T, else 0\n\
    ///      P(HH) = 1 for HH, else 0\n"
    /// );
    /// # Ok::<(), whowins::Error>(())
    /// ```
    #[must_use]
    pub fn equations(&self) -> impl Display + Debug {
        Export { chain: self, write: equations::write }
    }

    /// A drawing in Graphviz's DOT language, with exact chances on the edges and the endings boxed.
    #[must_use]
    pub fn dot(&self) -> impl Display + Debug {
        Export { chain: self, write: dot::write }
    }

    /// The chain in the DRN format of the Storm model checker, to check an answer with another tool.
    ///
    /// Outcome number `i`, in the order of [`Odds::outcomes`], has the label `o<i>`. A draw has
    /// `draw`, every ending has `end`, and the reward `steps` counts the steps.
    #[must_use]
    pub fn drn(&self) -> impl Display + Debug {
        Export { chain: self, write: drn::write }
    }

    fn ask<T>(&self, question: impl FnOnce(Problem<'_>) -> Result<T, Error>) -> Result<T, Error> {
        let meter = Meter::new(&self.limits);
        let _own_memory = meter.hold(self.bytes)?;
        question(self.model.problem(&meter))
    }

    fn describe(&self, state: StateId) -> String {
        self.game.describe(&self.states()[state as usize])
    }

    fn branches(&self, state: StateId) -> impl Iterator<Item = (StateId, Fraction)> {
        let graph = &self.model.graph;
        let total = graph.total(state);
        graph.row(state).iter().map(move |&edge| {
            (edge.target, Fraction::from_parts(graph.weight(edge).to_ubig(), total.clone()))
        })
    }
}

impl<G: Game> Debug for Chain<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chain")
            .field("states", &self.states().len())
            .field("outcomes", &self.model.outcomes)
            .finish_non_exhaustive()
    }
}

/// A chain in one of its written forms.
struct Export<'a, G: Game> {
    chain: &'a Chain<G>,
    write: fn(&Chain<G>, &mut fmt::Formatter<'_>) -> fmt::Result,
}

impl<G: Game> Display for Export<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.write)(self.chain, f)
    }
}

impl<G: Game> Debug for Export<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Export").field(self.chain).finish()
    }
}
