//! The plotting area of series: swept values along the bottom, a measure up the side.

use oddsmith_model::{Estimate, Unit};

use crate::canvas::drawing::Drawing;
use crate::canvas::geometry::Rect;
use crate::model::{Address, AxisValues, Panel, Series};
use crate::parts::axis::{self, grid_up, have_room, steps_up, ticks_across};
use crate::parts::number::{self, Notation, drawable, drawable_estimate};
use crate::parts::panels::{self, DrawnPlot, each_panel, say_no_data};
use crate::parts::room::Room;
use crate::parts::scale::{Scale, Tick};
use crate::parts::slots::{SlotAxis, centre};

/// The size of a lone panel.
const SIZE: (f64, f64) = (720.0, 380.0);
/// Beyond this many, the swept values are not each given a tick.
const MOST_OWN_TICKS: usize = 32;
/// The side of the square around a point in which a pointer finds it.
const REACH: f64 = 22.0;

pub struct SeriesFrame {
    pub area: Rect,
    /// A stop is a swept value's index and its x. They run from left to right.
    pub stops: Vec<(usize, f64)>,
    /// The least distance between stops.
    pub pitch: f64,
    pub is_numeric: bool,
    scale: Scale,
    x_labels: Drawing,
}

impl SeriesFrame {
    /// `room_for_bars` leaves half a bar before the first number and after the last.
    pub fn new(
        x: &AxisValues,
        panels: &[Panel<Vec<Series>>],
        scale: Scale,
        least_height: f64,
        room_for_bars: bool,
        room: Room,
    ) -> Self {
        let shrinkage = room.shrinkage(panels.len());
        let height = (SIZE.1 * shrinkage.max(0.45)).max(least_height).round();
        let mut frame = Self {
            area: panels::area(room.across(SIZE.0, panels.len()), height),
            stops: Vec::new(),
            pitch: 0.0,
            is_numeric: matches!(x, AxisValues::Numbers(..)),
            scale: scale.rounded(steps_up(height)),
            x_labels: Drawing::default(),
        };
        match x {
            AxisValues::Numbers(numbers, unit) => {
                frame.place_numbers(numbers, *unit, room_for_bars)
            }
            AxisValues::Categories(_) => {
                frame.place_categories(&SlotAxis::of(x, room), most_series(panels), room)
            }
        }
        frame
    }

    pub fn y(&self, value: f64) -> f64 {
        (1.0 - self.scale.fraction(value)) * self.area.bottom
    }

    /// Each stop's x, with what is drawable of the series' value there.
    pub fn along(&self, series: &Series) -> impl Iterator<Item = (f64, Option<Estimate>)> {
        let point = |index: usize| drawable_estimate((*series.values.get(index)?)?);
        self.stops.iter().map(move |&(index, x)| (x, point(index)))
    }

    /// Where a pointer finds each value: near its point, or for bars anywhere above its stop.
    pub fn targets(&self, all: &[Series], as_bars: bool) -> Vec<(Rect, Address)> {
        let width = if self.is_numeric && !as_bars { self.pitch.min(REACH) } else { self.pitch };
        let mut targets = Vec::new();
        for (row, series) in all.iter().enumerate() {
            for (&(column, _), (x, point)) in self.stops.iter().zip(self.along(series)) {
                let Some(value) = point.and_then(|point| point.value) else { continue };
                let (y, height) = if as_bars {
                    (self.area.centre().1, self.area.height())
                } else {
                    (self.y(value), REACH)
                };
                let address = Address { row, column, ..Address::default() };
                targets.push((Rect::around((x, y), width, height), address));
            }
        }
        targets
    }

    /// Whether the points are far enough apart to be marked one by one.
    pub fn has_markers(&self) -> bool {
        !self.is_numeric || self.area.width() / self.stops.len().max(1) as f64 >= 14.0
    }

    /// The panels: the axes, with what `draw` plots over them.
    pub fn plot(
        &self,
        panels: &[Panel<Vec<Series>>],
        draw: impl Fn(&[Series]) -> Drawing,
    ) -> DrawnPlot {
        let panels = each_panel(panels, |all| {
            let mut drawing = grid_up(self.scale, self.area.right, self.area.bottom);
            drawing.place(self.x_labels.clone(), (0.0, self.area.bottom));
            let plotted = draw(all);
            if plotted.is_empty() {
                say_no_data(&mut drawing, self.area);
            }
            drawing.place(plotted, (0.0, 0.0));
            drawing
        });
        DrawnPlot { panels, area: self.area, y_rises: true, ..DrawnPlot::default() }
    }

    fn place_categories(&mut self, slots: &SlotAxis, series: usize, room: Room) {
        let count = slots.count().max(1) as f64;
        let side_by_side = (series as f64 * 9.0 + 14.0).min(2.0 * self.area.width() / count);
        let wanted = (self.area.width() / count).max(side_by_side).floor().max(1.0);
        self.pitch = slots.column_width(wanted, wanted * room.stretch());
        self.area.right = self.pitch * count;
        self.stops = (0..slots.count()).map(|index| (index, centre(index, self.pitch))).collect();
        self.x_labels = slots.below(self.pitch);
    }

    fn place_numbers(&mut self, numbers: &[f64], unit: Unit, room_for_bars: bool) {
        let indexed = numbers.iter().enumerate();
        let mut sorted: Vec<_> =
            indexed.filter_map(|(i, &number)| Some((i, drawable(number)?))).collect();
        sorted.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut values: Vec<_> = sorted.iter().map(|&(_, value)| value).collect();
        values.dedup();
        let scale = Scale::covering(&values, Notation::plain(unit));
        let fraction = |value| if values.len() == 1 { 0.5 } else { scale.fraction(value) };
        let gaps = values.windows(2).map(|pair| fraction(pair[1]) - fraction(pair[0]));
        let least_gap = gaps.fold(1.0, f64::min);

        let half_bar = self.area.width() * least_gap / (1.0 + least_gap) / 2.0;
        let inset = if room_for_bars { half_bar + 4.0 } else { 14.0 };
        let span = self.area.width() - 2.0 * inset;
        self.pitch = least_gap * span;
        self.stops =
            sorted.iter().map(|&(index, value)| (index, inset + fraction(value) * span)).collect();

        let own_tick = |(&value, label)| Tick { fraction: fraction(value), label };
        let ticks = (values.len() <= MOST_OWN_TICKS)
            .then(|| {
                values.iter().zip(number::labels(&values, unit)).map(own_tick).collect::<Vec<_>>()
            })
            .filter(|ticks| have_room(ticks, span))
            .unwrap_or_else(|| ticks_across(scale, span));
        self.x_labels.place(axis::below(&ticks, span), (inset, 0.0));
    }
}

/// The most series that any one panel has.
pub fn most_series(panels: &[Panel<Vec<Series>>]) -> usize {
    panels.iter().map(|panel| panel.data.len()).max().unwrap_or(0)
}

/// How far from a stop to put one of several things that stand side by side, `step` apart.
pub fn sidestep(index: usize, count: usize, step: f64) -> f64 {
    (index as f64 - (count as f64 - 1.0) / 2.0) * step
}

/// Whether two things, each given with its x, fall in one column of pixels.
pub fn same_column<T>(a: &(f64, T), b: &(f64, T)) -> bool {
    a.0.floor() == b.0.floor()
}
