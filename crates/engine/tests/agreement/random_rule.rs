//! Writes random rules over the whole language.
//!
//! Most risky operations are guarded, so that the trials which skip them leave junk in the kernel's
//! columns. A few are not, so that the engines must also agree on faults.

use oddsmith_language::trace::{Chance, SeededDice};

use super::whole_games;

const PRELUDE: &str = r#"
param bonus = 2 in 0..5
param rate = 0.5 in 0..1 step 0.25
param land = "hills" in ["plain", "hills", "woods"]
table odds {
    | roll | 1:2 | 1:1 | 3:2 | 3:1 |
    | <=1  | a   | a   | b   | c   |
    | 2..3 | a   | b   | b   | c   |
    | >3   | b   | c   | c   | a   |
}
table loot {
    | key | a    | b   | c   |
    | <0  | -1.5 | 300 | d3  |
    | 0-2 | 0.25 | 0   | 2   |
    | >2  | 2d2  | 7   | -40 |
}
table steps {
    | key | cost |
    | <=0 | 5    |
    | 1   | -3   |
    | 2   | 90   |
    | 3+  | 1    |
}
fn triangle(n) {
    var total = 0
    for i in 1..n { total += i }
    return total
}
fn boost(x, on) {
    if not on { return x }
    if x > 2 { let extra = d2  if extra == 1 { return x - extra } }
    return x + rate
}
fn first_above(xs, bar) {
    for x in xs { if x > bar { return x } }
    return -1
}
table cards {
    | card | cost | rush  |
    | a    | 1    | true  |
    | b    | 2.5  | false |
    | c    | 0    | true  |
}
let faces = [{}, {cost: 1}, {cost: 1}, {cost: -2, rush: true}]
"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Number,
    Truth,
    Label,
    List,
    Record,
    Records,
}

pub struct Writer {
    dice: SeededDice,
    /// The names in scope, each with its type and whether it is a `var`.
    names: Vec<(String, Type, bool)>,
    declared: usize,
    /// How many more sources of chance the rule may get.
    rolls: i32,
    /// Whether it uses records, decks and lists that grow, which are costly to solve.
    is_whole_game: bool,
    in_loop: bool,
}

impl Writer {
    pub fn rule(seed: u64) -> String {
        let mut writer = Self {
            dice: SeededDice::new(seed, 0),
            names: Vec::new(),
            declared: 0,
            rolls: 2 + (seed % 5) as i32,
            is_whole_game: seed % 2 == 1,
            in_loop: false,
        };
        let mut text = PRELUDE.to_owned();
        for kind in [Type::Number, Type::Number, Type::List] {
            text += &writer.declaration(kind, true);
        }
        let mut last =
            "output first = v1\noutput second = v2\noutput total = sum(v3) + len(v3)\n".to_owned();
        if writer.is_whole_game {
            text += &(writer.declaration(Type::Record, true)
                + &writer.declaration(Type::Records, true));
            last += "output card = v4\noutput pile = sum(v5).cost + len(v5)\n";
            last += writer.one_of(&[
                "",
                "",
                "output start = v3[1..min(len(v3), 2)]\n",
                "output kinds = highest(3, sets(v5))\n",
            ]);
        }
        for _ in 0..writer.below(4) + 1 {
            text += &writer.statement(3);
        }
        for (index, kind) in
            [Type::Number, Type::Truth, Type::Label, Type::Number].into_iter().enumerate()
        {
            writer.rolls += i32::from(index == 3);
            let when = if writer.below(3) == 0 {
                format!(" when {}", writer.of(Type::Truth, 2))
            } else {
                String::new()
            };
            text += &format!("output o{index} = {}{when}\n", writer.of(kind, 3));
        }
        text + &last
    }

    fn below(&mut self, count: usize) -> usize {
        self.dice.face(count as u64) as usize - 1
    }

    fn one_of<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options[self.below(options.len())]
    }

    fn name(&mut self, kind: Type, variable: bool) -> Option<String> {
        let fitting: Vec<String> = self
            .names
            .iter()
            .filter(|name| name.1 == kind && (name.2 || !variable))
            .map(|name| name.0.clone())
            .collect();
        (!fitting.is_empty()).then(|| fitting[self.below(fitting.len())].clone())
    }

    fn fresh(&mut self) -> String {
        self.declared += 1;
        format!("v{}", self.declared)
    }

    /// Fills a pattern. `N`, `T`, `L` and `Q` after `$` are a number, truth, label and list; `$n`
    /// and `$q` are one named number and list throughout; `$C` compares; `$D` is a dice term.
    /// `$R` is a record and `$S` a list of them; `$v` and `$w` are a `var` list of each, and `$x` is a new name.
    /// What follows `  # ` stands in where there is no such `var`.
    fn fill(&mut self, pattern: &str, depth: u32) -> String {
        let number = self.name(Type::Number, false).unwrap_or("bonus".into());
        let list = self.name(Type::List, false).unwrap_or("[1, 2]".into());
        let [deck, pile] = [Type::List, Type::Records].map(|kind| self.name(kind, true));
        if (pattern.contains("$v") && deck.is_none()) || (pattern.contains("$w") && pile.is_none())
        {
            return self.fill(pattern.split("  # ").nth(1).unwrap(), depth);
        }
        let (pattern, item) =
            (pattern.split("  # ").next().unwrap(), format!("x{}", self.below(1_000_000)));
        let mut parts = pattern.split('$');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            text += &match &part[..1] {
                "N" => self.of(Type::Number, depth),
                "T" => self.of(Type::Truth, depth),
                "L" => self.of(Type::Label, depth),
                "Q" => self.of(Type::List, depth),
                "R" => self.of(Type::Record, depth),
                "S" => self.of(Type::Records, depth),
                "v" => deck.clone().unwrap(),
                "w" => pile.clone().unwrap(),
                "x" => item.clone(),
                "n" => number.clone(),
                "q" => list.clone(),
                "C" => self.one_of(&["==", "!=", "<", "<=", ">", ">="]).into(),
                _ => self.dice_term(depth),
            };
            text += &part[1..];
        }
        text
    }

    fn dice_term(&mut self, depth: u32) -> String {
        let count = self.one_of(&[
            "",
            "",
            "",
            "2",
            "2",
            "3",
            "0",
            "(clamp(floor($N), 0, 3))",
            "(d2)",
            "18",
        ]);
        let faces = self.one_of(&[
            "d2",
            "d3",
            "d4",
            "d6",
            "dF",
            "d{0.5,2,2}",
            "d{-100,1,200}",
            "d(clamp(ceil($N), 2, 4))",
        ]);
        let again = self.one_of(&[
            "",
            "",
            "",
            "",
            "",
            "",
            "",
            "",
            "",
            "",
            "",
            "",
            "!",
            "!!",
            "ro1",
            "rr<1",
            "ro<=($N)",
            "rr<(min($N, 1))",
            "ro1!",
            "!(<= 1, limit = 2)",
            "!!(limit = clamp(floor($N), 0, 1))max5",
            "!(== 2)",
            "min2",
            "max($N)",
        ]);
        let select = self.one_of(&[
            "",
            "",
            "",
            "",
            "kh1",
            "kl2",
            "dl1",
            "dh1",
            "kh(clamp(floor($N), 0, 2))",
            "dl(clamp(floor($N), 0, 4))",
        ]);
        self.fill(&format!("{count}{faces}{again}{select} "), depth.min(1))
    }

    fn of(&mut self, kind: Type, depth: u32) -> String {
        let (leaves, rolled, computed): (&[&str], &[&str], &[&str]) = match kind {
            Type::Number => (
                &[
                    "0",
                    "1",
                    "2",
                    "3",
                    "-2",
                    "0.5",
                    "-1.25",
                    "100",
                    "bonus",
                    "rate",
                    "triangle(bonus)",
                ],
                NUMBER_ROLLS,
                NUMBERS,
            ),
            Type::Truth => (
                &["true", "false", "($n > 1)", "($n == 2)", "(land == \"woods\")"],
                &[
                    "happens(rate)",
                    "happens(1 / 3)",
                    "happens(1 / (1 + abs(floor($N))))",
                    "($D $C $N)",
                ],
                TRUTHS,
            ),
            Type::Label => (
                &["\"a\"", "\"b\"", "\"c\""],
                &["[\"a\", \"b\", \"c\"][d3]", "draw(2, columns(loot))[2]"],
                LABELS,
            ),
            Type::List => (
                &["[1, 2, 3]", "[0.5, -1]", "[$n, 2]"],
                &["sorted($D)", "sorted($D)", "shuffled([1, $N, 2])", "draw(min(len($q), d2), $q)"],
                LISTS,
            ),
            Type::Record | Type::Records => (&[], &[], &[]),
        };
        let is_new = leaves.is_empty() || (self.is_whole_game && self.below(2) == 0);
        let [leaves, rolled, computed] =
            if is_new { whole_games::forms(kind, leaves) } else { [leaves, rolled, computed] };
        if self.rolls > 0 && self.below(4) == 0 {
            self.rolls -= 1;
            let pattern = self.one_of(rolled);
            return self.fill(pattern, depth.saturating_sub(1));
        }
        if depth == 0 || self.below(5) == 0 {
            let name = self.name(kind, false).filter(|_| self.below(3) > 0);
            let leaf = self.one_of(leaves);
            return name.unwrap_or_else(|| self.fill(leaf, 0));
        }
        let pattern = self.one_of(computed);
        self.fill(pattern, depth - 1)
    }

    fn declaration(&mut self, kind: Type, variable: bool) -> String {
        let (value, name) = (self.of(kind, 2), self.fresh());
        self.names.push((name.clone(), kind, variable));
        format!("{} {name} = {value}\n", if variable { "var" } else { "let" })
    }

    fn block(&mut self, depth: u32, item: Option<&str>) -> String {
        let outer = self.names.len();
        self.names.extend(item.map(|item| (item.to_owned(), Type::Number, false)));
        let mut statements: Vec<String> = Vec::new();
        for _ in 0..self.below(3) + 1 {
            if self.in_loop && self.is_whole_game && self.below(4) == 0 {
                statements.push(self.fill("if $T { break }\n", 1));
            }
            statements.push(self.statement(depth - 1));
        }
        let statements = statements.concat();
        self.names.truncate(outer);
        format!("{{\n{statements}}}\n")
    }

    fn loop_body(&mut self, depth: u32, item: Option<&str>) -> String {
        let outer = std::mem::replace(&mut self.in_loop, true);
        let body = self.block(depth, item);
        self.in_loop = outer;
        body
    }

    fn statement(&mut self, depth: u32) -> String {
        use Type::*;
        let kinds =
            [Number, Number, Number, Truth, Label, List, List, List, Record, Records, Records];
        let kind = kinds[self.below(if self.is_whole_game { kinds.len() } else { 6 })];
        let (target, name) = (self.name(kind, true), self.fresh());
        let heading: String = match (self.below(if depth == 0 { 5 } else { 12 }), target) {
            (0, _) | (..5, None) => {
                let variable = self.below(2) == 0;
                return self.declaration(kind, variable);
            }
            (..5, Some(target)) => {
                let patterns: &[&str] = match kind {
                    Type::Number => &[
                        "@ += $N",
                        "@ -= $N",
                        "@ += 1",
                        "@ = $N",
                        "@ = min(@ + $N, 9)",
                        "@ += $T",
                        "if @ > 0 and @ < 9 { if d6 >= 5 { @ += 1 } }",
                        "@ = round(@ * 0.9)",
                    ],
                    Type::Truth => &["@ = $T", "@ = @ or $T"],
                    Type::Label => &["@ = $L"],
                    Type::List if self.is_whole_game => whole_games::LIST_CHANGES,
                    Type::Record => whole_games::RECORD_CHANGES,
                    Type::Records => whole_games::PILE_CHANGES,
                    Type::List => &[
                        "@ = $Q",
                        "@ = [fuse + 1 for fuse in @ if fuse < 3]",
                        "if len(@) > 0 { @[clamp(floor($N), 1, len(@))] += $N }",
                    ],
                };
                let pattern = self.one_of(patterns).replace('@', &target);
                return self.fill(&pattern, 2) + "\n";
            }
            (5 | 6, _) => {
                return format!(
                    "if {} {}else {}",
                    self.of(Type::Truth, 2),
                    self.block(depth, None),
                    self.block(depth, None)
                );
            }
            (7, _) => return self.fill("if $T ", 2) + &self.block(depth, None),
            (8, _) => self
                .one_of(&[
                    "repeat 2",
                    "repeat 5",
                    "repeat clamp(floor($N), 0, 6)",
                    "while d6 == 1",
                    "while happens(10%) and $T",
                ])
                .into(),
            (9, _) => {
                let body = self.loop_body(depth, None);
                return self.fill(
                    &format!("var {name} = 0\nwhile {name} < 3 and $T {{ {name} += 1\nif true "),
                    2,
                ) + &body
                    + "}\n";
            }
            _ => {
                let over = self.one_of(&[
                    "1..2",
                    "clamp(floor($N), -1, 2)..3",
                    "0..clamp(floor($N), -1, 3)",
                    "$Q",
                    "1..70",
                ]);
                // A loop too long to be unrolled stands only at the top, with no other inside.
                let (over, depth) = match (over, depth) {
                    ("1..70", 3) => (over, 1),
                    ("1..70", _) => ("2..3", depth),
                    other => other,
                };
                return self.fill(&format!("for {name} in {over} "), 1)
                    + &self.loop_body(depth, Some(&name));
            }
        };
        self.fill(&heading, 2) + " " + &self.loop_body(depth, None)
    }
}

const NUMBER_ROLLS: &[&str] = &[
    "d6",
    "d3",
    "$D",
    "$D",
    "$D",
    "count($D $C +$N)",
    "pick([1, abs($N), 0, 0.5])",
    "boost($N, $T)",
    "loot[floor($N), $L]",
    "d200",
];

const NUMBERS: &[&str] = &[
    "($N + $N)",
    "($N + $N)",
    "($N - $N)",
    "($N * $N)",
    "($N / 4)",
    "(-$N)",
    "($T + $N)",
    "($N * 70)",
    "($N * 50000)",
    "mod($N * 3000000019, 11)",
    "abs($N)",
    "min($N, $N)",
    "max($N, $N, $N)",
    "clamp($N, -1, 4)",
    "floor($N)",
    "ceil($N / 3)",
    "round($N / 2)",
    "mod($N, 3)",
    "(if $T then $N else $N)",
    "(if $n != 0 then floor($N / $n) else $N)",
    "(if $n == 0 then 1 else round($N / $n))",
    "(if $n > 0 or $n < 0 then mod($N, $n) + ceil(7 / $n) else 0)",
    "(if $n >= 1 and $n <= len($q) and $n == floor($n) then $q[$n] else -1)",
    "(if len($q) > 0 then max($q) - min($q) + $q[len($q)] else 0)",
    "(if $n in $q then position($q, $n) else 0)",
    "sum($Q)",
    "len($Q)",
    "count($Q $C +$N)",
    "steps[floor($N)]",
    "triangle(clamp(floor($N), 0, 4))",
    "[4, 5, 6][clamp(round($N), 1, 3 + ($n == 3))]",
];

const TRUTHS: &[&str] = &[
    "($N $C $N)",
    "($N $C $N)",
    "($n $C 2)",
    "($T and $T)",
    "($T or $T)",
    "(not $T)",
    "($N in $Q)",
    "(if $T then $T else $T)",
    "($n >= 1 and $n <= 2 and [false, true][ceil($n)])",
    "(len($q) < 2 or $q[2] > $N)",
    "([\"a\", \"b\", \"c\"][1 + mod(floor($N), 3)] == $L)",
];

const LABELS: &[&str] = &[
    "(if $T then $L else $L)",
    "odds[ceil($N), $N / (1 + abs($N))]",
    "odds[floor($N), $N, shift = floor($N)]",
];

const LISTS: &[&str] = &["[$N, $N]", "[$N, $N, $N]", "sorted($Q)", "(if $T then $Q else $Q)"];
