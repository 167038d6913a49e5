//! A picture as SVG.

use std::error::Error;

use plotters::prelude::{Color, DrawingBackend, FontTransform, IntoFont, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontStyle, RGBAColor};

use crate::canvas::colour::{Colour, ON_DARK};
use crate::canvas::drawing::{Align, Mark, Picture, RING_WIDTH, Text};
use crate::canvas::font::FontWeight;
use crate::canvas::geometry::{Rect, Xy};

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// How many SVG units make a pixel. plotters writes only whole numbers, and curves would wobble if
/// those were whole pixels.
const SCALE: f64 = 4.0;

/// Verdana has nearly DejaVu's widths and the rest are narrower, so the layout holds in each.
const FONTS: &str = "'DejaVu Sans',Verdana,Arial,Helvetica,sans-serif";

/// plotters divides font sizes by this.
const SIZE_DIVISOR: f64 = 1.24;

/// Attributes that plotters repeats on every element, and that are removed. Most are defaults or
/// are set at the root. Without `dy`, text stands on its baseline in any font. Users' text cannot
/// match these, because its quotes are escaped.
const REDUNDANT: [&str; 5] = [
    r#" opacity="1""#,
    r#" stroke="none""#,
    r#" dy="0.76em""#,
    r#" text-anchor="start""#,
    r#" font-family="sans-serif""#,
];

pub fn render(picture: &Picture) -> Fallible<String> {
    let Picture { width, height, .. } = *picture;
    let (right, bottom) = in_units((width, height));
    let mut document = String::new();
    {
        let mut backend = SVGBackend::with_string(&mut document, (right as u32, bottom as u32));
        for mark in &picture.drawing.marks {
            draw(&mut backend, mark)?;
        }
        backend.present()?;
    }
    let (_root, body) = document.split_once('\n').unwrap_or_default();
    let body =
        REDUNDANT.iter().fold(body.to_owned(), |body, attribute| body.replace(attribute, ""));
    let body = body.replace("\n</text>", "</text>").replace("\">\n", "\">");
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {right} {bottom}\" font-family=\"{FONTS}\" \
         stroke-linecap=\"round\" stroke-linejoin=\"round\">\n{body}"
    ))
}

/// CSS that suits charts to a dark page.
pub fn dark_style() -> String {
    let hex = |Colour { rgb: [red, green, blue], .. }| format!("#{red:02X}{green:02X}{blue:02X}");
    let rules = ON_DARK.into_iter().flat_map(|(light, dark)| {
        ["fill", "stroke"].map(|it| format!("[{it}=\"{}\"]{{{it}:{}}}", hex(light), hex(dark)))
    });
    rules.collect()
}

/// The document with a clear rectangle on top for each hint.
pub fn with_hints(svg: &str, hints: &[(Rect, String)]) -> String {
    let mut document = svg.trim_end().trim_end_matches("</svg>").to_owned();
    document.push_str("<g fill=\"transparent\">\n");
    for (rect, hint) in hints {
        let (x, y) = in_units((rect.left, rect.top));
        let (width, height) = in_units((rect.width(), rect.height()));
        let hint = hint.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;");
        document.push_str(&format!("<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" data-hint=\"{hint}\"/>\n"));
    }
    document + "</g></svg>\n"
}

fn draw(backend: &mut SVGBackend, mark: &Mark) -> Fallible<()> {
    let at = |point: &Xy| in_units(*point);
    let units = |length: &f64| (length * SCALE).round() as u32;
    match mark {
        Mark::Rect(rect, colour) => {
            let (from, to) = (at(&(rect.left, rect.top)), at(&(rect.right, rect.bottom)));
            backend.draw_rect(from, to, &paint(*colour), true)?;
        }
        Mark::Polygon(points, colour) => {
            backend.fill_polygon(points.iter().map(at), &paint(*colour))?
        }
        Mark::Line { points, width, colour } => {
            let stroke = paint(*colour).stroke_width(units(width));
            backend.draw_path(points.iter().map(at), &stroke)?;
        }
        Mark::Circle { centre, radius, colour, filled } => {
            let stroke = paint(*colour).stroke_width(units(&RING_WIDTH));
            backend.draw_circle(at(centre), units(radius), &stroke, *filled)?;
        }
        Mark::Text(text) => write(backend, text)?,
    }
    Ok(())
}

fn write(backend: &mut SVGBackend, text: &Text) -> Fallible<()> {
    let weight = match text.style.weight {
        FontWeight::Regular => FontStyle::Normal,
        FontWeight::Bold => FontStyle::Bold,
    };
    let anchor = match text.align {
        Align::Start => HPos::Left,
        Align::Middle => HPos::Center,
        Align::End => HPos::Right,
    };
    let turn = if text.turned { FontTransform::Rotate270 } else { FontTransform::None };
    let style = ("sans-serif", text.style.size * SCALE * SIZE_DIVISOR, weight)
        .into_font()
        .transform(turn)
        .color(&paint(text.style.colour))
        .pos(Pos::new(anchor, VPos::Top));
    Ok(backend.draw_text(&text.content, &style, in_units(text.baseline()))?)
}

fn paint(Colour { rgb, opacity }: Colour) -> RGBAColor {
    RGBAColor(rgb[0], rgb[1], rgb[2], opacity)
}

/// A point in the SVG's units, as the whole numbers that plotters takes.
fn in_units((x, y): Xy) -> (i32, i32) {
    ((x * SCALE).round() as i32, (y * SCALE).round() as i32)
}
