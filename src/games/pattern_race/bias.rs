//! A race on a coin of any bias.

use super::rules::{Position, Rules};
use crate::base::error::Error;
use crate::game::{Game, Step, same_game};
use crate::math::polynomial::Polynomial;

/// The race in which the first of two symbols comes with chance p.
pub(super) struct AnyBias<'a> {
    rules: &'a Rules,
    chances: [Polynomial; 2],
}

impl<'a> AnyBias<'a> {
    pub(super) fn new(rules: &'a Rules) -> Result<Self, Error> {
        if rules.automaton.source.weights().is_none_or(|weights| weights.each.len() != 2) {
            return Err(Error::symbols(
                "formulas need a coin, or another source that draws two symbols independently",
            ));
        }
        Ok(Self { rules, chances: [Polynomial::p(), Polynomial::p().complement()] })
    }
}

impl Game for AnyBias<'_> {
    same_game!(Rules, |this| this.rules);

    fn step(&self, from: &Position) -> Step<Position, usize> {
        let Self { rules, chances } = self;
        if rules.finishers(from).is_some() {
            return rules.step(from);
        }
        let nodes =
            rules.automaton.source.symbols().map(|next| rules.automaton.next(from.node, next));
        let positions = nodes.map(|node| rules.moved(from, node, from.stream.clone()));
        Step::symbolic(chances.iter().cloned().zip(positions))
    }
}
