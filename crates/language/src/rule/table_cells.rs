//! A table's cells as parameters: `units.Knight.Cost`, or `units[Knight,Cost]`.
//!
//! A rule has none until a request names one. Look-ups then take the cell's value from the
//! parameter, so the rule need not be checked again. That holds for numbers and truths only, as
//! the checker goes by the labels and the dice that a look-up can give.

use std::sync::Arc;

use oddsmith_model::{Domain, Error, Kind, Number, Parameter, Result, Role, Span, Value, words};
use rustc_hash::FxHashMap;

use super::checked::{Param, Rule};
use crate::syntax::table::find_key;
use crate::syntax::tree::{Item, Key, KeyKind, Table, TableCell};

/// The parameter of each cell that has one, by its table's address and its index there.
#[derive(Debug, Clone, Default)]
pub struct CellParams(FxHashMap<(usize, usize), usize>);

impl CellParams {
    pub fn of(&self, table: &Table, index: usize) -> Option<usize> {
        self.0.get(&(address(table), index)).copied()
    }

    pub fn params(&self) -> impl Iterator<Item = usize> {
        self.0.values().copied()
    }

    /// Each cell of a table that has one, with its parameter.
    pub fn within(&self, table: &Table) -> impl Iterator<Item = (usize, usize)> {
        let own = self.0.iter().filter(move |((owner, _), _)| *owner == address(table));
        own.map(|((_, index), param)| (*index, *param))
    }
}

fn address(table: &Table) -> usize {
    std::ptr::from_ref(table).addr()
}

/// A table, one of its rows or columns, or one cell.
#[derive(Debug, Clone)]
pub struct TablePart {
    pub table: Arc<Table>,
    pub row: Option<usize>,
    pub column: Option<usize>,
}

impl TablePart {
    /// `keys` are a row and a column, or one of them.
    pub(super) fn of(table: &Arc<Table>, keys: &[&str]) -> Result<Self> {
        let name = table.name.text();
        let (rows, columns) = (&table.rows, &table.columns);
        let (row, column) = match *keys {
            [] => (None, None),
            [key] if let Some(row) = find_written(rows, key) => (Some(row), None),
            [key] if let Some(column) = find_written(columns, key) => (None, Some(column)),
            [key] => {
                let error =
                    Error::input(format!("the table `{name}` has no row or column `{key}`"));
                return Err(error.suggest(key, columns.iter().chain(rows).map(written)));
            }
            [row, column] if !columns.is_empty() => {
                if let (None, Some(_)) = (find_written(rows, row), find_written(rows, column)) {
                    return Err(Error::input(format!("the table `{name}` has no row `{row}`"))
                        .help(format!("name the row first, as in `{name}.{column}.{row}`")));
                }
                (
                    Some(named(table, rows, "row", row)?),
                    Some(named(table, columns, "column", column)?),
                )
            }
            _ => {
                return Err(Error::input(format!("the table `{name}` is not read like this"))
                    .help(format!("name a cell as in `{}`", cell_name(table, 0))));
            }
        };
        Ok(Self { table: table.clone(), row, column: column.or((table.width() == 1).then_some(0)) })
    }

    /// The same in one row.
    pub fn with_row(&self, name: &str) -> Result<Self> {
        Ok(Self {
            row: Some(named(&self.table, &self.table.rows, "row", name.trim())?),
            ..self.clone()
        })
    }

    /// The indices of its cells.
    pub fn cells(&self) -> impl Iterator<Item = usize> {
        let width = self.table.width();
        (0..self.table.cells.len()).filter(move |index| {
            self.row.is_none_or(|row| row == index / width)
                && self.column.is_none_or(|column| column == index % width)
        })
    }

    pub fn number(&self, index: usize) -> Option<Number> {
        match self.table.cells[index] {
            TableCell::Value(Value::Number(number), _) => Some(number),
            _ => None,
        }
    }

    /// The whole column that a cell stands in.
    pub fn column_of(&self, index: usize) -> Self {
        Self { table: self.table.clone(), row: None, column: Some(index % self.table.width()) }
    }

    /// As in `units.Knight`.
    pub fn name(&self) -> String {
        let row = self.row.map(|row| &self.table.rows[row]);
        let keys = row.into_iter().chain(self.column.and_then(|it| self.table.columns.get(it)));
        keys.fold(self.table.name.text().to_owned(), |name, key| format!("{name}.{}", written(key)))
    }
}

fn cell_name(table: &Arc<Table>, index: usize) -> String {
    let (row, column) = (Some(index / table.width()), Some(index % table.width()));
    TablePart { table: table.clone(), row, column }.name()
}

fn written(key: &Key) -> &str {
    if let KeyKind::Label(label) = &key.kind { label } else { key.span.text() }
}

fn named(table: &Table, keys: &[Key], side: &str, text: &str) -> Result<usize> {
    find_written(keys, text).ok_or_else(|| {
        Error::input(format!("the table `{}` has no {side} `{text}`", table.name.text()))
            .suggest(text, keys.iter().map(written))
    })
}

/// A key as it is written, a label in any case and spacing, or a number that a key covers.
fn find_written(keys: &[Key], text: &str) -> Option<usize> {
    let is_alike = |key: &Key| {
        matches!(key.kind, KeyKind::Label(_)) && words::folded(written(key)) == words::folded(text)
    };
    let mut alike = (0..keys.len()).filter(|index| is_alike(&keys[*index]));
    (keys.iter().position(|key| written(key) == text))
        .or_else(|| alike.next().filter(|_| alike.next().is_none()))
        .or_else(|| find_key(keys, &Value::Number(Number::parse_fraction(text)?)))
}

impl Rule {
    /// Its own tables, and then those of the rules that it uses.
    pub(super) fn tables(&self) -> Vec<&Arc<Table>> {
        let items = self.with_used_rules().into_iter().flat_map(|rule| &rule.parsed.file.items);
        items
            .filter_map(|it| if let Item::Table(table) = it { Some(table) } else { None })
            .collect()
    }

    /// What `units`, `units.Cost` or `units[Knight,Cost]` names, if it starts with a table's name.
    pub fn table_part(&self, name: &str) -> Option<Result<TablePart>> {
        let (stem, rest) = name.split_at(name.find(['.', '[']).unwrap_or(name.len()));
        let table = self.tables().into_iter().find(|table| table.name.text() == stem)?;
        let part = |keys: &[&str]| {
            let keys: Vec<&str> = keys.iter().map(|key| key.trim().trim_matches('"')).collect();
            TablePart::of(table, &keys)
        };
        let (mark, keys) = match rest.strip_prefix('[') {
            Some(inside) => (',', inside.strip_suffix(']').unwrap_or(inside)),
            None if rest.is_empty() => return Some(part(&[])),
            None => ('.', &rest[1..]),
        };
        // A key may itself hold the mark, as `St. George` and `1.5` do.
        let pairs = keys.rmatch_indices(mark).map(|(at, _)| part(&[&keys[..at], &keys[at + 1..]]));
        let mut readings: Vec<_> = pairs.chain([part(&[keys])]).collect();
        Some(readings.swap_remove(readings.iter().position(Result::is_ok).unwrap_or(0)))
    }

    /// A whole column, as in `units.Cost`.
    pub fn table_column(&self, name: &str) -> Result<TablePart> {
        let unknown = || {
            self.unknown_table(name).unwrap_or_else(|| {
                Error::input(format!("`{}` has no table", self.name()))
                    .help("keep the choices in one, as in `table units from \"units.csv\"`")
            })
        };
        let part = self.table_part(name).unwrap_or_else(|| Err(unknown()))?;
        if part.row.is_some() || part.column.is_none() {
            let example = part.column_of(part.cells().last().unwrap_or(0)).name();
            return Err(Error::input(format!("`{name}` is no column"))
                .help(format!("name one, as in `{example}`")));
        }
        Ok(part)
    }

    /// Unless it has none at all.
    fn unknown_table(&self, name: &str) -> Option<Error> {
        let (stem, tables) = (name.split(['.', '[']).next()?, self.tables());
        let error = Error::input(format!("`{}` has no table `{stem}`", self.name()));
        let error = match tables.iter().find(|table| find_written(&table.columns, stem).is_some()) {
            Some(table) => error
                .help(format!("put the table's name first, as in `{}.{name}`", table.name.text())),
            None => error.suggest(stem, tables.iter().map(|table| table.name.text())),
        };
        (!tables.is_empty()).then_some(error)
    }

    /// A parameter's index. A table's cell becomes one when it is first named.
    pub fn param_or_cell(self: &mut Arc<Self>, name: &str) -> Result<usize> {
        let unknown = match self.param_index(name) {
            Err(unknown) => unknown,
            found => return found,
        };
        let part = self.table_part(name).unwrap_or_else(|| {
            Err(self.unknown_table(name).filter(|_| name.contains(['.', '['])).unwrap_or(unknown))
        })?;
        let first = part.cells().next().unwrap_or(0);
        if part.row.is_none() || part.column.is_none() {
            return Err(Error::input(format!("`{name}` is more than one cell")).help(format!(
                "name a row and a column, as in `{}`",
                cell_name(&part.table, first)
            )));
        }
        self.cell_param(&part.table, first)
    }

    /// The parameter of one cell, which is added if it has none.
    pub fn cell_param(self: &mut Arc<Self>, table: &Arc<Table>, index: usize) -> Result<usize> {
        if let Some(param) = self.cell_params.of(table, index) {
            return Ok(param);
        }
        let param = declared(table, index)?;
        // Two rules that read one sheet each have a table of it.
        let is_same = |cell: &TableCell| {
            matches!(cell, TableCell::Value(value, span) if *value == param.default
                && span.text() == param.span.text() && span.place() == param.span.place())
        };
        let twins = self.tables().into_iter().filter(|other| !Arc::ptr_eq(other, table));
        let twins =
            twins.filter_map(|other| Some((address(other), other.cells.iter().position(is_same)?)));
        let cells: Vec<_> = twins.chain([(address(table), index)]).collect();
        let (position, rule) = (self.params.len(), Arc::make_mut(self));
        rule.cell_params.0.extend(cells.into_iter().map(|cell| (cell, position)));
        rule.params.push(param);
        Ok(position)
    }
}

fn declared(table: &Arc<Table>, index: usize) -> Result<Param> {
    let name = cell_name(table, index);
    let refusal = |span: &Span, held: &str| {
        Err(Error::at(span, format!("`{name}` holds {held}, and cannot be varied")).help(
            "only numbers and truths can; add a row to the table, or make this a `param` of the rule",
        ))
    };
    let (default, kind, span) = match &table.cells[index] {
        TableCell::Value(value @ Value::Number(_), span) => (value.clone(), Kind::Number, span),
        TableCell::Value(value @ Value::Truth(_), span) => (value.clone(), Kind::Truth, span),
        TableCell::Value(_, span) => return refusal(span, "a label"),
        TableCell::Dice(dice) => return refusal(&dice.span, "dice"),
        TableCell::Unreadable(error) => return Err(error.clone()),
    };
    let (doc, in_per_cent) = (String::new(), span.text().ends_with('%'));
    let (role, domain) = (Role::Param, Domain::Open);
    let declared = Parameter { name, doc, role, default, kind, domain, in_per_cent };
    Ok(Param { span: span.clone(), declared })
}
