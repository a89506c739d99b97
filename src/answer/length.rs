//! How long a game takes.

use std::fmt::{self, Display};

use super::Labels;
use crate::number::Fraction;
use crate::text::{Align, Columns};

/// The exact mean and variance of a game's number of steps, and its mean for each way to end.
///
/// ```
/// use whowins::pattern_race::{PatternRace, Source};
///
/// let length = PatternRace::new(Source::coin(), &["HHT", "HTT"])?.length()?;
/// assert_eq!(length.mean().unwrap().to_string(), "16/3");
/// assert_eq!(length.mean_given(&0).unwrap().to_string(), "17/3");
/// # Ok::<(), whowins::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[must_use]
pub struct Length<O = usize> {
    pub(crate) mean: Option<Fraction>,
    pub(crate) variance: Option<Fraction>,
    pub(crate) outcomes: Vec<O>,
    pub(crate) labels: Labels,
    pub(crate) mean_given: Vec<Option<Fraction>>,
    pub(crate) mean_given_draw: Option<Fraction>,
}

impl<O> Length<O> {
    /// The mean number of steps. `None` if play may never end, which makes it infinite.
    #[must_use]
    pub fn mean(&self) -> Option<&Fraction> {
        self.mean.as_ref()
    }

    /// The variance of the number of steps. `None` if play may never end.
    #[must_use]
    pub fn variance(&self) -> Option<&Fraction> {
        self.variance.as_ref()
    }

    /// The mean over the plays that end in this outcome. `None` if there are none.
    #[must_use]
    pub fn mean_given(&self, outcome: &O) -> Option<&Fraction>
    where
        O: Ord,
    {
        self.mean_given[self.outcomes.binary_search(outcome).ok()?].as_ref()
    }

    /// The mean over the plays that end in a draw. `None` if there are none.
    #[must_use]
    pub fn mean_given_draw(&self) -> Option<&Fraction> {
        self.mean_given_draw.as_ref()
    }
}

/// Labels do not count.
impl<O: PartialEq> PartialEq for Length<O> {
    fn eq(&self, other: &Self) -> bool {
        (&self.mean, &self.variance, &self.outcomes)
            == (&other.mean, &other.variance, &other.outcomes)
            && (&self.mean_given, &self.mean_given_draw)
                == (&other.mean_given, &other.mean_given_draw)
    }
}

impl<O: Eq> Eq for Length<O> {}

/// A row for each figure. The format's precision sets the decimals.
impl<O> Display for Length<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = f.precision().unwrap_or(4);
        let mut table = Columns::new(&[Align::Left, Align::Right, Align::Left]);
        let mut row = |name: String, value: Option<&Fraction>| match value {
            Some(value) => table.row([name, format!("{value:.places$}"), value.to_string()]),
            None => table.row([&name, "infinite"]),
        };
        row("mean".into(), self.mean());
        row("variance".into(), self.variance());
        let endings = self.labels.iter().map(String::as_str).zip(&self.mean_given);
        for (label, mean) in
            endings.chain([("a draw", &self.mean_given_draw)]).filter(|(_, mean)| mean.is_some())
        {
            row(format!("mean given {label}"), mean.as_ref());
        }
        table.fmt(f)
    }
}

crate::stored::read_and_check! {
    Length<O> {
        mean: Option<Fraction>,
        variance: Option<Fraction>,
        outcomes: Vec<O>,
        labels: Labels,
        mean_given: Vec<Option<Fraction>>,
        mean_given_draw: Option<Fraction>
    }
    |length| {
        super::check_outcomes(&length.outcomes, &length.labels, length.mean_given.len())?;
        let given = || length.mean_given.iter().chain([&length.mean_given_draw]).flatten();
        let mut all = given().chain(&length.mean).chain(&length.variance);
        require(all.all(|value| *value >= Fraction::zero()), "no mean or variance may be negative")?;
        require(length.mean.is_some() == length.variance.is_some(), "the mean and the variance are finite together")?;
        let between = |mean| given().any(|low| low <= mean) && given().any(|high| high >= mean);
        require(length.mean().is_none_or(between), "the mean must lie among the means of the endings")
    }
}
