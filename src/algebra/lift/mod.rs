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

/// This many values mostly have the whole denominator between them.
const SAMPLE: usize = 8;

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

impl Lane<'_> {
    /// Whether all digits from this place on are 0. If so, the digits so far are a whole-number
    /// solution: the residual, which is exact, has substituted them into every equation.
    fn is_spent(&self, place: usize) -> bool {
        self.residual.iter().chain(&self.readout_carries).all(|&left| left == 0)
            && self.side.iter().all(|(_, digits)| digits.len() <= place)
            && self.history.is_blank()
    }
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
        for modulus in Modulus::candidates(terms.max(shape.longest_sum())) {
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
        let values = query.sides.len() * query.readouts.len();
        let length = query.bounds.sure_bits() as u64 / 64;
        let proving = (values.saturating_sub(SAMPLE) as u64)
            .saturating_mul(3 * cost::product(length, length));
        if proving < length.saturating_mul(self.work_per_digit(query)) {
            return self.lift(query, values);
        }
        // Each value costs a long multiplication by the denominator. For this many it is cheaper to
        // learn the denominator from a few, and to lift again with the sides multiplied by it.
        let scale = self.lift(query, SAMPLE)?.denominator;
        let _memory = self.meter.hold(
            query.sides.iter().flatten().filter(|number| !number.is_zero()).count() as u64
                * cost::bytes(length),
        )?;
        let sides: Vec<Vec<UBig>> = query
            .sides
            .iter()
            .map(|side| side.iter().map(|number| number * &scale).collect())
            .collect();
        let scaled = self
            .lift(&Query { sides: &sides, bounds: query.bounds.times(&scale), ..*query }, values)?;
        Ok(Solution { denominator: scaled.denominator * scale, ..scaled })
    }

    fn work_per_digit(&self, query: &Query<'_>) -> u64 {
        query.sides.len() as u64
            * (self.solving_work + self.matrix.work() + self.coupling.work() + self.readouts.work())
    }

    /// Finds the first `values` of the readouts.
    fn lift(&mut self, query: &Query<'_>, values: usize) -> Result<Solution, Error> {
        let (meter, work) = (self.meter, self.work_per_digit(query));
        let digit_bits = self.modulus.prime.ilog2() as usize;
        let mut goal = query.bounds.least_bits() / (digit_bits + 1) + 2;
        meter.foresee(work.saturating_mul(goal as u64))?;
        let stage = meter
            .enter(Stage::Lifting, Some((query.bounds.sure_bits() / digit_bits + 2) as u64))?;
        let mut memory = meter.hold(
            query.sides.iter().flatten().map(|number| 3 * cost::bytes(cost::words(number))).sum(),
        )?;
        let mut lanes = query
            .sides
            .iter()
            .map(|side| self.lane(side, query.readouts.len()))
            .collect::<Result<Vec<_>, _>>()?;
        let bytes_per_digit = 24 * (lanes.len() * query.readouts.len() + 8) as u64;

        let mut place = 0;
        loop {
            memory.add(bytes_per_digit.saturating_mul((goal - place) as u64))?;
            let mut exact = false;
            while place < goal && !exact {
                meter.spend(work)?;
                self.next_digits(&mut lanes, place);
                place += 1;
                exact = lanes.iter().all(|lane| lane.is_spent(place));
                stage.advance(1);
            }
            let (before, modulus) = (meter.work(), self.radix.power(place));
            let digits = lanes.iter().flat_map(|lane| &lane.readout_digits).take(values);
            let residues = digits.map(|digits| self.radix.join(digits, meter));
            if exact {
                return Ok(Solution {
                    numerators: residues.collect::<Result<_, _>>()?,
                    denominator: UBig::ONE,
                });
            }
            if let Some(solution) = proof::prove(residues, &modulus, query.bounds, meter)? {
                return Ok(solution);
            }
            let pause = (LIFTING_PER_PROOF * (meter.work() - before) / work) as usize;
            let to_sure = query.bounds.sure_bits().saturating_sub(modulus.bit_len()) / digit_bits;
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
        for (row, residual) in lane.residual.iter_mut().enumerate() {
            let left = *residual - self.matrix.present_product(row, &lane.unknowns);
            debug_assert_eq!(left % i128::from(modulus.prime), 0);
            *residual = modulus.divide(left);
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
    for (row, sum) in sums.iter_mut().enumerate() {
        *sum += matrix.present_product(row, unknowns);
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
