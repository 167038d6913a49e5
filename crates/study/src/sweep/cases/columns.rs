//! What each column of the cases is: their names, a parameter, or something beside them.

use std::ops::Range;

use oddsmith_language::sheet::{Shape, Sheet, side_columns, vocabulary};
use oddsmith_model::{Error, Interface, Parameter, Remark, Result, words};

use super::heading::{Heading, param_titled};
use super::values::{loosely, suits};

pub struct Columns {
    /// Each parameter that is set, with its column.
    pub params: Vec<(usize, usize)>,
    pub skipped: Vec<Remark>,
}

/// The column headed `case`, or else the first that is no parameter and looks most like names.
pub fn of_names(
    sheet: &Sheet,
    rule: &Interface,
    heading: &Heading,
    rows: Range<usize>,
) -> Result<usize> {
    let columns = sheet.columns_in(heading.row..rows.end);
    if let Some(column) = columns.iter().find(|column| loosely(heading.title(**column)) == "case") {
        return Ok(*column);
    }
    let (misspelt, others): (Vec<usize>, Vec<usize>) = columns
        .iter()
        .filter(|column| param_titled(rule, heading.title(**column)).is_none())
        .partition(|column| meant_param(sheet, rule, heading, rows.clone(), **column).is_some());
    let unlikeness = |column: &&usize| {
        let first = sheet.shape(rows.start, **column);
        (
            first == Shape::Empty,
            vocabulary::heads_notes(heading.title(**column)),
            first == Shape::Numeric,
        )
    };
    match (others.iter().min_by_key(unlikeness), misspelt.first()) {
        (Some(column), _) => Ok(*column),
        (None, Some(column)) => Err(no_parameter(sheet, rule, heading, rows, *column)),
        (None, None) => Err(sheet
            .error(heading.row, columns[0], "no column names the cases")
            .help("add a first column, headed `case`")),
    }
}

impl Columns {
    pub fn find(
        sheet: &Sheet,
        rule: &Interface,
        heading: &Heading,
        rows: Range<usize>,
        names: usize,
    ) -> Result<Self> {
        let (mut params, mut others) = (Vec::new(), Vec::new());
        for column in
            sheet.columns_in(heading.row..rows.end).into_iter().filter(|column| *column != names)
        {
            let title = heading.title(column);
            match param_titled(rule, title) {
                Some(param) if params.iter().any(|(earlier, _)| *earlier == param) => {
                    let message = format!("`{title}` heads two columns");
                    return Err(sheet.error(heading.row, column, message).help("remove one"));
                }
                Some(param) => params.push((param, column)),
                None => others.push(column),
            }
        }
        let mut skipped = Vec::new();
        for column in others {
            let title = heading.title(column);
            if title.is_empty() {
                side_columns::refuse_overflow(sheet, heading.row, rows.clone(), column)?;
            }
            let is_near_miss =
                nearest_param(rule, title).is_some() && !vocabulary::heads_notes(title);
            if params.is_empty()
                || is_near_miss
                || meant_param(sheet, rule, heading, rows.clone(), column).is_some()
            {
                return Err(no_parameter(sheet, rule, heading, rows, column));
            }
            if vocabulary::heads_notes(title) {
                skipped.extend(side_columns::spilt_number(sheet, rows.clone(), column));
            }
            let reason = format!("it is no parameter of `{}`", rule.name);
            skipped.push(side_columns::skipped(sheet, heading.row, column, title, &reason));
        }
        Ok(Self { params, skipped: side_columns::first_few(skipped) })
    }
}

fn nearest_param<'a>(rule: &'a Interface, title: &str) -> Option<&'a Parameter> {
    let names: Vec<&str> = rule.params.iter().map(Parameter::name).collect();
    let nearest = words::nearest(&loosely(title), &names)?;
    rule.params.iter().find(|param| param.name == nearest)
}

/// The parameter that a column is surely meant for: the title is near its name or holds it, as
/// `Gold (coins)` does, no other column sets it, and the cells suit it.
pub fn meant_param<'a>(
    sheet: &Sheet,
    rule: &'a Interface,
    heading: &Heading,
    rows: Range<usize>,
    column: usize,
) -> Option<&'a Parameter> {
    let title = heading.title(column);
    let words = format!("_{}_", loosely(title).replace(|c: char| !c.is_alphanumeric(), "_"));
    // Names may be numbers, and their title may hold a parameter's name, as `Army size` does.
    let is_first = sheet.filled(heading.row).next() == Some(column);
    let held = rule
        .params
        .iter()
        .filter(|param| !is_first && words.contains(&format!("_{}_", loosely(param.name()))));
    nearest_param(rule, title).into_iter().chain(held).find(|param| {
        let is_set = (0..sheet.row_length(heading.row))
            .any(|other| loosely(heading.title(other)) == loosely(param.name()));
        !is_set && rows.clone().any(|row| suits(sheet, row, column, param))
    })
}

fn no_parameter(
    sheet: &Sheet,
    rule: &Interface,
    heading: &Heading,
    rows: Range<usize>,
    column: usize,
) -> Error {
    let title = heading.title(column);
    let message = match title {
        "" => "this column has no heading".into(),
        _ => format!("the column `{title}` is no parameter of `{}`", rule.name),
    };
    let meant = meant_param(sheet, rule, heading, rows, column)
        .map_or_else(|| loosely(title), |param| param.name.clone());
    sheet
        .error(heading.row, column, message)
        .suggest(&meant, rule.params.iter().map(Parameter::name))
}
