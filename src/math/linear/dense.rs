//! Small dense systems: the face that games' shortcuts see.

use super::block::{Block, Exit, Member, Oriented, Side};
use super::factor::Plan;
use super::lift::Lifter;
use crate::base::error::Error;
use crate::base::index::{Id, numbered};
use crate::base::limits::Meter;
use crate::math::number::{Fraction, Solution, Weight, reduce_all};
use crate::math::number::{Int, cost};

/// Solves `matrix · x = side`, and returns the sum of `x` over each group of unknowns.
///
/// No leading minor of the matrix may be 0, and no unknown may be in two groups.
pub(crate) fn solve_dense(
    matrix: Vec<Vec<Int>>,
    side: Vec<Int>,
    groups: &[Vec<u32>],
    meter: &Meter,
) -> Result<Vec<Fraction>, Error> {
    let solve = if matrix.len() <= meter.limits().cutoffs.dense_to_eliminate {
        by_elimination
    } else {
        by_lifting
    };
    let Solution { numerators, denominator } = solve(matrix, side, groups, meter)?;
    reduce_all(numerators, &denominator, meter)
}

/// Bareiss's method: every entry stays a minor of the matrix, so each division is exact.
pub(super) fn by_elimination(
    mut matrix: Vec<Vec<Int>>,
    side: Vec<Int>,
    groups: &[Vec<u32>],
    meter: &Meter,
) -> Result<Solution, Error> {
    let size = matrix.len();
    let longest: u64 = matrix.iter().filter_map(|row| row.iter().map(Int::words).max()).sum();
    let _memory = meter.hold((size * (size + 1)) as u64 * cost::bytes(longest))?;
    matrix.iter_mut().zip(side).for_each(|(row, side)| row.push(side));
    let mut determinant = Int::ONE;
    for pivot in 0..size {
        let (done, below) = matrix.split_at_mut(pivot + 1);
        let above = &done[pivot];
        let work = 5 * cost::product(above[pivot].words(), above[pivot].words());
        for row in below {
            for column in pivot + 1..=size {
                meter.spend(work)?;
                row[column] =
                    (&row[column] * &above[pivot] - &row[pivot] * &above[column]) / &determinant;
            }
        }
        determinant.clone_from(&above[pivot]);
    }
    let mut unknowns = vec![Int::ZERO; size];
    for (pivot, row) in matrix.iter().enumerate().rev() {
        meter.spend((size + 3) as u64 * cost::product(determinant.words(), row[pivot].words()))?;
        let known: Int = (pivot + 1..size).map(|column| &row[column] * &unknowns[column]).sum();
        unknowns[pivot] = (&determinant * &row[size] - known) / &row[pivot];
    }
    let (sign, denominator) = (determinant.sign(), determinant.abs());
    let sum = |group: &Vec<u32>| group.iter().map(|&i| &unknowns[i as usize]).sum::<Int>() * sign;
    Ok(Solution { numerators: groups.iter().map(sum).collect(), denominator })
}

pub(super) fn by_lifting(
    matrix: Vec<Vec<Int>>,
    side: Vec<Int>,
    groups: &[Vec<u32>],
    meter: &Meter,
) -> Result<Solution, Error> {
    // From the left, a block solves its transpose, and its exits add up the unknowns.
    let (size, mut block) = (matrix.len(), Block { exits: groups.len(), ..Block::new(1, meter) });
    let mut group_of = vec![None; size];
    for (group, unknowns) in numbered::<Exit, _>(groups) {
        for &unknown in unknowns {
            group_of[unknown as usize] = Some(group);
        }
    }
    for column in Member::first(size) {
        meter.spend(20 * size as u64)?;
        block.diagonal.push(matrix[column][column].clone());
        for row in
            Member::first(size).filter(|&row| row != column && !matrix[row][column].is_zero())
        {
            block.inner.push(row, (&-&matrix[row][column]).into(), &mut block.memory)?;
        }
        block.inner.close_row(&mut block.memory)?;
        block.outward[0]
            .push_row(group_of[column].map(|group| (group, Weight::ONE)), &mut block.memory)?;
    }
    drop(matrix);
    let oriented = Oriented::new(&block, Side::Left, meter)?;
    let plan = Plan::new(&oriented, Member::first(size).collect(), block.rough_bits() / 64, meter)?;
    Lifter::new(&oriented, plan, meter)?.solve(&[side], meter)
}
