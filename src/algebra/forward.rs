//! The sweep: pours the start's chance through the graph, block by block, into the sinks.

use dashu_int::{IBig, UBig};

use super::Problem;
use super::block::{Block, Plan, Planner, choose_plan};
use super::eliminate::{OpenRow, eliminate};
use super::ledger::{Ledger, Mass, no_mass};
use super::lift::{Bounds, Equations, Lifter, SparseRow};
use super::schedule::Schedule;
use crate::error::Error;
use crate::graph::{START, Slot, StateId};
use crate::limits::{Meter, Stage};
use crate::number::{Fraction, Multiplier};

/// A game that is deep and narrow, with long masses, is a corridor. Sweeping one is quadratic, so
/// a stretch of it is joined by elimination first. The `gauntlet` benchmark measures it.
const CORRIDOR_WORDS: u64 = 200;
const CORRIDOR_WIDTH: usize = 8;
const CORRIDOR_FRONT: u64 = 16;
const STRETCH_PER_WORD: usize = 32;
const LONGEST_STRETCH: usize = 1 << 16;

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
    let mut blocks = layout.blocks();
    while let Some(members) = blocks.next() {
        stage.advance(members.len());
        sweep.pass_block(members, planner)?;
        if sweep.is_in_a_corridor() {
            let length = LONGEST_STRETCH.min(STRETCH_PER_WORD * sweep.mass[0].words() as usize);
            let stretch: Vec<_> = blocks.by_ref().take(length).collect();
            stage.advance(stretch.iter().map(|members| members.len()).sum());
            sweep.pass_stretch(&stretch, planner)?;
        }
    }
    Ok(sweep.ledger)
}

struct Sweep<'a, const LANES: usize> {
    problem: Problem<'a>,
    ledger: Ledger<'a, LANES>,
    /// The mass in hand.
    mass: Mass<LANES>,
}

impl<const LANES: usize> Sweep<'_, LANES> {
    #[inline]
    fn pass_block(&mut self, members: &[StateId], planner: Planner) -> Result<(), Error> {
        match *members {
            [state] => self.pass_state(state),
            _ => self.pass_loop(members, planner),
        }
    }

    #[inline]
    fn is_in_a_corridor(&self) -> bool {
        self.mass[0].words() >= CORRIDOR_WORDS && self.ledger.open_slots() <= CORRIDOR_WIDTH
    }

    #[inline(never)]
    fn pass_stretch(&mut self, stretch: &[&[StateId]], planner: Planner) -> Result<(), Error> {
        let mut members = stretch.concat();
        members.sort_unstable();
        let block = Block::new(&members, self.problem)?;
        if block.exits.len() <= CORRIDOR_WIDTH
            && let Some(schedule) =
                Schedule::balanced(block.pattern(), CORRIDOR_FRONT, self.problem.meter)?
        {
            return self.eliminate(&block, &schedule);
        }
        stretch.iter().try_for_each(|members| self.pass_block(members, planner))
    }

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
    fn pass_loop(&mut self, members: &[StateId], planner: Planner) -> Result<(), Error> {
        if !members.iter().any(|&state| self.ledger.holds(state)) {
            return Ok(());
        }
        let block = Block::new(members, self.problem)?;
        match planner(&block, self.problem)? {
            Plan::Eliminate(schedule) => self.eliminate(&block, &schedule),
            Plan::Lift(schedule) => self.lift(&block, schedule),
        }
    }

    fn eliminate(&mut self, block: &Block<'_>, schedule: &Schedule) -> Result<(), Error> {
        eliminate(block, schedule, self.problem.meter, |number, row| {
            self.pass_row(block, number, &row)
        })
    }

    fn pass_row(
        &mut self,
        block: &Block<'_>,
        number: u32,
        row: &OpenRow<LANES>,
    ) -> Result<(), Error> {
        if !self.ledger.withdraw(block.slot(number), &mut self.mass)? {
            return Ok(());
        }
        for lane in 0..LANES {
            self.ledger.divide(&mut self.mass, lane, &row.total)?;
        }
        for (target, weight) in &row.edges {
            for lane in 0..LANES {
                for part in 0..=lane {
                    self.ledger.deposit(
                        block.slot(*target),
                        lane,
                        &self.mass[part],
                        (&weight[lane - part]).into(),
                    )?;
                }
            }
        }
        Ok(())
    }

    fn lift(&mut self, block: &Block<'_>, schedule: Schedule) -> Result<(), Error> {
        let (size, meter) = (block.members.len(), self.problem.meter);
        let mut inflow = vec![Vec::with_capacity(size); LANES];
        for &state in block.members {
            self.ledger.withdraw(state, &mut self.mass)?;
            inflow.iter_mut().zip(&self.mass).for_each(|(lane, mass)| lane.push(mass.to_ubig()));
        }
        let (equations, bounds) =
            (balance_equations(block, LANES), outflow_bounds(block, &inflow, meter)?);
        let outflow =
            Lifter::new(&equations, &schedule.transposed(), bounds, meter)?.solve(&inflow)?;
        self.ledger.extend_denominator(outflow.denominator)?;
        for (lane, masses) in outflow.numerators.chunks(equations.readouts.len()).enumerate() {
            for (exit, mass) in (size as u32..).zip(masses) {
                self.ledger.deposit(block.slot(exit), lane, &mass.into(), Multiplier::Word(1))?;
            }
        }
        Ok(())
    }
}

/// What leaves each member is what enters it. An unknown is a member's visits per unit of weight,
/// and the readouts are what reaches each exit and then, with two lanes, the clock.
fn balance_equations(block: &Block<'_>, lanes: usize) -> Equations {
    let size = block.members.len();
    let mut matrix: Vec<SparseRow> = vec![Vec::new(); size + block.exits.len()];
    for (source, row) in (0..).zip(&block.rows) {
        matrix[source as usize].push((source, row.leaving.clone().into()));
        for (target, weight) in &row.edges {
            let (target, weight) = (*target as usize, IBig::from(weight.clone()));
            matrix[target].push((source, if target < size { -weight } else { weight }));
        }
    }
    let (mut readouts, mut coupling) = (matrix.split_off(size), Vec::new());
    if lanes > 1 {
        let visits: SparseRow =
            (0..).zip(block.rows.iter().map(|row| row.total.clone().into())).collect();
        coupling.extend(visits.iter().map(|entry| vec![entry.clone()]));
        readouts.push(visits);
    }
    Equations { matrix, coupling, readouts }
}

/// With one lane, no more can leave than entered. With two, use that an entry of the adjugate is at
/// most the diagonal one of its column, which is at most `diagonal / leaving`. So the determinant
/// times all the visits is at most `entering * repeats * diagonal`, and lane 1 gains those visits.
fn outflow_bounds(block: &Block<'_>, inflow: &[Vec<UBig>], meter: &Meter) -> Result<Bounds, Error> {
    let diagonal = &block.determinant_bound(meter)?;
    let entering: Vec<UBig> = inflow.iter().map(|lane| lane.iter().sum()).collect();
    let [chance, timed] = &entering[..] else {
        return Ok(Bounds::new(&[&entering[0], diagonal], &[diagonal]));
    };
    let repeats: &UBig = &block.rows.iter().map(|row| &row.total / &row.leaving + 1u8).sum();
    Ok(Bounds::new(&[&(timed + chance * repeats), repeats, diagonal, diagonal], &[diagonal; 2]))
}
