//! Each player's wins and the longest streak, from the chances of the places where streaks begin.
//!
//! A player's wins are all in a row, so from their first win they follow one path through the
//! [`Bracket`]. No state has to remember a streak. All chances are over the bracket's denominator.

use foldhash::HashMap;

use super::bracket::{Bracket, START, divided};
use super::flow::{Arrival, Flow};
use crate::answer::Odds;
use crate::base::error::Error;
use crate::base::limits::{Held, Meter, Stage, bytes_of};
use crate::games::relay::history::Verdict;
use crate::games::relay::{Player, Relay};
use crate::math::number::{Fraction, Int, reduce, reduce_all};

/// The chances that a count is at least 1, at least 2, and so on.
#[derive(Clone, Default)]
pub(super) struct AtLeast(Vec<Int>);

/// A player's chances of playing and of winning.
#[derive(Clone, Default)]
pub(super) struct Record {
    plays: Int,
    wins: AtLeast,
}

pub(super) struct Streaks<'a> {
    relay: &'a Relay,
    bracket: &'a Bracket,
    meter: &'a Meter,
    /// The results that are kept.
    memory: Held,
}

/// A streak from its beginning, as far as it has been followed.
struct Run {
    wins: usize,
    end: usize,
    /// Its chance once it has begun is `weight / total`.
    weight: Int,
    total: Int,
}

impl<'a> Streaks<'a> {
    pub(super) fn new(relay: &'a Relay, bracket: &'a Bracket, meter: &'a Meter) -> Self {
        Self { relay, bracket, meter, memory: meter.memory() }
    }

    /// The holder's wins when a streak is first met at this node.
    fn first_wins(&self, node: usize) -> usize {
        if node == START { self.relay.streak().map_or(0, |(_, wins)| wins) } else { 1 }
    }

    /// The records of all who play or may play.
    pub(super) fn records(&mut self) -> Result<HashMap<Player, Record>, Error> {
        let (bracket, meter) = (self.bracket, self.meter);
        let number_bytes = bracket.denominator.bytes();
        let mut records = HashMap::<Player, Record>::default();
        for bout in
            self.relay.history.bouts().into_iter().filter(|bout| bout.verdict != Verdict::Replayed)
        {
            self.memory.add(2 * number_bytes)?;
            for player in bout.players {
                let record = records.entry(player).or_default();
                record.plays.clone_from(&bracket.denominator);
                record.wins.0.extend((bout.winner() == Some(player)).then(|| record.plays.clone()));
            }
        }
        let stage = meter.enter(Stage::Solving, Some(bracket.order.len() as u64))?;
        let mut flow = Flow::new(bracket, meter)?;
        flow.start()?;
        for &node in &bracket.order {
            let (holder, mut wins) = (bracket.nodes[node].holder, self.first_wins(node));
            let Arrival { all, fresh: mut chance } = flow.take(node)?;
            let share = divided(all, &bracket.nodes[node].total);
            for edge in bracket.results(node) {
                let part = flow.pass(&share, edge)?;
                for player in edge.players.into_iter().filter(|&player| Some(player) != holder) {
                    records.entry(player).or_default().plays += &part;
                }
            }
            stage.advance(1);
            let Some(holder) = holder.filter(|_| !chance.is_zero()) else { continue };
            let (at_least, mut end) = (&mut records.entry(holder).or_default().wins.0, node);
            loop {
                if at_least.len() < wins {
                    self.memory.add(number_bytes)?;
                    at_least.push(Int::ZERO);
                }
                // The wins up to the start are in the history.
                if end != START {
                    at_least[wins - 1] += &chance;
                }
                let Some(edge) = bracket.extension(end) else { break };
                chance = Bracket::part(&chance, &edge.weight, &bracket.nodes[end].total, meter)?;
                (wins, end) = (wins + 1, edge.target);
            }
        }
        Ok(records)
    }

    /// For each length, one pass drops the plays in which a streak reaches it, and adds them up.
    pub(super) fn longest(&mut self) -> Result<AtLeast, Error> {
        let (bracket, meter) = (self.bracket, self.meter);
        let so_far = self.relay.history.longest_streak();
        let mut memory = meter.memory();
        let ceilings = self.ceilings(&mut memory)?;
        let mut live = memory.collect(bracket.order.iter().map(|&node| {
            let run =
                Run { wins: self.first_wins(node), end: node, weight: Int::ONE, total: Int::ONE };
            (node, bracket.nodes[node].begins_a_streak.then_some(run))
        }))?;
        let lengths = so_far + 1..=ceilings[START];
        self.memory.add(bracket.denominator.bytes() * ceilings[START].max(so_far) as u64)?;
        let stage = meter.enter(Stage::Solving, Some(lengths.clone().count() as u64))?;
        let mut at_least = vec![bracket.denominator.clone(); so_far];
        let mut flow = Flow::new(bracket, meter)?;
        for length in lengths {
            live.retain(|&(node, _)| ceilings[node] >= length);
            let mut reached = Int::ZERO;
            flow.start()?;
            for (node, slot) in &mut live {
                let Arrival { mut all, fresh } = flow.take(*node)?;
                if let Some(run) = self.lengthen(slot, length, &mut memory)? {
                    let part = Bracket::part(&fresh, &run.weight, &run.total, meter)?;
                    reached += &part;
                    if run.end == *node {
                        all -= part;
                    } else if ceilings[run.end] >= length {
                        flow.drop_at(run.end, &part)?;
                    }
                }
                let share = divided(all, &bracket.nodes[*node].total);
                for edge in
                    bracket.results(*node).iter().filter(|edge| ceilings[edge.target] >= length)
                {
                    flow.pass(&share, edge)?;
                }
            }
            at_least.push(reached);
            stage.advance(1);
        }
        Ok(AtLeast(at_least))
    }

    /// For each node, the longest streak that can begin there or later.
    fn ceilings(&self, memory: &mut Held) -> Result<Vec<usize>, Error> {
        let bracket = self.bracket;
        let mut more_wins = memory.filled(bracket.nodes.len(), 0)?;
        let mut ceilings = memory.filled(bracket.nodes.len(), 0)?;
        for &node in bracket.order.iter().rev() {
            more_wins[node] = bracket.extension(node).map_or(0, |edge| more_wins[edge.target] + 1);
            let own = bracket.nodes[node]
                .begins_a_streak
                .then(|| self.first_wins(node) + more_wins[node]);
            let later = bracket.results(node).iter().map(|edge| ceilings[edge.target]);
            ceilings[node] = later.chain(own).max().unwrap_or(0);
        }
        Ok(ceilings)
    }

    /// Follows a run to this many wins, or forgets it if it cannot have them.
    fn lengthen<'r>(
        &self,
        slot: &'r mut Option<Run>,
        wins: usize,
        memory: &mut Held,
    ) -> Result<Option<&'r Run>, Error> {
        let heap = |run: &Run| 2 * (run.total.bytes() - bytes_of::<Int>(1));
        while let Some(run) = slot.as_mut().filter(|run| run.wins < wins) {
            let others = memory.bytes() - heap(run);
            if let Some(edge) = self.bracket.extension(run.end) {
                run.weight *= &edge.weight;
                run.total *= &self.bracket.nodes[run.end].total;
                (run.wins, run.end) = (run.wins + 1, edge.target);
                memory.resize(others + heap(run))?;
            } else {
                *slot = None;
                memory.resize(others)?;
            }
        }
        Ok(slot.as_ref())
    }
}

impl Record {
    pub(super) fn most_wins(&self) -> usize {
        self.wins.0.len()
    }

    /// The chance of playing, and the odds of each number of wins.
    pub(super) fn odds(&self, denominator: &Int, meter: &Meter) -> Result<(Fraction, Odds), Error> {
        Ok((reduce(self.plays.clone(), denominator, meter)?, self.wins.odds(denominator, meter)?))
    }
}

impl AtLeast {
    /// The odds of each count that can happen.
    pub(super) fn odds(&self, denominator: &Int, meter: &Meter) -> Result<Odds, Error> {
        let from = [denominator].into_iter().chain(&self.0);
        let never = Int::ZERO;
        let above = self.0.iter().chain([&never]);
        let exactly = from.zip(above).map(|(from, above)| from - above).enumerate();
        let (counts, chances): (Vec<usize>, Vec<Int>) =
            exactly.filter(|(_, chance)| !chance.is_zero()).unzip();
        Ok(Odds::listing(counts, reduce_all(chances, denominator, meter)?))
    }
}
