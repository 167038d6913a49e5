//! Small random games, each as a rule's text and with an interpreter of its own.

use std::fmt::{self, Display};

use crate::support::Random;

const NAMES: [&str; 3] = ["a", "b", "c"];

pub enum Expr {
    Number(i64),
    Var(usize),
    Die(usize),
    Deal,
    /// Its habit is the last option.
    Choose {
        options: Vec<Expr>,
        by_opponent: bool,
    },
    Binary(char, Box<Expr>, Box<Expr>),
    /// The function `gamble`, which returns early.
    Gamble(Box<Expr>),
    /// `sum([x + inner for x in [1, 2]])`.
    Each(Box<Expr>),
    If(Box<Test>, Box<Expr>, Box<Expr>),
}

pub enum Test {
    Less(Expr, Expr),
    Both(bool, Box<Test>, Box<Test>),
}

pub enum Statement {
    Set(usize, Expr),
    Add(usize, Expr),
    If(Test, Vec<Statement>, Vec<Statement>),
    /// Twice, with a `break` between its halves.
    Repeat(Vec<Statement>, Test, Vec<Statement>),
}

pub struct Game {
    body: Vec<Statement>,
    aim: Expr,
    pub maximises: bool,
}

/// What the interpreter waits for.
#[derive(Clone, Copy)]
pub enum Event {
    Die(usize),
    Choice { options: usize, by_opponent: bool },
}

struct Maker {
    random: Random,
    /// How many more dice and choices a trial may meet.
    events: usize,
    has_opponent: bool,
    /// Comprehensions within one another need different names, so there are none.
    is_in_each: bool,
}

impl Maker {
    fn spend(&mut self, events: usize) -> bool {
        self.events.checked_sub(events).map(|left| self.events = left).is_some()
    }

    fn plain(&mut self) -> Expr {
        match self.random.below(3) {
            0 => Expr::Number(self.random.below(5) as i64 - 1),
            _ => Expr::Var(self.random.below(3)),
        }
    }

    fn expr(&mut self, depth: usize, times: usize) -> Expr {
        let part = |maker: &mut Self| Box::new(maker.expr(depth - 1, times));
        match self.random.below(if depth == 0 { 5 } else { 13 }) {
            0 | 1 if self.spend(times) => Expr::Die(2 + self.random.below(2)),
            2 | 3 if self.spend(times) => {
                let first = if depth > 0 { *part(self) } else { self.plain() };
                let others = (0..1 + self.random.below(2)).map(|_| self.plain());
                let options = [first].into_iter().chain(others).collect();
                Expr::Choose {
                    options,
                    by_opponent: self.has_opponent && self.random.below(2) == 0,
                }
            }
            5 if self.spend(times) => Expr::Deal,
            6..=9 => {
                Expr::Binary(['+', '-', '*', 'm'][self.random.below(4)], part(self), part(self))
            }
            10 if self.spend(2 * times) => Expr::Gamble(part(self)),
            11 if !self.is_in_each => {
                self.is_in_each = true;
                let inner = self.expr(depth - 1, 2 * times);
                self.is_in_each = false;
                Expr::Each(inner.into())
            }
            12 => Expr::If(self.test(depth - 1, times).into(), part(self), part(self)),
            _ => self.plain(),
        }
    }

    fn test(&mut self, depth: usize, times: usize) -> Test {
        match self.random.below(4) {
            0 if depth > 0 => Test::Both(
                self.random.below(2) == 0,
                self.test(0, times).into(),
                self.test(0, times).into(),
            ),
            _ => Test::Less(self.expr(depth, times), self.expr(0, times)),
        }
    }

    fn block(&mut self, depth: usize, times: usize, count: usize) -> Vec<Statement> {
        let statement = |_| match self.random.below(if depth == 0 { 4 } else { 6 }) {
            0 | 1 => Statement::Set(self.random.below(3), self.expr(2, times)),
            2 | 3 => Statement::Add(self.random.below(3), self.expr(1, times)),
            4 => Statement::If(
                self.test(1, times),
                self.block(depth - 1, times, 1),
                self.block(depth - 1, times, 1),
            ),
            _ => Statement::Repeat(
                self.block(0, 2 * times, 1),
                self.test(1, 2 * times),
                self.block(0, 2 * times, 1),
            ),
        };
        (0..count).map(statement).collect()
    }
}

impl Game {
    pub fn random(seed: u64, events: usize, has_opponent: bool) -> Self {
        let mut maker =
            Maker { random: Random::new(seed), events, has_opponent, is_in_each: false };
        let body = maker.block(2, 1, 4);
        let sum = Expr::Binary(
            ['+', '-', 'm'][maker.random.below(3)],
            Expr::Var(0).into(),
            Expr::Var(1).into(),
        );
        let aim = Expr::Binary('+', sum.into(), maker.expr(1, 1).into());
        Self { body, aim, maximises: maker.random.below(2) == 0 }
    }

    /// The aim and `c`, or else what comes after the answers, each of which counts from 0.
    pub fn run(&self, answers: &[usize]) -> Result<[i64; 2], Event> {
        let mut table = Table { vars: [1, 0, 2], deck: vec![1, 1, 3], answers };
        table.block(&self.body)?;
        Ok([table.value(&self.aim)?, table.vars[2]])
    }
}

struct Table<'a> {
    vars: [i64; 3],
    deck: Vec<i64>,
    answers: &'a [usize],
}

impl Table<'_> {
    fn answer(&mut self, event: Event) -> Result<usize, Event> {
        self.answers.split_off_first().copied().ok_or(event)
    }

    fn value(&mut self, expr: &Expr) -> Result<i64, Event> {
        Ok(match expr {
            Expr::Number(number) => *number,
            Expr::Var(var) => self.vars[*var],
            Expr::Die(sides) => self.answer(Event::Die(*sides))? as i64 + 1,
            Expr::Deal if self.deck.is_empty() => 0,
            Expr::Deal => {
                let card = self.answer(Event::Die(self.deck.len()))?;
                self.deck.remove(card)
            }
            Expr::Choose { options, by_opponent } => {
                let values =
                    options.iter().map(|it| self.value(it)).collect::<Result<Vec<_>, _>>()?;
                values[self
                    .answer(Event::Choice { options: values.len(), by_opponent: *by_opponent })?]
            }
            Expr::Binary(operator, a, b) => match (operator, self.value(a)?, self.value(b)?) {
                ('+', a, b) => a + b,
                ('-', a, b) => a - b,
                ('*', a, b) => (a * b).clamp(-9, 9),
                (_, a, b) => a.min(b),
            },
            Expr::Gamble(stake) => {
                let stake = self.value(stake)?;
                match self.answer(Event::Choice { options: 2, by_opponent: false })? {
                    0 => stake,
                    _ => self.answer(Event::Die(3))? as i64 + 1,
                }
            }
            Expr::Each(inner) => 1 + self.value(inner)? + 2 + self.value(inner)?,
            Expr::If(test, then, otherwise) => {
                let side = if self.holds(test)? { then } else { otherwise };
                self.value(side)?
            }
        })
    }

    fn holds(&mut self, test: &Test) -> Result<bool, Event> {
        Ok(match test {
            Test::Less(a, b) => self.value(a)? < self.value(b)?,
            Test::Both(true, a, b) => self.holds(a)? && self.holds(b)?,
            Test::Both(false, a, b) => self.holds(a)? || self.holds(b)?,
        })
    }

    fn block(&mut self, block: &[Statement]) -> Result<(), Event> {
        for statement in block {
            match statement {
                Statement::Set(var, value) => self.vars[*var] = self.value(value)?,
                Statement::Add(var, value) => self.vars[*var] += self.value(value)?,
                Statement::If(test, then, otherwise) => {
                    let side = if self.holds(test)? { then } else { otherwise };
                    self.block(side)?
                }
                Statement::Repeat(before, test, after) => {
                    for _ in 0..2 {
                        self.block(before)?;
                        if self.holds(test)? {
                            break;
                        }
                        self.block(after)?;
                    }
                }
            }
        }
        Ok(())
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "({number})"),
            Self::Var(var) => f.write_str(NAMES[*var]),
            Self::Die(sides) => write!(f, "d{sides}"),
            Self::Deal => f.write_str("(if len(deck) > 0 then deal(deck) else 0)"),
            Self::Choose { options, by_opponent } => {
                let all: Vec<String> = options.iter().map(Self::to_string).collect();
                let by = if *by_opponent { ", by = \"opponent\"" } else { "" };
                write!(f, "choose([{}], habit = {}{by})", all.join(", "), all[all.len() - 1])
            }
            Self::Binary('m', a, b) => write!(f, "min({a}, {b})"),
            Self::Binary('*', a, b) => write!(f, "clamp({a} * {b}, -9, 9)"),
            Self::Binary(operator, a, b) => write!(f, "({a} {operator} {b})"),
            Self::Gamble(stake) => write!(f, "gamble({stake})"),
            Self::Each(inner) => write!(f, "sum([x + {inner} for x in [1, 2]])"),
            Self::If(test, then, otherwise) => {
                write!(f, "(if {test} then {then} else {otherwise})")
            }
        }
    }
}

impl Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Less(a, b) => write!(f, "{a} < {b}"),
            Self::Both(needs_both, a, b) => {
                write!(f, "({a} {} {b})", if *needs_both { "and" } else { "or" })
            }
        }
    }
}

fn lines(block: &[Statement]) -> String {
    let line = |statement: &Statement| match statement {
        Statement::Set(var, value) => format!("{} = {value}\n", NAMES[*var]),
        Statement::Add(var, value) => format!("{} += {value}\n", NAMES[*var]),
        Statement::If(test, then, otherwise) => {
            format!("if {test} {{\n{}}} else {{\n{}}}\n", lines(then), lines(otherwise))
        }
        Statement::Repeat(before, test, after) => {
            format!("repeat 2 {{\n{}if {test} {{ break }}\n{}}}\n", lines(before), lines(after))
        }
    };
    block.iter().map(line).collect()
}

impl Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gamble = "fn gamble(stake) {\nrepeat 1 { if choose([true, false], habit = false) { return stake } }\nreturn d3\n}";
        let word = if self.maximises { "maximise" } else { "minimise" };
        let start = "var a = 1  var b = 0  var c = 2  var deck = [1, 1, 3]";
        write!(
            f,
            "{gamble}\n{start}\n{}output aim = {}\noutput c\n{word} aim\n",
            lines(&self.body),
            self.aim
        )
    }
}
