//! Where things are drawn.

use oddsmith_model::{Estimate, View};

use super::samples::{Sample, categories, hard_cases, numbers, ordinary};
use super::{marks, texts, words};
use crate::Plot;
use crate::canvas::colour;
use crate::canvas::drawing::Mark;
use crate::canvas::geometry::Rect;
use crate::canvas::text::LABEL;

fn overlap(a: Rect, b: Rect) -> bool {
    let (a, b) = (a.grown(-0.01, -0.01), b.grown(-0.01, -0.01));
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

#[test]
fn nothing_is_clipped_and_no_text_overlaps_in_any_hard_case() {
    for (case, sample) in hard_cases() {
        let layouts = sample.every_kind().into_iter().flat_map(|(kind, chart)| {
            let all = [chart.lay_out(), chart.lay_out_within(1160.0), chart.lay_out_within(340.0)];
            all.into_iter()
                .zip(["file", "wide", "narrow"])
                .map(move |(it, room)| (format!("{kind} {room}"), it))
        });
        for (kind, picture) in layouts {
            let picture = picture.unwrap_or_else(|error| panic!("{case} {kind}: {error}"));
            for mark in &picture.drawing.marks {
                let Rect { left, top, right, bottom } = mark.bounds();
                let inside =
                    left >= 0.0 && top >= 0.0 && right <= picture.width && bottom <= picture.height;
                assert!(inside, "{case} {kind}: {mark:?} is clipped");
            }
            let boxes: Vec<_> =
                texts(&picture.drawing.marks).map(|text| (text.bounds(), &text.content)).collect();
            for (index, (bounds, text)) in boxes.iter().enumerate() {
                let is_raw = text.contains("NaN") || text.contains("inf");
                // The sample itself labels a row "NaN".
                assert!(!is_raw || case == "odd_axes", "{case} {kind}: {text}");
                let other = boxes[..index].iter().find(|other| overlap(*bounds, other.0));
                assert!(other.is_none(), "{case} {kind}: {text:?} overlaps {other:?}");
            }
        }
    }
}

#[test]
fn a_heatmap_prints_each_value_with_the_first_row_on_top() {
    let sample = Sample { x: numbers("", [1]), y: numbers("", [1, 2]), ..ordinary() };
    let marks = marks(&sample.chart(sample.heatmap(false)));
    let y = |value| texts(&marks).find(|text| text.content == value).unwrap().at.1;
    assert!(y("16.8%") < y("4.3%"));
}

#[test]
fn panels_share_one_scale() {
    let sample = Sample { panels: 4, ..ordinary() };
    let Plot::Distribution(mut plot) = sample.distribution(View::AtLeast) else { unreachable!() };
    for series in &mut plot.panels[0].data {
        series.values.fill(Some(Estimate::solved(Some(0.01))));
    }
    let words = words(&sample.chart(Plot::Distribution(plot)));
    assert_eq!(words.iter().filter(|word| *word == "100%").count(), 4);
}

#[test]
fn stacked_segments_follow_the_labels_order_and_their_shares() {
    let sample = Sample { x: numbers("", [1]), value: |_| Some(0.5), ..ordinary() };
    let marks = marks(&sample.chart(sample.stacked_bars()));
    let segment = |index| {
        let fill = colour::of_outcome(index, 5);
        let is_segment = |mark: &&Mark| matches!(mark, Mark::Rect(_, colour) if *colour == fill);
        marks.iter().rfind(is_segment).unwrap().bounds()
    };
    assert!((1..5).all(|index| segment(index - 1).right <= segment(index).left));
    assert!((segment(2).width() / segment(0).width() - 6.0).abs() < 0.1);
}

#[test]
fn a_line_breaks_at_a_missing_value() {
    let sample = Sample { y: categories("", "", 1), ..ordinary() };
    let Plot::Lines(mut plot) = sample.lines() else { unreachable!() };
    plot.panels[0].data[0].name.clear();
    plot.panels[0].data[0].values[3] = None;
    let lengths: Vec<_> = marks(&sample.chart(Plot::Lines(plot)))
        .into_iter()
        .filter_map(|mark| match mark {
            Mark::Line { points, .. } => Some(points.len()),
            _ => None,
        })
        .collect();
    assert_eq!(lengths, [3, 4]);
}

#[test]
fn an_exact_value_is_ringed_only_beside_an_interval() {
    let sample = Sample { x: numbers("", [1]), y: categories("", "", 1), ..ordinary() };
    let is_ringed = |estimate| {
        let Plot::Lines(mut plot) = sample.lines() else { unreachable!() };
        plot.panels[0].data[0].values = vec![Some(estimate)];
        let marks = marks(&sample.chart(Plot::Lines(plot)));
        marks.iter().any(|mark| matches!(mark, Mark::Circle { filled: false, .. }))
    };
    assert!(is_ringed(Estimate::share(1, 4).with_exact(Some(0.3))));
    assert!(!is_ringed(Estimate::solved(Some(0.3))));
}

#[test]
fn an_interval_does_not_stretch_a_scale_of_chances_past_100_per_cent() {
    let sample = Sample { value: |_| Some(0.99), ..ordinary() };
    let words = words(&sample.chart(sample.lines()));
    assert_eq!(words.iter().rfind(|word| word.ends_with('%')).unwrap(), "100%");
}

#[test]
fn a_chart_of_nothing_says_so() {
    let empty = Sample { value: |_| None, ..ordinary() };
    let no_panels = Sample { panels: 0, ..ordinary() };
    for chart in [empty.chart(empty.lines()), no_panels.chart(no_panels.heatmap(false))] {
        assert!(words(&chart).contains(&"No data".to_owned()));
    }
}

#[test]
fn text_wraps_between_words_and_keeps_its_end_when_cut() {
    assert_eq!(LABEL.wrap("rome_initiative wins", 70.0, 9), ["rome_", "initiative", "wins"]);
    let cut = LABEL.wrap("a label far too long for its place = 17", 100.0, 1).concat();
    assert!(cut.starts_with("a label") && cut.contains('…') && cut.ends_with("17"));
    assert!(LABEL.width(&cut) <= 100.0);
}

#[test]
fn ordinary_charts_fit_a_phone_with_their_panels_stacked() {
    for panels in [1, 3] {
        let sample = Sample { panels, x: numbers("Light horse", 0..6), ..ordinary() };
        for (kind, chart) in sample.every_kind() {
            let picture = chart.lay_out_within(340.0).unwrap();
            assert!(picture.width <= 340.0, "{kind} in {panels} panels: {}", picture.width);
            assert!(texts(&picture.drawing.marks).all(|text| text.style.size >= 11.0));
        }
    }
}

#[test]
fn labels_that_differ_in_one_word_stay_distinct_however_little_room_they_have() {
    let label = |who, what| {
        format!(
            "When the river is crossed by {who} in the dark of night, {what} flee from the field"
        )
    };
    let labels = [
        label("knights", "all"),
        label("knaves", "all"),
        label("knaves", "few"),
        "x".repeat(90) + "a" + &"y".repeat(90),
        "x".repeat(90) + "b" + &"y".repeat(90),
    ];
    for (width, lines) in [(90.0, 1), (170.0, 1), (100.0, 3), (300.0, 6)] {
        let wrapped = LABEL.wrap_apart(&labels, width, lines);
        assert_eq!(std::collections::HashSet::<_>::from_iter(&wrapped).len(), 5, "{wrapped:?}");
        assert!(LABEL.widest(wrapped.concat()) <= width);
    }
    assert_eq!(LABEL.wrap_apart(&labels, 300.0, 6)[0].join(" "), labels[0]);
}

#[test]
fn a_parameter_in_per_cent_is_labelled_so() {
    let mut sample = ordinary();
    sample.x.values =
        crate::AxisValues::Numbers(vec![0.05, 0.15, 0.35], oddsmith_model::Unit::Chance);
    for plot in [sample.lines(), sample.heatmap(false)] {
        assert!(words(&sample.chart(plot)).contains(&"15%".to_owned()));
    }
}
