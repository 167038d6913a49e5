//! CSV text with other numbers in some of its cells.

use oddsmith_model::Place;

use super::records::{self, records};

/// Rows keep their numbers, and the file its delimiter.
pub fn with_cells(text: &str, changes: &[(Place, String)]) -> String {
    let (delimiter, body) = records::delimiter(text);
    // Without this mark, Excel takes a file for one in the system's own encoding.
    let mut revised = String::from(if text.is_ascii() { "" } else { "\u{feff}" });
    revised += &text[..text.len() - body.len()];
    let mut last = 0;
    for record in records(body, delimiter) {
        revised += &"\n".repeat(record.number - 1 - std::mem::replace(&mut last, record.number));
        let field = |(column, old): (usize, &str)| {
            let is_here = |place: &Place| (place.line, place.column) == (record.number, column + 1);
            match changes.iter().find(|(place, _)| is_here(place)) {
                Some((_, new)) => number(new, old, delimiter),
                None => guarded(old),
            }
        };
        let fields = record.fields.iter().enumerate().map(field).map(|it| quoted(it, delimiter));
        revised += &fields.collect::<Vec<_>>().join(&char::from(delimiter).to_string());
        revised += "\n";
    }
    revised
}

/// As the sheet writes decimals. A fraction would be taken for a date, and `1.125` for thousands.
fn number(new: &str, old: &str, delimiter: u8) -> String {
    let looks_grouped = new.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3);
    match old.contains(',') || (delimiter == b';' && !old.contains('.')) {
        _ if new.contains('/') || looks_grouped => format!("={new}"),
        true => new.replace('.', ","),
        false => new.to_owned(),
    }
}

/// A workbook's text cell may look like a formula, and must not become one in CSV.
fn guarded(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@'])
        && text.contains(['(', '|', '!', '&', '[']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

fn quoted(field: String, delimiter: u8) -> String {
    let needs_quotes = field.contains(['"', '\n', char::from(delimiter)]);
    if needs_quotes { format!("\"{}\"", field.replace('"', "\"\"")) } else { field }
}
