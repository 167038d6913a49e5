//! Puts the workbench's one file together: the built page, the engines, and the built-in files.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use oddsmith_model::{Error, Result, Source};
use oddsmith_study::read;
use serde_json::{Value as Json, json};

use crate::built_in;
use crate::cli::authoring::starter::Starter;
use crate::cli::console;
use crate::disk::io_error;

/// `node web/build.mjs` makes both.
const PAGE: &[u8] = include_bytes!("../../../web/dist/page.html.gz");
const ENGINE: &[u8] = include_bytes!("../../../web/dist/engine.wasm.gz");
/// Stands in every such page, so that a file of the user's is never taken for one.
const MARK: &str = "<meta name=\"generator\" content=\"oddsmith workbench\">";

/// `setup` says what this page is for, as `web/src/setup.ts` reads it.
pub fn assemble(mut setup: Json) -> Result<String> {
    let mut page = String::new();
    flate2::read::GzDecoder::new(PAGE)
        .read_to_string(&mut page)
        .map_err(|error| Error::machine(format!("the workbench's page is damaged: {error}")))?;
    let stock = ["rule", "csv"].into_iter().flat_map(|extension| {
        built_in::with_extension(extension)
            .into_iter()
            .map(move |(name, text)| json!([format!("{name}.{extension}"), text]))
    });
    let examples = built_in::with_extension("toml").into_iter().map(|(name, _)| example(&name));
    setup["stock"] = stock.collect();
    setup["examples"] = examples.collect::<Result<_>>()?;
    setup["starter"] = work("fight", "", Starter::plain("fight"));
    // The users' text goes in last, so that nothing in it can be taken for a place to fill.
    let page = page.replacen("ENGINE_IN_BASE85", &base85(ENGINE), 1);
    Ok(page.replacen("SETUP_IN_JSON", &setup.to_string().replace('<', "\\u003c"), 1))
}

/// Five letters from `#` on for four bytes, as `web/src/bytes.ts` reads them. `<` is left out, since
/// it could end the element. Base64 would add 200 KB to a file that is to be mailed.
fn base85(bytes: &[u8]) -> String {
    let letters = |group: &[u8]| {
        let number =
            (0..4).fold(0, |number, at| number << 8 | u32::from(*group.get(at).unwrap_or(&0)));
        let digits = (0..5).rev().map(move |place| b'#' + (number / 85_u32.pow(place) % 85) as u8);
        digits.take(group.len() + 1).map(|letter| char::from(letter + u8::from(letter >= b'<')))
    };
    bytes.chunks(4).flat_map(letters).collect()
}

/// A built-in analysis or rule, with copies of its files to edit.
pub fn example(name: &str) -> Result<Json> {
    let (group, stem) = name.split_once('/').unwrap_or(("", name));
    Ok(work(stem, group, Starter::copy_of(name, stem, true)?))
}

fn work(stem: &str, group: &str, Starter { rule, analysis, sheets, .. }: Starter) -> Json {
    let title =
        read::analysis(&Source::new(stem, &*analysis)).ok().and_then(|request| request.title);
    let name = format!("{stem}.toml");
    let files = [vec![(format!("{stem}.rule"), rule), (name.clone(), analysis)], sheets].concat();
    json!({"group": group, "title": title.as_deref().unwrap_or(stem), "main": name, "files": files})
}

/// In one step, and only over an earlier such page.
pub fn write(path: &Path, page: &str) -> Result<()> {
    let is_ours =
        |old: Vec<u8>| String::from_utf8_lossy(&old[..old.len().min(1_000)]).contains(MARK);
    if path.symlink_metadata().is_ok() && !(path.is_file() && fs::read(path).is_ok_and(is_ours)) {
        return Err(Error::input(format!(
            "`{}` is in the way, and is no workbench",
            path.display()
        ))
        .help("move it, or choose another name"));
    }
    replace(path, page.as_bytes()).map_err(|error| io_error("write", path, &error))?;
    console::note(format!("Wrote {} ({:.1} MB)", path.display(), page.len() as f64 / 1e6));
    Ok(())
}

/// Whoever reads the file finds the old content or the new, never a part. It keeps its permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let create = |path: &Path| fs::File::create_new(path);
    let mut new = tempfile::Builder::new().prefix(".oddsmith-").make_in(folder, create)?;
    new.write_all(bytes)?;
    if let Ok(old) = path.metadata() {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.persist(path).map(drop).map_err(|error| error.error)
}
