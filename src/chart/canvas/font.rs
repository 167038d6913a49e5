//! The widths of characters in the bundled font, DejaVu Sans.
//!
//! They are read from the font's own tables because plotters does not tell a glyph's left bearing,
//! and leaves it out when drawing, which spaces letters unevenly.

use std::sync::LazyLock;

pub const UNITS_PER_EM: f64 = 2048.0;

/// Room for a character that the font lacks, which a browser takes from another font.
const FOREIGN_ADVANCE: f64 = 1.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Weight {
    Regular,
    Bold,
}

/// A character's horizontal measures, in ems.
#[derive(Clone, Copy)]
pub struct Metrics {
    /// How far the pen moves on.
    pub advance: f64,
    /// From the pen to the left edge of the ink.
    pub bearing: f64,
}

impl Weight {
    pub fn font_file(self) -> &'static [u8] {
        match self {
            Self::Regular => dejavu::sans::regular(),
            Self::Bold => dejavu::sans::bold(),
        }
    }

    pub fn metrics(self, character: char) -> Metrics {
        static TABLES: LazyLock<[Tables; 2]> =
            LazyLock::new(|| [Weight::Regular, Weight::Bold].map(|w| Tables::read(w.font_file())));
        TABLES[self as usize].metrics(character)
    }
}

/// The parts of a TrueType file that give metrics.
struct Tables {
    /// Each run's first character, last character and first glyph, in order.
    runs: Vec<[usize; 3]>,
    /// Advance and bearing for the first `full_entries` glyphs, then bearings alone.
    hmtx: &'static [u8],
    full_entries: usize,
}

impl Tables {
    fn read(file: &'static [u8]) -> Self {
        const ALL_UNICODE_FORMAT: usize = 12;
        let table = |tag: &[u8]| {
            let mut directory = file[12..].chunks(16).take(number(file, 4, 2));
            let entry = directory.find(|entry| entry.starts_with(tag));
            &file[number(entry.expect("the bundled font has this table"), 8, 4)..]
        };
        let cmap = table(b"cmap");
        let map = (0..number(cmap, 2, 2))
            .map(|index| &cmap[number(cmap, 8 + 8 * index, 4)..])
            .find(|map| number(map, 0, 2) == ALL_UNICODE_FORMAT)
            .expect("the bundled font maps all of Unicode");
        let runs = map[16..].chunks(12).take(number(map, 12, 4));
        Self {
            runs: runs.map(|run| [0, 4, 8].map(|at| number(run, at, 4))).collect(),
            hmtx: table(b"hmtx"),
            full_entries: number(table(b"hhea"), 34, 2),
        }
    }

    fn metrics(&self, character: char) -> Metrics {
        let code = character as usize;
        let run = self.runs.get(self.runs.partition_point(|run| run[1] < code));
        let Some([first, _, first_glyph]) = run.filter(|run| run[0] <= code) else {
            return Metrics { advance: FOREIGN_ADVANCE, bearing: 0.25 };
        };
        let glyph = first_glyph + code - first;
        let entry = glyph.min(self.full_entries - 1);
        let ems = |at| f64::from(number(self.hmtx, at, 2) as i16) / UNITS_PER_EM;
        Metrics { advance: ems(4 * entry), bearing: ems(4 * entry + 2 + 2 * (glyph - entry)) }
    }
}

/// A big-endian number of `length` bytes.
fn number(bytes: &[u8], at: usize, length: usize) -> usize {
    bytes[at..at + length].iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}
