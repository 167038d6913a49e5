//! A response for people. It knows the plain data alone, and nothing of the engines.
//!
//! [`sweep`], [`studies`] and [`rules`] arrange data into a [`Document`], and each module of
//! [`render`] writes that in one medium. Programs should use the `oddsmith` crate.

#![forbid(unsafe_code)]

mod advice;
mod answer;
mod captions;
mod document;
mod hints;
mod method;
pub mod numbers;
pub mod render;
pub mod rules;
mod slice;
pub mod studies;
pub mod sweep;
mod voice;

use oddsmith_model::Response;

pub use advice::FrontEnd;
pub use answer::{answer, gaps_in_answer};
pub use captions::{said, title_of};
pub use document::{Block, Document, Figure, Listing, Section};
pub use voice::Voice;

/// For a report: the sweep's charts as a first section, if it was run, and then each study with its notes.
pub fn arrange(response: &Response) -> Document<'_> {
    let charts = response
        .sweep
        .iter()
        .map(|results| sweep::charts(results, &response.charts, &response.title));
    let studies = response
        .studies
        .iter()
        .flat_map(|study| -> Vec<Section<'_>> { studies::for_report(study) });
    Document { sections: charts.chain(studies).collect(), ..Document::default() }
}
