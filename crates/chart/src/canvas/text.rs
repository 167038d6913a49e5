//! Text styles, and the measuring and wrapping of text.

use super::colour::{Colour, INK, SOFT_INK};
use super::font::FontWeight;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// The font size, in pixels.
    pub size: f64,
    pub weight: FontWeight,
    pub colour: Colour,
}

pub const TITLE: Style = Style::new(19.0, FontWeight::Bold, INK);
pub const SUBTITLE: Style = Style::new(13.0, FontWeight::Regular, SOFT_INK);
pub const HEADING: Style = Style::new(12.0, FontWeight::Bold, INK);
pub const AXIS_NAME: Style = Style::new(13.0, FontWeight::Regular, INK);
pub const LABEL: Style = Style::new(12.0, FontWeight::Regular, INK);
pub const TICK: Style = Style::new(12.0, FontWeight::Regular, SOFT_INK);
pub const SMALL: Style = Style::new(11.0, FontWeight::Regular, INK);
pub const FOOTER: Style = Style::new(11.0, FontWeight::Regular, SOFT_INK);

impl Style {
    const fn new(size: f64, weight: FontWeight, colour: Colour) -> Self {
        Self { size, weight, colour }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn line_height(self) -> f64 {
        (self.size * 1.3).round()
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|character| self.advance(character)).sum()
    }

    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// Lines no wider than `width`, free of control characters. Text that needs more than
    /// `most_lines` loses the middle of its last line, since labels often differ only at the end.
    pub fn wrap(self, text: &str, width: f64, most_lines: usize) -> Vec<String> {
        let text = printable(text);
        let mut rest = text.as_str();
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let fitting = self.bytes_within(rest.chars(), width);
            if fitting < rest.len() && lines.len() + 1 >= most_lines {
                lines.push(self.elide(rest, width));
                break;
            }
            let (line, after) = rest.split_at(line_end(rest, fitting));
            lines.push(line.trim_end().to_owned());
            rest = after.trim_start();
        }
        lines
    }

    fn elide(self, text: &str, width: f64) -> String {
        let room = width - self.advance('…');
        let head = text[..self.bytes_within(text.chars(), room * 0.6)].trim_end();
        let tail = self.bytes_within(text.chars().rev(), room - self.width(head));
        format!("{head}…{}", text[text.len() - tail..].trim_start())
    }

    fn bytes_within(self, characters: impl Iterator<Item = char>, width: f64) -> usize {
        let mut used = 0.0;
        let fits = |&character: &char| {
            used += self.advance(character);
            used <= width
        };
        characters.take_while(fits).map(char::len_utf8).sum()
    }

    fn advance(self, character: char) -> f64 {
        self.weight.advance(character) * self.size
    }
}

/// A line may end after one of these without cutting a word.
pub const BREAKS: [char; 4] = [' ', '_', '-', '/'];

/// Where to end a line, of which the first `fitting` bytes fit.
fn line_end(text: &str, fitting: usize) -> usize {
    if fitting == text.len() || text[fitting..].starts_with(' ') {
        return fitting;
    }
    let head = &text[..fitting];
    match head.rfind(' ').or_else(|| head.rfind(BREAKS)) {
        Some(at) => at + 1,
        None => fitting.max(text.ceil_char_boundary(1)),
    }
}

/// Puts one space in place of each run of white space, characters that XML forbids and marks that
/// would reverse the text.
fn printable(text: &str) -> String {
    let is_gap = |c: char| {
        c.is_control()
            || matches!(c, ' ' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let words: Vec<_> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
    words.join(" ")
}
