//! A chart on a page: its words as text, and its plot laid out for a phone and for a desktop.

use oddsmith_chart::HintedSvg;
use serde_json::{Value as Json, json};

use crate::document::Figure;

/// A browser is slow with more SVG than this.
const MOST_BYTES: usize = 6 << 20;
const MOST_HINTS: usize = 4_000;
/// What the page leaves of a screen of 360 pixels, and of 1,280.
const NARROW: f64 = 334.0;
const WIDE: f64 = 1160.0;
/// The widths from which `style.css` can show the wide plot. One that is wider still scrolls.
const STEPS: [f64; 5] = [500.0, 650.0, 800.0, 1000.0, WIDE];
const SCROLLING_FROM: f64 = 800.0;

/// The charts of one page, which share its bytes.
pub struct Gallery {
    room: usize,
    /// Where it is known, one layout will do.
    width: Option<f64>,
    pub left_out: Vec<String>,
}

impl Gallery {
    pub fn new() -> Self {
        Self { room: MOST_BYTES, width: None, left_out: Vec::new() }
    }

    pub fn of_width(width: f64) -> Self {
        Self { width: Some(width), ..Self::new() }
    }

    /// `heading` stands above it already.
    pub fn add(&mut self, figure: &Figure<'_>, heading: &str) -> Option<Json> {
        let Figure { chart, hint, .. } = figure;
        let draw = |width| chart.plot_for_page(width, MOST_HINTS, &|address| hint(chart, address));
        let reason = match draw(self.width.unwrap_or(WIDE)) {
            Ok(wide) if wide.svg.len() <= self.room => {
                self.room -= wide.svg.len();
                let narrow = (wide.width > NARROW && self.width.is_none())
                    .then(|| draw(NARROW).ok())
                    .flatten();
                let narrow = narrow.filter(|narrow| narrow.svg.len() <= self.room / 2);
                self.room -= narrow.as_ref().map_or(0, |narrow| narrow.svg.len());
                let from =
                    STEPS.into_iter().find(|step| wide.width <= *step).unwrap_or(SCROLLING_FROM);
                return Some(json!({
                    "title": chart.title,
                    "repeats_heading": chart.title == heading.replace('`', ""),
                    "subtitle": chart.subtitle,
                    "footer": chart.footer,
                    "basis": chart.basis,
                    "wide_from": narrow.as_ref().map(|_| from as u32),
                    "plots": narrow.iter().map(|it| plot(it, "narrow", NARROW + 30.0)).chain([plot(&wide, "wide", self.width.unwrap_or(WIDE))]).collect::<Json>(),
                }));
            }
            Ok(_) => "is too large for this page. It is in the results folder".to_owned(),
            Err(error) => format!("is left out: {error}"),
        };
        self.left_out.push(format!("The chart “{}” {reason}.", chart.title));
        None
    }
}

fn plot(HintedSvg { svg, width, has_hints }: &HintedSvg, kind: &str, room: f64) -> Json {
    json!({"kind": kind, "width": width, "has_hints": has_hints, "svg": svg, "overflows": *width > room})
}
