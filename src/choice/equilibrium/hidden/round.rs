//! One round: follows every way through it to write its sequence form, and takes the mixes from that.

use foldhash::HashMap;
use num_traits::Zero;

use super::Pass;
use super::form::{Decision, Form, Sequences};
use super::mistakes::{self, Way};
use crate::base::error::Error;
use crate::base::index::add_up_repeats;
use crate::base::limits::{Held, bytes_of};
use crate::choice::goal::Side;
use crate::engine::graph::{OptionId, Sight, StateId};
use crate::math::number::{Fraction, Int, reduce};

/// The plays that come to a state after the same options of both sides.
#[derive(Clone)]
struct Arrival {
    sequences: Sequences,
    /// Their chance, if both sides take those options.
    chance: Fraction,
    /// How one of them comes: from which arrival at which member, by which option.
    from: Option<(u32, u32, OptionId)>,
}

struct Round<'a> {
    pass: &'a Pass<'a>,
    members: &'a [StateId],
    arrivals: Vec<Vec<Arrival>>,
    /// Each side's decisions. The maximiser's come first, here and in every pair.
    decisions: [Vec<Decision>; 2],
    /// Each side's decision for each sight, with the member at which it was first met.
    known: [HashMap<Sight, (Decision, usize)>; 2],
    pays: Vec<(Sequences, Fraction)>,
    memory: Held,
}

impl Pass<'_> {
    pub(super) fn solve_round(&mut self, first: StateId) -> Result<(), Error> {
        let (options, meter) = (self.objective.options, self.objective.meter);
        let mut memory = meter.memory();
        let members = &self.rounds.members(options, first, &mut memory)?;
        let (decisions, known, pays) = Default::default();
        let arrivals = memory.filled(members.len(), Vec::new())?;
        let mut round = Round { pass: self, members, arrivals, decisions, known, pays, memory };
        round.arrivals[0].push(Arrival { sequences: [0, 0], chance: Fraction::one(), from: None });
        (0..members.len()).try_for_each(|member| round.follow(member))?;
        let Round { arrivals, decisions, known, mut pays, memory: _memory, .. } = round;
        pays.sort_by_key(|&(sequences, _)| sequences);
        add_up_repeats(&mut pays);
        let solved = Form::new(decisions, pays, meter)?.solve(meter)?;

        // A view that the other side's plan never reaches is weighed as if that side played at random.
        let belief = |member: usize, plan: &[Int], other: usize| -> Fraction {
            let weighed = |arrival: &Arrival| {
                Fraction::whole(plan[arrival.sequences[other] as usize].clone()) * &arrival.chance
            };
            arrivals[member].iter().map(weighed).sum()
        };
        let mut is_reached = HashMap::default();
        for (member, &state) in members.iter().enumerate() {
            if let Some(other) = self.sides_at(state).next().map(|side| 1 - side) {
                let reaches = |arrival: &Arrival| {
                    !solved.plans[other][arrival.sequences[other] as usize].is_zero()
                };
                *is_reached.entry(options.sight(state)).or_default() |=
                    arrivals[member].iter().any(reaches);
            }
        }
        for (member, &state) in members.iter().enumerate() {
            let sight = options.sight(state);
            let mix = |side: usize| &solved.weights[side][known[side][&sight].0.sequences()];
            let weights: Vec<Int> = self.sides_at(state).flat_map(mix).cloned().collect();
            self.set_mix(state, weights)?;
            if let (Sight::View(_), Some(other)) =
                (sight, self.sides_at(state).next().map(|side| 1 - side))
            {
                let plans = if is_reached[&sight] { &solved.plans } else { &solved.random_plans };
                let belief = belief(member, &plans[other], other);
                meter.spend(belief.work())?;
                self.memory.add(belief.bytes() + bytes_of::<(StateId, Fraction)>(1))?;
                self.beliefs.insert(state, belief);
            }
        }
        self.set_value(first, [solved.value.clone(), solved.value], self.error_after(members))
    }

    /// The places, in every pair, of the sides that choose at a state.
    fn sides_at(&self, state: StateId) -> std::ops::Range<usize> {
        match self.objective.side(state) {
            _ if self.objective.options.shape(state).is_some() => 0..2,
            Some(Side::Maximiser) => 0..1,
            Some(Side::Minimiser) => 1..2,
            None => 0..0,
        }
    }
}

impl Round<'_> {
    /// Passes a member's arrivals on through each of its options.
    fn follow(&mut self, member: usize) -> Result<(), Error> {
        let (pass, state) = (self.pass, self.members[member]);
        let (objective, options, meter) =
            (pass.objective, pass.objective.options, pass.objective.meter);
        let arrivals = &mut self.arrivals[member];
        arrivals.sort_by_key(|arrival| arrival.sequences);
        arrivals.dedup_by(|repeat, kept| {
            (repeat.sequences == kept.sequences).then(|| kept.chance += &repeat.chance).is_some()
        });
        let counts = options.shape(state).unwrap_or([options.of(state).len(); 2]);
        let mut firsts = [None; 2];
        for side in pass.sides_at(state) {
            firsts[side] = Some(self.decision(member, side, counts[side])?.first);
        }
        let arrivals = std::mem::take(&mut self.arrivals[member]);
        for (place, option) in options.of(state).enumerate() {
            let picks = if options.shape(state).is_some() {
                [place / counts[1], place % counts[1]]
            } else {
                [place; 2]
            };
            let (sum, denominator) = pass.worth(option)?;
            let (worth, total) = (reduce(sum, &denominator, meter)?, objective.total(Some(option)));
            for (number, arrival) in (0..).zip(&arrivals) {
                let sequences = [0, 1].map(|side| {
                    firsts[side].map_or(arrival.sequences[side], |first| first + picks[side] as u32)
                });
                meter.spend(
                    (1 + options.rows.row(option).len() as u64)
                        * (100 + arrival.chance.work().max(worth.work())),
                )?;
                if !worth.is_zero() {
                    let pay = &arrival.chance * &worth;
                    self.memory.add(pay.bytes())?;
                    self.memory.push(&mut self.pays, (sequences, pay))?;
                }
                for (target, weight) in
                    options.rows.weighted(option).filter(|&(to, _)| pass.rounds.is_inside(to))
                {
                    let next = self
                        .members
                        .partition_point(|&own| pass.rounds.rank(own) < pass.rounds.rank(target));
                    let chance =
                        Fraction::from_parts(weight.to_big(), total.clone()) * &arrival.chance;
                    self.memory.add(chance.bytes() + bytes_of::<Arrival>(2))?;
                    let list = &mut self.arrivals[next];
                    list.reserve_exact(usize::from(list.is_empty()));
                    list.push(Arrival {
                        sequences,
                        chance,
                        from: Some((member as u32, number, option)),
                    });
                }
            }
        }
        self.arrivals[member] = arrivals;
        Ok(())
    }

    /// A side's decision at a member, at all of whose states it must have made the same ones before.
    fn decision(&mut self, member: usize, side: usize, count: usize) -> Result<Decision, Error> {
        let (options, words) = (self.pass.objective.options, self.pass.words);
        let (decisions, parent) =
            (&mut self.decisions[side], self.arrivals[member][0].sequences[side]);
        let first = decisions.last().map_or(1, |last| last.sequences().end as u32);
        let new = Decision { parent, first, count: count as u32 };
        let &mut (decision, met_at) =
            self.known[side].entry(options.sight(self.members[member])).or_insert((new, member));
        if met_at == member {
            self.memory.add(bytes_of::<(Sight, Decision, usize)>(3))?;
            self.memory.push(decisions, new)?;
        }
        match self.arrivals[member]
            .iter()
            .position(|arrival| arrival.sequences[side] != decision.parent)
        {
            Some(other) => Err(mistakes::forgetting(
                options,
                [self.way(met_at, 0), self.way(member, other)],
                words,
            )),
            None => Ok(decision),
        }
    }

    fn way(&self, member: usize, arrival: usize) -> Way {
        let before = |&(member, arrival, _): &(u32, u32, OptionId)| {
            self.arrivals[member as usize][arrival as usize].from
        };
        let steps = std::iter::successors(self.arrivals[member][arrival].from, before);
        let steps = steps.map(|(member, _, option)| (self.members[member as usize], option));
        Way { state: self.members[member], steps: steps.collect() }
    }
}
