//! The bundled font, DejaVu Sans, and the widths of its characters.

/// For each weight, each character with its width, in order. `build.rs` writes them.
static WIDTHS: [&[(u32, u16)]; 2] = include!(concat!(env!("OUT_DIR"), "/widths.rs"));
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
        self.units(character).is_some()
    }

    /// The width that a character takes in a line, in ems and without kerning.
    pub fn advance(self, character: char) -> f64 {
        self.units(character).map_or(FOREIGN_ADVANCE, |units| f64::from(units) / UNITS_PER_EM)
    }

    fn units(self, character: char) -> Option<u16> {
        let widths = WIDTHS[self as usize];
        widths.binary_search_by_key(&u32::from(character), |it| it.0).ok().map(|at| widths[at].1)
    }
}
