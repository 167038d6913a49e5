//! Tables to bytes, through polars.

use std::borrow::Cow;
use std::io::{self, Write};

use polars::prelude::{self as pl, NamedFrom, SerWriter};

use super::{Column, Table, markdown};
use crate::base::Number;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileFormat {
    Csv,
    Json,
    Markdown,
    Parquet,
}

impl FileFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Json => "json",
            Self::Markdown => "md",
            Self::Parquet => "parquet",
        }
    }
}

impl Table {
    pub fn write(&self, format: FileFormat, out: &mut dyn Write) -> io::Result<()> {
        let frame = || self.frame(format == FileFormat::Csv);
        let written = match format {
            FileFormat::Markdown => return markdown::write(self, out),
            FileFormat::Csv => {
                frame().and_then(|mut frame| pl::CsvWriter::new(&mut *out).finish(&mut frame))
            }
            FileFormat::Parquet => frame().and_then(|mut frame| {
                pl::ParquetWriter::new(&mut *out).finish(&mut frame).map(drop)
            }),
            FileFormat::Json => frame()
                .and_then(|mut frame| {
                    pl::JsonWriter::new(&mut *out)
                        .with_json_format(pl::JsonFormat::Json)
                        .finish(&mut frame)
                })
                .and_then(|()| Ok(writeln!(out)?)),
        };
        written.map_err(|error| match error {
            pl::PolarsError::IO { error, .. } => io::Error::new(error.kind(), error.to_string()),
            other => io::Error::other(other.to_string()),
        })
    }

    pub fn to_bytes(&self, format: FileFormat) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write(format, &mut bytes).map(|()| bytes)
    }

    fn frame(&self, for_spreadsheets: bool) -> pl::PolarsResult<pl::DataFrame> {
        let columns = self.columns.iter().map(|(name, column)| {
            let name = name.as_str().into();
            pl::Column::from(match column {
                Column::Whole(values) => pl::Series::new(name, values),
                Column::Float(values) => pl::Series::new(name, values),
                Column::Truth(values) => pl::Series::new(name, values),
                Column::Text(values) => {
                    let texts = values.iter().map(|text| {
                        text.as_deref()
                            .map(|text| if for_spreadsheets { inert(text) } else { text.into() })
                    });
                    pl::Series::new(name, texts.collect::<Vec<Option<Cow<'_, str>>>>())
                }
            })
        });
        pl::DataFrame::new(self.rows(), columns.collect())
    }
}

/// Text that a spreadsheet would run as a formula gets an apostrophe in front. Numbers stay as they are.
fn inert(text: &str) -> Cow<'_, str> {
    let is_number = || {
        !text.starts_with('+')
            && (Number::parse(text).is_some() || text.parse::<f64>().is_ok_and(f64::is_finite))
    };
    let bare = text.trim_start_matches(['\'', ' ']);
    if bare.starts_with(['=', '+', '-', '@']) && !is_number() {
        format!("'{text}").into()
    } else {
        text.into()
    }
}
