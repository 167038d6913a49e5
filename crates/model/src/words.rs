//! Small helpers for the wording of messages.

/// The choice that `typed` is most likely a misspelling of.
pub fn nearest<'a>(typed: &str, choices: &[&'a str]) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let tolerance = (typed.chars().count() / 3).clamp(1, 4);
    let distances = choices.iter().map(|choice| {
        let choice_lower = choice.to_lowercase();
        let too_unlike = choice_lower.len().abs_diff(typed.len()) > 4 * tolerance;
        let distance =
            if too_unlike { usize::MAX } else { strsim::osa_distance(&typed, &choice_lower) };
        (distance, *choice)
    });
    let close = distances.filter(|(distance, _)| *distance <= tolerance && *distance < typed.len());
    close.min_by_key(|(distance, _)| *distance).map(|(_, choice)| choice)
}

/// `` `a`, `b` or `c` ``, cut short when there are many.
pub fn quoted_list(items: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 24;
    let mut quoted: Vec<String> =
        items.iter().take(SHOWN).map(|item| format!("`{}`", item.as_ref())).collect();
    let last = if items.len() > SHOWN {
        format!("{} more", items.len() - SHOWN)
    } else {
        quoted.pop().unwrap_or_default()
    };
    if quoted.is_empty() { last } else { format!("{} or {last}", quoted.join(", ")) }
}

/// `1,234,567`.
pub fn thousands(number: impl TryInto<u128>) -> String {
    let digits = number.try_into().unwrap_or_default().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 cell`, `1,200 cells`.
pub fn counted(number: impl TryInto<u128>, noun: &str) -> String {
    let number = number.try_into().unwrap_or_default();
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// How a request spells one of a fixed set of choices, such as `at-least`.
pub fn keyword(choice: &impl serde::Serialize) -> String {
    serde_json::to_value(choice)
        .ok()
        .and_then(|name| Some(name.as_str()?.to_owned()))
        .unwrap_or_default()
}

/// The text with single spaces for all its white space, for quoting in a sentence.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Its words in lower case, joined by `_`: one spelling for `Attack Dice` and `attack_dice`.
pub fn folded(text: &str) -> String {
    let lower = text.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}

/// Where a name stands among others. That of a table's cell has several spellings.
pub fn position_of<'a>(
    name: &str,
    mut names: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    let is_alike = |known: &str| known.contains('.') && folded(known) == folded(name);
    let mut alike = names.clone().enumerate().filter(|(_, known)| is_alike(known));
    let only = || alike.next().filter(|_| alike.next().is_none()).map(|(position, _)| position);
    names.position(|known| known == name).or_else(only)
}

/// The start of a text that may be long, for quoting in a sentence.
pub fn shortened(text: &str) -> String {
    const SHOWN: usize = 60;
    text.char_indices()
        .nth(SHOWN)
        .map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// The first sentence of a description, without its full stop.
pub fn first_sentence(text: &str) -> &str {
    let mut ends = text.match_indices(['.', '?']).map(|(at, _)| at + 1);
    let end = ends.find(|end| ends_sentence(&text[..*end], &text[*end..]));
    text[..end.unwrap_or(text.len())].trim_end_matches(['.', ' '])
}

/// A full stop also ends an abbreviation, as in `Bonus vs. infantry` and `12 in. range`.
fn ends_sentence(before: &str, after: &str) -> bool {
    const NEVER_LAST: [&str; 19] = [
        "vs", "v", "e.g", "i.e", "cf", "approx", "ca", "incl", "excl", "st", "mt", "mr", "mrs",
        "dr", "lt", "gen", "sgt", "capt", "col",
    ];
    const BEFORE_NUMBERS: [&str; 9] = ["no", "max", "min", "p", "pp", "ch", "fig", "lvl", "mk"];
    let Some(next) = after.strip_prefix(char::is_whitespace) else { return false };
    let Some(before) = before.strip_suffix('.') else { return true };
    let word = before.rsplit([' ', '(', '\n']).next().unwrap_or_default().to_lowercase();
    let goes_on = next.starts_with(|first: char| {
        first.is_lowercase() || first.is_ascii_digit() && BEFORE_NUMBERS.contains(&&*word)
    });
    !goes_on && !NEVER_LAST.contains(&&*word)
}

/// The text with every character that could steer a terminal replaced.
pub fn printable(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace('\t', " ").replace(steers, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_close_choice_is_suggested() {
        assert_eq!(nearest("roman_hl", &["enemy_lh", "roman_lh"]), Some("roman_lh"));
        assert_eq!(nearest("cavalry", &["enemy_lh", "roman_lh"]), None);
        assert_eq!(nearest("x", &["y"]), None);
    }

    #[test]
    fn an_abbreviation_ends_no_sentence() {
        for whole in [
            "Bonus vs. infantry",
            "Bonus vs. Knights",
            "Hits at 12 in. range",
            "Max. 3 dice",
            "A 1.5 inch gap",
        ] {
            assert_eq!(first_sentence(&format!("{whole}. `x` is more.")), whole);
        }
        assert_eq!(first_sentence("Bonus to hit. 0 means none."), "Bonus to hit");
        assert_eq!(first_sentence("Uphill? Then add 1."), "Uphill?");
    }

    #[test]
    fn numbers_are_grouped_in_thousands() {
        assert_eq!(thousands(1_234_567_u64), "1,234,567");
        assert_eq!(counted(1_u64, "cell"), "1 cell");
        assert_eq!(counted(1000_u64, "cell"), "1,000 cells");
    }
}
