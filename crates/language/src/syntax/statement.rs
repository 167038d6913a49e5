//! Declarations and statements.

use super::lexer::TokenKind;
use super::parser::Parser;
use super::tree::{
    Aim, Arithmetic, Domain, Expr, Function, Item, Output, Param, Statement, StatementKind, Table,
};
use oddsmith_model::{Error, Result, Role, Span, words};

const DECLARATIONS: [&str; 8] =
    ["param", "reading", "assume", "require", "fn", "use", "table", "output"];
/// None of these is reserved.
const AIMS: [&str; 4] = ["maximise", "maximize", "minimise", "minimize"];
const STATEMENTS: [&str; 7] = ["let", "var", "if", "while", "repeat", "for", "return"];

impl Parser {
    pub fn statement_ahead(&self) -> Option<&'static str> {
        STATEMENTS.into_iter().find(|word| self.is_at(word))
    }

    pub fn declaration_ahead(&self) -> Option<&'static str> {
        DECLARATIONS.into_iter().find(|word| self.is_at(word))
    }

    fn assigns_after_name(&self) -> bool {
        matches!(self.peek_at(1).kind, TokenKind::Symbol("=" | "+=" | "-=" | "[" | "."))
    }

    fn is_at_aim(&self) -> bool {
        let word = self.peek();
        word.kind == TokenKind::Name
            && AIMS.contains(&word.span.text())
            && !self.assigns_after_name()
    }

    fn aim(&mut self) -> Result<Item> {
        let word = self.advance();
        let help = format!(
            "record what the player plays for, as in `output worth = gold - 2 * turns`, and write `{} worth`",
            word.text()
        );
        let first = self.name().map_err(|error| error.help(&help))?;
        while self.is_at(".") {
            self.advance();
            self.name()?;
        }
        let (output, next) = (self.since(&first), self.peek());
        let starts_item = self.declaration_ahead().or(self.statement_ahead()).is_some();
        if next.indent.is_none() && matches!(next.kind, TokenKind::Symbol(_)) && !starts_item {
            return Err(Error::at(&next.span, "an aim is just the name of an output").help(help));
        }
        Ok(Item::Aim(Aim {
            maximises: word.text().starts_with("max"),
            output,
            span: self.since(&word),
        }))
    }

    pub fn item(&mut self) -> Result<Item> {
        if self.is_at_aim() {
            return self.aim();
        }
        let Some(keyword) = self.declaration_ahead() else {
            return self.statement().map(Item::Statement);
        };
        let doc = self.peek().doc.clone();
        self.advance();
        match keyword {
            "param" => self.param(Role::Param, doc),
            "reading" => self.param(Role::Reading, doc),
            "assume" => self.param(Role::Assumption, doc),
            "require" => self.requirement(),
            "fn" => self.function(),
            "use" => {
                let (path, span) = self.label("a rule's name in quotes")?;
                Ok(Item::Use { path, span })
            }
            "table" => self.table(),
            _ => self.output(doc),
        }
    }

    fn param(&mut self, role: Role, doc: String) -> Result<Item> {
        let name = self.name()?;
        self.expect("=").map_err(|error| {
            error.help("give it a default value, as in `param bonus = 0 in 0..4`")
        })?;
        let default = self.range()?;
        let domain = self.eat("in").then(|| self.domain()).transpose()?;
        Ok(Item::Param(Param { role, name, doc, default, domain }))
    }

    fn domain(&mut self) -> Result<Domain> {
        let low = self.sum()?;
        if !self.eat("..") {
            return Ok(Domain::List(low));
        }
        let high = self.sum()?;
        let assigns_to_step = self.assigns_after_name();
        let step = (!assigns_to_step && self.eat_word("step")).then(|| self.sum()).transpose()?;
        Ok(Domain::Range { low, high, step })
    }

    fn requirement(&mut self) -> Result<Item> {
        let condition = self.expression()?;
        let example = "add the reason, as in `require low <= high, \"the range is empty\"`";
        self.expect(",").map_err(|error| error.help(example))?;
        Ok(Item::Require { condition, reason: self.label("the reason in quotes")?.0 })
    }

    fn function(&mut self) -> Result<Item> {
        let name = self.name()?;
        let opening = self.expect("(")?;
        let arguments = self.separated(&opening, ")", Self::name)?;
        let body = if self.eat("=") {
            let value = self.expression()?;
            vec![Statement { span: value.span.clone(), kind: StatementKind::Return(value) }]
        } else {
            self.block()?
        };
        Ok(Item::Function(Function { name, arguments, body }))
    }

    fn table(&mut self) -> Result<Item> {
        let name = self.name()?;
        if self.eat_word("from") {
            let (path, span) = self.label("a file's name in quotes")?;
            return Ok(Item::TableFile { name, path, span });
        }
        let opening = self.expect("{")?;
        let mut rows = Vec::new();
        while self.peek().kind == TokenKind::Row {
            rows.push(self.advance());
        }
        self.close(&opening, "}")
            .map_err(|error| error.help("start each row with `|`, and end the table with `}`"))?;
        Ok(Item::Table(Table::from_rows(name, &rows)?.into()))
    }

    fn output(&mut self, doc: String) -> Result<Item> {
        let name = self.name()?;
        if self.is_at(".") && self.peek().attached {
            let (record, field) = (name.text(), self.peek_at(1).span.text());
            return Err(Error::at(&self.peek().span, "an output needs a name of its own")
                .help(format!("write `output {field} = {record}.{field}`, or `output {record}` for all its fields")));
        }
        let order = self.eat("in").then(|| self.sum()).transpose()?;
        let value = self.eat("=").then(|| self.expression()).transpose()?;
        Ok(Item::Output(Output { name, doc, order, value, when: self.condition()? }))
    }

    fn block(&mut self) -> Result<Vec<Statement>> {
        let opening = self.expect("{").map_err(|error| match self.is_at("then") {
            true => {
                error.help("`then` chooses a value; to do something, write `if condition { ... }`")
            }
            false => error,
        })?;
        let mut statements = Vec::new();
        while !self.is_at("}") && self.peek().kind != TokenKind::End {
            if let Some(keyword) = self.declaration_ahead() {
                let help = match keyword {
                    "output" => {
                        "record it after the block, with `when` if only some trials have it"
                    }
                    _ => "move it out of the block, or close the block with `}`",
                };
                let message = format!("`{keyword}` cannot stand inside a block");
                return Err(Error::at(&self.peek().span, message).help(help));
            }
            let start = self.position;
            match self.statement() {
                Ok(statement) => statements.push(statement),
                Err(mistake) => self.go_on_in_block(start, mistake)?,
            }
        }
        self.close(&opening, "}")?;
        Ok(statements)
    }

    fn statement(&mut self) -> Result<Statement> {
        self.nested(|parser| {
            if parser.peek().kind == TokenKind::Name {
                return parser.assignment();
            }
            let Some(keyword) = parser.statement_ahead() else {
                return Err(parser.expected("a statement, such as `let` or `output`"));
            };
            let start = parser.advance();
            let kind = match keyword {
                "let" | "var" => {
                    let name = parser.name()?;
                    parser.expect("=")?;
                    let changes = keyword == "var";
                    StatementKind::Declare { name, changes, value: parser.expression()? }
                }
                "return" => StatementKind::Return(parser.expression()?),
                "for" => return parser.for_loop(&start),
                _ => return parser.headed_block(keyword, &start),
            };
            Ok(Statement { kind, span: parser.since(&start) })
        })
    }

    /// `if`, `while` or `repeat`: one expression, then a block.
    fn headed_block(&mut self, keyword: &str, start: &Span) -> Result<Statement> {
        let head = self.expression()?;
        let span = self.since(start);
        let body = self.block()?;
        let kind = match keyword {
            "while" => StatementKind::While { condition: head, body },
            "repeat" => StatementKind::Repeat { count: head, body },
            _ => {
                let otherwise = match self.eat("else") {
                    true if self.is_at("if") => vec![self.statement()?],
                    true => self.block()?,
                    false => Vec::new(),
                };
                StatementKind::If { condition: head, then: body, otherwise }
            }
        };
        Ok(Statement { kind, span })
    }

    fn for_loop(&mut self, start: &Span) -> Result<Statement> {
        let name = self.name()?;
        self.expect("in")?;
        let first = self.sum()?;
        let last: Option<Expr> = self.eat("..").then(|| self.sum()).transpose()?;
        let span = self.since(start);
        let body = self.block()?;
        let kind = match last {
            Some(last) => StatementKind::ForRange { name, first, last, body },
            None => StatementKind::ForEach { name, list: first, body },
        };
        Ok(Statement { kind, span })
    }

    fn assignment(&mut self) -> Result<Statement> {
        let name = self.peek().span.clone();
        // Neither word is reserved, so a `var` may have it as its name.
        match (name.text(), &self.peek_at(1).kind) {
            (_, TokenKind::Symbol("=" | "+=" | "-=" | "[" | ".")) => {}
            ("break", _) => {
                return Ok(Statement { kind: StatementKind::Break, span: self.advance() });
            }
            ("deal", TokenKind::Symbol("(")) => {
                let dealt = self.postfixed()?;
                return Ok(Statement {
                    span: dealt.span.clone(),
                    kind: StatementKind::Discard(dealt),
                });
            }
            _ => {
                self.advance();
                return Err(no_statement(&name));
            }
        }
        let target = self.postfixed()?;
        let operator = match self.peek().kind {
            TokenKind::Symbol("=") => None,
            TokenKind::Symbol("+=") => Some(Arithmetic::Add),
            TokenKind::Symbol("-=") => Some(Arithmetic::Subtract),
            _ => return Err(no_statement(&name)),
        };
        self.advance();
        let value = self.expression()?;
        let span = self.since(&name);
        Ok(Statement { kind: StatementKind::Assign { name, target, operator, value }, span })
    }
}

fn no_statement(word: &Span) -> Error {
    let error = Error::at(word, format!("`{}` does not start a statement", word.text()));
    match word.text() {
        "continue" => return error.help("put the rest of the loop inside an `if`"),
        "choose" => {
            return error.help("use what is chosen, as in `let again = choose([true, false])`");
        }
        word if AIMS.contains(&word) => return error.help("move the aim out of the block"),
        "shuffled" | "shuffle" | "draw" => {
            return error.help(
                "a deck needs no shuffling: `deal(2, deck)` takes two items out of it at random",
            );
        }
        _ => {}
    }
    match words::nearest(word.text(), &[&DECLARATIONS[..], &STATEMENTS[..], &["and", "or", "else", "when", "break", "maximise", "minimise"]].concat()) {
        Some(keyword) => error.help(format!("did you mean `{keyword}`?")),
        None => error.help("name a value with `let`, change one with `=`, `+=` or `-=`, or record one with `output`"),
    }
}
