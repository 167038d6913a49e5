//! A copy of the file that holds a table, with other numbers in some cells and all else as it was.

use oddsmith_model::studies::RevisedFile;
use oddsmith_model::{Number, Span, Value};

use super::checked::Rule;
use crate::sheet;
use crate::syntax::tree::{Table, TableCell};

impl Rule {
    /// `changes` are cells by their index in the table.
    pub fn revised(&self, table: &Table, changes: &[(usize, Number)]) -> RevisedFile {
        let changed = |(index, new): &(usize, Number)| match &table.cells[*index] {
            TableCell::Value(old, span) if *old != Value::Number(*new) => {
                Some((span, spelt(*new, span)))
            }
            _ => None,
        };
        let (mut changes, name): (Vec<_>, _) =
            (changes.iter().filter_map(changed).collect(), table.name.text());
        let home = table.rows[0].span.place().file;
        let sheet = self.sources().into_iter().find(|source| source.name == home);
        if let Some(file) = sheet.filter(|_| table.rows[0].span.source.is_cell()) {
            let changes: Vec<_> =
                changes.into_iter().map(|(span, new)| (span.place(), new)).collect();
            let text = sheet::with_cells(&file.text, &changes);
            return RevisedFile { ending: format!("{name}.csv"), text };
        }
        let mut text = table.name.source.text.clone();
        changes.sort_by_key(|(span, _)| std::cmp::Reverse(span.range.start));
        for (span, new) in changes {
            text.replace_range(span.range.clone(), &format!("{new:>0$}", span.range.len()));
        }
        RevisedFile { ending: format!("{name}.rule"), text }
    }
}

fn spelt(new: Number, old: &Span) -> String {
    let per_cent = new.times(Number::whole(100)).filter(|_| old.text().ends_with('%'));
    per_cent.map_or_else(|| new.to_string(), |per_cent| format!("{per_cent}%"))
}
