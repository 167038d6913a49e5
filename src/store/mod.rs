//! The files that a run leaves, and putting them in place without losing any.
//!
//! A [`Bundle`] says what each file holds. A [`Folder`] takes the `lock`, asks its `contents` which files
//! the `manifest` lets it replace, and has the `journal` replace them through a `volume`.

mod bundle;
mod contents;
mod folder;
mod forecast;
mod index;
mod journal;
mod lock;
mod manifest;
pub mod names;
mod origin;
mod publish;
#[cfg(test)]
mod tests;
mod volume;

pub use bundle::{Bundle, FileFormat, Formats};
pub use folder::Folder;
pub use forecast::forecast;
pub use index::write_index;
pub use lock::hold_for_exit;
pub use manifest::{MANIFEST, SWEEP, bare_manifest, manifest};
pub use origin::Origin;
pub use publish::{bundle_of, publish, report};
