//! `manifest.json`: all that it takes to repeat a run. It holds no clock time, so that it repeats too.
//!
//! Its keys describe the folder's latest results. Those of other kinds are listed under one more key,
//! so that a single file, replaced in one step, accounts for the whole folder.

use oddsmith_model::{Design, Literal, Parameter, Role, RunSettings, SWEPT, Sources, Value};
use serde_json::{Map, Value as Json, json};

use super::names;
use super::origin::Origin;

/// To be raised, with a migration, if a key is ever removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;
const OTHERS: &str = "other_results";

pub const MANIFEST: &str = "manifest.json";
/// The kind of results that `run`, `sweep` and `roll` write.
pub const SWEEP: &str = "sweep";

/// What the manifest says of the results of one kind.
pub struct Record(Json);

impl Record {
    pub fn new(mut manifest: Map<String, Json>, kind: &str, files: &[&str]) -> Self {
        manifest.extend([("kind".into(), json!(kind)), ("files".into(), json!(files))]);
        Self(manifest.into())
    }

    /// The latest first. `None` if the text is no manifest of ours.
    pub fn all_in(text: &[u8]) -> Option<Vec<Self>> {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let mut latest: Map<String, Json> = serde_json::from_slice(text).ok()?;
        let others: Vec<Json> =
            serde_json::from_value(latest.shift_remove(OTHERS).unwrap_or(json!([]))).ok()?;
        let checked = |record: Json| {
            (record["oddsmith_version"].is_string() && record["files"].is_array())
                .then_some(Self(record))
        };
        [latest.into()].into_iter().chain(others).map(checked).collect()
    }

    /// The text of a manifest in which this is the latest.
    pub fn text_with(mut self, others: Vec<Self>) -> String {
        if !others.is_empty() {
            self.0[OTHERS] = others.into_iter().map(|other| other.0).collect();
        }
        format!("{:#}\n", self.0)
    }

    /// Version 0.1.0 did not record it, but its command tells.
    pub fn kind(&self) -> &str {
        self.0["kind"].as_str().unwrap_or_else(|| match self.command().split(' ').nth(1) {
            Some(command @ ("compare" | "sensitivity" | "tune" | "bench")) => command,
            _ => SWEEP,
        })
    }

    pub fn command(&self) -> &str {
        self.0["command"].as_str().unwrap_or_default()
    }

    pub fn title(&self) -> Option<&str> {
        self.0["title"].as_str()
    }

    pub fn answer(&self) -> Option<&str> {
        self.0["answer"].as_str()
    }

    /// Version 0.1.0 did not record it, but the name of its analysis tells the group.
    pub fn origin(&self) -> Option<Origin> {
        let folder = || self.0["analysis"]["name"].as_str()?.rsplit(['/', '\\']).nth(1);
        Origin::from_json(&self.0["origin"]).or_else(|| folder().map(Origin::built_in))
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        let files = self.0["files"].as_array().into_iter().flatten().filter_map(Json::as_str);
        files.filter(|name| names::is_in_folder(name))
    }

    pub fn retain_files(&mut self, keep: impl Fn(&str) -> bool) {
        self.0["files"] = self.files().filter(|name| keep(name)).collect();
    }
}

/// `start` is a bare manifest.
pub fn manifest(
    mut start: Map<String, Json>,
    design: &Design,
    settings: RunSettings,
    sources: &Sources,
    notes: &[String],
) -> Map<String, Json> {
    let (rule, grid, precision) = (&design.grid.rule, &design.grid, settings.effort.precision());
    let parameters = rule.params.iter().enumerate().map(|(index, param)| {
        let swept = grid.dimensions.iter().find(|dimension| dimension.param == index);
        let value = match (swept, grid.followed(index)) {
            _ if let Some(values) = grid.by_case(index) => {
                json!({"by_case": values.iter().map(json_value).collect::<Json>()})
            }
            (Some(dimension), _) if dimension.values.len() > 1 => {
                dimension.values.iter().map(json_value).collect()
            }
            (_, Some(other)) => format!("@{}", rule.params[other].name).into(),
            _ => json_value(grid.value(0, index)),
        };
        (param.name().to_owned(), value)
    });
    let resting_on = |role| -> Json {
        let entry = |(param, value): (&Parameter, Option<String>)| json!({"name": param.name, "value": value.as_deref().unwrap_or(SWEPT), "about": param.doc});
        design.resting_on(role).into_iter().map(entry).collect()
    };
    let measures =
        design.measures.iter().map(|measure| (measure.name.clone(), json!(measure.formula)));
    let entries = [
        ("rule", json!(rule.name)),
        ("method", json!(settings.method)),
        ("seed", json!(settings.seed)),
        ("trials", json!(precision.is_none().then(|| settings.effort.most_trials()))),
        ("precision", json!(precision)),
        ("view", json!(settings.view)),
        ("swept", grid.named.iter().map(|param| rule.params[*param].name()).collect()),
        ("parameters", Json::Object(parameters.collect())),
        ("outputs", design.recorded().map(|output| &*output.name).collect()),
        ("measures", Json::Object(measures.collect())),
        ("readings", resting_on(Role::Reading)),
        ("assumptions", resting_on(Role::Assumption)),
        ("notes", json!(notes)),
        ("analysis", json!(sources.request)),
        ("cases", json!(sources.cases)),
        ("sources", json!(sources.rules)),
    ];
    start.extend(entries.map(|(key, value)| (key.to_owned(), value)));
    start.extend((!sources.logs.is_empty()).then(|| ("logs".to_owned(), json!(sources.logs))));
    start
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

fn json_value(value: &Value) -> Json {
    json!(Literal::from(value))
}
