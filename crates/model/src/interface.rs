//! A rule as it looks from outside: what goes in, and what comes out.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::literal::Literal;
use crate::note::Note;
use crate::number::Number;
use crate::parameter::{Domain, Parameter};
use crate::remark::Remark;
use crate::value::Kind;
use crate::words;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Interface {
    /// The built-in name or the path under which the rule was loaded.
    pub name: String,
    pub description: String,
    pub params: Vec<Parameter>,
    pub outputs: Vec<OutputInfo>,
    /// Each `require`, as its condition and its reason.
    pub requirements: Vec<(String, String)>,
    /// What was noticed in reading it. In a sweep's grid, also in the cases and the request.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Remark>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OutputInfo {
    pub name: String,
    pub doc: String,
    pub kind: Kind,
    /// The condition under which a trial records it.
    pub when: Option<String>,
    /// The parameters, by index, that can have a bearing on it.
    pub depends_on: Vec<usize>,
}

/// How a quantity is written: a chance in per cent, and any other number as it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Chance,
    Number,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MeasureInfo {
    /// A measure that was given no name is called by its formula.
    pub name: String,
    pub formula: String,
    pub unit: Unit,
    /// It is made of one `chance(...)`, and so cannot leave the range from 0 to 1.
    pub is_one_chance: bool,
    /// Each term that covers only some trials, with its condition.
    pub conditions: Vec<(String, String)>,
    /// The parameters, by index, that can have a bearing on it.
    pub depends_on: Vec<usize>,
}

impl Unit {
    /// What a value is multiplied by to be shown.
    pub fn scale(self) -> f64 {
        if self == Self::Chance { 100.0 } else { 1.0 }
    }

    /// A difference between chances is in percentage points.
    pub fn suffix(self, is_difference: bool) -> &'static str {
        match self {
            Self::Chance if is_difference => " pp",
            Self::Chance => "%",
            Self::Number => "",
        }
    }
}

impl Interface {
    pub fn notes(&self) -> Vec<Note> {
        self.remarks.iter().cloned().map(Note::Remark).collect()
    }

    pub fn parameter_infos(&self) -> Vec<ParameterInfo> {
        self.params.iter().map(ParameterInfo::of).collect()
    }

    pub fn param_index(&self, name: &str) -> Result<usize> {
        let names = self.params.iter().map(Parameter::name);
        let error = |error| words::position_of(name, names.clone()).ok_or(error);
        index_among(&self.name, "parameter", names.clone(), name).or_else(error)
    }

    pub fn output_index(&self, name: &str) -> Result<usize> {
        index_among(&self.name, "output", self.outputs.iter().map(|output| &*output.name), name)
    }
}

/// Where a name stands among those of a rule's parameters or outputs.
pub fn index_among<'a>(
    rule: &str,
    what: &str,
    names: impl Iterator<Item = &'a str> + Clone,
    name: &str,
) -> Result<usize> {
    names.clone().position(|known| known == name).ok_or_else(|| {
        Error::input(format!("`{rule}` has no {what} `{name}`"))
            .help(format!("it has no {what}s at all"))
            .suggest(name, names)
    })
}

/// A parameter, reading or assumption of a rule, as other programs are told of it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ParameterInfo {
    /// What the rule calls it.
    pub name: String,
    /// The `##` text above it.
    pub description: String,
    /// How it is declared: `param`, `reading` or `assume`.
    pub kind: &'static str,
    /// Its value unless it is given another. If that is a list, what follows holds for each item.
    pub default: Literal,
    /// The values that it takes, if they are labels, truths or listed numbers.
    pub choices: Option<Vec<Literal>>,
    /// The lowest and the highest value, if it takes a range of numbers.
    pub range: Option<(f64, f64)>,
    /// The distance between the values of that range, unless it takes all.
    pub step: Option<f64>,
}

impl ParameterInfo {
    fn of(param: &Parameter) -> Self {
        let (choices, range, step) = match (&param.domain, &param.kind) {
            (Domain::Range { low, high, step }, _) => {
                (None, Some((low.to_f64(), high.to_f64())), *step)
            }
            (Domain::List(values), _) => {
                (Some(values.iter().map(Literal::from).collect()), None, None)
            }
            (_, Kind::Label(labels)) => {
                (Some(labels.iter().map(|label| Literal::from(&**label)).collect()), None, None)
            }
            (_, kind) => {
                ((*kind == Kind::Truth).then(|| vec![false.into(), true.into()]), None, None)
            }
        };
        let (name, description, kind) =
            (param.name.clone(), param.doc.clone(), param.role.keyword());
        let (default, step) = (Literal::from(&param.default), step.map(Number::to_f64));
        Self { name, description, kind, default, choices, range, step }
    }
}
