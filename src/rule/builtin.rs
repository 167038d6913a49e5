//! The rules and analyses embedded in the program.
//!
//! The rule `dba/delay` is the file `analyses/dba/rules/delay.rule`, and the analysis `dba/delay`
//! is `analyses/dba/delay.toml`.

use include_dir::{Dir, File, include_dir};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/analyses");

/// The names and texts of the built-in rules, in order of name.
pub fn rules() -> Vec<(String, &'static str)> {
    with_extension("rule")
}

/// The names and texts of the built-in analyses, in order of name.
#[cfg(feature = "cli")]
pub fn analyses() -> Vec<(String, &'static str)> {
    with_extension("toml")
}

/// The text of a built-in spreadsheet, by its file's name.
pub fn sheet(path: &str) -> Option<&'static str> {
    let stem = path.rsplit('/').next()?.strip_suffix(".csv")?;
    with_extension("csv")
        .into_iter()
        .find(|(name, _)| name.rsplit('/').next() == Some(stem))
        .map(|(_, text)| text)
}

fn with_extension(extension: &str) -> Vec<(String, &'static str)> {
    let mut found = Vec::new();
    for game in FILES.dirs() {
        let named = |file: &'static File<'static>| {
            let stem =
                file.path().file_name()?.to_str()?.strip_suffix(extension)?.strip_suffix('.')?;
            Some((format!("{}/{stem}", game.path().display()), file.contents_utf8()?))
        };
        found.extend(game.files().chain(game.dirs().flat_map(Dir::files)).filter_map(named));
    }
    found.sort();
    found
}
