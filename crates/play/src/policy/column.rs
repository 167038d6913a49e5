//! Values as a column of the listing.

use std::collections::BTreeSet;

use oddsmith_model::Value;
use oddsmith_model::studies::CodedColumn;

use super::distinct;

/// Longer lists are written as counts.
const SHORT_LIST: usize = 8;

pub fn column_of(
    name: String,
    rows: impl IntoIterator<Item = Value>,
    is_named: bool,
) -> CodedColumn {
    let (values, rows) = distinct(rows.into_iter().map(Some));
    coded(name, &values, &rows, is_named)
}

/// `rows` are places among the `values`, which need be neither in order nor different.
pub fn coded(name: String, values: &[Option<Value>], rows: &[u32], is_named: bool) -> CodedColumn {
    let sorted: Vec<_> = values.iter().collect::<BTreeSet<_>>().into_iter().collect();
    let places: Vec<u32> =
        values.iter().map(|it| sorted.partition_point(|low| *low < it) as u32).collect();
    let shown = |value: &Option<Value>| match value {
        Some(record) if is_named && let Some(name) = name_of(record) => name.clone(),
        Some(plain @ (Value::Number(_) | Value::Truth(_) | Value::Label(_))) => plain.clone(),
        other => Value::Label(other.as_ref().map_or("not recorded".into(), spelt).into()),
    };
    let rows = rows.iter().map(|row| places[*row as usize]).collect();
    CodedColumn { name, values: sorted.into_iter().map(shown).collect(), rows }
}

/// Whether these are records that can be told apart by their names alone.
pub fn have_own_names<'v>(values: impl Iterator<Item = &'v Value>) -> bool {
    let values: BTreeSet<&Value> = values.collect();
    let names: Option<BTreeSet<&Value>> = values.iter().copied().map(name_of).collect();
    names.is_some_and(|names| names.len() == values.len())
}

/// A card or a unit is called by its first field, if that is a label.
pub fn name_of(record: &Value) -> Option<&Value> {
    record.fields().first().map(|(_, it)| it).filter(|it| matches!(it, Value::Label(_)))
}

/// In full, so that no two values look alike.
fn spelt(value: &Value) -> String {
    let joined = |parts: &mut dyn Iterator<Item = String>| parts.collect::<Vec<_>>().join(", ");
    match value {
        Value::List(items) => {
            let runs = items.chunk_by(|a, b| a == b && items.len() > SHORT_LIST);
            let run = |run: &[Value]| match run.len() {
                1 => spelt(&run[0]),
                count => format!("{count} × {}", spelt(&run[0])),
            };
            format!("[{}]", joined(&mut runs.map(run)))
        }
        Value::Record(fields) => {
            format!(
                "{{{}}}",
                joined(&mut fields.iter().map(|(name, it)| format!("{name}: {}", spelt(it))))
            )
        }
        _ => value.to_string(),
    }
}
