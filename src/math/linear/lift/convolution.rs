//! The higher digits of long entries, times the unknowns' earlier digits.
//!
//! A digit is stored here as two signed halves of a word, which vector instructions can multiply.

use crate::base::error::Error;
use crate::base::limits::{Held, Meter};
use crate::base::processor::{Chunk, LANES, Vectors, with_vectors};

const HALF_BITS: u32 = 26;

/// A chunk adds less than `2^52` to each lane, so this many still fit an `i64` in all the lanes together.
const MOST_CHUNKS: usize = 512;

#[inline]
fn halves(digit: i64) -> u64 {
    let high = (digit + (1 << (HALF_BITS - 1))) >> HALF_BITS;
    (high as u64) << 32 | u64::from((digit - (high << HALF_BITS)) as u32)
}

/// The latest digits of every unknown, newest first.
pub(super) struct History {
    digits: Vec<u64>,
    depth: usize,
    /// Where the newest digit is, in each unknown's buffer of twice the depth.
    newest: usize,
    _memory: Held,
}

impl History {
    pub(super) fn new(unknowns: usize, depth: usize, meter: &Meter) -> Result<Self, Error> {
        let mut memory = meter.memory();
        let digits = memory.filled(unknowns.saturating_mul(2 * depth), 0)?;
        Ok(Self { digits, depth, newest: depth, _memory: memory })
    }

    pub(super) fn record(&mut self, unknowns: &[i64]) {
        let depth = self.depth;
        if depth == 0 {
            return;
        }
        if self.newest == 0 {
            self.digits
                .chunks_exact_mut(2 * depth)
                .for_each(|buffer| buffer.copy_within(..depth, depth));
            self.newest = depth;
        }
        self.newest -= 1;
        for (buffer, &digit) in self.digits.chunks_exact_mut(2 * depth).zip(unknowns) {
            buffer[self.newest] = halves(digit);
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        let blank =
            |buffer: &[u64]| buffer[self.newest..][..self.depth].iter().all(|&digit| digit == 0);
        self.depth == 0 || self.digits.chunks_exact(2 * self.depth).all(blank)
    }
}

/// A piece of one entry's higher digits.
struct Piece {
    column: u32,
    /// How many digits of the entry come before it.
    age: u32,
    chunks: u32,
}

/// Pieces of one row, whose products are added up together.
struct Run {
    row: u32,
    pieces: u32,
    chunks: usize,
}

#[derive(Default)]
pub(super) struct HigherDigits {
    runs: Vec<Run>,
    pieces: Vec<Piece>,
    chunks: Vec<Chunk<u64>>,
    /// The most digits of any entry, with their padding.
    pub(super) depth: usize,
}

impl HigherDigits {
    pub(super) fn push(
        &mut self,
        row: u32,
        column: u32,
        digits: &[i64],
        memory: &mut Held,
    ) -> Result<(), Error> {
        self.depth = self.depth.max(digits.len().next_multiple_of(LANES));
        for (age, part) in
            (0..).step_by(LANES * MOST_CHUNKS).zip(digits.chunks(LANES * MOST_CHUNKS))
        {
            for four in part.chunks(LANES) {
                memory.push(
                    &mut self.chunks,
                    std::array::from_fn(|lane| four.get(lane).copied().map_or(0, halves)),
                )?;
            }
            let chunks = part.len().div_ceil(LANES);
            memory.push(&mut self.pieces, Piece { column, age, chunks: chunks as u32 })?;
            match self
                .runs
                .last_mut()
                .filter(|run| run.row == row && run.chunks + chunks <= MOST_CHUNKS)
            {
                Some(run) => (run.pieces, run.chunks) = (run.pieces + 1, run.chunks + chunks),
                None => memory.push(&mut self.runs, Run { row, pieces: 1, chunks })?,
            }
        }
        Ok(())
    }

    pub(super) fn work(&self) -> u64 {
        (8 * self.runs.len() + 2 * self.pieces.len() + 2 * self.chunks.len()) as u64
    }

    /// Adds, to each row's sum, its higher digits times the unknowns' earlier ones.
    pub(super) fn add_products(&self, sums: &mut [i128], history: &History) {
        let (mut pieces, mut chunks) = (self.pieces.iter(), &self.chunks[..]);
        with_vectors!(|vectors| for run in &self.runs {
            let [mut low, mut middle, mut high] = [[0; LANES]; 3];
            for piece in pieces.by_ref().take(run.pieces as usize) {
                let own;
                (own, chunks) = chunks.split_at(piece.chunks as usize);
                let start =
                    2 * history.depth * piece.column as usize + history.newest + piece.age as usize;
                for (a, &b) in
                    own.iter().zip(history.digits[start..][..LANES * own.len()].as_chunks().0)
                {
                    vectors.read_ahead(a);
                    let (a, a_high, b_high) = (*a, vectors.high_halves(*a), vectors.high_halves(b));
                    let crossed = vectors.add(
                        vectors.multiply_signed_halves(a, b_high),
                        vectors.multiply_signed_halves(a_high, b),
                    );
                    low = vectors.add(low, vectors.multiply_signed_halves(a, b));
                    middle = vectors.add(middle, crossed);
                    high = vectors.add(high, vectors.multiply_signed_halves(a_high, b_high));
                }
            }
            sums[run.row as usize] +=
                (((total(high) << HALF_BITS) + total(middle)) << HALF_BITS) + total(low);
        });
    }
}

#[inline]
fn total(lanes: Chunk<u64>) -> i128 {
    (lanes.into_iter().fold(0, u64::wrapping_add) as i64).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_digits_of_either_sign_add_up_as_plain_products_do() {
        const LARGEST: i64 = (1 << 52) - (1 << 25) - 1;
        let (meter, mut next) = (crate::Solver::new().meter(), crate::test_games::random(0));
        for (length, sign) in [(1, 1), (7, 0), (2048, 1), (2049, -1), (5000, 1), (5000, 0)] {
            let mut digit = |most: i64| if sign == 0 { next() as i64 % most } else { most };
            let entries: Vec<i64> = (0..length).map(|_| digit(LARGEST) * (sign | 1)).collect();
            let earlier: Vec<i64> = (0..length).map(|_| digit((1 << 51) - (1 << 25) - 1)).collect();
            let mut higher = HigherDigits::default();
            (0..2).for_each(|_| higher.push(0, 0, &entries, &mut meter.memory()).unwrap());
            let (mut history, mut sums) = (History::new(1, higher.depth, &meter).unwrap(), [0]);
            earlier.iter().rev().for_each(|&digit| history.record(&[digit]));
            higher.add_products(&mut sums, &history);
            let plain: i128 =
                entries.iter().zip(&earlier).map(|(&a, &b)| i128::from(a) * i128::from(b)).sum();
            assert_eq!(sums, [2 * plain]);
        }
    }
}
