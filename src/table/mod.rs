//! Results as tidy tables, one row for each fact, and those as files.

mod markdown;
mod tidy;
mod write;

use std::sync::Arc;

use crate::base::Value;
use crate::sweep::Grid;
pub use markdown::{escaped as markdown_text, row as markdown_row};
pub use tidy::{TableKind, tidy};
pub use write::FileFormat;

pub struct Table {
    pub columns: Vec<(String, Column)>,
}

pub enum Column {
    Whole(Vec<Option<i64>>),
    Float(Vec<Option<f64>>),
    Truth(Vec<bool>),
    Text(Vec<Option<Arc<str>>>),
}

impl Table {
    /// A column for each named parameter, at the cell of each row, and then the fixed columns.
    pub fn of_cells(grid: &Grid, cells: &[usize], fixed: Vec<(&str, Column)>) -> Self {
        let mut columns = Vec::new();
        for &param in &grid.named {
            let mut name = grid.rule.params[param].name().to_owned();
            let is_fixed = |name: &str| {
                tidy::FIXED_COLUMNS.contains(&name) || fixed.iter().any(|(fixed, _)| *fixed == name)
            };
            let clashes_with_cases =
                name == "case" && grid.case_param().is_some_and(|case| case != param);
            let mut taken = is_fixed(&name) || clashes_with_cases;
            while taken {
                name = format!("param_{name}");
                taken = grid.rule.param_index(&name).is_ok();
            }
            columns
                .push((name, Column::of_values(cells.iter().map(|cell| grid.value(*cell, param)))));
        }
        columns.extend(fixed.into_iter().map(|(name, column)| (name.to_owned(), column)));
        Self { columns }
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |(_, column)| match column {
            Column::Whole(values) => values.len(),
            Column::Float(values) => values.len(),
            Column::Truth(values) => values.len(),
            Column::Text(values) => values.len(),
        })
    }
}

impl Column {
    /// Values of one kind, in the plainest type that holds them all.
    pub fn of_values<'a>(values: impl Iterator<Item = &'a Value> + Clone) -> Self {
        match values.clone().next() {
            Some(Value::Truth(_)) => {
                Self::Truth(values.map(|value| *value == Value::Truth(true)).collect())
            }
            Some(Value::Number(_)) => {
                let whole = values
                    .clone()
                    .map(|value| value.as_number()?.to_whole().map(Some))
                    .collect::<Option<_>>();
                whole.map_or_else(
                    || {
                        Self::Float(
                            values
                                .map(|value| value.as_number().map(|number| number.to_f64()))
                                .collect(),
                        )
                    },
                    Self::Whole,
                )
            }
            _ => Self::Text(values.map(|value| Some(spelt(value))).collect()),
        }
    }

    pub fn floats(values: impl Iterator<Item = Option<f64>>) -> Self {
        Self::Float(values.collect())
    }

    /// A row's value at full precision, or nothing.
    pub fn text(&self, row: usize) -> String {
        match self {
            Self::Whole(values) => values[row].map(|value| value.to_string()),
            Self::Float(values) => values[row].map(|value| {
                if value != 0.0 && value.abs() < 1e-5 {
                    format!("{value:e}")
                } else {
                    value.to_string()
                }
            }),
            Self::Truth(values) => Some(values[row].to_string()),
            Self::Text(values) => values[row].as_deref().map(str::to_owned),
        }
        .unwrap_or_default()
    }
}

fn spelt(value: &Value) -> Arc<str> {
    match value {
        Value::Label(label) => label.clone(),
        _ => format!("{value:#}").into(),
    }
}
