//! Tables as Markdown, for which polars has no writer but one steered by environment variables.

use std::io::{self, Write};

use super::{Column, Table};

pub fn write(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let mut line = |cells: &mut dyn Iterator<Item = String>| out.write_all(row(cells).as_bytes());
    line(&mut table.columns.iter().map(|(name, _)| escaped(name)))?;
    let is_numeric = |column: &Column| matches!(column, Column::Whole(_) | Column::Float(_));
    line(
        &mut table
            .columns
            .iter()
            .map(|(_, column)| if is_numeric(column) { "---:" } else { "---" }.into()),
    )?;
    (0..table.rows()).try_for_each(|row| {
        line(&mut table.columns.iter().map(|(_, column)| escaped(&column.text(row))))
    })
}

/// One line of a table, of cells that are escaped already.
pub fn row(cells: impl Iterator<Item = String>) -> String {
    format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "))
}

/// Text that Markdown shows as it is. An underscore inside a word needs no escape.
pub fn escaped(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let in_word = |index: usize| {
        index > 0
            && [index - 1, index + 1]
                .iter()
                .all(|near| characters.get(*near).is_some_and(|c| c.is_alphanumeric()))
    };
    let mut escaped = String::new();
    for (index, &c) in characters.iter().enumerate() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '_' if in_word(index) => escaped.push(c),
            '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '~' | '$' => escaped.extend(['\\', c]),
            _ if c.is_control() => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}
