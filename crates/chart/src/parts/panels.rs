//! A plot's panels, set in a grid between the names of the axes that they share.

use super::legend::Legend;
use super::room::Room;
use crate::canvas::colour::PAPER;
use crate::canvas::drawing::{Align, Drawing};
use crate::canvas::geometry::Rect;
use crate::canvas::text::{AXIS_NAME, HEADING, SUBTITLE, Style};
use crate::model::Panel;

const PANEL_SPACING: f64 = 26.0;
const NAME_GAP: f64 = 10.0;
/// For the name that stands beside the panels.
const NAME_ROOM: f64 = 46.0;

/// A drawn plot, not yet arranged on a page.
#[derive(Default)]
pub struct DrawnPlot {
    /// Each has the top left corner of its plotting area at the origin.
    pub panels: Vec<Panel<Drawing>>,
    /// The plotting area of the tallest panel.
    pub area: Rect,
    pub x_name: String,
    pub y_name: String,
    pub legend: Legend,
    /// Its values rise up the side, where those of a table run down.
    pub y_rises: bool,
}

/// Draws each panel, keeping its title.
pub fn each_panel<T, U>(panels: &[Panel<T>], draw: impl Fn(&T) -> U) -> Vec<Panel<U>> {
    let drawn = |panel: &Panel<T>| Panel { title: panel.title.clone(), data: draw(&panel.data) };
    panels.iter().map(drawn).collect()
}

pub fn area(width: f64, height: f64) -> Rect {
    Rect::between((0.0, 0.0), (width, height))
}

/// Writes "No data" in the middle of an area.
pub fn say_no_data(drawing: &mut Drawing, area: Rect) {
    drawing.rect(Rect::around(area.centre(), 70.0, 22.0), PAPER);
    drawing.text("No data", area.centre(), Align::Middle, SUBTITLE);
}

impl DrawnPlot {
    /// The panels and axis names as one drawing, and the legend that goes with it.
    pub fn arrange(self, room: Room) -> (Drawing, Legend) {
        let mut body = Drawing::default();
        if self.panels.is_empty() || self.area.width() * self.area.height() == 0.0 {
            body.rect(area(300.0, 120.0), PAPER);
            say_no_data(&mut body, area(300.0, 120.0));
            return (body, Legend::default());
        }
        let is_stacked = room.is_narrow() && self.panels.len() > 1;
        let plotted = set_in_grid(&mut body, self.panels, self.area, room);
        let (bounds, y) = (body.bounds(), plotted.centre().1);

        let x_name = AXIS_NAME.wrap(&self.x_name, plotted.width().max(420.0).min(room.width), 6);
        body.hang(
            within(x_name, AXIS_NAME, plotted.centre().0, bounds, room),
            0.0,
            bounds.bottom + NAME_GAP,
        );

        let y_name = AXIS_NAME.wrap(&self.y_name, plotted.height() + 20.0, 3);
        let words_fit = AXIS_NAME.widest(self.y_name.split(' ')) <= plotted.height() + 20.0;
        if y_name.is_empty() || y_name.len() <= 2 && words_fit && !room.is_narrow() {
            let name = Drawing::paragraph(y_name, Align::Middle, AXIS_NAME).with_text_turned();
            let x = bounds.left - NAME_GAP - name.bounds().right;
            body.place(name, (x, y));
        } else {
            // The name has no room beside the plot, so it goes above the labels.
            let width = bounds.width().max(420.0).min(room.width - 2.0);
            let arrow = if self.y_rises { '↑' } else { '↓' };
            let mut lines = AXIS_NAME.wrap(&format!("{arrow} {}", self.y_name), width, 6);
            // Under stacked panels, the other name is a long way off.
            if is_stacked && !self.x_name.is_empty() {
                lines.extend(AXIS_NAME.wrap(&format!("→ {}", self.x_name), width, 6));
            }
            let name = Drawing::paragraph(lines, Align::Start, AXIS_NAME);
            let y = bounds.top - NAME_GAP - name.bounds().bottom;
            body.place(name, (bounds.left, y));
        }
        (body, self.legend)
    }
}

/// Returns the rectangle around all the plotting areas.
fn set_in_grid(body: &mut Drawing, panels: Vec<Panel<Drawing>>, area: Rect, room: Room) -> Rect {
    let titles: Vec<&str> = panels.iter().map(|panel| &*panel.title).collect();
    let titles = HEADING.wrap_apart(&titles, area.width().max(200.0).min(room.width - 2.0), 5);
    let titled = |(panel, title): (Panel<Drawing>, _)| titled(panel.data, title, area, room);
    let mut panels: Vec<_> = panels.into_iter().zip(titles).map(titled).collect();
    for (index, panel) in panels.iter_mut().enumerate() {
        panel.targets.iter_mut().for_each(|(_, address)| address.panel = index);
    }
    let cell = Rect::enclosing(panels.iter().map(Drawing::bounds));
    let pitch = (cell.width() + PANEL_SPACING).ceil();
    let columns = column_count(panels.len(), pitch, cell.height(), room);
    let (mut y, mut bottom) = (0.0, 0.0);
    for in_row in panels.chunks_mut(columns) {
        let mut row = Drawing::default();
        for (column, panel) in in_row.iter_mut().enumerate() {
            row.place(std::mem::take(panel), (column as f64 * pitch, 0.0));
        }
        let bounds = row.bounds();
        if !body.is_empty() {
            y = (bottom + PANEL_SPACING - bounds.top).ceil();
        }
        bottom = y + bounds.bottom;
        body.place(row, (0.0, y));
    }
    let right = (columns - 1) as f64 * pitch + area.right;
    Rect::between((area.left, 0.0), (right, bottom.min(y + area.bottom)))
}

fn titled(mut drawing: Drawing, title: Vec<String>, area: Rect, room: Room) -> Drawing {
    let bounds = drawing.bounds();
    let title = within(title, HEADING, area.centre().0, bounds, room);
    drawing.place(title.clone(), (0.0, bounds.top.min(0.0) - 6.0 - title.bounds().bottom));
    drawing
}

/// Lines centred on `x`, or as near to that as keeps them in the room that starts where `bounds` do.
fn within(lines: Vec<String>, style: Style, x: f64, bounds: Rect, room: Room) -> Drawing {
    let reach = style.widest(&lines) / 2.0;
    let last = bounds.left + room.width - 2.0 - reach;
    let x = if room.is_firm { x.min(last).max(bounds.left + reach) } else { x };
    let mut drawing = Drawing::default();
    drawing.place(Drawing::paragraph(lines, Align::Middle, style), (x, 0.0));
    drawing
}

/// As many columns as fit, or fewer if that fills the last row better.
fn column_count(panels: usize, width: f64, height: f64, room: Room) -> usize {
    let fitting = if room.is_firm {
        (room.width + PANEL_SPACING - NAME_ROOM) / width
    } else {
        // Two above one would leave a quarter blank, and very many in a few columns make a strip.
        let wide = if panels == 3 { 1.3 * room.width } else { room.width };
        (wide / width).max((panels as f64 * height / width).sqrt())
    };
    panels.div_ceil(panels.div_ceil((fitting as usize).clamp(1, panels)))
}
