//! Parameters and the values they accept.

use super::{Kind, Role};
use crate::base::{Error, Number, Result, Span, Value, limits, words};

#[derive(Debug, Clone)]
pub struct Param {
    pub span: Span,
    pub doc: String,
    pub role: Role,
    pub default: Value,
    /// Of the value, or of each item if it is a list.
    pub kind: Kind,
    /// Likewise.
    pub domain: Domain,
    /// Its default is written with `%`.
    pub in_per_cent: bool,
}

#[derive(Debug, Clone, PartialEq)]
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

impl Param {
    pub fn name(&self) -> &str {
        self.span.text()
    }

    pub fn is_list(&self) -> bool {
        matches!(self.default, Value::List(_))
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
            (Domain::Open, Kind::Number) => "any number".into(),
            (Domain::Open, Kind::Truth) => "`true` or `false`".into(),
            (Domain::Open, Kind::Label(labels)) => words::quoted_list(labels),
        };
        if self.is_list() { format!("a list of {single}") } else { single }
    }

    /// Reads one value as it is typed on the command line, and holds it to the domain.
    pub fn parse(&self, text: &str) -> Result<Value> {
        if !self.is_list() {
            return self.parse_single(text);
        }
        let inside = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let inside = inside.ok_or_else(|| {
            self.refusal(text).help(format!("write a list in brackets, such as `{}`", self.default))
        })?;
        let items: Vec<&str> = inside.split_terminator(',').collect();
        if items.len() > limits::LIST_LENGTH {
            return Err(Error::input(format!(
                "`{}` cannot hold more than {} items",
                self.name(),
                limits::LIST_LENGTH
            )));
        }
        items
            .into_iter()
            .map(|item| self.parse_single(item))
            .collect::<Result<_>>()
            .map(Value::List)
    }

    fn parse_single(&self, text: &str) -> Result<Value> {
        let text = text.trim();
        let value = match &self.kind {
            Kind::Number => {
                let fraction = || {
                    text.split_once('/')
                        .and_then(|(a, b)| Number::parse(a)?.over(Number::parse(b)?))
                };
                Number::parse(text).or_else(fraction).map(Value::Number)
            }
            Kind::Truth => text.parse().ok().map(Value::Truth),
            Kind::Label(labels) => {
                let text = text.trim_matches('"');
                let label = labels.iter().find(|label| ***label == *text);
                Some(Value::Label(
                    label.ok_or_else(|| self.refusal(text).suggest(text, labels))?.clone(),
                ))
            }
        };
        value.filter(|value| self.domain.contains(value)).ok_or_else(|| self.refusal(text))
    }

    pub fn refusal(&self, text: &str) -> Error {
        Error::input(format!("`{}` cannot be `{text}`", self.name()))
            .help(format!("it takes {}", self.accepted()))
    }
}
