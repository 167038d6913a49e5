//! What the studies' tables share.

use crate::stats::Estimate;
use crate::study::Difference;
use crate::table::{Column, Table};

pub fn texts<S: AsRef<str>>(items: impl Iterator<Item = S>) -> Column {
    Column::Text(items.map(|item| Some(item.as_ref().into())).collect())
}

/// The value under the given name, and the ends of its interval.
pub fn with_interval(
    name: &str,
    estimates: impl Iterator<Item = Estimate> + Clone,
) -> [(&str, Column); 3] {
    let column = |part: fn(Estimate) -> Option<f64>| Column::floats(estimates.clone().map(part));
    [
        (name, column(|estimate| estimate.value)),
        ("ci_low", column(|estimate| estimate.interval.map(|ends| ends.0))),
        ("ci_high", column(|estimate| estimate.interval.map(|ends| ends.1))),
    ]
}

pub fn estimate_columns(
    estimates: impl Iterator<Item = Estimate> + Clone,
) -> Vec<(&'static str, Column)> {
    let exact = Column::floats(estimates.clone().map(|estimate| estimate.exact));
    with_interval("estimate", estimates).into_iter().chain([("exact", exact)]).collect()
}

pub fn difference_columns<'a>(
    found: impl Iterator<Item = &'a Difference> + Clone,
) -> Vec<(&'static str, Column)> {
    let mut columns = vec![
        ("before", Column::floats(found.clone().map(|found| found.before.value))),
        ("after", Column::floats(found.clone().map(|found| found.after.value))),
    ];
    columns.extend(with_interval("difference", found.map(|found| found.difference)));
    columns
}

pub fn table_of(columns: Vec<(&str, Column)>) -> Table {
    let columns = columns.into_iter().map(|(name, column)| (name.to_owned(), column));
    Table { columns: columns.collect() }
}
