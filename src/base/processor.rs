//! What only some processors can do. No answer depends on it.
//!
//! The compiler does not find these vector instructions on its own, in loops as short as ours. Only
//! code that is inlined into [`with_vectors`] gets them.

/// The entries that one instruction takes.
pub(crate) const LANES: usize = 4;

pub(crate) type Chunk<T> = [T; LANES];

type Words = Chunk<u64>;

/// Each method's default says what it does. Every implementation gives the same bits.
pub(crate) trait Vectors: Copy {
    /// Hints that memory is being read in order from here. The processor stops at each page by itself.
    #[inline(always)]
    fn read_ahead<T>(self, _: &T) {}

    #[inline(always)]
    fn add_floats(self, a: Chunk<f64>, b: Chunk<f64>) -> Chunk<f64> {
        lanewise(a, b, |a, b| a + b)
    }

    #[inline(always)]
    fn multiply_floats(self, a: Chunk<f64>, b: Chunk<f64>) -> Chunk<f64> {
        lanewise(a, b, |a, b| a * b)
    }

    #[inline(always)]
    fn add(self, a: Words, b: Words) -> Words {
        lanewise(a, b, u64::wrapping_add)
    }

    #[inline(always)]
    fn multiply_low_halves(self, a: Words, b: Words) -> Words {
        lanewise(a, b, |a, b| u64::from(a as u32) * u64::from(b as u32))
    }

    /// The same, with each low half and each product taken as signed.
    #[inline(always)]
    fn multiply_signed_halves(self, a: Words, b: Words) -> Words {
        lanewise(a, b, |a, b| (i64::from(a as i32) * i64::from(b as i32)) as u64)
    }

    /// Copies the high half of each word over its low half.
    #[inline(always)]
    fn high_halves(self, a: Words) -> Words {
        lanewise(a, a, |word, _| word >> 32 << 32 | word >> 32)
    }

    /// The low halves of one, under the high halves of the other.
    #[inline(always)]
    fn blend(self, low: Words, high: Words) -> Words {
        lanewise(low, high, |low, high| high >> 32 << 32 | u64::from(low as u32))
    }

    /// Takes each half of `b` from that of `a`, unless it is the larger.
    #[inline(always)]
    fn lessen_halves(self, a: Words, b: Words) -> Words {
        let half = |a: u32, b: u32| u64::from(a.min(a.wrapping_sub(b)));
        lanewise(a, b, |a, b| {
            half((a >> 32) as u32, (b >> 32) as u32) << 32 | half(a as u32, b as u32)
        })
    }
}

#[inline(always)]
fn lanewise<T: Copy>(a: Chunk<T>, b: Chunk<T>, join: impl Fn(T, T) -> T) -> Chunk<T> {
    [join(a[0], b[0]), join(a[1], b[1]), join(a[2], b[2]), join(a[3], b[3])]
}

#[derive(Clone, Copy)]
pub(crate) struct Plain;

impl Vectors for Plain {}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64 as x86;

    use bytemuck::cast;
    use fearless_simd::{Avx2, kernel};

    use super::{Chunk, Vectors, Words};

    /// About as much as arrives from memory while one load waits.
    const BYTES_AHEAD: usize = 4096;

    /// A method whose body may use the instructions.
    macro_rules! method {
        ($name:ident($($chunk:ident),+): $Chunk:ty = $body:expr) => {
            #[inline(always)]
            fn $name(self, $($chunk: $Chunk),+) -> $Chunk {
                kernel!(
                    #[inline(always)]
                    fn run(avx2: Avx2, $($chunk: $Chunk),+) -> $Chunk {
                        $(let $chunk = cast($chunk);)+
                        cast($body)
                    }
                );
                run(self, $($chunk),+)
            }
        };
    }

    impl Vectors for Avx2 {
        #[inline(always)]
        fn read_ahead<T>(self, item: &T) {
            prefetch_index::prefetch_index(
                std::slice::from_ref(item),
                BYTES_AHEAD / size_of::<T>(),
            );
        }

        method!(add_floats(a, b): Chunk<f64> = x86::_mm256_add_pd(a, b));
        method!(multiply_floats(a, b): Chunk<f64> = x86::_mm256_mul_pd(a, b));
        method!(add(a, b): Words = x86::_mm256_add_epi64(a, b));
        method!(multiply_low_halves(a, b): Words = x86::_mm256_mul_epu32(a, b));
        method!(multiply_signed_halves(a, b): Words = x86::_mm256_mul_epi32(a, b));
        method!(high_halves(a): Words = x86::_mm256_shuffle_epi32::<0b11_11_01_01>(a));
        method!(blend(low, high): Words = x86::_mm256_blend_epi32::<0b1010_1010>(low, high));
        method!(lessen_halves(a, b): Words = x86::_mm256_min_epu32(a, x86::_mm256_sub_epi32(a, b)));
    }
}

/// The proof that this processor has AVX2, if it does.
#[cfg(target_arch = "x86_64")]
#[inline]
pub(crate) fn avx2() -> Option<fearless_simd::Avx2> {
    static FOUND: std::sync::LazyLock<Option<fearless_simd::Avx2>> =
        std::sync::LazyLock::new(|| fearless_simd::Level::new().as_avx2());
    *FOUND
}

/// Runs an expression with the best [`Vectors`] that the processor has.
macro_rules! with_vectors {
    (|$vectors:ident| $body:expr) => {
        'run: {
            #[cfg(target_arch = "x86_64")]
            if let Some($vectors) = $crate::base::processor::avx2() {
                let job = $crate::base::processor::once(
                    #[inline(always)]
                    || $body,
                );
                break 'run fearless_simd::Simd::vectorize($vectors, job);
            }
            let $vectors = $crate::base::processor::Plain;
            let result = $body;
            break 'run result;
        }
    };
}

pub(crate) use with_vectors;

/// A closure that could be called twice is called through a shim, which would not be inlined.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn once<T, F: FnOnce() -> T>(job: F) -> F {
    job
}

/// Starts to load an item into the cache, if the processor can, so that other work hides the miss.
#[inline]
pub(crate) fn prefetch<T>(item: &T) {
    prefetch_at(std::slice::from_ref(item), 0);
}

/// The same, without the cost of checking the place.
#[inline]
pub(crate) fn prefetch_at<T>(items: &[T], place: usize) {
    prefetch_index::prefetch_index(items, place);
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    fn all_results(vectors: impl Vectors, a: Words, b: Words) -> [Words; 8] {
        let [x, y] = [a, b].map(|words| words.map(|word| f64::from(word as i32) / 7.0));
        [
            vectors.add_floats(x, y).map(f64::to_bits),
            vectors.multiply_floats(x, y).map(f64::to_bits),
            vectors.add(a, b),
            vectors.multiply_low_halves(a, b),
            vectors.multiply_signed_halves(a, b),
            vectors.high_halves(a),
            vectors.blend(a, b),
            vectors.lessen_halves(a, b),
        ]
    }

    #[test]
    fn the_processors_instructions_do_what_the_plain_ones_do() {
        let mut next = crate::test_games::random(0);
        for _ in 0..200 {
            let (a, b) = (from_fn(|_| next()), from_fn(|_| next()));
            assert_eq!(
                with_vectors!(|vectors| all_results(vectors, a, b)),
                all_results(Plain, a, b)
            );
        }
    }
}
