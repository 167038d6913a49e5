//! The shape that a loop's variable keeps through all passes, as a row of numbers: its parts.
//!
//! A shape only grows, and a part keeps its place, so what is known of its range stays valid.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Planner;
use super::binary::Binary;
use super::builder::Int;
use super::invariant::Invariant;
use super::kinds::candidates;
use super::lists::{nth, up_to};
use super::merging::constants_behind;
use super::values::{Fields, Run, Scaled, Symbolic};
use oddsmith_language::rule::Fault;
use oddsmith_model::{Value, limits};

/// A multiset or record that has gained new kinds this often is taken to gain them for ever.
const GROWTHS: u8 = 16;
/// Up to this length a list gets just the room that it has needed.
const SNUG: usize = 12;

#[derive(Default)]
pub struct Layout {
    shape: Shape,
    parts: usize,
}

/// Each `usize` is a part's place in the row.
#[derive(Default)]
enum Shape {
    #[default]
    Unknown,
    Scalar(usize),
    Record {
        fields: Vec<(Arc<str>, Shape)>,
        /// The constant records that it is one of, while that is known.
        among: Option<Rc<[Symbolic]>>,
        growths: u8,
    },
    List {
        len: usize,
        items: Vec<Shape>,
        was_multiset: bool,
    },
    Multiset {
        len: usize,
        kinds: Vec<(Symbolic, usize)>,
        places: FxHashMap<Value, usize>,
        growths: u8,
    },
}

/// The work of making a shape fit a value.
struct Fitting<'a> {
    parts: usize,
    invariants: Option<&'a [Invariant]>,
}

impl Fitting<'_> {
    fn new_part(&mut self) -> usize {
        self.parts += 1;
        self.parts - 1
    }
}

impl Layout {
    pub fn value(&self, parts: &[Scaled]) -> Symbolic {
        self.shape.value(parts)
    }

    /// The parts that are never junk, as an item of a list may be.
    pub fn lasting_parts(&self) -> Vec<usize> {
        self.shape.lasting_parts()
    }
}

impl Shape {
    fn lasting_parts(&self) -> Vec<usize> {
        match self {
            Self::Unknown => Vec::new(),
            Self::Scalar(part)
            | Self::List { len: part, .. }
            | Self::Multiset { len: part, .. } => vec![*part],
            Self::Record { fields, .. } => {
                fields.iter().flat_map(|(_, it)| it.lasting_parts()).collect()
            }
        }
    }

    fn value(&self, parts: &[Scaled]) -> Symbolic {
        match self {
            Self::Unknown => Symbolic::NOTHING,
            Self::Scalar(part) => Symbolic::Scalar(parts[*part]),
            Self::Record { fields, among, .. } => {
                let fields = fields.iter().map(|(name, shape)| (name.clone(), shape.value(parts)));
                Symbolic::Record(Fields { fields: fields.collect(), among: among.clone() }.into())
            }
            Self::List { len, items, .. } => {
                let len = parts[*len].int.within(up_to(items.len() as i64));
                let items = items.iter().take(len.range.high as usize);
                Symbolic::list_of(len, items.map(|shape| shape.value(parts)).collect())
            }
            Self::Multiset { len, kinds, .. } => {
                let len = parts[*len].int.within(up_to(limits::LIST_ITEMS as i64));
                let run = |(item, part): &(Symbolic, usize)| Run {
                    item: item.clone(),
                    count: parts[*part].int.within(up_to(len.range.high)),
                };
                Symbolic::runs_of(len, kinds.iter().map(run).collect())
            }
        }
    }
}

impl Planner<'_> {
    /// Makes room for a value. `invariants` are given for that at the end of a pass, which may have
    /// room for more items than it ever holds.
    pub(super) fn fit(
        &mut self,
        layout: &mut Layout,
        value: &Symbolic,
        invariants: Option<&[Invariant]>,
        is_unordered: bool,
    ) {
        let mut fitting = Fitting { parts: layout.parts, invariants };
        self.grow(&mut layout.shape, value, is_unordered, &mut fitting);
        layout.parts = fitting.parts;
    }

    fn grow(
        &mut self,
        shape: &mut Shape,
        value: &Symbolic,
        is_unordered: bool,
        fitting: &mut Fitting<'_>,
    ) {
        match (&mut *shape, value) {
            (Shape::Unknown, Symbolic::Scalar(_)) => *shape = Shape::Scalar(fitting.new_part()),
            (_, Symbolic::Scalar(_)) => {}
            (Shape::Record { fields: shapes, among, growths }, _) => {
                if let Some(known) = among.take() {
                    let earlier = Symbolic::Record(
                        Fields { fields: Vec::new(), among: Some(known.clone()) }.into(),
                    );
                    *among =
                        constants_behind(&[value.clone(), earlier]).filter(|_| *growths < GROWTHS);
                    // A part that nothing fills has the pass planned again.
                    if among.as_ref().is_none_or(|all| all.len() > known.len()) {
                        *growths += 1;
                        fitting.new_part();
                    }
                }
                for (name, field) in value.fields() {
                    let known =
                        shapes.iter().position(|(own, _)| own == name).unwrap_or_else(|| {
                            shapes.push((name.clone(), Shape::Unknown));
                            shapes.len() - 1
                        });
                    self.grow(&mut shapes[known].1, field, is_unordered, fitting);
                }
            }
            (Shape::List { .. } | Shape::Multiset { .. }, _) => {
                self.grow_list(shape, value, is_unordered, fitting)
            }
            _ => {
                *shape = match value {
                    Symbolic::Record(_) => {
                        Shape::Record { fields: Vec::new(), among: Some([].into()), growths: 0 }
                    }
                    _ => Shape::List {
                        len: fitting.new_part(),
                        items: Vec::new(),
                        was_multiset: false,
                    },
                };
                self.grow(shape, value, is_unordered, fitting);
            }
        }
    }

    fn grow_list(
        &mut self,
        shape: &mut Shape,
        list: &Symbolic,
        is_unordered: bool,
        fitting: &mut Fitting<'_>,
    ) {
        if let Shape::List { items, was_multiset: false, .. } = shape
            && is_unordered
            && (list.is_runs()
                || (fitting.invariants.is_some() && list.items().len() > items.len()))
        {
            let (kinds, places) = Default::default();
            *shape = Shape::Multiset { len: fitting.new_part(), kinds, places, growths: 0 };
        }
        if let Shape::Multiset { kinds, places, growths, .. } = shape {
            let all: Option<Vec<_>> =
                self.runs(list).iter().map(|run| candidates(&run.item)).collect();
            if let Some(all) = all.filter(|_| *growths < GROWTHS && self.tallied(list).is_some()) {
                let known = kinds.len();
                for (kind, item) in
                    all.into_iter().flatten().filter_map(|item| Some((item.kind()?, item)))
                {
                    places.entry(kind).or_insert_with(|| {
                        kinds.push((item, fitting.new_part()));
                        fitting.parts - 1
                    });
                }
                *growths += u8::from(kinds.len() > known);
                return;
            }
            *shape = Shape::List { len: fitting.new_part(), items: Vec::new(), was_multiset: true };
        }
        let Shape::List { len, items: shapes, .. } = shape else { return };
        let list = self.carried_list(list);
        let mut room = list.items().len();
        // A list that keeps outgrowing its room gets twice as much, if the range of its length allows.
        if let Some(invariant) =
            fitting.invariants.and_then(|all| all.get(*len)).filter(|_| room > shapes.len())
        {
            let ample =
                if shapes.len() < SNUG { 0 } else { (2 * shapes.len()).min(limits::LIST_LENGTH) };
            room = room.max(ample).min(invariant.range.high.max(0) as usize);
        }
        shapes.resize_with(room.max(shapes.len()), Shape::default);
        for (shape, item) in shapes.iter_mut().zip(list.items()) {
            self.grow(shape, item, false, fitting);
        }
        for shape in shapes.iter_mut().filter(|shape| matches!(shape, Shape::Unknown)) {
            self.grow(shape, list.items().last().unwrap_or(&Symbolic::NOTHING), false, fitting);
        }
    }

    /// Item by item, and short unless its length is set.
    fn carried_list(&mut self, list: &Symbolic) -> Symbolic {
        let list = self.item_by_item(list);
        if list.len().fixed().is_some() {
            return list;
        }
        let len = self.checked_length(list.len(), limits::LIST_LENGTH, Fault::ListTooLong);
        self.item_by_item(&Symbolic::list_of(len, list.items().to_vec()))
    }

    /// The value's parts. Those past the end of a list are junk, and have none.
    pub(super) fn parts(&mut self, value: &Symbolic, layout: &Layout) -> Vec<Option<Scaled>> {
        let mut parts = vec![None; layout.parts];
        self.builder.work += layout.parts as u64;
        self.spread(value, &layout.shape, Int::TRUE, &mut parts);
        parts
    }

    /// The solver's states must not differ in junk, so a part is blanked unless it `is_there`.
    fn spread(
        &mut self,
        value: &Symbolic,
        shape: &Shape,
        is_there: Int,
        parts: &mut [Option<Scaled>],
    ) {
        let blanked = |planner: &mut Self, int: Int| {
            planner.builder.select(
                is_there,
                int,
                Int::constant(0.clamp(int.range.low, int.range.high)),
            )
        };
        match shape {
            Shape::Unknown => {}
            Shape::Scalar(part) => {
                parts[*part] =
                    Some(Scaled { int: blanked(self, value.scalar().int), ..value.scalar() })
            }
            Shape::Record { fields, .. } => fields
                .iter()
                .for_each(|(name, shape)| self.spread(&value.field(name), shape, is_there, parts)),
            Shape::List { len, items, .. } => {
                let list = self.carried_list(value);
                let length = blanked(self, list.len());
                parts[*len] = Some(Scaled::whole(length));
                for (position, (item, shape)) in list.items().iter().zip(items).enumerate() {
                    let is_there = match self.is_for_solver() {
                        true => self.builder.binary(Binary::AtMost, nth(position), length),
                        false => Int::TRUE,
                    };
                    self.spread(item, shape, is_there, parts);
                }
            }
            Shape::Multiset { len, places, .. } => {
                parts[*len] = Some(Scaled::whole(value.len()));
                places.values().for_each(|part| parts[*part] = Some(Scaled::whole(Int::ZERO)));
                for Run { item, count } in self.tallied(value).unwrap_or_default() {
                    let part = item.kind().and_then(|kind| places.get(&kind));
                    part.into_iter().for_each(|part| parts[*part] = Some(Scaled::whole(count)));
                }
            }
        }
    }
}
