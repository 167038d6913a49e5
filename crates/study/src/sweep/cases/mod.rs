//! Cases: named rows of parameter values, such as army lists, read from a spreadsheet.

pub mod columns;
pub mod heading;
pub mod values;

use std::ops::Range;
use std::sync::Arc;

use oddsmith_language::sheet::{self, Numbers, Sheet, footer};
use oddsmith_model::{Cases, Error, Interface, Remark, Result, words};
use rustc_hash::FxHashMap;

use columns::Columns;
use heading::Heading;

/// The names in order, the cases, and what was noticed in reading them.
pub fn read(rule: &Interface, sheet: &Sheet) -> Result<(Vec<Arc<str>>, Cases, Vec<Remark>)> {
    let file = &sheet.file;
    let heading = Heading::find(sheet, rule).ok_or_else(|| {
        Error::input(format!("`{}` holds no cases", file.name))
            .help("it needs a heading such as `case,bonus`, and under it a row for each case")
    })?;
    let below = heading.end..sheet.row_count();
    let name_column = columns::of_names(sheet, rule, &heading, below.clone())?;
    let mut alike = sheet.columns_in(below.clone());
    alike.retain(|column| heading::param_titled(rule, heading.title(*column)).is_some());
    let layout = footer::Layout { key: name_column, alike, uses_every_row: true };
    let (rows, on_footer) = footer::cut_off(sheet, below, &layout, |_| false);
    let Columns { params, skipped } =
        Columns::find(sheet, rule, &heading, rows.clone(), name_column)?;

    let numeric = params.iter().filter(|(param, _)| rule.params[*param].is_number());
    let numeric: Vec<usize> = numeric.map(|(_, column)| *column).collect();
    let numbers = Numbers::new(sheet, rows.clone(), &numeric);
    let mut reader = values::Reader { sheet, rows: rows.clone(), numbers, remarks: Vec::new() };
    let setting = |&(param, column): &(usize, usize)| {
        Ok((param, reader.column(column, &rule.params[param])?))
    };
    let settings = params.iter().map(setting).collect::<Result<_>>()?;

    let names = case_names(sheet, rows, name_column)?;
    let title = heading.title(name_column).to_owned();
    let positions = names.iter().cloned().zip(0..).collect();
    let on_numbers = reader.numbers.remarks(|_| true);
    let remarks =
        [sheet.remarks.clone(), heading.remarks, on_footer, skipped, on_numbers, reader.remarks];
    Ok((
        names,
        Cases { file: file.clone(), title, param: rule.params.len(), positions, settings },
        remarks.concat(),
    ))
}

fn case_names(sheet: &Sheet, rows: Range<usize>, column: usize) -> Result<Vec<Arc<str>>> {
    let mut known = FxHashMap::default();
    let name = |row| {
        let name = sheet::unguarded(sheet.text(row, column)).unwrap_or(sheet.text(row, column));
        let refused = |message: &str, help: &str| Err(sheet.error(row, column, message).help(help));
        match known.insert(name, sheet.row_number(row)) {
            _ if name.is_empty() => refused("this case has no name", "give it one"),
            _ if words::printable(name) != name => {
                refused("this name holds a control character", "type it again")
            }
            Some(earlier) => refused(
                &format!("the case `{name}` is also in row {earlier}"),
                "give each case a name of its own",
            ),
            None => Ok(name.into()),
        }
    };
    rows.map(name).collect()
}
