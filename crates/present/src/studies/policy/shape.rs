//! Whether a choice goes by a threshold: along which number its best option seldom changes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use oddsmith_model::studies::ChoicePolicy;

/// With more changes than this in the mean line, a number is no guide.
const MOST_MEAN_CHANGES: f64 = 2.0;

pub struct Shape {
    /// The variable that the lines run along.
    pub axis: usize,
    pub lines: Vec<Line>,
}

/// The situations that differ only in that variable.
pub struct Line {
    /// In the order of the axis: the first and the last row of each run with one best option.
    pub runs: Vec<(usize, usize)>,
    pub visits: f64,
}

impl Shape {
    pub fn of(choice: &ChoicePolicy) -> Option<Self> {
        let numeric = (0..choice.variables.len()).filter(|it| choice.variables[*it].is_numeric());
        let shapes = numeric.map(|axis| Self { axis, lines: lines(choice, axis) });
        let fitting = shapes.filter(|it| {
            it.changes() > 0 && it.changes() as f64 <= MOST_MEAN_CHANGES * it.lines.len() as f64
        });
        // The number to watch is the one along which a trial is most likely to meet a change.
        fitting.max_by_key(|shape| {
            let visits = |line: &Line| line.visits + 1e-9;
            let changing: f64 = shape.lines.iter().filter(|it| it.runs.len() > 1).map(visits).sum();
            let share = changing / shape.lines.iter().map(visits).sum::<f64>();
            ((share * 10.0).round() as u32, Reverse(shape.changes() + shape.lines.len()))
        })
    }

    fn changes(&self) -> usize {
        self.lines.iter().map(|line| line.runs.len() - 1).sum()
    }

    /// The place among the best options of the one that nearly every line with a change starts with,
    /// if such lines are common enough for a threshold to be the way to put it.
    pub fn opening(&self, choice: &ChoicePolicy) -> Option<u32> {
        let changing: Vec<&Line> = self.lines.iter().filter(|line| line.runs.len() > 1).collect();
        let starting = |option: &u32| {
            changing.iter().filter(|it| choice.best.rows[it.runs[0].0] == *option).count()
        };
        (4 * changing.len() >= self.lines.len()).then_some(())?;
        (0..2).find(|option| {
            choice.best.values.len() == 2 && 10 * starting(option) >= 9 * changing.len()
        })
    }
}

impl Line {
    /// The first row whose best option is not this one.
    pub fn threshold(&self, choice: &ChoicePolicy, opening: u32) -> Option<usize> {
        self.runs.iter().map(|(first, _)| *first).find(|row| choice.best.rows[*row] != opening)
    }
}

fn lines(choice: &ChoicePolicy, axis: usize) -> Vec<Line> {
    let (mut lines, mut key) = (BTreeMap::<Vec<u32>, Line>::new(), Vec::new());
    // The rows are sorted by all variables, so those of one line come in the order of the axis.
    for row in 0..choice.situations() {
        key.clear();
        let others = choice.variables.iter().enumerate().filter(|(index, _)| *index != axis);
        key.extend(others.map(|(_, variable)| variable.rows[row]));
        let visits = choice.visits[row].unwrap_or(0.0);
        let Some(line) = lines.get_mut(&key) else {
            lines.insert(key.clone(), Line { runs: vec![(row, row)], visits });
            continue;
        };
        line.visits += visits;
        match line
            .runs
            .last_mut()
            .filter(|(_, last)| choice.best.rows[*last] == choice.best.rows[row])
        {
            Some((_, last)) => *last = row,
            None => line.runs.push((row, row)),
        }
    }
    lines.into_values().collect()
}
