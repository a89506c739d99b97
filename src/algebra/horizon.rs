//! Follows the chance through a graph one step at a time.

use dashu_int::UBig;

use super::Problem;
use super::forward::chances;
use super::ledger::{Ledger, Mass, no_mass};
use crate::error::Error;
use crate::graph::{Ending, Graph, Layout, START, Slot, StateId};
use crate::limits::Stage;
use crate::number::cost::{self, words};
use crate::number::{Fraction, Multiplier, Natural, reduce};

/// A quantile spends this small a part of the work limit before it checks that it can be reached.
const PATIENCE: u64 = 4096;

/// The chance of each sink after at most this many steps, with plays still going as unfinished.
pub(crate) fn chances_within(problem: Problem<'_>, steps: usize) -> Result<Vec<Fraction>, Error> {
    let mut walk = Walk::new(problem, Endings::Apart)?;
    walk.run(Some(steps), |_| Ok(true))?;
    let unfinished = 2 * problem.layout.unfinished();
    for state in std::mem::take(&mut walk.active) {
        walk.ledger.withdraw(walk.now(state), &mut walk.mass)?;
        walk.ledger.deposit(unfinished, 0, &walk.mass[0], Multiplier::Word(1))?;
    }
    let fractions = walk.ledger.into_fractions(problem.layout.sinks().map(|sink| 2 * sink))?;
    Ok(fractions.into_iter().map(|[chance]| chance).collect())
}

/// The chance of ending after exactly 0, 1, … steps, until `steps` or until no play can still end.
pub(crate) fn length_distribution(
    problem: Problem<'_>,
    steps: usize,
) -> Result<Vec<Fraction>, Error> {
    let meter = problem.meter;
    let (mut distribution, mut memory) = (Vec::new(), meter.hold(0)?);
    Walk::new(problem, Endings::Together)?.run(Some(steps), |walk| {
        walk.ledger.withdraw(walk.ended(), &mut walk.mass)?;
        let denominator = walk.denominator()?;
        memory.add(2 * cost::bytes(words(&denominator)))?;
        memory.push(&mut distribution, reduce(walk.mass[0].to_ubig(), &denominator, meter)?)?;
        Ok(true)
    })?;
    Ok(distribution)
}

/// The fewest steps within which the game has ended with at least this chance.
pub(crate) fn quantile(problem: Problem<'_>, level: &Fraction) -> Result<Option<usize>, Error> {
    let Problem { graph, layout, meter } = problem;
    let mut ever = Fraction::one();
    if layout.may_never_end() {
        ever -= chances(problem, START)?.pop().unwrap_or_default();
    }
    if *level > ever || (*level == ever && layout.has_cycle(graph)) {
        return Ok(None);
    }
    let (wanted, out_of) = (level.magnitude(), level.denominator());
    let mut walk = Walk::new(problem, Endings::Together)?;
    let mut checked = false;
    walk.run(None, |walk| {
        if !checked && meter.work() > meter.limits().work / PATIENCE && walk.has_settled() {
            checked = true;
            // The numbers grow with every step, so the work grows with the square of the steps.
            let affordable = (2 * (meter.limits().work / meter.work()).isqrt() + 2)
                .saturating_mul(walk.steps as u64);
            if ended_within_at_most(problem, affordable)? < *level {
                meter.foresee(meter.limits().work)?;
            }
        }
        let (ended, denominator) = (walk.ledger.peek(walk.ended())?, walk.denominator()?);
        meter.spend(2 * cost::product(words(&denominator), words(out_of)))?;
        Ok(ended * out_of < denominator * &wanted)
    })?;
    Ok(Some(walk.steps))
}

/// A bound on the chance of ending within `steps`, which must be 2 or more, from one solve.
///
/// Let each step stop the game with chance `1 / steps`. A play of that length or less escapes
/// with chance 1/4 at least, so four times the chance of still ending is a bound.
fn ended_within_at_most(problem: Problem<'_>, steps: u64) -> Result<Fraction, Error> {
    let Problem { graph, meter, .. } = problem;
    let (mut risky, mut memory) = (Graph::new(), meter.hold(0)?);
    let stopped = graph.states() as StateId;
    for state in graph.state_ids() {
        if graph.row(state).is_empty() {
            risky.push_ending(Ending::Draw, &mut memory)?;
        } else {
            let go_on = graph
                .row(state)
                .iter()
                .map(|&edge| (edge.target, graph.weight(edge).to_ubig() * (steps - 1)));
            risky.push_big_row(
                go_on.chain([(stopped, graph.total(state))]).collect(),
                &mut memory,
                meter,
            )?;
        }
    }
    risky.push_row(&mut vec![(stopped, 1)], &mut memory, meter)?;
    let layout = &Layout::new(&risky, &mut memory, meter)?;
    Ok(&chances(Problem { graph: &risky, layout, meter }, START)?[0] * Fraction::from(4))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Endings {
    Apart,
    Together,
}

/// Slot `s` has two places in the ledger, `2s` and `2s + 1`, so that one step's chance can be
/// kept apart from the next one's. Sinks use only the first.
struct Walk<'a> {
    problem: Problem<'a>,
    endings: Endings,
    ledger: Ledger<'a, 1>,
    mass: Mass<1>,
    /// The live states that hold chance.
    active: Vec<StateId>,
    steps: usize,
}

impl<'a> Walk<'a> {
    fn new(problem: Problem<'a>, endings: Endings) -> Result<Self, Error> {
        // A chance of 1 that nothing touches is the denominator, whenever it is looked at.
        let ledger =
            Ledger::new(2 * problem.clock() as usize + 1, 2 * problem.clock(), problem.meter)?;
        let mut walk = Self {
            problem,
            endings,
            ledger,
            mass: [Natural::from(&UBig::ONE)],
            active: Vec::new(),
            steps: 0,
        };
        walk.arrive(START, Multiplier::Word(1))?;
        walk.mass = no_mass();
        Ok(walk)
    }

    fn denominator(&mut self) -> Result<UBig, Error> {
        self.ledger.peek(2 * self.problem.clock())
    }

    fn now(&self, state: StateId) -> Slot {
        2 * state + (self.steps % 2) as Slot
    }

    /// Where endings gather when they are kept together.
    fn ended(&self) -> Slot {
        2 * self.problem.layout.sinks().start
    }

    /// Steps on while `look` says so, which sees the start and the result of every step.
    fn run(
        &mut self,
        most: Option<usize>,
        mut look: impl FnMut(&mut Self) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let Problem { graph, layout, meter } = self.problem;
        let stage = meter.enter(Stage::Stepping, most.map(|steps| steps as u64))?;
        // With a cycle, some chance is in play at every step, so all of the steps will be taken.
        let sure_steps = most.filter(|_| layout.has_cycle(graph));
        meter.foresee(sure_steps.map_or(0, |steps| (steps as u64).saturating_mul(40)))?;
        let mut work_at_half = meter.work();
        let mut from = Vec::new();
        while look(self)? && !self.active.is_empty() && most != Some(self.steps) {
            std::mem::swap(&mut from, &mut self.active);
            self.step(&from)?;
            from.clear();
            stage.advance(1);
            if self.steps.is_power_of_two() {
                let recent_work = meter.work() - std::mem::replace(&mut work_at_half, meter.work());
                sure_steps.map_or(Ok(()), |steps| self.foresee(steps as u64, recent_work))?;
            }
        }
        Ok(())
    }

    fn step(&mut self, from: &[StateId]) -> Result<(), Error> {
        let graph = self.problem.graph;
        let parity = (self.steps % 2) as Slot;
        self.steps += 1;
        for &state in from {
            self.ledger.withdraw(2 * state + parity, &mut self.mass)?;
            self.ledger.divide(&mut self.mass, 0, &graph.total(state))?;
            for &edge in graph.row(state) {
                self.arrive(edge.target, graph.weight(edge))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn arrive(&mut self, state: StateId, weight: Multiplier<'_>) -> Result<(), Error> {
        let layout = self.problem.layout;
        let place = match layout.slot(state) {
            live if live == state => {
                if !self.ledger.holds(self.now(state)) {
                    self.active.push(state);
                }
                self.now(state)
            }
            sink if self.endings == Endings::Apart || sink == layout.unfinished() => 2 * sink,
            _ => self.ended(),
        };
        self.ledger.deposit(place, 0, &self.mass[0], weight)
    }

    /// Whether the walk has long left behind all but the game's loops.
    fn has_settled(&self) -> bool {
        self.steps > 2 * self.problem.layout.live_states().len()
    }

    /// Refuses early if the steps to come cannot fit. Once the walk has settled, the numbers grow
    /// at a steady rate, and each step costs in proportion to their length.
    fn foresee(&self, steps: u64, recent_work: u64) -> Result<(), Error> {
        const WORDS_TO_SETTLE: u64 = 64;
        let meter = self.problem.meter;
        let (taken, length) = (self.steps as u64, self.ledger.denominator_bits() / 64);
        if !self.has_settled() {
            return Ok(());
        }
        let times = steps / taken;
        if length < WORDS_TO_SETTLE {
            return meter.foresee(recent_work.saturating_mul(times.saturating_sub(1)));
        }
        let numbers = self.active.len() as u64 + 1;
        meter.hold(numbers.saturating_mul(length).saturating_mul(times.saturating_mul(4)))?;
        meter.foresee((recent_work / 2).saturating_mul(times.saturating_pow(2).saturating_sub(1)))
    }
}
