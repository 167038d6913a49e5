//! A comparison.

use super::columns::{difference_columns, texts};
use super::plots::{bar, chart_of, one_panel, point, quantity};
use super::{Answer, Heading, basis, wording};
use crate::base::words::{counted, thousands};
use crate::chart::{self, Panel, Plot};
use crate::figure::Section;
use crate::figure::captions;
use crate::rule::Measure;
use crate::study::{Compare, Comparison, ComparisonRow};
use crate::sweep::{Dimension, Options};
use crate::table::Table;
use crate::terminal::TextTable;

/// With more cells than this, bars give way to lines or a heatmap.
const MOST_BARS: usize = 16;

pub fn compare(
    study: &Compare,
    found: &Comparison,
    options: &Options,
    heading: &Heading,
) -> Answer {
    let (sweep, rows) = (&found.sweep, &found.rows);
    let against = study.against.iter().map(|rule| rule.name().to_owned());
    let change = against.chain(study.changes.iter().cloned()).collect::<Vec<_>>().join(", ");
    let title = heading.title.clone().unwrap_or_else(|| format!("What changes with {change}"));
    let basis = basis(sweep, options, found.trials);

    let text = TextTable::of_cells(&sweep.grid).left("measure").right("before").right("after");
    let mut text = text.right("difference").left("").left("");
    for (row, measure) in measured_rows(found) {
        let values =
            [&row.found.before, &row.found.after].map(|side| wording::value(measure, side));
        let start = wording::cell_values(&sweep.grid, row.cell).chain([row.measure.clone()]);
        let change = wording::change(measure, &row.found);
        text.add(start.chain(values).chain(change).chain([wording::remark(&row.found)]));
    }
    let mut columns = vec![("measure", texts(rows.iter().map(|row| &row.measure)))];
    columns.extend(difference_columns(rows.iter().map(|row| &row.found)));
    let cells: Vec<usize> = rows.iter().map(|row| row.cell).collect();
    let subtitle = wording::with_held(&format!("After minus before: {change}"), &sweep.grid);
    let section = Section {
        name: heading.name.clone(),
        findings: findings(found),
        table: Table::of_cells(&sweep.grid, &cells, columns),
        charts: plots(found)
            .into_iter()
            .map(|plot| chart_of(&title, subtitle.clone(), &basis, plot))
            .collect(),
        title,
    };
    Answer {
        sections: vec![section],
        text: text.to_string(),
        notes: [basis, found.notes.clone()].concat(),
    }
}

fn measured_rows(found: &Comparison) -> impl Iterator<Item = (&ComparisonRow, &Measure)> + Clone {
    found.rows.iter().zip(found.sweep.measures.iter().cycle())
}

fn findings(found: &Comparison) -> Vec<String> {
    let rows = &found.rows;
    if rows.iter().all(|row| wording::is_nothing(&row.found)) {
        return vec!["The change makes no difference at all.".into()];
    }

    let mut findings = Vec::new();
    // Chances and means cannot be ranked against each other.
    for (is_chance, kind) in [(true, "chance"), (false, "number")] {
        let clear = measured_rows(found).filter(|(row, measure)| {
            measure.is_chance() == is_chance && wording::is_clear(&row.found)
        });
        let Some((row, measure)) =
            clear.min_by(|a, b| b.0.found.size().total_cmp(&a.0.found.size()))
        else {
            continue;
        };
        let place =
            if row.settings.is_empty() { String::new() } else { format!(" at {}", row.settings) };
        let change = wording::change_phrase(measure, &row.found);
        findings.push(match rows.len() {
            1 => format!("`{}` changes by {change}{place}.", row.measure),
            _ => {
                format!("The largest change in a {kind} is {change}, in `{}`{place}.", row.measure)
            }
        });
    }
    let noisy = rows.iter().filter(|row| row.found.is_within_noise()).count();
    let share = match (noisy, rows.len()) {
        (0, _) => return findings,
        (_, 1) => "The difference is".into(),
        (1, all) => format!("1 of {} is", counted(all, "difference")),
        (noisy, all) => format!("{} of {} are", thousands(noisy), counted(all, "difference")),
    };
    findings.push(format!(
        "{share} within the noise: these trials cannot tell before from after there."
    ));
    findings
}

fn plots(found: &Comparison) -> Vec<Plot> {
    let (grid, measures) = (&found.sweep.grid, &found.sweep.measures);
    let varied: Vec<usize> = (0..grid.dimensions.len())
        .filter(|dimension| grid.dimensions[*dimension].values.len() > 1)
        .collect();
    if varied.is_empty() {
        let of_kind = |(is_chance, name): (bool, &str)| {
            let rows = measured_rows(found).filter(|(_, measure)| measure.is_chance() == is_chance);
            let measure = chart::Measure { name: name.into(), ..quantity(rows.clone().next()?.1) };
            let bars = rows.map(|(row, _)| bar(row.measure.clone(), &row.found)).collect();
            Some(Plot::Difference(chart::Difference { measure, panels: one_panel(bars) }))
        };
        return [(true, "Change in chance"), (false, "Change")]
            .into_iter()
            .filter_map(of_kind)
            .collect();
    }
    let plot = |(position, measure): (usize, &Measure)| {
        let rows = found.rows.iter().skip(position).step_by(measures.len());
        let measure =
            chart::Measure { name: format!("Change in {}", measure.name), ..quantity(measure) };
        if grid.len() <= MOST_BARS {
            let bars =
                rows.map(|row| bar(wording::cell_label(grid, row.cell), &row.found)).collect();
            return Plot::Difference(chart::Difference { measure, panels: one_panel(bars) });
        }
        let [x, y] = [0, varied.len().min(2) - 1].map(|axis| &grid.dimensions[varied[axis]]);
        let axis = |along: &Dimension| {
            captions::axis_of(captions::dimension_title(grid, along), &along.values)
        };
        if varied.len() == 1 {
            let mut values = vec![None; grid.len()];
            rows.for_each(|row| values[row.cell] = point(&row.found.difference));
            let panels = one_panel(vec![chart::Series { name: String::new(), values }]);
            return Plot::Lines(chart::Lines {
                x: axis(x),
                measure,
                legend_title: String::new(),
                panels,
            });
        }
        // The later dimensions vary fastest, so a cell's panel is its remainder.
        let count = grid.len() / (x.values.len() * y.values.len());
        let panel = |cell: usize| {
            let coordinates = grid.coordinates(cell);
            let settings = varied[2..].iter().map(|dimension| {
                let Dimension { name, values, .. } = &grid.dimensions[*dimension];
                format!("{name} = {}", values[coordinates[*dimension]])
            });
            let data = vec![vec![None; x.values.len()]; y.values.len()];
            Panel { title: settings.collect::<Vec<_>>().join(", "), data }
        };
        let mut panels: Vec<_> = (0..count).map(panel).collect();
        for row in rows {
            let at = grid.coordinates(row.cell);
            panels[row.cell % count].data[at[varied[1]]][at[varied[0]]] =
                row.found.difference.value;
        }
        Plot::Heatmap(chart::Heatmap { x: axis(x), y: axis(y), measure, diverging: true, panels })
    };
    measures.iter().enumerate().map(plot).collect()
}
