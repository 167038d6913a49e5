//! The files of one result, made in memory before anything on disk is touched, but for its tables.

use std::io::{self, Write};

use oddsmith_chart::{Chart, ChartFiles};
use oddsmith_model::{LazyTable, Result, words};
use oddsmith_present::render::markdown;
use oddsmith_study::Control;
use rayon::prelude::*;

use super::journal::{Content, File};
use super::names;

const LONGEST_STEM: usize = 60;

/// A way to write a table.
#[derive(Clone, Copy)]
pub struct FileFormat {
    extension: &'static str,
    pub write: fn(&LazyTable, &mut dyn Write) -> io::Result<()>,
}

impl FileFormat {
    pub const CSV: Self = Self { extension: "csv", write: oddsmith_frames::write_csv };
    pub const JSON: Self = Self { extension: "json", write: oddsmith_frames::write_json };
    pub const MARKDOWN: Self = Self { extension: "md", write: markdown::write_table };
    pub const PARQUET: Self = Self { extension: "parquet", write: oddsmith_frames::write_parquet };

    pub fn bytes(self, table: &LazyTable) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        (self.write)(table, &mut bytes).map(|()| bytes)
    }
}

/// How a folder gets its tables.
pub enum Formats {
    /// Each in each of these.
    Files(Vec<FileFormat>),
    /// As the sheets of one file.
    Workbook,
}

#[derive(Default)]
pub struct Bundle {
    files: Vec<File>,
    /// They get their files' names last, when it is known which are free.
    charts: Vec<Drawing>,
    /// What was left out or renamed, and why.
    warnings: Vec<String>,
}

#[derive(Default)]
struct Drawing {
    name: String,
    svg: String,
    png: Vec<u8>,
}

impl Bundle {
    /// The files of a bundle with such tables, texts and charts.
    pub fn names_for(
        tables: &[String],
        formats: &Formats,
        texts: &[&str],
        charts: &[String],
    ) -> Vec<String> {
        let mut bundle = Self::default();
        match formats {
            Formats::Workbook => bundle.add_workbook(tables.first(), Vec::new()),
            Formats::Files(formats) => {
                for (name, format) in
                    tables.iter().flat_map(|it| formats.iter().map(move |format| (it, format)))
                {
                    bundle.add_table_file(name, format.extension, Content::of(""));
                }
            }
        }
        texts.iter().for_each(|name| bundle.add_text(name, String::new()));
        let blank = |name: &String| Drawing { name: name.clone(), ..Drawing::default() };
        bundle.charts.extend(charts.iter().map(blank));
        let (files, _) = bundle.finish(|_| Ok(None)).unwrap_or_default();
        files.into_iter().map(|(name, _)| name).collect()
    }

    /// Tables that a workbook cannot hold become CSV files, as the dice have been rolled by now.
    pub fn add_tables(&mut self, tables: &[(String, LazyTable)], formats: &Formats) {
        let formats: &[FileFormat] = match formats {
            Formats::Files(formats) => formats,
            Formats::Workbook => match oddsmith_frames::xlsx_of(tables) {
                Ok(bytes) => {
                    self.add_workbook(tables.first().map(|(name, _)| name), bytes);
                    &[]
                }
                Err(error) => {
                    self.warnings.push(format!("The tables are written as CSV, as {error}"));
                    &[FileFormat::CSV]
                }
            },
        };
        for (name, table) in tables {
            for &FileFormat { extension, write } in formats {
                let table = table.clone();
                self.add_table_file(
                    name,
                    extension,
                    Content(Box::new(move |out| write(&table, out))),
                );
            }
        }
    }

    /// A study's is called after its table, so that it can lie beside a sweep's.
    fn add_workbook(&mut self, first_table: Option<&String>, bytes: Vec<u8>) {
        let own = first_table.map(String::as_str).filter(|name| *name != "probabilities");
        self.add_table_file(own.unwrap_or("tables"), "xlsx", Content::of(bytes));
    }

    fn add_table_file(&mut self, name: &str, extension: &str, content: Content) {
        let usual = format!("{name}.{extension}");
        let mut file = names::portable(&usual);
        // Another table may be called what this one has been renamed to, or the other way round.
        while self.has(&file) {
            file.insert(name.len(), '_');
        }
        if file != usual {
            self.warnings.push(format!("`{usual}` is written as `{file}`, to suit Windows too"));
        }
        self.files.push((file, content));
    }

    /// A table keeps a name that it has taken.
    pub fn add_text(&mut self, name: &str, text: String) {
        if self.has(name) {
            self.warnings
                .push(format!("`{name}` holds the table of that name; give its study another"));
        } else {
            self.files.push((name.to_owned(), Content::of(text)));
        }
    }

    /// Adds each chart as SVG and PNG. One that is too large to draw must not cost the tables.
    pub fn add_charts(&mut self, charts: &[(&str, &Chart)], threads: &Control) {
        let drawn: Vec<_> =
            threads.install(|| charts.par_iter().map(|(_, chart)| chart.files()).collect());
        for ((name, _), drawn) in charts.iter().zip(drawn) {
            match drawn {
                Ok(ChartFiles { svg, png, missing_letters }) => {
                    self.warnings.extend((!missing_letters.is_empty()).then(|| format!(
                        "The PNG of the chart `{name}` shows boxes for `{}`, as no font on this computer has them; install one that does, or use the SVG",
                        words::shortened(&missing_letters)
                    )));
                    self.charts.push(Drawing { name: (*name).to_owned(), svg, png });
                }
                Err(error) => {
                    self.warnings.push(format!("The chart `{name}` is left out: {error}"))
                }
            }
        }
    }

    /// The files and the warnings. `obstacle` gives the file, if any, that is in the way of a name.
    pub fn finish(
        mut self,
        obstacle: impl Fn(&str) -> Result<Option<String>>,
    ) -> Result<(Vec<File>, Vec<String>)> {
        for Drawing { name, svg, png } in std::mem::take(&mut self.charts) {
            let (stem, mut avoided) = (stem_of(&name), None);
            for number in 1.. {
                let stem = if number == 1 { stem.clone() } else { format!("{stem}-{number}") };
                let [svg_file, png_file] = ["svg", "png"].map(|end| format!("{stem}.{end}"));
                if self.has(&svg_file) {
                    continue;
                }
                if let Some(file) = obstacle(&svg_file)?.or(obstacle(&png_file)?) {
                    avoided.get_or_insert(file);
                    continue;
                }
                self.warnings.extend(avoided.map(|file| {
                    format!("A chart is written as `{svg_file}`, as `{file}` is in the way; move or delete that to free its name")
                }));
                self.files.extend([(svg_file, Content::of(svg)), (png_file, Content::of(png))]);
                break;
            }
        }
        Ok((self.files, self.warnings))
    }

    fn has(&self, name: &str) -> bool {
        self.files.iter().any(|(taken, _)| names::same_but_for_case(taken, name))
    }
}

/// Only letters, digits, `_` and `-` reach a file's name, so that none can leave its folder.
fn stem_of(chart: &str) -> String {
    let words: Vec<&str> = chart
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let stem: String = words.join("-").to_lowercase().chars().take(LONGEST_STEM).collect();
    if stem.is_empty() { "chart".into() } else { names::portable(&stem) }
}
