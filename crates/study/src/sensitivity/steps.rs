//! The values that lie one step from a parameter's own, and what taking a step does.

use oddsmith_engine::plan::Pools;
use oddsmith_model::studies::Difference;
use oddsmith_model::{Domain, Error, ErrorKind, Kind, Number, Parameter, Result, Role, Value};

use crate::paired::{Side, differences};
use crate::run::Run;
use crate::sweep::{Sweep, Visit, plan_records};

/// What setting one parameter does to the sweep's measure, with the trials rolled.
///
/// A step is this program's idea, so one that breaks the rule is skipped, and is no error.
pub fn try_value(
    sweep: &Sweep,
    baseline: &[Value],
    param: usize,
    value: &Value,
    run: Run<'_>,
) -> Result<Visit<(Difference, u64)>> {
    let mut values = baseline.to_vec();
    let found = sweep.grid.set(&mut values, param, value).and_then(|()| {
        sweep.objection(&values)?.map(Error::input).map_or(Ok(()), Err)?;
        differences([Side { sweep, values: baseline }, Side { sweep, values: &values }], run)
    });
    match found {
        Ok((found, trials)) => Ok(Visit::Found((found[0], trials))),
        Err(error) if error.kind() == ErrorKind::Input => {
            Ok(Visit::Skipped(error.message().into()))
        }
        Err(error) => Err(error),
    }
}

/// Whether the measure is found without looking a table's cell up.
pub fn is_unread(sweep: &Sweep, baseline: &[Value], param: usize, run: Run<'_>) -> bool {
    let rule = run.played(&sweep.rule, baseline);
    let plan = rule.and_then(|it| plan_records(&it, &[], &sweep.measures, baseline, Pools::Rolled));
    sweep.grid.ties.iter().all(|(_, leader)| *leader != param)
        && plan.is_ok_and(|plan| !plan.cells_read.contains(&param))
}

/// The values to try in place of `value`, in rising order. `swept` are those it was given, if several.
///
/// A number goes a step down and up. A truth, a label and a listed reading take every other value.
/// A reading or assumption that was given a range also goes to its ends.
pub fn alternatives(param: &Parameter, value: &Value, swept: &[Value]) -> Vec<Value> {
    let mut values: Vec<Value> = match (&param.kind, &param.domain) {
        _ if param.is_list() => swept.to_vec(),
        (Kind::Truth, _) => vec![Value::Truth(false), Value::Truth(true)],
        (Kind::Label(labels), _) => labels.iter().cloned().map(Value::Label).collect(),
        (Kind::Number, Domain::List(listed)) if param.role != Role::Param => listed.clone(),
        (Kind::Number | Kind::List(_), _) => {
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
pub fn step(param: &Parameter, value: &Value, swept: &[Value], up: bool) -> Option<Value> {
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
fn step_length(param: &Parameter) -> Option<Number> {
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
