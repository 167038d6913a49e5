//! A rule with the parameter values to try and what to record, and running that cell by cell.

mod ahead;
pub mod cases;
mod cell;
mod cells;
mod definition;
mod values;

pub use ahead::{Ahead, Rolled};
pub use cell::{plan_records, term_records};
pub use cells::{Visit, Visited, scatter};
pub(crate) use definition::no_choices;
pub use definition::{Sweep, split_setting};
pub use values::split_values;
