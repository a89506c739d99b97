//! A turn as a straight-line program, which runs for several positions at a time.
//!
//! Its inputs are the values of the turn's results, and its output is the value of the turn's start.

use foldhash::HashMap;

use super::rounding::{self, BLOCK, Magnitudes};
use crate::base::error::Error;
use crate::base::index::Id;
use crate::base::limits::{Held, Meter};
use crate::base::processor::with_vectors;
use crate::choice::goal::{Side, Sides};
use crate::engine::graph::{Ending, OptionId, Options, START, StateId, components};
use crate::game::Player;
use crate::math::number::float::Scaled;

/// The positions that run together.
pub(super) const LANES: usize = 16;

/// A value for each of them.
pub(super) type Lanes = [f64; LANES];

/// Those of one slot. If they straddled cache lines, a run would take up to a third longer.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Slot(pub(super) Lanes);

/// What is played for, apart from the scores.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub(super) sides: Sides,
    /// Otherwise only the outcomes' scores do.
    pub(super) counts_pays: bool,
    /// Then a win scores 1/2 and a loss -1/2, so that a draw scores 0. Answers have 1/2 added.
    pub(super) is_equilibrium: bool,
}

impl Aim {
    #[inline]
    pub(super) fn seeks_most(self, player: impl Into<usize>) -> bool {
        self.sides.of(player) == Side::Maximiser
    }
}

/// Whom the players in a turn stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seats {
    AsNamed,
    /// The mover makes every choice. So the program always seeks the most, in values times a sign.
    Mover,
    /// Two opposed players count on from the mover. Player 1's turn is player 0's, with every value
    /// and pay negated.
    Mirrored,
}

impl Seats {
    pub(super) fn player(self, named: Player, mover: Option<usize>) -> usize {
        match (self, mover) {
            (Self::Mover, Some(mover)) => mover,
            (Self::Mirrored, Some(mover)) => mover ^ usize::from(named),
            _ => named.into(),
        }
    }

    /// What the program's values are multiplied by in this player's turn.
    #[inline]
    pub(super) fn sign(self, mover: Option<usize>, aim: Aim) -> f64 {
        match (self, mover) {
            (Self::Mover, Some(mover)) if !aim.seeks_most(mover) => -1.0,
            (Self::Mirrored, Some(1)) => -1.0,
            _ => 1.0,
        }
    }

    /// What a turn's own pays are multiplied by, where its values have this [`sign`](Self::sign).
    pub(super) fn sign_of_pays(self, sign: f64) -> f64 {
        if self == Self::Mirrored { sign } else { 1.0 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    /// A weighted sum, plus a pay with these bits.
    Mean(u64),
    Most,
    Least,
}

/// Slots hold the results, then a 0, and then each instruction's value.
pub(super) struct Program {
    pub(super) results: usize,
    pub(super) seats: Seats,
    /// Each with the end of its operands.
    instructions: Vec<(Operation, u32)>,
    /// The slots that they read, each with its weight.
    operands: Vec<(u32, f64)>,
    output: u32,
    /// The most roundings that any slot is off by, and the largest sum of pays behind any.
    roundings: f64,
    pays: f64,
}

/// The slot of each state and each option of a turn.
#[derive(Default)]
pub(super) struct Slots {
    pub(super) of_state: Vec<u32>,
    pub(super) of_option: Vec<u32>,
}

impl Program {
    /// A turn that ends at once, with its only result.
    pub(super) fn identity() -> Self {
        Self {
            results: 1,
            seats: Seats::AsNamed,
            instructions: Vec::new(),
            operands: Vec::new(),
            output: 0,
            roundings: 0.0,
            pays: 0.0,
        }
    }

    /// `None` if the turn has loops.
    pub(super) fn new(
        options: &Options,
        aim: Aim,
        seats: Seats,
        memory: &mut Held,
        meter: &Meter,
    ) -> Result<Option<(Self, Slots)>, Error> {
        let (targets, results) =
            (|state| options.edges(state).iter().map(|edge| edge.target), options.rows.outcomes());
        let order = components(options.states(), targets, &mut meter.memory(), meter)?;
        if order.len() < options.states()
            || options.state_ids().any(|state| targets(state).any(|to| to == state))
        {
            return Ok(None);
        }
        meter.spend(100 * (options.rows.words() + options.rows.rows() as u64))?;
        memory.add(16 * options.rows.words() + 32 * options.rows.rows() as u64)?;
        let _scratch = meter.hold(16 * options.rows.words() + 100 * options.rows.rows() as u64)?;
        let slots =
            Slots { of_state: vec![0; options.states()], of_option: vec![0; options.rows.rows()] };
        let program = Self { results, seats, ..Self::identity() };
        let mut compiler = Compiler {
            program,
            slots,
            known: HashMap::default(),
            costs: vec![(0.0, 0.0); results + 1],
        };
        for &state in order.states() {
            for option in options.of(state) {
                compiler.slots.of_option[option] = compiler.option(options, option, aim);
            }
            let seeks_most = seats == Seats::Mover
                || options.player(state).is_some_and(|player| aim.seeks_most(player));
            compiler.slots.of_state[state] = compiler.state(options, state, seeks_most);
        }
        let Compiler { mut program, slots, costs, .. } = compiler;
        program.output = slots.of_state[START];
        (program.roundings, program.pays) = costs.into_iter().fold((0.0, 0.0), larger_of_each);
        Ok(Some((program, slots)))
    }

    pub(super) fn slots(&self) -> usize {
        self.results + 1 + self.instructions.len()
    }

    /// Each result's chance and the mean pay, if the turn is one roll. Its terms fit one block, so their
    /// plain sum is within the [`error`](Self::error).
    pub(super) fn as_roll(&self) -> Option<(Vec<f64>, f64)> {
        let [(Operation::Mean(pay), _)] = self.instructions[..] else { return None };
        let mut chances = vec![0.0; self.results + 1];
        for &(slot, chance) in &self.operands {
            chances[slot as usize] += chance;
        }
        chances.truncate(self.results);
        (self.results > 0 && self.operands.len() <= BLOCK).then_some((chances, f64::from_bits(pay)))
    }

    /// The work of a run, for each position.
    pub(super) fn work(&self) -> u64 {
        (self.results + (self.operands.len() + self.instructions.len()) / 4) as u64
    }

    /// The most by which any slot is off, if the results come from steps of these magnitudes.
    pub(super) fn error(&self, steps: Magnitudes) -> f64 {
        steps.error(self.roundings, self.pays)
    }

    /// Fills the slots after the results, of which the illegal ones are NaN. All are multiplied by
    /// their lane's sign. The output is not, and is NaN where some choice has no legal option.
    pub(super) fn run(&self, slots: &mut [Slot], signs: &Lanes) -> Lanes {
        with_vectors!(|_vectors| self.run_plainly(slots, signs))
    }

    /// It never fuses a product with a sum, so every processor gives the same bits.
    #[inline(always)]
    pub(super) fn run_plainly(&self, slots: &mut [Slot], signs: &Lanes) -> Lanes {
        for Slot(result) in &mut slots[..self.results] {
            *result = zip(result, signs, |value, sign| value * sign);
        }
        let (mut start, mut faults) = (0, [0.0; LANES]);
        let signs_of_pays = if self.seats == Seats::Mirrored { &[1.0; LANES] } else { signs };
        for (slot, &(operation, end)) in (self.results + 1..).zip(&self.instructions) {
            let operands =
                &self.operands[std::mem::replace(&mut start, end as usize)..end as usize];
            let mut value;
            if let Operation::Mean(pay) = operation {
                value = zip(signs_of_pays, signs, |sign, _| sign * f64::from_bits(pay));
                for block in operands.chunks(BLOCK) {
                    let mut sum = [0.0; LANES];
                    for &(operand, weight) in block {
                        sum =
                            zip(&sum, &slots[operand as usize].0, |sum, term| sum + weight * term);
                    }
                    value = zip(&value, &sum, |value, sum| value + sum);
                }
            } else {
                if operation == Operation::Most {
                    value = [f64::NEG_INFINITY; LANES];
                    for &(operand, _) in operands {
                        value = zip(&value, &slots[operand as usize].0, |best, next| {
                            if next > best { next } else { best }
                        });
                    }
                } else {
                    value = [f64::INFINITY; LANES];
                    for &(operand, _) in operands {
                        value = zip(&value, &slots[operand as usize].0, |best, next| {
                            if next < best { next } else { best }
                        });
                    }
                }
                faults = zip(&faults, &value, |faults, value| faults + 0.0 * value);
            }
            slots[slot] = Slot(value);
        }
        zip(
            &zip(&slots[self.output as usize].0, signs, |value, sign| value * sign),
            &faults,
            |value, fault| value + fault,
        )
    }
}

#[inline(always)]
fn zip(a: &Lanes, b: &Lanes, join: impl Fn(f64, f64) -> f64) -> Lanes {
    let mut joined = *a;
    for (own, other) in joined.iter_mut().zip(b) {
        *own = join(*own, *other);
    }
    joined
}

/// An operation, and its operands with the bits of their weights.
type Instruction = (Operation, Vec<(u32, u64)>);

struct Compiler {
    program: Program,
    slots: Slots,
    /// Equal instructions share a slot, as the keeps of the same dice from different rolls do.
    known: HashMap<Instruction, u32>,
    /// For each slot, the roundings that it may be off by, and the largest sum of pays behind it.
    costs: Vec<(f64, f64)>,
}

impl Compiler {
    fn option(&mut self, options: &Options, option: OptionId, aim: Aim) -> u32 {
        let rows = &options.rows;
        let pay = if aim.counts_pays { Scaled::from(&rows.pay(option)).to_f64() } else { 0.0 };
        let total = rows.total(option);
        let term = |(to, weight)| {
            (self.slots.of_state[to], Scaled::from(weight).over(&total).to_f64().to_bits())
        };
        let terms: Vec<(u32, u64)> = match rows.ending(option) {
            Some(Ending::Outcome(result)) => vec![(result.index() as u32, 1f64.to_bits())],
            Some(Ending::Draw) => vec![(self.program.results as u32, 1f64.to_bits())],
            None => rows.weighted(option).map(term).collect(),
        };
        match terms[..] {
            [(only, _)] if pay == 0.0 => only,
            _ => self.emit((Operation::Mean(pay.to_bits()), terms)),
        }
    }

    fn state(&mut self, options: &Options, state: StateId, seeks_most: bool) -> u32 {
        if options.player(state).is_none() {
            return self.slots.of_option[options.first(state)];
        }
        let mut operands: Vec<_> =
            options.of(state).map(|option| (self.slots.of_option[option], 0)).collect();
        operands.sort_by_key(|&(slot, _)| slot);
        operands.dedup();
        self.emit((if seeks_most { Operation::Most } else { Operation::Least }, operands))
    }

    fn emit(&mut self, instruction: Instruction) -> u32 {
        let Self { program, known, costs, .. } = self;
        *known.entry(instruction).or_insert_with_key(|(operation, operands)| {
            let (roundings, pays) = operands
                .iter()
                .map(|&(slot, _)| costs[slot as usize])
                .fold((0.0, 0.0), larger_of_each);
            costs.push(match operation {
                Operation::Mean(pay) => {
                    let behind = operands
                        .iter()
                        .map(|&(slot, weight)| f64::from_bits(weight) * costs[slot as usize].0);
                    (
                        behind.sum::<f64>() + rounding::of_mean(operands.len()),
                        pays + f64::from_bits(*pay).abs(),
                    )
                }
                Operation::Most | Operation::Least => (roundings, pays),
            });
            program
                .operands
                .extend(operands.iter().map(|&(slot, weight)| (slot, f64::from_bits(weight))));
            program.instructions.push((*operation, program.operands.len() as u32));
            program.slots() as u32 - 1
        })
    }
}

fn larger_of_each(a: (f64, f64), b: (f64, f64)) -> (f64, f64) {
    (a.0.max(b.0), a.1.max(b.1))
}
