//! The value of an expression in one trial.

use std::sync::Arc;

use super::journal::{is_worth_telling, told, yes_or_no};
use super::{Trial, numeric};
use crate::rule::Fault;
use crate::rule::code::{Comparison, Expr, ExprKind, Lookup, Operator, Quotient};
use crate::syntax::table;
use crate::syntax::tree::{Key, TableCell};
use oddsmith_model::{Number, Result, Span, Value, limits};

pub fn compare(comparison: Comparison, a: &Value, b: &Value) -> bool {
    comparison.holds(match a.as_number().zip(b.as_number()) {
        Some((a, b)) => a.cmp(&b),
        None => essence(a).cmp(&essence(b)),
    })
}

/// What equal values have in common: a record's fields have no order, and one that is 0 is as none.
pub fn essence(value: &Value) -> Value {
    match value {
        Value::Truth(truth) => Value::whole((*truth).into()),
        Value::List(items) => Value::List(items.iter().map(essence).collect()),
        Value::Record(fields) => {
            let mut fields: Vec<_> =
                fields.iter().map(|(name, it)| (name.clone(), essence(it))).collect();
            fields.retain(|(_, it)| *it != Value::whole(0) && *it != Value::List([].into()));
            fields.sort();
            if fields.is_empty() { Value::whole(0) } else { Value::Record(fields.into()) }
        }
        other => other.clone(),
    }
}

/// Lists in records in lists multiply, and every walk through a value takes that long.
pub fn within_size(value: Value, span: &Span) -> Result<Value> {
    fn room_left(room: usize, value: &Value) -> Option<usize> {
        let mut parts = value.items().iter().chain(value.fields().iter().map(|(_, field)| field));
        parts.try_fold(room, |room, part| room_left(room.checked_sub(1)?, part))
    }
    room_left(limits::VALUE_PARTS, &value).ok_or_else(|| Fault::TooManyParts.error(span, &[]))?;
    Ok(value)
}

impl Trial<'_> {
    pub fn value(&mut self, Expr { kind, span }: &Expr) -> Result<Value> {
        Ok(match kind {
            ExprKind::Constant(value) => value.clone(),
            ExprKind::Param(index) => self.cell[*index].clone(),
            ExprKind::Read(slot) => self.read(*slot)?,
            ExprKind::Recorded { slot, .. } => {
                self.missed_an_output |= self.slots[slot.0].is_none();
                self.slots[slot.0].clone().ok_or_else(|| Fault::NotRecorded.error(span, &[]))?
            }
            ExprKind::Call { body, fixed: true } => {
                // It goes the same way in every trial, so its workings are not told.
                let journal = self.journal.take();
                let value = self.value(body);
                self.journal = journal;
                value?
            }
            ExprKind::Call { body, fixed: false } => {
                self.quote(span, || ":".into());
                let value = self.indented(|trial| trial.value(body))?;
                if is_worth_telling(&value) {
                    self.note(span, || format!("  gives {}", told(&value)));
                }
                value
            }
            ExprKind::Block(body, value) => {
                self.statements(body)?;
                self.value(value)?
            }
            ExprKind::If(condition, then, otherwise) => {
                let chosen = if self.holds(condition)? { then } else { otherwise };
                self.value(chosen)?
            }
            ExprKind::Not(x) => Value::Truth(!self.holds(x)?),
            ExprKind::And(a, b) => Value::Truth(self.holds(a)? && self.holds(b)?),
            ExprKind::Or(a, b) => Value::Truth(self.holds(a)? || self.holds(b)?),
            ExprKind::Compare(comparison, a, b) => {
                Value::Truth(compare(*comparison, &self.value(a)?, &self.value(b)?))
            }
            ExprKind::Arithmetic(operator, a, b) => {
                Value::Number(operator.apply(self.number(a)?, self.number(b)?, span)?)
            }
            ExprKind::Abs(x) => Value::Number(self.number(x)?.abs()),
            ExprKind::Clamp(parts) => {
                let (x, low, high) =
                    (self.number(&parts[0])?, self.number(&parts[1])?, self.number(&parts[2])?);
                if low > high {
                    return Err(Fault::ClampOrder.error(span, &[low, high].map(Value::Number)));
                }
                Value::Number(x.clamp(low, high))
            }
            ExprKind::Round(rounding, x) => {
                Value::Number(numeric(&self.quotient(x, span)?).rounded(*rounding))
            }
            ExprKind::Whole(x, bounds) => Value::whole(bounds.admit(self.number(x)?, span)?),
            ExprKind::Happens(chance, _) => {
                let chance = numeric(&self.quotient(chance, span)?);
                let happened = self.happens(chance, span)?;
                self.quote(span, || format!(", a chance of {chance}: {}", yes_or_no(happened)));
                Value::Truth(happened)
            }
            ExprKind::Dice(dice) => self.dice(dice, span)?,
            ExprKind::Lookup(lookup) => self.lookup(lookup, span)?,
            ExprKind::List(items) => {
                let items = items.iter().map(|item| self.value(item)).collect::<Result<_>>()?;
                within_size(Value::List(items), span)?
            }
            ExprKind::Index(list, index) => {
                let list = self.value(list)?;
                list.items()[self.position(index, list.items())?].clone()
            }
            ExprKind::OfList(list, function) => self.of_list(list, function, span)?,
            ExprKind::Build(build, _) => within_size(self.build(build, span)?, span)?,
            ExprKind::Record(fields) => {
                let field = |(name, value): &(_, _)| Ok((Arc::clone(name), self.value(value)?));
                within_size(Value::Record(fields.iter().map(field).collect::<Result<_>>()?), span)?
            }
            ExprKind::Field(record, name, lacking) => {
                self.value(record)?.field(name).unwrap_or(lacking).clone()
            }
            ExprKind::Choose(choice) => self.choose(choice, span)?,
            ExprKind::Listed(values, index) => {
                Value::whole(values[self.whole(index)?.clamp(0, values.len() as i64 - 1) as usize])
            }
        })
    }

    pub(super) fn happens(&mut self, chance: Number, span: &Span) -> Result<bool> {
        if !(Number::ZERO..=Number::ONE).contains(&chance) {
            return Err(Fault::Chance.error(span, &[Value::Number(chance)]));
        }
        Ok(self.chance.happens(chance.numerator() as u64, chance.denominator() as u64))
    }

    fn quotient(&mut self, Quotient { top, bottom }: &Quotient, span: &Span) -> Result<Value> {
        let top = self.value(top)?;
        match bottom {
            Some(bottom) => {
                Operator::Divide.apply(numeric(&top), self.number(bottom)?, span).map(Value::Number)
            }
            None => Ok(top),
        }
    }

    /// The index in its table of the cell that a look-up selects.
    pub fn cell_of(&mut self, lookup: &Lookup, span: &Span) -> Result<usize> {
        let table = &*lookup.table;
        let mut key = |keys: &[Key], side, key: &Quotient| {
            let value = self.quotient(key, span)?;
            let fault = || Fault::NoKey { table: table.name.text().into(), side };
            table::find_key(keys, &value).ok_or_else(|| fault().error(&key.top.span, &[value]))
        };
        let row = key(&table.rows, "row", &lookup.row)?;
        let mut column =
            lookup.column.as_ref().map_or(Ok(0), |column| key(&table.columns, "column", column))?;
        if let Some(shift) = &lookup.shift {
            column = (column as i64)
                .saturating_add(self.whole(shift)?)
                .clamp(0, table.width() as i64 - 1) as usize;
        }
        Ok(row * table.width() + column)
    }

    fn lookup(&mut self, lookup: &Lookup, span: &Span) -> Result<Value> {
        let (table, index) = (&*lookup.table, self.cell_of(lookup, span)?);
        let (row, column) = (index / table.width(), index % table.width());
        let value = match &table.cells[index] {
            _ if let Some(param) = self.rule.cell_params.of(table, index) => {
                self.cells_read.push(param);
                self.cell[param].clone()
            }
            TableCell::Value(value, _) => value.clone(),
            TableCell::Unreadable(error) => return Err(error.clone()),
            TableCell::Dice(_) => {
                let rolled = lookup.dice.iter().find(|(rolled, _)| *rolled == index);
                self.value(&rolled.expect("the checker lists every rolled cell within reach").1)?
            }
        };
        self.note(span, || {
            let column = lookup
                .column
                .as_ref()
                .map(|_| format!(", column {}", table.columns[column].span.text()));
            format!(
                "{}, row {}{}: {value}",
                table.name.text(),
                table.rows[row].span.text(),
                column.unwrap_or_default()
            )
        });
        Ok(value)
    }
}
