//! The counts from playing a game at random.

use std::fmt::{self, Debug, Display};

use super::{ByOutcome, Labels, Share, Shares};
use crate::base::text::{Align, Columns};
use crate::math::number::Fraction;

/// How often each ending came up in [`simulate`](crate::simulate).
///
/// Labels do not count toward equality.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Simulation<O = usize> {
    plays: u64,
    table: ByOutcome<O, u64>,
}

impl Share for u64 {
    fn is_nothing(&self) -> bool {
        *self == 0
    }
}

impl<O> Simulation<O> {
    pub(crate) fn new(outcomes: Vec<O>, labels: Labels, shares: Shares<u64>) -> Self {
        Self { plays: shares.all().sum(), table: ByOutcome { outcomes, labels, shares } }
    }

    /// The number of plays.
    #[must_use]
    pub fn plays(&self) -> u64 {
        self.plays
    }

    /// The plays that ended in this outcome, which may be none.
    pub fn outcome(&self, outcome: &O) -> Estimate
    where
        O: Ord,
    {
        self.estimate(self.table.get(outcome).copied().unwrap_or(0))
    }

    /// The plays that ended in an outcome for which `event` holds.
    pub fn chance(&self, event: impl FnMut(&O) -> bool) -> Estimate {
        self.estimate(self.table.matching(event).sum())
    }

    /// As [`Odds::map`](crate::Odds::map).
    pub fn map<P: Ord + Debug>(&self, group: impl FnMut(&O) -> P) -> Simulation<P> {
        Simulation {
            plays: self.plays,
            table: self.table.map(group, |counts| counts.iter().copied().sum()),
        }
    }

    /// The plays that ended in a draw.
    pub fn draw(&self) -> Estimate {
        self.estimate(self.table.shares.draw)
    }

    /// The plays that were cut off by [`Solver::max_steps_per_play`](crate::Solver::max_steps_per_play).
    pub fn unfinished(&self) -> Estimate {
        self.estimate(self.table.shares.unfinished)
    }

    /// Each outcome that the game lists or that came up, in `Ord` order.
    #[must_use]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&O, Estimate)> {
        self.table.iter().map(|(outcome, &count)| (outcome, self.estimate(count)))
    }

    fn estimate(&self, count: u64) -> Estimate {
        Estimate { count, plays: self.plays }
    }
}

/// A row for each ending: its count, its share, and the 95% interval.
impl<O> Display for Simulation<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = f.precision().unwrap_or(2);
        let mut table = Columns::new(&[Align::Left, Align::Right]);
        table.row(["", "plays", "share", "95% interval"]);
        for (label, &count) in self.table.rows() {
            let estimate = self.estimate(count);
            let (low, high) = estimate.interval().into_inner();
            table.row([
                label.to_owned(),
                count.to_string(),
                format!("{:.places$}", estimate.share().percent()),
                format!("{:.places$}% to {:.places$}%", 100.0 * low, 100.0 * high),
            ]);
        }
        Display::fmt(&table, f)
    }
}

/// How often one ending came up, and what that says of its chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[must_use]
pub struct Estimate {
    count: u64,
    plays: u64,
}

impl Estimate {
    /// The number of plays that ended this way.
    #[must_use]
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The count over the number of plays.
    #[must_use]
    pub fn share(&self) -> Fraction {
        Fraction::from_parts(self.count.into(), self.plays.into())
    }

    /// Wilson's 95% confidence interval for the true chance.
    #[must_use]
    #[allow(clippy::cast_precision_loss, reason = "the interval is approximate by nature")]
    pub fn interval(&self) -> std::ops::RangeInclusive<f64> {
        const Z: f64 = 1.959_963_984_540_054;
        let (hits, plays) = (self.count as f64, self.plays as f64);
        let spread = Z * (hits * (plays - hits) / plays + Z * Z / 4.0).sqrt();
        let bound = |side: f64| (hits + Z * Z / 2.0 + side) / (plays + Z * Z);
        let low = if self.count == 0 { 0.0 } else { bound(-spread) };
        let high = if self.count == self.plays { 1.0 } else { bound(spread) };
        low..=high
    }
}

crate::base::stored::write_and_read! {
    Simulation<O> |run| {
        plays: u64 = run.plays,
        outcomes: Vec<O> = run.table.outcomes,
        labels: Labels = run.table.labels,
        counts: Vec<u64> = run.table.shares.outcomes,
        draws: u64 = run.table.shares.draw,
        unfinished: u64 = run.table.shares.unfinished
    } {
        let table = ByOutcome::read(outcomes, labels, counts, [draws, unfinished])?;
        let counted: u128 = table.shares.all().map(|&count| u128::from(count)).sum();
        require(plays > 0 && counted == plays.into(), "the counts must sum to the plays, which cannot be 0")?;
        Ok(Self { plays, table })
    }
}

crate::base::stored::read_and_check! {
    Estimate { count: u64, plays: u64 }
    |estimate| { require(estimate.plays >= estimate.count.max(1), "the plays must be positive, and at least the count") }
}
