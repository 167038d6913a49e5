//! The studies and targets of an analysis.

use super::Analysis;
use crate::base::Result;
use crate::figure::Section;
use crate::sweep::Results;

impl Analysis {
    /// Runs its studies and tests its targets, with the options of its sweep's results.
    pub fn sections(&self, _results: &Results) -> Result<Vec<Section>> {
        Ok(Vec::new())
    }
}
