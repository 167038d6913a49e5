//! A spreadsheet as a log: for each row, its circumstances and what happened.

use std::ops::Range;

use oddsmith_language::sheet::{Numbers, Sheet, crosses, footer, side_columns, vocabulary};
use oddsmith_model::{
    Domain, Error, Interface, Kind, OutputInfo, Parameter, Remark, Result, Role, Topic, Value,
};

use super::tallies;
use crate::sweep::cases::columns::meant_param;
use crate::sweep::cases::heading::{Heading, param_titled};
use crate::sweep::cases::values::{Reader, matching, suits};

/// What people write for a value that they do not have.
const UNKNOWN: [&str; 8] = ["", "-", "–", "—", "?", "n/a", "na", "unknown"];

pub struct Log {
    /// The parameters and the outputs that have a column, by their index in the rule.
    pub params: Vec<usize>,
    pub outputs: Vec<usize>,
    /// Each has a result.
    pub rows: Vec<Row>,
    pub remarks: Vec<Remark>,
}

/// A label among the results may be one that the rule does not have.
#[derive(Clone)]
pub struct Row {
    /// As the spreadsheet numbers it.
    pub number: usize,
    pub circumstances: Vec<Option<Value>>,
    pub results: Vec<Option<Value>>,
}

/// Each column that is read, with its position among the parameters and then the outputs.
type Columns = Vec<(usize, usize)>;

impl Log {
    pub fn read(rule: &Interface, sheet: &Sheet) -> Result<Self> {
        let mut named = rule.clone();
        named.params.extend(rule.outputs.iter().map(as_parameter));
        let heading = heading(sheet, rule, &named)?;
        let mut columns = known_columns(sheet, &named, &heading)?;
        columns.sort_by_key(|(_, name)| *name);
        let (params, outputs) =
            columns.split_at(columns.partition_point(|it| it.1 < rule.params.len()));
        let (body, on_footer) = body(sheet, &named, &heading, &columns, outputs);
        let mut read: Vec<usize> = columns.iter().map(|(column, _)| *column).collect();
        let tally = tallies::column(sheet, &heading, body.clone(), &read);
        read.extend(tally);
        let mut skipped = other_columns(sheet, &named, &heading, body.clone(), &read)?;
        skipped.extend(tally.map(|column| {
            let message =
                format!("`{}` is read as how often each row came up", heading.title(column));
            sheet.remark(heading.row, column, Topic::GuessedHeading, message)
        }));
        if outputs.is_empty() {
            return Err(no_results(sheet, rule));
        }
        let numeric = columns.iter().filter(|(_, name)| named.params[*name].is_number());
        let numbers = Numbers::new(sheet, body.clone(), &Vec::from_iter(numeric.map(|it| it.0)));
        let mut reader = Reader { sheet, rows: body.clone(), numbers, remarks: Vec::new() };
        let mut readings = Vec::new();
        for &(column, name) in &columns {
            let output = name.checked_sub(rule.params.len()).map(|output| &rule.outputs[output]);
            readings.push(Reading::of(&mut reader, column, &named.params[name], output));
        }
        let (of_params, of_outputs) = readings.split_at(params.len());
        refuse_unclear_gap(sheet, &heading, body.clone(), &readings)?;
        let mut rows = Vec::new();
        for row in body {
            let repeats_heading =
                columns.iter().all(|it| sheet.text(row, it.0) == heading.title(it.0));
            let is_divider = columns.iter().all(|(column, _)| sheet.text(row, *column).is_empty())
                && sheet.filled(row).count() == 1
                && of_outputs.iter().all(|it| !it.empty_is_false);
            if repeats_heading || is_divider {
                continue;
            }
            let mut read = |all: &[Reading<'_>]| -> Result<Vec<_>> {
                all.iter().map(|reading| reading.value(&mut reader, row)).collect()
            };
            let results = read(of_outputs)?;
            if results.iter().any(Option::is_some) {
                let (number, circumstances) = (sheet.row_number(row), read(of_params)?);
                let times = tally.map_or(Ok(1), |it| tallies::count(sheet, row, it, rows.len()))?;
                rows.extend(std::iter::repeat_n(Row { number, circumstances, results }, times));
            }
        }
        if rows.is_empty() {
            return Err(Error::input(format!("`{}` holds no results", sheet.file.name))
                .help("under the heading, add a row for each roll or game"));
        }
        let on_numbers = reader.numbers.remarks(|_| true);
        let remarks = [heading.remarks, on_footer, skipped, on_numbers, reader.remarks].concat();
        Ok(Self {
            params: params.iter().map(|(_, name)| *name).collect(),
            outputs: outputs.iter().map(|(_, name)| name - rule.params.len()).collect(),
            rows,
            remarks: [&sheet.file.remarks[..], &sheet.remarks, &remarks].concat(),
        })
    }
}

/// Where cells are only ever ticked, an empty row may be a roll with no tick, or just a gap.
fn refuse_unclear_gap(
    sheet: &Sheet,
    heading: &Heading,
    rows: Range<usize>,
    readings: &[Reading<'_>],
) -> Result<()> {
    let is_ticked = |column| readings.iter().any(|it| it.column == column && it.marks_only_yes);
    let is_always_filled = |column| rows.clone().all(|row| !sheet.text(row, column).is_empty());
    let mut columns = sheet.columns_in(rows.clone()).into_iter();
    let follows_gap = |row: &usize| sheet.row_number(*row) > sheet.row_number(row - 1) + 1;
    match (
        readings.iter().find(|it| it.is_result && it.marks_only_yes),
        rows.clone().find(follows_gap),
    ) {
        (Some(result), Some(row)) if columns.all(|it| is_ticked(it) || !is_always_filled(it)) => {
            let title = heading.title(result.column);
            let message =
                format!("the row above this one is empty, and `{title}` only ever says yes");
            let help = format!(
                "write `no` under `{title}` for each roll without it, or number the rolls in a column of their own"
            );
            Err(sheet.error(row, result.column, message).help(help))
        }
        _ => Ok(()),
    }
}

/// So that its column is found and read as that of a parameter is.
fn as_parameter(output: &OutputInfo) -> Parameter {
    let (default, kind) = match &output.kind {
        Kind::List(item) => (Value::List([].into()), (**item).clone()),
        Kind::Number => (Value::whole(0), Kind::Number),
        other => (Value::Truth(false), other.clone()),
    };
    let (name, doc) = (output.name.clone(), String::new());
    Parameter {
        name,
        doc,
        role: Role::Param,
        default,
        kind,
        domain: Domain::Open,
        in_per_cent: false,
    }
}

/// Unlike cases, a log may have a single column.
fn heading(sheet: &Sheet, rule: &Interface, named: &Interface) -> Result<Heading> {
    let is_output =
        |title: &str| param_titled(named, title).is_some_and(|it| it >= rule.params.len());
    let names_output = |row: &usize| sheet.filled(*row).any(|it| is_output(sheet.text(*row, it)));
    let found = Heading::find(sheet, named);
    let has_output = |it: &Heading| (0..sheet.row_length(it.row)).any(|at| is_output(it.title(at)));
    match (0..sheet.row_count()).find(names_output) {
        Some(row) if !found.as_ref().is_some_and(has_output) => Ok(Heading::in_row(sheet, row)),
        _ => (found.or_else(|| (sheet.row_count() > 0).then(|| Heading::in_row(sheet, 0))))
            .ok_or_else(|| no_results(sheet, rule)),
    }
}

fn no_results(sheet: &Sheet, rule: &Interface) -> Error {
    let names: Vec<&str> = rule.outputs.iter().map(|output| &*output.name).collect();
    let names = oddsmith_model::words::quoted_list(&names);
    Error::input(format!(
        "no column of `{}` is named like an output of `{}`",
        sheet.file.name, rule.name
    ))
    .help(format!("head the column of results {names}"))
}

fn known_columns(sheet: &Sheet, named: &Interface, heading: &Heading) -> Result<Columns> {
    let mut columns = Columns::new();
    for column in sheet.columns_in(heading.row..sheet.row_count()) {
        let Some(name) = param_titled(named, heading.title(column)) else { continue };
        if columns.iter().any(|(_, earlier)| *earlier == name) {
            let message = format!("`{}` heads two columns", heading.title(column));
            return Err(sheet.error(heading.row, column, message).help("remove or rename one"));
        }
        columns.push((column, name));
    }
    Ok(columns)
}

/// Without its totals. A last row with gaps may look like a footer, but not if it holds an outcome.
fn body(
    sheet: &Sheet,
    named: &Interface,
    heading: &Heading,
    columns: &Columns,
    outputs: &[(usize, usize)],
) -> (Range<usize>, Vec<Remark>) {
    let below = heading.end..sheet.row_count();
    let Some(&key) = sheet.columns_in(below.clone()).first() else { return (below, Vec::new()) };
    let alike = columns.iter().map(|(column, _)| *column).collect();
    let layout = footer::Layout { key, alike, uses_every_row: true };
    let (rows, remarks) = footer::cut_off(sheet, below.clone(), &layout, |_| false);
    let holds_outcome = |row: usize| {
        let mut worded = outputs.iter().filter(|(_, name)| !named.params[*name].is_number());
        worded.any(|(column, name)| {
            sheet.text(row, *column).contains(char::is_alphabetic)
                && suits(sheet, row, *column, &named.params[*name])
        })
    };
    match (rows.end..below.end).rfind(|row| holds_outcome(*row)) {
        Some(_) => (below, Vec::new()),
        None => (rows, remarks),
    }
}

/// A misspelt parameter would silently keep its default, and make an honest log look wrong.
fn other_columns(
    sheet: &Sheet,
    named: &Interface,
    heading: &Heading,
    rows: Range<usize>,
    known: &[usize],
) -> Result<Vec<Remark>> {
    let mut skipped = Vec::new();
    for column in sheet.columns_in(heading.row..rows.end) {
        let title = heading.title(column);
        if known.contains(&column) {
            continue;
        } else if title.is_empty() {
            side_columns::refuse_overflow(sheet, heading.row, rows.clone(), column)?;
        } else if let Some(meant) = meant_param(sheet, named, heading, rows.clone(), column) {
            let message =
                format!("the column `{title}` is no parameter or output of `{}`", named.name);
            let help =
                format!("did you mean `{}`? If not, give it a heading less like that", meant.name);
            return Err(sheet.error(heading.row, column, message).help(help));
        }
        let reason = format!("it is no parameter or output of `{}`", named.name);
        skipped.push(side_columns::skipped(sheet, heading.row, column, title, &reason));
    }
    Ok(side_columns::first_few(skipped))
}

/// How one column's cells are read.
struct Reading<'a> {
    column: usize,
    param: &'a Parameter,
    is_result: bool,
    marks_only_yes: bool,
    empty_is_false: bool,
    cross_is_false: bool,
}

impl<'a> Reading<'a> {
    fn of(
        reader: &mut Reader<'_>,
        column: usize,
        param: &'a Parameter,
        output: Option<&OutputInfo>,
    ) -> Self {
        let (sheet, rows) = (reader.sheet, reader.rows.clone());
        let is_truth = param.kind == Kind::Truth && !param.is_list();
        let denying = crosses::denying(sheet, rows.clone(), column).filter(|_| is_truth);
        // Where only the hits are marked, leaving the gaps out would leave nothing but hits.
        let marks_only_yes = is_truth
            && denying.is_none()
            && output.is_none_or(|output| output.when.is_none())
            && vocabulary::says_only_yes(sheet.column(rows.clone(), column));
        let gap =
            rows.clone().find(|row| sheet.text(*row, column).is_empty()).filter(|_| marks_only_yes);
        let message = format!(
            "the empty cells for `{}` are read as false, as it only ever says yes",
            param.name
        );
        reader
            .remarks
            .extend(gap.map(|row| sheet.remark(row, column, Topic::ReadAsTruth, message)));
        let (empty_is_false, cross_is_false) = (gap.is_some(), denying.is_some());
        reader.remarks.extend(denying);
        Self {
            column,
            param,
            is_result: output.is_some(),
            marks_only_yes,
            empty_is_false,
            cross_is_false,
        }
    }

    fn value(&self, reader: &mut Reader<'_>, row: usize) -> Result<Option<Value>> {
        let (sheet, param) = (reader.sheet, self.param);
        let text = sheet.text(row, self.column);
        let labels = if let Kind::Label(labels) = &param.kind { &labels[..] } else { &[] };
        let is_label = matching(text, labels.iter().map(|label| &**label)).is_some();
        if (self.empty_is_false && text.is_empty())
            || (self.cross_is_false && crosses::is_cross(text))
        {
            return Ok(Some(Value::Truth(false)));
        } else if UNKNOWN.contains(&&*text.to_lowercase()) && !is_label {
            return Ok(None);
        }
        Ok(Some(match reader.value(row, self.column, param) {
            Ok(Value::List(items)) if self.is_result => Value::Outcome { items },
            Ok(value) => value,
            Err(_) if self.is_result && !labels.is_empty() && !param.is_list() => {
                Value::Label(text.into())
            }
            Err(error) => return Err(error.or_at(&sheet.place(row, self.column, text))),
        }))
    }
}
