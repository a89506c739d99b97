//! Drawing from a source, one symbol at a time.

use std::fmt::Display;
use std::hash::Hash;

use smallvec::SmallVec;

use super::{Law, Source};
use crate::base::error::Error;
use crate::base::text;
use crate::game::Step;
use crate::games::pattern_race::pattern::Pattern;
use crate::math::number::Int;

/// One symbol of a [`Source`]. It is a place in that source's alphabet, and means nothing to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub(in crate::games::pattern_race) u32);

impl Symbol {
    /// Its place in the source's alphabet, counted from 0.
    #[must_use]
    pub fn position(self) -> usize {
        self.0 as usize
    }
}

/// What a [`Source`] remembers between draws: the cards left, a Markov context, or nothing.
///
/// Keep one in the state of a game of your own, and pass it to [`Source::step`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stream(Memory);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Memory {
    Nothing,
    Context(u32),
    Cards(SmallVec<[u32; 4]>),
}

impl Stream {
    /// Whether it is a deck that has run out.
    #[must_use]
    pub fn is_exhausted(&self) -> bool {
        matches!(&self.0, Memory::Cards(counts) if counts.iter().all(|&count| count == 0))
    }
}

impl Source {
    /// The symbols, in the order given.
    #[must_use]
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = Symbol> + Clone + use<> {
        (0..self.alphabet.names().len() as u32).map(Symbol)
    }

    /// The symbol of this name.
    ///
    /// # Errors
    ///
    /// If the source has none.
    pub fn symbol(&self, name: impl Display) -> Result<Symbol, Error> {
        let name = name.to_string();
        self.alphabet.named(&name).map(Symbol).ok_or_else(|| {
            let known = text::listed(self.alphabet.names().iter());
            Error::pattern(format!(
                "{} is an unknown symbol; the symbols are {known}",
                text::quoted(&name)
            ))
        })
    }

    /// The symbols of a pattern or a history.
    ///
    /// # Errors
    ///
    /// If it has an unknown symbol, or can be read in more than one way.
    pub fn read(&self, pattern: impl Pattern) -> Result<Vec<Symbol>, Error> {
        Ok(self.alphabet.read(&pattern, || "the pattern".into())?.into_iter().map(Symbol).collect())
    }

    /// The source before its first draw.
    #[must_use]
    pub fn start(&self) -> Stream {
        Stream(match &*self.law {
            Law::Independent(_) => Memory::Nothing,
            Law::Markov(_) => Memory::Context(0),
            Law::Deck(counts) => Memory::Cards(SmallVec::from_slice(counts)),
        })
    }

    /// The step of a game that draws one symbol. `next` makes the game's state from the symbol and
    /// the stream after it. A deck that has run out gives [`Step::draw`].
    ///
    /// See [`Automaton`](crate::pattern_race::Automaton) for an example.
    pub fn step<S: Hash, O>(
        &self,
        stream: &Stream,
        mut next: impl FnMut(Symbol, Stream) -> S,
    ) -> Step<S, O> {
        if stream.is_exhausted() {
            return Step::draw();
        }
        // Coins and dice skip the long weights, which makes simulating them 1.7 times as fast.
        if let (Law::Independent(weights), Memory::Nothing) = (&*self.law, &stream.0)
            && u64::try_from(&weights.total).is_ok()
        {
            let short = weights.each.iter().flat_map(u64::try_from).zip(self.symbols());
            let possible = short.filter(|&(weight, _)| weight > 0);
            return Step::weighted(
                possible.map(|(weight, symbol)| (weight, next(symbol, stream.clone()))),
            );
        }
        let mut branches = SmallVec::<[_; 4]>::new();
        let known = self.for_each_draw(stream, |weight, symbol, after| {
            branches.push((weight, next(symbol, after)));
        });
        if known {
            Step::big_weighted(branches)
        } else {
            Step::fail("the stream belongs to another source")
        }
    }

    /// Calls `draw` with each weight that is positive, its symbol and the stream after it. Returns
    /// whether the stream fits this source.
    fn for_each_draw(&self, stream: &Stream, mut draw: impl FnMut(Int, Symbol, Stream)) -> bool {
        match (&*self.law, &stream.0) {
            (Law::Independent(weights), Memory::Nothing) => {
                for (symbol, weight) in
                    self.symbols().zip(&weights.each).filter(|(_, weight)| !weight.is_zero())
                {
                    draw(weight.clone(), symbol, Stream(Memory::Nothing));
                }
            }
            (Law::Markov(markov), &Memory::Context(context))
                if (context as usize) < markov.contexts.len() =>
            {
                for (weight, symbol, after) in &markov.contexts[context as usize].draws {
                    draw(weight.clone(), Symbol(*symbol), Stream(Memory::Context(*after)));
                }
            }
            (Law::Deck(full), Memory::Cards(counts)) if counts.len() == full.len() => {
                for (symbol, &count) in self.symbols().zip(counts).filter(|&(_, &count)| count > 0)
                {
                    let mut left = SmallVec::from_slice(counts);
                    left[symbol.position()] = count - 1;
                    draw(count.into(), symbol, Stream(Memory::Cards(left)));
                }
            }
            _ => return false,
        }
        true
    }

    /// Draws this symbol, unless it cannot come next.
    pub(in crate::games::pattern_race) fn advance(&self, stream: &mut Stream, symbol: u32) -> bool {
        match (&*self.law, &mut stream.0) {
            (Law::Independent(weights), _) => !weights.each[symbol as usize].is_zero(),
            (Law::Markov(markov), Memory::Context(context)) => {
                let draws = &markov.contexts[*context as usize].draws;
                let place = draws.binary_search_by_key(&symbol, |&(_, symbol, _)| symbol);
                place.map(|place| *context = draws[place].2).is_ok()
            }
            (_, Memory::Cards(counts)) => counts[symbol as usize]
                .checked_sub(1)
                .map(|left| counts[symbol as usize] = left)
                .is_some(),
            _ => false,
        }
    }

    /// The number of cards dealt, if this is a deck.
    #[inline]
    pub(in crate::games::pattern_race) fn dealt(&self, stream: &Stream) -> Option<u64> {
        let (Law::Deck(full), Memory::Cards(left)) = (&*self.law, &stream.0) else { return None };
        Some(full.iter().zip(left).map(|(full, &left)| u64::from(full.saturating_sub(left))).sum())
    }

    /// What the stream remembers, in words, if anything.
    pub(in crate::games::pattern_race) fn describe(&self, stream: &Stream) -> Option<String> {
        match (&*self.law, &stream.0) {
            (Law::Markov(markov), &Memory::Context(context)) => {
                let symbols = &markov.contexts.get(context as usize)?.symbols;
                (!symbols.is_empty()).then(|| format!("after {}", self.alphabet.show(symbols)))
            }
            (_, Memory::Cards(counts)) => {
                let cards: Vec<String> = counts
                    .iter()
                    .zip(self.alphabet.names())
                    .map(|(count, name)| format!("{count} {name}"))
                    .collect();
                Some(format!("{} left", cards.join(", ")))
            }
            _ => None,
        }
    }
}
