//! A response or a refusal as JSON for other programs, and the schemas of both and of a request.

use oddsmith_model::studies::StudyResults;
use oddsmith_model::{Error, Literal, Note, ParameterInfo, Request, Response, Result, Table};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, json_schema};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value as Json, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Voice, method, studies};

/// To be raised if a key is ever removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// The answer to a request.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Response")]
struct Answered<'a> {
    /// 1. Keys and columns may be added without changing it.
    format_version: u32,
    /// The version that answered.
    oddsmith_version: &'static str,
    /// The request's title, or a fitting one.
    title: &'a str,
    /// What the sweep shows, in a few sentences. Null if it was not run.
    answer: Option<String>,
    /// Each table, by the name of its file.
    #[serde(with = "oddsmith_model::entries")]
    #[schemars(with = "std::collections::BTreeMap<String, Rows>")]
    tables: Vec<(String, Rows<'a>)>,
    /// What the studies found, in sentences.
    findings: Vec<Remark>,
    /// How the figures were found, what they rest on, and what was left out.
    notes: Vec<Remark>,
    /// The rule's parameters, readings and assumptions.
    parameters: Vec<ParameterInfo>,
    /// Texts that the studies made, such as a table with fair costs, by the names of their files.
    #[serde(with = "oddsmith_model::entries")]
    #[schemars(with = "oddsmith_model::entries::Schema<String>")]
    files: Vec<(String, &'a str)>,
    /// All that oddsmith needs to draw the report again. Its layout is not for other programs.
    #[schemars(with = "Map<String, Json>")]
    saved: &'a Response,
    /// Shows whether `saved` is still as it was written.
    checksum: String,
}

/// A table.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Table")]
struct Rows<'a> {
    /// The names of its columns.
    columns: Vec<&'a str>,
    /// Each row's values, in the order of the columns. An empty cell is null.
    #[serde(serialize_with = "rows")]
    #[schemars(with = "Vec<Vec<Option<Literal>>>")]
    rows: &'a Table,
}

fn rows<S: Serializer>(table: &Table, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(table.rows())
}

/// A sentence for people, with a code for programs.
#[derive(Serialize, JsonSchema)]
struct Remark {
    /// The table of the study that it is about, or null if it is about the sweep.
    table: Option<String>,
    /// What kind of remark it is, such as `method`, `skipped` or `only_simulated`.
    code: String,
    /// The sentence. Its wording may change from version to version.
    message: String,
}

/// Why a request was not answered.
#[derive(Serialize, JsonSchema)]
struct Refusal<'a> {
    /// At least one.
    errors: Vec<Mistake<'a>>,
}

/// One thing that is wrong.
#[derive(Serialize, JsonSchema)]
struct Mistake<'a> {
    /// What is wrong.
    message: &'a str,
    /// What to do about it.
    help: Option<&'a str>,
    /// The rule, spreadsheet or request in which it stands.
    file: Option<String>,
    /// The line there, or the spreadsheet's row, from 1.
    line: Option<usize>,
    /// The character in that line, or the spreadsheet's column, from 1.
    column: Option<usize>,
    /// The value in the request that led to it, such as `sweep.bonus` or `compare[0].change[1]`.
    key: Option<String>,
    /// Its circumstances, such as the cell in which it arose.
    notes: &'a [String],
}

pub fn response(response: &Response) -> String {
    let remark = |table: Option<&String>, code: &str, message| Remark {
        table: table.cloned(),
        code: code.into(),
        message,
    };
    let of_note =
        |table: Option<&String>, note: &Note| remark(table, &note.code(), note.to_string());
    let (mut findings, mut notes) = (Vec::new(), Vec::new());
    if let Some(results) = &response.sweep {
        notes.push(remark(None, "method", method::of_sweep(results)));
        let agreement = results.cross_check().ok().flatten();
        notes.extend(results.notes().iter().chain(&agreement).map(|note| of_note(None, note)));
    }
    for study in &response.studies {
        let (document, name) = (studies::arrange(study, Voice::Typed), Some(&study.name));
        let method = method::of_study(study.found.settings, study.found.trials);
        notes.push(remark(name, "method", method));
        notes.extend(document.notes.iter().map(|note| of_note(name, note)));
        for section in document.sections {
            let finding = |text| remark(Some(&section.name), "finding", text);
            findings.extend(section.findings.into_iter().map(finding));
        }
    }
    let tables = response.tables();
    let tables = tables
        .iter()
        .map(|(name, rows)| (name.clone(), Rows { columns: rows.column_names().collect(), rows }));
    written(&Answered {
        format_version: FORMAT_VERSION,
        oddsmith_version: env!("CARGO_PKG_VERSION"),
        title: &response.title,
        answer: crate::answer(response),
        tables: tables.collect(),
        findings,
        notes,
        parameters: response.rule.parameter_infos(),
        files: response.studies.iter().filter_map(StudyResults::file).collect(),
        saved: response,
        checksum: checksum(response),
    })
}

pub fn refusal(error: &Error) -> String {
    let key = error.key();
    let mistakes = [error].into_iter().chain(error.others()).map(|error| {
        let place = error.place();
        Mistake {
            message: error.message(),
            help: error.advice(),
            line: place.as_ref().map(|place| place.line),
            column: place.as_ref().map(|place| place.column),
            file: place.map(|place| place.file),
            key: key.clone(),
            notes: error.notes(),
        }
    });
    written(&Refusal { errors: mistakes.collect() })
}

/// Reads what [`response`] wrote. The renderers trust its indices, so one that was changed is refused.
pub fn read_response(text: &str) -> Result<Response> {
    #[derive(Deserialize)]
    struct Kept {
        saved: Response,
        checksum: String,
    }
    let refusal = |reason: String| {
        Error::input(format!("this is no response that oddsmith can read: {reason}"))
            .help("send its request again")
    };
    let kept: Kept = serde_json::from_str(text).map_err(|error| refusal(error.to_string()))?;
    if checksum(&kept.saved) != kept.checksum {
        return Err(refusal("it was changed after it was written".into()));
    }
    Ok(kept.saved)
}

fn checksum(response: &Response) -> String {
    format!("{:016x}", xxh3_64(written(response).as_bytes()))
}

fn written(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every map has text for its keys")
}

/// One object, with the keys `request`, `response` and `refusal`.
pub fn schemas() -> Json {
    let (read, written) = (SchemaSettings::default(), SchemaSettings::default().for_serialize());
    let request = read.with_transform(RecursiveTransform(lists_or_lone_values));
    json!({
        "request": request.into_generator().root_schema_for::<Request>(),
        "response": written.clone().into_generator().root_schema_for::<Answered<'_>>(),
        "refusal": written.into_generator().root_schema_for::<Refusal<'_>>(),
    })
}

/// Where a key takes a list, a lone value stands for a list of one.
fn lists_or_lone_values(schema: &mut Schema) {
    let properties = schema.get_mut("properties").and_then(Json::as_object_mut);
    for property in properties.into_iter().flat_map(Map::values_mut) {
        if let Some(item) = property.get("items") {
            let (list, about) =
                (json!({"type": property["type"], "items": item}), &property["description"]);
            *property = json_schema!({"description": about, "anyOf": [list, item]}).into();
        }
    }
}
