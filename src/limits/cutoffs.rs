//! Where one engine hands over to another. No answer depends on these: the tests move them, so that
//! small games reach the code that is meant for large ones.

/// Each names the group in `benches/speed.rs` that runs games on either side of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cutoffs {
    /// Elimination takes a loop if no pivot updates more entries than this, plus a third of the
    /// root of the loop's size. `None` leaves every loop to lifting. (`cutoffs::band`)
    pub(crate) widest_front: Option<u64>,
    /// Markowitz's rule stops once its best pivot touches one in this many of the entries that are
    /// left, and the rest is dense. (`cutoffs::random_graph`)
    pub(crate) dense_from_one_in: u64,
    /// Lifting of this much work is split over two moduli, which two threads can share.
    /// (`cutoffs::ruin3`)
    pub(crate) twin_moduli_work: u64,
    /// Relations are sought if the lifting that they save is this many times their own work.
    /// (`cutoffs::random_graph`)
    pub(crate) lifting_per_relations: u64,
    /// Sweeping a deep, narrow game is quadratic once its masses have this many words, so stretches
    /// of it are eliminated. (`cutoffs::gauntlet`)
    pub(crate) corridor_words: u64,
    /// A step this wide is eliminated too, if its branches bring many different totals.
    /// (`cutoffs::fan`)
    pub(crate) fan_branches: usize,
    /// Masses are spread in rounds, which threads can share, once this many of them have this many
    /// words. (`cutoffs::relay_players`)
    pub(crate) shared_words: u64,
    /// Iterations that a loop gets in floats before it is factored. (`cutoffs::bounds`)
    pub(crate) first_iterations: u64,
    /// Sweeps of value iteration for a first policy. (`cutoffs::choices`)
    pub(crate) guessing_sweeps: usize,
    /// Options that look tied are compared exactly before any closer look, if that takes at most
    /// this much work for each edge of the policy's chain. (`cutoffs::choices`)
    pub(crate) exact_work_per_edge: u64,
    /// Every solution in floats is spoiled by up to this share of itself.
    #[cfg(test)]
    pub(crate) spoil: f64,
}

impl Default for Cutoffs {
    fn default() -> Self {
        Self {
            widest_front: Some(9),
            dense_from_one_in: 12,
            twin_moduli_work: 50_000_000,
            lifting_per_relations: 2,
            corridor_words: 200,
            fan_branches: 512,
            shared_words: 128,
            first_iterations: 20,
            guessing_sweeps: 60,
            exact_work_per_edge: 10_000,
            #[cfg(test)]
            spoil: 0.0,
        }
    }
}
