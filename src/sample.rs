//! Plays a game at random, without exploring it.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::answer::{self, Simulation};
use crate::error::Error;
use crate::explore::{BYTES_PER_OUTCOME, STEPS_PER_REPORT};
use crate::game::{Branches, Game, Move, play};
use crate::limits::{Meter, Stage};
use crate::number::cost;

pub(crate) fn simulate<G: Game>(
    game: &G,
    plays: u64,
    seed: u64,
    meter: &Meter,
) -> Result<Simulation<G::Outcome>, Error> {
    if plays == 0 {
        return Err(Error::question("a simulation needs at least one play"));
    }
    let stage = meter.enter(Stage::Simulating, Some(plays))?;
    let mut player =
        Player { random: Xoshiro256PlusPlus::seed_from_u64(seed), steps_since_report: 0, meter };
    let mut counts: BTreeMap<G::Outcome, u64> =
        game.outcomes().into_iter().map(|outcome| (outcome, 0)).collect();
    let mut memory = meter.hold(0)?;
    let (mut draws, mut unfinished) = (0, 0);
    for _ in 0..plays {
        match player.play_out(game)? {
            Move::End(outcome) => *counts.entry(outcome).or_default() += 1,
            Move::Draw => draws += 1,
            Move::Branch(_) => unfinished += 1,
        }
        memory.resize(
            counts.len() as u64 * (2 * size_of::<G::Outcome>() as u64 + BYTES_PER_OUTCOME),
        )?;
        stage.advance_evenly()?;
    }
    let (outcomes, counts): (Vec<_>, _) = counts.into_iter().unzip();
    Ok(Simulation {
        plays,
        labels: answer::labels(game, &outcomes),
        outcomes,
        counts,
        draws,
        unfinished,
    })
}

struct Player<'m> {
    random: Xoshiro256PlusPlus,
    steps_since_report: usize,
    meter: &'m Meter,
}

impl Player<'_> {
    /// The last move of one play: a branching one if the play was cut off.
    fn play_out<G: Game>(&mut self, game: &G) -> Result<Move<G::State, G::Outcome>, Error> {
        let mut state = game.start();
        let mut steps_left = self.meter.limits().steps_per_play;
        loop {
            self.meter.spend(30)?;
            self.steps_since_report = (self.steps_since_report + 1) % STEPS_PER_REPORT;
            if self.steps_since_report == 0 {
                self.meter.report()?;
            }
            match play(game, &state)? {
                Move::Branch(branches) if steps_left > 0 => state = self.pick(branches)?,
                last => return Ok(last),
            }
            steps_left -= 1;
        }
    }

    fn pick<S>(&mut self, branches: Branches<S>) -> Result<S, Error> {
        match branches {
            Branches::Words(mut branches) => {
                self.meter.spend(5 * branches.len() as u64)?;
                let total: u128 = branches.iter().map(|&(weight, _)| u128::from(weight)).sum();
                let ticket = self.below(&total.into());
                let place = holder(branches.iter().map(|&(weight, _)| weight.into()), &ticket);
                Ok(branches.swap_remove(place).1)
            }
            Branches::Big(mut branches) => {
                let total = branches.iter().map(|(weight, _)| weight).sum();
                self.meter.spend(branches.len() as u64 * cost::product(cost::words(&total), 4))?;
                let ticket = self.below(&total);
                let place = holder(branches.iter().map(|(weight, _)| weight.clone()), &ticket);
                Ok(branches.swap_remove(place).1)
            }
        }
    }

    /// Draws just enough bits and tries again if they are too much, so that there is no bias.
    fn below(&mut self, total: &UBig) -> UBig {
        let bits = (total - 1u8).bit_len();
        loop {
            let mut ticket = UBig::from(self.random.next_u64());
            for _ in 1..bits.div_ceil(64) {
                ticket = ticket << 64 | self.random.next_u64();
            }
            ticket.clear_high_bits(bits);
            if ticket < *total {
                return ticket;
            }
        }
    }
}

/// The branch that holds this ticket, when each holds as many as its weight.
fn holder(weights: impl Iterator<Item = UBig>, ticket: &UBig) -> usize {
    let mut sold = UBig::ZERO;
    weights
        .take_while(|weight| {
            sold += weight;
            sold <= *ticket
        })
        .count()
}
