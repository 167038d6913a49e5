//! Lists that are made item by item, and totals and counts that are fused with them.

use super::Planner;
use super::binary::Binary;
use super::builder::Int;
use super::lists::up_to;
use super::loops::LoopShape;
use super::values::{Run, Scaled, Symbolic};
use oddsmith_language::rule::Fault;
use oddsmith_language::rule::code::{Build, Expr, ExprKind, ListFunction, Operator, Slot};
use oddsmith_model::{Result, Span, limits};

const UNROLL_ITEMS: u64 = 64;
/// Going through an item takes about as long as planning so many operations.
const WORK_PER_ITEM: u64 = 30;

/// What is gone through. A range need not be written out for that.
enum Source {
    Range(Int, Int),
    List(Symbolic),
}

/// What chance has to do with the items of a comprehension.
#[derive(Clone, Copy, PartialEq)]
pub enum Rolls {
    Nothing,
    Dice,
    /// One item may change the deck that the next is dealt from.
    Cards,
}

/// Rolled items with no more values than this are counted by value.
const FEW_FACES: u64 = 32;

impl<'r> Planner<'r> {
    fn source(&mut self, source: &'r Expr) -> Result<Source> {
        Ok(match &source.kind {
            ExprKind::Build(build, _) if let Build::Range(first, last) = &**build => {
                Source::Range(self.int(first)?, self.int(last)?)
            }
            _ => Source::List(self.expression(source)?),
        })
    }

    /// A loop with each item in the slot.
    fn for_each_item(
        &mut self,
        slot: Slot,
        source: &Source,
        span: &'r Span,
        body: &dyn Fn(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (first, last) = match source {
            Source::Range(first, last) => (*first, *last),
            Source::List(list) => (Int::ONE, list.len()),
        };
        let length = self.range_length(first, last);
        if self.new_length(length).is_none() {
            return Ok(());
        }
        let shape = LoopShape { counted: true, ..LoopShape::uncounted(span, UNROLL_ITEMS) };
        self.for_loop(shape, first, last, &|planner, index| {
            let item = match source {
                Source::Range(..) => Symbolic::whole(index),
                Source::List(list) => planner.item_at(list, index),
            };
            planner.slots.declare(slot, item);
            body(planner)
        })
    }

    /// A total or count of items with dice in them, each added up as it is made.
    pub(super) fn fused(
        &mut self,
        list: &'r Expr,
        function: &'r ListFunction,
    ) -> Result<Option<Symbolic>> {
        let ExprKind::Build(build, _) = &list.kind else { return Ok(None) };
        let Build::Each { slot, source, items, has_dice: true, has_deals, reads_fixed_item: false } =
            &**build
        else {
            return Ok(None);
        };
        let adds_up = match function {
            ListFunction::Count(_, other) => {
                matches!(other.kind, ExprKind::Constant(_) | ExprKind::Param(_))
            }
            _ => matches!(
                function,
                ListFunction::Len
                    | ListFunction::Fold(Operator::Add)
                    | ListFunction::FieldTotals(_)
            ),
        };
        if !adds_up {
            return Ok(None);
        }
        let (source, total) = (self.source(source)?, self.slots.temporary(Symbolic::NOTHING));
        let add = |planner: &mut Self, total: Slot, part: Symbolic| {
            let both = Symbolic::full_list(vec![planner.slots.get(total).clone(), part]);
            let sum = match function {
                ListFunction::FieldTotals(_) => planner.applied(&both, function)?,
                _ => Symbolic::Scalar(planner.sum(&both)),
            };
            planner.slots.assign(total, sum);
            Ok(())
        };
        let add_item = |planner: &mut Self, total: Slot| {
            let part = planner.of_list(items, function)?;
            add(planner, total, part)
        };
        match &source {
            // Kind by kind, the solver need not hold the whole pool while it goes through it.
            Source::List(pool)
                if self.is_for_solver() && !has_deals && pool.unordered().is_runs() =>
            {
                for run in self.runs(&pool.unordered()) {
                    let own = self.slots.temporary(Symbolic::NOTHING);
                    let shape = LoopShape::uncounted(&list.span, 1);
                    self.for_loop(shape, Int::ONE, run.count, &|planner, _| {
                        planner.slots.declare(*slot, run.item.clone());
                        add_item(planner, own)
                    })?;
                    let own = self.slots.get(own).clone();
                    add(self, total, own)?;
                }
            }
            _ => {
                self.for_each_item(*slot, &source, &list.span, &|planner| add_item(planner, total))?
            }
        }
        Ok(Some(self.slots.get(total).clone()))
    }

    pub(super) fn comprehension(
        &mut self,
        slot: Slot,
        source: &'r Expr,
        items: &'r Expr,
        rolls: Rolls,
        is_unordered: bool,
        span: &'r Span,
    ) -> Result<Symbolic> {
        let has_dice = rolls != Rolls::Nothing;
        let source = match self.source(source)? {
            Source::List(list) if is_unordered && !has_dice => Source::List(list.unordered()),
            source => source,
        };
        if let Source::List(pool) = &source
            && self.is_for_solver()
            && is_unordered
            && rolls == Rolls::Dice
            && let Some(list) = self.face_by_face(slot, &pool.unordered(), items)?
        {
            return Ok(list);
        }
        let is_short = |len: Int| len.range.high <= limits::LIST_LENGTH as i64;
        let list = match &source {
            Source::Range(first, last) => {
                let length = self.range_length(*first, *last);
                (is_short(length) || length.fixed().is_some()).then(|| self.range(*first, *last))
            }
            // Without dice, one item of a run stands for them all.
            Source::List(list) if !has_dice && (is_unordered || gives_one_at_most(items)) => {
                Some(list.clone())
            }
            Source::List(list) => {
                let is_set = self.runs(list).iter().all(|run| run.count.fixed().is_some());
                (is_set || !list.is_runs() || is_short(list.len())).then(|| self.item_by_item(list))
            }
        };
        if let Some(list) = list {
            return self.run_by_run(slot, &list, items);
        }
        let all = self.slots.temporary_list(is_unordered);
        self.for_each_item(slot, &source, span, &|planner| {
            planner.expression(items).map(|more| planner.append(all, &more))
        })?;
        Ok(self.slots.get(all).clone())
    }

    /// Where each die of a pool gives one rolled number, those of one face are a pool of their own.
    fn face_by_face(
        &mut self,
        slot: Slot,
        pool: &Symbolic,
        items: &'r Expr,
    ) -> Result<Option<Symbolic>> {
        let ExprKind::List(items) = &items.kind else { return Ok(None) };
        let (faces, start) = (self.runs(pool), self.builder.checkpoint());
        let are_counted = faces.iter().all(|run| run.item.kind().is_some())
            && faces.iter().any(|run| run.count.fixed().is_none());
        let ([item], true) = (&items[..], are_counted) else { return Ok(None) };
        let mut runs = Vec::new();
        for face in faces {
            let mut is_countable = true;
            runs.extend(self.counted_pool(face.count, |planner| {
                planner.slots.declare(slot, face.item.clone());
                let made = planner.expression(item)?;
                is_countable =
                    matches!(made, Symbolic::Scalar(it) if it.int.range.size() <= FEW_FACES);
                Ok(if is_countable { made.scalar() } else { Scaled::ZERO })
            })?);
            if !is_countable {
                self.builder.undo(start);
                return Ok(None);
            }
        }
        Ok(Some(self.by_kind(&Symbolic::runs_of(pool.len(), runs))))
    }

    fn run_by_run(&mut self, slot: Slot, source: &Symbolic, items: &'r Expr) -> Result<Symbolic> {
        let (mut runs, mut longest, mut least) = (Vec::new(), 0, 0);
        for (pass, run) in self.runs(source).into_iter().enumerate() {
            self.builder.work += WORK_PER_ITEM;
            if least > limits::LIST_ITEMS as i64 {
                self.check(Int::ZERO, || Fault::TooManyItems, &[]);
                return Ok(Symbolic::NOTHING);
            }
            let present = self.is_present(run.count);
            let made = |planner: &mut Self| {
                planner.slots.declare(slot, run.item.clone());
                planner.expression(items)
            };
            // The solver can merge kinds only if their counts are just multiplied and added up.
            let is_scaled = self.is_for_solver() && source.is_runs() && run.item.kind().is_some();
            let made = self.in_pass(pass as u64, |planner| match is_scaled {
                true => planner.only_when(present, made),
                false => planner.branch(present, made, |_| Ok(Symbolic::NOTHING)),
            })?;
            longest = longest.max(made.len().range.high);
            for Run { item, mut count } in self.runs(&made) {
                if is_scaled || run.count.range.high > 1 {
                    count = self.builder.binary(Binary::Multiply, count, run.count);
                }
                least += count.range.low;
                runs.push(Run { item, count });
            }
        }
        let gives_one = matches!(&items.kind, ExprKind::List(one) if one.len() == 1);
        if gives_one && !source.is_runs() {
            return Ok(Symbolic::list_of(
                source.len(),
                runs.into_iter().map(|run| run.item).collect(),
            ));
        }
        let most = Int { range: up_to(longest * source.len().range.high), ..Int::ZERO };
        let len = if gives_one {
            source.len()
        } else {
            self.total_count(runs.iter().map(|run| run.count), most)
        };
        let len = if longest <= 1 { self.no_longer(len, source.len()) } else { len };
        // The solver's runs of exploding dice have no end, and a part of them needs no more room.
        if longest <= 1 && self.is_for_solver() && source.is_runs() {
            return Ok(Symbolic::runs_of(len, runs));
        }
        Ok(self.new_length(len).map_or(Symbolic::NOTHING, |len| Symbolic::runs_of(len, runs)))
    }
}

fn gives_one_at_most(items: &Expr) -> bool {
    match &items.kind {
        ExprKind::List(items) => items.len() <= 1,
        ExprKind::If(_, then, otherwise) => gives_one_at_most(then) && gives_one_at_most(otherwise),
        _ => false,
    }
}
