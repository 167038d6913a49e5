//! A syntax tree to a checked rule.
//!
//! In `d6 + bonus`, the name becomes `Param(0)`, both sides are found to be numbers, and the die
//! gets its [`StreamKey`](code::StreamKey). Every call of a function or a used rule is inlined, so
//! the engines meet one flat program, whose values live in numbered slots.

mod check;
mod checked;
pub mod code;
mod dependence;
mod fault;
mod formula;
mod load;
mod measure;
mod order;
mod revision;
mod sheet_tables;
mod shuffles;
mod table_cells;
mod walk;

pub use check::{FUNCTIONS, condition};
pub use checked::{Aim, Condition, Output, Param, ParsedFile, Requirement, Rule};
pub use fault::Fault;
pub use formula::{Formula, Term};
pub use measure::Measure;
pub use order::Unordered;
pub use table_cells::{CellParams, TablePart};
