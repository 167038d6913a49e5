//! Responses as web pages: a report for each analysis, and an index over them.
//!
//! Each page is one file with its style, script, charts and data inside. Users' text reaches it only
//! through the template's escaping, the charts' escaping, or JSON that the script shows as text.

mod explorer;
mod figures;
mod index;
mod page;
mod pane;
mod tables;
mod template;

pub use index::{INDEX_FILE, Listed, index, is_index, url_path};
pub use page::{REPORT_FILE, Report, study_report_file};
pub use pane::pane;
pub use template::{live, placeholder};
