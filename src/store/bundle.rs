//! The files of one result, made in memory before anything on disk is touched.

use rayon::prelude::*;

use crate::base::{Error, Result};
use crate::chart::Chart;
use crate::table::{FileFormat, Table};

const LONGEST_STEM: usize = 60;

#[derive(Default)]
pub struct Bundle {
    pub files: Vec<(String, Vec<u8>)>,
    /// The charts that could not be drawn, and why.
    pub warnings: Vec<String>,
}

impl Bundle {
    pub fn add_table(&mut self, name: &str, table: &Table, formats: &[FileFormat]) -> Result<()> {
        for format in formats {
            let bytes = table.to_bytes(*format).map_err(|error| {
                Error::machine(format!("cannot make the table `{name}`: {error}"))
            })?;
            self.files.push((format!("{name}.{}", format.extension()), bytes));
        }
        Ok(())
    }

    /// A table keeps a name that it has taken.
    pub fn add_text(&mut self, name: &str, text: String) {
        if self.files.iter().any(|(taken, _)| taken == name) {
            self.warnings
                .push(format!("`{name}` holds the table of that name; give its study another"));
        } else {
            self.files.push((name.to_owned(), text.into_bytes()));
        }
    }

    /// Adds each chart as SVG and PNG. One that is too large to draw must not cost the tables.
    pub fn add_charts(&mut self, charts: &[(String, Chart)]) {
        let drawn: Vec<_> = charts
            .par_iter()
            .map(|(_, chart)| chart.svg().and_then(|svg| Ok((svg, chart.png()?))))
            .collect();
        for ((name, _), drawn) in charts.iter().zip(drawn) {
            match drawn {
                Ok((svg, png)) => {
                    let stem = self.free_stem(name);
                    self.files.extend([
                        (format!("{stem}.svg"), svg.into_bytes()),
                        (format!("{stem}.png"), png),
                    ]);
                }
                Err(error) => {
                    self.warnings.push(format!("The chart `{name}` is left out: {error}"))
                }
            }
        }
    }

    /// Only letters, digits, `_` and `-` reach a file's name, so that none can leave its folder.
    fn free_stem(&self, name: &str) -> String {
        let words: Vec<&str> = name
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty())
            .collect();
        let stem: String = if words.is_empty() {
            "chart".into()
        } else {
            words.join("-").to_lowercase().chars().take(LONGEST_STEM).collect()
        };
        let mut candidates =
            std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        candidates
            .find(|stem| self.files.iter().all(|(file, _)| *file != format!("{stem}.svg")))
            .unwrap_or_default()
    }
}
