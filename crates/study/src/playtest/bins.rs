//! An output's values in the rows that are counted. They go by the rule alone, never by the log.

use std::collections::BTreeMap;

use oddsmith_model::{Kind, Value};

/// Up to so many values each have a bin. Of more, neighbours are joined until each has a 40th.
const MOST_SINGLE_VALUES: usize = 24;
const LEAST_SHARE: f64 = 1.0 / 40.0;

pub struct Bins {
    /// The first and the last value of each. Numbers and lists rise.
    runs: Vec<[Value; 2]>,
    are_labels: bool,
}

impl Bins {
    /// `expected` is the count of each value that the rule was found to give.
    pub fn new(kind: &Kind, expected: &BTreeMap<Value, f64>) -> Self {
        let alone = |value: Value| [value.clone(), value];
        let runs = match kind {
            Kind::Label(labels) => labels.iter().cloned().map(Value::Label).map(alone).collect(),
            Kind::Truth => [false, true].map(Value::Truth).map(alone).into(),
            _ if expected.len() <= MOST_SINGLE_VALUES => {
                expected.keys().cloned().map(alone).collect()
            }
            _ => joined(expected),
        };
        Self { runs, are_labels: matches!(kind, Kind::Label(_)) }
    }

    pub fn count(&self) -> usize {
        self.runs.len()
    }

    /// A number that is in none goes to the next.
    pub fn of(&self, value: &Value) -> usize {
        match self.are_labels {
            true => self.runs.iter().position(|[label, _]| label == value).unwrap_or(0),
            false => self.runs.partition_point(|[_, last]| last < value).min(self.runs.len() - 1),
        }
    }

    pub fn name(&self, bin: usize) -> String {
        match &self.runs[bin] {
            [first, last] if first == last => first.to_string(),
            [first @ Value::Number(_), _] if bin + 1 == self.runs.len() => {
                format!("{first} or more")
            }
            [_, last @ Value::Number(_)] if bin == 0 => format!("{last} or less"),
            [first, last] => format!("{first} to {last}"),
        }
    }
}

fn joined(expected: &BTreeMap<Value, f64>) -> Vec<[Value; 2]> {
    // A hair less, so that equal shares such as those of a d40 are not joined for rounding.
    let least = expected.values().sum::<f64>() * LEAST_SHARE * (1.0 - 1e-9);
    let (mut runs, mut held) = (Vec::<[Value; 2]>::new(), f64::INFINITY);
    for (value, count) in expected {
        match runs.last_mut() {
            Some([_, last]) if held < least => (*last, held) = (value.clone(), held + count),
            _ => {
                runs.push([value.clone(), value.clone()]);
                held = *count;
            }
        }
    }
    runs
}
