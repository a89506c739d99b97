//! The order in which to eliminate the rows of a sparse matrix, and the fill that results.
//!
//! This is Markowitz's rule on the pattern alone: take next the pivot whose row and column are
//! shortest. Games run one way more often than not, so the pattern is not made symmetric.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::error::Error;
use crate::limits::{Held, Meter, Stage};

/// Once the best pivot touches this share of what is left, the rest is treated as dense.
const DENSE_FROM_ONE_IN: u64 = 3;

/// What lifting spends on a row for each digit, beyond the row's entries.
pub(super) const WORK_PER_ROW: u64 = 30;

pub(super) struct Schedule {
    pub(super) pivots: Vec<Pivot>,
    /// The rows left after the pivots, to be taken in this order as one dense matrix.
    pub(super) dense: Vec<u32>,
    _memory: Held,
}

/// A row, with its neighbours at the time that it is eliminated.
pub(super) struct Pivot {
    pub(super) row: u32,
    /// The rows with an entry in this one's column.
    pub(super) sources: Vec<u32>,
    /// The columns in which this row has an entry.
    pub(super) targets: Vec<u32>,
}

impl<'m> Schedule {
    pub(super) fn all_dense(size: usize, meter: &'m Meter) -> Result<Self, Error> {
        Ok(Self { pivots: Vec::new(), dense: (0..size as u32).collect(), _memory: meter.hold(0)? })
    }

    /// Keeps the fill low. Refuses as soon as lifting that many digits is sure to be too much.
    pub(super) fn sparse(
        pattern: Vec<Vec<u32>>,
        digits: u64,
        meter: &'m Meter,
    ) -> Result<Self, Error> {
        let stage = meter.enter(Stage::Ordering, Some(pattern.len() as u64))?;
        let size = pattern.len() as u64;
        let mut matrix = Shrinking::new(pattern, false, meter)?;
        while let Some(row) = matrix.best() {
            meter.foresee(digits.saturating_mul(matrix.entries + WORK_PER_ROW * size))?;
            let left = size - matrix.pivots.len() as u64;
            if matrix.front(row) * DENSE_FROM_ONE_IN >= left * left {
                break;
            }
            matrix.eliminate(row)?;
            stage.advance(1);
        }
        Ok(matrix.into_schedule())
    }

    /// Joins parts of like size, so that exact entries grow long only near the end. Gives up if a
    /// pivot would update more than `widest` entries.
    pub(super) fn balanced(
        pattern: Vec<Vec<u32>>,
        widest: u64,
        meter: &'m Meter,
    ) -> Result<Option<Self>, Error> {
        let stage = meter.enter(Stage::Ordering, Some(pattern.len() as u64))?;
        let mut matrix = Shrinking::new(pattern, true, meter)?;
        while let Some(row) = matrix.best() {
            let longest = matrix.nodes[row as usize].targets.len() as u64;
            if matrix.front(row).max(longest) > widest {
                return Ok(None);
            }
            matrix.eliminate(row)?;
            stage.advance(1);
        }
        Ok(Some(matrix.into_schedule()))
    }

    pub(super) fn order(&self) -> impl Iterator<Item = u32> {
        self.pivots.iter().map(|pivot| pivot.row).chain(self.dense.iter().copied())
    }

    /// The schedule of the transposed matrix.
    pub(super) fn transposed(mut self) -> Self {
        for pivot in &mut self.pivots {
            std::mem::swap(&mut pivot.sources, &mut pivot.targets);
        }
        self
    }
}

#[derive(Default)]
struct Node {
    targets: Vec<u32>,
    /// May still list eliminated rows, since a state that all others lead to is common.
    sources: Vec<u32>,
    live_sources: u32,
    /// The longest chain of eliminations that has fed into this row.
    depth: u32,
    /// The lowest priority that the queue holds for this row.
    queued: u64,
    eliminated: bool,
}

/// The pattern of what is left of a matrix.
struct Shrinking<'m> {
    nodes: Vec<Node>,
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    balance: bool,
    /// Column `c` is in the row at hand if `marks[c] == mark`.
    marks: Vec<u64>,
    mark: u64,
    pivots: Vec<Pivot>,
    /// The entries so far, fill included.
    entries: u64,
    memory: Held,
    meter: &'m Meter,
}

impl<'m> Shrinking<'m> {
    fn new(pattern: Vec<Vec<u32>>, balance: bool, meter: &'m Meter) -> Result<Self, Error> {
        let mut matrix = Self {
            nodes: Vec::new(),
            queue: BinaryHeap::new(),
            balance,
            marks: vec![0; pattern.len()],
            mark: 0,
            pivots: Vec::new(),
            entries: pattern.iter().map(|row| row.len() as u64).sum(),
            memory: meter.hold(0)?,
            meter,
        };
        matrix.count_memory()?;
        matrix.pivots.reserve_exact(pattern.len());
        matrix.nodes.resize_with(pattern.len(), || Node { queued: u64::MAX, ..Node::default() });
        for (row, targets) in pattern.into_iter().enumerate() {
            meter.spend(50 + 20 * targets.len() as u64)?;
            for &target in &targets {
                matrix.nodes[target as usize].sources.push(row as u32);
                matrix.nodes[target as usize].live_sources += 1;
            }
            matrix.nodes[row].targets = targets;
        }
        for row in 0..matrix.nodes.len() as u32 {
            matrix.requeue(row);
        }
        Ok(matrix)
    }

    fn count_memory(&mut self) -> Result<(), Error> {
        self.memory.resize(
            220 * self.marks.len() as u64 + 16 * self.entries + 32 * self.queue.len() as u64,
        )
    }

    /// The entries that eliminating this row would update.
    fn front(&self, row: u32) -> u64 {
        let node = &self.nodes[row as usize];
        u64::from(node.live_sources) * node.targets.len() as u64
    }

    fn priority(&self, row: u32) -> u64 {
        let front = self.front(row);
        if self.balance {
            // One more level of depth counts as much as a doubled front.
            u64::from((front + 1).saturating_pow(2).ilog2() + 2 * self.nodes[row as usize].depth)
        } else {
            front
        }
    }

    /// A priority that has risen is put right when the row reaches the top of the queue.
    fn requeue(&mut self, row: u32) {
        let priority = self.priority(row);
        if priority < self.nodes[row as usize].queued {
            self.nodes[row as usize].queued = priority;
            self.queue.push(Reverse((priority, row)));
        }
    }

    fn best(&mut self) -> Option<u32> {
        loop {
            let Reverse((queued, row)) = self.queue.pop()?;
            let node = &mut self.nodes[row as usize];
            if node.eliminated || node.queued != queued {
                continue;
            }
            node.queued = u64::MAX;
            if self.priority(row) == queued {
                return Some(row);
            }
            self.requeue(row);
        }
    }

    fn eliminate(&mut self, row: u32) -> Result<(), Error> {
        let gone = Node { eliminated: true, ..Node::default() };
        let Node { targets, mut sources, depth, .. } =
            std::mem::replace(&mut self.nodes[row as usize], gone);
        sources.retain(|&source| !self.nodes[source as usize].eliminated);
        for &source in &sources {
            self.reroute(source, row, &targets)?;
        }
        for &target in &targets {
            self.nodes[target as usize].live_sources -= 1;
        }
        for &neighbour in sources.iter().chain(&targets) {
            let node = &mut self.nodes[neighbour as usize];
            node.depth = node.depth.max(depth + 1);
            self.requeue(neighbour);
        }
        self.pivots.push(Pivot { row, sources, targets });
        self.count_memory()
    }

    /// Replaces the edge from `source` to `pivot` by edges to all that the pivot leads to.
    fn reroute(&mut self, source: u32, pivot: u32, onward: &[u32]) -> Result<(), Error> {
        let mut targets = std::mem::take(&mut self.nodes[source as usize].targets);
        self.meter.spend(20 + (targets.len() + onward.len()) as u64)?;
        self.mark += 1;
        self.marks[source as usize] = self.mark;
        let mut place = 0;
        for (i, &target) in targets.iter().enumerate() {
            self.marks[target as usize] = self.mark;
            if target == pivot {
                place = i;
            }
        }
        targets.swap_remove(place);
        for &target in onward {
            if self.marks[target as usize] != self.mark {
                targets.push(target);
                self.nodes[target as usize].sources.push(source);
                self.nodes[target as usize].live_sources += 1;
                self.entries += 1;
            }
        }
        self.nodes[source as usize].targets = targets;
        Ok(())
    }

    fn into_schedule(self) -> Schedule {
        let dense = (0..)
            .zip(&self.nodes)
            .filter(|(_, node)| !node.eliminated)
            .map(|(row, _)| row)
            .collect();
        Schedule { pivots: self.pivots, dense, _memory: self.memory }
    }
}
