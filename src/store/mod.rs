//! The files that a run leaves, and putting them in place without losing any.

mod bundle;
mod folder;
mod index;
mod manifest;

pub use bundle::Bundle;
pub use folder::{Folder, hold_for_exit};
pub use index::write_index;
pub use manifest::{Provenance, bare_manifest, manifest};
