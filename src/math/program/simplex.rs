//! Small matrix games by the simplex method, in floats or exactly.
//!
//! With every entry made positive, the columns' best mix is in proportion to the `y` of largest sum for
//! which `matrix · y ≤ 1`. Of several, it takes one that does best against rows picked at random, so that it
//! plays no column that another is as good as and sometimes better.

use std::cmp::Ordering;
use std::ops::{Add, Neg};

use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::math::number::float::Scaled;
use crate::math::number::{Int, cost, dot};

/// The rows seek the most, and the columns the least.
pub(crate) struct MatrixGame<'a> {
    /// Row by row.
    pub(crate) entries: &'a [Int],
    pub(crate) columns: usize,
}

/// The weights of the rows, and of the columns.
pub(crate) type Mixes = [Vec<Int>; 2];

impl MatrixGame<'_> {
    pub(crate) fn solve(&self, meter: &Meter) -> Result<Option<Mixes>, Error> {
        let (least, range) = self.range();
        let (rows, columns) = (self.entries.len() / self.columns, self.columns);
        let words = range.words() * rows.min(columns) as u64;
        let _memory = meter.hold(((rows + 2) * (columns + 2)) as u64 * 2 * cost::bytes(words))?;
        let below = least - 1u8;
        let entries = self.entries.iter().map(|entry| entry - &below).collect();
        let work = 40 + cost::product(words, words);
        mixes(&Table { entries, columns, ceiling: range + 2u8, noise: 0.0, work }, meter)
    }

    /// Nothing is proved of these. Entries that are within `noise` of each other may pass for equal.
    pub(crate) fn guess(&self, noise: &Int, meter: &Meter) -> Result<Option<Mixes>, Error> {
        const UNIT: f64 = 1.0 / f64::EPSILON;
        let (least, range) = self.range();
        let range = Scaled::from(&range.max(Int::ONE));
        let entry = |entry| 1.0 + Scaled::from(&(entry - least)).over(range).to_f64();
        let noise = Scaled::from(noise).over(range).to_f64().clamp(1e-14, 1e-9);
        let entries = self.entries.iter().map(entry).collect();
        let found =
            mixes(&Table { entries, columns: self.columns, ceiling: 3.0, noise, work: 2 }, meter)?;
        let whole = |mix: Vec<f64>| {
            let total: f64 = mix.iter().sum();
            let share = |weight: f64| if weight > noise * total { weight / total } else { 0.0 };
            mix.into_iter().map(|weight| Int::from((share(weight) * UNIT).round() as u64)).collect()
        };
        Ok(found.map(|mixes| mixes.map(whole)))
    }

    /// What each mix makes sure of, as a numerator and a denominator. The game's value lies between.
    /// `None` unless they are mixes, and that differs by the tolerance at most.
    pub(crate) fn proved(
        &self,
        [rows, columns]: &Mixes,
        tolerance: &Int,
    ) -> Option<[(Int, Int); 2]> {
        let against = |mix: &[Int], first: usize, stride: usize| {
            let terms = mix.iter().zip(self.entries[first..].iter().step_by(stride));
            dot(terms
                .filter(|(weight, _)| !weight.is_zero())
                .map(|(weight, entry)| (weight.into(), entry)))
        };
        let low = (0..columns.len()).map(|column| against(rows, column, self.columns)).min();
        let high = (0..rows.len()).map(|row| against(columns, row * self.columns, 1)).max();
        let [low, high]: [(Int, Int); 2] =
            [(low?, rows.iter().sum()), (high?, columns.iter().sum())];
        let totals = &low.1 * &high.1;
        let are_mixes = !totals.is_zero() && !rows.iter().chain(columns).any(Int::is_negative);
        let is_near = &high.0 * &low.1 - &low.0 * &high.1 <= tolerance * totals;
        (are_mixes && is_near).then_some([low, high])
    }

    /// The least entry, and how much more the largest is.
    fn range(&self) -> (&Int, Int) {
        let least = self.entries.iter().fold(&self.entries[0], Ord::min);
        (least, self.entries.iter().fold(least, Ord::max) - least)
    }
}

/// The value of a game in floats, of which nothing is proved. `None` if they fail.
pub(crate) fn rough_value(
    entries: &[f64],
    columns: usize,
    meter: &Meter,
) -> Result<Option<f64>, Error> {
    let least = |a: f64, b: f64| if a < b { a } else { b };
    let most = |a: f64, b: f64| if a > b { a } else { b };
    let of_rows = entries.chunks(columns).map(|row| row.iter().copied().fold(f64::MAX, least));
    let of_column = |first| entries[first..].iter().step_by(columns).copied().fold(f64::MIN, most);
    let (low, high) =
        (of_rows.fold(f64::MIN, most), (0..columns).map(of_column).fold(f64::MAX, least));
    if !entries.iter().all(|entry| entry.is_finite()) {
        return Ok(None);
    } else if low >= high {
        return Ok(Some(low));
    }
    let floor = entries.iter().copied().fold(low, least);
    let range = entries.iter().copied().fold(high, most) - floor;
    let entries = entries.iter().map(|entry| 1.0 + (entry - floor) / range).collect();
    let table = Table { entries, columns, ceiling: 3.0, noise: 1e-14, work: 2 };
    Ok(Tableau::solved(&table, meter)?.map(|solved| {
        let value = solved.determinant / solved.cell(solved.rows, columns);
        least(most(floor + (value - 1.0) * range, low), high)
    }))
}

trait Entry:
    Clone + PartialOrd + From<i8> + Neg<Output = Self> + for<'a> Add<&'a Self, Output = Self>
{
    /// `(a b - c d) / divisor`, which is exact for integers.
    fn cross(factors: [&Self; 4], divisor: &Self) -> Self;

    /// Its sign, where this share of `unit` counts as nothing.
    fn sign(&self, noise: f64, unit: &Self) -> Ordering;
}

impl Entry for Int {
    fn cross([a, b, c, d]: [&Self; 4], divisor: &Self) -> Self {
        (a * b - c * d) / divisor
    }

    fn sign(&self, _: f64, _: &Self) -> Ordering {
        self.cmp(&Self::ZERO)
    }
}

impl Entry for f64 {
    fn cross([a, b, c, d]: [&Self; 4], divisor: &Self) -> Self {
        (a * b - c * d) / divisor
    }

    fn sign(&self, noise: f64, unit: &Self) -> Ordering {
        if self.abs() > noise * unit { self.total_cmp(&0.0) } else { Ordering::Equal }
    }
}

/// A game whose entries are positive, and below a ceiling.
struct Table<T> {
    entries: Vec<T>,
    columns: usize,
    ceiling: T,
    noise: f64,
    /// Of one entry in one pivot.
    work: u64,
}

/// `None` if rounding keeps the method from ending.
fn mixes<T: Entry>(table: &Table<T>, meter: &Meter) -> Result<Option<[Vec<T>; 2]>, Error> {
    let Some(solved) = Tableau::solved(table, meter)? else { return Ok(None) };
    if !solved.is_degenerate() {
        return Ok(Some([solved.row_weights(), solved.column_weights()]));
    }
    // The rows may have several best mixes too.
    let Table { entries, columns, ceiling, .. } = table;
    let turned = (0..*columns).flat_map(|column| entries[column..].iter().step_by(*columns));
    let turned = Table {
        entries: turned.map(|entry| -entry.clone() + ceiling).collect(),
        columns: entries.len() / columns,
        ceiling: ceiling.clone(),
        ..*table
    };
    Ok(Tableau::solved(&turned, meter)?
        .map(|rows| [rows.column_weights(), solved.column_weights()]))
}

/// All its cells are over one determinant. Its last column has the right-hand sides, and its last two
/// rows have the objectives, in which a negative cell is a gain.
struct Tableau<T> {
    cells: Vec<T>,
    rows: usize,
    columns: usize,
    determinant: T,
    /// The variable of each column, and then of each row. The game's columns come before the slacks.
    variables: Vec<usize>,
    noise: f64,
}

impl<T: Entry> Tableau<T> {
    fn solved(table: &Table<T>, meter: &Meter) -> Result<Option<Self>, Error> {
        let (columns, rows) = (table.columns, table.entries.len() / table.columns);
        let mut cells = Vec::with_capacity((rows + 2) * (columns + 1));
        for row in table.entries.chunks(columns) {
            cells.extend(row.iter().cloned().chain([1.into()]));
        }
        let sum = |column: usize| {
            table.entries[column..]
                .iter()
                .step_by(columns)
                .fold(T::from(0), |sum, entry| sum + entry)
        };
        cells.extend((0..columns).map(|_| T::from(-1)).chain([0.into()]));
        cells.extend((0..columns).map(sum).chain([0.into()]));
        let variables = (0..columns + rows).collect();
        let mut tableau =
            Self { cells, rows, columns, determinant: 1.into(), variables, noise: table.noise };
        for pivots in 0.. {
            let Some(column) = tableau.entering(pivots > 2 * (rows + columns)) else { break };
            let is_lost = table.noise > 0.0 && pivots > 20 * (rows + columns);
            let Some(row) = tableau.leaving(column).filter(|_| !is_lost) else { return Ok(None) };
            meter.spend(table.work * tableau.cells.len() as u64)?;
            tableau.pivot(row, column);
        }
        Ok(Some(tableau))
    }

    fn cell(&self, row: usize, column: usize) -> &T {
        &self.cells[row * (self.columns + 1) + column]
    }

    fn sign(&self, row: usize, column: usize) -> Ordering {
        self.cell(row, column).sign(self.noise, &self.determinant)
    }

    /// A column that gains in the first objective, or else only in the second. Bland's rule is slower
    /// than the largest gain, but never goes round in a circle.
    fn entering(&self, by_bland: bool) -> Option<usize> {
        let gains = |&column: &usize| {
            self.sign(self.rows, column).then(self.sign(self.rows + 1, column)).is_lt()
        };
        let gaining = (0..self.columns).filter(gains);
        if by_bland {
            return gaining.min_by_key(|&column| self.variables[column]);
        }
        let gain = |column| (self.cell(self.rows, column), self.cell(self.rows + 1, column));
        gaining.reduce(|best, column| if gain(column) < gain(best) { column } else { best })
    }

    fn leaving(&self, column: usize) -> Option<usize> {
        let (side, one) = (self.columns, T::from(1));
        let order = |&a: &usize, &b: &usize| {
            let cells = [
                self.cell(a, side),
                self.cell(b, column),
                self.cell(b, side),
                self.cell(a, column),
            ];
            let by_ratio = T::cross(cells, &one).sign(0.0, &one);
            by_ratio.then(self.variables[side + a].cmp(&self.variables[side + b]))
        };
        (0..self.rows).filter(|&row| self.sign(row, column).is_gt()).min_by(order)
    }

    fn pivot(&mut self, row: usize, column: usize) {
        let width = self.columns + 1;
        let (above, rest) = self.cells.split_at_mut(row * width);
        let (top, below) = rest.split_at_mut(width);
        for other in above.chunks_mut(width).chain(below.chunks_mut(width)) {
            let factor = other[column].clone();
            for (cell, own) in other.iter_mut().zip(&*top) {
                *cell = T::cross([cell, &top[column], &factor, own], &self.determinant);
            }
            other[column] = -factor;
        }
        std::mem::swap(&mut top[column], &mut self.determinant);
        self.variables.swap(column, self.columns + row);
    }

    fn is_degenerate(&self) -> bool {
        (0..self.rows).any(|row| self.sign(row, self.columns).is_eq())
    }

    fn column_weights(&self) -> Vec<T> {
        let mut weights = vec![T::from(0); self.columns];
        for (row, &variable) in self.variables[self.columns..].iter().enumerate() {
            if let Some(weight) = weights.get_mut(variable) {
                weight.clone_from(self.cell(row, self.columns));
            }
        }
        weights
    }

    fn row_weights(&self) -> Vec<T> {
        let mut weights = vec![T::from(0); self.rows];
        for (column, variable) in self.variables[..self.columns].iter().enumerate() {
            if let Some(row) = variable.checked_sub(self.columns) {
                weights[row].clone_from(self.cell(self.rows, column));
            }
        }
        weights
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In this matrix each side takes its first option 1 time in 4, for a value of 30.
    #[test]
    fn only_mixes_that_nearly_meet_are_proved() {
        let game = MatrixGame { entries: &[120, 0, 0, 40].map(Int::from), columns: 2 };
        let proved = |mixes: [[i8; 2]; 2], tolerance: u8| {
            game.proved(&mixes.map(|mix| mix.map(Int::from).into()), &tolerance.into())
        };
        let ends = |ends: [(u8, u8); 2]| Some(ends.map(|(sum, total)| (sum.into(), total.into())));
        assert_eq!(proved([[1, 3], [2, 6]], 0), ends([(120, 4), (240, 8)]));
        // These make sure of 24 and 40.
        assert_eq!(proved([[1, 4], [1, 2]], 16), ends([(120, 5), (120, 3)]));
        assert_eq!(proved([[1, 4], [1, 2]], 15), None);
        for wrong in [[0, 0], [-1, -3], [-1, 9]] {
            assert_eq!(
                [[wrong, [1, 3]], [[1, 3], wrong]].map(|both| proved(both, 255)),
                [None, None]
            );
        }
    }
}
