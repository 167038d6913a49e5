//! Reports as HTML pages.
