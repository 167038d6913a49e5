//! Arranges a sweep's results.

mod charts;
pub(crate) mod curves;
pub(crate) mod distributions;
pub mod grids;
mod overlay;
mod summaries;

pub use charts::{chart_names, chart_specs, charts};
pub use distributions::distributions;
pub use overlay::overlay;
pub use summaries::{measures, summaries};
