//! Lists the widths of the bundled font's characters. Layout needs nothing else of it, so the
//! workbench, which makes its PNGs in the browser, can leave the font itself out.

use std::fmt::Write;
use std::path::Path;

use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut tables = String::from("[");
    for file in [dejavu::sans::regular(), dejavu::sans::bold()] {
        let font = FontRef::new(file).map_err(|error| error.to_string())?;
        let metrics = font.glyph_metrics(Size::unscaled(), LocationRef::default());
        let width = |(code, glyph)| Some((code, metrics.advance_width(glyph)? as u16));
        let mut widths: Vec<(u32, u16)> = font.charmap().mappings().filter_map(width).collect();
        widths.sort_unstable();
        write!(tables, "&{widths:?},")?;
    }
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("widths.rs"), tables + "]")?)
}
