//! Best play: the question, and the best option in each situation.

use serde::{Deserialize, Serialize};

use crate::design::Design;
use crate::estimate::Estimate;
use crate::literal::Literal;
use crate::play::Chooser;
use crate::table::{Column, Table, spelt};
use crate::value::Value;

/// The best option in every situation of a rule with choices.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PolicyRequest {
    /// The name of its files.
    pub name: Option<String>,
    /// Its heading in the report.
    pub title: Option<String>,
    /// Values in place of the sweep's, or beside them.
    #[serde(with = "crate::entries")]
    #[cfg_attr(feature = "schemars", schemars(with = "crate::entries::Schema<Literal>"))]
    pub at: Vec<(String, Literal)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PolicyAnswer {
    /// Its one measure is the mean of the aim.
    pub design: Design,
    /// The name of the output that is played for.
    pub aim: String,
    pub maximises: bool,
    /// There is at least one.
    pub cells: Vec<CellPolicy>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CellPolicy {
    pub cell: usize,
    pub policy: Policy,
    /// The aim's mean as the engines find it when they follow the policy.
    pub followed: Estimate,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Policy {
    /// The aim's mean with best play, and a bound on its error.
    pub value: f64,
    pub error: f64,
    /// The game has more situations, which no play gets to often enough to matter.
    pub is_cut_off: bool,
    pub choices: Vec<ChoicePolicy>,
}

/// One `choose`, with a row for each situation, in the order of the variables' values.
#[derive(Debug, Serialize, Deserialize)]
pub struct ChoicePolicy {
    pub name: String,
    pub place: String,
    pub by: Chooser,
    pub variables: Vec<CodedColumn>,
    pub best: CodedColumn,
    /// What the best option gains over the next best, if there is another.
    pub margins: Vec<Option<f64>>,
    /// The mean number of times that a trial is in the situation, unless that took too long to find.
    pub visits: Vec<Option<f64>>,
}

/// Lists and records are spelt out, as labels.
#[derive(Debug, Serialize, Deserialize)]
pub struct CodedColumn {
    pub name: String,
    /// In rising order.
    pub values: Vec<Value>,
    /// Each row's place among them.
    pub rows: Vec<u32>,
}

impl CodedColumn {
    pub fn value(&self, row: usize) -> &Value {
        &self.values[self.rows[row] as usize]
    }

    pub fn is_numeric(&self) -> bool {
        self.values.iter().all(|value| matches!(value, Value::Number(_)))
    }
}

impl ChoicePolicy {
    pub fn situations(&self) -> usize {
        self.margins.len()
    }
}

impl PolicyAnswer {
    /// A row for each situation of each choice in each cell. A variable is empty where it does not matter.
    pub fn table(&self) -> Table {
        let of_cells = self
            .cells
            .iter()
            .flat_map(|it| it.policy.choices.iter().map(|choice| (it.cell, choice)));
        let (cells, choices): (Vec<usize>, Vec<&ChoicePolicy>) = of_cells.unzip();
        let repeated = |(cell, choice): (&usize, &&ChoicePolicy)| {
            std::iter::repeat_n(*cell, choice.situations())
        };
        let cells: Vec<usize> = cells.iter().zip(&choices).flat_map(repeated).collect();
        let names = choices.iter().flat_map(|it| {
            std::iter::repeat_n(spelt(&Value::Label(it.name.as_str().into())), it.situations())
        });
        let fixed = vec![
            ("choice", Column::texts(names)),
            ("best", joined(&choices, |choice| Some(&choice.best))),
            ("margin", Column::floats(choices.iter().flat_map(|it| it.margins.iter().copied()))),
            ("visits", Column::floats(choices.iter().flat_map(|it| it.visits.iter().copied()))),
        ];
        let mut table = Table::of_cells(&self.design.grid, &cells, fixed);
        let mut variables: Vec<&str> = Vec::new();
        for variable in choices.iter().flat_map(|choice| &choice.variables) {
            if !variables.contains(&&*variable.name) {
                variables.push(&variable.name);
            }
        }
        for variable in variables {
            let mut name = variable.to_owned();
            while table.column_names().any(|taken| taken == name) {
                name.push('_');
            }
            let column =
                joined(&choices, |choice| choice.variables.iter().find(|it| it.name == variable));
            table.columns.insert(table.columns.len() - 3, (name, column));
        }
        table
    }
}

/// One column of all the choices, in the plainest type that holds it.
fn joined<'a>(
    choices: &[&'a ChoicePolicy],
    own: impl Fn(&'a ChoicePolicy) -> Option<&'a CodedColumn>,
) -> Column {
    fn rows<T: Clone>(
        parts: &[(usize, Option<&CodedColumn>)],
        read: impl Fn(&Value) -> Option<T>,
    ) -> Vec<Option<T>> {
        let mut all = Vec::new();
        for (count, column) in parts {
            let values: Vec<_> = column.iter().flat_map(|it| &it.values).map(&read).collect();
            all.extend((0..*count).map(|row| values[column.as_ref()?.rows[row] as usize].clone()));
        }
        all
    }
    let parts: Vec<_> = choices.iter().map(|choice| (choice.situations(), own(choice))).collect();
    let all_are = |is_kind: fn(&Value) -> bool| {
        parts.iter().flat_map(|(_, it)| it).flat_map(|it| &it.values).all(is_kind)
    };
    if all_are(|value| matches!(value, Value::Number(number) if number.to_whole().is_some())) {
        Column::Whole(rows(&parts, |value| value.as_number()?.to_whole()))
    } else if all_are(|value| matches!(value, Value::Number(_))) {
        Column::Float(rows(&parts, |value| Some(value.as_number()?.to_f64())))
    } else if all_are(|value| matches!(value, Value::Truth(_)))
        && parts.iter().all(|(_, it)| it.is_some())
    {
        Column::Truth(
            rows(&parts, |value| Some(*value == Value::Truth(true)))
                .into_iter()
                .flatten()
                .collect(),
        )
    } else {
        Column::Text(rows(&parts, |value| Some(spelt(value))))
    }
}
