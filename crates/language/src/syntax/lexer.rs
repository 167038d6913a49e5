//! Cuts text into tokens. It also reads what word processors make of quotes, minus and `>=`.

use std::sync::Arc;

use oddsmith_model::{Error, Number, Result, Span, limits, words};

#[derive(Debug, Clone, PartialEq)]
pub enum TokenKind {
    Number(Number),
    Label(Arc<str>),
    Name,
    /// A keyword or punctuation.
    Symbol(&'static str),
    /// The letters of a dice term, in lower case: `d`, `df`, `kh`, `ro`...
    Dice(&'static str),
    /// One line of a table, from its first `|`.
    Row,
    /// What could not be read, by its place among the mistakes.
    Mistake(usize),
    End,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// No white space stands before it.
    pub attached: bool,
    /// How far it is indented, if it is the first on its line.
    pub indent: Option<usize>,
    /// The `##` block right above it.
    pub doc: String,
}

pub struct Tokens {
    pub tokens: Vec<Token>,
    pub file_doc: String,
    pub mistakes: Vec<Error>,
}

/// The only reserved words. Words added later must not be reserved, or users' names would break.
pub const KEYWORDS: [&str; 24] = [
    "and", "assume", "else", "false", "fn", "for", "if", "in", "let", "not", "or", "output",
    "param", "reading", "repeat", "require", "return", "table", "then", "true", "use", "var",
    "when", "while",
];

/// Longer spellings come before their prefixes.
const PUNCTUATION: [&str; 26] = [
    "..", "==", "!=", "<=", ">=", "+=", "-=", "!!", "(", ")", "[", "]", "{", "}", ",", ".", "=",
    "<", ">", "+", "-", "*", "/", "!", "%", ":",
];
const TYPOGRAPHIC: [(&str, &str); 10] = [
    ("−=", "-="),
    ("–=", "-="),
    ("−", "-"),
    ("–", "-"),
    ("×", "*"),
    ("÷", "/"),
    ("≥", ">="),
    ("≤", "<="),
    ("≠", "!="),
    ("…", ".."),
];
const DICE_SUFFIXES: [&str; 9] = ["kh", "kl", "dh", "dl", "ro", "rr", "k", "r", "d"];
/// These came after names such as `d6max` were allowed, so they count only where no name can stand.
const BOUNDS: [&str; 2] = ["min", "max"];
pub(crate) const QUOTES: [char; 4] = ['"', '“', '”', '„'];

fn is_word_character(c: char) -> bool {
    // Combining accents are part of a letter.
    c.is_alphanumeric() || c == '_' || ('\u{300}'..='\u{36f}').contains(&c)
}

fn keyword(word: &str) -> Option<&'static str> {
    KEYWORDS.into_iter().find(|keyword| *keyword == word)
}

/// Whether a rule could use this text as a name.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(is_word_character)
        && keyword(text).is_none()
        && dice_pieces(text, false).is_none()
}

/// Whether a text starts as a dice term does: `d6`, `2D10+1`, `d%`.
pub fn starts_with_dice(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let word = &rest[..rest.find(|c| !is_word_character(c)).unwrap_or(rest.len())];
    dice_pieces(word, false).is_some() && (word.len() > 1 || rest[1..].starts_with(['%', '{', '(']))
}

/// Whether a name, such as `d6min2`, would be a die if it had a count before it.
pub fn is_bounded_die(name: &str) -> bool {
    dice_pieces(name, true).is_some()
}

/// Cuts `d6kh3` into `d`, `6`, `kh`, `3`. A word that is no dice term gives `None`.
fn dice_pieces(word: &str, with_bounds: bool) -> Option<Vec<&str>> {
    let rest = word.strip_prefix(['d', 'D'])?;
    let head = match rest.chars().next() {
        Some('f' | 'F') => 2,
        None | Some('0'..='9') => 1,
        Some(_) => return None,
    };
    Some([vec![&word[..head]], suffix_pieces(&word[head..], with_bounds)?].concat())
}

fn suffix_pieces(mut rest: &str, with_bounds: bool) -> Option<Vec<&str>> {
    let mut pieces = Vec::new();
    while !rest.is_empty() {
        let digits = rest.starts_with(|c: char| c.is_ascii_digit());
        let end = rest.find(|c: char| c.is_ascii_digit() != digits).unwrap_or(rest.len());
        let (piece, after) = rest.split_at(end);
        let is_suffix = |letters| with_bounds || !BOUNDS.contains(&letters);
        if !digits && !dice_letters(piece).is_some_and(is_suffix) {
            return None;
        }
        pieces.push(piece);
        rest = after;
    }
    Some(pieces)
}

fn dice_letters(piece: &str) -> Option<&'static str> {
    DICE_SUFFIXES.into_iter().chain(BOUNDS).find(|letters| letters.eq_ignore_ascii_case(piece))
}

pub fn tokenize(text: &Span) -> Tokens {
    let mut lexer = Lexer {
        text,
        position: text.range.start,
        tokens: Vec::new(),
        doc: Vec::new(),
        file_doc: None,
        mistakes: Vec::new(),
        brackets: Vec::new(),
        dice_end: None,
    };
    while lexer.skip_blanks() && lexer.mistakes.len() < limits::MISTAKES {
        if let Err(mistake) = lexer.token() {
            lexer.push(TokenKind::Mistake(lexer.mistakes.len()), lexer.unreadable_length());
            lexer.mistakes.push(mistake);
        }
    }
    let end = lexer.tokens.last().map_or(text.range.start, |token| token.span.range.end);
    let span = text.at(end..end);
    let Lexer { mut tokens, file_doc, mistakes, .. } = lexer;
    let (kind, doc) = (TokenKind::End, String::new());
    tokens.push(Token { kind, span, attached: false, indent: Some(0), doc });
    Tokens { tokens, file_doc: file_doc.unwrap_or_default(), mistakes }
}

struct Lexer<'a> {
    text: &'a Span,
    position: usize,
    tokens: Vec<Token>,
    doc: Vec<&'a str>,
    file_doc: Option<String>,
    mistakes: Vec<Error>,
    /// For each open bracket, whether it is part of a dice term.
    brackets: Vec<bool>,
    /// Where the latest dice term has got to.
    dice_end: Option<usize>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text.source.text[self.position..self.text.range.end]
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest().split(['\n', '\r']).next().unwrap_or_default()
    }

    fn ahead(&self, length: usize) -> Span {
        self.text.at(self.position..self.position + length)
    }

    fn take_doc(&mut self) -> String {
        words::printable(std::mem::take(&mut self.doc).join(" ").trim())
    }

    /// Passes white space and comments, and says whether any text is left.
    fn skip_blanks(&mut self) -> bool {
        let mut starts_line = self.tokens.is_empty();
        loop {
            let rest = self.rest();
            let invisible = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}');
            let blank = &rest[..rest.len() - rest.trim_start_matches(invisible).len()];
            self.position += blank.len();
            starts_line |= blank.contains('\n');
            if blank.matches('\n').count() > 1 && !self.doc.is_empty() {
                let doc = self.take_doc();
                if self.tokens.is_empty() {
                    self.file_doc.get_or_insert(doc);
                }
            }
            if !self.rest().starts_with('#') {
                return !self.rest().is_empty();
            }
            let comment = self.rest_of_line();
            if let Some(doc) = comment.strip_prefix("##").filter(|_| starts_line) {
                self.doc.push(doc.trim_start_matches('#').trim());
            }
            self.position += comment.len();
        }
    }

    fn is_attached(&self) -> bool {
        self.tokens.last().is_some_and(|last| last.span.range.end == self.position)
    }

    fn push(&mut self, kind: TokenKind, length: usize) {
        let (attached, doc) = (self.is_attached(), self.take_doc());
        let gap_start = self.tokens.last().map_or(self.text.range.start, |it| it.span.range.end);
        let gap = &self.text.source.text[gap_start..self.position];
        let indent = gap.rsplit_once('\n').map(|(_, indent)| indent.len());
        let indent = indent.or(self.tokens.is_empty().then_some(gap.len()));
        let continues_dice = self.dice_end == Some(self.position);
        let is_in_dice = match kind {
            TokenKind::Dice(_) => true,
            TokenKind::Symbol("(" | "{") => {
                self.brackets.push(continues_dice);
                false
            }
            TokenKind::Symbol(")" | "}") => self.brackets.pop().unwrap_or(false),
            TokenKind::Number(_)
            | TokenKind::Symbol("!" | "!!" | "%" | "<" | "<=" | ">" | ">=" | "=" | "-") => {
                continues_dice
            }
            _ => false,
        };
        self.tokens.push(Token { kind, span: self.ahead(length), attached, indent, doc });
        self.position += length;
        self.dice_end = is_in_dice.then_some(self.position);
    }

    /// A mistake spoils the rest of its line, but for the braces that later lines rely on.
    fn unreadable_length(&self) -> usize {
        let line = self.rest_of_line();
        line.char_indices().skip(1).find(|(_, c)| "{}#".contains(*c)).map_or(line.len(), |it| it.0)
    }

    /// `d6min2!` and `d6max(n)` are dice, unless the rule has a function or uses a rule of that name.
    fn goes_on_as_dice(&self, word: &str) -> bool {
        let behind = &self.rest()[word.len()..];
        let is_callable = || {
            let is_last = |token: &Token| token.kind == TokenKind::Symbol("fn");
            self.tokens.last().is_some_and(is_last)
                || self.tokens.windows(2).any(|pair| {
                    matches!(pair[0].kind, TokenKind::Symbol("fn" | "use"))
                        && pair[1].span.text().contains(word)
                })
        };
        let explodes = behind.starts_with('!') && !behind.starts_with("!=");
        is_bounded_die(word) && (explodes || (behind.starts_with('(') && !is_callable()))
    }

    /// A field may have any name, as the column `D` or `Use` of a table does.
    fn names_a_field(&self, word: &str) -> bool {
        match self.tokens.last().map(|last| &last.kind) {
            Some(TokenKind::Symbol(".")) => self.is_attached(),
            Some(TokenKind::Symbol("{" | ",")) => self.rest()[word.len()..].starts_with(':'),
            _ => false,
        }
    }

    fn token(&mut self) -> Result<()> {
        let rest = self.rest();
        let first = rest.chars().next().unwrap_or_default();
        let digit_follows = rest[first.len_utf8()..].starts_with(|c: char| c.is_ascii_digit());
        let plain = PUNCTUATION.into_iter().map(|symbol| (symbol, symbol));
        if first.is_ascii_digit() || (first == '.' && digit_follows) {
            self.number(number_length(rest))?;
        } else if first.is_alphabetic() || first == '_' {
            self.word(&rest[..rest.find(|c| !is_word_character(c)).unwrap_or(rest.len())])?;
        } else if QUOTES.contains(&first) {
            self.label(first.len_utf8())?;
        } else if first == '|' && !rest.starts_with("||") {
            self.push(TokenKind::Row, row_length(self.rest_of_line()));
        } else if let Some((written, symbol)) =
            plain.chain(TYPOGRAPHIC).find(|(written, _)| rest.starts_with(written))
        {
            self.push(TokenKind::Symbol(symbol), written.len());
        } else {
            return Err(stray_character(&self.ahead(first.len_utf8()), first));
        }
        Ok(())
    }

    fn number(&mut self, length: usize) -> Result<()> {
        let span = self.ahead(length);
        let number = Number::parse(span.text()).ok_or_else(|| {
            Error::at(&span, "this number has too many digits").help("use at most 18 digits")
        })?;
        self.push(TokenKind::Number(number), length);
        Ok(())
    }

    fn word(&mut self, word: &'a str) -> Result<()> {
        let continues_dice = self.is_attached()
            && self.tokens.last().is_some_and(|last| {
                matches!(
                    last.kind,
                    TokenKind::Symbol(")" | "}" | "!" | "!!" | "%") | TokenKind::Number(_)
                )
            });
        if self.names_a_field(word) {
            self.push(TokenKind::Name, word.len());
            return Ok(());
        }
        let after_count = continues_dice
            && !matches!(self.tokens[self.tokens.len() - 1].kind, TokenKind::Symbol("}"));
        let in_term = self.dice_end == Some(self.position);
        let pieces = dice_pieces(word, after_count || self.goes_on_as_dice(word))
            .or_else(|| suffix_pieces(word, in_term).filter(|_| continues_dice));
        let Some(pieces) = pieces else {
            self.push(keyword(word).map_or(TokenKind::Name, TokenKind::Symbol), word.len());
            return Ok(());
        };
        for piece in pieces {
            if piece.starts_with(|c: char| c.is_ascii_digit()) {
                self.number(piece.len())?;
            } else {
                self.push(TokenKind::Dice(dice_letters(piece).unwrap_or("df")), piece.len());
            }
        }
        Ok(())
    }

    fn label(&mut self, quote_length: usize) -> Result<()> {
        let inside = &self.rest()[quote_length..];
        let end =
            inside.char_indices().find(|(_, c)| QUOTES.contains(c) || matches!(c, '\n' | '\r'));
        let Some((length, closing)) = end.filter(|(_, c)| QUOTES.contains(c)) else {
            let span = self.ahead(self.rest_of_line().len());
            return Err(Error::at(&span, "this label has no closing quote")
                .help("end it with `\"` on the same line"));
        };
        let whole = quote_length + length + closing.len_utf8();
        let label = label_text(&inside[..length], &self.ahead(whole))?;
        self.push(TokenKind::Label(label), whole);
        Ok(())
    }
}

/// Checks the text between a label's quotes.
pub fn label_text(text: &str, span: &Span) -> Result<Arc<str>> {
    if text.trim().is_empty() {
        return Err(
            Error::at(span, "a label cannot be empty").help("write a word, such as \"none\"")
        );
    }
    if words::printable(text) != text {
        return Err(Error::at(span, "this label holds a control character").help("type it again"));
    }
    Ok(text.replace('\u{a0}', " ").into())
}

fn number_length(text: &str) -> usize {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut length = digits(text);
    if let Some(decimals) = text[length..].strip_prefix('.').map(digits).filter(|&count| count > 0)
    {
        length += 1 + decimals;
    }
    length + usize::from(text[length..].starts_with('%'))
}

/// A row ends with its line, at a comment, or at the brace that closes its table.
fn row_length(line: &str) -> usize {
    let (mut quoted, mut braces) = (false, 0);
    for (position, c) in line.char_indices() {
        match c {
            _ if QUOTES.contains(&c) => quoted = !quoted,
            _ if quoted => {}
            '{' => braces += 1,
            '}' if braces > 0 => braces -= 1,
            '#' | '}' => return line[..position].trim_end().len(),
            _ => {}
        }
    }
    line.trim_end().len()
}

fn stray_character(span: &Span, character: char) -> Error {
    let error = Error::at(span, format!("`{character}` has no meaning in a rule"));
    match character {
        '&' => error.help("write `and`"),
        '|' => error.help("write `or`"),
        '\'' | '‘' | '’' => error.help("labels take double quotes: \"tie\""),
        ';' => error.help("remove it: statements need nothing between them"),
        '?' => error.help("write `if condition then a else b`"),
        '^' => error.help("there are no powers; multiply in a `repeat` loop"),
        _ => error.help("remove it, or put it in a label or after `#`"),
    }
}
