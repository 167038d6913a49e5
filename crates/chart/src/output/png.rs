//! A chart's SVG as PNG.

use std::collections::BTreeSet;
use std::error::Error;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontResolver, ImageHrefResolver, Options, Tree};

use super::fallback_fonts::{Typeset, typeset};

/// How many pixels of the PNG lie along one pixel of the SVG.
const SCALE: f32 = 2.0;

/// Rectangles are snapped to whole pixels, so that bars are sharp and no seam shows between cells.
const STYLE_SHEET: &str = "rect { shape-rendering: crispEdges }";

/// The file, and the letters that are drawn as boxes for want of a font.
pub fn render(svg: &str) -> Result<(Vec<u8>, BTreeSet<char>), Box<dyn Error + Send + Sync>> {
    let typeset = typeset(svg);
    let tree = parse(&typeset)?;
    let (width, height) = tree.size().to_int_size().dimensions();
    let mut pixmap = Pixmap::new(width * SCALE as u32, height * SCALE as u32)
        .ok_or("the picture is too wide")?;
    resvg::render(&tree, Transform::from_scale(SCALE, SCALE), &mut pixmap.as_mut());
    Ok((encode(pixmap)?, typeset.missing))
}

fn parse(Typeset { svg, fonts, .. }: &Typeset) -> Result<Tree, resvg::usvg::Error> {
    // resvg gives each shape with an `opacity` a layer of its own, which is slow. Only fills are
    // ever translucent, so this looks the same. Users' text cannot match: its quotes are escaped.
    let svg = svg.replace(" opacity=\"", " fill-opacity=\"");
    // A chart has no images, and the default resolver would read files.
    let image_href_resolver = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _| None),
        resolve_string: Box::new(|_, _| None),
    };
    let (style_sheet, fontdb) = (Some(STYLE_SHEET.to_owned()), fonts.clone());
    // Each foreign letter has been given its font. Left to itself, resvg would change that of the others too.
    let font_resolver = FontResolver {
        select_fallback: Box::new(|_, tried, fonts| {
            fonts.faces().next().map(|it| it.id).filter(|it| !tried.contains(it))
        }),
        ..FontResolver::default()
    };
    let options =
        Options { font_resolver, style_sheet, fontdb, image_href_resolver, ..Options::default() };
    Tree::from_str(&svg, &options)
}

fn encode(mut pixmap: Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    // Most rows of a chart repeat the row above.
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(without_alpha(pixmap.data_mut()))?;
    writer.finish()?;
    Ok(file)
}

/// RGBA pixels as RGB, in the same memory. The paper is opaque, so nothing is lost.
fn without_alpha(bytes: &mut [u8]) -> &[u8] {
    let pixels = bytes.len() / 4;
    for pixel in 0..pixels {
        let (from, to) = (4 * pixel, 3 * pixel);
        [bytes[to], bytes[to + 1], bytes[to + 2]] = [bytes[from], bytes[from + 1], bytes[from + 2]];
    }
    &bytes[..3 * pixels]
}
