//! Parquet is for programs, so its text is left as it is.

use std::io::Cursor;

use oddsmith_model::{Column, Table};
use polars_io::prelude::{ParquetReader, SerReader};

#[test]
fn a_table_comes_back_from_parquet_with_its_types_and_gaps() {
    let table = Table::new(vec![
        ("name", Column::texts(["=1+1", "é"].into_iter())),
        ("count", Column::Whole(vec![None, Some(7)])),
        ("chance", Column::Float(vec![Some(0.25), None])),
    ]);
    let mut bytes = Vec::new();
    oddsmith_frames::write_parquet(&table.into(), &mut bytes).unwrap();
    let frame = ParquetReader::new(Cursor::new(bytes)).finish().unwrap();
    let column = |name| frame.column(name).unwrap();
    assert_eq!(frame.height(), 2);
    assert_eq!([0, 1].map(|row| column("name").str().unwrap().get(row)), [Some("=1+1"), Some("é")]);
    assert_eq!([0, 1].map(|row| column("count").i64().unwrap().get(row)), [None, Some(7)]);
    assert_eq!([0, 1].map(|row| column("chance").f64().unwrap().get(row)), [Some(0.25), None]);
}
