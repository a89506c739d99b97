//! The search for a team's best order of play.

use super::matchups::Side;
use super::{Entrant, Relay};
use crate::answer::Best;
use crate::error::Error;

impl Relay {
    /// The orders of play that give a team its best chance of the title, if the others keep theirs.
    ///
    /// Each is a whole line-up, ready for [`with_lineup`](Self::with_lineup); players who have
    /// already played keep their places. All orders are tried, and the default
    /// [`max_candidates`](crate::Solver::max_candidates) admits nine players still to play.
    ///
    /// ```
    /// use whowins::relay::Relay;
    ///
    /// let best = Relay::rated(&[vec![2, 1], vec![1], vec![1]])?.best_lineups(0)?;
    /// assert_eq!(best.choices(), [[1, 0]]);
    /// assert_eq!(best.chance().to_string(), "3/4");
    /// # Ok::<(), whowins::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the team is unknown, or a limit is passed; see [`with_solver`](Self::with_solver).
    pub fn best_lineups(&self, team: impl Entrant) -> Result<Best<Vec<usize>>, Error> {
        let team = self.team(team)?;
        let mut appearances: Vec<_> = self
            .history
            .iter()
            .flat_map(|bout| bout.players)
            .filter(|player| player.team == team)
            .collect();
        appearances.dedup();
        let (size, fixed) = (self.sizes[team], appearances.len());
        let orders = (1..=(size - fixed) as u64).try_fold(1, u64::checked_mul);
        let meter = self.solver.meter();
        let stage = meter.search(orders, || {
            format!(
                "orders of the {} players of {} who have yet to play",
                size - fixed,
                self.in_message(Side::Team(team))
            )
        })?;

        let mut order: Vec<usize> =
            (0..size).map(|place| self.player_in_place(team, place).number).collect();
        order[fixed..].sort_unstable();
        let (mut trial, position) = (self.clone(), self.position());
        let (mut best, mut memory) = (Best::none_yet(), meter.hold(0)?);
        loop {
            trial.set_lineup(team, &order);
            best.consider(trial.odds_at(&position, &meter)?[team].clone(), || order.clone());
            memory.resize(best.choices().len() as u64 * (64 + 8 * size as u64))?;
            stage.advance_evenly()?;
            if !next_permutation(&mut order[fixed..]) {
                return Ok(best);
            }
        }
    }
}

/// Steps to the next order in the dictionary, unless this is the last.
fn next_permutation(items: &mut [usize]) -> bool {
    let Some(rise) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    items[rise + 1..].reverse();
    let successor = rise + 1 + items[rise + 1..].partition_point(|&item| item < items[rise]);
    items.swap(rise, successor);
    true
}
