//! The sweep: pours the start's chance through the graph, block by block, into the sinks.

use dashu_int::{IBig, UBig};

use super::Problem;
use super::block::{Block, Plan, Planner, choose_plan};
use super::eliminate::{OpenRow, eliminate};
use super::ledger::{Ledger, Mass, no_mass};
use super::lift::{Bounds, Lifter, Query, SparseRow};
use super::schedule::Schedule;
use crate::error::Error;
use crate::graph::{START, Slot, StateId};
use crate::limits::Stage;
use crate::number::{Fraction, Multiplier, product};

/// The chance of each sink, from this state.
pub(crate) fn chances(problem: Problem<'_>, from: StateId) -> Result<Vec<Fraction>, Error> {
    let ledger = sweep::<1>(problem, from, choose_plan)?;
    Ok(ledger.into_fractions(problem.layout.sinks())?.into_iter().map(|[chance]| chance).collect())
}

/// Sums over the plays that end, where `T` is the number of steps.
pub(crate) struct Moments {
    /// For each outcome and then the draw: its chance, and the mean of `T` times its indicator.
    pub(crate) endings: Vec<[Fraction; 2]>,
    /// The means of `T` and of `T(T + 1)/2`, if every play ends.
    pub(crate) clock: Option<[Fraction; 2]>,
}

pub(crate) fn moments(problem: Problem<'_>) -> Result<Moments, Error> {
    let Problem { layout, .. } = problem;
    let clock = (!layout.may_never_end()).then_some(problem.clock());
    let slots = (layout.sinks().start..layout.unfinished()).chain(clock);
    let mut endings = sweep::<2>(problem, START, choose_plan)?.into_fractions(slots)?;
    Ok(Moments { clock: clock.and_then(|_| endings.pop()), endings })
}

pub(super) fn sweep<const LANES: usize>(
    problem: Problem<'_>,
    from: StateId,
    planner: Planner,
) -> Result<Ledger<'_, LANES>, Error> {
    let Problem { layout, meter, .. } = problem;
    let stage = meter.enter(Stage::Solving, Some(layout.live_states().len() as u64))?;
    let ledger = Ledger::new(problem.clock() as usize + 1, layout.slot(from), meter)?;
    let mut sweep = Sweep { problem, ledger, mass: no_mass() };
    for members in layout.blocks() {
        match *members {
            [state] => sweep.pass_state(state)?,
            _ => sweep.pass_loop(members, planner)?,
        }
        stage.advance(members.len());
    }
    Ok(sweep.ledger)
}

struct Sweep<'a, const LANES: usize> {
    problem: Problem<'a>,
    ledger: Ledger<'a, LANES>,
    /// The mass in hand.
    mass: Mass<LANES>,
}

impl<'a, const LANES: usize> Sweep<'a, LANES> {
    #[inline]
    fn pass_state(&mut self, state: StateId) -> Result<(), Error> {
        let Problem { graph, layout, .. } = self.problem;
        if !self.ledger.withdraw(state, &mut self.mass)? {
            return Ok(());
        }
        // After the division, the mass is the visits to the state per unit of weight.
        let leaving = graph.leaving(state);
        self.ledger.divide(&mut self.mass, 0, &leaving)?;
        if let [chance, timed] = &mut self.mass[..] {
            let total = graph.total(state);
            timed.add_product(chance, (&total).into());
            self.ledger.divide(&mut self.mass, 1, &leaving)?;
            self.give(self.problem.clock(), (&total).into())?;
        }
        for &edge in graph.row(state).iter().filter(|edge| edge.target != state) {
            self.give(layout.slot(edge.target), graph.weight(edge))?;
        }
        Ok(())
    }

    #[inline]
    fn give(&mut self, slot: Slot, weight: Multiplier<'_>) -> Result<(), Error> {
        (0..LANES).try_for_each(|lane| self.ledger.deposit(slot, lane, &self.mass[lane], weight))
    }

    #[inline(never)]
    fn pass_loop(&mut self, members: &'a [StateId], planner: Planner) -> Result<(), Error> {
        if !members.iter().any(|&state| self.ledger.holds(state)) {
            return Ok(());
        }
        let block = Block::new(members, self.problem)?;
        let plan = planner(&block, self.problem)?;
        let exits = block.exits.len();
        let (clock, meter) = (self.problem.clock(), self.problem.meter);
        let slot = |number| {
            if number as usize == members.len() + exits { clock } else { block.slot(number) }
        };
        match plan {
            Plan::Eliminate(schedule) => eliminate(&block, &schedule, meter, |number, row| {
                self.pass_row(slot(number), &row, slot)
            }),
            Plan::Lift(schedule) => self.lift(&block, schedule, slot),
        }
    }

    fn pass_row(
        &mut self,
        state: StateId,
        row: &OpenRow<LANES>,
        slot: impl Fn(u32) -> Slot,
    ) -> Result<(), Error> {
        if !self.ledger.withdraw(state, &mut self.mass)? {
            return Ok(());
        }
        for lane in 0..LANES {
            self.ledger.divide(&mut self.mass, lane, &row.total)?;
        }
        for (target, weight) in &row.edges {
            for lane in 0..LANES {
                for part in 0..=lane {
                    self.ledger.deposit(
                        slot(*target),
                        lane,
                        &self.mass[part],
                        (&weight[lane - part]).into(),
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Solves for `y`, the visits per unit of weight: what leaves a state is what enters it.
    fn lift(
        &mut self,
        block: &Block<'_>,
        schedule: Schedule<'_>,
        slot: impl Fn(u32) -> Slot,
    ) -> Result<(), Error> {
        let size = block.members.len();
        // The members' rows are the equations; those of the exits and the clock are read out.
        let mut equations: Vec<SparseRow> = vec![Vec::new(); size + block.exits.len() + LANES - 1];
        for (source, row) in (0..).zip(&block.rows) {
            equations[source as usize].push((source, row.leaving.clone().into()));
            for (target, weight) in &row.edges {
                let weight = IBig::from(weight.clone());
                let target = *target as usize;
                equations[target].push((source, if target < size { -weight } else { weight }));
            }
            if let Some(clock) = equations.get_mut(size + block.exits.len()) {
                clock.push((source, row.total.clone().into()));
            }
        }
        let readouts = equations.split_off(size);
        let mut inflow = vec![Vec::with_capacity(size); LANES];
        for &state in block.members {
            self.ledger.withdraw(state, &mut self.mass)?;
            inflow.iter_mut().zip(&self.mass).for_each(|(lane, mass)| lane.push(mass.to_ubig()));
        }
        let totals: Vec<UBig> = block.rows.iter().map(|row| row.total.clone()).collect();
        let bounds = self.bounds(block, &inflow)?;
        let query = Query { sides: &inflow, coupling: &totals, readouts: &readouts, bounds };
        let solution = Lifter::new(&equations, &schedule.transposed(), &query, self.problem.meter)?
            .solve(&query)?;
        self.ledger.extend_denominator(solution.denominator)?;
        for (i, numerator) in solution.numerators.iter().enumerate() {
            let (lane, readout) = (i / readouts.len(), i % readouts.len());
            self.ledger.deposit(
                slot((size + readout) as u32),
                lane,
                &numerator.into(),
                Multiplier::Word(1),
            )?;
        }
        Ok(())
    }

    /// The determinant is at most `B`, the product of the diagonal, and no entry of the adjugate
    /// passes the one on the diagonal of its column, which is at most `B / leaving`.
    fn bounds(&self, block: &Block<'_>, inflow: &[Vec<UBig>]) -> Result<Bounds, Error> {
        let diagonal = product(block.rows.iter().map(|row| &row.leaving), self.problem.meter)?;
        let entering: Vec<UBig> = inflow.iter().map(|lane| lane.iter().sum()).collect();
        let [chance, timed] = &entering[..] else {
            // No more can leave than entered.
            return Ok(Bounds::new(&[&entering[0], &diagonal], &[&diagonal]));
        };
        let repeats: UBig = block.rows.iter().map(|row| &row.total / &row.leaving + 1u8).sum();
        Ok(Bounds::new(
            &[&(timed + chance * &repeats), &repeats, &diagonal, &diagonal],
            &[&diagonal, &diagonal],
        ))
    }
}
