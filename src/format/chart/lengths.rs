//! A game's lengths as odds, which have every table and chart.

use crate::answer::{Odds, Shares};
use crate::chain::Chain;
use crate::error::Error;
use crate::game::Game;
use crate::number::Fraction;

impl<G: Game> Chain<G> {
    /// [`length_distribution`](Self::length_distribution) as odds, to print or to chart. The
    /// outcome is the number of steps, and play that takes more than `steps` is unfinished.
    ///
    /// ```
    /// use whowins::{Solver, Step, from_fn};
    ///
    /// let first_head = from_fn(false, |&head| if head { Step::end(()) } else { Step::uniform([true, false]) });
    /// let tosses = Solver::new().explore(first_head)?.length_odds(3)?;
    /// assert_eq!((tosses[2].to_string(), tosses.unfinished().to_string()), ("1/4".into(), "1/8".into()));
    /// # Ok::<(), whowins::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`within`](Self::within).
    pub fn length_odds(&self, steps: usize) -> Result<Odds<usize>, Error> {
        let chances = self.length_distribution(steps)?;
        let lengths: Vec<usize> = (0..chances.len()).collect();
        let labels = lengths.iter().map(usize::to_string).collect();
        let unfinished = chances.iter().sum::<Fraction>().complement();
        let shares = Shares { outcomes: chances, draw: Fraction::zero(), unfinished };
        Ok(Odds::new(lengths, labels, shares))
    }
}
