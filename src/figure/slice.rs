//! The cells that one chart shows. What it does not show is held at a stated value, never averaged.

use super::Figure;
use super::captions::{self, axis_of};
use crate::chart::{Axis, AxisValues, Panel};
use crate::sweep::{CellData, Results};

pub struct Slice<'a> {
    results: &'a Results,
    figure: &'a Figure,
    /// The position along each dimension at which it is held, if it is.
    held: Vec<usize>,
}

/// Positions along some dimensions. `None` stands for an axis that the chart does not use.
pub type Spot = [(Option<usize>, usize)];

impl<'a> Slice<'a> {
    pub fn new(results: &'a Results, figure: &'a Figure) -> Self {
        let grid = &results.sweep.grid;
        let default = |dimension: usize| grid.dimensions[dimension].default_position(&grid.rule);
        let held = (0..grid.dimensions.len()).map(|dimension| {
            figure
                .held
                .iter()
                .find(|(held, _)| *held == dimension)
                .map_or_else(|| default(dimension), |(_, position)| *position)
        });
        Self { results, figure, held: held.collect() }
    }

    pub fn size(&self, dimension: Option<usize>) -> usize {
        dimension.map_or(1, |dimension| self.results.sweep.grid.dimensions[dimension].values.len())
    }

    /// Of a cell in the grid.
    pub fn index(&self, panel: &Spot, spot: &Spot) -> usize {
        let mut coordinates = self.held.clone();
        for (dimension, position) in panel.iter().chain(spot) {
            dimension.iter().for_each(|dimension| coordinates[*dimension] = *position);
        }
        self.results.sweep.grid.index(&coordinates)
    }

    pub fn cell(&self, panel: &Spot, spot: &Spot) -> Option<&'a CellData> {
        self.results.cells[self.index(panel, spot)].as_ref()
    }

    /// Every cell that is shown, or `None` for one that was skipped.
    pub fn cells(&self) -> Vec<Option<&'a CellData>> {
        self.spots(self.figure.shown()).iter().map(|spot| self.cell(&[], spot)).collect()
    }

    fn setting(&self, dimension: usize, position: usize) -> String {
        let dimension = &self.results.sweep.grid.dimensions[dimension];
        format!("{} = {}", dimension.name, dimension.values[position])
    }

    /// The values of the parameters that were named but are not shown.
    pub fn subtitle(&self) -> String {
        let unshown = self
            .held
            .iter()
            .enumerate()
            .filter(|(dimension, _)| self.figure.shown().all(|shown| shown != *dimension));
        let settings: Vec<String> = unshown
            .map(|(dimension, position)| self.setting(dimension, *position))
            .chain(self.results.sweep.grid.tie_phrases())
            .collect();
        if settings.is_empty() { String::new() } else { format!("With {}", settings.join(", ")) }
    }

    /// Each combination of the panels' dimensions.
    pub fn panel_spots(&self) -> Vec<Vec<(Option<usize>, usize)>> {
        self.spots(self.figure.panels.iter().copied())
    }

    fn spots(&self, dimensions: impl Iterator<Item = usize>) -> Vec<Vec<(Option<usize>, usize)>> {
        dimensions.fold(vec![Vec::new()], |spots, dimension| {
            let extended = |spot: Vec<_>| {
                (0..self.size(Some(dimension)))
                    .map(move |position| [&spot[..], &[(Some(dimension), position)]].concat())
            };
            spots.into_iter().flat_map(extended).collect()
        })
    }

    pub fn panels<T>(&self, data: impl Fn(&Spot) -> T) -> Vec<Panel<T>> {
        let panel = |spot: Vec<(Option<usize>, usize)>| {
            let settings = spot
                .iter()
                .filter_map(|(dimension, position)| Some(self.setting((*dimension)?, *position)));
            Panel { title: settings.collect::<Vec<_>>().join(", "), data: data(&spot) }
        };
        self.panel_spots().into_iter().map(panel).collect()
    }

    /// A value for each cell of `y` by `x`.
    pub fn grid<T>(
        &self,
        panel: &Spot,
        value: impl Fn(&CellData) -> Option<T>,
    ) -> Vec<Vec<Option<T>>> {
        let Figure { x, y, .. } = *self.figure;
        let row = |row| {
            (0..self.size(x))
                .map(|column| self.cell(panel, &[(x, column), (y, row)]).and_then(&value))
                .collect()
        };
        (0..self.size(y)).map(row).collect()
    }

    pub fn axis(&self, dimension: Option<usize>) -> Axis {
        let grid = &self.results.sweep.grid;
        let Some(dimension) = dimension.map(|dimension| &grid.dimensions[dimension]) else {
            return Axis {
                name: String::new(),
                values: AxisValues::Categories(vec![String::new()]),
            };
        };
        axis_of(captions::dimension_title(grid, dimension), &dimension.values)
    }

    pub fn series_name(&self, position: usize) -> String {
        self.figure.series.map_or(String::new(), |series| {
            captions::spoken(&self.results.sweep.grid.dimensions[series].values[position])
        })
    }
}
