//! Colours, and palettes that readers with red-green colour blindness can tell apart.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour {
    pub rgb: [u8; 3],
    pub opacity: f64,
}

pub const PAPER: Colour = Colour::hex(0xffffff);
pub const INK: Colour = Colour::hex(0x1a1d21);
pub const SOFT_INK: Colour = Colour::hex(0x565d66);
pub const RULE: Colour = Colour::hex(0xa4aab2);
pub const GRID: Colour = Colour::hex(0xe6e8eb);
/// For a bar that is not the point, or that may be noise.
pub const MUTED: Colour = Colour::hex(0xbfc4c9);
pub const BLUE: Colour = Colour::hex(0x2b7bba);
pub const RED: Colour = Colour::hex(0xd6603d);

/// Okabe and Ito's palette, with indigo and grey for its yellow and black.
const DISTINCT: [u32; 8] =
    [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288, 0x666666];
/// After viridis, without the ends that are too faint for a line on white or on black.
const VIRIDIS: [u32; 7] = [0x86399c, 0x5f55b5, 0x3572a5, 0x238a8d, 0x29af7f, 0x73d055, 0xd0d820];
/// ColorBrewer's YlGnBu.
const LIGHT_TO_DARK: [u32; 8] =
    [0xffffd9, 0xedf8b1, 0xc7e9b4, 0x7fcdbb, 0x41b6c4, 0x1d91c0, 0x225ea8, 0x1c2c84];
/// ColorBrewer's RdBu, with a darker middle that shows against white.
const RED_TO_BLUE: [u32; 7] =
    [0xa8232b, 0xd6603d, 0xf4b593, 0xe4e2df, 0x9cc9e2, 0x3f8dc3, 0x1b5499];

/// What stands in for each colour on a dark page. The others show well on both.
pub const ON_DARK: [(Colour, Colour); 9] = [
    (PAPER, Colour::hex(0x15181c)),
    (INK, Colour::hex(0xe8eaed)),
    (SOFT_INK, Colour::hex(0xaab1ba)),
    (RULE, Colour::hex(0x6b737d)),
    (GRID, Colour::hex(0x2e343b)),
    (MUTED, Colour::hex(0x737b85)),
    (Colour::hex(DISTINCT[0]), Colour::hex(0x2f8fd6)),
    (Colour::hex(DISTINCT[6]), Colour::hex(0x9486f2)),
    (Colour::hex(DISTINCT[7]), Colour::hex(0xa6a6a6)),
];

impl Colour {
    const fn hex(hex: u32) -> Self {
        let [_, red, green, blue] = hex.to_be_bytes();
        Self { rgb: [red, green, blue], opacity: 1.0 }
    }

    pub fn with_opacity(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }

    /// The colour that lies `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let rgb = std::array::from_fn(|channel| {
            let (from, to) = (f64::from(self.rgb[channel]), f64::from(other.rgb[channel]));
            (from + (to - from) * share).round() as u8
        });
        Self { rgb, ..self }
    }

    /// Near black or near white, whichever stands out on this colour. A dark page changes neither.
    pub fn legible_ink(self) -> Self {
        let [red, green, blue] = self.rgb.map(|c| (f64::from(c) / 255.0).powf(2.2));
        let luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
        Self::hex(if luminance > 0.22 { 0x111111 } else { 0xfefefe })
    }
}

/// Pale at 0, dark at 1.
pub fn sequential(fraction: f64) -> Colour {
    along(&LIGHT_TO_DARK, fraction)
}

/// Red at 0, pale at one half, blue at 1.
pub fn diverging(fraction: f64) -> Colour {
    along(&RED_TO_BLUE, fraction)
}

/// Whether this many series get unrelated colours. More get shades in order.
pub fn are_distinct(series: usize) -> bool {
    series <= DISTINCT.len()
}

pub fn of_series(index: usize, count: usize) -> Colour {
    if are_distinct(count) {
        Colour::hex(DISTINCT[index])
    } else {
        along(&VIRIDIS, index as f64 / (count - 1) as f64)
    }
}

/// Blue for the first outcome and red for the last; the darkest shades only when there are many.
pub fn of_outcome(index: usize, count: usize) -> Colour {
    let reach = if count <= 3 { 0.74 } else { 0.94 };
    let place = index as f64 / (count.max(2) - 1) as f64;
    diverging(0.5 + (0.5 - place) * reach)
}

/// Pale for the least amount and dark for the greatest. The palest shades are too faint to use.
pub fn of_amount(index: usize, count: usize) -> Colour {
    sequential(0.2 + 0.75 * index as f64 / (count.max(2) - 1) as f64)
}

fn along(stops: &[u32], fraction: f64) -> Colour {
    let place = fraction.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    let below = (place as usize).min(stops.len() - 2);
    Colour::hex(stops[below]).towards(Colour::hex(stops[below + 1]), place - below as f64)
}
