//! Whole numbers that tell a slot's values apart, as code that every engine can run.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_integer::Integer;
use oddsmith_language::rule::code::{
    Build, Comparison, Expr, ExprKind, ListFunction, ListId, Operator, Quotient,
};
use oddsmith_model::{Rounding, Span, Value};

use crate::code::{self, whole};

/// No list of the rule's has it, so its order counts as used.
const OWN_LIST: ListId = ListId(usize::MAX);

/// `read` gives one of the `values`. No feature fails on another value of the same kind.
pub fn of(read: Expr, values: &BTreeSet<&Value>, is_unordered: bool) -> Vec<Expr> {
    let span = &read.span.clone();
    let any = |is_kind: fn(&Value) -> bool| values.iter().any(|value| is_kind(value));
    if values.len() < 2 {
        Vec::new()
    } else if any(|value| matches!(value, Value::Label(_))) {
        let labels =
            ExprKind::Constant(Value::List(values.iter().copied().cloned().collect())).at(span);
        let all = Build::Join(labels, ExprKind::List(vec![read.clone()]).at(span));
        vec![code::of_list(
            ExprKind::Build(all.into(), OWN_LIST).at(span),
            ListFunction::Position(read.into()),
        )]
    } else if any(|value| matches!(value, Value::List(_))) {
        if is_unordered { counts(&read, values) } else { items(&read, values) }
    } else if any(|value| matches!(value, Value::Record(_))) {
        fields(&read, values, is_unordered)
    } else {
        let denominators = values.iter().filter_map(|value| Some(value.as_number()?.denominator()));
        let scale = denominators.fold(1_i64, |scale, it| scale.saturating_mul(it / scale.gcd(&it)));
        vec![floor(code::apply(Operator::Multiply, read, whole(scale, span)), None)]
    }
}

pub fn floor(top: Expr, bottom: Option<Expr>) -> Expr {
    let span = top.span.clone();
    ExprKind::Round(Rounding::Down, Quotient { top, bottom }.into()).at(&span)
}

/// It is 0 where the condition fails.
pub fn only_if(condition: Expr, feature: Expr) -> Expr {
    let span = feature.span.clone();
    ExprKind::If(condition.into(), feature.into(), whole(0, &span).into()).at(&span)
}

fn counts(list: &Expr, values: &BTreeSet<&Value>) -> Vec<Expr> {
    let kinds: BTreeSet<&Value> = values.iter().flat_map(|value| value.items()).collect();
    let count = |kind| ListFunction::Count(Comparison::Equal, written(kind, &list.span).into());
    kinds.into_iter().map(|kind| code::of_list(list.clone(), count(kind))).collect()
}

fn items(list: &Expr, values: &BTreeSet<&Value>) -> Vec<Expr> {
    let len = code::of_list(list.clone(), ListFunction::Len);
    let mut features = vec![len.clone()];
    for index in 0..values.iter().map(|value| value.items().len()).max().unwrap_or(0) {
        let (position, items) =
            (index as i64 + 1, values.iter().filter_map(|it| it.items().get(index)));
        let is_there = code::compare(Comparison::AtLeast, len.clone(), whole(position, &list.span));
        let own = of(code::item(list.clone(), position), &items.collect(), false);
        features.extend(own.into_iter().map(|feature| only_if(is_there.clone(), feature)));
    }
    features
}

fn fields(record: &Expr, values: &BTreeSet<&Value>, is_unordered: bool) -> Vec<Expr> {
    let names: BTreeSet<&Arc<str>> =
        values.iter().flat_map(|it| it.fields()).map(|(name, _)| name).collect();
    let features = |name: &Arc<str>| {
        let is_number =
            values.iter().filter_map(|it| it.field(name)).all(|it| it.as_number().is_some());
        let lacking = if is_number { Value::whole(0) } else { Value::List([].into()) };
        let own = values.iter().map(|value| value.field(name).unwrap_or(&lacking)).collect();
        let field = ExprKind::Field(record.clone().into(), name.clone(), lacking.clone());
        of(field.at(&record.span), &own, is_unordered)
    };
    names.into_iter().flat_map(features).collect()
}

/// The planner takes no record as a constant.
fn written(value: &Value, span: &Span) -> Expr {
    let kind = match value {
        Value::Record(fields) => ExprKind::Record(
            fields.iter().map(|(name, it)| (name.clone(), written(it, span))).collect(),
        ),
        Value::List(items) => {
            ExprKind::List(items.iter().map(|item| written(item, span)).collect())
        }
        _ => ExprKind::Constant(value.clone()),
    };
    kind.at(span)
}
