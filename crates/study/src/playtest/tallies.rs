//! A log that is kept as a tally: one row for each result, with how often it came up.

use std::collections::HashSet;
use std::ops::Range;

use oddsmith_language::sheet::Sheet;
use oddsmith_model::{Result, words};

use crate::sweep::cases::heading::Heading;

const TITLES: [&str; 7] = ["count", "counts", "times", "tally", "frequency", "freq", "occurrences"];
/// As many as a sheet of single rolls could hold.
const MOST_ROLLS: usize = 250_000;

/// The column of the counts. If a result has several rows, such a column counts something else.
pub fn column(
    sheet: &Sheet,
    heading: &Heading,
    rows: Range<usize>,
    known: &[usize],
) -> Option<usize> {
    let cells = |row| known.iter().map(|column| sheet.text(row, *column)).collect::<Vec<_>>();
    let are_distinct = || rows.clone().map(cells).collect::<HashSet<_>>().len() == rows.len();
    let is_titled = |column: &usize| TITLES.contains(&&*words::folded(heading.title(*column)));
    let mut others = (0..sheet.row_length(heading.row)).filter(|column| !known.contains(column));
    others.find(is_titled).filter(|_| are_distinct())
}

/// How often one row's result came up, after so many `earlier` rolls.
pub fn count(sheet: &Sheet, row: usize, column: usize, earlier: usize) -> Result<usize> {
    let text = sheet.text(row, column);
    match if text.is_empty() { Ok(0) } else { text.parse::<usize>() } {
        Ok(count) if count <= MOST_ROLLS - earlier => Ok(count),
        Ok(_) => {
            let message = format!("the tally has more than {} rolls", words::thousands(MOST_ROLLS));
            Err(sheet.error(row, column, message).help("test a part of it"))
        }
        Err(_) => Err(sheet
            .error(row, column, format!("`{text}` is no count"))
            .help("give a whole number in digits, or rename the column if it is no tally")),
    }
}
