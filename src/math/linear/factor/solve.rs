//! Solving with the factors: one pass over each, in the order in which it lies in memory.

use super::field::{Field, MOST_TERMS};
use super::numeric::Factors;
use super::plan::{LOWER, Place, Plan, UPPER};
use crate::base::processor::{Chunk, LANES, Vectors, with_vectors};

impl<F: Field> Factors<F> {
    /// Replaces a right-hand side by its solution. It goes by place, and has a 0 for the padding.
    pub(in crate::math::linear) fn solve(&self, plan: &Plan, vector: &mut [F::Value]) {
        with_vectors!(|vectors| self.forward_substitution(vectors, plan, vector));
        with_vectors!(|vectors| self.back_substitution(vectors, plan, vector));
    }

    #[inline(always)]
    fn forward_substitution(&self, vectors: impl Vectors, plan: &Plan, vector: &mut [F::Value]) {
        let field = self.field;
        let mut solved = [Chunk::<F::Value>::default(); MOST_TERMS / LANES];
        let (mut entries, mut neighbours) = (&self.entries[LOWER][..], &plan.neighbours[LOWER][..]);
        let mut start = 0;
        for shape in &plan.shapes {
            let (width, count) = (shape.width as usize, shape.beyond[LOWER] as usize);
            let own = take(&mut neighbours, width.div_ceil(LANES));
            start += width;
            let pivots = &vector[start - width..start];
            for chunk in &mut solved[..own.len()] {
                *chunk = field.combine(vectors, take(&mut entries, width), pivots);
            }
            for places in take(&mut neighbours, count) {
                vectors.read_ahead(places);
                let more = field.combine(vectors, take(&mut entries, width), solved.as_flattened());
                scatter(vector, places, field.add_chunks(vectors, gather(vector, places), more));
            }
            own.iter().zip(&solved).for_each(|(places, &chunk)| scatter(vector, places, chunk));
        }
    }

    #[inline(always)]
    fn back_substitution(&self, vectors: impl Vectors, plan: &Plan, vector: &mut [F::Value]) {
        let (field, mut known) = (self.field, Vec::new());
        let (mut entries, mut neighbours) = (&self.entries[UPPER][..], &plan.neighbours[UPPER][..]);
        let mut end = plan.order.len();
        for shape in plan.shapes.iter().rev() {
            let (width, count) = (shape.width as usize, shape.beyond[UPPER] as usize);
            let beyond;
            (neighbours, beyond) = neighbours.split_at(neighbours.len() - count);
            end -= width;
            if known.len() < count {
                known.resize(count, Chunk::default());
            }
            for (chunk, places) in known.iter_mut().zip(beyond) {
                *chunk = gather(vector, places);
            }
            for unknown in &mut vector[end..end + width] {
                let more = self.dot(vectors, take(&mut entries, count), &known);
                *unknown = field.add(*unknown, more);
            }
        }
    }

    #[inline(always)]
    fn dot(
        &self,
        vectors: impl Vectors,
        row: &[Chunk<F::Value>],
        values: &[Chunk<F::Value>],
    ) -> F::Value {
        let (field, mut total, mut sums) = (self.field, Chunk::default(), F::Sums::default());
        let (mut row, mut values) = (row, &values[..row.len()]);
        loop {
            let count = row.len().min(MOST_TERMS);
            for (entry, value) in take(&mut row, count).iter().zip(take(&mut values, count)) {
                vectors.read_ahead(entry);
                sums = F::multiply_add(vectors, sums, *entry, *value);
            }
            total =
                field.add_chunks(vectors, total, field.reduce(vectors, std::mem::take(&mut sums)));
            if row.is_empty() {
                break;
            }
        }
        let [a, b, c, d] = total;
        let halved = field.add_chunks(vectors, total, [c, d, a, b]);
        field.add_chunks(vectors, halved, [halved[1], halved[0], halved[3], halved[2]])[0]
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
