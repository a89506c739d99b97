//! A game of your own: is it better to bet timidly or boldly on red?

use whowins::{Error, Game, Solver, Step};

const START: u32 = 10;
const GOAL: u32 = 25;

/// Bets on red, up to `stake` chips at a time, until the goal or ruin.
struct Roulette {
    stake: u32,
}

impl Game for Roulette {
    type State = u32;
    type Outcome = &'static str;

    fn start(&self) -> u32 {
        START
    }

    fn step(&self, &chips: &u32) -> Step<u32, &'static str> {
        let bet = self.stake.min(chips).min(GOAL - chips);
        match chips {
            0 => Step::end("broke"),
            GOAL => Step::end("goal"),
            _ => Step::weighted([(18, chips + bet), (19, chips - bet)]),
        }
    }
}

fn main() -> Result<(), Error> {
    for stake in [1, 5, GOAL] {
        let chain = Solver::new().explore(Roulette { stake })?;
        println!("From {START} chips to {GOAL}, betting up to {stake} a spin\n{}", chain.odds()?);
        if let Some(spins) = chain.length()?.mean() {
            println!("{spins:.1} spins on average\n");
        }
    }
    Ok(())
}
