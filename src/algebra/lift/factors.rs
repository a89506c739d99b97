//! Sparse LU factors modulo the prime, and solving with them.

use super::digits::DigitMatrix;
use super::modulus::{Modulus, Quad, dot, gather, wide};
use crate::algebra::schedule::Schedule;
use crate::error::Error;
use crate::limits::{Held, Meter, Stage};

/// Where the factors have entries. Rows and columns are numbered in the order of elimination.
pub(super) struct Shape {
    lower: Vec<Vec<u32>>,
    upper: Vec<Vec<u32>>,
    /// From here on, rows also have every column from here on.
    dense_from: usize,
}

impl Shape {
    pub(super) fn new(schedule: &Schedule, place_of: &[u32]) -> Self {
        let mut shape = Self {
            lower: vec![Vec::new(); place_of.len()],
            upper: vec![Vec::new(); place_of.len()],
            dense_from: schedule.pivots.len(),
        };
        for (place, pivot) in schedule.pivots.iter().enumerate() {
            for &source in &pivot.sources {
                shape.lower[place_of[source as usize] as usize].push(place as u32);
            }
            shape.upper[place] =
                pivot.targets.iter().map(|&target| place_of[target as usize]).collect();
            shape.upper[place].sort_unstable();
        }
        shape
    }

    /// The most products that factoring or solving adds up for one entry.
    pub(super) fn longest_sum(&self) -> u64 {
        let scattered = self.lower.iter().chain(&self.upper).map(Vec::len).max().unwrap_or(0);
        (scattered + self.lower.len() - self.dense_from) as u64
    }
}

/// Rows that have some scattered entries, and then a run of adjacent ones.
struct Triangle {
    /// Where each row starts, in `scattered` and in `runs`.
    starts: Vec<(usize, usize)>,
    scattered: Vec<Quad>,
    runs: Vec<i64>,
}

impl Triangle {
    fn with_room(rows: &[Vec<u32>], dense: usize, memory: &mut Held) -> Result<Self, Error> {
        let quads: usize = rows.iter().map(|row| row.len().div_ceil(4)).sum();
        let runs = dense as u64 * dense.saturating_sub(1) as u64 / 2;
        memory.add(quads as u64 * size_of::<Quad>() as u64 + 8 * runs)?;
        Ok(Self {
            starts: vec![(0, 0)],
            scattered: Vec::with_capacity(quads),
            runs: Vec::with_capacity(runs as usize),
        })
    }

    /// `values` has one for each of the columns, and then the run.
    fn push(&mut self, columns: &[u32], mut values: impl Iterator<Item = i64>) {
        Quad::append(&mut self.scattered, columns.iter().copied().zip(values.by_ref()));
        self.runs.extend(values);
        self.starts.push((self.scattered.len(), self.runs.len()));
    }

    #[inline]
    fn row(&self, row: usize) -> (&[Quad], &[i64]) {
        let (start, end) = (self.starts[row], self.starts[row + 1]);
        (&self.scattered[start.0..end.0], &self.runs[start.1..end.1])
    }
}

/// Both triangles are negated, divided by their row's pivot and multiplied by `R`, so that each
/// unknown costs one sum of products and one reduction.
pub(super) struct Factors {
    modulus: Modulus,
    dense_from: usize,
    lower: Triangle,
    upper: Triangle,
    /// `R² / pivot`.
    inverse_pivots: Vec<i64>,
    _memory: Held,
}

pub(super) fn entries(schedule: &Schedule) -> u64 {
    let sparse: usize =
        schedule.pivots.iter().map(|pivot| pivot.sources.len() + pivot.targets.len()).sum();
    sparse as u64 + (schedule.dense.len() as u64).pow(2)
}

pub(super) fn factoring_work(schedule: &Schedule) -> u64 {
    let sparse: u64 = schedule
        .pivots
        .iter()
        .map(|pivot| pivot.sources.len() as u64 * pivot.targets.len() as u64)
        .sum();
    sparse.saturating_add((schedule.dense.len() as u64).saturating_pow(3) / 3)
}

impl<'m> Factors {
    /// Factors the matrix's lowest digits, or gives `None` if a pivot vanishes modulo the prime.
    pub(super) fn new(
        matrix: &DigitMatrix,
        shape: &Shape,
        modulus: Modulus,
        meter: &'m Meter,
    ) -> Result<Option<Self>, Error> {
        let (size, dense_from) = (shape.lower.len(), shape.dense_from);
        let stage = meter.enter(Stage::Factoring, Some(size as u64))?;
        let mut memory = meter.hold(80 * size as u64)?;
        let mut lower = Triangle::with_room(&shape.lower, size - dense_from, &mut memory)?;
        let mut upper = Triangle::with_room(&shape.upper, size - dense_from, &mut memory)?;
        let mut inverse_pivots = Vec::with_capacity(size);
        // The row at hand, as it is; taking an entry out divides it by `R`.
        let mut sums = vec![0i128; size];
        let take =
            |sums: &mut [i128], column: usize| modulus.reduce(std::mem::take(&mut sums[column]));
        let mut eliminated = Vec::new();

        for row in 0..size {
            scatter(&mut sums, matrix.lowest_digits(row), 1);
            for pivot in shape.lower[row].iter().map(|&pivot| pivot as usize).chain(dense_from..row)
            {
                let (entry, (scattered, run)) = (take(&mut sums, pivot), upper.row(pivot));
                meter.spend((10 + 4 * scattered.len() + run.len()) as u64)?;
                scatter(&mut sums, scattered, entry);
                sums[pivot + 1..]
                    .iter_mut()
                    .zip(run)
                    .for_each(|(sum, &value)| *sum += wide(entry, value));
                eliminated.push(entry);
            }
            let Some(inverse) = modulus.invert(take(&mut sums, row)) else { return Ok(None) };
            inverse_pivots.push(modulus.times_r(inverse));
            let scale = -modulus.times_r(inverse_pivots[row]);
            lower.push(
                &shape.lower[row],
                eliminated.drain(..).map(|entry| modulus.multiply(entry, scale)),
            );
            let run = if row < dense_from { 0..0 } else { row + 1..size };
            let columns = shape.upper[row].iter().map(|&column| column as usize).chain(run);
            upper.push(
                &shape.upper[row],
                columns.map(|column| modulus.multiply(take(&mut sums, column), scale)),
            );
            stage.advance(1);
        }
        Ok(Some(Self { modulus, dense_from, lower, upper, inverse_pivots, _memory: memory }))
    }

    /// Sets `unknowns` to the solution modulo the prime for this right-hand side.
    pub(super) fn solve(&self, side: &[i128], unknowns: &mut [i64]) {
        let modulus = self.modulus;
        for (row, (&side, &inverse)) in side.iter().zip(&self.inverse_pivots).enumerate() {
            let (scattered, run) = self.lower.row(row);
            let known = gather(scattered, unknowns) + dot(run, &unknowns[self.dense_from..]);
            unknowns[row] = modulus.reduce(wide(modulus.reduce(side), inverse) + known);
        }
        let r = modulus.times_r(1);
        for row in (0..unknowns.len()).rev() {
            let (scattered, run) = self.upper.row(row);
            // Backward within the row too, so that memory is read in one direction.
            let known = gather(scattered.iter().rev(), unknowns) + dot(run, &unknowns[row + 1..]);
            unknowns[row] = modulus.reduce(wide(unknowns[row], r) + known);
        }
    }
}

#[inline]
fn scatter(sums: &mut [i128], quads: &[Quad], by: i64) {
    for quad in quads {
        for (column, value) in quad.entries() {
            sums[column] += wide(by, value);
        }
    }
}
