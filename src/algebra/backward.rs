//! The chances from every state at once, worked out from the ends back to the start.

use dashu_int::{IBig, UBig};

use super::Problem;
use super::block::{Block, Plan, Planner, choose_plan};
use super::eliminate::eliminate;
use super::lift::{Bounds, Equations, Lifter};
use super::schedule::Schedule;
use crate::error::Error;
use crate::graph::{Slot, StateId, merge_repeats};
use crate::limits::{Held, Stage};
use crate::number::cost::{self, words};
use crate::number::{Fraction, divide_by_content, metered_gcd, reduce_all};

/// For each state, the chance of each sink.
pub(crate) fn chances_from_every_state(problem: Problem<'_>) -> Result<Vec<Vec<Fraction>>, Error> {
    backward(problem, choose_plan)
}

pub(super) fn backward(
    problem: Problem<'_>,
    planner: Planner,
) -> Result<Vec<Vec<Fraction>>, Error> {
    let Problem { graph, layout, meter } = problem;
    let stage =
        meter.enter(Stage::Solving, Some((layout.live_states().len() + graph.states()) as u64))?;
    let sinks = layout.sinks();
    // The table, and the caller's copy of the outcomes beside each of its rows.
    let memory =
        meter.hold((graph.states() as u64).saturating_mul(300 + 80 * sinks.len() as u64))?;
    let mut table =
        Table { problem, prospects: vec![Prospects::default(); sinks.end as usize], memory };
    for sink in sinks.clone() {
        table.prospects[sink as usize] =
            Prospects { numerators: vec![(sink, UBig::ONE)], denominator: UBig::ONE };
    }
    for members in layout.blocks().collect::<Vec<_>>().into_iter().rev() {
        match *members {
            [state] => table.solve_state(state)?,
            _ => table.solve_loop(members, planner)?,
        }
        stage.advance(members.len());
    }
    let fractions = |state| {
        stage.advance(1);
        let Prospects { numerators, denominator } = &table.prospects[layout.slot(state) as usize];
        let mut dense = vec![UBig::ZERO; sinks.len()];
        for (sink, numerator) in numerators {
            dense[(sink - sinks.start) as usize].clone_from(numerator);
        }
        meter.spend(10 * sinks.len() as u64)?;
        reduce_all(dense, denominator, meter)
    };
    graph.state_ids().map(fractions).collect()
}

/// The chances of the sinks that a state can reach, over one denominator.
#[derive(Clone, Default)]
struct Prospects {
    numerators: Vec<(Slot, UBig)>,
    denominator: UBig,
}

struct Table<'a> {
    problem: Problem<'a>,
    prospects: Vec<Prospects>,
    memory: Held,
}

impl<'a> Table<'a> {
    fn solve_state(&mut self, state: StateId) -> Result<(), Error> {
        let Problem { graph, layout, .. } = self.problem;
        let others = graph.row(state).iter().filter(|edge| edge.target != state);
        let sum = self.weighted_sum(
            others.map(|&edge| (layout.slot(edge.target), graph.weight(edge).to_ubig())),
        )?;
        self.store(state, sum, &graph.leaving(state))
    }

    fn solve_loop(&mut self, members: &'a [StateId], planner: Planner) -> Result<(), Error> {
        let block = Block::new(members, self.problem)?;
        let schedule = match planner(&block, self.problem)? {
            Plan::Eliminate(schedule) => schedule,
            Plan::Lift(schedule) => return self.lift(&block, &schedule),
        };
        let (mut rows, mut memory) = (Vec::new(), self.problem.meter.hold(0)?);
        eliminate::<1>(&block, &schedule, self.problem.meter, |number, row| {
            memory.add(row.bytes())?;
            memory.push(&mut rows, (number, row))
        })?;
        for (number, row) in rows.into_iter().rev() {
            let sum = self.weighted_sum(
                row.edges.into_iter().map(|(target, [weight])| (block.slot(target), weight)),
            )?;
            self.store(block.slot(number), sum, &row.total)?;
        }
        Ok(())
    }

    /// One factorisation, and one lifting for each sink that the loop can reach.
    fn lift(&mut self, block: &Block<'_>, schedule: &Schedule) -> Result<(), Error> {
        let (size, meter) = (block.members.len() as u32, self.problem.meter);
        let (mut matrix, mut outflows) = (Vec::new(), Vec::new());
        for (number, row) in (0..).zip(&block.rows) {
            let (inside, outside) =
                row.edges.split_at(row.edges.partition_point(|&(target, _)| target < size));
            let others =
                inside.iter().map(|(target, weight)| (*target, -IBig::from(weight.clone())));
            matrix.push(others.chain([(number, row.leaving.clone().into())]).collect());

            outflows.push(self.weighted_sum(
                outside.iter().map(|(exit, weight)| (block.slot(*exit), weight.clone())),
            )?);
        }
        let scale = self.common_denominator(outflows.iter().map(|outflow| &outflow.denominator))?;
        let diagonal = block.determinant_bound(meter)?;
        let bounds = Bounds::new(&[&scale, &diagonal], &[&diagonal]);
        let readouts = (0..size).map(|number| vec![(number, IBig::ONE)]).collect();
        let equations = Equations { matrix, coupling: Vec::new(), readouts };
        let mut lifter = Lifter::new(&equations, schedule, bounds, meter)?;

        let mut sinks: Vec<Slot> = outflows
            .iter()
            .flat_map(|outflow| &outflow.numerators)
            .map(|&(sink, _)| sink)
            .collect();
        sinks.sort_unstable();
        sinks.dedup();
        let (mut solutions, mut memory) = (Vec::new(), meter.hold(0)?);
        for &sink in &sinks {
            memory.add(u64::from(size) * cost::bytes(words(&scale) + words(&diagonal)))?;
            let side = |outflow: &Prospects| match outflow
                .numerators
                .binary_search_by_key(&sink, |&(sink, _)| sink)
            {
                Ok(place) => &outflow.numerators[place].1 * (&scale / &outflow.denominator),
                Err(_) => UBig::ZERO,
            };
            solutions.push(lifter.solve(&[outflows.iter().map(side).collect()])?);
        }
        let denominator =
            self.common_denominator(solutions.iter().map(|solution| &solution.denominator))?;
        let multipliers: Vec<UBig> =
            solutions.iter().map(|solution| &denominator / &solution.denominator).collect();
        for (number, &state) in block.members.iter().enumerate() {
            let numerators = solutions
                .iter()
                .zip(&multipliers)
                .map(|(solution, by)| &solution.numerators[number] * by);
            let numerators = sinks.iter().copied().zip(numerators).collect();
            self.store(state, Prospects { numerators, denominator: denominator.clone() }, &scale)?;
        }
        Ok(())
    }

    fn common_denominator<'n>(
        &self,
        denominators: impl Iterator<Item = &'n UBig>,
    ) -> Result<UBig, Error> {
        let mut common = UBig::ONE;
        for denominator in denominators {
            common *= denominator / metered_gcd(&common, denominator, self.problem.meter)?;
        }
        Ok(common)
    }

    fn weighted_sum(&self, terms: impl Iterator<Item = (Slot, UBig)>) -> Result<Prospects, Error> {
        let terms: Vec<_> =
            terms.map(|(slot, weight)| (&self.prospects[slot as usize], weight)).collect();
        let denominator =
            self.common_denominator(terms.iter().map(|(prospects, _)| &prospects.denominator))?;
        let mut numerators = Vec::new();
        let mut memory = self.problem.meter.hold(0)?;
        for (prospects, weight) in terms {
            let count = prospects.numerators.len() as u64;
            memory.add(count * cost::bytes(words(&denominator) + words(&weight)))?;
            let multiplier = &denominator / &prospects.denominator * weight;
            self.problem.meter.spend(
                (count + 3) * cost::product(words(&prospects.denominator), words(&multiplier)),
            )?;
            numerators.extend(
                prospects
                    .numerators
                    .iter()
                    .map(|(sink, numerator)| (*sink, numerator * &multiplier)),
            );
        }
        merge_repeats(&mut numerators);
        Ok(Prospects { numerators, denominator })
    }

    fn store(&mut self, state: StateId, mut sum: Prospects, divisor: &UBig) -> Result<(), Error> {
        sum.denominator *= divisor;
        divide_by_content(
            &mut sum.denominator,
            sum.numerators.iter_mut().map(|(_, part)| part),
            self.problem.meter,
        )?;
        // Each numerator is kept here, and again in the answer with a denominator of its own.
        self.memory
            .add((3 * sum.numerators.len() as u64 + 1) * cost::bytes(words(&sum.denominator)))?;
        self.prospects[state as usize] = sum;
        Ok(())
    }
}
