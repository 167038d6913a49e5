//! From a sweep's results to charts: what each shows, and which are drawn when none is asked for.

mod build;
mod choose;
mod section;
mod slice;
mod spec;

pub use build::build;
pub use choose::choose;
pub use section::Section;
pub use spec::{ChartKind, Figure, Subject};
