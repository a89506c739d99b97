//! The factors' entries, and solving with them.
//!
//! Write the matrix around a node as `[D -R; -C *]`. The lower panel holds `D⁻¹` above `C`, and the
//! upper one `D⁻¹R`. With these signs, eliminating and solving only ever add.

#![allow(clippy::inline_always, reason = "only inlined code gets the caller's vector instructions")]

use pulp::Arch;

use super::field::{Chunk, Field, LANES, MOST_TERMS};
use super::plan::{LOWER, Node, Place, Plan, UPPER, tile_work};
use crate::error::Error;
use crate::index::Id;
use crate::limits::{Held, Meter, Stage};
use crate::linear::block::{Member, Oriented};
use crate::number::Weight;

pub(in crate::linear) struct Factors<F: Field> {
    field: F,
    /// A panel has, for each chunk of neighbours, one chunk of entries for each pivot. Once the
    /// factoring is over, an upper panel is turned to run pivot by pivot, as solving reads it.
    entries: [Vec<Chunk<F::Value>>; 2],
    _memory: Held,
}

/// The panel that is being summed up.
struct Workspace<F: Field> {
    /// With one more row of chunks than the panel, for what falls outside it.
    panel: Vec<Chunk<F::Value>>,
    /// Where each place is among the panel's neighbours.
    spot_of: Vec<u32>,
}

impl<F: Field> Factors<F> {
    /// `entry` gives a weight of the block, from its row and its column here. `None` if a pivot fails.
    pub(in crate::linear) fn new(
        field: F,
        matrix: &Oriented<'_>,
        plan: &Plan,
        entry: impl Fn(Member, Member, Weight<'_>) -> F::Value,
        meter: &Meter,
    ) -> Result<Option<Self>, Error> {
        let stage = meter.enter(Stage::Factoring, Some(plan.order.len() as u64))?;
        let (mut memory, mut scratch) = (meter.memory(), meter.memory());
        let entries = [memory.room(plan.chunks[LOWER])?, memory.room(plan.chunks[UPPER])?];
        let mut factors = Self { field, entries, _memory: memory };
        let panels = plan.nodes.iter().flat_map(|node| {
            node.panels.iter().map(|panel| (panel.neighbours.len() + 1) * node.pivots.len())
        });
        let mut space = Workspace {
            panel: scratch.room(panels.max().unwrap_or(0))?,
            spot_of: scratch.filled(plan.order.len() + 1, 0)?,
        };
        let mut inverse = Vec::new();
        for node in &plan.nodes {
            let width = node.pivots.len();
            meter.spend(
                100 + (width * width * (width + node.panels[UPPER].neighbours.len())) as u64,
            )?;
            for side in [LOWER, UPPER] {
                space.assemble(field, matrix, plan, node, side, &entry);
                let done = Arch::new().dispatch(
                    #[inline(always)]
                    || factors.finish_panel(plan, node, side, &mut space, &mut inverse, meter),
                )?;
                if !done {
                    return Ok(None);
                }
            }
            stage.advance(width);
        }
        for node in plan.nodes.iter().filter(|node| node.pivots.len() > 1) {
            let (width, panel) = (node.pivots.len(), &node.panels[UPPER]);
            let entries =
                &mut factors.entries[UPPER][panel.start..][..width * panel.neighbours.len()];
            meter.spend(2 * entries.len() as u64)?;
            space.panel.clear();
            space
                .panel
                .extend((0..width).flat_map(|pivot| entries.iter().skip(pivot).step_by(width)));
            entries.copy_from_slice(&space.panel);
        }
        Ok(Some(factors))
    }

    /// Adds what the earlier nodes give, and stores the panel. `false` if a pivot fails.
    #[inline(always)]
    fn finish_panel(
        &mut self,
        plan: &Plan,
        node: &Node,
        side: usize,
        space: &mut Workspace<F>,
        inverse: &mut Vec<Chunk<F::Value>>,
        meter: &Meter,
    ) -> Result<bool, Error> {
        for &earlier in &plan.updates[side][node.panels[side].updates.clone()] {
            self.add_update(plan, &plan.nodes[earlier], node, side, space, meter)?;
        }
        let (width, own) = (node.pivots.len(), node.pivots.len().div_ceil(LANES));
        let panel = &mut space.panel[..width * node.panels[side].neighbours.len()];
        if side == UPPER {
            for chunks in panel.chunks_exact(width) {
                for row in inverse.chunks_exact(own) {
                    self.entries[UPPER].push(self.field.combine(chunks, row.as_flattened()));
                }
            }
            return Ok(true);
        }
        // The panel has `-D` column by column, and Gauss and Jordan want `D` row by row.
        let at = |row: usize, column: usize| (row / LANES * width + column, row % LANES);
        inverse.clear();
        inverse.resize(width * own, Chunk::default());
        for (row, entries) in inverse.chunks_exact_mut(own).enumerate() {
            for (column, entry) in entries.as_flattened_mut()[..width].iter_mut().enumerate() {
                let (chunk, lane) = at(row, column);
                *entry = self.field.negate(panel[chunk][lane]);
            }
        }
        if !invert(self.field, inverse, width) {
            return Ok(false);
        }
        for (row, entries) in inverse.chunks_exact(own).enumerate() {
            for (column, &entry) in entries.as_flattened()[..width].iter().enumerate() {
                let (chunk, lane) = at(row, column);
                panel[chunk][lane] = entry;
            }
        }
        self.entries[LOWER].extend_from_slice(panel);
        Ok(true)
    }

    /// The entries of a finished node's panel, for the neighbours beyond it.
    #[inline(always)]
    fn beyond(&self, plan: &Plan, node: &Node, side: usize) -> &[Chunk<F::Value>] {
        let (width, panel) = (node.pivots.len(), &node.panels[side]);
        let end = panel.start + width * panel.neighbours.len();
        &self.entries[side][end - width * plan.beyond(node, side).len()..end]
    }

    /// Adds the part of an earlier node's `C·D⁻¹R` that falls in this node's panel.
    #[inline(always)]
    fn add_update(
        &self,
        plan: &Plan,
        earlier: &Node,
        node: &Node,
        side: usize,
        space: &mut Workspace<F>,
        meter: &Meter,
    ) -> Result<(), Error> {
        let (depth, width) = (earlier.pivots.len(), node.pivots.len());
        let from = if side == LOWER { node.pivots.start } else { node.pivots.end };
        let (along, across) = (plan.beyond(earlier, side), plan.beyond(earlier, 1 - side));
        let skipped = along.partition_point(|places| places[LANES - 1].index() < from);
        let first = across.partition_point(|places| places[LANES - 1].index() < node.pivots.start);
        let last = across.partition_point(|places| places[0].index() < node.pivots.end);
        meter.spend(20 + tile_work(((along.len() - skipped) * (last - first)) as u64, depth))?;

        let outside = space.spot_of[plan.order.len()];
        let long_entries = self.beyond(plan, earlier, side)[skipped * depth..].chunks_exact(depth);
        let short_entries = &self.beyond(plan, earlier, 1 - side)[first * depth..last * depth];
        for (places, long) in along[skipped..].iter().zip(long_entries) {
            let mut spots = [0; LANES];
            for (spot, &place) in spots.iter_mut().zip(places) {
                *spot = if place.index() < from { outside } else { space.spot_of[place] } as usize;
            }
            let is_aligned =
                spots[0] % LANES == 0 && (1..LANES).all(|lane| spots[lane] == spots[0] + lane);
            for (pivots, short) in across[first..last].iter().zip(short_entries.chunks_exact(depth))
            {
                let mut tile = [F::Sums::default(); LANES];
                for (long, short) in long.iter().zip(short) {
                    for lane in 0..LANES {
                        F::multiply_add(&mut tile[lane], long, &[short[lane]; LANES]);
                    }
                }
                for (pivot, sums) in pivots.iter().zip(tile) {
                    let column = pivot.index().wrapping_sub(node.pivots.start);
                    if column >= width {
                        continue;
                    }
                    let more = self.field.reduce(sums);
                    if is_aligned {
                        self.field
                            .add_chunk(&mut space.panel[spots[0] / LANES * width + column], &more);
                        continue;
                    }
                    for (spot, more) in spots.into_iter().zip(more) {
                        let sum = &mut space.panel[spot / LANES * width + column][spot % LANES];
                        *sum = self.field.add(*sum, more);
                    }
                }
            }
        }
        Ok(())
    }

    /// Replaces a right-hand side by its solution. It goes by place, and has a 0 for the padding.
    pub(in crate::linear) fn solve(&self, plan: &Plan, vector: &mut [F::Value]) {
        Arch::new().dispatch(
            #[inline(always)]
            || {
                self.solve_lower(plan, vector);
                self.solve_upper(plan, vector);
            },
        );
    }

    #[inline(always)]
    fn solve_lower(&self, plan: &Plan, vector: &mut [F::Value]) {
        let mut solved = [Chunk::<F::Value>::default(); MOST_TERMS / LANES];
        let (mut entries, mut neighbours) = (&self.entries[LOWER][..], &plan.neighbours[LOWER][..]);
        for node in &plan.nodes {
            let (width, count) = (node.pivots.len(), node.panels[LOWER].neighbours.len());
            let (own, beyond);
            (own, neighbours) = neighbours.split_at(width.div_ceil(LANES));
            (beyond, neighbours) = neighbours.split_at(count - own.len());
            let mut next_chunks = || {
                let chunks;
                (chunks, entries) = entries.split_at(width);
                chunks
            };
            for chunk in &mut solved[..own.len()] {
                *chunk = self.field.combine(next_chunks(), &vector[node.pivots.clone()]);
            }
            for (places, chunk) in own.iter().zip(&solved) {
                for lane in 0..LANES {
                    vector[places[lane]] = chunk[lane];
                }
            }
            for places in beyond {
                let mut sums = gather(vector, places);
                self.field.add_chunk(
                    &mut sums,
                    &self.field.combine(next_chunks(), solved.as_flattened()),
                );
                for lane in 0..LANES {
                    vector[places[lane]] = sums[lane];
                }
            }
        }
    }

    #[inline(always)]
    fn solve_upper(&self, plan: &Plan, vector: &mut [F::Value]) {
        let mut known = Vec::new();
        for node in plan.nodes.iter().rev() {
            let neighbours = plan.beyond(node, UPPER);
            if known.len() < neighbours.len() {
                known.resize(neighbours.len(), Chunk::default());
            }
            for (chunk, places) in known.iter_mut().zip(neighbours) {
                *chunk = gather(vector, places);
            }
            let mut entries = &self.entries[UPPER][node.panels[UPPER].start..];
            for unknown in &mut vector[node.pivots.clone()] {
                for known in known[..neighbours.len()].chunks(MOST_TERMS) {
                    let (row, mut sums);
                    ((row, entries), sums) = (entries.split_at(known.len()), F::Sums::default());
                    for (entry, known) in row.iter().zip(known) {
                        F::multiply_add(&mut sums, entry, known);
                    }
                    let [a, b, c, d] = self.field.reduce(sums);
                    let sum = self.field.add(self.field.add(a, b), self.field.add(c, d));
                    *unknown = self.field.add(*unknown, sum);
                }
            }
        }
    }
}

#[inline(always)]
fn gather<T: Copy>(vector: &[T], places: &Chunk<Place>) -> Chunk<T> {
    [vector[places[0]], vector[places[1]], vector[places[2]], vector[places[3]]]
}

impl<F: Field> Workspace<F> {
    /// Starts a panel from the matrix's own entries.
    fn assemble(
        &mut self,
        field: F,
        matrix: &Oriented<'_>,
        plan: &Plan,
        node: &Node,
        side: usize,
        entry: &impl Fn(Member, Member, Weight<'_>) -> F::Value,
    ) {
        let neighbours = plan.neighbours[side][node.panels[side].neighbours.clone()].as_flattened();
        (0..).zip(neighbours).for_each(|(spot, &place)| self.spot_of[place] = spot);
        self.spot_of[plan.order.len()] = neighbours.len() as u32;
        let width = node.pivots.len();
        self.panel.clear();
        self.panel.resize((neighbours.len() / LANES + 1) * width, Chunk::default());
        for (column, &pivot) in plan.order[node.pivots.clone()].iter().enumerate() {
            let mut set = |member: Member, value| {
                let spot = self.spot_of[plan.place_of[member]] as usize;
                self.panel[spot / LANES * width + column][spot % LANES] = value;
            };
            let place = |member: Member| plan.place_of[member].index();
            if side == LOWER {
                set(
                    pivot,
                    field.negate(entry(pivot, pivot, (&matrix.block.diagonal[pivot]).into())),
                );
                let later = matrix
                    .columns()
                    .weighted(pivot)
                    .filter(|&(row, _)| place(row) >= node.pivots.start);
                later.for_each(|(row, weight)| set(row, entry(row, pivot, weight)));
            } else {
                let later = matrix
                    .rows()
                    .weighted(pivot)
                    .filter(|&(other, _)| place(other) >= node.pivots.end);
                later.for_each(|(other, weight)| set(other, entry(pivot, other, weight)));
            }
        }
    }
}

/// Gauss and Jordan's inversion in place, on rows that are padded to whole chunks.
#[inline(always)]
fn invert<F: Field>(field: F, matrix: &mut [Chunk<F::Value>], width: usize) -> bool {
    let own = width.div_ceil(LANES);
    let mut scaled = [Chunk::<F::Value>::default(); MOST_TERMS / LANES];
    for pivot in 0..width {
        let row = &mut matrix[pivot * own..][..own];
        let Some(inverse) =
            field.invert(std::mem::replace(&mut row.as_flattened_mut()[pivot], field.one()))
        else {
            return false;
        };
        for (scaled, chunk) in scaled.iter_mut().zip(row) {
            *scaled = field.combine(&[*chunk], &[inverse]);
            *chunk = *scaled;
        }
        for (number, row) in matrix.chunks_exact_mut(own).enumerate() {
            if number != pivot {
                let by = field.negate(std::mem::take(&mut row.as_flattened_mut()[pivot]));
                for (chunk, scaled) in row.iter_mut().zip(&scaled) {
                    field.add_chunk(chunk, &field.combine(&[*scaled], &[by]));
                }
            }
        }
    }
    true
}
