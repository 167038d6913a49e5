//! A choice's policy as a picture: the best option by two variables, or the threshold by two others.

use std::collections::{BTreeSet, HashMap};

use oddsmith_chart::{
    Address, Axis, AxisValues, BestOption, Cells, Chart, ChoiceMap, Colouring, Heatmap, Outcomes,
    Panel, Plot, Quantity,
};
use oddsmith_model::studies::{ChoicePolicy, CodedColumn};
use oddsmith_model::{Unit, Value, words};

use super::shape::Shape;
use super::{margin, subject, visits};
use crate::captions;
use crate::document::Block;
use crate::studies::context::Context;
use crate::voice::some_names;

const MOST_NUMBERS: usize = 110;
const MOST_LABELS: usize = 30;
const MOST_OPTIONS: usize = 24;
const MOST_PANELS: usize = 6;
/// A map that leaves variables out must show the best option in this share of the visits.
const USEFUL_SHARE: f64 = 0.85;

/// The values of a variable that are drawn, in rising order.
struct Side<'a> {
    variable: &'a CodedColumn,
    values: Vec<Value>,
}

impl<'a> Side<'a> {
    /// Of too many numbers, it takes those about the ones that are visited.
    fn of(variable: &'a CodedColumn, choice: &ChoicePolicy, rows: &[usize]) -> Self {
        let distinct: BTreeSet<u32> = rows.iter().map(|row| variable.rows[*row]).collect();
        let mut values: Vec<Value> =
            distinct.iter().map(|it| variable.values[*it as usize].clone()).collect();
        if !variable.is_numeric() {
            return Self { variable, values };
        }
        if values.len() > MOST_NUMBERS {
            let visited = rows.iter().filter(|row| choice.visits[**row] != Some(0.0));
            let visited = visited.map(|row| values.partition_point(|it| it < variable.value(*row)));
            let (low, high) = (visited.clone().min().unwrap_or(0), visited.max().unwrap_or(0));
            let spare = (high - low) / 3 + 5;
            values = values
                .into_iter()
                .take(high + spare)
                .skip(low.saturating_sub(spare))
                .take(MOST_NUMBERS)
                .collect();
        }
        Self { variable, values: without_gaps(&values).unwrap_or(values) }
    }

    fn position(side: Option<&Self>, row: usize) -> Option<usize> {
        let Some(Self { variable, values }) = side else { return Some(0) };
        values.iter().position(|value| value == variable.value(row))
    }

    fn count(side: Option<&Self>) -> usize {
        side.map_or(1, |side| side.values.len())
    }

    fn axis(side: Option<&Self>) -> Axis {
        let nothing =
            || Axis { name: String::new(), values: AxisValues::Categories(vec![String::new()]) };
        side.map_or_else(nothing, |it| {
            captions::axis_of(it.variable.name.clone(), &it.values, Unit::Number)
        })
    }
}

/// Rows of the policy, placed by up to three variables: across, down, and panel by panel.
struct Layout<'a> {
    sides: Vec<Side<'a>>,
    /// What the other variables are held at, and which values are left out.
    remarks: Vec<String>,
    rows: HashMap<[usize; 3], usize>,
}

impl<'a> Layout<'a> {
    fn of(choice: &'a ChoicePolicy, variables: &[usize], mut rows: Vec<usize>) -> Option<Self> {
        let visited = |row: &usize| choice.visits[*row].unwrap_or(0.0);
        let usual = rows.iter().copied().rev().max_by(|a, b| visited(a).total_cmp(&visited(b)))?;
        let (mut drawn, mut pooled, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
        for variable in variables.iter().map(|index| &choice.variables[*index]) {
            let fits = match drawn.len() {
                0 | 1 => !is_too_varied(variable),
                2 => variable.values.len() <= MOST_PANELS,
                _ => false,
            };
            if fits {
                drawn.push(variable);
            } else if is_too_varied(variable) {
                pooled.push(variable.name.clone());
            } else {
                rows.retain(|row| variable.rows[*row] == variable.rows[usual]);
                remarks.push(setting(variable, usual));
            }
        }
        let sides: Vec<Side<'_>> =
            drawn.into_iter().map(|it| Side::of(it, choice, &rows)).collect();
        let address = |row: usize| {
            let [x, y, panel] = [0, 1, 2].map(|side| Side::position(sides.get(side), row));
            Some(([x?, y?, panel?], row))
        };
        let placed: Vec<_> = rows.iter().copied().filter_map(address).collect();
        remarks.extend((placed.len() < rows.len()).then(|| "only some of the values".to_owned()));
        let (rows, share) = most_often_best(choice, placed);
        if !pooled.is_empty() {
            remarks
                .push(format!("what is most often best, with {} left out", some_names(&pooled, 3)));
        }
        (!sides.is_empty() && share >= USEFUL_SHARE).then_some(Self { sides, remarks, rows })
    }

    fn panels<T>(&self, cell: impl Fn(usize) -> Option<T>) -> Vec<Panel<Cells<Option<T>>>> {
        let [across, down, panels] = [0, 1, 2].map(|side| Side::count(self.sides.get(side)));
        let panel = |panel: usize| {
            let line = |y| (0..across).map(|x| cell(*self.rows.get(&[x, y, panel])?)).collect();
            let title = |side: &Side<'_>| {
                format!("{} = {}", side.variable.name, captions::spoken(&side.values[panel]))
            };
            Panel {
                title: self.sides.get(2).map(title).unwrap_or_default(),
                data: (0..down).map(line).collect(),
            }
        };
        (0..panels).map(panel).collect()
    }

    fn axes(&self) -> [Axis; 2] {
        [0, 1].map(|side| Side::axis(self.sides.get(side)))
    }
}

/// For each cell, the most visited row of the option that is best there most often, and the share
/// of all visits in which that option is best.
fn most_often_best(
    choice: &ChoicePolicy,
    mut placed: Vec<([usize; 3], usize)>,
) -> (HashMap<[usize; 3], usize>, f64) {
    // Where best play never gets, all rows count alike.
    let weight = |(_, row): &([usize; 3], usize)| choice.visits[*row].unwrap_or(0.0) + 1e-100;
    let total = |rows: &[([usize; 3], usize)]| rows.iter().map(weight).sum::<f64>();
    placed.sort_unstable_by_key(|(address, row)| (*address, choice.best.rows[*row], *row));
    let (mut shown, mut right) = (HashMap::new(), 0.0);
    for cell in placed.chunk_by(|a, b| a.0 == b.0) {
        let options = cell.chunk_by(|a, b| choice.best.rows[a.1] == choice.best.rows[b.1]);
        let usual = options.max_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or(cell);
        right += total(usual);
        shown.extend(usual.iter().max_by(|a, b| weight(a).total_cmp(&weight(b))).copied());
    }
    (shown, right / total(&placed))
}

/// Whole numbers with few missing, such as a score that is never 1, are drawn to scale.
fn without_gaps(values: &[Value]) -> Option<Vec<Value>> {
    let wholes: Vec<i64> =
        values.iter().map(|it| it.as_number()?.to_whole()).collect::<Option<_>>()?;
    let (low, high) = (*wholes.first()?, *wholes.last()?);
    (high.abs_diff(low) < wholes.len() as u64 * 5 / 4)
        .then(|| (low..=high).map(Value::whole).collect())
}

/// As what is left of a deck is.
fn is_too_varied(variable: &CodedColumn) -> bool {
    !variable.is_numeric() && variable.values.len() > MOST_LABELS
}

fn setting(variable: &CodedColumn, row: usize) -> String {
    format!("{} = {}", variable.name, captions::spoken(variable.value(row)))
}

/// `cell` gives the parameters' values in words.
pub fn chart(
    choice: &ChoicePolicy,
    shape: Option<&Shape>,
    (context, cell): (&Context, String),
    unit: Unit,
) -> Option<Block<'static>> {
    let mut order: Vec<usize> = (0..choice.variables.len()).collect();
    let size = |index: &usize| choice.variables[*index].values.len();
    order.sort_by_key(|index| {
        (Some(*index) != shape.map(|it| it.axis), std::cmp::Reverse(size(index)))
    });
    let opening = shape.and_then(|shape| Some((shape, shape.opening(choice)?)));
    let has_lists = choice.variables.iter().any(is_too_varied);
    let (layout, plot, remark) = match opening
        .filter(|_| !has_lists && order.get(2).is_some_and(|it| size(it) > MOST_PANELS))
    {
        Some((shape, opening)) => thresholds(choice, shape, opening, &order[1..])?,
        None => options(choice, &order)?,
    };
    let subtitle = [subject(choice).replacen('`', "“", 1).replacen('`', "”", 1), cell]
        .into_iter()
        .chain(layout.remarks);
    let mut block =
        context.chart(captions::joined(subtitle), plot, Some(remark).filter(|it| !it.is_empty()));
    let hint = |row: usize| {
        let settings = choice.variables.iter().chain([&choice.best]).map(|it| setting(it, row));
        let figures =
            format!("margin {}, visits {}", margin(choice, row, unit), visits(choice, row));
        settings.chain([figures]).map(|line| words::printable(&line)).collect::<Vec<_>>().join("\n")
    };
    let hints: HashMap<_, _> =
        layout.rows.into_iter().map(|(address, row)| (address, hint(row))).collect();
    if let Block::Chart(figure) = &mut block {
        figure.hint = Box::new(move |_: &Chart, Address { panel, row, column, .. }| {
            hints.get(&[column, row, panel]).cloned()
        });
    }
    Some(block)
}

fn options<'a>(choice: &'a ChoicePolicy, order: &[usize]) -> Option<(Layout<'a>, Plot, String)> {
    (!order.is_empty() && (2..=MOST_OPTIONS).contains(&choice.best.values.len())).then_some(())?;
    let layout = Layout::of(choice, order, (0..choice.situations()).collect())?;
    let best = |row: usize| {
        Some(BestOption {
            option: choice.best.rows[row] as usize,
            is_reached: choice.visits[row] != Some(0.0),
        })
    };
    let options = Outcomes {
        name: "The best option".into(),
        labels: captions::all_spoken(&choice.best.values),
    };
    let ([x, y], panels) = (layout.axes(), layout.panels(best));
    let (cells, shown) =
        (panels.iter().flat_map(|it| it.data.iter().flatten()), layout.rows.values());
    let remarks = [
        (
            cells.clone().flatten().any(|it| !it.is_reached),
            "This policy never leads to the faded cells",
        ),
        (cells.clone().any(Option::is_none), "Blank cells cannot arise"),
        (
            shown.clone().any(|row| choice.margins[*row] == Some(0.0)),
            "Of options that tie, one is shown",
        ),
    ];
    let remark = remarks.iter().filter(|it| it.0).map(|it| it.1).collect::<Vec<_>>().join(". ");
    Some((layout, Plot::ChoiceMap(ChoiceMap { x, y, options, panels }), remark))
}

fn thresholds<'a>(
    choice: &'a ChoicePolicy,
    shape: &Shape,
    opening: u32,
    order: &[usize],
) -> Option<(Layout<'a>, Plot, String)> {
    let axis = &choice.variables[shape.axis];
    let rows =
        shape.lines.iter().map(|line| line.threshold(choice, opening).unwrap_or(line.runs[0].1));
    let layout = Layout::of(choice, order, rows.collect())?;
    let threshold = |row: usize| {
        (choice.best.rows[row] != opening)
            .then(|| axis.value(row).as_number())?
            .map(|it| it.to_f64())
    };
    let [before, after] =
        [opening, 1 - opening].map(|it| captions::spoken(&choice.best.values[it as usize]));
    let measure = Quantity {
        name: format!("The lowest {} at which the best option is {after}", axis.name),
        unit: Unit::Number,
    };
    let ([x, y], panels) = (layout.axes(), layout.panels(threshold));
    let plot = Plot::Heatmap(Heatmap {
        x,
        y,
        measure,
        colouring: Colouring::Rising,
        margins: [false; 2],
        panels,
    });
    Some((
        layout,
        plot,
        format!("In cells without a colour it is always {before}, or they never arise"),
    ))
}
