//! Parameters and the values they accept.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::number::Number;
use crate::value::{Kind, Value};
use crate::{limits, words};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub doc: String,
    pub role: Role,
    pub default: Value,
    /// The kind of its value or, if that is a list, of each item.
    pub kind: Kind,
    /// What its value, or each item, may be.
    pub domain: Domain,
    /// Its default is written with `%`.
    pub in_per_cent: bool,
}

/// Where a parameter's value comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The game's text gives it.
    Param,
    /// It chooses between readings of the text.
    Reading,
    /// The text lacks it, so it was invented.
    Assumption,
}

impl Role {
    /// The word that declares it in a rule.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Param => "param",
            Self::Reading => "reading",
            Self::Assumption => "assume",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Domain {
    /// Any value of the parameter's kind.
    Open,
    /// Without a step, every number between the ends.
    Range {
        low: Number,
        high: Number,
        step: Option<Number>,
    },
    List(Vec<Value>),
}

impl Domain {
    pub fn contains(&self, value: &Value) -> bool {
        match self {
            Self::Open => true,
            Self::List(values) => values.contains(value),
            Self::Range { low, high, step } => value.as_number().is_some_and(|number| {
                let on_step = |step| {
                    number.minus(*low).and_then(|above| above.modulo(step)) == Some(Number::ZERO)
                };
                (*low..=*high).contains(&number) && step.is_none_or(on_step)
            }),
        }
    }
}

impl Parameter {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is a cell of a table, such as `units.Knight.Cost`, and declared nowhere.
    pub fn is_table_cell(&self) -> bool {
        self.name.contains('.')
    }

    pub fn is_list(&self) -> bool {
        matches!(self.default, Value::List(_))
    }

    /// Whether it holds one number, and not a list of them.
    pub fn is_number(&self) -> bool {
        matches!(self.default, Value::Number(_))
    }

    /// Whether two declarations can be one parameter.
    pub fn is_declared_like(&self, other: &Self) -> bool {
        (self.role, &self.default, &self.domain) == (other.role, &other.default, &other.domain)
    }

    /// The distance between neighbouring values when none is given.
    pub fn step(&self) -> Number {
        match self.domain {
            Domain::Range { step: Some(step), .. } => step,
            _ => Number::ONE,
        }
    }

    /// A value as the rule would write it.
    pub fn spelt(&self, value: &Value) -> String {
        let per_cent = value
            .as_number()
            .filter(|_| self.in_per_cent)
            .and_then(|number| number.times(Number::whole(100)));
        per_cent.map_or_else(|| value.to_string(), |per_cent| format!("{per_cent}%"))
    }

    /// The values it takes, in words.
    pub fn accepted(&self) -> String {
        let spelt = |number: &Number| self.spelt(&Value::Number(*number));
        let single = match (&self.domain, &self.kind) {
            (Domain::Range { low, high, step: None }, _) => {
                format!("any number from {} to {}", spelt(low), spelt(high))
            }
            (Domain::Range { low, high, step: Some(Number::ONE) }, _)
                if low.to_whole().is_some() =>
            {
                format!("whole numbers from {low} to {high}")
            }
            (Domain::Range { low, high, step: Some(step) }, _) => {
                format!("{} to {} in steps of {}", spelt(low), spelt(high), spelt(step))
            }
            (Domain::List(values), _) => {
                words::quoted_list(&values.iter().map(Value::to_string).collect::<Vec<_>>())
            }
            (Domain::Open, Kind::Number | Kind::List(_)) => "any number".into(),
            (Domain::Open, Kind::Truth) => "`true` or `false`".into(),
            (Domain::Open, Kind::Label(labels)) => words::quoted_list(labels),
        };
        if self.is_list() { format!("a list of {single}") } else { single }
    }

    /// Reads one value as it is typed on the command line, and holds it to the domain.
    pub fn parse(&self, text: &str) -> Result<Value> {
        if !self.is_list() {
            return self.parse_item(text);
        }
        let inside = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let inside = inside.ok_or_else(|| {
            self.refusal(text).help(format!("write a list in brackets, such as `{}`", self.default))
        })?;
        self.list_of(inside.split_terminator(',').map(|item| self.parse_item(item)))
    }

    /// The value of a parameter that takes lists.
    pub fn list_of(&self, items: impl Iterator<Item = Result<Value>>) -> Result<Value> {
        let items: Vec<Value> = items.collect::<Result<_>>()?;
        if items.len() > limits::LIST_LENGTH {
            let most = limits::LIST_LENGTH;
            return Err(Error::input(format!(
                "`{}` cannot hold more than {most} items",
                self.name
            )));
        }
        Ok(Value::List(items.into()))
    }

    /// Holds a value from elsewhere to the domain.
    pub fn admit(&self, value: &Value) -> Result<Value> {
        match (value, self.is_list()) {
            (Value::List(items), true) => {
                self.list_of(items.iter().map(|item| self.admit_item(item)))
            }
            (Value::List(_), false) | (_, true) => Err(self.refusal(&value.to_string())),
            (_, false) => self.admit_item(value),
        }
    }

    pub fn admit_item(&self, value: &Value) -> Result<Value> {
        match (&self.kind, value) {
            (Kind::Number, Value::Number(_)) | (Kind::Truth, Value::Truth(_))
                if self.domain.contains(value) =>
            {
                Ok(value.clone())
            }
            // A label may look like a number or a truth, and is then chosen by one.
            (Kind::Label(labels), _) => self.label(&value.to_string(), labels),
            _ => Err(self.refusal(&value.to_string())),
        }
    }

    fn label(&self, text: &str, labels: &[Arc<str>]) -> Result<Value> {
        let label = labels.iter().find(|label| ***label == *text).cloned();
        label.map(Value::Label).ok_or_else(|| self.refusal(text).suggest(text, labels))
    }

    /// Reads one number, truth or label, whether or not the parameter takes lists of them.
    pub fn parse_item(&self, text: &str) -> Result<Value> {
        let text = text.trim();
        let value = match &self.kind {
            Kind::Number | Kind::List(_) => Number::parse_fraction(text).map(Value::Number),
            Kind::Truth => text.parse().ok().map(Value::Truth),
            Kind::Label(labels) => return self.label(text.trim_matches('"'), labels),
        };
        value.filter(|value| self.domain.contains(value)).ok_or_else(|| self.refusal(text))
    }

    pub fn refusal(&self, text: &str) -> Error {
        Error::input(format!("`{}` cannot be `{text}`", self.name()))
            .help(format!("it takes {}", self.accepted()))
    }
}
