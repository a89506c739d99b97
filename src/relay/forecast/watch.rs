//! Each figure of a forecast is the outcome of a small game of its own: the relay, plus a note of
//! the one thing that the figure must remember. So no figure ever lists paths.

use std::fmt::Debug;
use std::hash::Hash;

use crate::answer::Odds;
use crate::chain::odds_of;
use crate::error::Error;
use crate::game::{Game, Step};
use crate::limits::Meter;
use crate::relay::rules::{Bout, Verdict};
use crate::relay::{Player, Position, Relay};

pub(super) trait Watcher: Sized {
    type Note: Clone + Default + Eq + Hash + Debug;
    type Figure: Clone + Ord + Debug;

    /// The note after a game that knocked someone out.
    fn update(&self, relay: &Relay, note: Self::Note, bout: &Bout) -> Self::Note;

    /// The figure, once it is settled. It must be when there is a champion.
    fn figure(
        &self,
        relay: &Relay,
        note: &Self::Note,
        champion: Option<usize>,
    ) -> Option<Self::Figure>;

    fn label(&self, _relay: &Relay, figure: &Self::Figure) -> String {
        format!("{figure:?}")
    }

    fn odds(self, relay: &Relay, meter: &Meter) -> Result<Odds<Self::Figure>, Error> {
        odds_of(&Watched { relay, watcher: self }, meter)
    }
}

struct Watched<'a, W> {
    relay: &'a Relay,
    watcher: W,
}

impl<W: Watcher> Watched<'_, W> {
    fn update(&self, note: W::Note, bout: &Bout) -> W::Note {
        if bout.verdict == Verdict::Replayed {
            note
        } else {
            self.watcher.update(self.relay, note, bout)
        }
    }
}

impl<W: Watcher> Game for Watched<'_, W> {
    type State = (Position, W::Note);
    type Outcome = W::Figure;

    fn start(&self) -> Self::State {
        let note = self
            .relay
            .history
            .iter()
            .fold(W::Note::default(), |note, bout| self.update(note, bout));
        (self.relay.position(), note)
    }

    fn step(&self, (position, note): &Self::State) -> Step<Self::State, W::Figure> {
        if let Some(figure) = self.watcher.figure(self.relay, note, self.relay.champion(position)) {
            return Step::end(figure);
        }
        let possible =
            self.relay.results(position).into_iter().filter(|(weight, _)| !weight.is_zero());
        let branch = |(weight, bout): (_, Bout)| {
            let note = self.update(note.clone(), &bout);
            (weight, (bout.after, note))
        };
        Step::big_weighted(possible.map(branch).collect())
    }

    fn label(&self, figure: &W::Figure) -> String {
        self.watcher.label(self.relay, figure)
    }
}

/// The teams from first to last.
pub(super) struct FinishingOrder;

impl Watcher for FinishingOrder {
    /// The teams that are out, the first to go first.
    type Note = Vec<usize>;
    type Figure = Vec<usize>;

    fn update(&self, relay: &Relay, mut out: Vec<usize>, bout: &Bout) -> Vec<usize> {
        let is_last = |player: &&Player| {
            **player == relay.player_in_place(player.team, relay.sizes[player.team] - 1)
        };
        out.extend(bout.knocked_out().iter().rev().filter(is_last).map(|player| player.team));
        out
    }

    fn figure(
        &self,
        relay: &Relay,
        out: &Vec<usize>,
        champion: Option<usize>,
    ) -> Option<Vec<usize>> {
        let empty = (0..relay.sizes.len()).filter(|&team| relay.sizes[team] == 0);
        Some([champion?].into_iter().chain(out.iter().rev().copied()).chain(empty).collect())
    }

    fn label(&self, relay: &Relay, order: &Vec<usize>) -> String {
        order.iter().map(|&team| relay.names.team(team)).collect::<Vec<_>>().join(" > ")
    }
}

pub(super) struct Games;

impl Watcher for Games {
    type Note = usize;
    type Figure = usize;

    fn update(&self, _: &Relay, games: usize, _: &Bout) -> usize {
        games + 1
    }

    fn figure(&self, _: &Relay, &games: &usize, champion: Option<usize>) -> Option<usize> {
        champion.map(|_| games)
    }
}

pub(super) struct LongestStreak;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Streaks {
    /// The team whose player has stayed on.
    holder: Option<usize>,
    current: usize,
    longest: usize,
}

impl Watcher for LongestStreak {
    type Note = Streaks;
    type Figure = usize;

    fn update(&self, _: &Relay, before: Streaks, bout: &Bout) -> Streaks {
        let holder = bout.winner().map(|winner| winner.team);
        let current = match holder {
            None => 0,
            Some(_) if holder == before.holder => before.current + 1,
            Some(_) => 1,
        };
        Streaks { holder, current, longest: before.longest.max(current) }
    }

    fn figure(&self, _: &Relay, streaks: &Streaks, champion: Option<usize>) -> Option<usize> {
        champion.map(|_| streaks.longest)
    }
}

/// One player's wins, which are all in a row; `None` if they never play.
pub(super) struct Wins(pub(super) Player);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Record {
    wins: Option<usize>,
    out: bool,
}

impl Watcher for Wins {
    type Note = Record;
    type Figure = Option<usize>;

    fn update(&self, _: &Relay, before: Record, bout: &Bout) -> Record {
        if !bout.players.contains(&self.0) {
            return before;
        }
        let won = bout.winner() == Some(self.0);
        Record { wins: Some(before.wins.unwrap_or(0) + usize::from(won)), out: !won }
    }

    fn figure(&self, _: &Relay, record: &Record, champion: Option<usize>) -> Option<Option<usize>> {
        (record.out || champion.is_some()).then_some(record.wins)
    }
}
