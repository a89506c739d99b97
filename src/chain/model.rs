//! An explored game without its states: enough to answer every question about numbers.

use num_traits::Zero;

use crate::algebra::{self, Moments, Problem};
use crate::answer::{self, Labels, Length, Odds};
use crate::error::Error;
use crate::explore::{Explored, States, explore};
use crate::game::Game;
use crate::graph::{Graph, Layout, START};
use crate::limits::{Held, Meter};
use crate::number::Fraction;

#[derive(Clone, Debug)]
pub(super) struct Model<O> {
    pub(super) outcomes: Vec<O>,
    pub(super) labels: Labels,
    pub(super) graph: Graph,
    pub(super) layout: Layout,
}

/// The odds of a game, as part of a larger question.
pub(crate) fn odds_of<G: Game>(game: &G, meter: &Meter) -> Result<Odds<G::Outcome>, Error> {
    let (model, _memory) = Model::new(game, meter, |_, _| ())?;
    let sinks = algebra::chances(model.problem(meter), START)?;
    Ok(Odds::from_sinks(model.outcomes, model.labels, sinks))
}

/// The length of a game, as part of a larger question.
pub(crate) fn length_of<G: Game>(game: &G, meter: &Meter) -> Result<Length<G::Outcome>, Error> {
    let (model, _memory) = Model::new(game, meter, |_, _| ())?;
    model.length(meter)
}

impl<O: Clone> Model<O> {
    /// Explores the game. Its states go to `keep`, which may drop them to make room.
    pub(super) fn new<'m, G: Game<Outcome = O>>(
        game: &G,
        meter: &'m Meter,
        keep: impl FnOnce(States<G::State>, Held),
    ) -> Result<(Self, Held), Error> {
        let Explored { states, states_memory, outcomes, graph, mut graph_memory } =
            explore(game, meter)?;
        keep(states, states_memory);
        let layout = Layout::new(&graph, &mut graph_memory, meter)?;
        Ok((
            Self { labels: answer::labels(game, &outcomes), outcomes, graph, layout },
            graph_memory,
        ))
    }

    pub(super) fn problem<'a>(&'a self, meter: &'a Meter) -> Problem<'a> {
        Problem { graph: &self.graph, layout: &self.layout, meter }
    }

    pub(super) fn odds(&self, sinks: Vec<Fraction>) -> Odds<O> {
        Odds::from_sinks(self.outcomes.clone(), self.labels.clone(), sinks)
    }

    pub(super) fn length(&self, meter: &Meter) -> Result<Length<O>, Error> {
        let Moments { endings, clock } = algebra::moments(self.problem(meter))?;
        let mut mean_given = Vec::with_capacity(endings.len());
        for [chance, timed] in endings {
            meter.spend(timed.work())?;
            mean_given.push((!chance.is_zero()).then(|| timed / chance));
        }
        meter.spend(clock.as_ref().map_or(0, |[_, triangular]| 3 * triangular.work()))?;
        let variance = clock.as_ref().map(|[mean, triangular]| {
            triangular * Fraction::from(2) - mean * (mean + Fraction::one())
        });
        Ok(Length {
            mean: clock.map(|[mean, _]| mean),
            variance,
            outcomes: self.outcomes.clone(),
            labels: self.labels.clone(),
            mean_given_draw: mean_given.pop().flatten(),
            mean_given,
        })
    }
}
