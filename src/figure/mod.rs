//! From a sweep's results to charts: what each shows, and which are drawn when none is asked for.

mod build;
pub mod captions;
mod choose;
mod section;
mod slice;
mod spec;
mod view;

pub use build::{Fact, Filled, build};
pub use choose::choose;
pub use section::Section;
pub use spec::{ChartKind, Figure, Subject};
pub use view::unviewed;
