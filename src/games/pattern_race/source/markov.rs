//! A source whose chances depend on the symbols just drawn.

use std::collections::BTreeMap;

use crate::base::error::Error;
use crate::base::text;
use crate::game::integer_weights;
use crate::games::pattern_race::alphabet::Alphabet;
use crate::games::pattern_race::pattern::Pattern;
use crate::math::number::{Fraction, Int};

/// The most symbols and chances in all the rows together.
const MAX_ENTRIES: usize = 10_000_000;

/// The contexts that can be reached, the first draw's first.
#[derive(Debug)]
pub(super) struct Markov {
    pub(super) contexts: Vec<Context>,
}

#[derive(Debug)]
pub(super) struct Context {
    pub(super) symbols: Vec<u32>,
    /// Each possible draw: its weight, its symbol, and the context after it.
    pub(super) draws: Vec<(Int, u32, u32)>,
}

type Rows = BTreeMap<Vec<u32>, Vec<Int>>;

impl Markov {
    pub(super) fn new(
        alphabet: &Alphabet,
        start: &impl Pattern,
        rows: impl IntoIterator<Item = (impl Pattern, impl IntoIterator<Item = Fraction>)>,
    ) -> Result<Self, Error> {
        let mut rows = read_rows(alphabet, rows)?;
        let Some(order) = rows.keys().next().map(Vec::len) else {
            return Err(Error::symbols("a Markov source needs at least one row"));
        };
        let start = alphabet.read(start, || "the start context".into())?;
        let Some(surplus) = start.len().checked_sub(order) else {
            return Err(Error::symbols(format!(
                "the start context has {} symbols, and the rows need {order}",
                start.len()
            )));
        };
        let mut found = vec![start[surplus..].to_vec()];
        let mut numbers = BTreeMap::from([(found[0].clone(), 0)]);
        let mut contexts = Vec::new();
        while let Some(symbols) = found.get(contexts.len()).cloned() {
            let Some(weights) = rows.remove(&symbols) else {
                return Err(Error::symbols(format!(
                    "the context {} can be reached, but has no row",
                    quoted(alphabet, &symbols)
                )));
            };
            let mut draws = Vec::new();
            for (symbol, weight) in (0..).zip(weights).filter(|(_, weight)| !weight.is_zero()) {
                let after: Vec<u32> = symbols.iter().copied().chain([symbol]).skip(1).collect();
                let number = *numbers.entry(after).or_insert_with_key(|after| {
                    found.push(after.clone());
                    found.len() as u32 - 1
                });
                draws.push((weight, symbol, number));
            }
            contexts.push(Context { symbols, draws });
        }
        Ok(Self { contexts })
    }
}

fn read_rows(
    alphabet: &Alphabet,
    typed: impl IntoIterator<Item = (impl Pattern, impl IntoIterator<Item = Fraction>)>,
) -> Result<Rows, Error> {
    let (mut rows, width) = (Rows::new(), alphabet.names().len());
    for (context, chances) in typed {
        let context = alphabet.read(&context, || format!("the context of row {}", rows.len()))?;
        let fault = |reason: String| {
            Error::symbols(format!(
                "in the row for context {}, {reason}",
                quoted(alphabet, &context)
            ))
        };
        let chances: Vec<Fraction> = chances.into_iter().take(width + 1).collect();
        let order = rows.keys().next().map_or(context.len(), Vec::len);
        if context.len() != order {
            return Err(fault(format!(
                "the context has {} symbols, and the earlier ones have {order}",
                context.len()
            )));
        }
        if chances.len() != width {
            return Err(fault(format!("there must be one chance for each of the {width} symbols")));
        }
        if rows.contains_key(&context) {
            return Err(fault("the context already has a row".into()));
        }
        if (rows.len() + 1).saturating_mul(width + order) > MAX_ENTRIES {
            return Err(fault(format!("the rows pass the limit of {MAX_ENTRIES} entries")));
        }
        let weights = integer_weights(&chances).map_err(fault)?;
        rows.insert(context, weights);
    }
    Ok(rows)
}

fn quoted(alphabet: &Alphabet, context: &[u32]) -> String {
    text::quoted(&alphabet.show(context))
}
