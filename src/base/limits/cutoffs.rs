//! Where one engine hands over to another. Every answer is as right on either side: the tests move
//! them, so that small games reach the code that is meant for large ones.

/// Each was set by timing the workloads of `benches/` on either side of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cutoffs {
    /// Elimination takes a loop if no pivot updates more entries than this, plus a third of the
    /// root of the loop's size. `None` leaves every loop to lifting.
    pub(crate) widest_front: Option<u64>,
    /// Markowitz's rule stops once its best pivot touches one in this many of the entries that are
    /// left, and the rest is dense.
    pub(crate) dense_from_one_in: u64,
    /// Lifting of this much work is split over two moduli, which two threads can share.
    pub(crate) two_moduli_work: u64,
    /// A forward pass over a deep, narrow game is quadratic once its masses have this many words, so
    /// stretches of it are eliminated.
    pub(crate) long_mass_words: u64,
    /// Up to this many dense equations, elimination beats lifting.
    pub(crate) dense_to_eliminate: usize,
    /// A race's overlaps are a dense system of `k²` entries, and its automaton a sparse one with a row
    /// for each node. The overlaps are cheaper up to this many entries a node.
    pub(crate) overlaps_per_node: usize,
    /// Iterations that a loop gets in floats before it is factored.
    pub(crate) first_iterations: u64,
    /// Sweeps of value iteration for a first policy.
    pub(crate) guessing_sweeps: usize,
    /// Options that look tied are compared exactly before any closer look, if that takes at most
    /// this much work for each edge of the policy's chain.
    pub(crate) exact_work_per_edge: u64,
    /// Sweeps that a loop of a tablebase gets before the exact engine has a try.
    pub(crate) sweeps_before_exact: u64,
    /// A layer of so many positions with loops is sorted, so that sweeps miss the cache less.
    pub(crate) positions_to_sort: usize,
    /// A sweep goes in blocks of so many positions, which threads share if there are enough.
    pub(crate) positions_per_block: usize,
    pub(crate) blocks_to_share: usize,
    /// Where something is hidden, an exact value that a linear program takes in may have so many bits.
    /// Beyond that all are rounded, at first to so many, until the regret is at most this.
    pub(crate) most_exact_bits: usize,
    pub(crate) first_rounded_bits: usize,
    pub(crate) regret_billionths: i64,
    /// Every solution in floats is spoiled by up to this share of itself.
    #[cfg(test)]
    pub(crate) spoil: f64,
}

impl Default for Cutoffs {
    fn default() -> Self {
        Self {
            widest_front: Some(9),
            dense_from_one_in: 12,
            two_moduli_work: 50_000_000,
            long_mass_words: 200,
            dense_to_eliminate: 12,
            overlaps_per_node: 8,
            first_iterations: 20,
            guessing_sweeps: 60,
            exact_work_per_edge: 1000,
            sweeps_before_exact: 256,
            positions_to_sort: 1 << 14,
            positions_per_block: 1024,
            blocks_to_share: 64,
            // A thousand digits.
            most_exact_bits: 3322,
            first_rounded_bits: 52,
            regret_billionths: 1,
            #[cfg(test)]
            spoil: 0.0,
        }
    }
}
