//! What is to be said, in no medium yet: prose, tables, grids and charts. Code stands in backticks.

use oddsmith_chart::{Address, Chart};
use oddsmith_model::{Grid, Note};
use serde::Serialize;

#[derive(Default)]
pub struct Document<'a> {
    pub sections: Vec<Section<'a>>,
    /// How the figures were found, where no block says so.
    pub method: Option<String>,
    pub notes: Vec<Note>,
}

#[derive(Default)]
pub struct Section<'a> {
    /// The name of the response's table that holds its figures in full, if one does.
    pub name: String,
    pub title: String,
    /// What it shows, in sentences.
    pub findings: Vec<String>,
    pub blocks: Vec<Block<'a>>,
    /// In a report, where a study's notes stand with it: those to show, and those to fold away.
    pub notes: [Vec<String>; 2],
}

pub enum Block<'a> {
    /// One line.
    Prose(String),
    /// Parts what belongs together from what follows.
    Gap,
    Table(Listing),
    Grids(Box<Grids>),
    Chart(Box<Figure<'a>>),
}

/// A table whose figures are rounded for people.
#[derive(Default)]
pub struct Listing {
    /// Each heading, and whether its column is aligned to the right.
    pub columns: Vec<(String, bool)>,
    pub rows: Vec<Vec<String>>,
    /// Its cells hold sentences, which may be wrapped.
    pub wraps: bool,
    /// The columns that are headed by a name of the rule's, and those that hold such names.
    pub named: Vec<usize>,
    pub names: Vec<usize>,
}

/// One quantity as rulebooks print it: one parameter down, one across, and a figure in each cell.
#[derive(Serialize)]
pub struct Grids {
    /// The quantity in words, as a formula, and as its name with that formula.
    pub title: String,
    pub formula: String,
    pub definition: String,
    pub method: String,
    pub down: GridSide,
    pub across: GridSide,
    /// One for each combination of the other parameters.
    pub sheets: Vec<GridSheet>,
}

#[derive(Serialize)]
pub struct GridSide {
    /// The parameter and its values as they are typed, and then as they are said.
    pub name: String,
    pub values: Vec<String>,
    pub title: String,
    pub labels: Vec<String>,
}

#[derive(Serialize)]
pub struct GridSheet {
    /// The other parameters' values, as they are said and as they are typed.
    pub caption: String,
    pub typed: String,
    /// Each figure, with a hint for a pointer if one was asked for.
    pub rows: Vec<Vec<(String, Option<String>)>>,
}

pub struct Figure<'a> {
    /// What its files are called.
    pub name: String,
    pub chart: Chart,
    pub hint: Box<Hint<'a>>,
}

/// What a pointer on one of a chart's values is told.
pub type Hint<'a> = dyn Fn(&Chart, Address) -> Option<String> + Send + Sync + 'a;

impl<'a> Document<'a> {
    pub fn of(blocks: Vec<Block<'a>>) -> Self {
        Self { sections: vec![Section { blocks, ..Section::default() }], ..Self::default() }
    }

    /// With a gap between each group of blocks and the next.
    pub fn of_groups(groups: impl IntoIterator<Item = Vec<Block<'a>>>) -> Self {
        let after_gap = |group| [Block::Gap].into_iter().chain(group);
        Self::of(groups.into_iter().flat_map(after_gap).skip(1).collect())
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block<'a>> {
        self.sections.iter().flat_map(|section| &section.blocks)
    }

    pub fn findings(&self) -> impl Iterator<Item = &String> {
        self.sections.iter().flat_map(|section| &section.findings)
    }

    /// The method, and then the notes.
    pub fn footnotes(&self) -> impl Iterator<Item = String> {
        self.method.iter().cloned().chain(self.notes.iter().map(Note::to_string))
    }
}

impl<'a> Section<'a> {
    pub fn figures(&self) -> impl Iterator<Item = &Figure<'a>> {
        self.blocks.iter().filter_map(|block| {
            if let Block::Chart(figure) = block { Some(&**figure) } else { None }
        })
    }
}

impl Grids {
    /// Each sheet's heading and table.
    pub fn tables(&self) -> impl Iterator<Item = (String, Listing)> {
        self.sheets.iter().map(|GridSheet { typed: caption, rows, .. }| {
            let corner = format!("{} ↓  {} →", self.down.name, self.across.name);
            let mut table = Listing::default().right(&corner).all_right(&self.across.values);
            for (value, row) in self.down.values.iter().zip(rows) {
                table.add([value].into_iter().chain(row.iter().map(|(figure, _)| figure)).cloned());
            }
            let with = if caption.is_empty() { "" } else { ", with " };
            (format!("{}{with}{caption}", self.definition), table)
        })
    }
}

impl Listing {
    /// A table that starts with a column for each named parameter.
    pub fn of_cells(grid: &Grid) -> Self {
        let params = grid.named.iter().map(|param| &grid.rule.params[*param]);
        let columns = params.map(|param| (param.name.clone(), param.is_number())).collect();
        Self { columns, named: (0..grid.named.len()).collect(), ..Self::default() }
    }

    pub fn of_prose(headings: &[&str]) -> Self {
        headings.iter().copied().fold(Self { wraps: true, ..Self::default() }, Self::left)
    }

    pub fn left(mut self, heading: &str) -> Self {
        self.columns.push((heading.to_owned(), false));
        self
    }

    pub fn right(mut self, heading: &str) -> Self {
        self.columns.push((heading.to_owned(), true));
        self
    }

    /// A column of figures for one measure.
    pub fn measure(mut self, name: &str) -> Self {
        self.named.push(self.columns.len());
        self.right(name)
    }

    /// A column of the names of parameters, measures or outputs.
    pub fn of_names(mut self, heading: &str) -> Self {
        self.names.push(self.columns.len());
        self.left(heading)
    }

    pub fn all_right(self, headings: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        headings.into_iter().fold(self, |table, heading| table.right(heading.as_ref()))
    }

    pub fn add(&mut self, row: impl IntoIterator<Item = String>) {
        self.rows.push(row.into_iter().collect());
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }
}
