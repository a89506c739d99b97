//! Small dense systems whose solutions are chances: the face that games' shortcuts see.

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

use super::lift::{Bounds, Equations, Lifter, Solution};
use super::schedule::Schedule;
use crate::error::Error;
use crate::limits::Meter;
use crate::number::cost::{self, words};
use crate::number::{Fraction, product, reduce_all};

/// Up to this many equations, elimination beats lifting (the `overlaps` benchmarks).
const MOST_TO_ELIMINATE: usize = 12;

/// Solves `matrix · x = side`, and returns the sum of `x` over each group of unknowns.
///
/// No leading minor of the matrix may be 0, and each sum must lie from 0 to 1.
pub(crate) fn solve_dense(
    matrix: Vec<Vec<IBig>>,
    side: Vec<UBig>,
    groups: &[Vec<u32>],
    meter: &Meter,
) -> Result<Vec<Fraction>, Error> {
    let solve = if matrix.len() <= MOST_TO_ELIMINATE { by_elimination } else { by_lifting };
    let Solution { numerators, denominator } = solve(matrix, side, groups, meter)?;
    reduce_all(numerators, &denominator, meter)
}

/// Bareiss's method: every entry stays a minor of the matrix, so each division is exact.
pub(super) fn by_elimination(
    mut matrix: Vec<Vec<IBig>>,
    side: Vec<UBig>,
    groups: &[Vec<u32>],
    meter: &Meter,
) -> Result<Solution, Error> {
    let size = matrix.len();
    let length = |entry: &IBig| words(&entry.unsigned_abs());
    let longest: u64 = matrix.iter().filter_map(|row| row.iter().map(length).max()).sum();
    let _memory = meter.hold((size * (size + 1)) as u64 * cost::bytes(longest))?;
    matrix.iter_mut().zip(side).for_each(|(row, side)| row.push(side.into()));
    let mut determinant = IBig::ONE;
    for pivot in 0..size {
        let (done, below) = matrix.split_at_mut(pivot + 1);
        let above = &done[pivot];
        let work = 5 * cost::product(length(&above[pivot]), length(&above[pivot]));
        for row in below {
            for column in pivot + 1..=size {
                meter.spend(work)?;
                row[column] =
                    (&row[column] * &above[pivot] - &row[pivot] * &above[column]) / &determinant;
            }
        }
        determinant.clone_from(&above[pivot]);
    }
    let mut unknowns = vec![IBig::ZERO; size];
    for (pivot, row) in matrix.iter().enumerate().rev() {
        meter
            .spend((size + 3) as u64 * cost::product(length(&determinant), length(&row[pivot])))?;
        let known: IBig = (pivot + 1..size).map(|column| &row[column] * &unknowns[column]).sum();
        unknowns[pivot] = (&determinant * &row[size] - known) / &row[pivot];
    }
    let sum = |group: &Vec<u32>| {
        group.iter().map(|&i| &unknowns[i as usize]).sum::<IBig>().unsigned_abs()
    };
    Ok(Solution {
        numerators: groups.iter().map(sum).collect(),
        denominator: determinant.unsigned_abs(),
    })
}

pub(super) fn by_lifting(
    matrix: Vec<Vec<IBig>>,
    side: Vec<UBig>,
    groups: &[Vec<u32>],
    meter: &Meter,
) -> Result<Solution, Error> {
    // A determinant is at most the product of its rows' absolute sums.
    let sums: Vec<UBig> =
        matrix.iter().map(|row| row.iter().map(UnsignedAbs::unsigned_abs).sum()).collect();
    let bound = product(&sums, meter)?;
    let nonzero = |row: Vec<IBig>| (0..).zip(row).filter(|(_, entry)| !entry.is_zero()).collect();
    let sum = |group: &Vec<u32>| group.iter().map(|&i| (i, IBig::ONE)).collect();
    let schedule = Schedule::all_dense(matrix.len(), meter)?;
    let equations = Equations {
        matrix: matrix.into_iter().map(nonzero).collect(),
        coupling: Vec::new(),
        readouts: groups.iter().map(sum).collect(),
    };
    Lifter::new(&equations, &schedule, Bounds::new(&[&bound], &[&bound]), meter)?.solve(&[side])
}
