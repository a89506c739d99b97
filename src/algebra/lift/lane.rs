//! The digits of one right-hand side's solution, found one after another.

use dashu_int::UBig;

use super::digits::{DigitMatrix, History, Radix};
use super::system::System;
use crate::error::Error;
use crate::limits::{Held, Meter};
use crate::number::cost;

pub(super) struct Lane {
    /// The rows that have a right-hand side, and its digits.
    side: Vec<(usize, Vec<i64>)>,
    /// What the digits so far leave of the right-hand side, in units of the next digit.
    residual: Vec<i128>,
    /// Each unknown's latest digit.
    unknowns: Vec<i64>,
    history: History,
    readout_carries: Vec<i128>,
    pub(super) readout_digits: Vec<Vec<i64>>,
    _memory: Held,
}

impl<'m> Lane {
    pub(super) fn new(
        system: &System,
        side: &[UBig],
        radix: &mut Radix,
        meter: &'m Meter,
    ) -> Result<Self, Error> {
        let System { order, matrix, coupling, readouts, .. } = system;
        let memory =
            meter.hold(side.iter().map(|number| 3 * cost::bytes(cost::words(number))).sum())?;
        let mut digits = Vec::new();
        for (place, number) in order.iter().map(|&row| &side[row as usize]).enumerate() {
            if !number.is_zero() {
                digits.push((place, radix.split(number, meter)?));
            }
        }
        let depth = matrix.depth().max(coupling.depth()).max(readouts.depth());
        Ok(Self {
            side: digits,
            residual: vec![0; order.len()],
            unknowns: vec![0; order.len()],
            history: History::new(order.len(), depth, meter)?,
            readout_carries: vec![0; readouts.rows()],
            readout_digits: vec![Vec::new(); readouts.rows()],
            _memory: memory,
        })
    }

    /// Finds the digit in this place, in one lane or two.
    pub(super) fn advance(lanes: &mut [Self], system: &System, place: usize) {
        lanes[0].next_digit(system, place);
        if let [first, second] = lanes {
            add_products(&mut second.residual, &system.coupling, &first.unknowns, &first.history);
            second.next_digit(system, place);
        }
        for lane in lanes {
            lane.history.record(&lane.unknowns);
        }
    }

    fn next_digit(&mut self, system: &System, place: usize) {
        let modulus = system.modulus;
        for (row, digits) in &self.side {
            self.residual[*row] += i128::from(digits.get(place).copied().unwrap_or(0));
        }
        for (row, product) in system.matrix.past_products(&self.history) {
            self.residual[row] -= product;
        }
        system.factors.solve(&self.residual, &mut self.unknowns);
        for (row, residual) in self.residual.iter_mut().enumerate() {
            let left = *residual - system.matrix.present_product(row, &self.unknowns);
            debug_assert_eq!(left % i128::from(modulus.prime), 0);
            *residual = modulus.divide(left);
        }
        add_products(&mut self.readout_carries, &system.readouts, &self.unknowns, &self.history);
        for (carry, digits) in self.readout_carries.iter_mut().zip(&mut self.readout_digits) {
            let digit = modulus.remainder(*carry);
            *carry = modulus.divide(*carry - i128::from(digit));
            digits.push(digit);
        }
    }

    /// Whether all digits from this place on are 0. If so, the digits so far are a whole-number
    /// solution: the residual, which is exact, has substituted them into every equation.
    pub(super) fn is_spent(&self, place: usize) -> bool {
        self.residual.iter().chain(&self.readout_carries).all(|&left| left == 0)
            && self.side.iter().all(|(_, digits)| digits.len() <= place)
            && self.history.is_blank()
    }
}

fn add_products(sums: &mut [i128], matrix: &DigitMatrix, unknowns: &[i64], history: &History) {
    for (row, sum) in sums.iter_mut().enumerate() {
        *sum += matrix.present_product(row, unknowns);
    }
    for (row, product) in matrix.past_products(history) {
        sums[row] += product;
    }
}
