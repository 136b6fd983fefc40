//! A field's text on its way into a message, or out of a flag.

/// Whether `text` says that there is no value.
pub fn is_missing(text: &[u8]) -> bool {
    matches!(text.trim_ascii(), b"" | b"-" | b"\\N")
}

/// The beginning of a value, quoted for a message.
///
/// Task logs are widely readable, so a run of digits that could be a phone number is hidden.
///
/// ```
/// assert_eq!(fields::excerpt(b"tel:19900001061"), r#""tel:199********""#);
/// ```
pub fn excerpt(value: &[u8]) -> String {
    const LONGEST: usize = 32;
    let mut shown = value[..value.len().min(4 * LONGEST)].to_vec();
    for run in shown.split_mut(|byte| !byte.is_ascii_digit()).filter(|run| run.len() >= 8) {
        run[3..].fill(b'*');
    }
    let mut text = String::from_utf8_lossy(&shown).into_owned();
    if let Some((end, _)) = text.char_indices().nth(LONGEST) {
        text.replace_range(end.., "…");
    }
    format!("{text:?}")
}

/// The items of a list, whose commas may be typed on a Chinese keyboard.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', '，']).map(str::trim)
}

/// Replaces `\t` and `\xNN`, by which a flag says what Hadoop would lose. Any other backslash is
/// itself.
///
/// ```
/// assert_eq!(fields::unescape(r"a\x20b\t\d"), b"a b\t\\d");
/// ```
pub fn unescape(text: &str) -> Vec<u8> {
    let hex = |digit: u8| char::from(digit).to_digit(16);
    let (mut rest, mut bytes) = (text.as_bytes(), Vec::new());
    while let Some(&first) = rest.first() {
        let escape = match *rest {
            [b'\\', b't', ..] => Some((b'\t', 2)),
            [b'\\', b'x', high, low, ..] => {
                hex(high).zip(hex(low)).map(|(high, low)| ((16 * high + low) as u8, 4))
            }
            _ => None,
        };
        let (byte, length) = escape.unwrap_or((first, 1));
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes
}
