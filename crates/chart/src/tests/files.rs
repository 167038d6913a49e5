//! The SVG and PNG files, and the errors given instead of them.

use std::collections::HashSet;
use std::io::Cursor;

use oddsmith_model::View;

use super::samples::{Sample, categories, numbers, ordinary};
use super::{marks, texts};
use crate::Chart;
use crate::canvas::colour::{Colour, PAPER};
use crate::canvas::drawing::Mark;
use crate::canvas::geometry::Rect;
use crate::limits::{MAX_COLOURS, MAX_PANELS};

/// A chart's PNG, decoded. Its size is checked to be twice the SVG's.
struct Pixels {
    rgb: Vec<u8>,
    width: usize,
}

impl Pixels {
    fn of(chart: &Chart) -> Self {
        let (picture, file) = (chart.lay_out().unwrap(), chart.files().unwrap().png);
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut rgb).unwrap();
        assert_eq!(f64::from(info.width), 2.0 * picture.width);
        assert_eq!(f64::from(info.height), 2.0 * picture.height);
        Self { rgb, width: info.width as usize }
    }

    /// The pixels inside a rectangle of the layout.
    fn within(&self, rect: Rect) -> impl Iterator<Item = [u8; 3]> {
        let span = |from: f64, to: f64| (2.0 * from).ceil() as usize..(2.0 * to) as usize;
        let row = move |y| span(rect.left, rect.right).map(move |x| y * self.width + x);
        span(rect.top, rect.bottom).flat_map(row).map(|at| self.rgb.as_chunks().0[at])
    }
}

#[test]
fn users_text_stays_text_in_svg() {
    let text = "<script>a & \"b\"</script>\u{0}\u{1b}\u{ffff}\n opacity=\"1\"";
    let sample = Sample {
        x: categories(text, text, 2),
        y: categories(text, text, 2),
        panels: 2,
        text,
        ..ordinary()
    };
    for (kind, chart) in sample.every_kind() {
        let svg = chart.svg().unwrap();
        let escaped = "&lt;script&gt;a &amp; &quot;b&quot;&lt;/script&gt; opacity=&quot;1&quot;";
        assert!(svg.contains(escaped) && !svg.contains("<script"), "{kind}");
        assert!(!svg.contains(|c: char| c.is_control() && c != '\n' || c == '\u{ffff}'), "{kind}");
    }
}

#[test]
fn svg_is_repeatable_and_names_its_fonts_once() {
    let sample = ordinary();
    let svg = sample.chart(sample.lines()).svg().unwrap();
    assert_eq!(svg, sample.chart(sample.lines()).svg().unwrap());
    assert_eq!(svg.matches("font-family").count(), 1);
    assert!(svg.starts_with("<svg ") && svg.ends_with("</svg>\n") && !svg.contains(" dy="));
}

#[test]
fn thousands_of_values_make_a_small_svg() {
    let sample = Sample { x: numbers("Total", 0..20_000), ..ordinary() };
    let svg = sample.chart(sample.distribution(View::Exactly)).svg().unwrap();
    assert!(svg.len() < 80_000, "{} bytes", svg.len());
}

#[test]
fn a_hinted_svg_tells_its_width_and_whether_it_has_hints() {
    let sample = ordinary();
    let chart = sample.chart(sample.heatmap(false));
    for (most_hints, hint, written) in [(32, Some("a"), 32), (31, Some("a"), 0), (32, None, 0)] {
        let hinted = chart.plot_for_page(900.0, most_hints, &|_| hint.map(str::to_owned)).unwrap();
        assert_eq!(hinted.svg.matches("data-hint").count(), written);
        assert_eq!(hinted.has_hints, written > 0);
        assert!(hinted.svg.contains(&format!("/svg\" width=\"{}\"", hinted.width)));
    }
}

#[test]
fn the_png_has_every_text_in_its_colour_from_end_to_end() {
    let sample = ordinary();
    let chart = sample.chart(sample.heatmap(false));
    let pixels = Pixels::of(&chart);
    for text in texts(&marks(&chart)) {
        let (all, reach) = (text.bounds(), text.style.size * 1.5);
        let ends = if text.turned {
            [Rect { bottom: all.top + reach, ..all }, Rect { top: all.bottom - reach, ..all }]
        } else {
            [Rect { right: all.left + reach, ..all }, Rect { left: all.right - reach, ..all }]
        };
        for end in ends {
            assert!(pixels.within(end).any(|rgb| rgb == text.style.colour.rgb), "{text:?}");
        }
    }
}

#[test]
fn small_cells_in_the_png_have_their_colours_and_no_seams() {
    let sample = Sample { x: numbers("", 0..100), y: numbers("", 0..60), ..ordinary() };
    let chart = sample.chart(sample.heatmap(false));
    let (picture, pixels) = (chart.lay_out().unwrap(), Pixels::of(&chart));
    let fills = picture.drawing.marks.iter().filter_map(|mark| match mark {
        Mark::Rect(_, Colour { rgb, .. }) => Some(*rgb),
        _ => None,
    });
    let cells = Rect::enclosing(picture.drawing.targets.iter().map(|(cell, _)| *cell));
    let (fills, shown): (HashSet<_>, HashSet<_>) =
        (fills.collect(), pixels.within(cells).collect());
    assert!(shown.len() > 100 && shown.is_subset(&fills) && !shown.contains(&PAPER.rgb));
}

#[test]
fn any_text_can_be_drawn_in_the_png() {
    let text = "騎兵 🎲 فارس לא e\u{301}\u{200d} \u{301} \u{10ffff} <image href=\"a\"/> &amp; ]]>";
    let x = categories(text, text, 2);
    let sample = Sample { x, y: categories("\u{200b}", "\u{a0}", 2), text, ..ordinary() };
    Pixels::of(&sample.chart(sample.lines()));
}

#[test]
fn too_much_data_is_refused_with_what_to_reduce() {
    let refusal = |sample: Sample, plot: fn(&Sample) -> _| {
        sample.chart(plot(&sample)).svg().unwrap_err().to_string()
    };
    let panels = Sample { panels: MAX_PANELS + 1, ..ordinary() };
    assert_eq!(
        refusal(panels, Sample::lines),
        "the chart would have 49 panels, and at most 48 can be drawn; \
         split it by fewer values, or hold a parameter fixed"
    );
    let series = Sample { y: categories("", "", MAX_COLOURS + 1), ..ordinary() };
    assert!(refusal(series, Sample::lines).contains("41 series"));
    let cells = Sample { x: numbers("", 0..300), y: numbers("", 0..300), ..ordinary() };
    assert!(refusal(cells, |sample| sample.heatmap(false)).contains("90000 cells"));
    let area = Sample { x: numbers("", 0..200), panels: 40, ..ordinary() };
    assert!(refusal(area, Sample::stacked_bars).contains("fewer panels"));
}
