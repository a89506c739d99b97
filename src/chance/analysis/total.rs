//! The sum of the pays over a play.
//!
//! The first layer of the model carries each state's chance. The second carries that chance times
//! the total so far, so an edge feeds it with the first layer's mass times the edge's pay. A step
//! that pays `r` after a total of `t` adds `r` to the total, and `r² + 2rt` to its square.

use num_traits::Zero;

use crate::base::error::Error;
use crate::base::index::Id;
use crate::engine::graph::{Class, Pays, START, StateId};
use crate::engine::passes::Absorption;
use crate::engine::passes::{self, Problem, Recipient, RewardModel, Tally};
use crate::math::number::{Fraction, Int};

pub(crate) struct Moments {
    /// The mean and the variance, unless play can go on paying for ever.
    pub(crate) overall: Option<[Fraction; 2]>,
    /// The mean over the plays with each outcome, if there are any.
    pub(crate) mean_given: Vec<Option<Fraction>>,
    pub(crate) mean_given_draw: Option<Fraction>,
}

/// Whether play can enter a bottom component in which some step pays.
pub(super) fn is_endless(problem: Problem<'_>, pays: &Pays) -> bool {
    problem.parts.bottom_components().any(|members| pays.any(problem.graph, members))
}

pub(crate) fn moments(problem: Problem<'_>, pays: &Pays) -> Result<Moments, Error> {
    let (Problem { graph, parts, meter }, sinks) = (problem, Absorption(problem));
    let is_finite = !is_endless(problem, pays);
    let [paid, squared] = [0, 1].map(|offset| Tally::new(sinks.count() + offset));
    let rewards = |state, layer, rewards: &mut Vec<(Recipient, Int)>| {
        if layer == 0 {
            let edges = pays.of(graph, state);
            rewards.extend(
                edges.map(|(to, weight, pay)| (Recipient::NextLayer(to), weight.times(pay))),
            );
        }
        if is_finite && layer == 0 {
            let squares = pays
                .of(graph, state)
                .zip(&*rewards)
                .map(|((.., pay), (_, weighted))| (pay.into(), weighted));
            rewards.push((Recipient::Tally(squared), crate::math::number::dot(squares)));
        }
        if is_finite {
            rewards.push((Recipient::Tally(paid), pays.weighted_sum(graph, state)));
        }
    };
    // The way into a bottom component pays too, unless the total is infinite anyway.
    let absorbing = |state: StateId| {
        sinks.of(state).filter(|_| !is_finite || parts.class(state) != Class::Endless)
    };
    let model = RewardModel::new(problem, sinks.count() + 2, &absorbing)?
        .with_rewards(&rewards)
        .with_second_layer();
    let mut first = passes::tallies(&model, START)?;
    let second = first.split_off(sinks.count() + 2);

    let scale = Fraction::whole(pays.scale.clone());
    meter
        .spend(second.iter().chain([&scale]).map(Fraction::work).sum::<u64>().saturating_mul(2))?;
    let overall = is_finite.then(|| {
        let square = &first[squared] + &second[paid] + &second[paid];
        [&first[paid] / &scale, (square - &first[paid] * &first[paid]) / (&scale * &scale)]
    });
    let mean = |(chance, weighted): (Fraction, Fraction)| {
        (!chance.is_zero()).then(|| weighted / chance / &scale)
    };
    let given = sinks.shares(first.into_iter().zip(second).take(sinks.count()).map(mean).collect());
    Ok(Moments { overall, mean_given: given.outcomes, mean_given_draw: given.draw })
}
