//! Odds as one step of a game.

use std::hash::Hash;

use crate::answer::Odds;
use crate::game::Step;

impl<S: Hash, O> Step<S, O> {
    /// Draws an outcome from the odds, and moves to the state that `next` makes of it.
    ///
    /// The odds may come from [`dice`](crate::dice) or from another game. Make them once, outside
    /// the rules: they keep their whole weights, so this costs what [`weighted`](Self::weighted)
    /// does. `next` sees no outcome of chance 0. If there can be a draw or unfinished play, the
    /// solver reports the step as one that cannot be played.
    ///
    /// ```
    /// use whowins::{Step, dice, from_fn, solve};
    ///
    /// // Which comes first, a 6 or a 7?
    /// let two_dice = dice::total("2d6")?;
    /// let game = from_fn(0, |&last| match last {
    ///     6 | 7 => Step::end(last),
    ///     _ => Step::roll(&two_dice, |&total| total),
    /// });
    /// assert_eq!(solve(&game)?[6].to_string(), "5/11");
    /// # Ok::<(), whowins::Error>(())
    /// ```
    #[inline]
    pub fn roll<T>(odds: &Odds<T>, mut next: impl FnMut(&T) -> S) -> Self {
        let Some(weights) = odds.weights() else {
            return Self::fail(
                "the rolled odds include a draw or unfinished play, which lead to no state; \
                 leave those out with `Odds::given`",
            );
        };
        if let Some(words) = &weights.words {
            let possible = words.iter().zip(odds.outcomes()).filter(|&(&weight, _)| weight > 0);
            return Self::weighted(possible.map(|(&weight, outcome)| (weight, next(outcome))));
        }
        let all = weights.exact.iter().zip(odds.outcomes());
        let possible = all.filter(|(weight, _)| !weight.is_zero());
        Self::big_weighted(
            possible.map(|(weight, outcome)| (weight.clone(), next(outcome))).collect(),
        )
    }
}
