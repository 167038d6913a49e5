//! Grids as rulebooks print them: one parameter down, one across, and one figure in each cell.

use oddsmith_model::{ChartSpec, Design, Error, Grid, Result, Subject, SweepResults};

use crate::document::{Block, Document, GridSheet, GridSide, Grids};
use crate::{captions, hints, method, numbers};

/// With more values than this across, the shorter parameter goes across instead.
const MOST_ACROSS: usize = 13;

/// Down and across: the one named first goes down, unless the other is too long to go across.
pub fn oriented(grid: &Grid, [a, b]: [usize; 2]) -> [usize; 2] {
    let size = |dimension: usize| grid.dimensions[dimension].values.len();
    let [first, second] = [a.min(b), a.max(b)];
    if size(second) > MOST_ACROSS.max(size(first)) { [second, first] } else { [first, second] }
}

/// The dimensions down and across: as in the first of the charts that has both, or else the two longest.
pub fn sides(design: &Design, charts: &[ChartSpec]) -> Result<[usize; 2]> {
    let size = |dimension: usize| design.grid.dimensions[dimension].values.len();
    let mut longest = design.grid.varying();
    longest.sort_by_key(|dimension| std::cmp::Reverse(size(*dimension)));
    let [a, b, ..] = longest[..] else {
        return Err(Error::input("a grid needs two parameters with several values each")
            .help("sweep two, as in `attack=1..6 defence=1..6`"));
    };
    if Subject::all_of(design).is_empty() {
        return Err(Error::input("a grid needs a number to show, and every output is a label")
            .help("add a measure, such as `chance(result == \"tie\")`"));
    }
    let mut charted = charts.iter().filter_map(|chart| Some([chart.y?, chart.x?]));
    let charted = charted.find(|sides| sides.iter().all(|side| size(*side) > 1));
    Ok(charted.unwrap_or_else(|| oriented(&design.grid, [a, b])))
}

/// Whether one grid says all there is: two parameters vary, and there is one measure.
pub fn is_whole_answer(design: &Design) -> bool {
    design.grid.varying().len() == 2 && design.measures.len() == 1
}

pub fn document(results: &SweepResults, charts: &[ChartSpec]) -> Result<Document<'static>> {
    let all = arrange(results, sides(&results.design, charts)?, usize::MAX, false);
    Ok(Document::of_groups(all.into_iter().map(|grids| vec![Block::Grids(grids.into())])))
}

/// The grids of each measure or, without any, of each numeric output.
pub fn arrange(
    results: &SweepResults,
    [down, across]: [usize; 2],
    most_sheets: usize,
    with_hints: bool,
) -> Vec<Grids> {
    let (design, grid) = (&results.design, &results.design.grid);
    let side = |dimension: usize| {
        let dimension = &grid.dimensions[dimension];
        GridSide {
            name: dimension.name.clone(),
            values: dimension
                .values
                .iter()
                .map(|it| grid.rule.params[dimension.param].spelt(it))
                .collect(),
            title: captions::dimension_title(grid, dimension),
            labels: captions::labels(grid, dimension),
        }
    };
    let sheet = |subject: Subject, mut at: Vec<usize>| {
        let others = (0..at.len()).filter(|dimension| ![down, across].contains(dimension));
        let places: Vec<_> = others.map(|dimension| (dimension, at[dimension])).collect();
        let (caption, typed) = (captions::held(grid, places.iter().copied()), typed(grid, &places));
        let mut cell = |row, column| {
            (at[down], at[across]) = (row, column);
            let cell = grid.index(&at);
            let estimate =
                results.cells.get(cell).map(|cell| subject.estimate(&cell)).unwrap_or_default();
            let hint = with_hints.then(|| hints::of_subject(design, cell, subject, &estimate));
            (format!("{:#}", numbers::subject(design, subject, &numbers::best(&estimate))), hint)
        };
        let positions = |dimension: usize| 0..grid.dimensions[dimension].values.len();
        let rows =
            positions(down).map(|row| positions(across).map(|column| cell(row, column)).collect());
        GridSheet { caption, typed, rows: rows.collect() }
    };
    let grids = |subject: Subject| {
        let (name, formula) = (subject.name(design), subject.formula(design));
        let is_named = matches!(subject, Subject::Measure(_)) && name != formula;
        let corners = (0..grid.len()).map(|index| grid.coordinates(index));
        let corners = corners.filter(|at| at[down] == 0 && at[across] == 0).take(most_sheets);
        let estimates = results.found().map(|(_, cell)| subject.estimate(&cell));
        Grids {
            title: captions::quantity(design, subject).name,
            definition: if is_named { format!("{name} = {formula}") } else { formula.clone() },
            formula,
            method: method::of_best_figures(results, estimates, subject.unit(design)),
            down: side(down),
            across: side(across),
            sheets: corners.map(|at| sheet(subject, at)).collect(),
        }
    };
    Subject::all_of(design).into_iter().map(grids).collect()
}

/// `morale = 2, enemy_lh = roman_lh`: these settings, and the parameters that follow others.
fn typed(grid: &Grid, places: &[(usize, usize)]) -> String {
    let params = &grid.rule.params;
    let settings = places.iter().map(|&(dimension, position)| {
        let dimension = &grid.dimensions[dimension];
        format!(
            "{} = {}",
            dimension.name,
            params[dimension.param].spelt(&dimension.values[position])
        )
    });
    let ties = grid
        .ties
        .iter()
        .map(|&(own, other)| format!("{} = {}", params[own].name, params[other].name));
    settings.chain(ties).collect::<Vec<_>>().join(", ")
}
