//! Runs a game's rules breadth first, and writes down what they do as a [`Graph`].

mod states;

use std::collections::BTreeMap;

use dashu_int::UBig;

use states::Key;
pub(crate) use states::States;

use crate::error::Error;
use crate::game::{Game, Kind, NEEDS_AN_ARENA, invalid_step};
use crate::graph::{Ending, Graph, StateId};
use crate::limits::{Held, Meter, Stage};

/// Branches to gather before looking any up: enough to overlap their cache misses.
const BATCH: usize = 64;

const WORK_PER_STATE: u64 = 40;
const WORK_PER_BRANCH: u64 = 40;

/// The meter cannot see how slow the rules are, so the callback also gets a turn this often.
pub(crate) const STEPS_PER_REPORT: usize = 256;

/// Roughly what an outcome takes beyond its own size: its place in a map, its label and its chance.
pub(crate) const BYTES_PER_OUTCOME: u64 = 200;

pub(crate) struct Explored<G: Game> {
    pub(crate) states: States<G::State>,
    pub(crate) states_memory: Held,
    /// Sorted; the graph's endings index it.
    pub(crate) outcomes: Vec<G::Outcome>,
    pub(crate) graph: Graph,
    pub(crate) graph_memory: Held,
}

pub(crate) fn explore<'m, G: Game>(game: &G, meter: &'m Meter) -> Result<Explored<G>, Error> {
    let stage = meter.enter(Stage::Exploring, None)?;
    let mut explorer = Explorer {
        game,
        meter,
        found: Explored {
            states: States::new(),
            states_memory: meter.hold(0)?,
            outcomes: Vec::new(),
            graph: Graph::new(),
            graph_memory: meter.hold(0)?,
        },
        outcome_numbers: BTreeMap::new(),
        rows: Vec::new(),
        branches: Vec::new(),
        row: Vec::new(),
        batch_memory: meter.hold(0)?,
    };
    for outcome in game.outcomes() {
        explorer.number(&outcome)?;
    }
    let start = game.start();
    explorer.found.states.intern(
        Key::of(&start),
        start,
        &mut explorer.found.states_memory,
        meter,
    )?;
    while explorer.found.graph.states() < explorer.found.states.list().len() {
        explorer.play_batch()?;
        stage.advance(explorer.rows.len());
        explorer.record_batch()?;
    }
    Ok(explorer.finish())
}

/// A state that has been played but not yet recorded.
enum Row {
    End(Ending),
    /// This many of the batch's branches.
    Words(usize),
    /// As many of the batch's branches, with these weights instead.
    Big(Vec<UBig>),
}

struct Explorer<'g, 'm, G: Game> {
    game: &'g G,
    meter: &'m Meter,
    found: Explored<G>,
    outcome_numbers: BTreeMap<G::Outcome, u32>,
    rows: Vec<Row>,
    branches: Vec<(Key, u64, G::State)>,
    row: Vec<(StateId, u64)>,
    batch_memory: Held,
}

impl<'m, G: Game> Explorer<'_, 'm, G> {
    fn play_batch(&mut self) -> Result<(), Error> {
        for id in self.found.graph.states()..self.found.states.list().len() {
            if self.branches.len() + self.rows.len() >= BATCH {
                break;
            }
            if id % STEPS_PER_REPORT == STEPS_PER_REPORT - 1 {
                self.meter.report()?;
            }
            let state = &self.found.states.list()[id];
            // A step is large, so it is emptied where it lies.
            let row = match &mut self.game.step(state).kind {
                Kind::End(outcome) => Row::End(Ending::Outcome(self.number(outcome)?)),
                Kind::Draw => Row::End(Ending::Draw),
                Kind::Chance(branches) => {
                    let row = Row::Words(branches.len());
                    for (weight, state) in branches.drain(..) {
                        self.batch_memory
                            .push(&mut self.branches, (Key::of(&state), weight, state))?;
                    }
                    row
                }
                Kind::LongChance(branches) => {
                    let mut weights = Vec::with_capacity(branches.len());
                    for (weight, state) in branches.drain(..) {
                        self.batch_memory.push(&mut self.branches, (Key::of(&state), 0, state))?;
                        weights.push(weight);
                    }
                    Row::Big(weights)
                }
                Kind::Choice { .. } => return Err(invalid_step(self.game, state, NEEDS_AN_ARENA)),
                Kind::Fail(reason) => return Err(invalid_step(self.game, state, reason)),
            };
            self.rows.push(row);
        }
        let branch_work = |(key, ..): &(Key, _, _)| WORK_PER_BRANCH + u64::from(key.heap) / 4;
        self.meter.spend(
            WORK_PER_STATE * self.rows.len() as u64
                + self.branches.iter().map(branch_work).sum::<u64>(),
        )
    }

    fn record_batch(&mut self) -> Result<(), Error> {
        let Explored { states, states_memory, graph, graph_memory, .. } = &mut self.found;
        states.warm(self.branches.iter().map(|&(key, ..)| key));
        let mut branches = self.branches.drain(..);
        for row in self.rows.drain(..) {
            match row {
                Row::End(ending) => graph.push_ending(ending, graph_memory)?,
                Row::Words(count) => {
                    self.row.clear();
                    for (key, weight, state) in branches.by_ref().take(count) {
                        let target = states.intern(key, state, states_memory, self.meter)?;
                        self.batch_memory.push(&mut self.row, (target, weight))?;
                    }
                    graph.push_row(&mut self.row, graph_memory, self.meter)?;
                }
                Row::Big(weights) => {
                    let mut row = Vec::with_capacity(weights.len());
                    for (weight, (key, _, state)) in weights.into_iter().zip(branches.by_ref()) {
                        row.push((states.intern(key, state, states_memory, self.meter)?, weight));
                    }
                    graph.push_big_row(row, graph_memory, self.meter)?;
                }
            }
        }
        Ok(())
    }

    /// The outcome's number, in the order of discovery.
    fn number(&mut self, outcome: &G::Outcome) -> Result<u32, Error> {
        if let Some(&number) = self.outcome_numbers.get(outcome) {
            return Ok(number);
        }
        self.found.graph_memory.add(2 * size_of::<G::Outcome>() as u64 + BYTES_PER_OUTCOME)?;
        let number = self.outcome_numbers.len() as u32;
        self.outcome_numbers.insert(outcome.clone(), number);
        Ok(number)
    }

    fn finish(mut self) -> Explored<G> {
        let mut ranks = vec![0; self.outcome_numbers.len()];
        for (rank, (outcome, number)) in (0..).zip(self.outcome_numbers) {
            ranks[number as usize] = rank;
            self.found.outcomes.push(outcome);
        }
        self.found.graph.renumber_outcomes(&ranks);
        self.found
    }
}
