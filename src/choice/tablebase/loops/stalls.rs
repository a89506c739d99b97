//! The few members of a large loop at which a side can stall.
//!
//! Their ends move outward by the bonus for ever. So sweeps pass over them, and before each the exact
//! engine solves just these, from the values of the others. Like one round of play, that moves no
//! value further than its inputs move, so the same proof holds.

use super::Level;
use super::sweep::Pass;
use super::system::inverse;
use crate::base::error::Error;
use crate::base::limits::{Held, Meter};
use crate::choice::tablebase::exact::ALL_DIGITS;
use crate::choice::tablebase::positions::Link;
use crate::choice::tablebase::values::Point;

/// With more than one member in so many, it is cheaper to solve the whole layer exactly, once.
const ONE_IN: usize = 128;

pub(super) struct Stalls {
    /// Those of the current layer that are solved exactly, in rising order.
    pub(super) members: Vec<usize>,
    /// The size of the largest value that any has had.
    pub(super) largest: f64,
    /// The member at each of the level's positions, once there have been stalls.
    member_at: Vec<u32>,
    memory: Held,
}

impl Stalls {
    pub(super) fn new(meter: &Meter) -> Self {
        Self { members: Vec::new(), largest: 0.0, member_at: Vec::new(), memory: meter.memory() }
    }
}

impl Level<'_> {
    /// Adds the members whose ends still move outward, if there are some and they are few.
    pub(super) fn find_stalls(&mut self, bonus: f64) -> Result<bool, Error> {
        let (most, mut memory) = (self.members.len() / ONE_IN, self.meter.memory());
        // The exact engine refuses a payout where play may stall, which floats may yet prove.
        if most == 0 || self.rules.shape().aim.counts_pays {
            return Ok(false);
        }
        let ends = |level: &Self, member| Point::ENDS.map(|end| level.get(end, member));
        let before = memory.collect(self.members.clone().map(|member| ends(self, member)))?;
        self.sweep(Pass::Ends { chooses: true, bonus })?;
        let stalls = self.members.clone().zip(before).filter(|&(member, [low, high])| {
            let [new_low, new_high] = ends(self, member);
            (low - new_low).max(new_high - high) > 0.75 * bonus
                || self.stalls.members.binary_search(&member).is_ok()
        });
        let stalls: Vec<_> = stalls.map(|(member, _)| member).take(most + 1).collect();
        if stalls.len() > most || stalls.len() == self.stalls.members.len() {
            return Ok(false);
        }
        self.stalls.members = stalls;
        if self.stalls.member_at.is_empty() {
            self.stalls.member_at = inverse(&self.sweeper.system.places, &mut self.stalls.memory)?;
        }
        Ok(true)
    }

    /// Gives them what this sweep gives the others.
    pub(super) fn solve_stalls(&mut self, pass: Pass) -> Result<(), Error> {
        let points: &[_] = match pass {
            _ if self.stalls.members.is_empty() => return Ok(()),
            Pass::Middles { .. } => &[(Point::Middle, 0.0)],
            Pass::Ends { bonus, .. } => &[(Point::High, bonus), (Point::Low, -bonus)],
        };
        let places = self.places(self.stalls.members.iter().copied());
        for &(point, bonus) in points {
            let value = |link: Link| match self
                .stalls
                .member_at
                .get(link.position().wrapping_sub(self.first))
            {
                Some(&member) if link.is_mirrored() => -self.get(point.mirrored(), member as usize),
                Some(&member) => self.get(point, member as usize),
                None => self.values.at(point, link),
            };
            let found =
                self.rules.solve_exactly(self.first, &places, &value, ALL_DIGITS, self.meter)?;
            for &member in &self.stalls.members {
                let value = found[self.rank(member, &places)] + bonus;
                self.set(point, member, value);
                self.stalls.largest = self.stalls.largest.max(value.abs());
                // They follow the others, so there is no change of their own to extrapolate.
                if point == Point::Middle {
                    self.set(Point::Low, member, 0.0);
                }
            }
        }
        Ok(())
    }
}
