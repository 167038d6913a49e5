//! The three tables of a sweep.

use std::sync::Arc;

use crate::distribution::Distribution;
use crate::fraction::Fraction;
use crate::results::SweepResults;
use crate::table::{Column, Table, spelt};

impl SweepResults {
    /// Each cell's index with each of its outputs' names and distributions.
    fn distributions(&self) -> Vec<(usize, Arc<str>, &Distribution)> {
        let names: Vec<Arc<str>> =
            self.design.recorded().map(|output| (*output.name).into()).collect();
        let all = self.found().flat_map(|(index, cell)| {
            names.iter().zip(&cell.outputs).map(move |(name, output)| (index, name.clone(), output))
        });
        all.collect()
    }

    pub fn probabilities_table(&self) -> Table {
        let outputs = self.distributions().into_iter();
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

    pub fn summary_table(&self) -> Table {
        let rows = self.distributions().into_iter();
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

    pub fn measures_table(&self) -> Table {
        let names: Vec<Arc<str>> =
            self.design.measures.iter().map(|measure| (*measure.name).into()).collect();
        let cells: Vec<usize> =
            self.found().flat_map(|(index, _)| names.iter().map(move |_| index)).collect();
        let mut columns =
            vec![("measure", Column::texts(names.iter().cycle().take(cells.len()).cloned()))];
        let estimates = self.found().flat_map(|(_, cell)| cell.measures.iter().copied());
        let (estimates, bounds) = Column::of_estimates("estimate", estimates);
        columns.extend(estimates.into_iter().chain(bounds));
        let fractions = self.found().flat_map(|(_, cell)| cell.fractions.iter().cloned());
        columns.push(("fraction", fraction_column(fractions)));
        Table::of_cells(&self.design.grid, &cells, columns)
    }
}

fn fraction_column(fractions: impl Iterator<Item = Option<Fraction>>) -> Column {
    Column::Text(fractions.map(|fraction| Some(fraction?.to_string().into())).collect())
}
