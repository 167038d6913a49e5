//! Expressions, by precedence climbing.

use super::lexer::Kind;
use super::parser::Parser;
use super::tree::{Argument, Arithmetic, Comparison, Expr, ExprKind};
use crate::base::{Error, Result, Span, Value};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
}

#[derive(Clone, Copy)]
enum Operator {
    Or,
    And,
    In,
    Compare(Comparison),
    Arithmetic(Arithmetic),
}

pub fn comparison(kind: &Kind) -> Option<Comparison> {
    Some(match kind {
        Kind::Symbol("==") => Comparison::Equal,
        Kind::Symbol("!=") => Comparison::NotEqual,
        Kind::Symbol("<") => Comparison::Less,
        Kind::Symbol("<=") => Comparison::AtMost,
        Kind::Symbol(">") => Comparison::Greater,
        Kind::Symbol(">=") => Comparison::AtLeast,
        _ => return None,
    })
}

/// An operator with its own level and that of its right side.
fn operator(kind: &Kind) -> Option<(Operator, Level, Level)> {
    let sum = |arithmetic| (Operator::Arithmetic(arithmetic), Level::Sum, Level::Product);
    let product = |arithmetic| (Operator::Arithmetic(arithmetic), Level::Product, Level::Sign);
    Some(match kind {
        Kind::Symbol("or") => (Operator::Or, Level::Or, Level::And),
        Kind::Symbol("and") => (Operator::And, Level::And, Level::Not),
        Kind::Symbol("in") => (Operator::In, Level::Comparison, Level::Sum),
        Kind::Symbol("+") => sum(Arithmetic::Add),
        Kind::Symbol("-") => sum(Arithmetic::Subtract),
        Kind::Symbol("*") => product(Arithmetic::Multiply),
        Kind::Symbol("/") => product(Arithmetic::Divide),
        _ => (Operator::Compare(comparison(kind)?), Level::Comparison, Level::Sum),
    })
}

impl Parser {
    pub fn expression(&mut self) -> Result<Expr> {
        if !self.is_at("if") {
            return self.binary(Level::Or);
        }
        self.nested(|parser| {
            let start = parser.advance();
            let condition = parser.expression()?;
            parser.expect("then").map_err(|error| match parser.is_at("{") {
                true => error.help("a value is chosen with `if condition then a else b`"),
                false => error,
            })?;
            let then = parser.expression()?;
            parser
                .expect("else")
                .map_err(|error| error.help("say what the value is otherwise, as in `else 0`"))?;
            let otherwise = parser.expression()?;
            Ok(parser.node(&start, ExprKind::If(condition.into(), then.into(), otherwise.into())))
        })
    }

    /// An expression without comparisons, so that an `in` may follow it.
    pub fn sum(&mut self) -> Result<Expr> {
        self.binary(Level::Sum)
    }

    pub fn node(&self, start: &Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    fn binary(&mut self, loosest: Level) -> Result<Expr> {
        self.nested(|parser| {
            let start = parser.peek().span.clone();
            let mut left = parser.prefixed(loosest)?;
            let mut compared = false;
            while let Some((operator, level, right_level)) =
                operator(&parser.peek().kind).filter(|(_, level, _)| *level >= loosest)
            {
                parser.deepen()?;
                let symbol = parser.advance();
                if compared && level == Level::Comparison {
                    return Err(Error::at(&symbol, "comparisons do not chain")
                        .help("write `a < b and b < c`"));
                }
                compared = level == Level::Comparison;
                let (a, b) = (Box::new(left), Box::new(parser.binary(right_level)?));
                let kind = match operator {
                    Operator::Or => ExprKind::Or(a, b),
                    Operator::And => ExprKind::And(a, b),
                    Operator::In => ExprKind::In(a, b),
                    Operator::Compare(comparison) => ExprKind::Compare(comparison, a, b),
                    Operator::Arithmetic(arithmetic) => ExprKind::Arithmetic(arithmetic, a, b),
                };
                left = parser.node(&start, kind);
            }
            Ok(left)
        })
    }

    fn prefixed(&mut self, loosest: Level) -> Result<Expr> {
        let start = self.peek().span.clone();
        let kind = if loosest <= Level::Not && self.eat("not") {
            ExprKind::Not(self.binary(Level::Not)?.into())
        } else if self.eat("-") {
            ExprKind::Sign(Arithmetic::Subtract, self.binary(Level::Sign)?.into())
        } else if self.eat("+") {
            ExprKind::Sign(Arithmetic::Add, self.binary(Level::Sign)?.into())
        } else {
            return self.postfixed();
        };
        Ok(self.node(&start, kind))
    }

    fn postfixed(&mut self) -> Result<Expr> {
        let start = self.peek().span.clone();
        let mut target = self.primary()?;
        while self.is_at("[") || self.is_at(".") {
            self.deepen()?;
            let symbol = self.advance();
            let kind = match symbol.text() {
                "." => ExprKind::Field(target.into(), self.name()?),
                _ => ExprKind::Index(target.into(), self.separated(&symbol, "]", Self::argument)?),
            };
            target = self.node(&start, kind);
        }
        Ok(target)
    }

    fn primary(&mut self) -> Result<Expr> {
        let start = self.peek().span.clone();
        let kind = match self.peek().kind.clone() {
            Kind::Number(_) | Kind::Symbol("(") => {
                let value = self.number_or_bracketed()?;
                return match self.peek_attached() {
                    Some(Kind::Dice("d" | "df")) => self.dice(&start, Some(value)),
                    Some(Kind::Name | Kind::Dice(_)) if start.text() != "(" => Err(self
                        .expected("an operator")
                        .help("write `*` to multiply, and dice as `2d6` or `2d(sides)`")),
                    _ => Ok(value),
                };
            }
            Kind::Dice("d" | "df") => return self.dice(&start, None),
            Kind::Label(label) => self.literal(Value::Label(label)),
            Kind::Symbol(word @ ("true" | "false")) => self.literal(Value::Truth(word == "true")),
            Kind::Symbol("[") => {
                self.advance();
                ExprKind::List(self.separated(&start, "]", Self::expression)?)
            }
            Kind::Name => {
                self.advance();
                if self.is_at("(") {
                    let opening = self.advance();
                    ExprKind::Call(start.clone(), self.separated(&opening, ")", Self::argument)?)
                } else {
                    ExprKind::Name
                }
            }
            Kind::Symbol(word @ ("if" | "not")) => {
                return Err(Error::at(&start, format!("this `{word}` needs brackets"))
                    .help(format!("write `({word} ...)`, to show how far it reaches")));
            }
            _ => return Err(self.expected("a value")),
        };
        Ok(self.node(&start, kind))
    }

    fn literal(&mut self, value: Value) -> ExprKind {
        self.advance();
        ExprKind::Literal(value)
    }

    pub fn number_or_bracketed(&mut self) -> Result<Expr> {
        let start = self.peek().span.clone();
        if let Kind::Number(number) = self.peek().kind {
            return Ok(Expr { kind: self.literal(Value::Number(number)), span: start });
        }
        self.expect("(")?;
        let inner = self.expression()?;
        self.close(&start, ")")?;
        Ok(inner)
    }

    fn argument(&mut self) -> Result<Argument> {
        let named = self.peek().kind == Kind::Name && self.peek_at(1).kind == Kind::Symbol("=");
        let name = named.then(|| self.advance());
        if named {
            self.advance();
        }
        Ok(Argument { name, value: self.expression()?, when: self.condition()? })
    }

    /// An optional `when condition`.
    pub fn condition(&mut self) -> Result<Option<Expr>> {
        self.eat("when").then(|| self.expression()).transpose()
    }
}
