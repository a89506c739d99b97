//! Solving with the factors: one pass over each, in the order in which it lies in memory.

#![allow(clippy::inline_always, reason = "only inlined code gets the caller's vector instructions")]

use super::field::{Field, MOST_TERMS};
use super::numeric::Factors;
use super::plan::{LOWER, Place, Plan, UPPER};
use super::vectors::{Chunk, LANES, Vectors, with_vectors};

impl<F: Field> Factors<F> {
    /// Replaces a right-hand side by its solution. It goes by place, and has a 0 for the padding.
    pub(in crate::linear) fn solve(&self, plan: &Plan, vector: &mut [F::Value]) {
        with_vectors!(|vectors| self.solve_lower(vectors, plan, vector));
        with_vectors!(|vectors| self.solve_upper(vectors, plan, vector));
    }

    #[inline(always)]
    fn solve_lower(&self, vectors: impl Vectors, plan: &Plan, vector: &mut [F::Value]) {
        let field = self.field;
        let mut solved = [Chunk::<F::Value>::default(); MOST_TERMS / LANES];
        let (mut entries, mut neighbours) = (&self.entries[LOWER][..], &plan.neighbours[LOWER][..]);
        let mut start = 0;
        for shape in &plan.shapes {
            let (width, count) = (shape.width as usize, shape.beyond[LOWER] as usize);
            let own = take(&mut neighbours, width.div_ceil(LANES));
            let pivots = &mut vector[start..start + width];
            for chunk in &mut solved[..own.len()] {
                *chunk = field.combine(vectors, take(&mut entries, width), pivots);
            }
            for places in take(&mut neighbours, count) {
                vectors.read_ahead(places);
                let more = field.combine(vectors, take(&mut entries, width), solved.as_flattened());
                scatter(vector, places, field.add_chunks(vectors, gather(vector, places), more));
            }
            own.iter().zip(&solved).for_each(|(places, &chunk)| scatter(vector, places, chunk));
            start += width;
        }
    }

    #[inline(always)]
    fn solve_upper(&self, vectors: impl Vectors, plan: &Plan, vector: &mut [F::Value]) {
        let (field, mut known) = (self.field, Vec::new());
        let (mut entries, mut neighbours) = (&self.entries[UPPER][..], &plan.neighbours[UPPER][..]);
        let mut end = plan.order.len();
        for shape in plan.shapes.iter().rev() {
            let (width, count) = (shape.width as usize, shape.beyond[UPPER] as usize);
            let beyond;
            (neighbours, beyond) = neighbours.split_at(neighbours.len() - count);
            if known.len() < count {
                known.resize(count, Chunk::default());
            }
            for (chunk, places) in known.iter_mut().zip(beyond) {
                *chunk = gather(vector, places);
            }
            for unknown in &mut vector[end - width..end] {
                let mut total = Chunk::default();
                for known in known[..count].chunks(MOST_TERMS) {
                    let mut sums = F::Sums::default();
                    for (entry, known) in take(&mut entries, known.len()).iter().zip(known) {
                        vectors.read_ahead(entry);
                        sums = F::multiply_add(vectors, sums, *entry, *known);
                    }
                    total = field.add_chunks(vectors, total, field.reduce(vectors, sums));
                }
                let [a, b, c, d] = total;
                let [a, b, ..] = field.add_chunks(vectors, total, [c, d, a, b]);
                *unknown = field.add(*unknown, field.add(a, b));
            }
            end -= width;
        }
    }
}

#[inline(always)]
fn take<'a, T>(items: &mut &'a [T], count: usize) -> &'a [T] {
    let first;
    (first, *items) = items.split_at(count);
    first
}

#[inline(always)]
fn gather<T: Copy>(vector: &[T], places: &Chunk<Place>) -> Chunk<T> {
    [vector[places[0]], vector[places[1]], vector[places[2]], vector[places[3]]]
}

#[inline(always)]
fn scatter<T: Copy>(vector: &mut [T], places: &Chunk<Place>, chunk: Chunk<T>) {
    for lane in 0..LANES {
        vector[places[lane]] = chunk[lane];
    }
}
