//! The fair values of a table's column: the question and the answer.

use serde::{Deserialize, Serialize};

use super::tune::Reach;
use crate::design::Design;
use crate::estimate::Estimate;
use crate::literal::Literal;
use crate::number::Number;
use crate::table::{Column, Table};
use crate::value::Value;

/// A search for the values of one column that bring every choice's score nearest to 50%.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[cfg_attr(feature = "schemars", schemars(extend("required" = ["measure", "adjust"])))]
pub struct BalanceRequest {
    /// The name of its table and charts.
    pub name: Option<String>,
    /// Its heading in the report.
    pub title: Option<String>,
    /// Values in place of the sweep's, or beside them.
    #[serde(with = "crate::entries")]
    #[cfg_attr(feature = "schemars", schemars(with = "crate::entries::Schema<Literal>"))]
    pub at: Vec<(String, Literal)>,
    /// The first side's share, from 0 to 1, by name or formula.
    pub measure: Option<String>,
    /// The two parameters that are the sides. By default the two that have several values, in order.
    pub sides: Vec<String>,
    /// The column to change, such as `units.Cost`.
    pub adjust: Option<String>,
    /// Rows that keep their value.
    pub keep: Vec<Literal>,
    /// The new values are multiples of this. By default they have no more decimals than the old.
    pub step: Option<Literal>,
    /// The lowest and the highest value to try, such as `"1..100"`. By default up to four times the highest now.
    pub range: Option<String>,
    /// How near to 50% counts as fair. `"5%"` by default.
    pub within: Option<Literal>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct BalanceAnswer {
    /// It has the one measure.
    pub design: Design,
    /// As in `units.Cost`.
    pub column: String,
    /// Its values are written with `%`.
    pub in_per_cent: bool,
    pub step: Number,
    pub range: (Number, Number),
    pub within: f64,
    /// In the order of the sides' choices.
    pub prices: Vec<Price>,
    pub reach: Reach,
    /// Every combination of values was tried or ruled out.
    pub is_complete: bool,
    /// The most uneven first, each with the winner, the loser and the winner's score.
    pub lopsided: Vec<(String, String, Estimate)>,
    pub revised: RevisedFile,
}

/// One choice's value in the column.
#[derive(Debug, Serialize, Deserialize)]
pub struct Price {
    /// The parameter whose choice it is, or `both`.
    pub side: String,
    pub name: String,
    /// These and the scores are before, and then after.
    pub values: [Number; 2],
    pub scores: [Estimate; 2],
    /// The values around the new one that play just as it does. A row that was kept has none.
    pub alike: Option<(Number, Number)>,
}

/// A copy of the file that holds a table, with other values in it.
#[derive(Debug, Serialize, Deserialize)]
pub struct RevisedFile {
    /// How its name ends, as in `units.csv`.
    pub ending: String,
    pub text: String,
}

/// The name of a file that a study writes beside its tables.
pub fn file_name(study: &str, ending: &str) -> String {
    format!("{study}-{ending}")
}

impl BalanceAnswer {
    /// A value as the column would write it.
    pub fn spelt(&self, value: Number) -> String {
        let per_cent = value.times(Number::whole(100)).filter(|_| self.in_per_cent);
        per_cent.map_or_else(|| value.to_string(), |per_cent| format!("{per_cent}%"))
    }

    pub fn table(&self) -> Table {
        let all = || self.prices.iter();
        let numbers = |number: fn(&Price) -> Number| {
            Column::of_values(all().map(number).map(Value::Number).collect::<Vec<_>>().iter())
        };
        let intervals = || all().map(|it| it.scores[1].interval);
        Table::new(vec![
            ("name", Column::texts(all().map(|it| &*it.name))),
            ("before", numbers(|it| it.values[0])),
            ("after", numbers(|it| it.values[1])),
            ("score_before", Column::floats(all().map(|it| it.scores[0].value))),
            ("score_after", Column::floats(all().map(|it| it.scores[1].value))),
            ("ci_low", Column::floats(intervals().map(|ends| Some(ends?.0)))),
            ("ci_high", Column::floats(intervals().map(|ends| Some(ends?.1)))),
            ("alike_from", numbers(|it| it.alike.map_or(it.values[1], |ends| ends.0))),
            ("alike_to", numbers(|it| it.alike.map_or(it.values[1], |ends| ends.1))),
            ("side", Column::texts(all().map(|it| &*it.side))),
        ])
    }
}
