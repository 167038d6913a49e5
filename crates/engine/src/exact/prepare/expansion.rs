//! Takes pools and deals apart into small steps: face by face, rank by rank, or kind by kind.
//!
//! The steps stand in the order in which the rule reads them. Each result can then be forgotten
//! before the next is rolled, and no roll of the whole pool is ever listed.

use super::editor::{Editor, rewrite};
use super::merging::Classes;
use crate::plan::{Binary, Deal, Op, Operand, Plan, Pool, PoolResult, Range, Ranking, Reg, Step};

/// Ranks with no more combinations than this are quicker listed.
const LISTED_ROWS: f64 = 150.0;

pub fn expand(plan: &mut Plan, classes: &Classes) {
    let (mut first_reads, mut position) = (vec![usize::MAX; plan.ranges.len()], 0);
    for step in &plan.steps {
        step.for_each_read(&mut |reg| {
            position += 1;
            first_reads[reg.index()] = first_reads[reg.index()].min(position);
        });
    }
    let first_read = |reg: Reg| first_reads[reg.index()];
    rewrite(plan, &mut |step, editor| match (&step, classes.of_step(&step)) {
        (Step::Deal(deal), Some(classes)) => match deal.of {
            Some(of) => kind_by_kind(deal, of, classes, &first_read, editor),
            None => one_item(deal, &classes, editor),
        },
        (Step::Pool(pool), classes)
            if let PoolResult::Sorted(Ranking { ranks, counts }) = &pool.result =>
        {
            match classes {
                Some(classes) => face_by_face(pool, counts, classes, &first_read, editor),
                None => rank_by_rank(pool, ranks, &first_read, editor),
            }
        }
        _ => editor.steps.push(step),
    });
}

type FirstRead<'a> = &'a dyn Fn(Reg) -> usize;

/// The register that gets the count of a whole class. The others get 0.
fn representative(mut regs: impl Iterator<Item = Reg>, editor: &mut Editor<'_>) -> Option<Reg> {
    let first = regs.next();
    regs.for_each(|reg| editor.set(reg, Operand::Const(0)));
    first
}

/// What is left of a number of dice or items.
fn less(whole: Operand, part: Operand, editor: &mut Editor<'_>) -> Operand {
    let rest = editor.binary(Binary::Subtract, whole, part);
    if let Some(reg) = rest.reg().filter(|_| rest != whole) {
        editor.ranges[reg.index()] = Range { low: 0, high: editor.range(whole).high.max(0) };
    }
    rest
}

fn face_by_face(
    pool: &Pool,
    counts: &[(i64, Reg)],
    mut classes: Vec<Vec<usize>>,
    first_read: FirstRead<'_>,
    editor: &mut Editor<'_>,
) {
    classes.sort_by_key(|class| class.iter().map(|member| first_read(counts[*member].1)).min());
    let (mut count, mut earlier) = (pool.count, Vec::new());
    for class in classes {
        let Some(reg) = representative(class.iter().map(|member| counts[*member].1), editor) else {
            continue;
        };
        let faces: Vec<i64> = class.iter().map(|member| counts[*member].0).collect();
        let is_last = (earlier.len() + faces.len()) as u64 == editor.range(pool.face).size();
        if is_last && !pool.die.iter().any(Step::can_fail) {
            return editor.set(reg, count);
        }
        let result = PoolResult::Showing { faces: faces.clone(), earlier: earlier.clone(), reg };
        editor.steps.push(Step::Pool(
            Pool { count, kept: count, result, die: pool.die.clone(), ..*pool }.into(),
        ));
        count = less(count, Operand::Reg(reg), editor);
        earlier.extend(faces);
    }
}

fn rank_by_rank(
    pool: &Pool,
    ranks: &[(usize, Reg)],
    first_read: FirstRead<'_>,
    editor: &mut Editor<'_>,
) {
    let faces = editor.range(pool.face);
    let multisets: f64 =
        (1..=ranks.len()).map(|n| (faces.size() as f64 + n as f64 - 1.0) / n as f64).product();
    let kept = editor.range(pool.kept).as_constant().map(|kept| kept as usize);
    if multisets <= LISTED_ROWS || ranks.len() <= 2 || (!pool.highest && kept.is_none()) {
        return editor.steps.push(Step::Pool(pool.clone().into()));
    }
    let is_read_upwards = first_read(ranks[ranks.len() - 1].1) < first_read(ranks[0].1);
    let from_bottom =
        kept.filter(|_| !pool.highest || (pool.kept == pool.count && is_read_upwards));
    let position = |rank: usize| from_bottom.map_or(rank, |kept| kept.saturating_sub(rank + 1));
    let wanted = ranks.iter().map(|(rank, _)| position(*rank) + 1).max().unwrap_or(0);
    let highest = from_bottom.is_none();
    let mut before = [if highest { i64::MAX } else { i64::MIN }, 0].map(Operand::Const);
    for step in 0..wanted {
        let own = ranks.iter().find(|(rank, _)| position(*rank) == step).map(|(_, reg)| *reg);
        let face = own.unwrap_or_else(|| editor.register(faces));
        let regs = [face, editor.register(Range { low: 0, high: (wanted - step - 1) as i64 })];
        let count = editor.binary(Binary::Subtract, pool.count, Operand::Const(step as i64));
        let (kept, result) =
            (Operand::Const((wanted - step) as i64), PoolResult::Next { before, regs });
        editor.steps.push(Step::Pool(
            Pool { count, kept, highest, result, die: pool.die.clone(), ..*pool }.into(),
        ));
        before = regs.map(Operand::Reg);
    }
}

/// The members of a class whose taken items are read, with the registers for those.
fn taken<'d>(deal: &'d Deal, class: &'d [usize]) -> impl Iterator<Item = (usize, Reg)> {
    class.iter().filter_map(|kind| {
        Some(deal.taken[deal.taken.binary_search_by_key(kind, |(kind, _)| *kind).ok()?])
    })
}

fn kind_by_kind(
    deal: &Deal,
    mut others: Operand,
    mut classes: Vec<Vec<usize>>,
    first_read: FirstRead<'_>,
    editor: &mut Editor<'_>,
) {
    // A deal from what another has left keeps that one's order, so that they can go side by side.
    if deal.sizes.iter().all(|size| size.reg().is_none()) {
        classes.sort_by_key(|class| taken(deal, class).map(|(_, reg)| first_read(reg)).min());
    }
    let mut count = deal.count;
    for class in classes {
        let Some(reg) = representative(taken(deal, &class).map(|(_, reg)| reg), editor) else {
            continue;
        };
        let size = editor.sum(class.iter().map(|kind| deal.sizes[*kind]));
        others = less(others, size, editor);
        let own =
            Deal { count, sizes: vec![size, others], of: None, taken: vec![(0, reg)], kind: None };
        editor.steps.push(Step::Deal(own.into()));
        count = less(count, Operand::Reg(reg), editor);
    }
}

fn one_item(deal: &Deal, classes: &[Vec<usize>], editor: &mut Editor<'_>) {
    let (mut sizes, mut read) = (vec![Operand::Const(0); deal.sizes.len()], Vec::new());
    for class in classes {
        let first = taken(deal, class).next();
        representative(taken(deal, class).map(|(_, reg)| reg), editor);
        sizes[first.map_or(class[0], |(kind, _)| kind)] =
            editor.sum(class.iter().map(|kind| deal.sizes[*kind]));
        read.extend(first);
    }
    let kinds = Range { low: 0, high: sizes.len() as i64 };
    let kind = deal.kind.unwrap_or_else(|| editor.register(kinds));
    editor.ranges[kind.index()] = kinds;
    editor.steps.push(Step::Deal(
        Deal { count: deal.count, sizes, of: None, taken: Vec::new(), kind: Some(kind) }.into(),
    ));
    for (own, reg) in read {
        let op = Op::Binary(Binary::Equal, Operand::Reg(kind), Operand::Const(own as i64 + 1));
        editor.steps.push(Step::Set(reg, op));
    }
}
