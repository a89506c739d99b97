//! Where the symbols come from.

mod markov;
mod stream;

use std::fmt::Display;
use std::sync::{Arc, LazyLock};

use markov::Markov;
pub use stream::{Stream, Symbol};

use super::alphabet::Alphabet;
use super::pattern::Pattern;
use crate::base::error::Error;
use crate::base::text;
use crate::game::integer_weights;
use crate::math::number::{Fraction, Int, gcd};

/// A deck copies its counts for each card that can come, so one step's memory is their square.
const MAX_KINDS_OF_CARD: usize = 2_000;

/// A coin, a die, a deck, or any other supply of random symbols. Cloning it is cheap.
///
/// A symbol's name is whatever it displays as: a letter, a number or a word. A source may have a
/// million symbols.
#[derive(Clone, Debug)]
#[must_use]
pub struct Source {
    alphabet: Arc<Alphabet>,
    law: Arc<Law>,
}

#[derive(Debug)]
enum Law {
    Independent(Weights),
    Markov(Markov),
    Deck(Vec<u32>),
}

/// Each symbol's weight in every draw.
#[derive(Debug)]
pub(super) struct Weights {
    pub(super) each: Vec<Int>,
    pub(super) total: Int,
}

impl Weights {
    pub(super) fn can_draw(&self, pattern: &[u32]) -> bool {
        pattern.iter().all(|&symbol| !self.each[symbol as usize].is_zero())
    }
}

impl Source {
    /// A fair coin, with the symbols `H` and `T`.
    ///
    /// Heads may also be written `head`, `heads`, `1`, `正` or `P`, and tails `tail`, `tails`, `0`, `反` or `N`.
    pub fn coin() -> Self {
        static COIN: LazyLock<Source> = LazyLock::new(|| Source {
            alphabet: Arc::new(Alphabet::coin()),
            law: Arc::new(Law::Independent(Weights { each: vec![Int::ONE; 2], total: 2u8.into() })),
        });
        COIN.clone()
    }

    /// A [`coin`](Self::coin) that shows heads with this chance.
    ///
    /// # Errors
    ///
    /// If the chance is not from 0 to 1.
    #[allow(
        clippy::needless_pass_by_value,
        reason = "chances are passed by value throughout the API"
    )]
    pub fn biased_coin(heads: Fraction) -> Result<Self, Error> {
        if !heads.is_chance() {
            let heads = text::shortened(&heads);
            return Err(Error::symbols(format!(
                "the chance of heads must lie from 0 to 1, not {heads}"
            )));
        }
        Self::independent(
            Self::coin().alphabet,
            vec![heads.magnitude(), heads.complement().magnitude()],
        )
    }

    /// A fair die, with the symbols 1 to `sides`.
    ///
    /// # Errors
    ///
    /// If it has no sides, or more than a million.
    pub fn die(sides: usize) -> Result<Self, Error> {
        Self::uniform(1..=sides)
    }

    /// Symbols that are equally likely in every draw.
    ///
    /// # Errors
    ///
    /// If there are no symbols or too many, or one is repeated or has no name.
    pub fn uniform(symbols: impl IntoIterator<Item = impl Display>) -> Result<Self, Error> {
        Self::weighted(symbols.into_iter().map(|symbol| (symbol, 1)))
    }

    /// Symbols that are drawn in proportion to their weights. A weight may be 0.
    ///
    /// # Errors
    ///
    /// If no weight is positive, and as for [`uniform`](Self::uniform).
    pub fn weighted(symbols: impl IntoIterator<Item = (impl Display, u64)>) -> Result<Self, Error> {
        let (alphabet, weights) = unzip(symbols)?;
        Self::independent(alphabet, weights.into_iter().map(Int::from).collect())
    }

    /// Symbols with their chances in every draw.
    ///
    /// # Errors
    ///
    /// If a chance is negative or they do not sum to exactly 1, and as for [`uniform`](Self::uniform).
    pub fn chances(
        symbols: impl IntoIterator<Item = (impl Display, Fraction)>,
    ) -> Result<Self, Error> {
        let (alphabet, chances) = unzip(symbols)?;
        Self::independent(alphabet, integer_weights(&chances).map_err(Error::symbols)?)
    }

    /// Cards dealt without replacement, given by how many there are of each. A race that runs out
    /// of cards is a draw.
    ///
    /// # Errors
    ///
    /// If there are no cards or more than 2,000 kinds, and as for [`uniform`](Self::uniform).
    pub fn deck(cards: impl IntoIterator<Item = (impl Display, u32)>) -> Result<Self, Error> {
        let (alphabet, counts) = unzip(cards)?;
        if counts.iter().all(|&count| count == 0) {
            return Err(Error::symbols("a deck needs at least one card"));
        }
        if counts.len() > MAX_KINDS_OF_CARD {
            return Err(Error::symbols(format!(
                "a deck may have {MAX_KINDS_OF_CARD} kinds of card at most, not {}",
                counts.len()
            )));
        }
        Ok(Self { alphabet, law: Arc::new(Law::Deck(counts)) })
    }

    /// Symbols whose chances depend on the last few drawn, which are the context.
    ///
    /// Each row is a context and the chance of each symbol after it. `start` is the context of the
    /// first draw; it does not count toward any pattern, as [`after`](super::PatternRace::after) would.
    ///
    /// ```
    /// use whowins::Fraction;
    /// use whowins::pattern_race::{Source, waiting_time};
    ///
    /// let percent = |row: [i64; 2]| row.map(|chance| Fraction::new(chance, 100));
    /// let rows = [("rain", percent([50, 50])), ("sun", percent([10, 90]))];
    /// let weather = Source::markov(["rain", "sun"], "sun", rows)?;
    /// assert_eq!(waiting_time(weather, "rain rain")?.mean(), Some(&22.into()));
    /// # Ok::<(), whowins::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If contexts are repeated or differ in length, a row is not a distribution over the symbols,
    /// a context that can be reached has no row, or the rows have over ten million entries; and as
    /// for [`uniform`](Self::uniform).
    pub fn markov(
        symbols: impl IntoIterator<Item = impl Display>,
        start: impl Pattern,
        rows: impl IntoIterator<Item = (impl Pattern, impl IntoIterator<Item = Fraction>)>,
    ) -> Result<Self, Error> {
        let alphabet = Alphabet::new(symbols.into_iter().map(|symbol| symbol.to_string()))?;
        let markov = Markov::new(&alphabet, &start, rows)?;
        Ok(Self { alphabet: Arc::new(alphabet), law: Arc::new(Law::Markov(markov)) })
    }

    fn independent(alphabet: Arc<Alphabet>, mut each: Vec<Int>) -> Result<Self, Error> {
        let common = each.iter().fold(Int::ZERO, |common, weight| gcd(&common, weight));
        if common.is_zero() {
            return Err(Error::symbols("a source needs a symbol of positive weight"));
        }
        for weight in &mut each {
            *weight /= &common;
        }
        Ok(Self {
            alphabet,
            law: Arc::new(Law::Independent(Weights { total: each.iter().sum(), each })),
        })
    }

    pub(super) fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The weights, if every draw has the same.
    pub(super) fn weights(&self) -> Option<&Weights> {
        if let Law::Independent(weights) = &*self.law { Some(weights) } else { None }
    }
}

fn unzip<T>(
    symbols: impl IntoIterator<Item = (impl Display, T)>,
) -> Result<(Arc<Alphabet>, Vec<T>), Error> {
    let mut values = Vec::new();
    let names = symbols.into_iter().map(|(symbol, value)| {
        values.push(value);
        symbol.to_string()
    });
    Ok((Arc::new(Alphabet::new(names)?), values))
}
