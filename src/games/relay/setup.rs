//! The settings of a relay: names, head-to-head chances, draws and the opening.

use std::sync::Arc;

use num_traits::Zero;

use super::matchups::Side;
use super::rules::Opening;
use super::{DrawRule, Entrant, Player, Relay};
use crate::base::error::Error;
use crate::base::text;
use crate::math::number::Fraction;
use crate::solver::Solver;

impl Relay {
    /// Names the teams, for tables, messages and drawings, and to refer to them by.
    ///
    /// # Errors
    ///
    /// If there is not one name for each team, or a name is empty or already taken.
    pub fn with_team_names(mut self, names: &[impl AsRef<str>]) -> Result<Self, Error> {
        if names.len() != self.sizes.len() {
            return Err(Error::relay(format!(
                "there are {} teams but {} names",
                self.sizes.len(),
                names.len()
            )));
        }
        Arc::make_mut(&mut self.names)
            .assign(&(0..names.len()).map(Side::Team).collect::<Vec<_>>(), names)?;
        Ok(self)
    }

    /// Names a team's players, in the order in which they were listed.
    ///
    /// # Errors
    ///
    /// If the team is unknown, there is not one name for each player, or a name is empty or taken.
    pub fn with_player_names(
        mut self,
        team: impl Entrant,
        names: &[impl AsRef<str>],
    ) -> Result<Self, Error> {
        let team = self.team(team)?;
        if names.len() != self.sizes[team] {
            let (who, size) = (self.in_message(Side::Team(team)), self.sizes[team]);
            return Err(Error::relay(format!(
                "{who} has {size} players but {} names",
                names.len()
            )));
        }
        let players: Vec<Side> =
            (0..names.len()).map(|number| Side::Player(Player { team, number })).collect();
        Arc::make_mut(&mut self.names).assign(&players, names)?;
        Ok(self)
    }

    /// Sets the chance that `winner` beats `loser` in a game that is not drawn.
    ///
    /// Give two teams or two players. A chance for players overrides one for their teams, which
    /// overrides strengths.
    ///
    /// ```
    /// use whowins::{Fraction, relay::Relay};
    ///
    /// let duel = Relay::even(&[1, 2])?.with_head_to_head(0, 1, Fraction::new(3, 5))?;
    /// assert_eq!(duel.odds()?[0], Fraction::new(9, 25));
    /// # Ok::<(), whowins::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the chance is not from 0 to 1 or contradicts an earlier one, or the two cannot meet.
    #[allow(
        clippy::needless_pass_by_value,
        reason = "chances are passed by value throughout the API"
    )]
    pub fn with_head_to_head(
        mut self,
        winner: impl Entrant,
        loser: impl Entrant,
        chance: Fraction,
    ) -> Result<Self, Error> {
        let sides = [self.side(&winner)?, self.side(&loser)?];
        let [a, b] = sides.map(|side| self.in_message(side));
        let shown = |chance: &Fraction| text::shortened(&chance);
        let fault = if !chance.is_chance() {
            "a chance must lie from 0 to 1".into()
        } else if sides[0].team() == sides[1].team() {
            "a team never plays itself".into()
        } else if matches!(sides[0], Side::Team(_)) != matches!(sides[1], Side::Team(_)) {
            "give two teams or two players, not one of each".into()
        } else {
            match Arc::make_mut(&mut self.matchups).set(sides, &chance) {
                Ok(()) => return Ok(Self { is_coin_toss: false, ..self }),
                Err(earlier) => format!(
                    "that contradicts an earlier chance, which makes it {}",
                    shown(&earlier)
                ),
            }
        };
        Err(Error::relay(format!("{a} cannot beat {b} with chance {}: {fault}", shown(&chance))))
    }

    /// Makes every game a draw with this chance. The rest is shared as if there were no draws.
    ///
    /// So [`elo`](Self::elo) ratings set the odds of a decided game, and not the expected score.
    ///
    /// # Errors
    ///
    /// If the chance is negative, or 1 or more; or if the results so far do not fit the new rule.
    pub fn with_draws(mut self, chance: Fraction, rule: DrawRule) -> Result<Self, Error> {
        if !chance.is_chance() || chance == Fraction::one() {
            let chance = text::shortened(&chance);
            return Err(Error::relay(format!(
                "the chance of a draw must be at least 0 and less than 1, not {chance}"
            )));
        }
        self.is_coin_toss = self.matchups.is_even() && chance.is_zero();
        (self.draw_chance, self.draw_rule) = (chance, rule);
        self.replayed()
    }

    /// Puts this team at the back of the opening queue. Otherwise the last one listed is there.
    ///
    /// # Errors
    ///
    /// If the team is unknown or empty, fewer than three teams play, or the results so far do not fit.
    pub fn with_bye(mut self, team: impl Entrant) -> Result<Self, Error> {
        let team = self.team(team)?;
        if self.sizes[team] == 0 {
            return Err(Error::relay(format!(
                "{} has no players, so it cannot have the bye",
                self.in_message(Side::Team(team))
            )));
        }
        if self.teams_with_players() < 3 {
            return Err(Error::relay(format!(
                "a bye needs three teams with players, not {}",
                self.teams_with_players()
            )));
        }
        self.opening = Opening::Bye(team);
        self.replayed()
    }

    /// Gives each of three teams the same chance of the bye, as the Nongshim Cup does. The first
    /// [`after_game`](Self::after_game) or [`after_draw`](Self::after_draw) shows who had it.
    ///
    /// # Errors
    ///
    /// Unless exactly three teams have players.
    pub fn with_bye_by_lot(mut self) -> Result<Self, Error> {
        if self.teams_with_players() != 3 {
            return Err(Error::relay(format!(
                "a bye by lot needs exactly three teams with players, not {}",
                self.teams_with_players()
            )));
        }
        self.opening = Opening::Lot;
        self.replayed()
    }

    /// Runs [`odds`](Self::odds), [`forecast`](Self::forecast) and
    /// [`best_lineups`](Self::best_lineups) under this solver's limits and progress callback.
    pub fn with_solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    fn teams_with_players(&self) -> usize {
        self.sizes.iter().filter(|&&size| size > 0).count()
    }
}
