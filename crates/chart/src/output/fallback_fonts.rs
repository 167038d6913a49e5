//! The computer's own fonts, for the letters that the bundled one lacks.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use resvg::usvg::fontdb::{Database, FaceInfo, Source, Style, Weight};
use skrifa::{FontRef, MetadataProvider};

use crate::canvas::font::FontWeight;

static BUNDLED: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    for weight in FontWeight::ALL {
        fonts.load_font_source(Source::Binary(Arc::new(weight.font_file())));
    }
    fonts.into()
});

/// Finding them takes a while, so a chart in the bundled font alone never does.
static WITH_SYSTEM: LazyLock<Arc<Database>> = LazyLock::new(|| {
    #[allow(unused_mut, reason = "a browser's WebAssembly has no fonts to load")]
    let mut fonts = Database::clone(&BUNDLED);
    #[cfg(not(target_arch = "wasm32"))]
    fonts.load_system_fonts();
    fonts.into()
});

/// A chart's SVG, ready to be drawn.
pub struct Typeset {
    pub svg: String,
    pub fonts: Arc<Database>,
    /// The letters that no font has.
    pub missing: BTreeSet<char>,
}

/// resvg's own search for a font gives up on a line that mixes scripts, so each run of foreign
/// letters is given its font by name.
pub fn typeset(svg: &str) -> Typeset {
    let foreign: BTreeSet<char> = svg.chars().filter(|letter| is_foreign(*letter)).collect();
    let fonts = if foreign.is_empty() { &BUNDLED } else { &WITH_SYSTEM };
    with_fonts(svg, foreign, Arc::clone(fonts))
}

fn is_foreign(letter: char) -> bool {
    // Joiners and variation selectors draw nothing, and need no font.
    let is_unseen = matches!(letter, '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}');
    !letter.is_ascii() && !is_unseen && FontWeight::ALL.iter().any(|font| !font.has(letter))
}

fn with_fonts(svg: &str, mut missing: BTreeSet<char>, fonts: Arc<Database>) -> Typeset {
    let families = families_for(&mut missing, &fonts);
    let (mut text, mut open) = (String::with_capacity(svg.len()), None);
    for letter in svg.chars() {
        let family = families.iter().find(|(_, has)| has.contains(&letter)).map(|(name, _)| name);
        if family != open {
            text.extend(open.map(|_| "</tspan>"));
            text.extend(family.map(|name| format!("<tspan font-family=\"'{name}'\">")));
            open = family;
        }
        text.push(letter);
    }
    Typeset { svg: text, fonts, missing }
}

/// Takes letters out of `missing`, each time with the family that has the most of them.
fn families_for(missing: &mut BTreeSet<char>, fonts: &Database) -> Vec<(String, BTreeSet<char>)> {
    let letters_in = |face: &FaceInfo| {
        let name = &face.families.first()?.0;
        let has = fonts.with_face_data(face.id, |file, index| {
            let glyphs = FontRef::from_index(file, index).ok()?.charmap();
            Some(missing.iter().copied().filter(|it| glyphs.map(*it).is_some()).collect())
        })??;
        (!name.contains(['\'', '"', '<', '&', '\\'])).then(|| (name.clone(), has))
    };
    let is_plain = |face: &&FaceInfo| face.style == Style::Normal && face.weight == Weight::NORMAL;
    // The layout leaves room for letters that the bundled font has in one weight only.
    let faces = fonts.faces().filter(is_plain).filter(|_| !missing.is_empty());
    let mut candidates: Vec<(String, BTreeSet<char>)> = faces.filter_map(letters_in).collect();
    candidates.sort_by_key(|(name, has)| {
        (std::cmp::Reverse(has.len()), !name.contains("Sans"), name.len(), name.clone())
    });
    candidates.retain_mut(|(_, has)| {
        has.retain(|letter| missing.remove(letter));
        !has.is_empty()
    });
    candidates
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_that_no_font_has_is_reported() {
        let svg = "<text>é 騎</text>";
        let foreign = svg.chars().filter(|letter| is_foreign(*letter)).collect();
        let typeset = with_fonts(svg, foreign, Arc::clone(&BUNDLED));
        assert_eq!((typeset.svg.as_str(), Vec::from_iter(typeset.missing)), (svg, vec!['騎']));
    }
}
