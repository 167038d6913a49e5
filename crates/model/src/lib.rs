//! The plain data that oddsmith's stages hand one another, from [`Request`] to [`Response`].
//!
//! Programs should use the `oddsmith` crate, which re-exports the types that are stable. Those are
//! the ones with a doc comment on every item; whatever they mark `doc(hidden)` is not stable.

#![forbid(unsafe_code)]

mod as_text;
mod cancellation;
mod chart_spec;
mod design;
mod distribution;
pub mod entries;
mod error;
pub mod estimate;
mod fraction;
mod grid;
mod interface;
mod kept_cells;
mod lazy_table;
pub mod limits;
mod literal;
mod note;
mod number;
pub mod outline;
mod packed;
mod parameter;
mod play;
mod remark;
mod request;
mod response;
mod results;
mod settings;
mod source;
pub mod studies;
mod sweep_tables;
mod table;
mod value;
pub mod words;

pub use cancellation::Cancellation;
pub use chart_spec::{ChartKind, ChartRequest, ChartSpec, Subject};
pub use design::{Design, measure_position};
pub use distribution::{Distribution, Outcome, Solved, Summary, Tail, View};
pub use error::{Blame, Error, ErrorCode, ErrorKind, PathStep, Result};
pub use estimate::Estimate;
pub use fraction::Fraction;
pub use grid::{Cases, Dimension, Grid};
pub use interface::{Interface, MeasureInfo, OutputInfo, ParameterInfo, Unit, index_among};
pub use kept_cells::{Keeper, KeptCell, KeptCells};
pub use lazy_table::LazyTable;
pub use literal::Literal;
pub use note::{Note, SWEPT};
pub use number::{Number, Rounding};
pub use parameter::{Domain, Parameter, Role};
pub use play::{Chooser, Play};
pub use remark::{Remark, Topic};
pub use request::{Dialect, Part, Request, workbook_bytes};
pub use response::{AnswerPart, Response, Sources};
pub use results::{CellResults, CrossCheck, SweepResults};
pub use settings::{Effort, Fractions, Method, RunSettings};
pub use source::{Place, Source, SourceKind, Span};
pub use sweep_tables::SweepTable;
pub use table::{Column, Table};
pub use value::{Kind, Value};
