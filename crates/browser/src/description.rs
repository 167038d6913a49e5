//! A rule's parameters and outputs, as the page's controls and editor need them.

use oddsmith_language::rule::{FUNCTIONS, Rule};
use oddsmith_language::syntax::KEYWORDS;
use oddsmith_model::{
    ChartKind, ChartSpec, Chooser, Domain, Grid, Kind, Number, Parameter, Part, Result, Value,
};
use oddsmith_present::sweep::chart_specs;
use oddsmith_present::{said, title_of};
use serde_json::{Value as Json, json};

use crate::question::Question;

/// The most places on a slider, and the most values that a new sweep takes.
const MOST_STOPS: i64 = 300;
const MOST_SWEPT: usize = 13;
/// A number with no domain gets a slider that reaches so many steps to each side.
const OPEN_REACH: i64 = 10;
/// A range with no step is cut into so many.
const CUTS: i64 = 100;

pub fn of_language() -> Json {
    json!({"keywords": KEYWORDS[..], "functions": FUNCTIONS[..], "darkStyle": oddsmith_chart::dark_style()})
}

/// A mistake in the analysis leaves the rule's own description.
pub fn of(question: &Question) -> Result<Json> {
    let (grid, charts, sources, recorded) = match question.job(Part::Sweep) {
        Ok(job) => {
            let design = job.design();
            let charts =
                chart_specs(&design, job.sweep_charts().unwrap_or_default(), job.settings.view);
            let studies = question.job(Part::Studies).ok();
            let sources = studies.as_ref().unwrap_or(&job).sources();
            let names = sources.all().into_iter().map(|source| source.name.clone()).collect();
            (design.grid, charts, names, design.outputs)
        }
        Err(error) => {
            let name = question.request()?.rule.ok_or(error)?;
            let rule = Rule::load(&question.files(), &name)?;
            let names: Vec<String> =
                rule.sources().into_iter().map(|source| source.name.clone()).collect();
            let grid = oddsmith_study::Sweep::new(rule).grid;
            let all = (0..grid.rule.outputs.len()).collect();
            (grid, Vec::new(), names, all)
        }
    };
    let output = |(index, output): (usize, &oddsmith_model::OutputInfo)| {
        let (kind, labels) = match &output.kind {
            Kind::Number => ("number", &[][..]),
            Kind::Truth => ("truth", &[][..]),
            Kind::Label(labels) => ("label", &labels[..]),
            Kind::List(_) => ("list", &[][..]),
        };
        let (title, is_recorded) = (title_of(&grid.rule, &output.name), recorded.contains(&index));
        json!({"name": output.name, "title": title, "doc": output.doc, "kind": kind, "labels": labels, "isRecorded": is_recorded})
    };
    let chooses = |side: &Chooser| {
        grid.rule
            .params
            .iter()
            .any(|it| it.name == side.key() && it.is_declared_like(&side.parameter()))
    };
    let sides: Vec<&str> = Chooser::BOTH.into_iter().filter(chooses).map(Chooser::key).collect();
    Ok(json!({
        "params": (0..grid.rule.params.len()).map(|param| parameter(&grid, param, &charts)).collect::<Json>(),
        "outputs": grid.rule.outputs.iter().enumerate().map(output).collect::<Json>(),
        "sources": sources,
        "sides": sides,
    }))
}

fn parameter(grid: &Grid, index: usize, charts: &[ChartSpec]) -> Json {
    let param = &grid.rule.params[index];
    let dimension = grid.dimensions.iter().position(|it| it.param == index);
    let own = dimension.map(|at| &grid.dimensions[at].values[..]);
    let is_swept = own.is_some_and(|values| values.len() > 1);
    let held = own
        .filter(|values| !values.contains(&param.default))
        .map_or(&param.default, |values| &values[0]);
    let stops = stops(param);
    let is_set_elsewhere = grid.by_case(index).is_some() || grid.case_param() == Some(index);
    let follows = grid.followed(index).map(|other| format!("@{}", grid.rule.params[other].name));
    json!({
        "name": param.name,
        "title": title_of(&grid.rule, &param.name),
        "doc": param.doc,
        "kind": param.role.keyword(),
        "isNumber": param.is_number(),
        "stops": stops.iter().map(|it| [typed(param, it), said(param, it)]).collect::<Vec<_>>(),
        "value": follows.unwrap_or_else(|| typed(param, held)),
        "values": spelt(param, own.filter(|_| is_swept).unwrap_or(around(&stops, held)), &stops),
        "role": dimension.filter(|_| is_swept).map_or("held", |at| role(at, charts)),
        "byCase": is_set_elsewhere.then(|| grid.case_param() == Some(index)),
    })
}

/// As the first chart that shows it does.
fn role(dimension: usize, charts: &[ChartSpec]) -> &'static str {
    let Some(chart) = charts.first() else { return "panels" };
    let y = if chart.kind == ChartKind::Bars { "across" } else { "down" };
    let roles = [(chart.x, "across"), (chart.y, y), (chart.series, "series")];
    roles
        .into_iter()
        .find(|(shown, _)| *shown == Some(dimension))
        .map_or("panels", |(_, role)| role)
}

/// The shortest way to write them.
fn spelt(param: &Parameter, values: &[Value], stops: &[Value]) -> String {
    let typed: Vec<String> = values.iter().map(|value| typed(param, value)).collect();
    let step = |pair: &[Value]| pair[1].as_number()?.minus(pair[0].as_number()?);
    match &typed[..] {
        [] => param.default.to_string(),
        _ if !param.is_number() && values == stops => "all".into(),
        [first, _, .., last] if values.windows(2).all(|pair| step(pair) == Some(param.step())) => {
            format!("{first}..{last}")
        }
        _ => typed.join(","),
    }
}

/// As it is written among the values of a sweep.
fn typed(param: &Parameter, value: &Value) -> String {
    match value {
        Value::Label(label)
            if &**label == "all"
                || label.contains([',', '[', ']', '@'])
                || label.contains("..") =>
        {
            format!("\"{label}\"")
        }
        _ => param.spelt(value),
    }
}

/// The values that its control offers. A list has none, and is typed.
fn stops(param: &Parameter) -> Vec<Value> {
    let run = |low: Number, step: Number, count: i64| {
        let stop = |steps| low.plus(step.times(Number::whole(steps))?).map(Value::Number);
        (0..=count).filter_map(stop).collect::<Vec<_>>()
    };
    let mut stops = match (&param.domain, &param.kind, &param.default) {
        _ if param.is_list() => return Vec::new(),
        (Domain::List(values), ..) => return values.clone(),
        (_, Kind::Label(labels), _) => return labels.iter().cloned().map(Value::Label).collect(),
        (_, Kind::Truth, _) => return vec![Value::Truth(false), Value::Truth(true)],
        (&Domain::Range { low, high, step }, ..) => {
            let spread = || {
                let span = high.minus(low)?;
                let step =
                    step.or(span.over(Number::whole(CUTS))).filter(|step| *step > Number::ZERO)?;
                let count = span.over(step)?.to_f64() as i64;
                let stride = count / (MOST_STOPS + 1) + 1;
                Some(run(low, step.times(Number::whole(stride))?, count / stride))
            };
            spread().unwrap_or_default()
        }
        (.., Value::Number(default)) => {
            let hundredths = if param.in_per_cent {
                5
            } else if default.to_whole().is_some() {
                100
            } else {
                10
            };
            let step = Number::ratio(hundredths, 100).unwrap_or(Number::ONE);
            let low = step.times(Number::whole(OPEN_REACH)).and_then(|reach| default.minus(reach));
            run(low.unwrap_or(*default), step, 2 * OPEN_REACH)
        }
        _ => Vec::new(),
    };
    if let Err(place) = stops.binary_search(&param.default) {
        stops.insert(place, param.default.clone());
    }
    stops
}

/// A few neighbours of a number, or else all the values.
fn around<'a>(stops: &'a [Value], value: &Value) -> &'a [Value] {
    if !matches!(value, Value::Number(_)) {
        return stops;
    }
    let (middle, count) = (stops.partition_point(|stop| stop < value), stops.len().min(MOST_SWEPT));
    &stops[middle.saturating_sub(count / 2).min(stops.len() - count)..][..count]
}
