//! The cells that one chart shows. What it does not show is held at a stated value, never averaged.

use oddsmith_chart::{Axis, AxisValues, Cells, Colouring, Heatmap, Lines, Panel, Quantity, Series};
use oddsmith_model::{ChartSpec, Estimate, Grid, Unit};

use crate::captions;

/// Each panel is a table of cells, with `x` across and `y` or the series down.
pub struct Slice<'a> {
    grid: &'a Grid,
    pub spec: ChartSpec,
    /// The coordinates of each panel's first cell.
    corners: Vec<Vec<usize>>,
}

impl<'a> Slice<'a> {
    pub fn new(grid: &'a Grid, spec: ChartSpec) -> Self {
        let mut held = grid.default_coordinates();
        spec.held.iter().for_each(|(dimension, position)| held[*dimension] = *position);
        let mut corners = vec![held];
        for &dimension in &spec.panels {
            for mut corner in std::mem::take(&mut corners) {
                for position in 0..grid.dimensions[dimension].values.len() {
                    corner[dimension] = position;
                    corners.push(corner.clone());
                }
            }
        }
        Self { grid, spec, corners }
    }

    /// An axis that the chart does not use has one place.
    fn size(&self, dimension: Option<usize>) -> usize {
        dimension.map_or(1, |dimension| self.grid.dimensions[dimension].values.len())
    }

    pub fn row_count(&self) -> usize {
        self.size(self.spec.y.or(self.spec.series))
    }

    /// Of a cell in the grid.
    pub fn index(&self, panel: usize, row: usize, column: usize) -> usize {
        let ChartSpec { x, y, series, .. } = self.spec;
        let mut coordinates = self.corners[panel].clone();
        x.into_iter().for_each(|across| coordinates[across] = column);
        y.or(series).into_iter().for_each(|down| coordinates[down] = row);
        self.grid.index(&coordinates)
    }

    /// A value for each of a panel's cells, from its index in the grid.
    pub fn cells<T>(&self, panel: usize, value: impl Fn(usize) -> T) -> Cells<T> {
        let columns = || 0..self.size(self.spec.x);
        let row = |row| columns().map(|column| value(self.index(panel, row, column))).collect();
        (0..self.row_count()).map(row).collect()
    }

    /// The index of every cell that is shown.
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        (0..self.corners.len()).flat_map(|panel| self.cells(panel, |index| index)).flatten()
    }

    /// The values of the parameters that were named but are not shown.
    pub fn subtitle(&self) -> String {
        let held = self.corners[0].iter().copied().enumerate();
        let unshown =
            held.filter(|(dimension, _)| self.spec.shown().all(|shown| shown != *dimension));
        captions::held(self.grid, unshown)
    }

    pub fn panels<T>(&self, data: impl Fn(usize) -> T) -> Vec<Panel<T>> {
        let panel = |(panel, corner): (usize, &Vec<usize>)| {
            let places = self.spec.panels.iter().map(|&along| (along, corner[along]));
            Panel {
                title: captions::joined(captions::settings(self.grid, places)),
                data: data(panel),
            }
        };
        self.corners.iter().enumerate().map(panel).collect()
    }

    pub fn axis(&self, dimension: Option<usize>) -> Axis {
        let Some(dimension) = dimension.map(|dimension| &self.grid.dimensions[dimension]) else {
            let values = AxisValues::Categories(vec![String::new()]);
            return Axis { name: String::new(), values };
        };
        let in_per_cent = self.grid.rule.params[dimension.param].in_per_cent;
        let unit = if in_per_cent { Unit::Chance } else { Unit::Number };
        captions::axis_of(captions::dimension_title(self.grid, dimension), &dimension.values, unit)
    }

    /// Names each of a panel's rows after its value of the series' parameter.
    pub fn series(&self, rows: Cells<Option<Estimate>>) -> Vec<Series> {
        let along = self.spec.series.map(|series| &self.grid.dimensions[series]);
        let names = along.map_or(vec![String::new()], |along| captions::labels(self.grid, along));
        rows.into_iter().zip(names).map(|(values, name)| Series { name, values }).collect()
    }

    pub fn lines(&self, measure: Quantity, series: impl Fn(usize) -> Vec<Series>) -> Lines {
        let (x, legend_title) = (self.axis(self.spec.x), self.axis(self.spec.series).name);
        Lines { x, measure, legend_title, panels: self.panels(series) }
    }

    /// It is diverging if its values have both signs.
    pub fn heatmap(&self, measure: Quantity, value: impl Fn(usize) -> Option<f64>) -> Heatmap {
        let panels = self.panels(|panel| self.cells(panel, &value));
        let values = || panels.iter().flat_map(|panel| panel.data.iter().flatten().flatten());
        let diverging = values().any(|value| *value < 0.0) && values().any(|value| *value > 0.0);
        let colouring = if diverging { Colouring::Signed } else { Colouring::Rising };
        let (x, y) = (self.axis(self.spec.x), self.axis(self.spec.y));
        Heatmap { x, y, measure, colouring, margins: [false; 2], panels }
    }
}
