//! Tables as Parquet and JSON.

use std::io::{self, Write};

use oddsmith_model::{Column, LazyTable, Table};
use polars_core::prelude::{self as pl, NamedFrom};
use polars_io::prelude::{JsonFormat, JsonWriter, ParquetWriter, SerWriter};

/// Each piece is a row group.
///
/// The footer gets no Arrow schema. polars would tag text there as `string_view`, which pyarrow
/// cannot filter or sort and older versions cannot open. Parquet's own types say all that is needed.
pub fn write_parquet(table: &LazyTable, out: &mut dyn Write) -> io::Result<()> {
    let mut frames = table.pieces().map(|piece| frame(&piece));
    let first = frames.next().expect("a table has a piece")?;
    let mut writer = ParquetWriter::new(out).batched(first.schema()).map_err(failure)?;
    for frame in [Ok(first)].into_iter().chain(frames) {
        let frame = frame?;
        if frame.height() > 0 {
            writer.write_batch(&frame).map_err(failure)?;
        }
    }
    let mut file = writer.get_writer().lock().expect("nothing else holds the writer");
    file.end(Some(Vec::new())).map(drop).map_err(failure)
}

/// An array with an object for each row.
pub fn write_json(table: &LazyTable, out: &mut dyn Write) -> io::Result<()> {
    let mut separator = "[";
    for piece in table.pieces().filter(|piece| piece.row_count() > 0) {
        let mut array = Vec::new();
        let mut writer = JsonWriter::new(&mut array).with_json_format(JsonFormat::Json);
        writer.finish(&mut frame(&piece)?).map_err(failure)?;
        out.write_all(std::mem::replace(&mut separator, ",").as_bytes())?;
        out.write_all(&array[1..array.len() - 1])?;
    }
    writeln!(out, "{}]", separator.trim_matches(','))
}

/// The kind of a failure to write is kept, since a closed pipe is no error.
fn failure(error: pl::PolarsError) -> io::Error {
    match error {
        pl::PolarsError::IO { error, .. } => io::Error::new(error.kind(), error.to_string()),
        other => io::Error::other(other.to_string()),
    }
}

fn frame(table: &Table) -> io::Result<pl::DataFrame> {
    let columns = table.columns.iter().map(|(name, column)| {
        let name = name.as_str().into();
        pl::Column::from(match column {
            Column::Whole(values) => pl::Series::new(name, values),
            Column::Float(values) => pl::Series::new(name, values),
            Column::Truth(values) => pl::Series::new(name, values),
            Column::Text(values) => {
                pl::Series::new(name, Vec::from_iter(values.iter().map(Option::as_deref)))
            }
        })
    });
    pl::DataFrame::new(table.row_count(), columns.collect()).map_err(failure)
}
