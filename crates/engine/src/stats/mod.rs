//! Counts and exact chances to estimates, with 95% intervals.

mod agreement;
mod ball;
mod chernoff;
mod confidence_bounds;
mod distribution;
mod evidence;
mod measure;
mod quantile;
mod sample;
mod summary;

pub use agreement::agreement;
pub use confidence_bounds::confidence_bounds;
pub(crate) use distribution::distribution;
pub use evidence::Evidence;
pub(crate) use measure::{estimate_measure, exact_measure};
pub use sample::Sample;
