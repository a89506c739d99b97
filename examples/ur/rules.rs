//! The Royal Game of Ur, by Irving Finkel's rules.
//!
//! Four two-sided dice give 0 to 4. Each side's path has 14 squares, of which 5 to 12 are shared, and
//! a piece goes home by an exact roll. Landing on an enemy sends it back. A rosette is safe, and gives
//! another roll. A player who can move must.

use whowins::{Error, Game, Odds, Step, taking_turns};

/// Bit n is square n.
const SHARED: u16 = 0b1_1111_1110_0000;
const ROSETTES: u16 = 1 << 4 | 1 << 8 | 1 << 14;
const HOME: u8 = 15;

pub const MOVES: [&str; HOME as usize] = [
    "enter a piece",
    "from 1",
    "from 2",
    "from 3",
    "from 4",
    "from 5",
    "from 6",
    "from 7",
    "from 8",
    "from 9",
    "from 10",
    "from 11",
    "from 12",
    "from 13",
    "from 14",
];

/// The board as the player to move sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub mine: u16,
    pub theirs: u16,
    pub my_home: u8,
    pub their_home: u8,
}

/// A state is the mover, the board and any roll. The outcome is the winner.
#[allow(clippy::type_complexity, reason = "an alias would hide what a state is")]
pub fn ur(
    pieces: u8,
) -> Result<impl Game<State = ((usize, Position), Option<u8>), Outcome = usize> + Sync, Error> {
    let game = taking_turns(2, Position::default(), dice()?, move |at, &roll| {
        let moves = at.movable(roll, pieces).map(|from| {
            let name = MOVES[usize::from(from)];
            match at.moved(from, from + roll, pieces) {
                Some(next) => Step::to(next).named(name),
                None => Step::end(0).named(name),
            }
        });
        if moves.len() == 0 { Step::to((1, at.passed())) } else { Step::choose(0, moves) }
    });
    // The pair of counts makes finer levels than their sum would.
    Ok(game.with_level(|at| {
        (8 * at.my_home.max(at.their_home) + at.my_home.min(at.their_home)).into()
    }))
}

pub fn dice() -> Result<Odds<u8>, Error> {
    Odds::weighted([(1, 0), (4, 1), (6, 2), (4, 3), (1, 4)])
}

impl Position {
    /// The squares from which a piece can move, where square 0 has those that wait.
    pub fn movable(self, roll: u8, pieces: u8) -> impl ExactSizeIterator<Item = u8> {
        let waiting = u16::from(self.mine.count_ones() < u32::from(pieces - self.my_home));
        let blocked = self.mine | (self.theirs & SHARED & ROSETTES);
        let mut movable = if roll == 0 { 0 } else { (self.mine | waiting) & (!blocked >> roll) };
        (0..movable.count_ones()).map(move |_| {
            let from = movable.trailing_zeros() as u8;
            movable &= movable - 1;
            from
        })
    }

    /// Who moves next, counted from the mover, and the board as they see it. `None` if the mover has won.
    #[inline]
    pub fn moved(mut self, from: u8, to: u8, pieces: u8) -> Option<(usize, Self)> {
        self.mine &= !(1 << from);
        if to == HOME {
            self.my_home += 1;
            return (self.my_home < pieces).then(|| (1, self.passed()));
        }
        self.mine |= 1 << to;
        self.theirs &= !(SHARED & 1 << to);
        Some(if ROSETTES >> to & 1 == 1 { (0, self) } else { (1, self.passed()) })
    }

    pub fn passed(self) -> Self {
        let Self { mine, theirs, my_home, their_home } = self;
        Self { mine: theirs, theirs: mine, my_home: their_home, their_home: my_home }
    }
}
