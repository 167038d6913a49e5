//! Oddsmith's tables as files, Parquet and JSON through polars. Programs should use the `oddsmith` crate.

#![forbid(unsafe_code)]

mod csv;
#[cfg(feature = "polars")]
mod through_polars;
#[cfg(feature = "polars")]
mod xlsx;

pub use csv::write_csv;
#[cfg(feature = "polars")]
pub use {
    through_polars::{write_json, write_parquet},
    xlsx::xlsx_of,
};
