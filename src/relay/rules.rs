//! What can happen in one game of a relay, and the relay as a [`Game`].

use dashu_int::UBig;
use num_traits::Zero;
use smallvec::SmallVec;

use super::matchups::Side;
use super::queue::{Position, Seat};
use super::{Player, Relay};
use crate::game::{Game, Step};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    FirstWins,
    BothOut,
    Replayed,
}

/// One game and its result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Bout {
    /// The winner first; in a draw, in the queue's order.
    pub(super) players: [Player; 2],
    pub(super) verdict: Verdict,
    pub(super) after: Position,
}

impl Bout {
    pub(super) fn winner(&self) -> Option<Player> {
        (self.verdict == Verdict::FirstWins).then_some(self.players[0])
    }

    pub(super) fn knocked_out(&self) -> &[Player] {
        match self.verdict {
            Verdict::FirstWins => &self.players[1..],
            Verdict::BothOut => &self.players,
            Verdict::Replayed => &[],
        }
    }
}

/// Every result that a game could have, with its weight, which may be 0.
pub(super) type Results = SmallVec<[(UBig, Bout); 3]>;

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
        Position::new(
            teams.filter_map(|team| self.seating.seat(team, self.sizes[team])).collect(),
            self.is_ordered(),
        )
    }

    /// Only a draw that removes both players depends on which of them came first.
    #[inline]
    fn is_ordered(&self) -> bool {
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
        match *position.seats() {
            [last] => Some(self.seating.read(last).0),
            _ => None,
        }
    }

    /// The results of the next game; none if the tournament is over.
    pub(super) fn results(&self, position: &Position) -> Results {
        let (first, second, waiting) = match *position.seats() {
            [] => return self.results_of_the_lot(),
            [_] => return Results::new(),
            [first, second, ref waiting @ ..] => (first, second, waiting),
        };
        let players = [self.player(first), self.player(second)];
        let [first_wins, second_wins] = self.matchups.weights(players);
        let draws = self.draw_chance.magnitude() * (first_wins + second_wins);
        let decided = self.draw_chance.denominator() - self.draw_chance.magnitude();
        let win = |players, winner, loser| Bout {
            players,
            verdict: Verdict::FirstWins,
            after: position.after_win(winner, self.seating.reduced(loser), self.is_ordered()),
        };
        let mut draw = Bout { players, verdict: Verdict::Replayed, after: position.clone() };
        if self.draw_rule == DrawRule::BothOut {
            let back = [first, second].into_iter().filter_map(|seat| self.seating.reduced(seat));
            let seats: Vec<Seat> = waiting.iter().copied().chain(back).collect();
            if !seats.is_empty() {
                draw =
                    Bout { players, verdict: Verdict::BothOut, after: Position::new(seats, true) };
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
        let mut openings = Vec::new();
        for bye in (0..self.sizes.len()).rev().filter(|&team| self.sizes[team] > 0) {
            let mut seats = self.queue_with_bye(Some(bye)).seats().to_vec();
            // Where it matters who stands first, the lot decides that too.
            for _ in 0..=u8::from(self.is_ordered()) {
                openings.push(self.results(&Position::new(seats.clone(), true)));
                seats.swap(0, 1);
            }
        }
        let common: UBig = openings.iter().map(total).product();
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

    /// Whether this relay could have made this queue.
    #[inline]
    fn knows(&self, seats: &[Seat]) -> bool {
        let fits = |&seat: &Seat| {
            let (team, left) = self.seating.read(seat);
            left > 0 && self.sizes.get(team).is_some_and(|&size| left <= size)
        };
        if seats.is_empty() { matches!(self.opening, Opening::Lot) } else { seats.iter().all(fits) }
    }

    #[inline(never)]
    fn any_step(&self, position: &Position) -> Step<Position, usize> {
        Step::big_weighted(
            self.results(position).into_iter().map(|(weight, bout)| (weight, bout.after)).collect(),
        )
    }
}

pub(super) fn total(results: &Results) -> UBig {
    results.iter().map(|(weight, _)| weight).sum()
}

impl Game for Relay {
    type State = Position;
    type Outcome = usize;

    fn start(&self) -> Position {
        self.position()
    }

    #[inline]
    fn step(&self, position: &Position) -> Step<Position, usize> {
        let seats = position.seats();
        let (first, second) = match *seats {
            _ if !self.knows(seats) => return Step::fail("this relay cannot play it"),
            [champion] => return Step::end(self.seating.read(champion).0),
            [first, second, ..] if self.draw_chance.is_zero() => (first, second),
            _ => return self.any_step(position),
        };
        // The usual game, with two results and small weights, needs none of a `Bout`'s detail.
        let (first_wins, second_wins) = if self.matchups.is_even() {
            (1, 1)
        } else {
            let [wins, loses] = self.matchups.weights([self.player(first), self.player(second)]);
            let (Ok(wins), Ok(loses)) = (wins.try_into(), loses.try_into()) else {
                return self.any_step(position);
            };
            (wins, loses)
        };
        let after = |winner, loser| {
            position.after_win(winner, self.seating.reduced(loser), self.is_ordered())
        };
        Step::weighted([(first_wins, after(first, second)), (second_wins, after(second, first))])
    }

    fn outcomes(&self) -> Vec<usize> {
        (0..self.sizes.len()).collect()
    }

    fn describe(&self, position: &Position) -> String {
        if !self.knows(position.seats()) {
            return "a position of another relay".into();
        }
        let words = |&seat: &Seat| {
            let (team, left) = self.seating.read(seat);
            let up =
                self.names.given(Side::Player(self.player(seat))).map(|name| format!("{name}, "));
            format!("{} ({}{left} left)", self.names.team(team), up.unwrap_or_default())
        };
        match &position.seats().iter().map(words).collect::<Vec<_>>()[..] {
            [] => "the bye is to be drawn".into(),
            [champion] => format!("only {champion}"),
            [first, second] => format!("{first} v {second}"),
            [first, second, waiting @ ..] => {
                format!("{first} v {second}, then {}", waiting.join(", "))
            }
        }
    }

    fn label(&self, &team: &usize) -> String {
        self.names.team(team)
    }
}

/// A relay, taken up from another of its positions.
pub(super) struct Resumed<'a> {
    pub(super) relay: &'a Relay,
    pub(super) start: &'a Position,
}

impl Game for Resumed<'_> {
    type State = Position;
    type Outcome = usize;

    fn start(&self) -> Position {
        self.start.clone()
    }

    #[inline]
    fn step(&self, position: &Position) -> Step<Position, usize> {
        self.relay.step(position)
    }

    fn outcomes(&self) -> Vec<usize> {
        self.relay.outcomes()
    }

    fn label(&self, team: &usize) -> String {
        self.relay.label(team)
    }
}
