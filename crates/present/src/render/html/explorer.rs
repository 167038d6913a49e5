//! The data behind the sliders: each cell's measures and distributions, as `explorer.js` reads them.

use oddsmith_model::words::thousands;
use oddsmith_model::{CellResults, Distribution, Kind, Subject, SweepResults, Unit, Value};
use serde_json::{Value as Json, json};

use crate::captions;
use crate::hints::certainty;
use crate::numbers::{self, PLAIN};

/// Roughly, in JSON. With more, the sliders skip values.
const MOST_BYTES: usize = 8 << 20;
/// A distribution with more values is given by its summary alone.
const MOST_VALUES: usize = 5_000;

/// The controls, for the template, and the data, as JSON text.
pub fn explorer(results: &SweepResults, left_out: &mut Vec<String>) -> (Json, String) {
    let (design, grid) = (&results.design, &results.design.grid);
    let offered = offered(results);
    let mut indices = vec![0];
    for (dimension, positions) in grid.dimensions.iter().zip(&offered) {
        let size = dimension.values.len();
        indices = indices
            .iter()
            .flat_map(|index| positions.iter().map(move |position| index * size + position))
            .collect();
        if positions.len() < size {
            left_out.push(format!(
                "To keep this page quick, its control for {} offers {} of the {} values.",
                dimension.name,
                thousands(positions.len()),
                thousands(size)
            ));
        }
    }
    let start = start(results, &offered, &indices);
    let control = |at: usize| {
        let dimension = &grid.dimensions[at];
        let param = &grid.rule.params[dimension.param];
        let labels =
            offered[at].iter().map(|position| captions::said(param, &dimension.values[*position]));
        json!({
            "name": dimension.name,
            "title": captions::dimension_title(grid, dimension),
            "labels": labels.collect::<Json>(),
            "is_slider": matches!(dimension.values[0], Value::Number(_)),
            "start": start[at],
        })
    };
    let controls: Json = grid.varying().into_iter().map(control).collect();
    let outputs = results.design.recorded().enumerate().map(|(position, output)| {
        json!({
            "name": output.name,
            "title": captions::output_title(design, position),
            "when": output.when,
            "isNumber": output.kind == Kind::Number,
        })
    });
    let measures = (0..design.measures.len()).map(Subject::Measure).map(|measure| {
        json!({"title": captions::quantity(design, measure).name, "formula": measure.formula(design)})
    });
    let fixed =
        (0..offered.len()).filter(|dimension| grid.dimensions[*dimension].values.len() == 1);
    let (held, view) =
        (captions::held(grid, fixed.map(|dimension| (dimension, 0))), results.settings.view);
    let about = json!({"held": held, "controls": controls, "outputs": outputs.collect::<Json>(), "measures": measures.collect::<Json>(), "view": view});
    let cell = |index: &usize| {
        json!(results.cells.get(*index).map(|data| cell(results, &data))).to_string()
    };
    let cells: Vec<String> = indices.iter().map(cell).collect();
    let data = format!("{{\"about\":{about},\"cells\":[{}]}}", cells.join(","));
    (about, data)
}

/// The positions along each dimension that its control offers: all, or as many as fit, evenly
/// spread around the default.
fn offered(results: &SweepResults) -> Vec<Vec<usize>> {
    const SAMPLED: usize = 100;
    let sample = results.cells.indices().step_by(results.design.grid.len() / SAMPLED + 1);
    let sample = sample.filter_map(|index| results.cells.get(index));
    let sample: Vec<usize> = sample.map(|data| cell(results, &data).to_string().len()).collect();
    let most_cells = MOST_BYTES * sample.len() / sample.iter().sum::<usize>().max(1);
    let sizes: Vec<usize> =
        results.design.grid.dimensions.iter().map(|dimension| dimension.values.len()).collect();
    let mut strides = vec![1; sizes.len()];
    let count = |strides: &[usize], dimension: usize| sizes[dimension].div_ceil(strides[dimension]);
    while (0..sizes.len()).map(|dimension| count(&strides, dimension)).product::<usize>()
        > most_cells.max(1)
    {
        let longest =
            (0..sizes.len()).max_by_key(|dimension| count(&strides, *dimension)).unwrap_or(0);
        strides[longest] += 1;
    }
    let spread = |((size, stride), default): ((&usize, usize), usize)| {
        (default % stride..*size).step_by(stride).collect()
    };
    sizes.iter().zip(strides).zip(results.design.grid.default_coordinates()).map(spread).collect()
}

/// The cell of the defaults or, if the rule does not allow that, the first that it does.
pub fn first_shown(results: &SweepResults) -> usize {
    let defaults = results.design.grid.index(&results.design.grid.default_coordinates());
    Some(defaults)
        .filter(|cell| results.cells.has(*cell))
        .or(results.cells.indices().next())
        .unwrap_or(0)
}

/// Where the controls start: at the defaults, unless the rule does not allow that cell.
fn start(results: &SweepResults, offered: &[Vec<usize>], indices: &[usize]) -> Vec<usize> {
    let grid = &results.design.grid;
    let nearest = |(positions, default): (&Vec<usize>, usize)| {
        positions.iter().copied().min_by_key(|position| position.abs_diff(default)).unwrap_or(0)
    };
    let defaults: Vec<_> = offered.iter().zip(grid.default_coordinates()).map(nearest).collect();
    let defaults = grid.index(&defaults);
    let allowed = [&defaults].into_iter().chain(indices).find(|index| results.cells.has(**index));
    let coordinates = grid.coordinates(*allowed.unwrap_or(&defaults));
    let place = |(positions, at): (&Vec<usize>, usize)| positions.partition_point(|&it| it < at);
    offered.iter().zip(coordinates).map(place).collect()
}

fn cell(results: &SweepResults, data: &CellResults) -> Json {
    let measures = results.design.measures.iter().zip(&data.measures).map(|(measure, estimate)| {
        json!([
            numbers::measure(measure, &numbers::best(estimate)).to_string(),
            certainty(estimate, measure.unit)
        ])
    });
    let outputs = data.outputs.iter().map(distribution);
    json!([measures.collect::<Json>(), outputs.collect::<Json>()])
}

/// Counts rather than chances, so that the page can add them up and still give their intervals.
fn distribution(distribution: &Distribution) -> Json {
    let solved = distribution.solved.as_ref().filter(|solved| solved.recorded > 0.0);
    let is_too_long =
        distribution.outcomes.len() > MOST_VALUES || distribution.cut_off_tail().is_some();
    let outcomes = if is_too_long { &[][..] } else { &distribution.outcomes };
    let mean = distribution.summary.as_ref().map(|summary| &summary.mean);
    let summary = mean.filter(|mean| mean.value.is_some()).map(|mean| {
        format!("Mean {} ({})", PLAIN.value(&numbers::best(mean)), certainty(mean, Unit::Number))
    });
    let trials = distribution.trials.filter(|trials| *trials > 0);
    json!([
        captions::all_spoken(
            &outcomes.iter().map(|outcome| outcome.value.clone()).collect::<Vec<_>>()
        ),
        trials.map(|_| outcomes.iter().map(|outcome| outcome.count).collect::<Json>()),
        solved.map(|_| outcomes.iter().map(|outcome| outcome.exact).collect::<Json>()),
        distribution.least_known(),
        summary,
    ])
}
