//! What a change does: the question and the answer.

use serde::{Deserialize, Serialize};

use super::difference::{self, Difference};
use crate::design::Design;
use crate::distribution::Distribution;
use crate::interface::OutputInfo;
use crate::literal::Literal;
use crate::table::{Column, Table};

/// What a change of parameters, or another version of the rule, does in each cell.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CompareRequest {
    /// The name of its table and charts.
    pub name: Option<String>,
    /// Its heading in the report.
    pub title: Option<String>,
    /// Values in place of the sweep's, or beside them.
    #[serde(with = "crate::entries")]
    #[cfg_attr(feature = "schemars", schemars(with = "crate::entries::Schema<Literal>"))]
    pub at: Vec<(String, Literal)>,
    /// The measures to compare, by name or formula. By default the request's, or else every outcome and mean.
    pub measure: Vec<String>,
    /// Outputs whose outcomes or means are compared too.
    pub output: Vec<String>,
    /// Changes that are made together: `improved=true`, `bonus+=1` or `bonus-=1`.
    pub change: Vec<String>,
    /// Another rule, as the side after the change.
    pub against: Option<String>,
    /// What to call the side before the change, such as `"Old rule"`.
    pub before: Option<String>,
    /// What to call the side after it.
    pub after: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CompareAnswer {
    /// The side before the change, with the measures that were compared.
    pub design: Design,
    /// The other rule's name, if there is one, and each change as it was written.
    pub changes: Vec<String>,
    /// What the sides before and after are called, if they were given names.
    pub names: [Option<String>; 2],
    pub rows: Vec<ComparisonRow>,
    /// In a lone cell, each number that was compared, with its distribution before and after.
    pub distributions: Vec<(OutputInfo, [Distribution; 2])>,
}

/// One measure in one cell.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ComparisonRow {
    /// The cell before the change, as in `roman_lh=3 territory=border`.
    pub settings: String,
    /// The measure's name.
    pub measure: String,
    /// Its values.
    pub found: Difference,
    #[doc(hidden)]
    pub cell: usize,
}

impl CompareAnswer {
    pub fn table(&self) -> Table {
        let mut columns =
            vec![("measure", Column::texts(self.rows.iter().map(|row| &*row.measure)))];
        let (differences, bounds) = difference::columns(self.rows.iter().map(|row| &row.found));
        columns.extend(differences.into_iter().chain(bounds));
        let cells: Vec<usize> = self.rows.iter().map(|row| row.cell).collect();
        Table::of_cells(&self.design.grid, &cells, columns)
    }
}
