//! The page: titles, legend, panels and footer, from the top down.

use super::panels::{DrawnPlot, area};
use super::room::Room;
use crate::canvas::colour::{GRID, PAPER};
use crate::canvas::drawing::{Align, Drawing, Picture};
use crate::canvas::text::{FOOTER, SUBTITLE, Style, TITLE};
use crate::model::Chart;

const MARGIN: f64 = 24.0;
/// Lines and the outline of a value that is pointed at reach a little past their bounds.
pub const BARE_MARGIN: f64 = 2.0;
/// Keeps titles and footers from wrapping into a column over a small plot.
const LEAST_WIDTH: f64 = 560.0;

/// The whole chart, on paper.
pub fn compose(chart: &Chart, plot: DrawnPlot) -> Picture {
    let (body, legend) = plot.arrange(Room::FILE);
    let bounds = body.bounds();
    let width = bounds.width().ceil().max(LEAST_WIDTH);
    let prose = |text: &str, style: Style, most_lines| {
        Drawing::paragraph(style.wrap(text, width, most_lines), Align::Start, style)
    };

    let mut page = Column::default();
    page.stack(prose(&chart.title, TITLE, 4), 0.0, 0.0);
    page.stack(prose(&chart.subtitle, SUBTITLE, 8), 0.0, 4.0);
    page.stack(legend.draw(width), 0.0, 16.0);
    page.stack(body, (width / 2.0 - bounds.centre().0).round(), 16.0);
    let small_print = [&chart.footer[..], &chart.basis].concat();
    if !small_print.is_empty() {
        let mut rule = Drawing::default();
        rule.rule((0.0, 0.0), (width, 0.0), GRID);
        page.stack(rule, 0.0, 16.0);
        page.height += 5.0;
    }
    for entry in &small_print {
        page.stack(prose(entry, FOOTER, 20), 0.0, 3.0);
    }
    let mut paper = Drawing::default();
    paper.rect(area(width + 2.0 * MARGIN, page.height + 2.0 * MARGIN), PAPER);
    page.framed(paper, width, MARGIN)
}

/// The legend and the panels, on nothing.
pub fn bare(plot: DrawnPlot, room: Room) -> Picture {
    let (body, legend) = plot.arrange(room);
    let bounds = body.bounds();
    let legend = legend.draw(bounds.width().max(LEAST_WIDTH).min(room.width));
    let width = (bounds.width() + 1.0).max(legend.bounds().right).ceil();
    let mut page = Column::default();
    page.stack(legend, 0.0, 0.0);
    page.stack(body, (-bounds.left).ceil(), 14.0);
    page.framed(Drawing::default(), width, BARE_MARGIN)
}

/// Blocks, one under another.
#[derive(Default)]
struct Column {
    drawing: Drawing,
    height: f64,
}

impl Column {
    fn stack(&mut self, block: Drawing, x: f64, gap_above: f64) {
        if block.is_empty() {
            return;
        }
        if !self.drawing.is_empty() {
            self.height += gap_above;
        }
        self.height += self.drawing.hang(block, x, self.height);
    }

    fn framed(self, mut ground: Drawing, width: f64, margin: f64) -> Picture {
        ground.place(self.drawing, (margin, margin));
        Picture { width: width + 2.0 * margin, height: self.height + 2.0 * margin, drawing: ground }
    }
}
