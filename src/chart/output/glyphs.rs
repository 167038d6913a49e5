//! Text as dots. plotters draws each glyph once, enlarged; it is then set to a quarter of a dot.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::convert::Infallible;
use std::sync::Once;

use plotters::style::{FontDesc, register_font};

use super::mask::Mask;
use super::{Fallible, font_style, whole};
use crate::chart::canvas::drawing::Text;
use crate::chart::canvas::font::{UNITS_PER_EM, Weight};

const FAMILY: &str = "oddsmith DejaVu Sans";
const ENLARGEMENT: usize = 4;
/// plotters sizes a font by its ascent plus descent, which is this many of the font's units.
const FONT_HEIGHT: f64 = 2384.0;

/// Dots to the right of the ink's left edge and below the baseline, with their coverage.
type Stamp = Vec<(i32, i32, f64)>;
/// A glyph's stamps, each a fraction of a dot further to the right.
type Glyph = [Stamp; ENLARGEMENT];

thread_local! {
    static GLYPHS: RefCell<HashMap<(char, Weight, u64), Glyph>> = RefCell::default();
}

/// Covers the mask with a line of text, at `scale` dots to a pixel.
pub fn trace(text: &Text, scale: f64, mask: &mut Mask) -> Fallible<()> {
    let (weight, em) = (text.style.weight, text.style.size * scale);
    let (starts, length) = set(&text.content, weight)?;
    let (x, y) = whole(text.baseline(), scale);
    GLYPHS.with_borrow_mut(|glyphs| {
        for (character, start) in text.content.chars().zip(starts) {
            let glyph = match glyphs.entry((character, weight, em.to_bits())) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(rasterise(character, weight, em)?),
            };
            let offset = (start - length * text.align.lead()) * em;
            let fraction = (offset - offset.floor()) * ENLARGEMENT as f64;
            for &(along, down, coverage) in &glyph[(fraction as usize).min(ENLARGEMENT - 1)] {
                let along = along + offset.floor() as i32;
                if text.turned {
                    mask.cover(x + down, y - along - 1, coverage);
                } else {
                    mask.cover(x + along, y + down, coverage);
                }
            }
        }
        Ok(())
    })
}

/// Where each character's ink starts, and the length of the line, in ems and with kerning.
fn set(line: &str, weight: Weight) -> Fallible<(Vec<f64>, f64)> {
    let font = font(weight, FONT_HEIGHT);
    let ems = |text: &str| font.box_size(text).map(|size| f64::from(size.0) / UNITS_PER_EM);
    let (mut starts, mut pen, mut previous) = (Vec::new(), 0.0, 0);
    for (at, character) in line.char_indices() {
        let end = at + character.len_utf8();
        pen += ems(&line[previous..end])? - ems(&line[previous..at])? - ems(&line[at..end])?;
        let metrics = weight.metrics(character);
        starts.push(pen + metrics.bearing);
        pen += metrics.advance;
        previous = at;
    }
    Ok((starts, pen))
}

fn rasterise(character: char, weight: Weight, em: f64) -> Fallible<Glyph> {
    const STEP: i32 = ENLARGEMENT as i32;
    // plotters puts the baseline half the font's size down, which must be a whole number.
    let baseline = (em * f64::from(STEP) * FONT_HEIGHT / UNITS_PER_EM / 2.0).round();
    let mut ink = Vec::new();
    let origin = (0, -baseline as i32);
    let Ok(()) =
        font(weight, 2.0 * baseline).draw(&character.to_string(), origin, |x, y, share| {
            if share > 0.0 {
                ink.push((x, y.div_euclid(STEP), f64::from(share) / f64::from(STEP * STEP)));
            }
            Ok::<_, Infallible>(())
        })?;
    let columns = ink.iter().map(|dot| dot.0 / STEP + 2).max().unwrap_or(0);
    Ok(std::array::from_fn(|shift| {
        let mut stamp = Stamp::new();
        for row in ink.chunk_by(|a, b| a.1 == b.1) {
            let start = stamp.len();
            stamp.extend((0..columns).map(|x| (x, row[0].1, 0.0)));
            for &(x, _, share) in row {
                stamp[start + (x as usize + shift) / ENLARGEMENT].2 += share;
            }
        }
        stamp.retain(|dot| dot.2 > 0.0);
        stamp
    }))
}

fn font(weight: Weight, size: f64) -> FontDesc<'static> {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        for weight in [Weight::Regular, Weight::Bold] {
            // A font that fails here is reported as unavailable when it is used.
            let _ = register_font(FAMILY, font_style(weight), weight.font_file());
        }
    });
    FontDesc::new(FAMILY.into(), size, font_style(weight))
}
