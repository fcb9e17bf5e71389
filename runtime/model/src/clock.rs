//! The integer clock that timers run on.

/// Every common frame rate divides this, so thirty steps of 1/30 s are exactly one second.
const CLOCK_UNITS_PER_SECOND: u64 = 705_600_000;

/// Seconds as clock units, to the nearest. Negative and NaN give 0, and the very large saturates.
#[inline]
pub fn clock_units(seconds: f64) -> u64 {
    ((seconds * CLOCK_UNITS_PER_SECOND as f64 + 0.5) as i64).max(0) as u64
}

#[inline]
pub fn clock_seconds(units: u64) -> f64 {
    units as f64 / CLOCK_UNITS_PER_SECOND as f64
}
