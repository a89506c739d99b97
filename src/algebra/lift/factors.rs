//! Sparse LU factors modulo the prime, and solving with them.

use super::digits::DigitMatrix;
use super::modulus::{Modulus, dot, gather, wide};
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
    pub(super) fn new(schedule: &Schedule<'_>, place_of: &[u32]) -> Self {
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
}

/// Rows that have some scattered entries, and then a run of adjacent ones.
#[derive(Default)]
struct Triangle {
    /// For each row: how many entries are scattered, and how many there are in all.
    lengths: Vec<(u32, u32)>,
    columns: Vec<u32>,
    values: Vec<i64>,
}

/// Both triangles are negated, divided by their row's pivot and multiplied by `R`, so that each
/// unknown costs one sum of products and one reduction.
pub(super) struct Factors<'m> {
    modulus: Modulus,
    dense_from: usize,
    lower: Triangle,
    upper: Triangle,
    /// `R² / pivot`.
    inverse_pivots: Vec<i64>,
    _memory: Held<'m>,
}

pub(super) fn entries(schedule: &Schedule<'_>) -> u64 {
    let sparse: usize =
        schedule.pivots.iter().map(|pivot| pivot.sources.len() + pivot.targets.len()).sum();
    sparse as u64 + (schedule.dense.len() as u64).pow(2)
}

pub(super) fn factoring_work(schedule: &Schedule<'_>) -> u64 {
    let sparse: u64 = schedule
        .pivots
        .iter()
        .map(|pivot| pivot.sources.len() as u64 * pivot.targets.len() as u64)
        .sum();
    sparse.saturating_add((schedule.dense.len() as u64).saturating_pow(3) / 3)
}

impl<'m> Factors<'m> {
    /// Factors the matrix's lowest digits, or gives `None` if a pivot vanishes modulo the prime.
    pub(super) fn new(
        matrix: &DigitMatrix<'_>,
        shape: &Shape,
        modulus: Modulus,
        meter: &'m Meter,
    ) -> Result<Option<Self>, Error> {
        let (size, dense_from) = (shape.lower.len(), shape.dense_from);
        let stage = meter.enter(Stage::Factoring, Some(size as u64))?;
        let run = (size - dense_from) as u64 * (size - dense_from).saturating_sub(1) as u64 / 2;
        let mut memory = meter.hold(64 * size as u64)?;
        let mut triangle = |rows: &[Vec<u32>]| {
            let scattered: usize = rows.iter().map(Vec::len).sum();
            memory.add(12 * scattered as u64 + 8 * run)?;
            Ok(Triangle {
                columns: rows.concat(),
                values: Vec::with_capacity(scattered + run as usize),
                ..Triangle::default()
            })
        };
        let (mut lower, mut upper) = (triangle(&shape.lower)?, triangle(&shape.upper)?);
        let mut inverse_pivots = Vec::with_capacity(size);
        let mut upper_starts = vec![0];
        let mut sums = vec![0i128; size];

        for row in 0..size {
            for (column, value) in matrix.lowest_digits(row) {
                sums[column] = value.into();
            }
            // `sums` holds the row as it is; taking an entry out divides it by `R`.
            let take = |sums: &mut [i128], column: usize| {
                modulus.reduce(std::mem::take(&mut sums[column]))
            };
            let first_lower = lower.values.len();
            for pivot in shape.lower[row].iter().map(|&pivot| pivot as usize).chain(dense_from..row)
            {
                let entry = take(&mut sums, pivot);
                let values = &upper.values[upper_starts[pivot]..upper_starts[pivot + 1]];
                meter.spend(10 + values.len() as u64)?;
                if pivot < dense_from {
                    for (&column, &value) in shape.upper[pivot].iter().zip(values) {
                        sums[column as usize] += wide(entry, value);
                    }
                } else {
                    sums[pivot + 1..]
                        .iter_mut()
                        .zip(values)
                        .for_each(|(sum, &value)| *sum += wide(entry, value));
                }
                lower.values.push(entry);
            }
            let Some(inverse) = modulus.invert(take(&mut sums, row)) else { return Ok(None) };
            let scale = -modulus.times_r(modulus.times_r(inverse));
            for value in &mut lower.values[first_lower..] {
                *value = modulus.multiply(*value, scale);
            }
            let run = if row < dense_from { 0..0 } else { row + 1..size };
            for column in shape.upper[row].iter().map(|&column| column as usize).chain(run) {
                upper.values.push(modulus.multiply(take(&mut sums, column), scale));
            }
            inverse_pivots.push(modulus.times_r(inverse));
            lower
                .lengths
                .push((shape.lower[row].len() as u32, (lower.values.len() - first_lower) as u32));
            upper.lengths.push((
                shape.upper[row].len() as u32,
                (upper.values.len() - upper_starts[row]) as u32,
            ));
            upper_starts.push(upper.values.len());
            stage.advance(1);
        }
        Ok(Some(Self { modulus, dense_from, lower, upper, inverse_pivots, _memory: memory }))
    }

    /// Sets `unknowns` to the solution modulo the prime for this right-hand side.
    pub(super) fn solve(&self, side: &[i128], unknowns: &mut [i64]) {
        let modulus = self.modulus;
        let (mut columns, mut values) = (&self.lower.columns[..], &self.lower.values[..]);
        for (row, &(scattered, all)) in self.lower.lengths.iter().enumerate() {
            let (row_columns, row_values);
            (row_columns, columns) = columns.split_at(scattered as usize);
            (row_values, values) = values.split_at(all as usize);
            let sum = wide(modulus.reduce(side[row]), self.inverse_pivots[row])
                + row_sum(row_values, row_columns, unknowns, self.dense_from);
            unknowns[row] = modulus.reduce(sum);
        }
        let r = modulus.times_r(1);
        let (mut columns, mut values) = (&self.upper.columns[..], &self.upper.values[..]);
        for (row, &(scattered, all)) in self.upper.lengths.iter().enumerate().rev() {
            let (row_columns, row_values);
            (columns, row_columns) = columns.split_at(columns.len() - scattered as usize);
            (values, row_values) = values.split_at(values.len() - all as usize);
            unknowns[row] = modulus.reduce(
                wide(unknowns[row], r) + row_sum(row_values, row_columns, unknowns, row + 1),
            );
        }
    }
}

#[inline]
fn row_sum(values: &[i64], columns: &[u32], unknowns: &[i64], run_from: usize) -> i128 {
    let (scattered, run) = values.split_at(columns.len());
    let sum = gather(scattered, columns, unknowns);
    if run.is_empty() { sum } else { sum + dot(run, &unknowns[run_from..]) }
}
