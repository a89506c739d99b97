//! What can happen in one game of a relay.

use smallvec::SmallVec;

use super::history::{Bout, Verdict};
use super::queue::{Position, Seat, Seats};
use super::{Player, Relay};
use crate::math::number::Int;

/// What a drawn game does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawRule {
    /// The same two play again, as in Go.
    Replay,
    /// Both players are out, as in judo. Both teams go to the back of the queue, the one that has
    /// been on longer first. The last two players of the whole tournament play again instead.
    BothOut,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Opening {
    AsListed,
    Bye(usize),
    Lot,
}

/// Every result that a game could have, with its weight, which may be 0.
pub(super) type Results = SmallVec<[(Int, Bout); 3]>;

impl Relay {
    pub(super) fn opening_position(&self) -> Position {
        match self.opening {
            Opening::AsListed => self.queue_with_bye(None),
            Opening::Bye(team) => self.queue_with_bye(Some(team)),
            Opening::Lot => Position::BEFORE_THE_LOT,
        }
    }

    pub(super) fn position(&self) -> Position {
        self.history.last().map_or_else(|| self.opening_position(), |bout| bout.after.clone())
    }

    fn queue_with_bye(&self, bye: Option<usize>) -> Position {
        let teams = (0..self.sizes.len()).filter(|&team| Some(team) != bye).chain(bye);
        let seats = teams.filter_map(|team| self.seating.seat(team, self.sizes[team]));
        self.seating.position(seats.collect(), self.is_ordered())
    }

    /// The queues that the lot can give, which are equally likely.
    pub(super) fn queues_by_lot(&self) -> Vec<Position> {
        let mut queues = Vec::new();
        for bye in (0..self.sizes.len()).rev().filter(|&team| self.sizes[team] > 0) {
            let mut seats = self.seating.seats(&self.queue_with_bye(Some(bye)));
            // Where it matters who stands first, the lot decides that too.
            for _ in 0..=u8::from(self.is_ordered()) {
                queues.push(self.seating.position(seats.clone(), true));
                seats.swap(0, 1);
            }
        }
        queues
    }

    /// Only a draw that removes both players depends on which of them came first.
    #[inline]
    pub(super) fn is_ordered(&self) -> bool {
        self.draw_rule == DrawRule::BothOut
    }

    /// The player who is up for the team in this seat.
    #[inline]
    pub(super) fn player(&self, seat: Seat) -> Player {
        let (team, left) = self.seating.read(seat);
        self.player_in_place(team, self.sizes[team] - left)
    }

    #[inline]
    pub(super) fn player_in_place(&self, team: usize, place: usize) -> Player {
        let number = self.lineups.get(team).and_then(|lineup| lineup.get(place));
        Player { team, number: number.copied().unwrap_or(place) }
    }

    pub(super) fn champion(&self, position: &Position) -> Option<usize> {
        match self.seating.seats(position)[..] {
            [last] => Some(self.seating.read(last).0),
            _ => None,
        }
    }

    /// The results of the next game; none if the tournament is over.
    pub(super) fn results(&self, position: &Position) -> Results {
        match self.seating.seats(position)[..] {
            [] => self.results_of_the_lot(),
            [_] => Results::new(),
            [first, second, ..] => {
                self.results_between([self.player(first), self.player(second)], position)
            }
        }
    }

    /// The results if these two play for the first two teams of the queue.
    pub(super) fn results_between(&self, players: [Player; 2], position: &Position) -> Results {
        let seats = self.seating.seats(position);
        let ([first, second], waiting) = ([seats[0], seats[1]], &seats[2..]);
        let [first_wins, second_wins] = self.matchups.weights(players);
        let draws = self.draw_chance.magnitude() * (first_wins + second_wins);
        let decided = self.draw_chance.denom() - self.draw_chance.magnitude();
        let win = |players, winner, loser| {
            let seats = [winner].into_iter().chain(waiting.iter().copied());
            let seats = seats.chain(self.seating.reduced(loser)).collect();
            let after = self.seating.position(seats, self.is_ordered());
            Bout { players, verdict: Verdict::FirstWins, after }
        };
        let mut draw = Bout { players, verdict: Verdict::Replayed, after: position.clone() };
        if self.draw_rule == DrawRule::BothOut {
            let back = [first, second].into_iter().filter_map(|seat| self.seating.reduced(seat));
            let seats: Seats = waiting.iter().copied().chain(back).collect();
            if !seats.is_empty() {
                draw = Bout {
                    players,
                    verdict: Verdict::BothOut,
                    after: self.seating.position(seats, true),
                };
            }
        }
        Results::from_buf([
            (first_wins * &decided, win(players, first, second)),
            (second_wins * decided, win([players[1], players[0]], second, first)),
            (draws, draw),
        ])
    }

    /// The lot and the first game are one step, so that steps count games.
    fn results_of_the_lot(&self) -> Results {
        let openings: Vec<Results> =
            self.queues_by_lot().iter().map(|queue| self.results(queue)).collect();
        let common = openings.iter().fold(Int::ONE, |all, results| all * total(results));
        let mut merged = Results::new();
        for results in openings {
            let scale = &common / total(&results);
            for (weight, bout) in results {
                match merged.iter_mut().find(|(_, known)| *known == bout) {
                    Some((sum, _)) => *sum += weight * &scale,
                    None => merged.push((weight * &scale, bout)),
                }
            }
        }
        merged
    }
}

pub(super) fn total(results: &Results) -> Int {
    results.iter().map(|(weight, _)| weight).sum()
}
