//! Who beats whom, in a game that is not drawn.

use std::collections::BTreeMap;

use dashu_int::UBig;

use super::Player;
use crate::number::Fraction;

/// A team, or one of its players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    strengths: Vec<Vec<UBig>>,
    /// The first side's chance against the second. Each pair is here both ways round.
    head_to_head: BTreeMap<[Side; 2], Fraction>,
}

impl Matchups {
    pub(super) fn rated(strengths: Vec<Vec<UBig>>) -> Self {
        Self { strengths, head_to_head: BTreeMap::new() }
    }

    #[inline]
    pub(super) fn is_even(&self) -> bool {
        self.strengths.is_empty() && self.head_to_head.is_empty()
    }

    /// Sets the first side's chance, or gives the different one that it already has.
    pub(super) fn set(&mut self, [a, b]: [Side; 2], chance: &Fraction) -> Result<(), Fraction> {
        let stored = self.head_to_head.entry([a, b]).or_insert_with(|| chance.clone());
        if stored != chance {
            return Err(stored.clone());
        }
        self.head_to_head.insert([b, a], chance.complement());
        Ok(())
    }

    /// The two players' chances, as weights. The most particular rule decides.
    #[inline]
    pub(super) fn weights(&self, players: [Player; 2]) -> [UBig; 2] {
        let set = |sides| self.head_to_head.get(&sides);
        if let Some(chance) = set(players.map(Side::Player))
            .or_else(|| set(players.map(|player| Side::Team(player.team))))
        {
            return [chance.magnitude(), chance.denominator() - chance.magnitude()];
        }
        let strength = |player: Player| {
            self.strengths.get(player.team).map_or(UBig::ONE, |team| team[player.number].clone())
        };
        [strength(players[0]), strength(players[1])]
    }
}
