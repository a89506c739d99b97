//! A figure for each way in which a game can turn out.

#[derive(Clone, Debug)]
pub(crate) struct Shares<T> {
    /// In the order of the game's outcomes.
    pub(crate) outcomes: Vec<T>,
    pub(crate) draw: T,
    pub(crate) unfinished: T,
}

impl<T: Default> Shares<T> {
    /// For a game that always ends in an outcome.
    pub(crate) fn of_outcomes(outcomes: Vec<T>) -> Self {
        Self { outcomes, draw: T::default(), unfinished: T::default() }
    }
}
