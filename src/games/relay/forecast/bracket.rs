//! Every game still to come, with the player who has stayed on for it.
//!
//! Replays are left out, since they change no other result's share. Then no game can come twice,
//! and the chance of reaching any of them is a whole number over one denominator.
//!
//! It is not left to the general explorer, which would find every state before the streaks showed
//! that a forecast cannot fit.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::base::error::Error;
use crate::base::limits::{Held, Meter, Stage, bytes_of};
use crate::game::{Game, heap_bytes};
use crate::games::relay::history::Verdict;
use crate::games::relay::rules::total;
use crate::games::relay::{Player, Position, Relay};
use crate::math::number::{Int, cost, gcd, product};

/// The first node, which is the next game.
pub(super) const START: usize = 0;

const WORK_PER_NODE: u64 = 600;

/// A position, and who has stayed on.
type Key = (Position, Option<Player>);

pub(super) struct Bracket {
    pub(super) nodes: Vec<Fixture>,
    /// The nodes, each before all that can follow it.
    pub(super) order: Vec<usize>,
    results: Vec<Edge>,
    /// A multiple of the product of the totals along any path.
    pub(super) denominator: Int,
    _memory: Held,
}

/// A node: a game that may be played, or the end of the tournament.
pub(super) struct Fixture {
    pub(super) holder: Option<Player>,
    /// Whether the holder may have come here with their first win.
    pub(super) begins_a_streak: bool,
    /// The sum of the results' weights.
    pub(super) total: Int,
    results: Range<usize>,
}

/// A result that can happen.
pub(super) struct Edge {
    pub(super) weight: Int,
    pub(super) target: usize,
    pub(super) players: [Player; 2],
    pub(super) verdict: Verdict,
    /// Whether the holder has won again.
    pub(super) extends: bool,
}

impl Bracket {
    pub(super) fn new(relay: &Relay, meter: &Meter) -> Result<Self, Error> {
        let stage = meter.enter(Stage::Exploring, None)?;
        let mut frontier = Frontier {
            relay,
            nodes: Vec::new(),
            level: relay.level(&relay.position()).unwrap_or(0),
            open: Default::default(),
            numbers: HashMap::default(),
            memory: meter.memory(),
            open_memory: meter.memory(),
        };
        frontier.number((relay.position(), relay.streak().map(|(holder, _)| holder)))?;
        let (mut order, mut edges) = (Vec::new(), Vec::new());
        let mut totals = Totals {
            uses: HashMap::default(),
            games: HashSet::default(),
            factors: Vec::new(),
            bits: 0,
            memory: meter.memory(),
        };
        // The wins that the streaks found so far could add; each will be worked out more than once.
        let mut wins = 0u64;
        while let Some((level, key, node)) = frontier.next()? {
            meter.spend(WORK_PER_NODE + heap_bytes(&key))?;
            if frontier.nodes.len() > meter.limits().states {
                return Err(Error::too_many_states(meter.limits().states));
            }
            stage.advance(1);
            frontier.memory.push(&mut order, node)?;
            let mut results = relay.results(&key.0);
            results.retain(|(weight, bout)| bout.verdict != Verdict::Replayed && !weight.is_zero());
            let Some((_, first)) = results.first() else { continue };
            let common = results.iter().fold(Int::ZERO, |common, (weight, _)| gcd(&common, weight));
            let sum = total(&results) / &common;
            totals.add(
                &sum,
                level,
                (key.0 != Position::BEFORE_THE_LOT).then_some(first.players),
            )?;
            frontier
                .memory
                .add(sum.bytes() * results.len() as u64 - bytes_of::<Int>(results.len()))?;
            let first_edge = edges.len();
            for (weight, bout) in results {
                let (winner, players, verdict) = (bout.winner(), bout.players, bout.verdict);
                let extends = winner.is_some() && winner == key.1;
                let target = frontier.number((bout.after, winner))?;
                frontier.nodes[target].begins_a_streak |= winner.is_some() && !extends;
                frontier.memory.push(
                    &mut edges,
                    Edge { weight: weight / &common, target, players, verdict, extends },
                )?;
            }
            let node = &mut frontier.nodes[node];
            (node.total, node.results) = (sum, first_edge..edges.len());
            if let Some(holder) = node.holder.filter(|_| node.begins_a_streak) {
                wins += opponents(relay, &key.0, holder.team);
                meter.foresee(wins.saturating_mul(2 * work_per_game(totals.bits / 64 + 1, 1)))?;
            }
        }
        Ok(Self {
            nodes: frontier.nodes,
            order,
            results: edges,
            denominator: product(&totals.factors, meter)?,
            _memory: frontier.memory,
        })
    }

    pub(super) fn results(&self, node: usize) -> &[Edge] {
        &self.results[self.nodes[node].results.clone()]
    }

    /// The result in which the holder wins again.
    pub(super) fn extension(&self, node: usize) -> Option<&Edge> {
        self.results(node).iter().find(|edge| edge.extends)
    }

    /// The part of `chance` that is `weight` in `total`, which is whole along any path.
    #[inline]
    pub(super) fn part(
        chance: &Int,
        weight: &Int,
        total: &Int,
        meter: &Meter,
    ) -> Result<Int, Error> {
        meter.spend(work_per_game(chance.words(), total.words()))?;
        Ok(divided(chance.clone(), total) * weight)
    }
}

/// A chance over a total that lies ahead of it.
#[inline]
pub(super) fn divided(chance: Int, total: &Int) -> Int {
    chance.div_exact(total).expect("the denominator has every total along a path")
}

/// One division and one multiplication.
#[inline]
fn work_per_game(words: u64, words_of_weight: u64) -> u64 {
    3 * cost::product(words, words_of_weight)
}

fn opponents(relay: &Relay, position: &Position, team: usize) -> u64 {
    let seats = relay.seating.seats(position).into_iter().map(|seat| relay.seating.read(seat));
    seats.filter(|&(other, _)| other != team).map(|(_, left)| left as u64).sum()
}

/// The nodes so far. Only those that are still to be played keep their keys.
struct Frontier<'a> {
    relay: &'a Relay,
    nodes: Vec<Fixture>,
    /// The lowest open level. A game puts out two players at most, so three levels are open.
    level: u64,
    open: [Vec<Key>; 3],
    numbers: HashMap<Key, usize>,
    memory: Held,
    open_memory: Held,
}

impl Frontier<'_> {
    fn bytes(key: &Key) -> u64 {
        2 * (bytes_of::<(Key, usize)>(1) + heap_bytes(&key.0))
    }

    fn number(&mut self, key: Key) -> Result<usize, Error> {
        if let Some(&number) = self.numbers.get(&key) {
            return Ok(number);
        }
        let number = self.nodes.len();
        let node = Fixture {
            holder: key.1,
            begins_a_streak: number == START,
            total: Int::ONE,
            results: 0..0,
        };
        self.memory.push(&mut self.nodes, node)?;
        self.open_memory.add(Self::bytes(&key))?;
        self.open[(self.relay.level(&key.0).unwrap_or(0) % 3) as usize].push(key.clone());
        self.numbers.insert(key, number);
        Ok(number)
    }

    /// A node of the lowest level, which no other can lead to any more.
    fn next(&mut self) -> Result<Option<(u64, Key, usize)>, Error> {
        while !self.numbers.is_empty() {
            let lowest = self.open[(self.level % 3) as usize].pop();
            if let Some((key, number)) = lowest.and_then(|key| self.numbers.remove_entry(&key)) {
                self.open_memory.resize(self.open_memory.bytes() - Self::bytes(&key))?;
                return Ok(Some((self.level, key, number)));
            }
            self.level += 1;
        }
        Ok(None)
    }
}

/// How often one path can meet each total: once a level, and once for each two players.
struct Totals {
    uses: HashMap<Int, Uses>,
    /// The lot's game has no players of its own.
    games: HashSet<(Int, Option<[Player; 2]>)>,
    /// Each total as often as that, and a floor for the length of their product.
    factors: Vec<Int>,
    bits: u64,
    memory: Held,
}

#[derive(Default)]
struct Uses {
    last_level: Option<u64>,
    levels: usize,
    pairs: usize,
}

impl Uses {
    fn most(&self) -> usize {
        self.levels.min(self.pairs)
    }
}

impl Totals {
    fn add(&mut self, total: &Int, level: u64, players: Option<[Player; 2]>) -> Result<(), Error> {
        let uses = self.uses.entry(total.clone()).or_default();
        let before = uses.most();
        uses.levels += usize::from(uses.last_level.replace(level) != Some(level));
        if self.games.insert((total.clone(), players.map(|[a, b]| [a.min(b), a.max(b)]))) {
            uses.pairs += 1;
            self.memory.add(2 * (bytes_of::<([Player; 2], Uses)>(1) + total.bytes()))?;
        }
        if uses.most() > before {
            self.memory.add(2 * total.bytes())?;
            self.factors.push(total.clone());
            self.bits += total.bits() as u64 - 1;
        }
        Ok(())
    }
}
