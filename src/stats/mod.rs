//! Counts and exact chances to estimates, with 95% intervals.

mod agreement;
mod distribution;
mod interval;
mod measure;
mod sample;
mod summary;

pub use agreement::FALSE_ALARMS;
pub use distribution::{Distribution, Outcome, View};
pub use interval::Estimate;
pub use measure::estimate_measure;
pub use sample::{Evidence, Sample};
pub use summary::Summary;
