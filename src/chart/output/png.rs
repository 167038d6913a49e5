//! A picture as PNG.

use plotters::prelude::{BitMapBackend, Color, DrawingBackend};

use super::mask::Mask;
use super::{Fallible, glyphs, paint, whole};
use crate::chart::canvas::colour::Colour;
use crate::chart::canvas::drawing::{Mark, Picture, RING_WIDTH};
use crate::chart::canvas::geometry::Xy;

/// Dots to a pixel.
const SCALE: f64 = 2.0;

pub fn render(picture: &Picture) -> Fallible<Vec<u8>> {
    let (width, height) = whole((picture.width, picture.height), SCALE);
    let size = (width as u32, height as u32);
    let mut dots = vec![u8::MAX; 3 * width as usize * height as usize];
    {
        let mut backend = BitMapBackend::with_buffer(&mut dots, size);
        let mut mask = Mask::new(width, height);
        for mark in &picture.marks {
            draw(&mut backend, &mut mask, mark)?;
        }
        backend.present()?;
    }
    encode(&dots, size)
}

fn draw(backend: &mut BitMapBackend, mask: &mut Mask, mark: &Mark) -> Fallible<()> {
    let scaled = |&(x, y): &Xy| (x * SCALE, y * SCALE);
    let all_scaled = |points: &[Xy]| points.iter().map(scaled).collect::<Vec<_>>();
    let colour = match mark {
        Mark::Rect(rect, colour) => {
            let from = whole((rect.left, rect.top), SCALE);
            let to = whole((rect.right, rect.bottom), SCALE);
            if from.0 < to.0 && from.1 < to.1 {
                backend.draw_rect(from, to, &paint(*colour), true)?;
            }
            return Ok(());
        }
        Mark::Polygon(points, colour) => {
            mask.polygon(&all_scaled(points));
            colour
        }
        Mark::Line { points, width, colour } => {
            for ends in all_scaled(points).windows(2) {
                mask.stroke(ends[0], ends[1], width * SCALE / 2.0);
            }
            colour
        }
        Mark::Disc { centre, radius, colour } => {
            mask.stroke(scaled(centre), scaled(centre), radius * SCALE);
            colour
        }
        Mark::Ring { centre, radius, colour } => {
            mask.ring(scaled(centre), radius * SCALE, RING_WIDTH * SCALE / 2.0);
            colour
        }
        Mark::Text(text) => {
            glyphs::trace(text, SCALE, mask)?;
            &text.style.colour
        }
    };
    fill(backend, mask, *colour)
}

fn fill(backend: &mut BitMapBackend, mask: &mut Mask, colour: Colour) -> Fallible<()> {
    for (dot, coverage) in mask.drain() {
        backend.draw_pixel(dot, paint(colour).mix(coverage).to_backend_color())?;
    }
    Ok(())
}

fn encode(dots: &[u8], (width, height): (u32, u32)) -> Fallible<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    // Most rows of a chart repeat the row above.
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(dots)?;
    writer.finish()?;
    Ok(file)
}
