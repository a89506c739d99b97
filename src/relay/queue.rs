//! The queue of teams, packed small, since a large relay has millions of them.

use std::hash::{Hash, Hasher};

use crate::error::Error;

/// A team in the queue: its number, above the count of players that it has left. Never 0.
pub(super) type Seat = u32;

/// How one relay packs a [`Seat`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Seating {
    count_bits: u32,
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
        let count_bits = Seat::BITS.saturating_sub(sizes.len().max(2).next_power_of_two().ilog2());
        let most = (1usize << count_bits) - 1;
        if largest > most {
            let teams = sizes.len();
            return Err(Error::relay(format!(
                "a team of {largest} is too large: among {teams} teams, each may have {most} players at most"
            )));
        }
        Ok(Self { count_bits })
    }

    pub(super) fn seat(self, team: usize, left: usize) -> Option<Seat> {
        (left > 0).then_some((team as Seat) << self.count_bits | left as Seat)
    }

    /// The team, and how many players it has left.
    #[inline]
    pub(super) fn read(self, seat: Seat) -> (usize, usize) {
        ((seat >> self.count_bits) as usize, (seat & ((1 << self.count_bits) - 1)) as usize)
    }

    /// The seat with one player fewer, unless that was the last.
    #[inline]
    pub(super) fn reduced(self, seat: Seat) -> Option<Seat> {
        (self.read(seat).1 > 1).then(|| seat - 1)
    }
}

const SHORT: usize = 4;

/// A state of a [`Relay`](super::Relay): who is left, and in what order they wait.
///
/// It means something only to the relay that made it, whose `describe` puts it in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position(Queue);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Queue {
    /// Padded with zeros. No seat at all means that the bye is still to be drawn.
    Short([Seat; SHORT]),
    Long(Box<[Seat]>),
}

impl Hash for Position {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match &self.0 {
            Queue::Short(seats) => {
                hasher.write_u128(seats.iter().fold(0, |all, &seat| all << 32 | u128::from(seat)));
            }
            Queue::Long(seats) => seats.hash(hasher),
        }
    }
}

impl Position {
    pub(super) const BEFORE_THE_LOT: Self = Self(Queue::Short([0; SHORT]));

    /// Unless `ordered`, it is forgotten which of the playing pair came first: that halves the states.
    pub(super) fn new(mut seats: Vec<Seat>, ordered: bool) -> Self {
        if let ([first, second, ..], false) = (&mut seats[..], ordered) {
            (*first, *second) = (Seat::min(*first, *second), Seat::max(*first, *second));
        }
        if seats.len() > SHORT {
            return Self(Queue::Long(seats.into()));
        }
        Self(Queue::Short(std::array::from_fn(|place| seats.get(place).copied().unwrap_or(0))))
    }

    #[inline]
    pub(super) fn seats(&self) -> &[Seat] {
        match &self.0 {
            Queue::Short(seats) => &seats[..seats.iter().filter(|&&seat| seat != 0).count()],
            Queue::Long(seats) => seats,
        }
    }

    /// The queue once `winner` has stayed on, and what is left of the loser has gone to the back.
    #[inline]
    pub(super) fn after_win(&self, winner: Seat, back: Option<Seat>, ordered: bool) -> Self {
        match self.0 {
            Queue::Short([_, _, third, fourth]) => {
                let back = back.unwrap_or(0);
                let [next, then, last] = match (third, fourth) {
                    (0, _) => [back, 0, 0],
                    (_, 0) => [third, back, 0],
                    _ => [third, fourth, back],
                };
                let (first, second) = if ordered || next == 0 || winner < next {
                    (winner, next)
                } else {
                    (next, winner)
                };
                Self(Queue::Short([first, second, then, last]))
            }
            Queue::Long(ref seats) => Self::long_after_win(winner, &seats[2..], back, ordered),
        }
    }

    #[inline(never)]
    fn long_after_win(winner: Seat, waiting: &[Seat], back: Option<Seat>, ordered: bool) -> Self {
        Self::new([&[winner], waiting, back.as_slice()].concat(), ordered)
    }
}
