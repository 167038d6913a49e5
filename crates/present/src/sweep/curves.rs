//! Several distributions over one run of values.

use std::borrow::Cow;

use oddsmith_model::{Distribution, Value, View};

/// A long run of numbers ends where so little lies beyond it in every distribution.
const UNDRAWN_TAIL: f64 = 1e-4;
const FEW_VALUES: usize = 24;

/// The chance of each of `values`, unless the output was never recorded.
pub fn chances(distribution: &Distribution, values: &[Value], view: View) -> Option<Vec<f64>> {
    let viewed = Some(distribution.viewed(view)).filter(|viewed| !viewed.outcomes.is_empty())?;
    values.iter().map(|value| viewed.chance(&viewed.outcome(value, view)).best()).collect()
}

pub fn without_tails<'v, 'd, I: Iterator<Item = Cow<'d, Distribution>>>(
    values: &'v [Value],
    distributions: impl Fn() -> I,
) -> &'v [Value] {
    if values.len() <= FEW_VALUES || !matches!(values[0], Value::Number(_)) {
        return values;
    }
    let tails = |view| distributions().filter_map(move |all| chances(&all, values, view));
    let is_drawn = |tail: &f64| *tail >= UNDRAWN_TAIL;
    let start = tails(View::AtMost).filter_map(|tail| tail.iter().position(is_drawn)).min();
    let end = tails(View::AtLeast).filter_map(|tail| tail.iter().rposition(is_drawn)).max();
    &values[start.unwrap_or(0)..end.map_or(values.len(), |end| end + 1)]
}

/// What must be said under an axis or a table that lacks them.
pub fn on_tails(whole: &str) -> String {
    format!(
        "Beyond either end of the {whole} lies under {}% of each distribution",
        UNDRAWN_TAIL * 100.0
    )
}
