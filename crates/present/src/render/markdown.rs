//! Documents and tables as Markdown. The writer in polars is steered by environment variables.

use std::io::{self, Write};

use oddsmith_model::LazyTable;

use crate::document::{Block, Document, Listing};

/// Without its charts.
pub fn document(document: &Document<'_>) -> String {
    let block = |block: &Block<'_>| match block {
        Block::Prose(line) => escaped(line) + "\n\n",
        Block::Gap => "\n".into(),
        Block::Table(table) => listing(table),
        Block::Grids(grids) => {
            let sheets = grids.tables().map(|(heading, table)| {
                format!("**{}**\n\n{}\n", escaped(&heading), listing(&table))
            });
            format!("{}{}.\n", sheets.collect::<String>(), grids.method)
        }
        Block::Chart(_) => String::new(),
    };
    document.blocks().map(block).collect()
}

fn listing(table: &Listing) -> String {
    let headings = table.columns.iter().map(|(heading, right)| (heading, *right));
    header(headings) + &table.rows.iter().map(row).collect::<String>()
}

/// At full precision.
pub fn write_table(table: &LazyTable, out: &mut dyn Write) -> io::Result<()> {
    table.pieces().enumerate().try_for_each(|(index, piece)| {
        let columns = || piece.columns.iter();
        if index == 0 {
            out.write_all(header(columns().map(|(name, it)| (name, it.is_numeric()))).as_bytes())?;
        }
        (0..piece.row_count()).try_for_each(|at| {
            out.write_all(row(columns().map(|(_, column)| column.text(at))).as_bytes())
        })
    })
}

/// From each heading, and whether its column is aligned to the right.
fn header<'a>(columns: impl Iterator<Item = (&'a String, bool)> + Clone) -> String {
    let alignments = columns.clone().map(|(_, right)| if right { "---:" } else { "---" });
    row(columns.map(|(heading, _)| heading)) + &row(alignments)
}

fn row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let cells: Vec<String> = cells.into_iter().map(|cell| escaped(cell.as_ref())).collect();
    format!("| {} |\n", cells.join(" | "))
}

/// Text that Markdown shows as it is. An underscore inside a word needs no escape.
fn escaped(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let is_word = |index: usize| characters.get(index).is_some_and(|c| c.is_alphanumeric());
    let mut escaped = String::new();
    for (index, &c) in characters.iter().enumerate() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '_' if index > 0 && is_word(index - 1) && is_word(index + 1) => escaped.push(c),
            '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '~' | '$' => escaped.extend(['\\', c]),
            _ if c.is_control() => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}
