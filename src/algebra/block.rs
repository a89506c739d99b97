//! One loop of a graph, numbered on its own, and the choice of an engine for it.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::Problem;
use super::schedule::Schedule;
use crate::error::Error;
use crate::graph::{Slot, StateId, merge_repeats};
use crate::limits::{Held, Meter};
use crate::number::{cost, product};

/// Members are numbered from 0 in the order of their ids. The exits come next, and then the clock.
pub(super) struct Block<'a> {
    pub(super) members: &'a [StateId],
    pub(super) exits: Vec<Slot>,
    pub(super) rows: Vec<BlockRow>,
    clock: Slot,
    _memory: Held,
}

pub(super) struct BlockRow {
    pub(super) total: UBig,
    /// The total without the state's edge to itself, which `edges` leaves out too.
    pub(super) leaving: UBig,
    /// Sorted by target.
    pub(super) edges: Vec<(u32, UBig)>,
}

/// How to solve a block, and the order in which to take its states.
pub(super) enum Plan {
    Eliminate(Schedule),
    Lift(Schedule),
}

/// Chooses a [`Plan`]. The tests have their own, to reach every engine with small games.
pub(super) type Planner = for<'a> fn(&Block<'_>, Problem<'a>) -> Result<Plan, Error>;

impl<'a> Block<'a> {
    pub(super) fn new(members: &'a [StateId], problem: Problem<'a>) -> Result<Self, Error> {
        let Problem { graph, layout, meter } = problem;
        let edges = || members.iter().flat_map(|&state| graph.row(state));
        // Each engine makes a copy or two of the weights, and this counts those as well.
        let bytes =
            edges().map(|&edge| 3 * (8 + cost::bytes(graph.weight(edge).words()))).sum::<u64>();
        let memory = meter.hold(bytes + 200 * members.len() as u64)?;
        let (mut rows, mut exits) = (Vec::with_capacity(members.len()), Vec::new());
        // Until all the exits are known, each goes by its slot, counted on from the members.
        let size = members.len() as u32;
        for &state in members {
            meter.spend(60 * graph.row(state).len() as u64)?;
            let others = graph.row(state).iter().filter(|edge| edge.target != state);
            let number =
                |target| place_among(members, target).unwrap_or_else(|| size + layout.slot(target));
            let mut edges =
                others.map(|&edge| (number(edge.target), graph.weight(edge).to_ubig())).collect();
            merge_repeats(&mut edges);
            exits.extend(edges.iter().filter_map(|(target, _)| target.checked_sub(size)));
            rows.push(BlockRow { total: graph.total(state), leaving: graph.leaving(state), edges });
        }
        exits.sort_unstable();
        exits.dedup();
        for (target, _) in
            rows.iter_mut().flat_map(|row| &mut row.edges).filter(|(target, _)| *target >= size)
        {
            *target = size + exits.partition_point(|&exit| exit < *target - size) as u32;
        }
        Ok(Self { members, exits, rows, clock: problem.clock(), _memory: memory })
    }

    /// The slot of a member, an exit or the clock, from its number here.
    pub(super) fn slot(&self, number: u32) -> Slot {
        match (number as usize).checked_sub(self.members.len()) {
            None => self.members[number as usize],
            Some(exit) => self.exits.get(exit).copied().unwrap_or(self.clock),
        }
    }

    /// The edges among the members.
    pub(super) fn pattern(&self) -> Vec<Vec<u32>> {
        let inside = |row: &BlockRow| {
            row.edges
                .iter()
                .map(|&(target, _)| target)
                .filter(|&target| (target as usize) < self.members.len())
                .collect()
        };
        self.rows.iter().map(inside).collect()
    }

    /// The equations form an M-matrix, whose determinant is at most the product of its diagonal.
    pub(super) fn determinant_bound(&self, meter: &Meter) -> Result<UBig, Error> {
        product(self.rows.iter().map(|row| &row.leaving), meter)
    }

    /// Roughly the length of the block's determinant.
    fn words(&self) -> u64 {
        self.rows.iter().map(|row| row.leaving.bit_len() as u64).sum::<u64>() / 64 + 1
    }
}

/// A search in a sorted list of ids. A large loop has few gaps, which leaves few places to look.
fn place_among(members: &[StateId], state: StateId) -> Option<u32> {
    let (first, last) = (*members.first()?, *members.last()?);
    let (below, above) = (state.checked_sub(first)? as usize, last.checked_sub(state)? as usize);
    let earliest = (members.len() - 1).saturating_sub(above);
    let place = members[earliest..members.len().min(below + 1)].binary_search(&state).ok()?;
    Some((earliest + place) as u32)
}

/// Elimination works on few long numbers, and lifting on many short ones. So elimination wins
/// while each state that it removes has few neighbours, and in a larger loop it can afford more.
/// The `band` and `ring` benchmarks set these figures.
pub(super) fn choose_plan<'a>(block: &Block<'_>, problem: Problem<'a>) -> Result<Plan, Error> {
    const WIDEST_ALWAYS: u64 = 9;
    let widest = WIDEST_ALWAYS + (block.members.len() as u64).isqrt() / 3;
    // Elimination carries every exit along in its rows, where lifting only reads them out.
    let mostly_exits =
        block.exits.len() as u64 > widest && 2 * block.exits.len() > block.members.len();
    if !mostly_exits
        && let Some(schedule) = Schedule::balanced(block.pattern(), widest, problem.meter)?
    {
        return Ok(Plan::Eliminate(schedule));
    }
    Schedule::sparse(block.pattern(), block.words(), problem.meter).map(Plan::Lift)
}
