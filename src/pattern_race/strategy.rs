//! Which pattern to pick in a race of two.

use std::borrow::Borrow;

use super::automaton::Automaton;
use super::overlaps;
use super::pattern::Pattern;
use super::race::PatternRace;
use super::source::Source;
use super::table::Table;
use crate::answer::Best;
use crate::error::Error;
use crate::limits::Meter;
use crate::number::Fraction;
use crate::solver::Solver;

/// Searches all the patterns of one length, for races of two players.
///
/// Patterns come back as text that can be passed in again. The default
/// [`max_candidates`](Solver::max_candidates) admits 2²⁰ patterns, or as many cells of a table.
///
/// ```
/// use whowins::pattern_race::{Source, Strategy};
///
/// let four_tosses = Strategy::new(Source::coin(), 4)?;
/// let opening = four_tosses.best_openings()?;
/// assert_eq!(opening.choices(), ["HTHH", "THTT"]);
/// assert_eq!(opening.chance().to_string(), "5/14");
/// assert_eq!(four_tosses.best_replies("HTHH")?.choices(), ["THTH"]);
/// # Ok::<(), whowins::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Strategy {
    source: Source,
    length: usize,
    solver: Solver,
}

impl Strategy {
    /// The choice among patterns of `length` symbols. The source may be a reference.
    ///
    /// # Errors
    ///
    /// If there is no choice: the length is 0, or the source has only one symbol.
    pub fn new(source: impl Borrow<Source>, length: usize) -> Result<Self, Error> {
        if length == 0 || source.borrow().symbols().len() < 2 {
            return Err(Error::pattern(
                "a choice of patterns needs a length of at least 1, and at least two symbols",
            ));
        }
        Ok(Self { source: source.borrow().clone(), length, solver: Solver::new() })
    }

    /// Runs the searches under this solver's limits and progress callback.
    pub fn with_solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// Every pattern against every other.
    ///
    /// # Errors
    ///
    /// If a limit is passed; see [`with_solver`](Self::with_solver).
    pub fn table(&self) -> Result<Table, Error> {
        let meter = &self.solver.meter();
        let cells = self.count().and_then(|count| count.checked_mul(count));
        let stage = meter.search(cells, || format!("races between {}", self.what()))?;
        let mut memory =
            meter.hold(cells.unwrap_or(0).saturating_mul(size_of::<Option<Fraction>>() as u64))?;
        let patterns: Vec<Vec<u32>> = self.patterns().collect();
        let mut chances = vec![vec![None; patterns.len()]; patterns.len()];
        for (row, mine) in patterns.iter().enumerate() {
            for (column, theirs) in patterns.iter().enumerate() {
                if row < column {
                    let [wins, loses] = self.duel(mine, theirs, meter)?;
                    memory.add(wins.bytes() + loses.bytes())?;
                    (chances[row][column], chances[column][row]) = (Some(wins), Some(loses));
                }
                stage.advance_evenly()?;
            }
        }
        Ok(Table {
            patterns: patterns
                .iter()
                .map(|pattern| self.source.alphabet().write(pattern))
                .collect(),
            chances,
        })
    }

    /// The patterns with the best chance of beating this one, which may be of any length.
    ///
    /// # Errors
    ///
    /// If the pattern is empty or cannot be read, and as for [`table`](Self::table).
    pub fn best_replies(&self, pattern: impl Pattern) -> Result<Best<String>, Error> {
        let theirs =
            &Automaton::read(&self.source, [(&pattern, || "the pattern".into())].into_iter())?
                .patterns[0];
        let meter = &self.solver.meter();
        let stage = meter.search(self.count(), || self.what())?;
        let (mut best, mut memory) = (Best::none_yet(), meter.hold(0)?);
        for mine in self.patterns().filter(|mine| mine != theirs) {
            let [wins, _] = self.duel(&mine, theirs, meter)?;
            best.consider(wins, || mine);
            memory.resize(best.choices().len() as u64 * self.bytes_per_pattern())?;
            stage.advance_evenly()?;
        }
        Ok(self.written(best))
    }

    /// The patterns to pick first: those whose chance is best against the reply that is worst for them.
    ///
    /// # Errors
    ///
    /// As for [`table`](Self::table).
    pub fn best_openings(&self) -> Result<Best<String>, Error> {
        let meter = &self.solver.meter();
        let stage = meter.search(self.count(), || self.what())?;
        let _memory =
            meter.hold(self.count().unwrap_or(0).saturating_mul(2 * self.bytes_per_pattern()))?;
        // The best reply mostly puts one symbol before the opening. Those few give each opening a
        // ceiling, and only openings whose ceiling is high enough meet every reply.
        let mut ceilings = Vec::new();
        for mine in self.patterns() {
            let likely = self
                .source
                .symbols()
                .map(|symbol| [&[symbol.0], &mine[..self.length - 1]].concat());
            ceilings.push((self.worst_chance(&mine, likely, &Fraction::zero(), meter)?, mine));
            stage.advance_evenly()?;
        }
        ceilings.sort_by(|a, b| b.0.cmp(&a.0));
        let mut best = Best::none_yet();
        for (tried, (ceiling, mine)) in ceilings.iter().enumerate() {
            if ceiling < best.chance() {
                break;
            }
            let before = meter.work();
            let chance = self.worst_chance(mine, self.patterns(), best.chance(), meter)?;
            if chance == *ceiling {
                // No opening can do better, so each with the same ceiling will be tried.
                let level = ceilings[tried + 1..].partition_point(|(other, _)| other == ceiling);
                meter.foresee(((meter.work() - before) / 2).saturating_mul(level as u64))?;
            }
            best.consider(chance, || mine.clone());
        }
        Ok(self.written(best))
    }

    /// The lowest chance against these replies, or the first that is below `floor`.
    fn worst_chance(
        &self,
        mine: &[u32],
        replies: impl Iterator<Item = Vec<u32>>,
        floor: &Fraction,
        meter: &Meter,
    ) -> Result<Fraction, Error> {
        let mut worst = Fraction::one();
        for reply in replies.filter(|reply| reply != mine) {
            let [wins, _] = self.duel(mine, &reply, meter)?;
            worst = worst.min(wins);
            if worst < *floor {
                break;
            }
        }
        Ok(worst)
    }

    fn duel(&self, a: &[u32], b: &[u32], meter: &Meter) -> Result<[Fraction; 2], Error> {
        match self.source.weights() {
            Some(weights) if a.len() == b.len() && weights.can_draw(a) && weights.can_draw(b) => {
                let wins = overlaps::duel(a, b, weights, meter)?;
                let loses = wins.complement();
                Ok([wins, loses])
            }
            _ => {
                meter.spend(2000 + 100 * (a.len() + b.len()) as u64)?;
                let race = PatternRace::of(
                    Automaton::of_symbols(&self.source, vec![a.to_vec(), b.to_vec()]),
                    vec![0, 1],
                )?;
                let odds = race.metered_odds(meter)?;
                Ok([odds[0].clone(), odds[1].clone()])
            }
        }
    }

    fn count(&self) -> Option<u64> {
        (self.source.symbols().len() as u64).checked_pow(self.length.try_into().ok()?)
    }

    fn what(&self) -> String {
        format!("patterns of {} symbols", self.length)
    }

    fn bytes_per_pattern(&self) -> u64 {
        100 + 8 * self.length as u64
    }

    /// Every pattern, in the alphabet's order.
    fn patterns(&self) -> impl Iterator<Item = Vec<u32>> {
        let last = self.source.symbols().len() as u32 - 1;
        std::iter::successors(Some(vec![0; self.length]), move |pattern| {
            let place = pattern.iter().rposition(|&symbol| symbol < last)?;
            let mut next = pattern.clone();
            next[place] += 1;
            next[place + 1..].fill(0);
            Some(next)
        })
    }

    fn written(&self, best: Best<Vec<u32>>) -> Best<String> {
        best.sorted_into(|pattern| self.source.alphabet().write(&pattern))
    }
}
