//! Spreadsheets as designers keep them: with titles, notes, totals and their own way with numbers.
//!
//! A [`Sheet`] is the cells of a CSV text. A workbook's sheet has become such a text when it was
//! read. [`table`] makes a rule's table of one, and the sweep its cases; the rest serves both.
//!
//! Each cell becomes a source of its own, named by file, row and column, so that whatever reads it
//! later reports its mistakes in a spreadsheet's terms. Whatever is guessed or passed over, other
//! than a title, leaves a remark.

mod cells;
pub mod crosses;
pub mod footer;
mod garbled;
pub mod groups;
mod numbers;
mod records;
mod rewriting;
pub mod side_columns;
pub mod table;
pub mod vocabulary;

pub use cells::{Shape, Sheet, unguarded};
pub use numbers::Numbers;
pub use records::{delimiter, records};
pub(crate) use rewriting::with_cells;
