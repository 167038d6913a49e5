//! Going through checked code, to read it or to rewrite it.

use super::code::{
    Access, Aggregate, Build, Decision, Expr, ExprKind, Faces, ListFunction, Place, Quotient,
    Statement, StatementKind,
};

/// Writes the same walks for shared and for mutable references.
macro_rules! walks {
    ($indices:ident, $sides:ident, $parts:ident, $exprs:ident, $blocks:ident, $visit:ident, $iter:ident $(, $mut:tt)?) => {
        impl Place {
            pub fn $indices(&$($mut)? self) -> impl Iterator<Item = &$($mut)? Expr> {
                self.path.$iter().filter_map(|step| match step {
                    Access::Item(index) => Some(index),
                    Access::Field(_) => None,
                })
            }
        }

        impl Quotient {
            fn $sides(&$($mut)? self) -> impl Iterator<Item = &$($mut)? Expr> {
                [&$($mut)? self.top].into_iter().chain(&$($mut)? self.bottom)
            }
        }

        impl Expr {
            /// The expressions directly inside one, in the order in which the tracer works them out.
            pub fn $parts(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                use ExprKind::*;
                match &$($mut)? self.kind {
                    Constant(_) | Param(_) | Read(_) | Recorded { .. } => Vec::new(),
                    Call { body: x, .. } | Block(_, x) | Not(x) | Abs(x) | Whole(x, _)
                    | Field(x, ..) | Listed(_, x) => vec![x],
                    Record(fields) => fields.$iter().map(|(_, value)| value).collect(),
                    And(a, b) | Or(a, b) | Compare(_, a, b) | Arithmetic(_, a, b) | Index(a, b) => vec![a, b],
                    OfList(list, ListFunction::Slice(ends)) => {
                        [&$($mut)? **list].into_iter().chain(ends.$iter()).collect()
                    }
                    OfList(
                        list,
                        ListFunction::Count(_, x)
                        | ListFunction::Position(x)
                        | ListFunction::Extremes { count: x, .. },
                    ) => vec![list, x],
                    OfList(list, _) => vec![list],
                    If(condition, then, otherwise) => vec![condition, then, otherwise],
                    Clamp(parts) => parts.$iter().collect(),
                    List(items) => items.$iter().collect(),
                    Round(_, quotient) | Happens(quotient, _) => quotient.$sides().collect(),
                    Build(build, _) => build.$parts(),
                    Choose(choice) => {
                        let decided = match &$($mut)? choice.decision {
                            Decision::Open { habit: Some(x) } | Decision::Item(x) | Decision::Position(x) => Some(x),
                            Decision::Open { habit: None } | Decision::Random => None,
                        };
                        [&$($mut)? choice.options].into_iter().chain(decided).collect()
                    }
                    Lookup(lookup) => {
                        let keys = lookup.row.$sides().chain(lookup.column.$iter().flat_map(Quotient::$sides));
                        keys.chain(&$($mut)? lookup.shift).chain(lookup.dice.$iter().map(|(_, dice)| dice)).collect()
                    }
                    Dice(dice) => {
                        let mut parts = vec![&$($mut)? dice.count];
                        match &$($mut)? dice.faces {
                            Faces::Sides(sides) => parts.push(sides),
                            Faces::Listed(faces) => parts.extend(faces),
                        }
                        parts.extend(dice.reroll.$iter().map(|reroll| &$($mut)? reroll.threshold));
                        if let Some(explosion) = &$($mut)? dice.explosion {
                            parts.extend(explosion.faces.$iter().map(|(_, face)| face));
                            parts.extend(&$($mut)? explosion.limit);
                        }
                        parts.extend(dice.bounds.$iter().flatten());
                        parts.extend(dice.selection.$iter().map(|selection| &$($mut)? selection.count));
                        if let Aggregate::Count(_, target) = &$($mut)? dice.aggregate {
                            parts.push(target);
                        }
                        parts
                    }
                }
            }

            /// Visits itself, and then every expression in it, those of its statements too.
            pub fn $visit(&$($mut)? self, visit: &mut dyn FnMut(&$($mut)? Expr)) {
                visit(self);
                if let ExprKind::Block(body, _) = &$($mut)? self.kind {
                    body.$iter().for_each(|statement| statement.$visit(visit));
                }
                self.$parts().into_iter().for_each(|part| part.$visit(visit));
            }
        }

        impl Build {
            fn $parts(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                match self {
                    Self::Range(a, b)
                    | Self::Join(a, b)
                    | Self::Without(a, b)
                    | Self::Repeat { list: a, times: b }
                    | Self::Each { source: a, items: b, .. }
                    | Self::Roll { count: a, faces: b, .. } => vec![a, b],
                    Self::Distinct(list) => vec![list],
                    Self::Draw { cup, count, .. } => [cup].into_iter().chain(count).collect(),
                    Self::Deal { count, deck, .. } => [count].into_iter().chain(deck.$indices()).collect(),
                }
            }
        }

        impl Statement {
            /// Its own expressions, without those of its blocks.
            pub fn $exprs(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                use StatementKind::*;
                match &$($mut)? self.kind {
                    Declare { value: x, .. } | If { condition: x, .. } | While { condition: x, .. } => vec![x],
                    Assign { place, value } => [value].into_iter().chain(place.$indices()).collect(),
                    For { first, last, .. } => vec![first, last],
                    Ensure { condition, shown, .. } => [condition].into_iter().chain(shown).collect(),
                    Leave(_) | Unless { .. } => Vec::new(),
                }
            }

            pub fn $blocks(&$($mut)? self) -> Vec<&$($mut)? Vec<Statement>> {
                use StatementKind::*;
                match &$($mut)? self.kind {
                    If { then, otherwise, .. } => vec![then, otherwise],
                    While { body, .. } | For { body, .. } | Unless { body, .. } => vec![body],
                    _ => Vec::new(),
                }
            }

            /// Visits every expression in it, however deep.
            pub fn $visit(&$($mut)? self, visit: &mut dyn FnMut(&$($mut)? Expr)) {
                self.$exprs().into_iter().for_each(|expr| expr.$visit(visit));
                self.$blocks().into_iter().flatten().for_each(|statement| statement.$visit(visit));
            }
        }
    };
}

walks!(indices, sides, parts, exprs, blocks, visit, iter);
walks!(indices_mut, sides_mut, parts_mut, exprs_mut, blocks_mut, visit_mut, iter_mut, mut);

impl Expr {
    /// Visits every statement in it, however deep.
    pub fn visit_statements<'e>(&'e self, visit: &mut dyn FnMut(&'e Statement)) {
        if let ExprKind::Block(body, _) = &self.kind {
            body.iter().for_each(|statement| statement.visit_statements(visit));
        }
        self.parts().into_iter().for_each(|part| part.visit_statements(visit));
    }
}

impl Statement {
    /// Visits itself, and then every statement in it.
    pub fn visit_statements<'s>(&'s self, visit: &mut dyn FnMut(&'s Statement)) {
        visit(self);
        self.exprs().into_iter().for_each(|expr| expr.visit_statements(visit));
        self.blocks().into_iter().flatten().for_each(|inner| inner.visit_statements(visit));
    }
}
