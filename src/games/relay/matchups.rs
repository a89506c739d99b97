//! Who beats whom, in a game that is not drawn.

use foldhash::HashMap;

use super::Player;
use crate::math::number::{Fraction, Int};

/// A team, or one of its players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Side {
    Team(usize),
    Player(Player),
}

impl Side {
    pub(super) fn team(self) -> usize {
        match self {
            Self::Team(team) | Self::Player(Player { team, .. }) => team,
        }
    }

    pub(super) fn includes(self, player: Player) -> bool {
        self == Self::Player(player) || self == Self::Team(player.team)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Matchups {
    /// By team and player; empty if all are equal.
    strengths: Vec<Vec<Int>>,
    by_team: HeadToHead,
    by_player: HeadToHead,
}

/// Two sides' chances against each other, as weights. Each pair is here both ways round.
type HeadToHead = HashMap<[Side; 2], [Int; 2]>;

impl Matchups {
    pub(super) fn rated(strengths: Vec<Vec<Int>>) -> Self {
        Self { strengths, ..Self::default() }
    }

    #[inline]
    pub(super) fn is_even(&self) -> bool {
        self.strengths.is_empty() && self.by_team.is_empty() && self.by_player.is_empty()
    }

    /// Sets the first side's chance, or gives the different one that it already has.
    pub(super) fn set(&mut self, [a, b]: [Side; 2], chance: &Fraction) -> Result<(), Fraction> {
        let table =
            if matches!(a, Side::Team(_)) { &mut self.by_team } else { &mut self.by_player };
        let given = [chance.magnitude(), chance.complement().magnitude()];
        let [wins, loses] = table.entry([a, b]).or_insert_with(|| given.clone()).clone();
        if given.each_ref() != [&wins, &loses] {
            return Err(Fraction::from_parts(wins.clone(), wins + loses));
        }
        table.insert([b, a], [loses, wins]);
        Ok(())
    }

    /// The two players' chances, as weights. The most particular rule decides.
    #[inline]
    pub(super) fn weights(&self, [a, b]: [Player; 2]) -> [&Int; 2] {
        static EVEN: Int = Int::ONE;
        let by_player = self.by_player.get(&[Side::Player(a), Side::Player(b)]);
        if let Some([wins, loses]) =
            by_player.or_else(|| self.by_team.get(&[Side::Team(a.team), Side::Team(b.team)]))
        {
            return [wins, loses];
        }
        let strength = |player: Player| {
            self.strengths.get(player.team).map_or(&EVEN, |team| &team[player.number])
        };
        [strength(a), strength(b)]
    }
}
