//! The charts that show both sides of a comparison, and not their difference.

use std::borrow::Cow;

use oddsmith_chart::{DistributionCurves, PairedBars, Panel, Plot, Quantity, Series};
use oddsmith_model::studies::{CompareAnswer, ComparisonRow, Difference};
use oddsmith_model::{
    ChartKind, ChartSpec, Distribution, Estimate, Kind, MeasureInfo, Subject, Unit, View,
};

use super::plots::quantity;
use super::wording;
use crate::captions;
use crate::slice::Slice;
use crate::sweep::curves::{chances, without_tails};
use crate::sweep::distributions::values_of;
use crate::sweep::grids;

/// With more cells than this, bars give way to lines or a heatmap.
pub const MOST_BARS: usize = 16;

/// For the sides without a name of their own.
pub fn names(found: &CompareAnswer, usual: [&str; 2]) -> [String; 2] {
    [0, 1].map(|side| found.names[side].as_deref().unwrap_or(usual[side]).to_owned())
}

fn pair(found: &Difference) -> [Estimate; 2] {
    [found.before, found.after]
}

pub fn plots(found: &CompareAnswer) -> Vec<Plot> {
    let (grid, measures, names) =
        (&found.design.grid, &found.design.measures, names(found, ["Before", "After"]));
    let bars = |measure, rows| {
        Plot::Pairs(PairedBars { measure, names: names.clone(), baseline: 0.0, rows })
    };
    if grid.len() == 1 {
        let of_unit = |(unit, name): (Unit, &str)| {
            let rows = found.rows.iter().zip(measures).filter(|(_, measure)| measure.unit == unit);
            let rows: Vec<_> = rows
                .map(|(row, measure)| (captions::measure_title(measure), pair(&row.found)))
                .collect();
            (!rows.is_empty()).then(|| bars(Quantity { name: name.into(), unit }, rows))
        };
        let curves = found.distributions.iter().map(|(output, both)| {
            curves(captions::title_of(&grid.rule, &output.name), both, &names)
        });
        let [chances, numbers] = [(Unit::Chance, "Chance"), (Unit::Number, "")].map(of_unit);
        return chances.into_iter().chain(curves).chain(numbers).collect();
    }
    let plot = |(position, measure): (usize, &MeasureInfo)| {
        let rows = found.rows.iter().skip(position).step_by(measures.len());
        if grid.len() > MOST_BARS {
            return across_cells(found, position, rows, &names);
        }
        bars(
            quantity(measure),
            rows.map(|row| (wording::cell_label(grid, row.cell), pair(&row.found))).collect(),
        )
    };
    measures.iter().enumerate().map(plot).collect()
}

fn curves(title: String, both: &[Distribution; 2], names: &[String; 2]) -> Plot {
    let all = || both.iter().map(Cow::Borrowed);
    let values = values_of(&Kind::Number, all());
    let values = without_tails(&values, all);
    let series = |(distribution, name): (&Distribution, &String)| {
        let chances = chances(distribution, values, View::Exactly).into_iter().flatten();
        Series {
            name: name.clone(),
            values: chances.map(|it| Some(Estimate::solved(Some(it)))).collect(),
        }
    };
    Plot::Distribution(DistributionCurves {
        x: captions::axis_of(title, values, Unit::Number),
        view: View::Exactly,
        legend_title: String::new(),
        panels: Panel::lone(both.iter().zip(names).map(series).collect()),
    })
}

/// Two lines along one parameter, or over more a heatmap for each side.
fn across_cells<'a>(
    found: &CompareAnswer,
    position: usize,
    rows: impl Iterator<Item = &'a ComparisonRow>,
    names: &[String; 2],
) -> Plot {
    let (grid, measure) = (&found.design.grid, quantity(&found.design.measures[position]));
    let mut pairs = vec![None; grid.len()];
    rows.for_each(|row| pairs[row.cell] = Some(pair(&row.found)));
    let slice = slice(found, position);
    if slice.spec.kind == ChartKind::Lines {
        let line = |panel, side: usize| Series {
            name: names[side].clone(),
            values: slice.cells(panel, |cell| Some(pairs[cell]?[side])).concat(),
        };
        return Plot::Lines(slice.lines(measure, |panel| vec![line(panel, 0), line(panel, 1)]));
    }
    let [mut map, after] = [0, 1].map(|side: usize| {
        let mut map = slice.heatmap(measure.clone(), |cell| pairs[cell]?[side].best());
        for Panel { title, .. } in &mut map.panels {
            *title = if title.is_empty() {
                names[side].clone()
            } else {
                format!("{}, {title}", names[side])
            };
        }
        map
    });
    map.panels = map.panels.into_iter().zip(after.panels).flat_map(<[_; 2]>::from).collect();
    Plot::Heatmap(map)
}

/// One measure over several cells.
pub fn slice(found: &CompareAnswer, position: usize) -> Slice<'_> {
    let varied = found.design.grid.varying();
    let kind = if varied.len() == 1 { ChartKind::Lines } else { ChartKind::Heatmap };
    let [y, x] = match varied[..] {
        [a, b, ..] => grids::oriented(&found.design.grid, [a, b]).map(Some),
        _ => [None, varied.first().copied()],
    };
    let panels = varied.iter().copied().skip(2).collect();
    let spec = ChartSpec { x, y, panels, ..ChartSpec::new(kind, Subject::Measure(position)) };
    Slice::new(&found.design.grid, spec)
}
