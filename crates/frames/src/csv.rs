//! Tables as CSV. Through polars they took longer to write than a large sweep takes to roll.

use std::borrow::Cow;
use std::io::{self, Write};

use oddsmith_model::{Column, LazyTable, Number};

pub fn write_csv(table: &LazyTable, out: &mut dyn Write) -> io::Result<()> {
    let mut text = Vec::new();
    for (index, piece) in table.pieces().enumerate() {
        if index == 0 {
            for (name, _) in &piece.columns {
                write_text(name, &mut text);
                text.push(b',');
            }
            end_row(&mut text);
        }
        for row in 0..piece.row_count() {
            for (_, column) in &piece.columns {
                write_field(column, row, &mut text);
                text.push(b',');
            }
            end_row(&mut text);
            if text.len() > 1 << 16 {
                out.write_all(&text)?;
                text.clear();
            }
        }
    }
    out.write_all(&text)
}

fn end_row(text: &mut Vec<u8>) {
    text.pop();
    text.push(b'\n');
}

#[inline(always)]
fn write_field(column: &Column, row: usize, text: &mut Vec<u8>) {
    match column {
        Column::Whole(values) if let Some(value) = values[row] => {
            text.extend_from_slice(itoa::Buffer::new().format(value).as_bytes())
        }
        Column::Float(values) if let Some(value) = values[row] => {
            text.extend_from_slice(zmij::Buffer::new().format(value).as_bytes())
        }
        Column::Truth(values) => {
            text.extend_from_slice(if values[row] { b"true" } else { b"false" })
        }
        Column::Text(values) if let Some(value) = &values[row] => write_text(&inert(value), text),
        _ => {}
    }
}

/// An empty text is quoted, which tells it from a missing one.
fn write_text(value: &str, text: &mut Vec<u8>) {
    match value.is_empty() || value.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r'))
    {
        true => text.extend_from_slice(format!("\"{}\"", value.replace('"', "\"\"")).as_bytes()),
        false => text.extend_from_slice(value.as_bytes()),
    }
}

/// Text that a spreadsheet would run as a formula gets an apostrophe in front. Numbers stay as they are.
fn inert(text: &str) -> Cow<'_, str> {
    let is_number = || {
        !text.starts_with('+')
            && (text.parse::<f64>().is_ok_and(f64::is_finite) || Number::parse(text).is_some())
    };
    let first = text.bytes().find(|byte| !matches!(byte, b'\'' | b' '));
    if matches!(first, Some(b'=' | b'+' | b'-' | b'@')) && !is_number() {
        format!("'{text}").into()
    } else {
        text.into()
    }
}
