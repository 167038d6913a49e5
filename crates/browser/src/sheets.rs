//! Files that are dropped on the page, and sheets as the cells of its grid.

use base64::prelude::{BASE64_STANDARD, Engine};
use oddsmith_language::files::{Portable, read_sheet, sheet_names, source_of};
use oddsmith_language::sheet::{delimiter, records};
use oddsmith_model::{Error, Result, workbook_bytes};
use serde_json::{Value as Json, json};

/// A file as the page holds it: its text in whatever encoding it had, or a workbook in Base64.
pub fn import(name: String, base64: &str) -> Result<String> {
    if workbook_bytes(base64).is_some() {
        return Ok(base64.to_owned());
    }
    let bytes =
        BASE64_STANDARD.decode(base64).map_err(|error| Error::machine(error.to_string()))?;
    Ok(source_of(name, &bytes)?.text.clone())
}

/// Empty rows are kept, so that the grid's numbers are those in messages. Of a workbook it gives
/// the sheet at `position`, and the names of all.
pub fn cells(name: &str, text: String, position: usize) -> Result<Json> {
    let sheets = workbook_bytes(&text).map_or(Ok(Vec::new()), |bytes| sheet_names(name, &bytes))?;
    let path = sheets.get(position).map_or(name.to_owned(), |sheet| format!("{name}#{sheet}"));
    let files = [(name.to_owned(), text)];
    let source = read_sheet(&Portable::beside("", &files, &()), Some("".as_ref()), path.as_ref())?;
    let (mark, text) = delimiter(&source.text);
    let mut rows: Vec<Vec<String>> = Vec::new();
    for record in records(text, mark) {
        rows.resize(record.number - 1, Vec::new());
        rows.push(record.fields.iter().map(str::to_owned).collect());
    }
    Ok(json!({"rows": rows, "delimiter": char::from(mark), "sheets": sheets}))
}

pub fn csv(rows: &[Vec<String>], delimiter: char) -> String {
    let mut builder = csv::WriterBuilder::new();
    let mut writer = builder
        .delimiter(u8::try_from(delimiter).unwrap_or(b','))
        .flexible(true)
        .from_writer(Vec::new());
    // Memory takes whatever is written, and rows may differ in length.
    rows.iter().for_each(|row| _ = writer.write_record(row));
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
