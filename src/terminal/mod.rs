//! Results as text for people.

mod distributions;
mod layout;
pub mod numbers;
mod rules;
mod summaries;

pub use distributions::distributions;
pub use layout::TextTable;
pub use rules::{rule_details, rule_list};
pub use summaries::{measures, summaries};
