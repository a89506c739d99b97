//! An explored game without its states: enough to answer every question about numbers.

use crate::answer::{Labels, Length, Odds, Shares, Total};
use crate::base::error::Error;
use crate::base::limits::{Held, Meter};
use crate::chance::analysis::{self, Moments};
use crate::chance::levels;
use crate::engine::explore::{Admits, Explored, Region, States, explore};
use crate::engine::graph::{Decomposition, Graph, Pays, START};
use crate::engine::passes::Problem;
use crate::game::{self, Game};
use crate::math::number::{Fraction, Int};

#[derive(Clone, Debug)]
pub(crate) struct Skeleton<O> {
    pub(crate) outcomes: Vec<O>,
    pub(crate) labels: Labels,
    pub(crate) graph: Graph,
    pub(crate) parts: Decomposition,
}

/// The odds of a game, as part of a larger question.
pub(crate) fn odds_of<G: Game + ?Sized>(
    game: &G,
    meter: &Meter,
) -> Result<Odds<G::Outcome>, Error> {
    if let Some(first) = game.level(&game.start()) {
        return levels::solve(game, first, meter);
    }
    let (skeleton, _memory) = Skeleton::new(game, &mut std::iter::empty(), meter, |_, _| ())?;
    let shares =
        analysis::chances(skeleton.problem(meter), START).map_err(naming("odds_bounds"))?;
    Ok(Odds::new(skeleton.outcomes, skeleton.labels, shares))
}

/// The length of a game, as part of a larger question.
pub(crate) fn length_of<G: Game + ?Sized>(
    game: &G,
    meter: &Meter,
) -> Result<Length<G::Outcome>, Error> {
    let (skeleton, _memory) = Skeleton::new(game, &mut std::iter::empty(), meter, |_, _| ())?;
    skeleton.length(meter)
}

/// Adds, to the refusal of an exact question, the call that gives it in proved decimals.
pub(crate) fn naming(call: &str) -> impl FnOnce(Error) -> Error {
    move |error| error.advising(|| format!("`Chain::{call}` gives proved decimals for far less"))
}

impl<O: Clone> Skeleton<O> {
    /// Explores the game from its start, and then from these. The states go to `keep`, which may
    /// drop them to make room.
    pub(super) fn new<G: Game<Outcome = O> + ?Sized>(
        game: &G,
        other_starts: &mut dyn Iterator<Item = G::State>,
        meter: &Meter,
        keep: impl FnOnce(States<G::State>, Held),
    ) -> Result<(Self, Held), Error> {
        let starts = &mut std::iter::once(game.start()).chain(other_starts);
        let Explored { states, states_memory, outcomes, recorded } =
            explore(game, Region { starts, boundary: None, admits: Admits::Chance }, meter)?;
        keep(states, states_memory);
        let (graph, parts, memory) = recorded.into_chain(meter)?;
        Ok((Self { labels: game::labels(game, &outcomes), outcomes, graph, parts }, memory))
    }

    pub(crate) fn problem<'a>(&'a self, meter: &'a Meter) -> Problem<'a> {
        Problem { graph: &self.graph, parts: &self.parts, meter }
    }

    pub(super) fn odds(&self, shares: Shares<Fraction>) -> Odds<O> {
        Odds::new(self.outcomes.clone(), self.labels.clone(), shares)
    }

    pub(super) fn total(&self, pays: &Pays, meter: &Meter) -> Result<Total<O>, Error> {
        let Moments { overall, mean_given, mean_given_draw } =
            analysis::moments(self.problem(meter), pays)?;
        let (mean, variance) = overall.map(|[mean, variance]| (mean, variance)).unzip();
        let (outcomes, labels) = (self.outcomes.clone(), self.labels.clone());
        Ok(Total { mean, variance, outcomes, labels, mean_given, mean_given_draw })
    }

    /// An ending's pay goes with the edges that lead to it.
    pub(super) fn payout(&self, meter: &Meter) -> Result<Total<O>, Error> {
        let (graph, mut memory) = (&self.graph, meter.memory());
        let on_arrival =
            |state| graph.ending(state).map_or_else(Fraction::zero, |_| graph.pay(state));
        let edges = graph.ids().flat_map(|from| graph.targets(from).map(move |to| (from, to)));
        let pays = Pays::new(
            &mut edges.map(|(from, to)| graph.pay(from) + on_arrival(to)),
            &mut memory,
            meter,
        )?;
        let mut total = self.total(&pays, meter)?;
        let means =
            total.mean_given.iter_mut().chain([&mut total.mean, &mut total.mean_given_draw]);
        means.flatten().for_each(|mean| *mean += on_arrival(START));
        Ok(total)
    }

    pub(super) fn length(&self, meter: &Meter) -> Result<Length<O>, Error> {
        self.total(&Pays::flat(Int::ONE), meter).map(Length::of).map_err(naming("length_bounds"))
    }
}
