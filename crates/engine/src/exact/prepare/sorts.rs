//! Leaves no sort in a plan, and no pool that is read both by rank and by face.

use rustc_hash::FxHashMap;

use super::editor::{Editor, rewrite};
use crate::plan::{
    Binary, Operand, Plan, Pool, PoolResult, Range, Ranking, Reg, Sort, Step, are_rolled_alike,
};

pub fn lower(plan: &mut Plan) {
    let mut reads = vec![0_u32; plan.ranges.len()];
    plan.steps.iter().for_each(|step| step.for_each_read(&mut |reg| reads[reg.index()] += 1));
    plan.live_out().filter_map(Operand::reg).for_each(|reg| reads[reg.index()] += 1);
    rewrite(plan, &mut |step, editor| match step {
        Step::Sort(sort) => match as_pool(&sort, &reads, &mut editor.steps) {
            Some(pool) => read_one_way(pool, editor),
            None => sort_by_steps(&sort, editor),
        },
        Step::Pool(pool) => read_one_way(*pool, editor),
        step => editor.steps.push(step),
    });
}

/// If each item has steps of its own, all alike, it takes those out to be the die of a pool.
fn as_pool(sort: &Sort, reads: &[u32], steps: &mut Vec<Step>) -> Option<Pool> {
    // For each register: the item whose steps read it, and how often they do.
    let mut claims: FxHashMap<Reg, (usize, u32)> = FxHashMap::default();
    claims.extend(
        sort.items.iter().enumerate().filter_map(|(item, it)| Some((it.reg()?, (item, 1)))),
    );
    let (mut dice, mut is_kept) = (vec![Vec::new(); sort.items.len()], vec![true; steps.len()]);
    for (position, step) in steps.iter().enumerate().rev() {
        let results = step.results();
        let Some(&(item, _)) = results.iter().find_map(|reg| claims.get(reg)) else { continue };
        let mut own = FxHashMap::<Reg, u32>::default();
        step.for_each_read(&mut |reg| *own.entry(reg).or_default() += 1);
        let is_private = |reg: &Reg| {
            let claimed =
                claims.get(reg).filter(|(owner, _)| *owner == item).map_or(0, |(_, count)| *count);
            reads.get(reg.index()) == Some(&(claimed + own.get(reg).unwrap_or(&0)))
        };
        // The reads of a step that was rewritten are no longer those that were counted.
        if results.iter().all(is_private) && own.keys().all(|reg| reg.index() < reads.len()) {
            for (reg, count) in own {
                let claim = claims.entry(reg).or_insert((item, 0));
                claim.1 += if claim.0 == item { count } else { 0 };
            }
            dice[item].push(step.clone());
            is_kept[position] = false;
        }
    }
    dice.iter_mut().for_each(|die| die.reverse());
    let (first, face) = (&dice[0], sort.items[0]);
    if !dice
        .iter()
        .zip(&sort.items)
        .all(|(die, item)| are_rolled_alike((first, face), (die, *item)))
    {
        return None;
    }
    let mut is_kept = is_kept.into_iter();
    steps.retain(|_| is_kept.next() == Some(true));
    let (count, result) =
        (Operand::Const(dice.len() as i64), PoolResult::Sorted(sort.ranking.clone()));
    Some(Pool { count, die: dice.swap_remove(0), face, kept: count, highest: true, result })
}

/// Insertion from the end that the wanted ranks are nearer to, so that the rest is dead code.
fn sort_by_steps(Sort { items, ranking }: &Sort, editor: &mut Editor<'_>) {
    let ranks = || ranking.ranks.iter().map(|(rank, _)| *rank);
    let from_top = ranks().max().map_or(0, |last| last + 1);
    let from_bottom = ranks().min().map_or(0, |first| items.len() - first);
    let is_from_top = from_top <= from_bottom;
    let [better, worse] =
        if is_from_top { [Binary::Max, Binary::Min] } else { [Binary::Min, Binary::Max] };
    let mut best: Vec<Operand> = Vec::new();
    for mut item in items.iter().copied() {
        for held in &mut best {
            (*held, item) = (editor.binary(better, *held, item), editor.binary(worse, *held, item));
        }
        best.push(item);
        best.truncate(from_top.min(from_bottom));
    }
    for (rank, reg) in &ranking.ranks {
        editor.set(*reg, best[if is_from_top { *rank } else { items.len() - 1 - rank }]);
    }
    count_among(items, Operand::Const(items.len() as i64), &ranking.counts, editor);
}

/// Only the first `len` of the items count.
fn count_among(items: &[Operand], len: Operand, counts: &[(i64, Reg)], editor: &mut Editor<'_>) {
    let mut sums = vec![Operand::Const(0); counts.len()];
    for (item, position) in items.iter().zip(0..) {
        for ((face, _), sum) in counts.iter().zip(&mut sums) {
            let mut shows = editor.binary(Binary::Equal, *item, Operand::Const(*face));
            if position >= editor.range(len).low {
                let is_there = editor.binary(Binary::Less, Operand::Const(position), len);
                shows = editor.binary(Binary::Min, shows, is_there);
            }
            *sum = editor.binary(Binary::Add, *sum, shows);
        }
    }
    counts.iter().zip(sums).for_each(|((_, reg), sum)| editor.set(*reg, sum));
}

/// Works out whichever there are fewer of, ranks or counts, from all of the other.
fn read_one_way(mut pool: Pool, editor: &mut Editor<'_>) {
    let Ranking { ranks, counts } = match &mut pool.result {
        PoolResult::Sorted(ranking) if !ranking.ranks.is_empty() && !ranking.counts.is_empty() => {
            std::mem::take(ranking)
        }
        _ => return editor.steps.push(Step::Pool(pool.into())),
    };
    let (faces, len) = (editor.ranges[ranks[0].1.index()], pool.count);
    let most = editor.ranges[counts[0].1.index()].high;
    if ranks.len() > counts.len().max(3) {
        let all: Vec<_> = (0..most as usize).map(|rank| (rank, editor.register(faces))).collect();
        let items: Vec<_> = all.iter().map(|(_, reg)| Operand::Reg(*reg)).collect();
        pool.result = PoolResult::Sorted(Ranking { ranks: all, counts: Vec::new() });
        editor.steps.push(Step::Pool(pool.into()));
        ranks.iter().for_each(|(rank, reg)| editor.set(*reg, items[*rank]));
        return count_among(&items, len, &counts, editor);
    }
    let counted = |face| (face, editor.register(Range { low: 0, high: most }));
    let all: Vec<_> = (faces.low..=faces.high).rev().map(counted).collect();
    pool.result = PoolResult::Sorted(Ranking { ranks: Vec::new(), counts: all.clone() });
    editor.steps.push(Step::Pool(pool.into()));
    // A rank's face is the lowest, and one more for each higher face that enough dice reach.
    let (mut reaching, mut shown) =
        (Operand::Const(0), vec![Operand::Const(faces.low); ranks.len()]);
    for (face, count) in all {
        counts
            .iter()
            .filter(|(own, _)| *own == face)
            .for_each(|(_, reg)| editor.set(*reg, Operand::Reg(count)));
        reaching = editor.binary(Binary::Add, reaching, Operand::Reg(count));
        for ((rank, _), shown) in ranks.iter().zip(&mut shown).filter(|_| face > faces.low) {
            let is_reached = editor.binary(Binary::Less, Operand::Const(*rank as i64), reaching);
            *shown = editor.binary(Binary::Add, *shown, is_reached);
        }
    }
    ranks.iter().zip(shown).for_each(|((_, reg), shown)| editor.set(*reg, shown));
}
