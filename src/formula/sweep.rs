//! Passes chance from state to state as formulas, and through each loop by `linear`.

use std::collections::BTreeMap;

use dashu_int::{IBig, UBig};

use super::term::{Factors, Term};
use crate::error::Error;
use crate::explore::Symbols;
use crate::flow::Problem;
use crate::graph::{Ending, Fate, START, StateId};
use crate::index::{Id, numbered};
use crate::limits::{Held, Stage, bytes_of};
use crate::linear::{Exit, Member, Outflow, SymbolicRow, solve_symbolic};
use crate::number::Fraction;
use crate::polynomial::{Polynomial, Whole};

/// A loop of up to this many states is solved once for each way in, so that its work does not
/// depend on how long the formulas are that enter it.
const SMALL_LOOP: usize = 8;

/// The terms that a state may gather before those with the same powers are added up.
const FEW_TERMS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    /// The chance of each outcome, of a draw, and of endless play.
    Odds,
    /// The same, with the variable as a further factor in every step. Endless play gets 0.
    Lengths,
    /// The mean number of steps, in a game that surely ends.
    MeanLength,
}

/// Where chance can go: a state, or after those, a part of the answer.
type Node = usize;

/// What has come to a node, not yet added up.
#[derive(Clone, Default)]
struct Arrived {
    terms: Vec<Term>,
    bytes: u64,
    /// What they took when they were last compacted.
    settled_bytes: u64,
}

struct Sweep<'a> {
    problem: Problem<'a>,
    symbols: &'a Symbols,
    question: Question,
    factors: Factors<'a>,
    laws: Vec<Vec<Term>>,
    arrived: Vec<Arrived>,
    arrived_bytes: u64,
    memory: Held,
}

/// Hands each part of the answer to `finish`, as a numerator and a denominator that may share factors.
/// Some p must make every chance positive.
pub(super) fn sweep<T>(
    problem: Problem<'_>,
    symbols: &Symbols,
    question: Question,
    mut finish: impl FnMut([Whole; 2]) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let Problem { graph, layout, meter } = problem;
    let stage = meter.enter(Stage::Solving, Some(graph.rows() as u64))?;
    let parts = if question == Question::MeanLength { 1 } else { graph.outcomes() + 2 };
    let mut memory = meter.memory();
    let mut sweep = Sweep {
        problem,
        symbols,
        question,
        factors: Factors::new(meter),
        laws: memory.room(symbols.laws().len())?,
        arrived: memory.filled(graph.rows() + parts, Arrived::default())?,
        arrived_bytes: 0,
        memory: meter.memory(),
    };
    let blocks = layout.blocks().iter();
    let blocks = blocks.filter(|block| layout.is_reached(block[0]) && layout.can_end(block[0]));
    sweep.check_degree(blocks.clone())?;
    for law in symbols.laws() {
        memory.add(bytes_of::<Term>(law.len()))?;
        let term = |chance: &Polynomial| {
            let (whole, denominator) = chance.metered_whole(meter)?;
            sweep.factors.term(whole, denominator)
        };
        let terms = law.iter().map(term).collect::<Result<_, _>>()?;
        sweep.laws.push(terms);
    }
    if let Some(start) = sweep.node(START) {
        sweep.give(start, Term::one())?;
    }
    let mut branches = Vec::new();
    for block in blocks {
        match *block {
            [state] if graph.targets(state).all(|target| target != state) => {
                let Some(mass) = sweep.take(state.index())? else { continue };
                sweep.branches(state, &mut branches, |chance| mass.times(chance, meter))?;
                branches.drain(..).try_for_each(|(node, share)| sweep.give(node, share))?;
            }
            _ => sweep.pass_loop(block)?,
        }
        sweep.memory.resize(sweep.arrived_bytes)?;
        stage.advance(block.len());
    }
    let stage = meter.enter(Stage::Reducing, Some(parts as u64))?;
    let part = |node| {
        let pair = match sweep.take(node)? {
            Some(term) => sweep.factors.expand(term)?,
            None => [Whole::default(), Whole::constant(1)],
        };
        memory.add(3 * (pair[0].bytes() + pair[1].bytes()))?;
        stage.advance(1);
        finish(pair)
    };
    (graph.rows()..graph.rows() + parts).map(part).collect()
}

impl Sweep<'_> {
    /// Refuses at once if the degrees along some play add up to a formula that cannot fit.
    fn check_degree<'b>(&self, blocks: impl Iterator<Item = &'b [StateId]>) -> Result<(), Error> {
        let Problem { graph, meter, .. } = self.problem;
        let of_law = |law: &Vec<Polynomial>| law.iter().map(Polynomial::degree).max().unwrap_or(0);
        let of_laws: Vec<usize> = self.symbols.laws().iter().map(of_law).collect();
        let own = |&state: &StateId| self.symbols.step(state).map_or(0, |(law, _)| of_laws[law]);
        let (mut before, mut highest) = (meter.memory().filled(graph.rows(), 0usize)?, 0);
        for block in blocks.take_while(|_| !of_laws.is_empty()) {
            let entering = block.iter().map(|&state| before[state]).max().unwrap_or(0);
            let leaving = block.iter().map(own).fold(entering, usize::saturating_add);
            for target in block.iter().flat_map(|&state| graph.targets(state)) {
                before[target] = before[target].max(leaving);
            }
            highest = highest.max(leaving);
        }
        let advice = || format!("the formulas' degree may reach {highest}");
        meter.hold(bytes_of::<[Fraction; 2]>(highest)).map(drop).map_err(|e| e.advising(advice))
    }

    /// `None` if what comes to this state counts for nothing.
    #[inline]
    fn node(&self, state: StateId) -> Option<Node> {
        let Problem { graph, layout, .. } = self.problem;
        let part = match (layout.fate(state), self.question) {
            (Fate::MayEnd, _) => return Some(state.index()),
            (_, Question::MeanLength) => return None,
            (Fate::Ends, _) => match graph.ending(state)? {
                Ending::Outcome(outcome) => outcome.index(),
                Ending::Draw => graph.outcomes(),
            },
            (_, Question::Odds) => graph.outcomes() + 1,
            (_, Question::Lengths) => return None,
        };
        Some(graph.rows() + part)
    }

    /// Lists where a state's step leads, each with what `share` makes of its chance.
    #[inline]
    fn branches(
        &self,
        state: StateId,
        list: &mut Vec<(Node, Term)>,
        share: impl Fn(&Term) -> Result<Term, Error>,
    ) -> Result<(), Error> {
        let Problem { graph, meter, .. } = self.problem;
        let mut listed_bytes = 0;
        let mut push = |node: Option<Node>, chance: &Term| {
            let Some(node) = node else { return Ok(()) };
            list.push((node, share(chance)?));
            if list.len() > FEW_TERMS {
                listed_bytes += list[list.len() - 1].1.bytes();
                meter.hold(listed_bytes)?;
            }
            Ok::<_, Error>(())
        };
        if let Some((law, targets)) = self.symbols.step(state) {
            for (&target, chance) in targets.iter().zip(&self.laws[law]) {
                push(self.node(target), chance)?;
            }
        } else {
            let shift = i64::from(self.question == Question::Lengths);
            let mut chance = Term::new(Whole::default(), graph.total(state).into_parts().1, shift);
            for (target, weight) in graph.weighted(state) {
                chance.numerator = Whole::constant(weight.to_big());
                push(self.node(target), &chance)?;
            }
        }
        // Each visit adds one step to the length.
        if self.question == Question::MeanLength {
            push(Some(graph.rows()), &Term::one())
        } else {
            Ok(())
        }
    }

    #[inline]
    fn give(&mut self, node: Node, term: Term) -> Result<(), Error> {
        let (Arrived { terms, bytes, settled_bytes }, more) =
            (&mut self.arrived[node], term.bytes());
        (*bytes, self.arrived_bytes) = (*bytes + more, self.arrived_bytes + more);
        terms.push(term);
        if terms.len() > FEW_TERMS && *bytes > 2 * *settled_bytes {
            self.factors.compact(terms)?;
            *settled_bytes = terms.iter().map(Term::bytes).sum();
            self.arrived_bytes = self.arrived_bytes + *settled_bytes - *bytes;
            *bytes = *settled_bytes;
        }
        Ok(())
    }

    #[inline]
    fn take(&mut self, node: Node) -> Result<Option<Term>, Error> {
        let Arrived { terms, bytes, .. } = std::mem::take(&mut self.arrived[node]);
        self.arrived_bytes -= bytes;
        self.factors.sum(terms)
    }

    fn pass_loop(&mut self, block: &[StateId]) -> Result<(), Error> {
        let meter = self.problem.meter;
        let (mut memory, mut exits) = (meter.memory(), BTreeMap::new());
        let (mut rows, mut entries, mut masses) = (memory.room(block.len())?, vec![], vec![]);
        for (member, &state) in numbered::<Member, _>(block) {
            rows.push(self.row(state, block, &mut exits, &mut memory)?);
            if let Some(mass) = self.take(state.index())? {
                memory.add(mass.bytes())?;
                entries.push(member);
                masses.push(mass);
            }
        }
        let together = if block.len() <= SMALL_LOOP { 1 } else { entries.len() };
        for (entries, masses) in entries.chunks(together).zip(masses.chunks_mut(together)) {
            let (common, inflow): (_, Vec<_>) = if let [mass] = masses {
                (mass.clone(), vec![(entries[0], Whole::constant(1))])
            } else {
                let common = self.factors.take_common(masses)?;
                let numerators = masses.iter_mut().map(|mass| std::mem::take(&mut mass.numerator));
                (common, entries.iter().copied().zip(numerators).collect())
            };
            let Outflow { mut numerators, determinant } =
                solve_symbolic(&rows, exits.len(), &inflow, meter)?;
            let common = common.times(&self.factors.inverse(determinant)?, meter)?;
            for (&node, &exit) in &exits {
                let mut numerator = std::mem::take(&mut numerators[exit]);
                let shift = numerator.take_power() as i64;
                self.give(node, common.times(&Term::new(numerator, UBig::ONE, shift), meter)?)?;
                self.memory.resize(self.arrived_bytes)?;
            }
        }
        Ok(())
    }

    /// A state's equation in its loop, with whole coefficients.
    fn row(
        &self,
        state: StateId,
        block: &[StateId],
        exits: &mut BTreeMap<Node, Exit>,
        memory: &mut Held,
    ) -> Result<SymbolicRow, Error> {
        let meter = self.problem.meter;
        let mut branches = Vec::new();
        self.branches(state, &mut branches, |chance| Ok(chance.clone()))?;
        branches.sort_by_key(|&(node, _)| node);
        let (nodes, mut chances): (Vec<_>, Vec<_>) = branches.into_iter().unzip();
        chances.push(Term::one());
        self.factors.take_common(&mut chances)?;
        let total = chances.pop().map(|total| total.numerator);
        let mut row = SymbolicRow { diagonal: total.unwrap_or_default(), ..Default::default() };
        let mut chances = chances.into_iter();
        for repeats in nodes.chunk_by(|a, b| a == b) {
            let (node, mut entry) = (repeats[0], Whole::default());
            for chance in chances.by_ref().take(repeats.len()) {
                entry.add(&chance.numerator, &IBig::ONE, 0, meter)?;
            }
            memory.add(entry.bytes() + bytes_of::<(Member, Whole)>(4))?;
            match block.binary_search_by_key(&node, |member| member.index()) {
                Ok(_) if node == state.index() => {
                    row.diagonal.add(&entry, &IBig::NEG_ONE, 0, meter)?;
                }
                Ok(member) => row.inner.push((Member::new(member), entry)),
                Err(_) => {
                    let next = Exit::new(exits.len());
                    row.outward.push((*exits.entry(node).or_insert(next), entry));
                }
            }
        }
        Ok(row)
    }
}
