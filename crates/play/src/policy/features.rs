//! Whole numbers that tell a slot's values apart, as code that every engine can run.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_integer::Integer;
use oddsmith_language::rule::code::{
    Build, Comparison, Expr, ExprKind, ListFunction, ListId, Operator, Quotient,
};
use oddsmith_model::{Rounding, Span, Value};

use crate::code::{self, NewSlots, whole};

/// No list of the rule's has it, so its order counts as used.
const OWN_LIST: ListId = ListId(usize::MAX);

/// `read` gives one of the `values`. No feature fails on another value of the same kind.
pub fn of(
    read: Expr,
    values: &BTreeSet<&Value>,
    is_unordered: bool,
    slots: &mut NewSlots,
) -> Vec<Expr> {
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
        if is_unordered { counts(&read, values, slots) } else { items(&read, values, slots) }
    } else if any(|value| matches!(value, Value::Record(_))) {
        fields(&read, values, is_unordered, slots)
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

fn counts(list: &Expr, values: &BTreeSet<&Value>, slots: &mut NewSlots) -> Vec<Expr> {
    let kinds: BTreeSet<&Value> = values.iter().flat_map(|value| value.items()).collect();
    let span = &list.span;
    let count = |list: &Expr, kind: Expr| {
        code::of_list(list.clone(), ListFunction::Count(Comparison::Equal, kind.into()))
    };
    if are_comparable(&kinds) {
        return kinds.iter().map(|kind| count(list, written(kind, span))).collect();
    }
    // Each item is replaced by a record of its own features, which can be compared.
    let slot = slots.next();
    let mut outline = |item: Expr| {
        let named = of(item, &kinds, false, slots).into_iter().enumerate();
        ExprKind::Record(named.map(|(index, it)| (index.to_string().into(), it)).collect()).at(span)
    };
    let each = Build::Each {
        slot,
        source: list.clone(),
        items: ExprKind::List(vec![outline(code::read(slot, span))]).at(span),
        has_dice: false,
        has_deals: false,
        reads_fixed_item: false,
    };
    let outlines = ExprKind::Build(each.into(), OWN_LIST).at(span);
    kinds.iter().map(|kind| count(&outlines, outline(written(kind, span)))).collect()
}

/// A label or a record that only some records have cannot be read or compared, and the engines do
/// not agree on what stands in for it.
fn is_unreadable(name: &str, records: &BTreeSet<&Value>) -> bool {
    let has_no_default = |field: &Value| matches!(field, Value::Label(_) | Value::Record(_));
    records.iter().any(|it| it.field(name).is_none())
        && records.iter().any(|it| it.field(name).is_some_and(has_no_default))
}

fn are_comparable(values: &BTreeSet<&Value>) -> bool {
    let items: BTreeSet<&Value> = values.iter().flat_map(|it| it.items()).collect();
    let is_comparable = |name: &Arc<str>| {
        !is_unreadable(name, values)
            && are_comparable(&values.iter().filter_map(|it| it.field(name)).collect())
    };
    field_names(values).into_iter().all(is_comparable)
        && (items.is_empty() || are_comparable(&items))
}

fn field_names<'v>(records: &BTreeSet<&'v Value>) -> BTreeSet<&'v Arc<str>> {
    records.iter().flat_map(|it| it.fields()).map(|(name, _)| name).collect()
}

fn items(list: &Expr, values: &BTreeSet<&Value>, slots: &mut NewSlots) -> Vec<Expr> {
    let len = code::of_list(list.clone(), ListFunction::Len);
    let mut features = vec![len.clone()];
    for index in 0..values.iter().map(|value| value.items().len()).max().unwrap_or(0) {
        let (position, items) =
            (index as i64 + 1, values.iter().filter_map(|it| it.items().get(index)));
        let is_there = code::compare(Comparison::AtLeast, len.clone(), whole(position, &list.span));
        let own = of(code::item(list.clone(), position), &items.collect(), false, slots);
        features.extend(own.into_iter().map(|feature| only_if(is_there.clone(), feature)));
    }
    features
}

fn fields(
    record: &Expr,
    values: &BTreeSet<&Value>,
    is_unordered: bool,
    slots: &mut NewSlots,
) -> Vec<Expr> {
    let names = field_names(values).into_iter().filter(|name| !is_unreadable(name, values));
    let features = |name: &Arc<str>| {
        let is_number =
            values.iter().filter_map(|it| it.field(name)).all(|it| it.as_number().is_some());
        let lacking = if is_number { Value::whole(0) } else { Value::List([].into()) };
        let own = values.iter().map(|value| value.field(name).unwrap_or(&lacking)).collect();
        let field = ExprKind::Field(record.clone().into(), name.clone(), lacking.clone());
        of(field.at(&record.span), &own, is_unordered, slots)
    };
    names.flat_map(features).collect()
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
