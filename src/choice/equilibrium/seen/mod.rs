//! Equilibria where everyone sees the whole state.
//!
//! Two opposed players have best play. For more, floats guess a profile from the last component to the
//! first, and each player's part is then judged exactly. What they would rather do is put in, and all that
//! leads to it is guessed again. So each round settles at least the last component that was wrong.

mod component;
mod guess;
mod mixing;

use foldhash::HashSet;
use guess::Guess;
use num_traits::Zero;

use super::solution::Play;
use super::stakes::Stakes;
use super::words::Words;
use crate::base::error::Error;
use crate::base::limits::{Held, Meter, Stage};
use crate::choice::best_play::{
    Attractor, Exits, Judgement, Objective, Profile, Revision, Subgame, best_play, judge,
};
use crate::engine::graph::{Options, StateId};
use crate::math::number::{Fraction, Int, ZERO};

/// The regret may be one part in this many of the span of the scores.
const SPAN_PER_REGRET: i64 = 10_000;

pub(super) fn solve(
    options: &Options,
    stakes: &Stakes,
    words: &dyn Words,
    memory: &mut Held,
    meter: &Meter,
) -> Result<Play, Error> {
    let mut profile = Profile::new(options, memory)?;
    if stakes.opposed.is_ok() {
        // A side that takes all its best options takes the ones that finish too.
        let best = best_play(stakes.objective(0, options, meter), &|state| words.state(state))?;
        for state in options.state_ids() {
            profile.set(state, options.of(state).map(|option| u8::from(best.tied[option]).into()));
        }
        return Ok(Play { enclosures: vec![best.enclosure], ..Play::of(profile) });
    }
    let _stage = meter.enter(Stage::Deciding, Some(options.states() as u64))?;
    let objectives =
        (0..stakes.rewards.len()).map(|player| stakes.objective(player, options, meter));
    let (mut guess, attractor) =
        (Guess::new(options, stakes, &mut profile, meter)?, Attractor::new(options, meter));
    let judgements = loop {
        let judgements = objectives.clone().map(|objective| judge(objective, &profile, &attractor));
        let judgements: Vec<Judgement> = judgements.collect::<Result<_, _>>()?;
        let mut revisions: Vec<&Revision> =
            judgements.iter().flat_map(|own| &own.revisions).collect();
        revisions.sort_by_key(|revision| revision.state);
        if revisions.is_empty() || !guess.revise(&revisions, &mut profile)? {
            break judgements;
        }
    };
    drop((guess, attractor));

    let (mut regret, mut kingmakers) = (Fraction::zero(), Vec::new());
    for (objective, judgement) in objectives.zip(&judgements) {
        if judgement.revisions.iter().any(|revision| revision.is_gain) {
            regret = regret.max(regret_of(objective, &profile, judgement, stakes, words)?);
        }
        kingmakers.extend(&judgement.at_the_mercy);
    }
    kingmakers.sort_unstable();
    kingmakers.dedup();
    if !regret.is_zero() {
        // A mover who could gain is not indifferent.
        let gains =
            judgements.iter().flat_map(|own| &own.revisions).filter(|revision| revision.is_gain);
        let gains: HashSet<StateId> = gains.map(|revision| revision.state).collect();
        kingmakers.retain(|state| !gains.contains(state));
    }
    let enclosures = judgements.into_iter().map(|judgement| judgement.enclosure).collect();
    Ok(Play { regret, kingmakers, enclosures, ..Play::of(profile) })
}

/// A bound on what a best reply gains the objective's player, from any state. It is an error if that is
/// too much.
fn regret_of(
    objective: Objective<'_>,
    profile: &Profile,
    Judgement { enclosure, .. }: &Judgement,
    stakes: &Stakes,
    words: &dyn Words,
) -> Result<Fraction, Error> {
    let mut memory = objective.meter.memory();
    let states = memory.collect(objective.options.state_ids())?;
    let exits = Exits { value: &|_| &ZERO, unit: &Int::ONE };
    let reply =
        Subgame::solved(objective, &states, exits, Some(profile), &|state| words.state(state))?;
    objective.meter.spend(200 * states.len() as u64)?;
    let gain = |(place, &state): (usize, &StateId)| {
        let [_, most] = reply.bounds(place, &enclosure.unit);
        (most - enclosure.value(state) + enclosure.error, state)
    };
    let (gain, state) = states.iter().enumerate().map(gain).max().unwrap_or_default();
    let regret = Fraction::from_parts(gain, &enclosure.unit * &objective.rewards.scale);
    if regret > stakes.span() / Fraction::from(SPAN_PER_REGRET) {
        return Err(Error::question(format!(
            "no equilibrium was found for the loops from state {}: best replies go round in circles, and \
             the best mixes still let player {} gain {:.1e}; a discount, or a limit on the turns, may help",
            words.state(state),
            objective.sides.player,
            regret.to_f64()
        )));
    }
    Ok(regret)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Solver, Step, from_fn};

    /// Player 0 tosses a coin between two scores that differ by the gap. Player 1's differ by 1.
    fn regret(gap: &Fraction, more_error: u64) -> Result<Fraction, Error> {
        let game =
            from_fn((), |()| Step::choose(0, [Step::end(0), Step::choose(1, [Step::end(1)])]));
        let score = |&end: &usize, player: usize| match (end, player) {
            (0, 0) => gap.clone(),
            (_, 0) => Fraction::zero(),
            _ => Fraction::new([2, -1][end], 3),
        };
        let best = Solver::new().arena(game)?.score_equilibrium(score)?;
        let (solution, meter) = (&best.solution, &best.solution.meter());
        let objective = solution.stakes.objective(0, solution.played(), meter);
        let even = Profile::new(solution.played(), &mut meter.memory())?;
        let mut judgement = judge(objective, &even, &Attractor::new(solution.played(), meter))?;
        judgement.enclosure.error += more_error;
        regret_of(objective, &even, &judgement, &solution.stakes, &*best.board)
    }

    #[test]
    fn a_regret_is_bounded_closely_and_refused_if_large() {
        let gap = Fraction::new(1, 5001);
        let [close, rough] = [0, 1000].map(|error| regret(&gap, error).unwrap());
        assert!(
            Fraction::new(1, 10_002) <= close && close < rough && close < Fraction::new(1, 10_001)
        );
        let refusal = regret(&Fraction::new(1, 4999), 0).unwrap_err().to_string();
        assert!(refusal.contains("player 0 gain 1.0e-4"), "{refusal}");
    }
}
