//! Rule text to a tree.
//!
//! `d6 + bonus` becomes the tokens `d`, `6`, `+`, `bonus`, and then
//! `Arithmetic(Add, Dice(6 sides), Name("bonus"))`. Nothing here knows what a name means.

mod dice;
mod expression;
pub(crate) mod first_row;
pub(crate) mod lexer;
mod parser;
mod recovery;
mod statement;
pub mod table;
pub(crate) mod table_keys;
pub mod tree;

pub use lexer::KEYWORDS;
use oddsmith_model::{Result, Span};
use parser::Parser;

pub use lexer::is_name;
pub(crate) use {lexer::QUOTES, parser::too_deep};

/// Parses a whole rule file, and goes on past its mistakes.
pub(crate) fn parse_file(text: &Span) -> tree::File {
    Parser::new(text).file()
}

/// Parses a text that holds one expression and nothing else.
pub fn parse_expression(text: &Span) -> Result<tree::Expr> {
    let mut parser = Parser::new(text);
    let parsed = parser.expression().and_then(|expression| parser.finish().map(|()| expression));
    parsed.map_err(|error| parser.unreadable_ahead().unwrap_or(error))
}

/// A text's tokens, which are the same whatever its layout and comments.
pub(crate) fn spelling(text: &Span) -> Vec<String> {
    lexer::tokenize(text).tokens.iter().map(|token| token.span.text().to_owned()).collect()
}
