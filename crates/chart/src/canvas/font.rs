//! The bundled font, DejaVu Sans, and the widths of its characters.

use std::sync::LazyLock;

use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};

const UNITS_PER_EM: f64 = 2048.0;

/// The ems left for a character that the font lacks. It is taken from another font.
const FOREIGN_ADVANCE: f64 = 1.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FontWeight {
    Regular,
    Bold,
}

impl FontWeight {
    pub const ALL: [Self; 2] = [Self::Regular, Self::Bold];

    pub fn font_file(self) -> &'static [u8] {
        match self {
            Self::Regular => dejavu::sans::regular(),
            Self::Bold => dejavu::sans::bold(),
        }
    }

    pub fn has(self, character: char) -> bool {
        self.tables().0.map(character).is_some()
    }

    /// The width that a character takes in a line, in ems and without kerning.
    pub fn advance(self, character: char) -> f64 {
        let (glyphs, metrics) = self.tables();
        let units = glyphs.map(character).and_then(|glyph| metrics.advance_width(glyph));
        units.map_or(FOREIGN_ADVANCE, |units| f64::from(units) / UNITS_PER_EM)
    }

    fn tables(self) -> &'static (Charmap<'static>, GlyphMetrics<'static>) {
        static TABLES: LazyLock<[(Charmap, GlyphMetrics); 2]> =
            LazyLock::new(|| FontWeight::ALL.map(FontWeight::read_tables));
        &TABLES[self as usize]
    }

    fn read_tables(self) -> (Charmap<'static>, GlyphMetrics<'static>) {
        let font = FontRef::new(self.font_file()).expect("the bundled font is valid");
        (font.charmap(), font.glyph_metrics(Size::unscaled(), LocationRef::default()))
    }
}
