//! Everything that a fan asks about a tournament, worked out in one call.

mod report;
mod watch;

use dashu_int::UBig;

use watch::{FinishingOrder, Games, LongestStreak, Watcher, Wins};

use super::rules::{Bout, total};
use super::{Player, Relay};
use crate::answer::Odds;
use crate::error::Error;
use crate::limits::{Meter, Stage};
use crate::number::Fraction;

/// The Nongshim Cup pays for each win from a player's third in a row.
const UNPAID_WINS: usize = 2;

/// The exact forecast of a relay, from [`Relay::forecast`]. Its `Display` is a report to post.
///
/// Every figure is for the whole tournament, so it includes the games already played. Equal
/// forecasts have the same figures and the same names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[must_use]
pub struct Forecast {
    opening: Odds,
    so_far: Vec<Scenario>,
    next_game: Vec<Scenario>,
    finishing_order: Odds<Vec<usize>>,
    games: Odds,
    longest_streak: Odds,
    players: Vec<PlayerForecast>,
}

/// One result of one game, and the title chances that follow from it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[must_use]
pub struct Scenario {
    players: [Player; 2],
    names: [String; 2],
    drawn: bool,
    chance: Fraction,
    title: Odds,
}

/// What one player can expect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[must_use]
pub struct PlayerForecast {
    player: Player,
    name: String,
    plays: Fraction,
    wins: Odds,
}

impl Relay {
    /// Forecasts the tournament from here, in time polynomial in the size of the teams.
    ///
    /// ```
    /// let forecast = whowins::relay::Relay::even(&[5; 3])?.forecast()?;
    /// assert_eq!(forecast.games()[14].to_string(), "1/2");
    /// assert_eq!(forecast.longest_streak()[10].to_string(), "1/512");
    /// # Ok::<(), whowins::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a limit is passed; see [`with_solver`](Self::with_solver).
    pub fn forecast(&self) -> Result<Forecast, Error> {
        let meter = &self.solver.meter();
        let players: u64 = self.sizes.iter().map(|&size| size as u64).sum();
        let mut memory = meter.hold(players.saturating_mul(1000))?;
        // The dearest figure comes first, so that a forecast that cannot fit is refused soonest.
        let longest_streak = LongestStreak.odds(self, meter)?;
        let mut position = self.opening_position();
        let opening = self.odds_at(&position, meter)?;
        let mut so_far = Vec::new();
        for played in &self.history {
            let results = self.results(&position);
            let weight =
                results.iter().filter(|(_, bout)| bout == played).map(|(weight, _)| weight);
            so_far.push(self.scenario(played, weight.sum(), total(&results), meter)?);
            position = played.after.clone();
        }
        let results = self.results(&position);
        let possible = results.iter().filter(|(weight, _)| !weight.is_zero());
        let next_game = possible
            .map(|(weight, bout)| self.scenario(bout, weight.clone(), total(&results), meter));

        let mut forecast = Forecast {
            opening,
            so_far,
            next_game: next_game.collect::<Result<_, _>>()?,
            finishing_order: FinishingOrder.odds(self, meter)?,
            games: Games.odds(self, meter)?,
            longest_streak,
            players: Vec::new(),
        };
        let stage = meter.enter(Stage::Searching, Some(players))?;
        for (team, &size) in self.sizes.iter().enumerate() {
            for place in 0..size {
                let player = self.player_forecast(self.player_in_place(team, place), meter)?;
                memory.add(player.wins.probabilities().iter().map(Fraction::bytes).sum())?;
                forecast.players.push(player);
                stage.advance_evenly()?;
            }
        }
        Ok(forecast)
    }

    fn scenario(
        &self,
        bout: &Bout,
        weight: UBig,
        total: UBig,
        meter: &Meter,
    ) -> Result<Scenario, Error> {
        Ok(Scenario {
            players: bout.players,
            names: bout.players.map(|player| self.names.with_team(player)),
            drawn: bout.winner().is_none(),
            chance: Fraction::from_parts(weight, total),
            title: self.odds_at(&bout.after, meter)?,
        })
    }

    fn player_forecast(&self, player: Player, meter: &Meter) -> Result<PlayerForecast, Error> {
        let wins = Wins(player).odds(self, meter)?;
        Ok(PlayerForecast {
            player,
            name: self.names.player(player),
            plays: wins[None].complement(),
            wins: wins.map(|wins| wins.unwrap_or(0)),
        })
    }
}

impl Forecast {
    /// Each team's chance of the title now.
    pub fn title(&self) -> &Odds {
        self.so_far.last().map_or(&self.opening, Scenario::title)
    }

    /// The title chances before the first game.
    pub fn opening(&self) -> &Odds {
        &self.opening
    }

    /// Each game played, with the title chances after it.
    pub fn so_far(&self) -> &[Scenario] {
        &self.so_far
    }

    /// Each result that the next game can have; none if the tournament is over.
    pub fn next_game(&self) -> &[Scenario] {
        &self.next_game
    }

    /// The teams from first to last, which is the reverse of the order in which they go out.
    pub fn finishing_order(&self) -> &Odds<Vec<usize>> {
        &self.finishing_order
    }

    /// The number of games. A game and its replays count as one.
    pub fn games(&self) -> &Odds {
        &self.games
    }

    /// The most wins in a row by any player.
    pub fn longest_streak(&self) -> &Odds {
        &self.longest_streak
    }

    /// Every player, team by team, in playing order.
    pub fn players(&self) -> &[PlayerForecast] {
        &self.players
    }

    /// The sum of [`PlayerForecast::expected_prize`] over a team; `None` if there is no such team.
    #[must_use]
    pub fn expected_prize(&self, team: usize) -> Option<Fraction> {
        let members = self.players.iter().filter(|forecast| forecast.player.team == team);
        self.opening.get(&team).map(|_| members.map(PlayerForecast::expected_prize).sum())
    }
}

impl Scenario {
    /// The two players, the winner first.
    #[must_use]
    pub fn players(&self) -> [Player; 2] {
        self.players
    }

    /// The winner; `None` for a draw.
    #[must_use]
    pub fn winner(&self) -> Option<Player> {
        (!self.drawn).then_some(self.players[0])
    }

    /// The chance of this result, before the game.
    #[must_use]
    pub fn chance(&self) -> &Fraction {
        &self.chance
    }

    /// The title chances after it.
    pub fn title(&self) -> &Odds {
        &self.title
    }
}

impl PlayerForecast {
    /// Whose forecast this is.
    #[must_use]
    pub fn player(&self) -> Player {
        self.player
    }

    /// The chance of having to play: 1 for a player who already has.
    #[must_use]
    pub fn plays(&self) -> &Fraction {
        &self.plays
    }

    /// The number of wins. They are all in a row, so any rule for a streak prize follows from this.
    pub fn wins(&self) -> &Odds {
        &self.wins
    }

    /// The mean number of wins.
    #[must_use]
    pub fn expected_wins(&self) -> Fraction {
        self.wins.expected(|&wins| wins)
    }

    /// The mean number of streak prizes, where each win from the third in a row earns one.
    #[must_use]
    pub fn expected_prize(&self) -> Fraction {
        self.wins.expected(|wins| wins.saturating_sub(UNPAID_WINS))
    }
}

crate::stored::read_and_check! {
    Forecast {
        opening: Odds,
        so_far: Vec<Scenario>,
        next_game: Vec<Scenario>,
        finishing_order: Odds<Vec<usize>>,
        games: Odds,
        longest_streak: Odds,
        players: Vec<PlayerForecast>
    }
    |forecast| {
        let teams = forecast.opening.outcomes();
        let scenarios = || forecast.so_far.iter().chain(&forecast.next_game);
        let players = scenarios().flat_map(Scenario::players).chain(forecast.players.iter().map(PlayerForecast::player));
        require(teams.iter().copied().eq(0..teams.len()), "the teams must be numbered from 0")?;
        require(scenarios().all(|scenario| scenario.title.outcomes() == teams), "all title chances must list the same teams")?;
        require(players.map(|player| player.team).all(|team| team < teams.len()), "each player must be in one of the teams")?;
        let next: Fraction = forecast.next_game.iter().map(Scenario::chance).sum();
        require(forecast.next_game.is_empty() || next == Fraction::one(), "the next game's chances must sum to exactly 1")?;
        let first = |team| forecast.finishing_order.chance(|order| order.first() == Some(team));
        require(forecast.title().iter().all(|(team, chance)| first(team) == *chance), "the finishing orders must agree with the title chances")
    }
}

crate::stored::read_and_check! {
    Scenario { players: [Player; 2], names: [String; 2], drawn: bool, chance: Fraction, title: Odds }
    |scenario| { require(scenario.chance.is_chance(), "a result's chance must lie from 0 to 1") }
}

crate::stored::read_and_check! {
    PlayerForecast { player: Player, name: String, plays: Fraction, wins: Odds }
    |forecast| {
        let possible = forecast.plays.is_chance() && forecast.plays >= forecast.wins[0].complement();
        require(possible, "the chance of playing must lie from the chance of a win to 1")
    }
}
