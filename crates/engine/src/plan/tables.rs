//! Look-ups in tables: from each key to its index, and from the two indices to the cell.

use std::ops::Bound;

use super::Planner;
use super::binary::Binary;
use super::builder::Int;
use super::lower::shown_as;
use super::range::Range;
use super::values::{Fraction, Scaled, Symbolic};
use oddsmith_language::rule::Fault;
use oddsmith_language::rule::code::{Comparison, Lookup, Quotient};
use oddsmith_language::syntax::table;
use oddsmith_language::syntax::tree::{Key, KeyKind, Table, TableCell};
use oddsmith_model::{Number, Result, Value};

/// A key with at most so many possible values gets its index from a list of them all.
const LISTED_KEYS: u64 = 256;

impl<'r> Planner<'r> {
    pub(super) fn lookup(&mut self, lookup: &'r Lookup) -> Result<Symbolic> {
        let table = &*lookup.table;
        let width = table.width() as i64;
        let row = self.key_index(table, &table.rows, "row", &lookup.row)?;
        let mut column = lookup
            .column
            .as_ref()
            .map_or(Ok(Int::ZERO), |key| self.key_index(table, &table.columns, "column", key))?;
        if let Some(shift) = &lookup.shift {
            let shift = self.int(shift)?;
            let shift = self.clamped(shift, -width, width);
            let shifted = self.builder.binary(Binary::Add, column, shift);
            column = self.clamped(shifted, 0, width - 1);
        }
        let (row, column) = (self.builder.current(row), self.builder.current(column));
        let row_start = self.times(row, width);
        let index = self.builder.binary(Binary::Add, row_start, column);

        // Cells in other columns may hold another kind of value, which must not widen the result.
        let within_reach = |index: i64| column.range.covers(Range::exactly(index % width));
        let cells: Vec<Option<Scaled>> = (index.range.low..=index.range.high)
            .map(|index| match &table.cells[index as usize] {
                TableCell::Value(value, _) if within_reach(index) => {
                    let (param, cell) = (self.cell_params.of(table, index as usize), self.cell);
                    self.cells_read.extend(param.filter(|it| !self.cells_read.contains(it)));
                    Some(self.constant(param.map_or(value, |param| &cell[param])).scalar())
                }
                _ => None,
            })
            .collect();
        let any = cells.iter().flatten().next().copied().unwrap_or(Scaled::ZERO);
        let cells: Vec<Scaled> = cells.into_iter().map(|cell| cell.unwrap_or(any)).collect();
        let mut value = Symbolic::Scalar(self.listed(&cells, index, index.range.low));
        for (rolled, dice) in lookup.dice.iter().filter(|(rolled, _)| within_reach(*rolled as i64))
        {
            let here = self.builder.binary(Binary::Equal, index, Int::constant(*rolled as i64));
            value = self.branch(here, |planner| planner.expression(dice), |_| Ok(value))?;
        }
        Ok(value)
    }

    pub(super) fn clamped(&mut self, int: Int, low: i64, high: i64) -> Int {
        let raised = self.builder.binary(Binary::Max, int, Int::constant(low));
        self.builder.binary(Binary::Min, raised, Int::constant(high))
    }

    fn key_index(
        &mut self,
        table: &Table,
        keys: &[Key],
        side: &'static str,
        key: &'r Quotient,
    ) -> Result<Int> {
        let fraction = self.quotient(key)?;
        if table::are_odds(keys) {
            return Ok(self.odds_index(keys, fraction));
        }
        let value =
            Scaled { int: self.builder.current(fraction.top), scale: fraction.bottom.range.low };
        let are_labels = matches!(keys[0].kind, KeyKind::Label(_));
        let index = if value.int.range.size() <= LISTED_KEYS
            && (!are_labels || value.int.range.high < self.labels.len() as i64)
        {
            let labels = &self.labels;
            self.builder.lookup(value.int, |raw| {
                let key = match are_labels {
                    true => labels.get(raw as usize).cloned().map(Value::Label),
                    false => Number::ratio(raw.into(), value.scale.into()).map(Value::Number),
                };
                key.and_then(|key| table::find_key(keys, &key)).map_or(-1, |index| index as i64)
            })
        } else {
            keys.iter().enumerate().fold(Int::constant(-1), |found, (index, key)| {
                let here = self.matches_key(&key.kind, value);
                self.builder.select(here, Int::constant(index as i64), found)
            })
        };
        let found = self.builder.binary(Binary::AtMost, Int::ZERO, index);
        let outer = std::mem::replace(&mut self.site, &key.top.span);
        self.check(
            found,
            || Fault::NoKey { table: table.name.text().into(), side },
            &[shown_as(value, are_labels)],
        );
        self.site = outer;
        Ok(self.checked_to_be(index, Range { low: 0, high: keys.len() as i64 - 1 }))
    }

    fn matches_key(&mut self, key: &KeyKind, value: Scaled) -> Int {
        let mut side = |bound: &Bound<Number>, included, excluded| match bound {
            Bound::Included(end) => self.compare(included, value, Scaled::constant(*end)),
            Bound::Excluded(end) => self.compare(excluded, value, Scaled::constant(*end)),
            Bound::Unbounded => Int::TRUE,
        };
        match key {
            KeyKind::Numbers(low, high) => {
                let (above, below) = (
                    side(low, Comparison::AtLeast, Comparison::Greater),
                    side(high, Comparison::AtMost, Comparison::Less),
                );
                self.builder.and(above, below)
            }
            KeyKind::Odds(_) => unreachable!("odds have their own search"),
            KeyKind::Label(label) => {
                let label = Int::constant(self.label(label));
                self.builder.binary(Binary::Equal, value.int, label)
            }
        }
    }

    /// Odds rise along the table, so the index is how many after the first are reached.
    fn odds_index(&mut self, keys: &[Key], Fraction { top, bottom }: Fraction) -> Int {
        let odds = keys[1..].iter().filter_map(|key| key.value()?.as_number());
        odds.fold(Int::ZERO, |index, odds| {
            let (needed, had) =
                (self.times(bottom, odds.numerator()), self.times(top, odds.denominator()));
            let reached = self.builder.binary(Binary::AtMost, needed, had);
            self.builder.binary(Binary::Add, index, reached)
        })
    }
}
