//! Which parameters move a measure: the question and the answer.

use serde::{Deserialize, Serialize};

use super::difference::{self, Difference};
use crate::design::Design;
use crate::estimate::Estimate;
use crate::literal::Literal;
use crate::parameter::Role;
use crate::table::{Column, Table};
use crate::value::Value;

/// What a step in each parameter does to a measure, and each swept parameter's share of its variance.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[cfg_attr(feature = "schemars", schemars(extend("required" = ["measure"])))]
pub struct SensitivityRequest {
    /// The name of its table and charts.
    pub name: Option<String>,
    /// Its heading in the report.
    pub title: Option<String>,
    /// Values in place of the sweep's, or beside them.
    #[serde(with = "crate::entries")]
    #[cfg_attr(feature = "schemars", schemars(with = "crate::entries::Schema<Literal>"))]
    pub at: Vec<(String, Literal)>,
    /// The measure to study, by name or formula.
    pub measure: Option<String>,
    /// A parameter in whose steps each effect is also expressed.
    pub unit: Option<String>,
    /// What to try: parameters, or a table's numbers, as in `units` and `units.Armour`. By default, all parameters.
    pub knobs: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SensitivityAnswer {
    /// It has the one measure.
    pub design: Design,
    pub unit: Option<String>,
    /// The cell that the steps start from, and the measure there.
    pub cell: usize,
    pub baseline: Estimate,
    /// Those of one parameter stand together, and the parameter with the widest swing is first.
    pub effects: Vec<StepEffect>,
    pub indices: Vec<SobolIndex>,
}

/// What one other value of one parameter does.
#[derive(Debug, Serialize, Deserialize)]
pub struct StepEffect {
    pub parameter: String,
    pub role: Role,
    pub from: Value,
    pub to: Value,
    pub found: Difference,
    pub worth: Option<Worth>,
    pub widest: Option<Widest>,
}

/// The change in the unit parameter that would move the measure as far.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Worth {
    /// In the parameter's own numbers, and negative for a decrease.
    pub amount: f64,
    /// No value of the unit does as much, so this carries its rate further than it goes.
    pub extrapolated: bool,
}

/// The cell of a sweep in which a change was found to do most.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Widest {
    /// As in `roman_lh=3 territory=border`.
    pub settings: String,
    /// The measure there, without and with the change.
    pub found: Difference,
}

/// How much of a measure's variance over a sweep's cells is due to one parameter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SobolIndex {
    /// The parameter's name.
    pub parameter: String,
    /// The share that it accounts for alone.
    pub first_order: f64,
    /// The share that it has any part in, alone or with others.
    pub total: f64,
}

#[doc(hidden)]
impl Worth {
    pub fn new(amount: f64, extrapolated: bool) -> Self {
        Self { amount, extrapolated }
    }
}

#[doc(hidden)]
impl Widest {
    pub fn new(settings: String, found: Difference) -> Self {
        Self { settings, found }
    }
}

#[doc(hidden)]
impl SobolIndex {
    pub fn new(parameter: String, first_order: f64, total: f64) -> Self {
        Self { parameter, first_order, total }
    }
}

impl SensitivityAnswer {
    pub fn steps_table(&self) -> Table {
        let effects = || self.effects.iter();
        let mut columns = vec![
            ("kind", Column::texts(effects().map(|effect| effect.role.keyword()))),
            ("parameter", Column::texts(effects().map(|effect| &*effect.parameter))),
            ("from", Column::texts(effects().map(|effect| effect.from.to_string()))),
            ("to", Column::texts(effects().map(|effect| effect.to.to_string()))),
        ];
        let (differences, bounds) = difference::columns(effects().map(|effect| &effect.found));
        columns.extend(differences);
        let worths = || effects().map(|effect| effect.worth);
        let extrapolated = worths().map(|worth| worth.is_some_and(|worth| worth.extrapolated));
        let widest = || effects().map(|effect| effect.widest.as_ref());
        let places = widest().map(|widest| Some(widest?.settings.as_str().into()));
        columns.extend([
            ("worth", Column::floats(worths().map(|worth| Some(worth?.amount)))),
            ("extrapolated", Column::Truth(extrapolated.collect())),
            ("widest", Column::floats(widest().map(|widest| widest?.found.difference.value))),
            ("widest_at", Column::Text(places.collect())),
        ]);
        columns.extend(bounds);
        Table::new(columns)
    }

    pub fn sobol_table(&self) -> Table {
        let indices = || self.indices.iter();
        Table::new(vec![
            ("parameter", Column::texts(indices().map(|index| &*index.parameter))),
            ("first_order", Column::floats(indices().map(|index| Some(index.first_order)))),
            ("total", Column::floats(indices().map(|index| Some(index.total)))),
        ])
    }
}
