//! Dixon's method: factor an integer system once modulo a prime `p`, find the solution's digits in
//! base `p` one after another, and stop when they prove which fractions are wanted.

mod digits;
mod factors;
mod modulus;
mod proof;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use digits::{DigitMatrix, History, Radix};
use factors::{Factors, Shape};
use modulus::Modulus;
pub(super) use proof::{Bounds, Solution};

use super::schedule::Schedule;
use crate::error::Error;
use crate::limits::{Meter, Stage};
use crate::number::cost;

/// Distinct columns, and their entries.
pub(super) type SparseRow = Vec<(u32, IBig)>;

/// Lifting does this many times the work of a failed proof before it tries another.
const LIFTING_PER_PROOF: u64 = 8;

/// What is asked of a system `A`.
pub(super) struct Query<'a> {
    /// One right-hand side `b` for each lane: `A x₀ = b₀`, and `A x₁ = b₁ + coupling ∘ x₀`.
    pub(super) sides: &'a [Vec<UBig>],
    pub(super) coupling: &'a [UBig],
    /// The sums of unknowns that are wanted, in every lane. None may be negative.
    pub(super) readouts: &'a [SparseRow],
    pub(super) bounds: Bounds,
}

/// A factored system, none of whose leading minors may be 0 in the schedule's order.
pub(super) struct Lifter<'m> {
    modulus: Modulus,
    radix: Radix,
    /// The rows in the order of elimination.
    order: Vec<u32>,
    matrix: DigitMatrix<'m>,
    coupling: DigitMatrix<'m>,
    readouts: DigitMatrix<'m>,
    factors: Factors<'m>,
    solving_work: u64,
    meter: &'m Meter,
}

/// One right-hand side, part of the way through.
struct Lane<'m> {
    /// The rows that have a right-hand side, and its digits.
    side: Vec<(usize, Vec<i64>)>,
    /// What the digits so far leave of the right-hand side, in units of the next digit.
    residual: Vec<i128>,
    unknowns: Vec<i64>,
    history: History<'m>,
    readout_carries: Vec<i128>,
    readout_digits: Vec<Vec<i64>>,
}

impl<'m> Lifter<'m> {
    /// Factors the system for queries that differ from this one only in their sides and bounds.
    pub(super) fn new(
        equations: &[SparseRow],
        schedule: &Schedule<'_>,
        query: &Query<'_>,
        meter: &'m Meter,
    ) -> Result<Self, Error> {
        let solving_work = factors::entries(schedule) + 30 * equations.len() as u64;
        let least_digits = (query.bounds.least_bits() / 62 * query.sides.len()) as u64;
        meter.foresee(
            factors::factoring_work(schedule)
                .saturating_add(least_digits.saturating_mul(solving_work)),
        )?;

        let order: Vec<u32> = schedule
            .pivots
            .iter()
            .map(|pivot| pivot.row)
            .chain(schedule.dense.iter().copied())
            .collect();
        let mut place_of = vec![0; order.len()];
        for (place, &row) in (0..).zip(&order) {
            place_of[row as usize] = place;
        }
        let coupled = if query.sides.len() > 1 { &order[..] } else { &[] };
        let coupling: Vec<SparseRow> = coupled
            .iter()
            .map(|&row| vec![(row, query.coupling[row as usize].clone().into())])
            .collect();
        let shape = Shape::new(schedule, &place_of);
        let terms =
            most_terms(equations.iter().chain(query.readouts)) + most_terms(coupling.iter());

        // A pivot is a ratio of minors, and only the few primes that divide one make it vanish.
        for modulus in Modulus::candidates(terms.max(order.len() as u64)) {
            let mut radix = Radix::new(modulus.prime);
            let matrix = DigitMatrix::new(
                order.iter().map(|&row| &equations[row as usize]),
                &place_of,
                &mut radix,
                meter,
            )?;
            if let Some(factors) = Factors::new(&matrix, &shape, modulus, meter)? {
                let coupling = DigitMatrix::new(coupling.iter(), &place_of, &mut radix, meter)?;
                let readouts =
                    DigitMatrix::new(query.readouts.iter(), &place_of, &mut radix, meter)?;
                return Ok(Self {
                    modulus,
                    radix,
                    order,
                    matrix,
                    coupling,
                    readouts,
                    factors,
                    solving_work,
                    meter,
                });
            }
        }
        unreachable!("no minor is a multiple of every word-sized prime")
    }

    /// The readouts of lane 0, then those of lane 1.
    pub(super) fn solve(&mut self, query: &Query<'_>) -> Result<Solution, Error> {
        let meter = self.meter;
        let digits_for = |bits: usize| bits.div_ceil(self.modulus.prime.ilog2() as usize);
        let least =
            (query.bounds.least_bits() + 1).div_ceil(self.modulus.prime.ilog2() as usize + 1);
        let sure = digits_for(query.bounds.sure_bits());
        let work = query.sides.len() as u64
            * (self.solving_work
                + self.matrix.work()
                + self.coupling.work()
                + self.readouts.work());
        meter.foresee(work.saturating_mul(least as u64))?;
        let stage = meter.enter(Stage::Lifting, Some(sure as u64))?;
        let values = (query.sides.len() * query.readouts.len()) as u64;
        let mut memory = meter.hold(0)?;
        let mut lanes = Vec::new();
        for side in query.sides {
            memory
                .add(side.iter().map(|number| 24 + 3 * cost::bytes(cost::words(number))).sum())?;
            lanes.push(self.lane(side, query.readouts.len())?);
        }

        let (mut place, mut goal) = (0, least + 1);
        loop {
            memory.add(((values + 8) * 24).saturating_mul((goal - place) as u64))?;
            for place in place..goal {
                meter.spend(work)?;
                self.next_digits(&mut lanes, place);
                stage.advance(1);
            }
            place = goal;
            let (before, modulus) = (meter.work(), self.radix.power(place));
            let residues = lanes
                .iter()
                .flat_map(|lane| &lane.readout_digits)
                .map(|digits| self.radix.join(digits, meter));
            if let Some(solution) = proof::prove(residues, &modulus, query.bounds, meter)? {
                return Ok(solution);
            }
            let pause = (LIFTING_PER_PROOF * (meter.work() - before) / work) as usize;
            let to_sure = query.bounds.sure_bits().saturating_sub(modulus.bit_len())
                / self.modulus.prime.ilog2() as usize;
            goal += pause.max(place / 32).min(to_sure) + 1;
        }
    }

    fn lane(&mut self, side: &[UBig], readouts: usize) -> Result<Lane<'m>, Error> {
        let size = self.order.len();
        let depth = self.matrix.depth().max(self.coupling.depth()).max(self.readouts.depth());
        let mut digits = Vec::new();
        for (place, &row) in
            self.order.iter().enumerate().filter(|&(_, &row)| !side[row as usize].is_zero())
        {
            digits.push((place, self.radix.split(&side[row as usize], self.meter)?));
        }
        Ok(Lane {
            side: digits,
            residual: vec![0; size],
            unknowns: vec![0; size],
            history: History::new(size, depth, self.meter)?,
            readout_carries: vec![0; readouts],
            readout_digits: vec![Vec::new(); readouts],
        })
    }

    fn next_digits(&self, lanes: &mut [Lane<'_>], place: usize) {
        if let Some((first, rest)) = lanes.split_first_mut() {
            self.next_digit(first, place);
            if let [second] = rest {
                add_products(&mut second.residual, &self.coupling, &first.unknowns, &first.history);
                self.next_digit(second, place);
            }
        }
        for lane in lanes {
            lane.history.record(&lane.unknowns);
        }
    }

    fn next_digit(&self, lane: &mut Lane<'_>, place: usize) {
        let modulus = self.modulus;
        for (row, digits) in &lane.side {
            lane.residual[*row] += i128::from(digits.get(place).copied().unwrap_or(0));
        }
        for (row, product) in self.matrix.past_products(&lane.history) {
            lane.residual[row] -= product;
        }
        self.factors.solve(&lane.residual, &mut lane.unknowns);
        for (residual, product) in
            lane.residual.iter_mut().zip(self.matrix.present_products(&lane.unknowns))
        {
            debug_assert_eq!((*residual - product) % i128::from(modulus.prime), 0);
            *residual = modulus.divide(*residual - product);
        }
        add_products(&mut lane.readout_carries, &self.readouts, &lane.unknowns, &lane.history);
        for (carry, digits) in lane.readout_carries.iter_mut().zip(&mut lane.readout_digits) {
            let digit = modulus.remainder(*carry);
            *carry = modulus.divide(*carry - i128::from(digit));
            digits.push(digit);
        }
    }
}

fn add_products(
    sums: &mut [i128],
    matrix: &DigitMatrix<'_>,
    unknowns: &[i64],
    history: &History<'_>,
) {
    for (sum, product) in sums.iter_mut().zip(matrix.present_products(unknowns)) {
        *sum += product;
    }
    for (row, product) in matrix.past_products(history) {
        sums[row] += product;
    }
}

/// The most digits in any row, for every prime that has 32 bits or more.
fn most_terms<'r>(rows: impl Iterator<Item = &'r SparseRow>) -> u64 {
    let digits = |(_, entry): &(u32, IBig)| 2 * cost::words(&entry.unsigned_abs());
    rows.map(|row| row.iter().map(digits).sum()).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Limits;

    #[test]
    fn a_pivot_that_vanishes_takes_another_prime() {
        let meter = Meter::new(&Limits::default());
        let primes: Vec<i64> =
            Modulus::candidates(8).take(3).map(|modulus| modulus.prime).collect();
        let pivot = UBig::from(primes[0] as u64) * primes[1] as u64;
        let equations = [
            vec![(0, pivot.clone().into()), (1, IBig::NEG_ONE)],
            vec![(0, IBig::NEG_ONE), (1, 2.into())],
        ];
        let query = Query {
            sides: &[vec![UBig::ONE, UBig::ZERO]],
            coupling: &[],
            readouts: &[vec![(1, IBig::ONE)]],
            bounds: Bounds::new(&[&UBig::ONE], &[&(&pivot * 2u8)]),
        };
        let schedule = Schedule::all_dense(2, &meter).unwrap();
        let mut lifter = Lifter::new(&equations, &schedule, &query, &meter).unwrap();
        assert_eq!(lifter.modulus.prime, primes[2]);
        let solution = lifter.solve(&query).unwrap();
        assert_eq!(
            (solution.numerators, solution.denominator),
            (vec![UBig::ONE], pivot * 2u8 - 1u8)
        );
    }

    #[test]
    fn reduction_is_right_at_the_extremes() {
        for modulus in [0, 1 << 30].map(|terms| Modulus::candidates(terms).next().unwrap()) {
            let prime = i128::from(modulus.prime);
            for sum in [
                0,
                1,
                -1,
                prime,
                -prime,
                prime << 64,
                -(prime << 64),
                1 << 64,
                -(1 << 64),
                1 << 126,
                -(1 << 126),
            ] {
                assert_eq!(i128::from(modulus.remainder(sum)), sum.rem_euclid(prime), "{sum}");
            }
        }
    }
}
