//! What the workbench's page asks of the engines: one function, from JSON to JSON.
//!
//! It keeps nothing between calls but the built-in files, so any worker can answer any call, and one
//! that is stopped loses nothing. `web/src/calls.ts` has the same calls and their answers as types.

#![forbid(unsafe_code)]

mod analysis_text;
mod description;
mod files;
mod question;
mod results;
mod sheets;

use oddsmith_model::{Error, Part, Result};
use oddsmith_present::FrontEnd;
use oddsmith_present::render::json::refusal;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use wasm_bindgen::prelude::wasm_bindgen;

use question::Question;

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "camelCase")]
enum Call {
    /// The built-in files, by their names with extensions. Answers with what never changes.
    Start {
        stock: Vec<(String, String)>,
    },
    Describe {
        question: Question,
    },
    Look {
        question: Question,
        trials: Option<u64>,
        simulates: bool,
        rolled: Vec<String>,
        width: f64,
    },
    RollAhead {
        question: Question,
        cells: Vec<usize>,
        trials: (u64, u64),
        share: (u64, u64),
    },
    Studies {
        question: Question,
        part: Part,
        width: f64,
    },
    Downloads {
        question: Question,
        part: Part,
        rolled: Vec<String>,
    },
    Trial {
        question: Question,
        cell: usize,
        condition: String,
        seed: u64,
    },
    ReadAnalysis {
        text: String,
    },
    EditAnalysis {
        text: String,
        edits: Vec<analysis_text::Edit>,
    },
    Import {
        name: String,
        base64: String,
    },
    Cells {
        name: String,
        text: String,
        position: usize,
    },
    Csv {
        rows: Vec<Vec<String>>,
        delimiter: char,
    },
    Zip {
        files: Vec<(String, String)>,
    },
}

/// Gives `{"answer": …}`, or `{"errors": […]}` as `oddsmith ask` does.
#[wasm_bindgen]
pub fn ask(call: &str) -> String {
    let call = serde_json::from_str(call)
        .map_err(|error| Error::input(format!("the page's call cannot be read: {error}")));
    match call.and_then(answer) {
        Ok(answer) => json!({"answer": answer}).to_string(),
        Err(error) => refusal(&FrontEnd::Workbench.advise(error)),
    }
}

fn answer(call: Call) -> Result<Json> {
    match call {
        Call::Start { stock } => {
            files::stock(stock);
            Ok(description::of_language())
        }
        Call::Describe { question } => description::of(&question),
        Call::Look { question, trials, simulates, rolled, width } => {
            results::look(&question, trials, simulates, &rolled, width)
        }
        Call::RollAhead { question, cells, trials, share } => {
            results::roll_ahead(&question, &cells, trials.0..trials.1, share)
        }
        Call::Studies { question, part, width } => results::studies(&question, part, width),
        Call::Downloads { question, part, rolled } => results::downloads(&question, part, &rolled),
        Call::Trial { question, cell, condition, seed } => {
            results::trial(&question, cell, &condition, seed)
        }
        Call::ReadAnalysis { text } => Ok(analysis_text::keys(&text)),
        Call::EditAnalysis { text, edits } => Ok(analysis_text::edited(&text, &edits).into()),
        Call::Import { name, base64 } => sheets::import(name, &base64).map(Json::from),
        Call::Cells { name, text, position } => sheets::cells(&name, text, position),
        Call::Csv { rows, delimiter } => Ok(sheets::csv(&rows, delimiter).into()),
        Call::Zip { files } => files::zipped(&files).map(Json::from),
    }
}
