//! Results as text for people.

mod distributions;
mod grid;
mod layout;
pub mod numbers;
mod rules;
mod summaries;

pub use distributions::distributions;
pub use grid::Grids;
pub use layout::TextTable;
pub use rules::{rule_details, rule_list};
pub use summaries::{measures, subject_value, summaries};
