//! A column's cells as the values of its parameter.

use std::ops::Range;

use oddsmith_language::sheet::{self, Numbers, Shape, Sheet, crosses, vocabulary};
use oddsmith_model::{Kind, Parameter, Remark, Result, Topic, Value};

/// Letter case, and spaces for underscores, make no difference.
pub fn loosely(text: &str) -> String {
    text.to_lowercase().replace([' ', '-'], "_")
}

/// The one choice that a text spells, exactly or else loosely.
pub fn matching<'a>(
    text: &str,
    mut choices: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    let (wanted, all) = (loosely(text), choices.clone().enumerate());
    let mut loose = all.filter(|(_, choice)| loosely(choice) == wanted).map(|(index, _)| index);
    choices
        .position(|choice| choice == text)
        .or_else(|| loose.next().filter(|_| loose.next().is_none()))
}

/// Whether a cell holds the kind of value that a parameter takes, be it in its domain or not.
pub fn suits(sheet: &Sheet, row: usize, column: usize, param: &Parameter) -> bool {
    let text = sheet.text(row, column);
    match &param.kind {
        _ if param.is_list() && text.starts_with('[') => true,
        Kind::Number | Kind::List(_) => sheet.shape(row, column) == Shape::Numeric,
        Kind::Truth => matches!(text, "0" | "1") || vocabulary::truth(text).is_some(),
        Kind::Label(labels) => {
            let first = if param.is_list() { text.split(',').next().unwrap_or(text) } else { text };
            let first = sheet::unguarded(first).unwrap_or(first).trim_matches('"');
            matching(first, labels.iter().map(|label| &**label)).is_some()
        }
    }
}

pub struct Reader<'a> {
    pub sheet: &'a Sheet,
    pub rows: Range<usize>,
    pub numbers: Numbers<'a>,
    pub remarks: Vec<Remark>,
}

impl Reader<'_> {
    pub fn column(&mut self, column: usize, param: &Parameter) -> Result<Vec<Value>> {
        let (sheet, rows) = (self.sheet, self.rows.clone());
        let cells = sheet.column(rows.clone(), column);
        let empty_is_false = param.kind == Kind::Truth && vocabulary::says_only_yes(cells.clone());
        let gap = rows.clone().find(|row| sheet.text(*row, column).is_empty());
        match gap {
            Some(row) if !empty_is_false => {
                return Err(sheet
                    .error(row, column, format!("the cell for `{}` is empty", param.name()))
                    .help(format!("write its value; the default is `{}`", param.default)));
            }
            Some(row) if !vocabulary::is_ticked(cells) => {
                let message = format!("the empty cells for `{}` are read as false", param.name());
                self.remarks.push(sheet.remark(row, column, Topic::ReadAsTruth, message));
            }
            _ => {}
        }
        let place = |row| sheet.place(row, column, sheet.text(row, column));
        let denying =
            crosses::denying(sheet, rows.clone(), column).filter(|_| param.kind == Kind::Truth);
        let value = |row| {
            match denying {
                Some(_) if crosses::is_cross(sheet.text(row, column)) => {
                    param.admit(&Value::Truth(false))
                }
                _ => self.value(row, column, param),
            }
            .map_err(|error| error.or_at(&place(row)))
        };
        let values = rows.map(value).collect();
        self.remarks.extend(denying);
        values
    }

    pub fn value(&mut self, row: usize, column: usize, param: &Parameter) -> Result<Value> {
        let text = self.sheet.text(row, column);
        if param.is_list() && param.kind == Kind::Number {
            self.numbers.mind_points(row, column);
        }
        match &param.kind {
            _ if param.is_list() && !text.starts_with('[') => {
                // Dice are often noted with spaces alone. A label may have some, and so may 1 000.
                let is_spaced = param.kind == Kind::Number
                    && text
                        .split(' ')
                        .all(|item| (1..=2).contains(&item.len()) && !item.contains(','));
                let items = text.split_terminator(if is_spaced { ' ' } else { ',' });
                param.list_of(items.map(|item| param.parse_item(item)))
            }
            Kind::Number | Kind::List(_) => match self.numbers.with_exponent(row, column) {
                Some(number) => param.parse(&number),
                None => param.parse(&self.numbers.plain(row, column)?),
            },
            Kind::Truth if matches!(text, "" | "0" | "1") => {
                param.admit(&Value::Truth(text == "1"))
            }
            Kind::Truth => vocabulary::truth(text)
                .map_or_else(|| param.parse(text), |truth| param.admit(&Value::Truth(truth))),
            Kind::Label(labels) => {
                let text = sheet::unguarded(text).unwrap_or(text);
                match matching(text, labels.iter().map(|label| &**label)) {
                    Some(index) => param.admit(&Value::Label(labels[index].clone())),
                    None => self.numbers.plain(row, column).and_then(|_| param.parse(text)),
                }
            }
        }
    }
}
