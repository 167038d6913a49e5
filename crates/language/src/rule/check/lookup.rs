//! Look-ups in tables.

use std::ops::Range;
use std::sync::Arc;

use super::Checker;
use super::constant::labels_among;
use super::scope::Symbol;
use super::types::{Stage, Type, Typed};
use crate::rule::code::{Expr, ExprKind, Lookup, Quotient};
use crate::rule::fault::Fault;
use crate::rule::table_cells::TablePart;
use crate::syntax::table;
use crate::syntax::tree::{self, Argument, Key, Table, TableCell};
use oddsmith_model::{Error, Result, Span, Value};

/// A checked key, and the rows or columns that it can select.
#[derive(Clone)]
pub struct CheckedKey {
    pub quotient: Quotient,
    pub stage: Stage,
    pub reach: Range<usize>,
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn lookup(
        &mut self,
        table: &Arc<Table>,
        arguments: &[Argument],
        span: &Span,
    ) -> Result<Typed> {
        let name = table.name.text();
        let (keys, shift) = match arguments {
            [keys @ .., Argument { name: Some(word), value, .. }]
                if word.text() == "shift" && keys.len() == 2 =>
            {
                (keys, Some(value))
            }
            keys => (keys, None),
        };
        let plain = keys.iter().all(|key| key.name.is_none())
            && arguments.iter().all(|argument| argument.when.is_none());
        let (row, column) = match keys {
            [row] if plain && table.width() == 1 => (row, None),
            [row, column] if plain && !table.columns.is_empty() => (row, Some(column)),
            _ => {
                let form = if table.width() == 1 {
                    "row]`".into()
                } else {
                    format!("row, column]` or `{name}[row, column, shift = n]`")
                };
                return Err(Error::at(span, format!("the table `{name}` is not read like this"))
                    .help(format!("write `{name}[{form}")));
            }
        };
        let row = self.key(table, &table.rows, "row", &row.value)?;
        let column = column
            .map(|column| self.key(table, &table.columns, "column", &column.value))
            .transpose()?;
        let shift = shift.map(|shift| self.any_whole(shift)).transpose()?;
        self.cell(table, row, column, shift, span)
    }

    pub(super) fn cell(
        &mut self,
        table: &Arc<Table>,
        row: CheckedKey,
        column: Option<CheckedKey>,
        shift: Option<Typed>,
        span: &Span,
    ) -> Result<Typed> {
        let columns = match (&column, &shift) {
            (Some(column), None) => column.reach.clone(),
            _ => 0..table.width(),
        };
        let reach = [row.reach.clone(), columns.clone()];
        let reached = row
            .reach
            .flat_map(|row| columns.clone().map(move |column| row * table.width() + column));
        let (ty, dice) = self.cells(table, reached, span)?;
        let stages =
            column.iter().map(|column| column.stage).chain(shift.iter().map(|shift| shift.stage));
        let stage =
            if dice.is_empty() { stages.fold(row.stage, Stage::max) } else { Stage::Varying };
        let (column, shift) = (column.map(|column| column.quotient), shift.map(|shift| shift.code));
        let lookup = Lookup { table: table.clone(), row: row.quotient, column, shift, reach, dice };
        Ok(ExprKind::Lookup(lookup.into()).typed(span, ty, stage))
    }

    /// `units.Knight.Cost`.
    #[inline(never)]
    pub(super) fn named_cell(
        &mut self,
        table: &Arc<Table>,
        keys: [&Span; 2],
        span: &Span,
    ) -> Result<Typed> {
        let part =
            TablePart::of(table, &keys.map(Span::text)).map_err(|error| error.or_at(span))?;
        let key = |keys: &[Key], index: Option<usize>| {
            let index = index.unwrap_or(0);
            let top = ExprKind::Constant(keys[index].value().unwrap_or(Value::whole(0))).at(span);
            let quotient = Quotient { top, bottom: None };
            CheckedKey { quotient, stage: Stage::Fixed, reach: index..index + 1 }
        };
        let (row, column) = (key(&table.rows, part.row), key(&table.columns, part.column));
        self.cell(table, row, Some(column), None, span)
    }

    pub(super) fn key(
        &mut self,
        table: &Table,
        keys: &[Key],
        side: &'static str,
        expr: &tree::Expr,
    ) -> Result<CheckedKey> {
        let (mut quotient, summary) = if table::are_odds(keys) {
            self.quotient(expr)?
        } else {
            let value = self.expression(expr)?;
            (Quotient { top: value.code.clone(), bottom: None }, value)
        };
        let labels = labels_among(&keys.iter().filter_map(Key::value).collect::<Vec<_>>());
        let wanted = if labels.is_empty() {
            Type::Number
        } else {
            Type::Label(self.labels.set_of(labels.clone()))
        };
        if !(labels.is_empty() && summary.ty.is_numeric())
            && self.common_type(&wanted, &summary.ty).is_none()
        {
            let help = format!(
                "the {side}s of `{}` have keys such as `{}`",
                table.name.text(),
                keys[0].span.text()
            );
            return Err(summary.wrong_kind(wanted.described()).help(help));
        }
        if keys[0].span.source.is_cell() {
            respell(&mut quotient.top, &labels);
        }
        let mut reach = 0..keys.len();
        if let (ExprKind::Constant(value), None) = (&quotient.top.kind, &quotient.bottom) {
            let fault = Fault::NoKey { table: table.name.text().into(), side };
            let missing = || {
                fault
                    .error(&expr.span, std::slice::from_ref(value))
                    .suggest(&value.to_string(), &labels)
            };
            let index = table::find_key(keys, value).ok_or_else(missing)?;
            reach = index..index + 1;
        }
        Ok(CheckedKey { quotient, stage: summary.stage, reach })
    }

    /// The one kind of the cells that a look-up can reach, and those of them that are rolled.
    fn cells(
        &mut self,
        table: &Table,
        reached: impl Iterator<Item = usize>,
        span: &Span,
    ) -> Result<(Type, Vec<(usize, Expr)>)> {
        let (mut first, mut labels, mut dice) = (None, Vec::new(), Vec::new());
        for (count, index) in reached.enumerate() {
            self.count_inlined(usize::from(count % 16 == 0), span)?;
            let (value, at) = match &table.cells[index] {
                TableCell::Value(value, at) => (value.clone(), at),
                TableCell::Unreadable(error) => {
                    return Err(error.clone().note(format!("the look-up is at {span:?}")));
                }
                TableCell::Dice(expr) => {
                    dice.push((index, self.number(expr)?.code));
                    (Value::whole(0), &expr.span)
                }
            };
            let (first_value, first_at): &(Value, &Span) = first.get_or_insert((value.clone(), at));
            if std::mem::discriminant(first_value) != std::mem::discriminant(&value) {
                return Err(different_kinds(first_at, at, span));
            }
            if let Value::Label(label) = value {
                labels.push(label);
            }
        }
        let ty = match first {
            Some((value, _)) if labels.is_empty() => self.type_of_value(&value),
            _ => Type::Label(self.labels.set_of(labels)),
        };
        Ok((ty, dice))
    }

    /// `rows(table)` or `columns(table)`.
    pub(super) fn table_keys(&mut self, side: &Span, table: &tree::Expr) -> Result<Vec<Value>> {
        let symbol = matches!(table.kind, tree::ExprKind::Name)
            .then(|| self.resolve(&table.span))
            .transpose()?;
        let Some(Symbol::Table(table)) = symbol else {
            return Err(Error::at(&table.span, "expected the name of a table here"));
        };
        let keys = if side.text() == "rows" { &table.rows } else { &table.columns };
        let value = |key: &Key| {
            let error = || {
                Error::at(
                    side,
                    format!("the key `{}` is a range, and cannot be listed", key.span.text()),
                )
            };
            key.value().ok_or_else(|| error().help("write the list out"))
        };
        keys.iter().map(value).collect()
    }
}

/// Gives a written label the letter case of the one key in a sheet that it can mean.
fn respell(key: &mut Expr, labels: &[Arc<str>]) {
    let ExprKind::Constant(Value::Label(written)) = &mut key.kind else { return };
    let folded = written.to_lowercase();
    let mut alike = labels.iter().filter(|label| label.to_lowercase() == folded);
    if let (Some(label), None) = (alike.next(), alike.next()) {
        *written = label.clone();
    }
}

fn different_kinds(first: &Span, other: &Span, lookup: &Span) -> Error {
    let (this, that) = (other.text(), first.text());
    let message = format!(
        "`{that}` and `{this}` are different kinds of value, and one look-up can give both"
    );
    let error = Error::at(other, message).note(format!("the look-up is at {lookup:?}"));
    match first.source.is_cell() {
        true => error.note(format!("`{that}` is at {first:?}")).help(
            "write a number as just its digits, and `0` for none; put quotes around one that is meant as a label, as in \"1\"",
        ),
        false => error.help("put quotes around numbers and dice that are meant as labels, as in \"1\" or \"D2\""),
    }
}

/// A label in a sheet that a look-up can give. It may have been meant as a number, as `12 kg` is.
pub(super) fn label_in_sheet(code: &Expr) -> Option<&Span> {
    let ExprKind::Lookup(lookup) = &code.kind else { return None };
    let table = &lookup.table;
    let column = lookup.column.as_ref().and_then(|key| match &key.top.kind {
        ExprKind::Constant(value) => table::find_key(&table.columns, value),
        _ => None,
    });
    let mut cells = table.cells.iter().skip(column.unwrap_or(0)).step_by(table.width());
    cells.find_map(|cell| match cell {
        TableCell::Value(Value::Label(_), span) if span.source.is_cell() => Some(span),
        _ => None,
    })
}
