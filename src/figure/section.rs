//! What a study hands to an analysis's folder and report.

use crate::chart::Chart;
use crate::table::Table;

pub struct Section {
    /// Of its files. It holds only letters, digits, `_` and `-`, and is unique in the folder.
    pub name: String,
    pub title: String,
    /// What it found, in sentences.
    pub findings: Vec<String>,
    pub table: Table,
    pub charts: Vec<Chart>,
}
