//! What only some processors can do. No answer depends on it.

#[cfg(target_arch = "x86_64")]
use fearless_simd::{Avx2, Level, Simd};

/// The proof that this processor has AVX2, if it does.
#[cfg(target_arch = "x86_64")]
#[inline]
pub(crate) fn avx2() -> Option<Avx2> {
    static FOUND: std::sync::LazyLock<Option<Avx2>> =
        std::sync::LazyLock::new(|| Level::new().as_avx2());
    *FOUND
}

/// Runs a job, which must be inlined, with the processor's wide vector instructions if it has them.
#[inline]
pub(crate) fn with_vectors<T>(job: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(vectors) = avx2() {
        return vectors.vectorize(job);
    }
    job()
}

/// Starts to load an item into the cache, if the processor can, so that other work hides the miss.
#[inline]
pub(crate) fn prefetch<T>(item: &T) {
    prefetch_index::prefetch_index(std::slice::from_ref(item), 0);
}
