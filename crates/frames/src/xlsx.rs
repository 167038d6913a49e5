//! Tables as an Excel workbook. Its cells have types, so `1/6` stays a fraction and `=x` a text.

use std::io;

use oddsmith_model::{Column, LazyTable, Table, words};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

/// Excel's limits. One of its rows is the heading.
const MOST_ROWS: usize = 1_048_575;
const LONGEST_NAME: usize = 31;
const LONGEST_TEXT: usize = 32_767;
/// Excel rounds a number to 15 digits.
const LARGEST_WHOLE: u64 = 999_999_999_999_999;

/// A workbook with a sheet for each table. What Excel cannot hold is an error of the kind `InvalidInput`.
pub fn xlsx_of(tables: &[(String, LazyTable)]) -> io::Result<Vec<u8>> {
    tables.iter().try_for_each(|(name, table)| check_limits(name, table.rows_up_to(usize::MAX)))?;
    let mut workbook = Workbook::new();
    // With the time of day in it, a repeated run would not give the same file.
    let created = ExcelDateTime::from_ymd(2000, 1, 1).map_err(io::Error::other)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
    for (name, table) in tables {
        fill(workbook.add_worksheet(), name, &table.whole())
            .map_err(|error| unfit(name, &error.to_string()))?;
    }
    workbook.save_to_buffer().map_err(io::Error::other)
}

fn check_limits(name: &str, rows: usize) -> io::Result<()> {
    let cause = if rows > MOST_ROWS {
        let (rows, most) = (words::thousands(rows), words::thousands(MOST_ROWS));
        format!("it has {rows} rows, and a sheet holds {most}")
    } else if name.chars().count() > LONGEST_NAME {
        format!(
            "a sheet's name has at most {LONGEST_NAME} characters, so its study needs a shorter `name`"
        )
    } else if name.eq_ignore_ascii_case("history") {
        "Excel keeps that name for itself, so its study needs another `name`".to_owned()
    } else {
        return Ok(());
    };
    Err(unfit(name, &cause))
}

fn unfit(name: &str, cause: &str) -> io::Error {
    io::Error::new(
        io::ErrorKind::InvalidInput,
        format!("the table `{name}` does not fit into a workbook: {cause}"),
    )
}

fn fill(sheet: &mut Worksheet, name: &str, table: &Table) -> Result<(), XlsxError> {
    sheet.set_name(name)?.set_freeze_panes(1, 0)?;
    let bold = Format::new().set_bold();
    for (position, (title, column)) in table.columns.iter().enumerate() {
        let position = u16::try_from(position).map_err(|_| XlsxError::RowColumnLimitError)?;
        sheet.write_string_with_format(0, position, title, &bold)?;
        sheet.set_column_width(position, title.chars().count().clamp(10, 40) as f64 + 2.0)?;
        for row in 0..table.row_count() {
            let line = row as u32 + 1;
            match cell(column, row, title == "value") {
                Cell::Empty => continue,
                Cell::Number(number) => sheet.write_number(line, position, number)?,
                Cell::Truth(truth) => sheet.write_boolean(line, position, truth)?,
                Cell::Text(text) if title == "fraction" && text.len() > LONGEST_TEXT => {
                    sheet.write_string(line, position, "too long for a workbook: see CSV")?
                }
                Cell::Text(text) => sheet.write_string(line, position, text)?,
            };
        }
    }
    Ok(())
}

enum Cell {
    Empty,
    Number(f64),
    Truth(bool),
    Text(String),
}

/// The column `value` holds the values of all outputs, and is text only because they differ in kind.
fn cell(column: &Column, row: usize, is_mixed: bool) -> Cell {
    let number = |number: f64, text: String| match number.abs() <= LARGEST_WHOLE as f64 {
        true => Cell::Number(number),
        false => Cell::Text(text),
    };
    match column {
        Column::Truth(values) => Cell::Truth(values[row]),
        Column::Whole(values) => {
            values[row].map_or(Cell::Empty, |whole| number(whole as f64, whole.to_string()))
        }
        Column::Float(values) => values[row].map_or(Cell::Empty, |float| {
            if float.is_finite() { Cell::Number(float) } else { Cell::Text(float.to_string()) }
        }),
        Column::Text(values) => values[row].as_deref().map_or(Cell::Empty, |text| {
            // Only what we would write ourselves: a label such as `007` or `1e3` stays as it is.
            match text.parse::<f64>().ok().filter(|float| is_mixed && float.to_string() == text) {
                Some(float) => number(float, text.to_owned()),
                None => Cell::Text(text.to_owned()),
            }
        }),
    }
}
