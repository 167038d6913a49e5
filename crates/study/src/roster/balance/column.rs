//! The column to adjust: which of its rows are in play, and the values that they may take.

use oddsmith_language::rule::TablePart;
use oddsmith_language::syntax::table::find_key;
use oddsmith_model::studies::BalanceRequest;
use oddsmith_model::{Blame, Domain, Error, Literal, Number, Result, Rounding, Value};

use crate::entry::{each_item, optional};
use crate::roster::sides::{Choice, Sides};

/// Without a range, values go up to so many times the highest now.
const HEADROOM: i64 = 4;
/// Values are at most so many steps from 0.
const MOST_STEPS: i64 = 1_000_000_000_000;

pub struct Column {
    pub part: TablePart,
    pub step: Number,
    /// The lowest and the highest value to try, in steps.
    pub range: (i64, i64),
    pub rows: Vec<Row>,
    /// The choices that have a row, each with its position in `rows`.
    pub choices: Vec<(Choice, usize)>,
}

pub struct Row {
    pub name: String,
    /// Its cell's index in the table, and that cell's parameter.
    pub cell: usize,
    pub param: usize,
    pub before: Number,
    pub is_kept: bool,
}

impl Column {
    pub fn of_request(request: &BalanceRequest, sides: &mut Sides) -> Result<Self> {
        let name = request.adjust.as_ref();
        let name = name.ok_or_else(|| Error::missing_key("adjust", "\"units.Cost\""))?;
        let part = sides.sweep.rule.table_column(name.trim()).under_key("adjust")?;
        let (mut rows, choices) = rows_in_play(&part, sides).under_key("adjust")?;
        let kept = each_item("keep", &request.keep, |name| part.with_row(&name.to_string()))?;
        for (index, kept) in kept.iter().enumerate() {
            let row = rows.iter_mut().find(|row| kept.cells().any(|cell| cell == row.cell));
            let error =
                Error::input(format!("`{}` is no choice of either side", request.keep[index]));
            let error =
                error.help("keep a row that takes part, as the others stay as they are anyway");
            row.ok_or(error).under_item("keep", index)?.is_kept = true;
        }
        if rows.iter().all(|row| row.is_kept) {
            return Err(Error::input("every row is kept, so there is nothing to adjust")
                .help("keep just one, to set the scale"));
        }
        let now: Vec<Number> = rows.iter().map(|row| row.before).collect();
        let step = optional("step", &request.step, step_of)?.unwrap_or_else(|| usual_step(&now));
        let ends = optional("range", &request.range, |text| ends_of(text))?;
        let range = in_steps(ends.or_else(|| usual_ends(&now, step)), step);
        let range = range.under_key(if ends.is_some() { "range" } else { "step" })?;
        Ok(Self { part, step, range, rows, choices })
    }

    pub fn value(&self, steps: i64) -> Number {
        self.step.times(Number::whole(steps)).unwrap_or(Number::ZERO)
    }

    /// The step within the range that is nearest to a value.
    pub fn nearest(&self, value: Number) -> i64 {
        ((value.to_f64() / self.step.to_f64()).round() as i64).clamp(self.range.0, self.range.1)
    }
}

type RowsInPlay = (Vec<Row>, Vec<(Choice, usize)>);

fn rows_in_play(part: &TablePart, sides: &mut Sides) -> Result<RowsInPlay> {
    let (mut rows, mut choices, cells) =
        (Vec::<Row>::new(), Vec::new(), Vec::from_iter(part.cells()));
    // The other side may choose from another table, with a name or two in common.
    let chooses_rows = [0, 1].map(|side| {
        let grid = &sides.sweep.grid;
        let dimension = &grid.dimensions[sides.dimensions[side]];
        let all = match &grid.rule.params[dimension.param].domain {
            Domain::List(values) => values,
            _ => &dimension.values,
        };
        all.iter().all(|value| find_key(&part.table.rows, value).is_some())
    });
    let takes_part =
        |(side, _): &Choice| sides.is_symmetric || chooses_rows[*side] || !chooses_rows[1 - side];
    for choice in Vec::from_iter(sides.contenders().filter(takes_part)) {
        let Some(row) = find_key(&part.table.rows, sides.value(choice)) else { continue };
        let known = rows.iter().position(|known| known.cell == cells[row]);
        choices.push((choice, known.unwrap_or(rows.len())));
        if known.is_none() {
            let param = sides.sweep.cell_params(part, &cells[row..=row])?[0];
            let grid = &sides.sweep.grid;
            let Value::Number(before) = *grid.value(0, param) else {
                return Err(Error::input(format!(
                    "`{}` is no number",
                    grid.rule.params[param].name
                ))
                .help("adjust a column of numbers"));
            };
            let is_kept = grid.followed(param).is_some() || grid.varies(param);
            let name = sides.value(choice).to_string();
            rows.push(Row { name, cell: cells[row], param, before, is_kept });
        }
    }
    if rows.is_empty() {
        let table = part.table.name.text();
        return Err(Error::input(format!("no choice of either side is a row of `{table}`"))
            .help(format!("declare the sides as in `param a = \"...\" in rows({table})`")));
    }
    Ok((rows, choices))
}

fn step_of(given: &Literal) -> Result<Number> {
    given.number().filter(|step| *step > Number::ZERO).ok_or_else(|| {
        Error::input(format!("`{given}` is no step"))
            .help("give a number above 0, such as `5` or `0.5`")
    })
}

/// With as many decimals as the values have now. One such as a third counts as having two.
fn usual_step(now: &[Number]) -> Number {
    let step = |decimals| Number::ratio(1, 10_i128.pow(decimals)).unwrap_or(Number::ONE);
    let fits = |step: &Number| now.iter().all(|value| value.modulo(*step) == Some(Number::ZERO));
    (0..=6).map(step).find(fits).unwrap_or(step(2))
}

fn ends_of(text: &str) -> Result<(Number, Number)> {
    let end = |text: &str| Number::parse_fraction(text.trim());
    text.split_once("..").and_then(|(low, high)| end(low).zip(end(high))).ok_or_else(|| {
        Error::input(format!("`{text}` is no range")).help("give both ends, as in `1..100`")
    })
}

/// A column of costs stays above 0, and one with no negative number gets none.
fn usual_ends(now: &[Number], step: Number) -> Option<(Number, Number)> {
    let least = *now.iter().min()?;
    let reach = now.iter().map(|it| it.abs()).max()?.max(step.times(Number::whole(HEADROOM))?);
    let high = reach.times(Number::whole(HEADROOM))?;
    let low = match least.cmp(&Number::ZERO) {
        std::cmp::Ordering::Greater => step,
        std::cmp::Ordering::Equal => Number::ZERO,
        std::cmp::Ordering::Less => high.negated(),
    };
    Some((low, high))
}

fn in_steps(ends: Option<(Number, Number)>, step: Number) -> Result<(i64, i64)> {
    let steps = |end: Number, rounding| {
        let steps = end.over(step)?.rounded(rounding).to_whole()?;
        step.times(Number::whole(steps.checked_mul(2)?))
            .and((steps.abs() < MOST_STEPS).then_some(steps))
    };
    match ends.and_then(|(low, high)| steps(low, Rounding::Up).zip(steps(high, Rounding::Down))) {
        Some((low, high)) if low < high => Ok((low, high)),
        Some(_) => {
            Err(Error::input(format!("this range holds fewer than two multiples of {step}"))
                .help("put the lower end first, and widen it or take a smaller step"))
        }
        None => Err(Error::input("there are too many values to try")
            .help("take a larger step or a narrower range")),
    }
}
