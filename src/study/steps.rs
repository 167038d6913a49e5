//! The values that lie one step from a parameter's own.

use crate::base::{Number, Value};
use crate::rule::{Domain, Kind, Param, Role};

/// The values to try in place of `value`, in rising order. `swept` are those it was given, if several.
///
/// A number goes a step down and up. A truth, a label and a listed reading take every other value.
/// A reading or assumption that was given a range also goes to its ends.
pub fn alternatives(param: &Param, value: &Value, swept: &[Value]) -> Vec<Value> {
    let mut values: Vec<Value> = match (&param.kind, &param.domain) {
        _ if param.is_list() => swept.to_vec(),
        (Kind::Truth, _) => vec![Value::Truth(false), Value::Truth(true)],
        (Kind::Label(labels), _) => labels.iter().cloned().map(Value::Label).collect(),
        (Kind::Number, Domain::List(listed)) if param.role != Role::Param => listed.clone(),
        (Kind::Number, _) => {
            let ends = [swept.iter().min(), swept.iter().max()].into_iter().flatten().cloned();
            let steps = [false, true].into_iter().filter_map(|up| step(param, value, swept, up));
            steps.chain(ends.filter(|_| param.role != Role::Param)).collect()
        }
    };
    if param.kind == Kind::Number {
        values.sort();
        values.dedup();
    }
    values.retain(|other| other != value);
    values
}

/// The next number up or down: among those swept or listed, or else by the parameter's step.
pub fn step(param: &Param, value: &Value, swept: &[Value], up: bool) -> Option<Value> {
    let next = |values: &[Value]| match up {
        true => values.iter().filter(|other| *other > value).min().cloned(),
        false => values.iter().filter(|other| *other < value).max().cloned(),
    };
    if let Domain::List(listed) = &param.domain {
        return next(listed);
    }
    let has_own_step = matches!(param.domain, Domain::Range { step: Some(_), .. });
    next(swept).filter(|_| !has_own_step).or_else(|| {
        let length = step_length(param)?;
        let next = value.as_number()?.plus(if up { length } else { length.negated() })?;
        Some(Value::Number(next)).filter(|next| param.domain.contains(next))
    })
}

/// A step of 1 would be absurd for a chance, so fractions go by tenths, or finer if they are small.
fn step_length(param: &Param) -> Option<Number> {
    let default = param.default.as_number()?.abs();
    match param.domain {
        Domain::Range { low, high, step: None } => high.minus(low)?.over(Number::whole(10)),
        Domain::Open if default.to_whole().is_none() => {
            let mut lengths = (1..18).filter_map(|zeros| Number::ratio(1, 10_i128.pow(zeros)));
            lengths.find(|length| *length <= default)
        }
        _ => Some(param.step()),
    }
}
