//! What every stage shares: errors, exact numbers, values and limits.

mod error;
mod file;
pub mod limits;
mod number;
mod source;
mod value;
pub mod words;

pub use error::{Error, ErrorKind, Result};
pub use number::{Number, Rounding};
pub use source::{Source, Span};
pub use value::Value;
