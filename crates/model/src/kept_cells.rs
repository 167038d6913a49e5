//! How a sweep keeps its cells' results: as they are, or packed if they are very many.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::design::Design;
use crate::packed;
use crate::results::CellResults;
use crate::value::Kind;

/// A larger sweep has its cells packed.
const MOST_UNPACKED: usize = 10_000;

/// Turns each cell's results into the form that they are kept in.
#[derive(Debug, Default)]
pub struct Keeper {
    /// The outputs' labels, if cells are packed.
    labels: Option<Vec<Arc<str>>>,
}

#[derive(Debug)]
pub struct KeptCell {
    form: Form,
    pub(crate) trials: u64,
    pub(crate) is_solved: bool,
    /// A note or the cross-check may have something to say of it.
    pub(crate) is_remarkable: bool,
}

#[derive(Debug)]
enum Form {
    Whole(Box<CellResults>),
    Packed(Box<[u8]>),
}

/// By their index in the grid. `None` where a requirement is not met.
#[derive(Debug)]
pub struct KeptCells {
    keeper: Keeper,
    pub(crate) all: Vec<Option<KeptCell>>,
}

impl Keeper {
    pub fn of(design: &Design) -> Self {
        fn labels(kind: &Kind) -> &[Arc<str>] {
            match kind {
                Kind::Label(labels) => labels,
                Kind::List(items) => labels(items),
                _ => &[],
            }
        }
        let labels =
            || design.recorded().flat_map(|output| labels(&output.kind)).cloned().collect();
        Self { labels: (design.grid.len() > MOST_UNPACKED).then(labels) }
    }

    pub fn keep(&self, cell: CellResults) -> KeptCell {
        let (trials, is_solved, is_remarkable) = (cell.trials, cell.solved, cell.is_remarkable());
        let form = match &self.labels {
            Some(labels) => Form::Packed(packed::pack(&cell, labels)),
            None => Form::Whole(cell.into()),
        };
        KeptCell { form, trials, is_solved, is_remarkable }
    }

    pub fn with(self, all: Vec<Option<KeptCell>>) -> KeptCells {
        KeptCells { keeper: self, all }
    }
}

impl KeptCells {
    pub fn get(&self, index: usize) -> Option<Cow<'_, CellResults>> {
        Some(match &self.all[index].as_ref()?.form {
            Form::Whole(cell) => Cow::Borrowed(cell),
            Form::Packed(bytes) => Cow::Owned(packed::unpack(bytes, self.keeper.labels.as_ref()?)),
        })
    }

    /// Whether a cell was not skipped.
    pub fn has(&self, index: usize) -> bool {
        self.all[index].is_some()
    }

    /// Those of the cells that were not skipped.
    pub fn indices(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.all.len()).filter(|index| self.has(*index))
    }
}

impl Serialize for KeptCells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.all.len()).map(|index| self.get(index)))
    }
}

impl<'de> Deserialize<'de> for KeptCells {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (cells, keeper) =
            (Vec::<Option<CellResults>>::deserialize(deserializer)?, Keeper::default());
        let all = cells.into_iter().map(|cell| Some(keeper.keep(cell?))).collect();
        Ok(keeper.with(all))
    }
}
