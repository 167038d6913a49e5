//! Grids as rulebooks print them: one parameter down, one across, and one figure in each cell.

use std::fmt::Write;

use super::layout::TextTable;
use super::summaries::subject_value;
use crate::base::{Error, Result, words};
use crate::figure::{Subject, captions};
use crate::stats::Estimate;
use crate::sweep::{Dimension, Results, Sweep};
use crate::table::{markdown_row, markdown_text};

/// A wider grid continues below.
const TERMINAL_WIDTH: usize = 120;
/// With more values than this across, the shorter parameter goes across instead.
const MOST_ACROSS: usize = 13;

/// The grids of a sweep: one for each combination of the parameters that are on neither side.
pub struct Grids<'a> {
    results: &'a Results,
    /// Positions among the dimensions.
    down: usize,
    across: usize,
}

/// Each cell's index in the sweep, by row.
pub struct Sheet {
    /// The other parameters' values.
    pub caption: String,
    pub rows: Vec<Vec<usize>>,
}

/// The dimensions with more than one value.
fn varying(sweep: &Sweep) -> Vec<usize> {
    let dimensions = &sweep.grid.dimensions;
    (0..dimensions.len()).filter(|dimension| dimensions[*dimension].values.len() > 1).collect()
}

impl<'a> Grids<'a> {
    /// The dimensions down and across: the two longest, with the one named first going down.
    pub fn sides(sweep: &Sweep) -> Result<[usize; 2]> {
        let size = |dimension: usize| sweep.grid.dimensions[dimension].values.len();
        let mut longest = varying(sweep);
        longest.sort_by_key(|dimension| std::cmp::Reverse(size(*dimension)));
        let [a, b, ..] = longest[..] else {
            return Err(Error::input("a grid needs two parameters with several values each")
                .help("sweep two, as in `attack=1..6 defence=1..6`"));
        };
        if Subject::all_of(sweep).is_empty() {
            return Err(Error::input("a grid needs a number to show, and every output is a label")
                .help("add a measure, as in `--measure 'chance(result == \"tie\")'`"));
        }
        Ok(if size(a) > MOST_ACROSS { [a, b] } else { [a.min(b), a.max(b)] })
    }

    /// Whether one grid says all there is: two parameters vary, and there is one measure.
    pub fn is_whole_answer(sweep: &Sweep) -> bool {
        varying(sweep).len() == 2 && sweep.measures.len() == 1
    }

    pub fn of(results: &'a Results) -> Result<Self> {
        let [down, across] = Self::sides(&results.sweep)?;
        Ok(Self { results, down, across })
    }

    pub fn down(&self) -> &'a Dimension {
        &self.results.sweep.grid.dimensions[self.down]
    }

    pub fn across(&self) -> &'a Dimension {
        &self.results.sweep.grid.dimensions[self.across]
    }

    pub fn sheets(&self) -> impl Iterator<Item = Sheet> {
        let grid = &self.results.sweep.grid;
        let corners = (0..grid.len())
            .map(|index| grid.coordinates(index))
            .filter(|at| at[self.down] == 0 && at[self.across] == 0);
        corners.map(|mut at| {
            let others = grid
                .dimensions
                .iter()
                .zip(&at)
                .enumerate()
                .filter(|(dimension, _)| ![self.down, self.across].contains(dimension));
            let settings: Vec<String> = others
                .map(|(_, (dimension, position))| {
                    format!("{} = {}", dimension.name, dimension.values[*position])
                })
                .chain(grid.tie_phrases())
                .collect();
            let mut cell = |row, column| {
                (at[self.down], at[self.across]) = (row, column);
                grid.index(&at)
            };
            let rows = (0..self.down().values.len()).map(|row| {
                (0..self.across().values.len()).map(|column| cell(row, column)).collect()
            });
            Sheet { caption: settings.join(", "), rows: rows.collect() }
        })
    }

    pub fn estimate(&self, subject: Subject, cell: usize) -> Estimate {
        self.results.cells[cell].as_ref().map(|cell| subject.estimate(cell)).unwrap_or_default()
    }

    /// The exact value if there is one, or else the digits that the interval supports.
    pub fn figure(&self, subject: Subject, cell: usize) -> String {
        let estimate = self.estimate(subject, cell);
        let best =
            if estimate.exact.is_some() { Estimate::solved(estimate.exact) } else { estimate };
        subject_value(&self.results.sweep, subject, &best)
            .replace("under ", "<")
            .replace("over ", ">")
    }

    /// How a subject's figures were found, and how far they can be trusted.
    pub fn method(&self, subject: Subject) -> String {
        let estimates: Vec<Estimate> =
            self.results.cells().map(|cell| subject.estimate(cell.data)).collect();
        captions::best_figures_line(
            self.results,
            &estimates,
            subject.is_chance(&self.results.sweep),
        )
    }

    /// Every grid under its heading. `write` gets the heading and the rows, headers included.
    fn written(&self, write: impl Fn(&str, &[Vec<String>]) -> String) -> String {
        let (sweep, down, across) = (&self.results.sweep, self.down(), self.across());
        let mut text = String::new();
        for subject in Subject::all_of(sweep) {
            let (name, formula) = (subject.name(sweep), subject.formula(sweep));
            let is_named = matches!(subject, Subject::Measure(_)) && name != formula;
            let title = if is_named { format!("{name} = {formula}") } else { formula };
            for Sheet { caption, rows } in self.sheets() {
                let corner = format!("{} ↓  {} →", down.name, across.name);
                let mut lines = vec![
                    [corner]
                        .into_iter()
                        .chain(across.values.iter().map(ToString::to_string))
                        .collect(),
                ];
                for (value, cells) in down.values.iter().zip(rows) {
                    let figures = cells.into_iter().map(|cell| self.figure(subject, cell));
                    lines.push([value.to_string()].into_iter().chain(figures).collect());
                }
                let heading = if caption.is_empty() {
                    title.clone()
                } else {
                    format!("{title}, with {caption}")
                };
                _ = writeln!(text, "{}", write(&heading, &lines));
            }
            _ = writeln!(text, "{}.\n", self.method(subject));
        }
        text.pop();
        text
    }

    pub fn for_terminal(&self) -> String {
        self.written(|heading, lines| {
            let blocks = blocks(lines).into_iter().map(|block| {
                let shown = || [&0].into_iter().chain(&block);
                let mut table = shown()
                    .fold(TextTable::default(), |table, column| table.right(&lines[0][*column]));
                lines[1..]
                    .iter()
                    .for_each(|line| table.add(shown().map(|column| line[*column].clone())));
                table.to_string()
            });
            format!("{}\n{}", words::printable(heading), blocks.collect::<Vec<_>>().join("\n"))
        })
    }

    pub fn as_markdown(&self) -> String {
        self.written(|heading, lines| {
            let row =
                |cells: &Vec<String>| markdown_row(cells.iter().map(|cell| markdown_text(cell)));
            let rule = markdown_row(lines[0].iter().map(|_| "---:".to_owned()));
            let body: String = lines[1..].iter().map(row).collect();
            format!("**{}**\n\n{}{rule}{body}", markdown_text(heading), row(&lines[0]))
        })
    }
}

/// The columns after the first, in runs that fit the terminal beside it.
fn blocks(lines: &[Vec<String>]) -> Vec<Vec<usize>> {
    let width = |column: usize| {
        lines.iter().map(|line| line[column].chars().count() + 2).max().unwrap_or(0)
    };
    let (mut blocks, mut used): (Vec<Vec<usize>>, _) = (Vec::new(), 0);
    for column in 1..lines[0].len() {
        used += width(column);
        match blocks.last_mut() {
            Some(block) if used <= TERMINAL_WIDTH => block.push(column),
            _ => {
                blocks.push(vec![column]);
                used = width(0) + width(column);
            }
        }
    }
    blocks
}
