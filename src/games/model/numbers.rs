//! A file's numbers, on a budget that keeps time and memory in proportion to its length.
//!
//! Without one, `1e-999999` or a row of different primes would cost far more than its text.

use std::sync::Arc;

use foldhash::HashMap;

use crate::base::limits::{Held, Limits, Meter};
use crate::math::number::{Fraction, Int, over_common_denominator};

/// In the meter's units: about a second, and then a microsecond for each byte.
const BASE_WORK: u64 = 1_000_000_000;
const WORK_PER_BYTE: u64 = 1000;

/// The model may keep a byte of numbers for this much of that work.
const WORK_PER_BYTE_KEPT: u64 = 8;

const TOO_LONG: &str = "by here, the exact numbers are too long for a file of this size; write \
                        fewer digits, smaller exponents, or fewer different denominators in a row";

/// Models repeat a few values many times. Measured data does not, and would only fill the table.
const REMEMBERED_VALUES: usize = 4096;

pub(super) struct Numbers {
    meter: Meter,
    kept: Held,
    remembered: HashMap<String, Arc<Fraction>>,
}

impl Numbers {
    pub(super) fn for_file(text: &str) -> Self {
        let work = BASE_WORK + WORK_PER_BYTE * text.len() as u64;
        let meter =
            Meter::new(&Limits { work, memory: work / WORK_PER_BYTE_KEPT, ..Limits::default() });
        Self { kept: meter.memory(), meter, remembered: HashMap::default() }
    }

    pub(super) fn read(&mut self, text: &str) -> Result<Arc<Fraction>, String> {
        if let Some(value) = self.remembered.get(text) {
            return Ok(Arc::clone(value));
        }
        let value = Arc::new(text.parse::<Fraction>().map_err(|error| error.to_string())?);
        self.spend(value.work())?;
        if self.remembered.len() < REMEMBERED_VALUES {
            self.remembered.insert(text.into(), Arc::clone(&value));
        }
        Ok(value)
    }

    /// A copy of a value, for a row of chances.
    pub(super) fn copy(&self, value: &Fraction) -> Result<Fraction, String> {
        self.spend(WORK_PER_BYTE_KEPT * value.bytes()).map(|()| value.clone())
    }

    /// Whole weights for values, none of them negative, and the weight that stands for 1.
    pub(super) fn weights(&mut self, values: &[Fraction]) -> Result<(Vec<Int>, Int), String> {
        over_common_denominator(values, &mut self.kept, &self.meter).map_err(|_| TOO_LONG.into())
    }

    pub(super) fn spend(&self, work: u64) -> Result<(), String> {
        self.meter.spend(work).map_err(|_| TOO_LONG.into())
    }
}
