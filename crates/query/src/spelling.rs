//! How the words of a query are typed and written.
//!
//! `\xNN` has two uses. For a blank, a quote or anything but ASCII, which Hadoop would lose, it is
//! that very character, and is restored first. For punctuation it is text and not grammar, and is
//! replaced last.

use std::borrow::Cow;
use std::fmt;

use crate::Error;

/// `flag` as it was before it was spelled for Hadoop.
pub(crate) fn restore(flag: &str) -> Cow<'_, str> {
    let is_lost = |byte: &u8| !byte.is_ascii_graphic() || b"\"'".contains(byte);
    let escape = |text: &str| match fields::unescape(text.get(..4)?)[..] {
        [byte] => Some(byte),
        _ => None,
    };
    let (mut rest, mut bytes) = (flag, Vec::new());
    while let Some(next) = rest.chars().next() {
        let restored = escape(rest)
            .filter(|byte| is_lost(byte) || *byte == b'\\' && escape(&rest[4..]).is_some());
        // In a regular expression, `\\x22` is a backslash and three characters.
        let kept = if rest.starts_with(r"\\") { 2 } else { next.len_utf8() };
        bytes.extend_from_slice(
            restored.as_ref().map_or(&rest.as_bytes()[..kept], std::slice::from_ref),
        );
        rest = &rest[restored.map_or(kept, |_| 4)..];
    }
    String::from_utf8(bytes).map_or(flag.into(), Cow::Owned)
}

/// SQL has taught people to quote text.
pub(crate) fn unquoted(item: &str) -> &str {
    let inside = |quote| item.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(item)
}

/// The text that `word` stands for.
pub(crate) fn literal(word: &str) -> Result<String, Error> {
    String::from_utf8(fields::unescape(word)).map_err(|_| Error::NotUtf8(word.into()))
}

/// Text, written so that [`literal`] gives it back and no part of it is grammar.
pub(crate) struct Escaped<'a>(pub(crate) &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '\0'..=' ' | '\\' | ',' | ':' | '=' | '+' => write!(out, r"\x{:02x}", character as u8),
            _ => write!(out, "{character}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_hadoop_loses_is_restored() {
        assert_eq!(restore(r"a\x20=\x20\xe5\xb9\xbf\x2c\x5c\x22"), r#"a = 广\x2c\""#);
        assert_eq!(restore(r"\\x22 \d"), r"\\x22 \d");
    }
}
