//! Equal cells in labelled rows and columns.

use crate::chart::canvas::colour::{GRID, RULE};
use crate::chart::canvas::drawing::Drawing;
use crate::chart::canvas::geometry::Rect;
use crate::chart::model::{Address, Grid};
use crate::chart::parts::figure;
use crate::chart::parts::slots::{Slots, centre};

pub struct Table {
    pub columns: Slots,
    pub rows: Slots,
    pub cell_width: f64,
    pub cell_height: f64,
}

impl Table {
    pub fn area(&self) -> Rect {
        figure::area(
            self.columns.count() as f64 * self.cell_width,
            self.rows.count() as f64 * self.cell_height,
        )
    }

    /// One panel: the labels, and whatever `draw_cell` puts in each cell.
    pub fn draw<T>(
        &self,
        grid: &Grid<Option<T>>,
        draw_cell: impl Fn(&mut Drawing, Rect, Address, Option<&T>),
    ) -> Drawing {
        let (width, height) = (self.cell_width, self.cell_height);
        let mut drawing = self.rows.beside(height);
        drawing.place(self.columns.below(width), (0.0, self.area().bottom));
        for y in 0..self.rows.count() {
            for x in 0..self.columns.count() {
                let cell = Rect::around((centre(x, width), centre(y, height)), width, height);
                let address = Address { row: y, column: x, ..Address::default() };
                draw_cell(
                    &mut drawing,
                    cell,
                    address,
                    grid.get(y).and_then(|row| row.get(x)?.as_ref()),
                );
            }
        }
        drawing
    }
}

/// Marks a cell as having no value, in a way that no colour on a scale can be taken for.
pub fn strike_out(drawing: &mut Drawing, cell: Rect) {
    if cell.width().min(cell.height()) < 8.0 {
        return;
    }
    let Rect { left, top, right, bottom } = cell.grown(-0.5, -0.5);
    let outline = vec![(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
    drawing.line(outline, 1.0, GRID);
    let ((x, y), reach) = (cell.centre(), (cell.width().min(cell.height()) / 4.0).min(4.0));
    for rise in [-reach, reach] {
        drawing.line(vec![(x - reach, y - rise), (x + reach, y + rise)], 1.0, RULE);
    }
}
