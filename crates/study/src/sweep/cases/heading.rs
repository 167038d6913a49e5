//! Which row heads the cases: the one that names parameters, and has their values under it.

use oddsmith_language::sheet::{Shape, Sheet, groups};
use oddsmith_model::{Interface, Parameter, Remark, Topic, words};

use super::values::{loosely, matching, suits};

/// So many rows under one that names a parameter may hold a better heading.
const MOST_ROWS: usize = 12;

pub struct Heading {
    pub row: usize,
    /// The first row of cases. The heading may go on in a second row before it.
    pub end: usize,
    /// By column.
    titles: Vec<String>,
    pub remarks: Vec<Remark>,
}

pub fn param_titled(rule: &Interface, title: &str) -> Option<usize> {
    let names = rule.params.iter().map(Parameter::name);
    matching(title, names.clone()).or_else(|| words::position_of(title, names))
}

impl Heading {
    pub fn find(sheet: &Sheet, rule: &Interface) -> Option<Self> {
        let rows = 0..sheet.row_count().checked_sub(1)?;
        let is_wide = |row: &usize| sheet.filled(*row).count() > 1;
        let names_params = |row: &usize| !params_in(sheet, rule, *row).is_empty();
        let first = (rows.clone().filter(is_wide).find(names_params))
            .or_else(|| {
                rows.clone()
                    .rfind(|row| *row < MOST_ROWS && names_params(row) && is_wide(&(row + 1)))
            })
            .or_else(|| rows.clone().find(is_wide))?;
        // A title or a row of group names may name a parameter too, but has no values under it.
        let mut row = first;
        for next in first + 1..rows.end.min(first + MOST_ROWS) {
            if holds_values(sheet, rule, row, next) {
                break;
            }
            if params_in(sheet, rule, next).len() >= params_in(sheet, rule, row).len().max(1) {
                row = next;
            }
        }
        let continues = row + 1 < rows.end && is_second_row(sheet, rule, row);
        let upper = if continues {
            Some(row)
        } else {
            row.checked_sub(1).filter(|_| !sheet.follows_gap(row))
        };
        let end = row + 1 + usize::from(continues);
        let titles = titles(sheet, rule, row, upper.map(|upper| (upper, upper + 1)));
        let remark = continues.then(|| {
            let column = sheet.filled(row + 1).next().unwrap_or(0);
            let text = words::shortened(sheet.text(row + 1, column));
            let message =
                format!("the row `{text}` holds no case, and is read as part of the heading");
            sheet.remark(row + 1, column, Topic::GuessedHeading, message)
        });
        Some(Self { row, end, titles, remarks: Vec::from_iter(remark) })
    }

    /// Just the cells of one row.
    pub fn in_row(sheet: &Sheet, row: usize) -> Self {
        let titles = (0..sheet.row_length(row)).map(|column| sheet.text(row, column).to_owned());
        Self { row, end: row + 1, titles: titles.collect(), remarks: Vec::new() }
    }

    pub fn title(&self, column: usize) -> &str {
        self.titles.get(column).map_or("", String::as_str)
    }
}

/// The parameters that a row names, each with its column.
fn params_in(sheet: &Sheet, rule: &Interface, row: usize) -> Vec<(usize, usize)> {
    let named = |column| Some((param_titled(rule, sheet.text(row, column))?, column));
    sheet.filled(row).filter_map(named).collect()
}

fn holds_values(sheet: &Sheet, rule: &Interface, heading: usize, row: usize) -> bool {
    let params = params_in(sheet, rule, heading);
    params.iter().any(|(param, column)| suits(sheet, row, *column, &rule.params[*param]))
}

/// Whether the row under the heading has units or further titles: no value, and no case's name.
fn is_second_row(sheet: &Sheet, rule: &Interface, heading: usize) -> bool {
    let row = heading + 1;
    let params = params_in(sheet, rule, heading);
    let is_unnamed = |column: usize| {
        let text = sheet.text(row, column);
        text.is_empty() || text.starts_with(['(', '['])
    };
    let mut others = (0..sheet.row_length(heading))
        .filter(|column| params.iter().all(|(_, taken)| taken != column));
    let first = sheet.filled(heading).chain(sheet.filled(row + 1)).min().unwrap_or(0);
    others.find(|column| *column >= first).is_some_and(is_unnamed)
        && sheet.filled(row).all(|column| sheet.shape(row, column) == Shape::Text)
        && !holds_values(sheet, rule, heading, row)
}

/// A row's cells. Where one names no parameter, the two rows of a heading may, alone or together.
fn titles(
    sheet: &Sheet,
    rule: &Interface,
    row: usize,
    pair: Option<(usize, usize)>,
) -> Vec<String> {
    let (upper, lower) = pair.unwrap_or((row, row));
    let first = sheet.filled(upper).next();
    let title = |(column, group): (usize, &str)| {
        let own = sheet.text(row, column);
        let (above, below) = (sheet.text(upper, column), sheet.text(lower, column));
        // The first cell above the heading is likely a title.
        let is_title = upper < row && Some(column) == first && loosely(above) != "case";
        let filled = if own.is_empty() && !is_title { above } else { own };
        let others = [format!("{group} {below}"), format!("{below} {group}"), below.to_owned()];
        let is_param = |title: &str| param_titled(rule, title).is_some();
        let better = others
            .into_iter()
            .find(|title| is_param(title) && !is_param(own) && loosely(own) != "case");
        better.unwrap_or_else(|| filled.to_owned())
    };
    groups::by_column(sheet, upper, lower, 0).into_iter().enumerate().map(title).collect()
}
