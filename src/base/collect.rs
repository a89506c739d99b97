//! Gathers results into a vector.

/// An iterator of results.
pub(crate) trait TryVec<T, E>: Iterator<Item = Result<T, E>> + Sized {
    /// The values, or the first error. `collect` does the same, with a dozen functions to
    /// compile at each call.
    fn try_vec(self) -> Result<Vec<T>, E> {
        let mut values = Vec::new();
        for value in self {
            values.push(value?);
        }
        Ok(values)
    }
}

impl<T, E, I: Iterator<Item = Result<T, E>>> TryVec<T, E> for I {}
