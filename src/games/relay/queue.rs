//! The queue of teams, packed small, since a large relay has millions of them.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use crate::base::error::Error;

/// A team in the queue: its number, above the count of players that it has left. Never 0.
pub(super) type Seat = u32;

pub(super) type Seats = SmallVec<[Seat; 8]>;

/// A state of a [`Relay`](super::Relay): who is left, and in what order they wait.
///
/// It means something only to the relay that made it, whose `describe` puts it in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position(Queue);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Queue {
    /// Any queue that fits a word, from the lowest bits up. 0 is before the bye is drawn.
    Packed(u64),
    Long(Box<[Seat]>),
}

impl Hash for Position {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match &self.0 {
            // As a variant is, so that the memory limit counts no `Box` for it.
            Queue::Packed(word) => hasher.write_isize((word ^ word >> 32) as isize),
            Queue::Long(seats) => seats.hash(hasher),
        }
    }
}

impl Position {
    pub(super) const BEFORE_THE_LOT: Self = Self(Queue::Packed(0));
}

/// The next game of a packed queue.
#[derive(Clone, Copy)]
pub(super) struct Front {
    pub(super) playing: [Seat; 2],
    waiting: u64,
}

/// How one relay packs its seats and its queues.
#[derive(Clone, Debug)]
pub(super) struct Seating {
    count_bits: u32,
    count_mask: Seat,
    seat_bits: u32,
    seat_mask: u64,
    /// The most seats of a packed queue.
    capacity: u32,
    /// Where the last of those seats begins.
    last_seat: u32,
    /// The lowest bit of each of those seats, and all the bits of their counts.
    ones: u64,
    counts: u64,
    /// Where a packed queue ends, by the leading zeros of its word.
    ends: [u8; 65],
}

impl Seating {
    pub(super) fn new(sizes: &[usize]) -> Result<Self, Error> {
        let Some(&largest) = sizes.iter().max() else {
            return Err(Error::relay("a relay needs at least one team"));
        };
        if largest == 0 {
            return Err(Error::relay(
                "a relay needs at least one player, and every team here has 0",
            ));
        }
        let teams = sizes.len();
        let team_bits = teams.max(2).next_power_of_two().ilog2();
        let most = (1usize << Seat::BITS.saturating_sub(team_bits)) - 1;
        if largest > most {
            return Err(Error::relay(format!(
                "a team of {largest} is too large: among {teams} teams, each may have {most} players at most"
            )));
        }
        let count_bits = largest.ilog2() + 1;
        let (count_mask, seat_bits) = ((1 << count_bits) - 1, team_bits + count_bits);
        let capacity = (u64::BITS / seat_bits).min(teams.max(2) as u32);
        let (mut ones, mut ends) = (0, [0; 65]);
        for start in (0..capacity).map(|place| place * seat_bits) {
            ones |= 1 << start;
            ends[..(u64::BITS - start) as usize].fill((start + seat_bits) as u8);
        }
        let (seat_mask, counts) = ((1 << seat_bits) - 1, ones * u64::from(count_mask));
        Ok(Self {
            count_bits,
            count_mask,
            seat_bits,
            seat_mask,
            capacity,
            last_seat: (capacity - 1) * seat_bits,
            ones,
            counts,
            ends,
        })
    }

    pub(super) fn seat(&self, team: usize, left: usize) -> Option<Seat> {
        (left > 0).then_some((team as Seat) << self.count_bits | left as Seat)
    }

    /// The team, and how many players it has left.
    #[inline]
    pub(super) fn read(&self, seat: Seat) -> (usize, usize) {
        ((seat >> self.count_bits) as usize, (seat & self.count_mask) as usize)
    }

    /// The seat with one player fewer, unless that was the last.
    #[inline]
    pub(super) fn reduced(&self, seat: Seat) -> Option<Seat> {
        (seat & self.count_mask > 1).then(|| seat - 1)
    }

    /// Unless `ordered`, it is forgotten which of the playing pair came first: that halves the states.
    pub(super) fn position(&self, mut seats: Seats, ordered: bool) -> Position {
        if let ([first, second, ..], false) = (&mut seats[..], ordered) {
            (*first, *second) = (Seat::min(*first, *second), Seat::max(*first, *second));
        }
        Position(if seats.len() > self.capacity as usize {
            Queue::Long(seats.into_boxed_slice())
        } else {
            Queue::Packed(seats.iter().rfold(0, |rest, &seat| self.before(seat, rest)))
        })
    }

    #[inline]
    fn before(&self, seat: Seat, rest: u64) -> u64 {
        rest << self.seat_bits | u64::from(seat)
    }

    #[inline]
    fn split_first(&self, word: u64) -> (Seat, u64) {
        ((word & self.seat_mask) as Seat, word >> self.seat_bits)
    }

    pub(super) fn seats(&self, position: &Position) -> Seats {
        match position.0 {
            Queue::Packed(mut rest) => {
                let mut seats = Seats::new();
                while rest != 0 {
                    let seat;
                    (seat, rest) = self.split_first(rest);
                    seats.push(seat);
                }
                seats
            }
            Queue::Long(ref seats) => Seats::from_slice(seats),
        }
    }

    /// The players left in all the teams; 0 before the lot.
    #[inline]
    pub(super) fn players(&self, position: &Position) -> u64 {
        match &position.0 {
            // The product adds every count into the last seat, where the teams' bits give room.
            Queue::Packed(word) => {
                let sums = (word & self.counts).wrapping_mul(self.ones);
                (sums >> self.last_seat) & self.seat_mask
            }
            Queue::Long(seats) => seats.iter().map(|seat| u64::from(seat & self.count_mask)).sum(),
        }
    }

    /// `None` for a long queue. A seat that nobody has is 0.
    #[inline]
    pub(super) fn front(&self, position: &Position) -> Option<Front> {
        let Queue::Packed(word) = position.0 else { return None };
        let (first, rest) = self.split_first(word);
        let (second, waiting) = self.split_first(rest);
        Some(Front { playing: [first, second], waiting })
    }

    /// The queue after each of the two has won: they stay on, and the loser's team goes to the back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn after_either_win(&self, front: Front, ordered: bool) -> [Position; 2] {
        let Front { playing: [first, second], waiting } = front;
        let end = u32::from(self.ends[waiting.leading_zeros() as usize]);
        let after = |winner: Seat, loser| {
            let back = u64::from(self.reduced(loser).unwrap_or(0));
            let (next, rest) = self.split_first(waiting | back.wrapping_shl(end));
            let keeps_order = ordered || next == 0 || winner < next;
            let (first, second) = if keeps_order { (winner, next) } else { (next, winner) };
            self.before(first, self.before(second, rest))
        };
        let (won, lost) = (after(first, second), after(second, first));
        [Position(Queue::Packed(won)), Position(Queue::Packed(lost))]
    }
}
