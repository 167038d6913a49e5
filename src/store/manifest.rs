//! `manifest.json`: all that it takes to repeat a run. It holds no clock time, so that it repeats too.

use clap::ValueEnum;
use serde_json::{Map, Value as Json, json};

use crate::base::{Source, Value};
use crate::rule::{Role, Rule};
use crate::sweep::{Effort, Options, Sweep};

/// To be raised, with a migration, if a key is ever removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// Where a result came from, beyond its sweep.
pub struct Provenance<'a> {
    pub title: &'a str,
    pub analysis: Option<&'a Source>,
    /// The rules that its own is compared with.
    pub compared: Vec<&'a Rule>,
    /// The command that repeats it.
    pub command: String,
}

pub fn manifest(
    sweep: &Sweep,
    options: &Options,
    provenance: &Provenance<'_>,
    notes: &[String],
) -> Map<String, Json> {
    let (rule, grid) = (sweep.rule(), &sweep.grid);
    let (trials, precision) = match options.effort {
        Effort::Trials(trials) => (Some(trials), None),
        Effort::Precision(precision) => (None, Some(precision)),
    };
    let parameters = rule.params.iter().enumerate().map(|(index, param)| {
        let swept = grid.dimensions.iter().find(|dimension| dimension.param == index);
        let value = match (swept, grid.followed(index)) {
            _ if let Some(values) = grid.by_case(index) => {
                json!({"by_case": values.iter().map(json_value).collect::<Json>()})
            }
            (Some(dimension), _) if dimension.values.len() > 1 => {
                dimension.values.iter().map(json_value).collect()
            }
            (_, Some(other)) => format!("@{}", other.name()).into(),
            _ => json_value(grid.value(0, index)),
        };
        (param.name().to_owned(), value)
    });
    let resting_on = |role| {
        sweep
            .resting_on(role)
            .into_iter()
            .map(|(param, value)| json!({"name": param.name(), "value": value, "about": param.doc}))
            .collect::<Vec<_>>()
    };
    let source = |source: &Source| json!({"name": source.name, "text": source.text});
    let entries = [
        ("rule", json!(rule.name())),
        ("method", json!(spelling(&options.method))),
        ("seed", json!(options.seed)),
        ("trials", json!(trials)),
        ("precision", json!(precision)),
        ("view", json!(spelling(&options.view))),
        ("swept", grid.named.iter().map(|param| rule.params[*param].name()).collect()),
        ("parameters", Json::Object(parameters.collect())),
        (
            "outputs",
            sweep.outputs().into_iter().map(|output| rule.outputs[output].name.text()).collect(),
        ),
        (
            "measures",
            Json::Object(
                sweep
                    .measures
                    .iter()
                    .map(|measure| (measure.name.clone(), measure.span.text().into()))
                    .collect(),
            ),
        ),
        ("readings", json!(resting_on(Role::Reading))),
        ("assumptions", json!(resting_on(Role::Assumption))),
        ("notes", json!(notes)),
        ("analysis", json!(provenance.analysis.map(source))),
        ("cases", json!(grid.cases.as_ref().map(|cases| source(&cases.file)))),
        (
            "sources",
            [rule]
                .iter()
                .chain(&provenance.compared)
                .flat_map(|rule| rule.sources())
                .map(|text| source(text))
                .collect(),
        ),
    ];
    let mut manifest = bare_manifest(provenance.title, &provenance.command);
    manifest.extend(entries.map(|(key, value)| (key.to_owned(), value)));
    manifest
}

/// What every manifest starts with.
pub fn bare_manifest(title: &str, command: &str) -> Map<String, Json> {
    let entries = [
        ("format_version", json!(FORMAT_VERSION)),
        ("oddsmith_version", json!(env!("CARGO_PKG_VERSION"))),
        ("title", json!(title)),
        ("command", json!(command)),
    ];
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn spelling(choice: &impl ValueEnum) -> Option<String> {
    choice.to_possible_value().map(|value| value.get_name().to_owned())
}

/// A number that JSON cannot hold exactly is written as text, as in `1/3`.
fn json_value(value: &Value) -> Json {
    match value {
        Value::Truth(truth) => json!(truth),
        Value::List(items) => items.iter().map(json_value).collect(),
        Value::Label(label) => json!(&**label),
        Value::Number(number) => {
            let text = number.to_string();
            serde_json::from_str::<Json>(&text)
                .ok()
                .filter(|parsed| serde_json::to_string(parsed).is_ok_and(|again| again == text))
                .unwrap_or(text.into())
        }
    }
}
