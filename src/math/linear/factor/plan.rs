//! Where the factors have entries. This depends on the pattern alone, so every field shares it.

use std::ops::Range;

use super::field::MOST_TERMS;
use crate::base::error::Error;
use crate::base::index::{Id, id_type, numbered};
use crate::base::limits::{Held, Meter, Stage, bytes_of};
use crate::base::processor::{Chunk, LANES};
use crate::math::linear::block::{Member, Oriented};
use crate::math::matrix::Matrix;

id_type! {
    /// A member's place in the order of elimination. The place after the last is for padding.
    pub(in crate::math::linear) Place
}

id_type!(pub(super) SupernodeId);

/// A node's columns below it, and its rows to the right of it.
pub(super) const LOWER: usize = 0;
pub(super) const UPPER: usize = 1;

/// The zeros that a node may store for the sake of being wider: these, and one in `ZEROS_ONE_IN`.
const FREE_ZEROS: usize = 48;
const ZEROS_ONE_IN: usize = 16;

/// What a node costs in a pass over the factors, beyond its entries.
const WORK_PER_NODE: u64 = 20;

/// Adjacent pivots that are eliminated together.
pub(super) struct Supernode {
    pub(super) pivots: Range<usize>,
    /// For [`LOWER`] and [`UPPER`].
    pub(super) panels: [Panel; 2],
}

/// A dense strip, with a chunk for each of a node's pivots and each four of its neighbours.
#[derive(Clone, Default)]
pub(super) struct Panel {
    /// Where the neighbours are in [`Plan::neighbours`]. A lower panel lists the pivots first.
    pub(super) neighbours: Range<usize>,
    /// Where its entries start, among those of the factor.
    pub(super) start: usize,
    /// Where the earlier nodes that add to it are in [`Plan::updates`].
    pub(super) updates: Range<usize>,
}

/// All that solving needs of a node, which it goes through for every digit.
pub(super) struct Shape {
    pub(super) width: u32,
    /// The chunks of neighbours beyond it, on each side.
    pub(super) beyond: [u32; 2],
}

pub(in crate::math::linear) struct Plan {
    pub(in crate::math::linear) order: Vec<Member>,
    pub(in crate::math::linear) place_of: Vec<Place>,
    pub(super) nodes: Vec<Supernode>,
    pub(super) shapes: Vec<Shape>,
    pub(super) neighbours: [Vec<Chunk<Place>>; 2],
    pub(super) updates: [Vec<SupernodeId>; 2],
    /// The length of each factor.
    pub(super) chunks: [usize; 2],
    pub(in crate::math::linear) factoring_work: u64,
    memory: Held,
}

impl Plan {
    /// Refuses once factoring, and this many passes over the factors, are sure to be too much.
    pub(in crate::math::linear) fn new(
        matrix: &Oriented<'_>,
        order: Vec<Member>,
        passes: u64,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let (size, mut memory) = (order.len(), meter.hold(bytes_of::<Member>(order.len()))?);
        let stage = meter.enter(Stage::Ordering, Some(size as u64))?;
        let mut place_of = memory.filled(size, Place::default())?;
        numbered(&order).for_each(|(place, &member)| place_of[member] = place);
        let (neighbours, updates) = Default::default();
        let mut plan = Self {
            order,
            place_of,
            nodes: Vec::new(),
            shapes: Vec::new(),
            neighbours,
            updates,
            chunks: [0; 2],
            factoring_work: 0,
            memory,
        };
        let mut sides = [
            Growing::new(LOWER, matrix.columns(), meter)?,
            Growing::new(UPPER, matrix.rows(), meter)?,
        ];
        let (mut start, mut factors) = (0, meter.memory());
        while start < size {
            let end = plan.grow(start, &mut sides, meter)?;
            plan.close(start..end, &mut sides)?;
            factors.resize(plan.bytes_of_factors())?;
            meter.foresee(
                plan.factoring_work.saturating_add(passes.saturating_mul(plan.solving_work())),
            )?;
            stage.advance(end - start);
            start = end;
        }
        Ok(plan)
    }

    pub(in crate::math::linear) fn bytes_of_factors(&self) -> u64 {
        bytes_of::<Chunk<u64>>(self.chunks[LOWER] + self.chunks[UPPER])
    }

    /// The work of one pass over the factors.
    pub(in crate::math::linear) fn solving_work(&self) -> u64 {
        2 * (self.chunks[LOWER] + self.chunks[UPPER]) as u64
            + WORK_PER_NODE * self.nodes.len() as u64
    }

    /// The places beyond a node that its panel touches, in rising order and padded.
    #[inline]
    pub(super) fn beyond(&self, node: &Supernode, side: usize) -> &[Chunk<Place>] {
        let own = if side == LOWER { node.pivots.len().div_ceil(LANES) } else { 0 };
        &self.neighbours[side][node.panels[side].neighbours.clone()][own..]
    }

    /// Takes pivots into a node while they add few zeros to it, and returns where it ends.
    fn grow(
        &self,
        start: usize,
        sides: &mut [Growing<'_>; 2],
        meter: &Meter,
    ) -> Result<usize, Error> {
        let (limit, mut zeros) = (self.order.len().min(start + MOST_TERMS), 0);
        for pivot in start..limit {
            let width = pivot - start;
            let seen =
                [sides[LOWER].scan(self, pivot, meter)?, sides[UPPER].scan(self, pivot, meter)?];
            // The pivot must have all of the node's neighbours, as it does if the node leads to it.
            // Else the node would join their neighbours to each other, and that fill would spread.
            let has_all =
                |side: usize| seen[1 - side].has_pivot || seen[side].shared == seen[side].earlier;
            zeros +=
                width * seen.iter().map(|own| own.new + usize::from(!own.has_pivot)).sum::<usize>();
            let entries = (width + 1) * seen.iter().map(|own| own.earlier + own.new).sum::<usize>();
            let is_cheap = zeros <= FREE_ZEROS + entries / ZEROS_ONE_IN;
            if width > 0 && !(is_cheap && has_all(LOWER) && has_all(UPPER)) {
                return Ok(pivot);
            }
            sides.iter_mut().zip(&seen).for_each(|(side, own)| side.accept(pivot, own));
        }
        Ok(limit)
    }

    fn close(&mut self, pivots: Range<usize>, sides: &mut [Growing<'_>; 2]) -> Result<(), Error> {
        let (padding, width) = (Place::new(self.order.len()), pivots.len());
        let mut panels: [Panel; 2] = Default::default();
        for (side, growing) in sides.iter_mut().enumerate() {
            let (neighbours, updates) = (&mut self.neighbours[side], &mut self.updates[side]);
            let (first_neighbour, first_update) = (neighbours.len(), updates.len());
            let own = if side == LOWER { pivots.clone() } else { 0..0 };
            for first in own.step_by(LANES) {
                let place = |lane| {
                    if first + lane < pivots.end { Place::new(first + lane) } else { padding }
                };
                self.memory.push(neighbours, std::array::from_fn(place))?;
            }
            for places in growing.finish(pivots.end).chunks(LANES) {
                let place = |lane| places.get(lane).copied().unwrap_or(padding);
                self.memory.push(neighbours, std::array::from_fn(place))?;
            }
            growing.taken.drain(..).try_for_each(|node| self.memory.push(updates, node))?;
            panels[side] = Panel {
                neighbours: first_neighbour..neighbours.len(),
                start: self.chunks[side],
                updates: first_update..updates.len(),
            };
            self.chunks[side] += width * panels[side].neighbours.len();
        }
        let tiles = (panels[LOWER].neighbours.len() * panels[UPPER].neighbours.len()) as u64;
        self.factoring_work = self.factoring_work.saturating_add(tile_work(tiles, width));
        let newest = SupernodeId::new(self.nodes.len());
        self.memory.push(&mut self.nodes, Supernode { pivots: pivots.clone(), panels })?;
        let beyond = [LOWER, UPPER].map(|side| self.beyond(&self.nodes[newest], side).len() as u32);
        self.memory.push(&mut self.shapes, Shape { width: width as u32, beyond })?;
        for (side, growing) in sides.iter_mut().enumerate() {
            let taken = &self.updates[side][self.nodes[newest].panels[side].updates.clone()];
            growing.restart()?;
            taken.iter().chain([&newest]).for_each(|&node| growing.file(self, node, pivots.end));
        }
        Ok(())
    }
}

/// The work of multiplying out this many squares of four by four, for a node of this width.
pub(super) fn tile_work(tiles: u64, width: usize) -> u64 {
    tiles.saturating_mul(12 + 2 * width as u64)
}

/// The neighbours on one side of the node that is being formed.
struct Growing<'a> {
    side: usize,
    given: &'a Matrix<Member, Member>,
    /// Each finished node waits, in a linked list, at the next pivot that it adds to.
    waiting: Vec<Option<SupernodeId>>,
    next_waiting: Vec<Option<SupernodeId>>,
    taken: Vec<SupernodeId>,
    /// The first `accepted` are the node's, and the rest would come with the pivot on trial.
    places: Vec<Place>,
    accepted: usize,
    /// How many of the accepted places have since become the node's own pivots.
    overtaken: usize,
    /// The number of the last scan that met each place.
    marks: Vec<u32>,
    scans: u32,
    scans_before_node: u32,
    memory: Held,
}

/// How a pivot's neighbours compare with those of the node before it.
struct Seen {
    /// Whether the pivot itself is among the node's.
    has_pivot: bool,
    earlier: usize,
    shared: usize,
    new: usize,
}

impl<'a> Growing<'a> {
    fn new(side: usize, given: &'a Matrix<Member, Member>, meter: &Meter) -> Result<Self, Error> {
        let mut memory = meter.memory();
        Ok(Self {
            side,
            given,
            waiting: memory.filled(given.rows() + 1, None)?,
            next_waiting: Vec::new(),
            taken: Vec::new(),
            places: memory.room(given.rows())?,
            accepted: 0,
            overtaken: 0,
            marks: memory.filled(given.rows(), 0)?,
            scans: 0,
            scans_before_node: 0,
            memory,
        })
    }

    /// A pivot's neighbours are its own, and those of every earlier node that adds to it.
    fn scan(&mut self, plan: &Plan, pivot: usize, meter: &Meter) -> Result<Seen, Error> {
        let Self { marks, places, scans, scans_before_node, .. } = self;
        *scans += 1;
        let has_pivot = marks[pivot] > *scans_before_node;
        let mut shared = 0;
        let mut meet = |place: Place| {
            if (pivot + 1..marks.len()).contains(&place.index()) {
                match std::mem::replace(&mut marks[place], *scans) {
                    mark if mark <= *scans_before_node => places.push(place),
                    mark => shared += usize::from(mark != *scans),
                }
            }
        };
        let given = self.given.targets(plan.order[pivot]);
        let mut work = 20 + given.len();
        given.for_each(|member| meet(plan.place_of[member]));
        for node in std::iter::successors(self.waiting[pivot], |&node| self.next_waiting[node]) {
            let beyond = plan.beyond(&plan.nodes[node], self.side).as_flattened();
            let later = &beyond[beyond.partition_point(|place| place.index() <= pivot)..];
            later.iter().copied().for_each(&mut meet);
            work += 10 + later.len();
        }
        meter.spend(work as u64)?;
        let earlier = self.accepted - self.overtaken - usize::from(has_pivot);
        Ok(Seen { has_pivot, earlier, shared, new: self.places.len() - self.accepted })
    }

    fn accept(&mut self, pivot: usize, seen: &Seen) {
        self.accepted = self.places.len();
        self.overtaken += usize::from(seen.has_pivot);
        self.taken
            .extend(std::iter::successors(self.waiting[pivot], |&node| self.next_waiting[node]));
    }

    fn finish(&mut self, end: usize) -> &[Place] {
        self.places.truncate(self.accepted);
        self.places.retain(|place| place.index() >= end);
        self.places.sort_unstable();
        &self.places
    }

    fn restart(&mut self) -> Result<(), Error> {
        self.places.clear();
        (self.accepted, self.overtaken, self.scans_before_node) = (0, 0, self.scans);
        self.memory.push(&mut self.next_waiting, None)
    }

    /// A node adds to the lower panels of the pivots in its upper one, and the other way round.
    fn file(&mut self, plan: &Plan, node: SupernodeId, from: usize) {
        let across = plan.beyond(&plan.nodes[node], 1 - self.side).as_flattened();
        if let Some(&next) = across.get(across.partition_point(|place| place.index() < from)) {
            self.next_waiting[node] = self.waiting[next].replace(node);
        }
    }
}
