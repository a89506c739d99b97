//! Proved decimals for the odds and for a mean.

use super::total::is_endless;
use crate::answer::{Interval, Precision, Shares};
use crate::base::error::Error;
use crate::base::index::Id;
use crate::engine::graph::{Class, Pays, START, StateId};
use crate::engine::passes::Absorption;
use crate::engine::passes::{self, Problem, Recipient, RewardModel, Tally};
use crate::math::number::Int;

pub(crate) fn chance_bounds(
    problem: Problem<'_>,
    from: StateId,
    digits: u32,
) -> Result<Shares<Interval>, Error> {
    let sinks = Absorption(problem);
    let precision =
        Precision::new(digits, passes::forward_error(problem), sinks.count(), problem.meter)?;
    let mut possible = vec![false; sinks.count()];
    let mut memory = problem.meter.memory();
    let reached = problem.graph.reach(&mut [from].into_iter(), &mut memory, problem.meter)?;
    let ends =
        problem.graph.ids().filter(|&state| reached[state]).filter_map(|state| sinks.of(state));
    ends.for_each(|sink| possible[sink] = true);
    let middles = match possible.iter().filter(|&&possible| possible).count() {
        1 => vec![Int::ZERO; sinks.count()],
        _ => passes::approximate_tallies(&sinks.model()?, from, precision.unit())?,
    };
    Ok(sinks.shares(precision.chances(&middles, &possible, problem.meter)?))
}

/// The mean of the sum of the pays, unless play can go on paying for ever.
pub(crate) fn mean_bounds(
    problem: Problem<'_>,
    pays: &Pays,
    digits: u32,
) -> Result<Option<Interval>, Error> {
    if is_endless(problem, pays) {
        return Ok(None);
    }
    let precision = Precision::new(digits, passes::backward_error(problem), 1, problem.meter)?;
    let unit = precision.unit_over(&pays.scale);
    let means = approximate_means(problem, pays, unit.clone())?;
    precision.interval(&means[START], &(unit * &pays.scale), problem.meter).map(Some)
}

/// A bound on the mean number of steps, from any state, until play leaves the transient states.
pub(super) fn most_steps(problem: Problem<'_>) -> Result<Int, Error> {
    let means = approximate_means(problem, &Pays::flat(Int::ONE), Int::ONE)?;
    Ok(means.iter().map(Int::abs).max().unwrap_or_default() + passes::backward_error(problem))
}

/// Each reached state's mean total, times `unit` and the pays' scale.
fn approximate_means(problem: Problem<'_>, pays: &Pays, unit: Int) -> Result<Vec<Int>, Error> {
    let (Problem { graph, parts, meter }, [over, paid]) = (problem, [0, 1].map(Tally::new));
    let rewards = |state, _, rewards: &mut Vec<_>| {
        rewards.push((Recipient::Tally(paid), pays.weighted_sum(graph, state)));
    };
    let absorbing =
        |state| matches!(parts.class(state), Class::Absorbing | Class::Bottom).then_some(over);
    let model = RewardModel::new(problem, 2, &absorbing)?.with_rewards(&rewards);
    passes::values(
        &model,
        vec![Int::ZERO, unit],
        &|state| parts.is_reached(state),
        &mut meter.memory(),
    )
}

/// The spare digits would hide an error bound that is too small, so these test the bounds themselves.
#[cfg(test)]
mod tests {
    use num_traits::Pow;

    use super::*;
    use crate::chance::analysis::chances;
    use crate::chance::analysis::tests::with_problem;
    use crate::{Fraction, Game, Solver, Step, from_fn, test_games as games};

    fn over(numerator: impl Into<Int>, denominator: &Int) -> Fraction {
        Fraction::from_parts(numerator.into(), denominator.abs())
    }

    fn distance(found: &Int, exact: &Fraction) -> Fraction {
        let found = over(found.clone(), &Int::ONE);
        (&found - exact).max(exact - &found)
    }

    #[test]
    fn an_interval_takes_in_the_whole_error_and_stays_narrow() {
        let (meter, mut next) = (&Solver::new().meter(), games::random(0));
        for _ in 0..300 {
            let (digits, error) = (next() as u32 % 9, (next() >> (next() % 64)).max(1));
            let precision = Precision::new(digits, error, 1, meter).unwrap();
            let (middle, scale) =
                (Int::from(next() as i64), Int::from(1 + (next() >> (1 + next() % 63))));
            for unit in [precision.unit(), precision.unit_over(&scale) * &scale] {
                let found = precision.interval(&middle, &unit, meter).unwrap();
                let ends = [&middle - error, &middle + error];
                assert!(ends.into_iter().all(|end| found.contains(&over(end, &unit))));
                assert!(over(error, &unit) <= Fraction::new(1, 10).pow(digits + 3));
                assert!(found.high() - found.low() <= Fraction::new(1, 10).pow(digits + 2));
            }
        }
    }

    /// Each stage takes nearly two steps, so rounding down loses nearly one.
    fn stages() -> impl Game {
        from_fn(0, |&stage| match stage {
            60 => Step::end(()),
            _ => Step::weighted([(49, stage), (51, stage + 1)]),
        })
    }

    fn check_means(game: &impl Game) {
        let mean = Solver::new().explore(game).unwrap().length().unwrap().mean().cloned().unwrap();
        with_problem(game, |problem| {
            assert!(over(most_steps(problem).unwrap(), &Int::ONE) >= mean);
            for unit in [1, -1, 2, 1000] {
                let found = approximate_means(problem, &Pays::flat(Int::ONE), unit.into()).unwrap();
                let error = distance(&found[START], &(&mean * Fraction::from(unit)));
                assert!(error <= passes::backward_error(problem).into());
            }
        });
    }

    #[test]
    fn means_are_within_their_error() {
        check_means(&stages());
        check_means(&games::craps());
        check_means(&games::ruin3([3, 4, 6]));
    }

    #[test]
    fn the_forward_pass_loses_no_more_than_its_error() {
        // Every place leads to all of the next layer, so there are far more edges than states.
        let layers = from_fn((0, 0), |&(layer, place)| match layer {
            4 => Step::end(place),
            _ => Step::uniform((0..20).map(|place| (layer + 1, place))),
        });
        with_problem(&layers, |problem| {
            let (model, exact) = (Absorption(problem).model().unwrap(), chances(problem, START));
            for mass in [0, 19, 399, 799, 12_345] {
                let found = passes::approximate_tallies(&model, START, mass.into()).unwrap();
                let lost = |(found, chance)| distance(found, &(Fraction::from(mass) * chance));
                let lost: Fraction =
                    found.iter().zip(&exact.as_ref().unwrap().outcomes).map(lost).sum();
                assert!(lost <= passes::forward_error(problem).into());
            }
        });
    }
}
