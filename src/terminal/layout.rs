//! Plain aligned tables.

use std::fmt;

use comfy_table::{CellAlignment, ContentArrangement, Table, presets};

use crate::base::{Value, words};
use crate::sweep::Grid;

/// Beyond this, a table of prose wraps its cells.
const PROSE_WIDTH: u16 = 110;

#[derive(Default)]
pub struct TextTable {
    /// Each heading, and whether its column is aligned to the right.
    columns: Vec<(String, bool)>,
    rows: Vec<Vec<String>>,
    wraps: bool,
}

impl TextTable {
    /// A table that starts with a column for each named parameter.
    pub fn of_cells(grid: &Grid) -> Self {
        let params = grid.named.iter().map(|param| &grid.rule.params[*param]);
        Self {
            columns: params
                .map(|param| (param.name().to_owned(), matches!(param.default, Value::Number(_))))
                .collect(),
            ..Self::default()
        }
    }

    pub fn of_prose() -> Self {
        Self { wraps: true, ..Self::default() }
    }

    pub fn left(mut self, heading: &str) -> Self {
        self.columns.push((heading.to_owned(), false));
        self
    }

    pub fn right(mut self, heading: &str) -> Self {
        self.columns.push((heading.to_owned(), true));
        self
    }

    pub fn add(&mut self, row: impl IntoIterator<Item = String>) {
        self.rows.push(row.into_iter().collect());
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }
}

/// The named parameters' values in a cell, to start its row with.
pub fn settings(grid: &Grid, cell: usize) -> Vec<String> {
    grid.named.iter().map(|param| grid.value(cell, *param).to_string()).collect()
}

/// A column without any text is left out.
impl fmt::Display for TextTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let used: Vec<usize> = (0..self.columns.len())
            .filter(|column| self.rows.iter().any(|row| !row[*column].is_empty()))
            .collect();
        let mut table = Table::new();
        table.load_style(
            presets::NOTHING
                .header_separator(comfy_table::LineStyle::none().fill('─').junction('─')),
        );
        table.set_header(used.iter().map(|column| words::printable(&self.columns[*column].0)));
        table.add_rows(self.rows.iter().map(|row| {
            used.iter().map(|column| words::printable(&row[*column])).collect::<Vec<_>>()
        }));
        for (column, index) in table.column_iter_mut().zip(&used) {
            column.set_padding((u16::from(*index != used[0]), 0));
            column.set_cell_alignment(if self.columns[*index].1 {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
        }
        if self.wraps {
            table.set_content_arrangement(ContentArrangement::Dynamic).set_width(PROSE_WIDTH);
        }
        writeln!(f, "{}", table.trim_fmt())
    }
}
