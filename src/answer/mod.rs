//! What questions return.

mod advice;
mod best;
mod bounds;
mod interval;
mod length;
mod odds;
mod shares;
mod simulation;
mod total;
mod trap;
mod visits;

use std::sync::Arc;

pub use advice::Advice;
pub(crate) use advice::Verdict;
pub use best::Best;
pub use bounds::Bounds;
pub use interval::Interval;
pub use length::Length;
pub use odds::{Odds, OddsIter};
pub(crate) use shares::Shares;
pub use simulation::{Estimate, Simulation};
pub use total::Total;
pub use trap::Trap;
pub use visits::visits_table;

use crate::game::Game;
use crate::number::Fraction;

/// Each outcome in the game's words. Answers about one game share them.
pub(crate) type Labels = Arc<[String]>;

pub(crate) fn labels<G: Game>(game: &G, outcomes: &[G::Outcome]) -> Labels {
    outcomes.iter().map(|outcome| game.label(outcome)).collect()
}

/// The rows of a table for a draw and for unfinished play, unless they cannot happen.
pub(crate) fn other_rows<T>(
    [draw, unfinished]: [&T; 2],
    is_zero: impl Fn(&T) -> bool,
) -> impl Iterator<Item = (&str, &T)> {
    [("(draw)", draw), ("(unfinished)", unfinished)]
        .into_iter()
        .filter(move |(_, chance)| !is_zero(chance))
}

/// A shortcut's answer: one chance for each outcome that the game lists, which must be sorted.
pub(crate) fn listed_odds<G: Game>(game: &G, chances: Vec<Fraction>) -> Odds<G::Outcome> {
    let outcomes = game.outcomes();
    let labels = labels(game, &outcomes);
    Odds::new(outcomes, labels, Shares::of_outcomes(chances))
}

/// The check that every stored answer's list of outcomes must pass.
#[cfg(feature = "serde")]
fn check_outcomes<O: Ord>(
    outcomes: &[O],
    labels: &Labels,
    values: usize,
) -> Result<(), &'static str> {
    use crate::stored::require;
    require(
        outcomes.is_sorted_by(|a, b| a < b),
        "the outcomes must be distinct and in rising order",
    )?;
    require(
        labels.len() == outcomes.len() && values == outcomes.len(),
        "each outcome needs one label and one value",
    )
}
