//! One block of equations, numbered on its own.

use crate::base::error::Error;
use crate::base::index::{Id, id_type};
use crate::base::limits::{Held, Meter};
use crate::math::matrix::Matrix;
use crate::math::number::{Int, Weight, product};

id_type! {
    /// An unknown of a block, and its equation.
    pub(crate) Member
}

id_type! {
    /// Something outside a block, to which its members have edges.
    pub(crate) Exit
}

/// The matrices `A = diagonal - inner` and `E = outward`, which answer two questions.
///
/// - From the left, what enters the members gives what leaves by the exits: `inflowᵀ A⁻¹ E`.
/// - From the right, the exits' values give the members' values: `A⁻¹ E values`.
///
/// A block may have a second layer, which only the left side uses: a copy of every member, with the
/// same inner edges. The `carry` leads from the first layer into the second.
pub(crate) struct Block {
    pub(crate) diagonal: Vec<Int>,
    /// No member has an edge to itself here. Targets rise along each row, as in `carry`.
    pub(crate) inner: Matrix<Member, Member>,
    pub(crate) carry: Option<Matrix<Member, Member>>,
    /// One for each layer. A row may name an exit twice.
    pub(crate) outward: Vec<Matrix<Member, Exit>>,
    pub(crate) exits: usize,
    pub(crate) memory: Held,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Left,
    Right,
}

impl Block {
    /// A block without members yet.
    pub(crate) fn new(layers: usize, meter: &Meter) -> Self {
        Self {
            diagonal: Vec::new(),
            inner: Matrix::new(),
            carry: (layers > 1).then(Matrix::new),
            outward: vec![Matrix::new(); layers],
            exits: 0,
            memory: meter.memory(),
        }
    }

    pub(crate) fn with_room(
        layers: usize,
        members: usize,
        edges: usize,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let mut block = Self::new(layers, meter);
        block.diagonal = block.memory.room(members)?;
        block.inner = Matrix::with_room(members, edges, &mut block.memory)?;
        Ok(block)
    }

    pub(crate) fn size(&self) -> usize {
        self.diagonal.len()
    }

    pub(super) fn layers(&self) -> usize {
        self.outward.len()
    }

    /// Roughly the length of the determinant, at no cost.
    pub(super) fn rough_bits(&self) -> u64 {
        self.diagonal.iter().map(|entry| entry.bits().saturating_sub(1) as u64).sum()
    }

    /// A `b` for which the determinant of `A`, and every minor of it, is below `2^b` in size.
    pub(super) fn minor_bits(&self, meter: &Meter) -> Result<usize, Error> {
        meter.spend(10 * self.inner.words())?;
        let entries = |member| self.inner.weighted(member).map(|(_, weight)| weight.to_big());
        let is_dominant = |member| {
            entries(member).all(|entry| entry >= Int::ZERO)
                && self.inner.total(member) <= self.diagonal[member]
        };
        if self.inner.ids().all(is_dominant) {
            // In an M-matrix like this, no minor passes the product of the diagonal.
            return Ok(product(&self.diagonal, meter)?.bits());
        }
        // Hadamard: no minor passes the product of the rows' lengths, each of which is at least 1.
        let squares = |member| {
            entries(member).map(|entry| entry.sqr()).sum::<Int>() + self.diagonal[member].sqr()
        };
        Ok(product(&self.inner.ids().map(squares).collect::<Vec<_>>(), meter)?.bits().div_ceil(2))
    }

    /// The same equations, with each row of more than `widest` inner edges spread over a balanced
    /// tree of further members. A hub's long sum is then added up in pairs.
    pub(super) fn narrowed(&self, widest: usize, meter: &Meter) -> Result<Self, Error> {
        let mut narrow = Self { exits: self.exits, ..Self::new(self.layers(), meter) };
        let memory = &mut narrow.memory;
        let mut parts =
            memory.collect(self.inner.ids().map(|member| (member, self.inner.row(member))))?;
        for next in 0.. {
            let Some(&(member, edges)) = parts.get(next) else { break };
            let is_own = next < self.size();
            let is_split = edges.len() > if is_own { widest } else { 2 };
            meter.spend(40 + 10 * edges.len().min(widest) as u64)?;
            memory.push(
                &mut narrow.diagonal,
                if is_own { self.diagonal[member].clone() } else { Int::ONE },
            )?;
            if is_split {
                for half in edges.chunks(edges.len().div_ceil(2)) {
                    narrow.inner.push(Member::new(parts.len()), Weight::ONE, memory)?;
                    memory.push(&mut parts, (member, half))?;
                }
                narrow.inner.close_row(memory)?;
            } else {
                narrow.inner.push_row(
                    edges.iter().map(|&edge| (edge.target, self.inner.weight(edge))),
                    memory,
                )?;
            }
            if let (Some(from), Some(to)) = (&self.carry, &mut narrow.carry) {
                // A carried edge goes with the inner edge that has its target.
                let kept = edges.iter().filter(|_| !is_split).map(|edge| edge.target);
                let row = from.row(member);
                let find = |target| row.binary_search_by_key(&target, |edge| edge.target).ok();
                let found = kept.chain(is_own.then_some(member)).filter_map(find);
                to.push_row(
                    found.map(|place| (row[place].target, from.weight(row[place]))),
                    memory,
                )?;
            }
            for (from, to) in self.outward.iter().zip(&mut narrow.outward) {
                to.push_row(from.weighted(member).take_while(|_| is_own), memory)?;
            }
        }
        Ok(narrow)
    }
}

/// A block's matrix as one side sees it: transposed, from the left.
pub(super) struct Oriented<'a> {
    pub(super) block: &'a Block,
    pub(super) side: Side,
    transposed: Matrix<Member, Member>,
    _memory: Held,
}

impl<'a> Oriented<'a> {
    pub(super) fn new(block: &'a Block, side: Side, meter: &Meter) -> Result<Self, Error> {
        meter.spend(4 * block.inner.words())?;
        let mut memory = meter.memory();
        let transposed = block.inner.transposed(block.size(), &mut memory)?;
        Ok(Self { block, side, transposed, _memory: memory })
    }

    /// For each equation, the other unknowns in it.
    pub(super) fn rows(&self) -> &Matrix<Member, Member> {
        if self.side == Side::Left { &self.transposed } else { &self.block.inner }
    }

    /// For each unknown, the other equations that it is in.
    pub(super) fn columns(&self) -> &Matrix<Member, Member> {
        if self.side == Side::Left { &self.block.inner } else { &self.transposed }
    }
}

/// The sum of the sizes of some numbers.
pub(super) fn norm<'a>(numbers: impl IntoIterator<Item = &'a Int>) -> Int {
    numbers.into_iter().map(Int::abs).sum()
}
