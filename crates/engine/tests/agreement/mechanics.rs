//! Writes random rules of the kinds that the solver takes apart: pools, decks and endless loops.

use oddsmith_language::trace::{Chance, SeededDice};

/// In a pattern, `$` and a letter is filled from that letter's row, and `@` is the list being read.
const PATTERNS: &[(char, &[&str])] = &[
    ('k', &["1", "2", "2", "3", "4"]),
    ('c', &["==", "!=", "<", "<=", ">", ">="]),
    ('s', &["+", "+", "-"]),
    ('d', &["d2", "d3", "d4", "d{1,1,3}", "d{0,2,5}", "dF"]),
    (
        'P',
        &[
            "sorted(5d3)",
            "sorted(4$d)",
            "sorted(3$d)",
            "sorted((1 + d3)$d)",
            "sorted(6d2)",
            "sorted(5d4kh4)",
            "sorted(5d4kl4)",
            "sorted((2 + d2)d5kl3)",
            "sorted(2d4!)",
            "sorted(2d5!(>= 5))",
            "sorted(2d4!!)",
            "sorted(3d6)",
            "sorted([$d for i in 1..5])",
            "sorted([max(d2, d2) for i in 1..5])",
            "roll(4, [1, 1, 2, 4])",
            "sorted([d2 + (i > 3) for i in 1..5])",
            "sorted(sorted(2d3) + sorted(2$d) + [2])",
            "sorted(3d4ro1)",
            "sorted([if x $c $k then $d else x for x in sorted(4d3)])",
            "sorted([x + (x > 1) * d2 for x in sorted((1 + d2)$d)])",
            "sorted([x for x in sorted([d4, d3, $d, d2]) if x $c $k] + [1])",
            "sorted([x for x in sorted(3d3) if x $c $k] + roll(d2, 1..3))",
        ],
    ),
    (
        'D',
        &[
            "[1, 1, 2, 2, 3, 3]",
            "(1..7)",
            "(1..3) * 2 + [5]",
            "[0, 0, 0, 1, 4, 4]",
            "[1, 2, 2, 3] + [d3, 4]",
            "[mod(i, 4) for i in 1..7]",
            "[1] * (2 + d2) + [2, 3, 4]",
        ],
    ),
    (
        'H',
        &[
            "deal(2, pile)",
            "deal(3, pile)",
            "deal(d2, pile)",
            "draw(3, pile)",
            "draw(1 + d2, pile)",
            "shuffled(pile)[1..2]",
        ],
    ),
    (
        'R',
        &[
            "count(@ $c $k)",
            "count(@ == $k) $s count(@ >= $k)",
            "sum(@)",
            "max(@)",
            "min(@)",
            "max(sets(@))",
            "straight(@)",
            "len(distinct(@))",
            "sum(highest(2, @))",
            "sum(lowest(2, @))",
            "len(@)",
            "sorted(@)[min(len(@), $k)]",
            "@[1] $s @[len(@)]",
            "count(@ in [1, $k])",
            "($k in @)",
            "sum([x * x for x in @ if x $c $k])",
            "sum([mod(x, 2) for x in @])",
            "max(@) * count(@ == max(@))",
            "sum([i * @[i] for i in 1..len(@)])",
            "sum(@[min($k, len(@))..len(@)])",
        ],
    ),
    (
        'B',
        &[
            "len(without(a, b))",
            "sum(without(b, a))",
            "count([a[i] > b[i] for i in 1..min(len(a), len(b))] == true)",
            "max(sets(a + b))",
            "sum([count(a == f) > count(b == f) for f in 1..4])",
            "sum(a) - sum(b)",
        ],
    ),
    (
        'T',
        &[
            "while len(pile) > 0 and n < $k + 2 { n += deal(pile) }",
            "var card = 0  while len(pile) > 0 and card != $k { card = deal(pile)  n += 1 }",
            "repeat min(3, len(pile)) { let card = deal(pile)  if card $c $k { n += 1 } else { n -= card > 3 } }",
            "repeat 5 { if len(pile) == 0 or d3 == 1 { pile = [1, 2, 2] }  n += deal(pile) $c $k }",
            "let row = shuffled(pile)  while n < len(row) and row[n + 1] $c $k { n += 1 }",
            "let row = shuffled(pile)  for i in 1..min(3, len(row)) { n = 2 * n + (row[i] $c $k) }",
            "let row = shuffled(pile)  if len(row) > 1 { n = row[2] - row[d2] }",
            "while len(pile) > 1 and d2 == 1 { n += sum(deal(2, pile)) $c 4 }",
            "while len(pile) > $k { pile = pile[d2 + 1..len(pile)]  n += len(pile) > 0 and pile[1] > 1 }",
            "n = count(pile $c $k)",
        ],
    ),
    // What a pass does to a state `x`, and to counters `n` and `t`.
    (
        'S',
        &[
            "x = clamp(x + $d - 2, 0, 4)",
            "x = mod(x + $d, 3)",
            "if $C { x = $k }",
            "x = max(0, x - $k)",
            "n += 1",
            "n += 1",
            "t += $d",
            "t -= $k",
            "t += x",
            "if $C { n += $k } else { t $s= 1 }",
            "if $C { $S }",
            "t += d4!",
            "t += 0.5",
            "repeat 2 { $S }",
            "while d4 == 1 { n += 1 }",
            "t += count((x)d2 == 1)",
            "n += n < 2",
            "t = min(t + $d, 6)",
        ],
    ),
    ('C', &["x $c $k", "d2 == 1", "n > 1", "n < $k", "$d > x", "happens(1 / 3)"]),
    (
        'G',
        &[
            "d2 == 1",
            "d3 == 1",
            "$C and d2 == 1",
            "d6 <= min(x, 3)",
            "(x != 2 or n < 2) and d5 < 3",
        ],
    ),
    (
        'O',
        &[
            "n",
            "t",
            "x",
            "n $s t",
            "2 * n + x",
            "n * x",
            "min(n, 3)",
            "n $c $k",
            "t $c $k",
            "max(n, x)",
            "t + $d",
            "if x > 1 then n else t",
            "n - 2 * n",
            "floor(n / 2) $c $k",
            "(n)d2",
            "n when x $c $k",
            "x when n > 1",
            "count((n)d3 == 1)",
            "max(t, -3) < 0",
            "mod(n, 2)",
            "n * t",
        ],
    ),
];

/// With at most an even chance of each further pass, so many leave under 1e-16 of the trials.
const PASSES: u32 = 55;

pub struct Mechanic {
    pub text: String,
    /// The same with a limit on its loop, which is then followed pass by pass.
    pub with_limit: Option<String>,
}

struct Filler(SeededDice);

impl Filler {
    fn fill(&mut self, pattern: &str) -> String {
        let Some((before, rest)) = pattern.split_once('$') else { return pattern.into() };
        let (_, options) = PATTERNS.iter().find(|(letter, _)| rest.starts_with(*letter)).unwrap();
        let option = options[self.0.face(options.len() as u64) as usize - 1];
        [before.into(), self.fill(option), self.fill(&rest[1..])].concat()
    }

    fn reader(&mut self, list: &str) -> String {
        self.fill("($R)").replace('@', list)
    }

    fn outputs(&mut self, first: &str, second: &str) -> String {
        let [a, b, c] = [first, second, first].map(|list| self.reader(list));
        let both = if self.0.face(2) == 1 { "$B" } else { "$k" };
        self.fill(&format!("output o1 = {a} $s {b}\noutput o2 = {c} $c {both}\n"))
    }
}

pub fn mechanic(seed: u64) -> Mechanic {
    let mut filler = Filler(SeededDice::new(seed, 1));
    let (start, mut with_limit) = match seed % 4 {
        0 => {
            let second = if seed.is_multiple_of(8) { "sorted(2$d)" } else { "$P" };
            (
                filler.fill(&format!("let a = $P\nlet b = {second}\n")) + &filler.outputs("a", "b"),
                None,
            )
        }
        1 => {
            let text =
                filler.fill("var pile = $D\nlet a = $H\nlet b = $H\nvar n = 0\n$T\noutput n\n");
            (text + &filler.outputs("a", "b"), None)
        }
        _ => {
            let [start, goes_on, body, end] = [
                "var x = $d + 1\nvar n = 0\nvar t = $d\nlet apart = $d * x\n",
                "$G",
                "$S\n$S\n$S\n",
                "output o1 = $O\noutput o2 = $O\noutput o3 = apart + (n > 1)\n",
            ]
            .map(|pattern| filler.fill(pattern));
            let limited = format!(
                "{start}repeat {PASSES} {{\nif not ({goes_on}) {{ break }}\n{body}}}\n{end}"
            );
            (format!("{start}while {goes_on} {{\n{body}}}\n{end}"), Some(limited))
        }
    };
    with_limit.take_if(|text| text.contains("d4!") || text.contains("while"));
    Mechanic { text: start, with_limit }
}
