//! The SVG and PNG files, and the errors given instead of them.

use std::io::Cursor;

use super::samples::{Sample, categories, numbers, ordinary};
use super::texts;
use crate::chart::View;
use crate::chart::limits::{MAX_COLOURS, MAX_PANELS};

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
fn the_png_is_twice_the_size_and_has_ink_wherever_there_is_text() {
    let sample = ordinary();
    let chart = sample.chart(sample.lines());
    let picture = chart.lay_out().unwrap();
    let mut reader = png::Decoder::new(Cursor::new(chart.png().unwrap())).read_info().unwrap();
    let mut dots = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut dots).unwrap();
    assert_eq!(f64::from(info.width), 2.0 * picture.width);
    assert_eq!(f64::from(info.height), 2.0 * picture.height);
    for text in texts(&picture.marks) {
        let bounds = text.bounds();
        let span = |from: f64, to: f64| (2.0 * from) as usize..(2.0 * to) as usize;
        let has_ink =
            |y| span(bounds.left, bounds.right).any(|x| dots[y * info.line_size + 3 * x] < 128);
        assert!(span(bounds.top, bounds.bottom).any(has_ink), "{text:?}");
    }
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
