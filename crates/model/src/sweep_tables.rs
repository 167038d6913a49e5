//! The three tables of a sweep.

use std::borrow::Cow;
use std::sync::Arc;

use crate::distribution::Distribution;
use crate::fraction::Fraction;
use crate::results::{CellResults, SweepResults};
use crate::table::{Column, Table, spelt};
use crate::value::Kind;

/// A cell's index in the grid, and its results.
type Cell<'a> = (usize, Cow<'a, CellResults>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SweepTable {
    Probabilities,
    Summary,
    Measures,
}

impl SweepTable {
    /// Each with the name of its files.
    pub const ALL: [(&str, Self); 3] = [
        ("probabilities", Self::Probabilities),
        ("summary", Self::Summary),
        ("measures", Self::Measures),
    ];

    /// The cells that give it any rows.
    pub(crate) fn cells(self, results: &SweepResults) -> impl Iterator<Item = Cell<'_>> {
        let has_rows = match self {
            Self::Probabilities => true,
            Self::Summary => results.design.recorded().any(|output| output.kind == Kind::Number),
            Self::Measures => !results.design.measures.is_empty(),
        };
        let found = results.found().take_while(move |_| has_rows);
        found.filter(move |(_, cell)| {
            self != Self::Probabilities || cell.outputs.iter().any(|it| !it.outcomes.is_empty())
        })
    }

    /// What a cell counts towards the size of a piece, which is at least the rows that it gives.
    pub(crate) fn size_of(cell: &CellResults) -> usize {
        cell.measures.len() + cell.outputs.iter().map(|it| it.outcomes.len().max(1)).sum::<usize>()
    }
}

impl SweepResults {
    /// The rows of some cells.
    pub(crate) fn table(&self, table: SweepTable, cells: &[Cell<'_>]) -> Table {
        match table {
            SweepTable::Probabilities => self.probabilities_table(cells),
            SweepTable::Summary => self.summary_table(cells),
            SweepTable::Measures => self.measures_table(cells),
        }
    }

    /// Each cell's index with each of its outputs' names and distributions.
    fn distributions<'c>(&self, cells: &'c [Cell<'_>]) -> Vec<(usize, Arc<str>, &'c Distribution)> {
        let names: Vec<Arc<str>> =
            self.design.recorded().map(|output| (*output.name).into()).collect();
        let all = cells.iter().flat_map(|(index, cell)| {
            names
                .iter()
                .zip(&cell.outputs)
                .map(move |(name, output)| (*index, name.clone(), output))
        });
        all.collect()
    }

    fn probabilities_table(&self, found: &[Cell<'_>]) -> Table {
        let outputs = self.distributions(found).into_iter();
        let outputs: Vec<_> = outputs
            .map(|(cell, name, output)| (cell, name, output.viewed(self.settings.view)))
            .collect();
        let rows = outputs.iter().flat_map(|(cell, name, output)| {
            output.outcomes.iter().map(move |outcome| (*cell, name, output, outcome))
        });
        let rows = rows.collect::<Vec<_>>();
        let chances = rows.iter().map(|(.., output, outcome)| output.chance(outcome));
        let ([probability, low, high, exact], [least, most]) =
            Column::of_estimates("probability", chances);
        let counts = rows.iter().map(|(.., output, outcome)| output.trials.map(|_| outcome.count));
        let fractions = rows.iter().map(|(.., output, outcome)| output.fraction(outcome));
        let columns = vec![
            ("output", Column::texts(rows.iter().map(|(_, name, ..)| Arc::clone(name)))),
            ("value", Column::texts(rows.iter().map(|(.., outcome)| spelt(&outcome.value)))),
            probability,
            low,
            high,
            ("count", Column::wholes(counts)),
            ("trials", Column::wholes(rows.iter().map(|(_, _, output, _)| output.trials))),
            exact,
            ("fraction", fraction_column(fractions)),
            least,
            most,
        ];
        let cells: Vec<usize> = rows.iter().map(|(cell, ..)| *cell).collect();
        Table::of_cells(&self.design.grid, &cells, columns)
    }

    fn summary_table(&self, found: &[Cell<'_>]) -> Table {
        let rows = self.distributions(found).into_iter();
        let rows =
            rows.filter_map(|(cell, name, output)| Some((cell, (name, output.summary.as_ref()?))));
        let (cells, (names, summaries)): (Vec<_>, (Vec<_>, Vec<_>)) = rows.unzip();
        let mut columns = vec![("output", Column::texts(names.into_iter()))];
        let (means, bounds) = Column::of_estimates("mean", summaries.iter().map(|it| it.mean));
        columns.extend(means);
        columns.push(("sd", Column::floats(summaries.iter().map(|summary| summary.deviation))));
        for (index, name) in
            ["min", "p05", "p25", "median", "p75", "p95", "max"].into_iter().enumerate()
        {
            columns.push((
                name,
                Column::floats(summaries.iter().map(|summary| summary.spread[index])),
            ));
        }
        columns.extend(bounds);
        columns.push(("fraction", fraction_column(summaries.iter().map(|it| it.fraction.clone()))));
        Table::of_cells(&self.design.grid, &cells, columns)
    }

    fn measures_table(&self, found: &[Cell<'_>]) -> Table {
        let names: Vec<Arc<str>> =
            self.design.measures.iter().map(|measure| (*measure.name).into()).collect();
        let cells: Vec<usize> =
            found.iter().flat_map(|(index, _)| names.iter().map(move |_| *index)).collect();
        let mut columns =
            vec![("measure", Column::texts(names.iter().cycle().take(cells.len()).cloned()))];
        let estimates = found.iter().flat_map(|(_, cell)| cell.measures.iter().copied());
        let (estimates, bounds) = Column::of_estimates("estimate", estimates);
        columns.extend(estimates.into_iter().chain(bounds));
        let fractions = found.iter().flat_map(|(_, cell)| cell.fractions.iter().cloned());
        columns.push(("fraction", fraction_column(fractions)));
        Table::of_cells(&self.design.grid, &cells, columns)
    }
}

fn fraction_column(fractions: impl Iterator<Item = Option<Fraction>>) -> Column {
    Column::Text(fractions.map(|fraction| Some(fraction?.to_string().into())).collect())
}
