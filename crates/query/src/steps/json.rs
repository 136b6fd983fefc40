//! `:json.PATH`: a member of the JSON object in a field. Dots lead into nested objects.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::recipe::{Recipe, action};

pub(super) const STEP: Recipe = Recipe {
    spelling: "json.PATH",
    parse: |word| match String::from_utf8(fields::unescape(word.strip_prefix("json.")?)) {
        Ok(path) if !path.is_empty() => Some(Ok(action(move |text, out| {
            match member(text.bytes(), &path).map(RawValue::get) {
                None | Some("null") => {}
                Some(quoted) if quoted.starts_with('"') => {
                    let plain: String = serde_json::from_str(quoted).unwrap_or_default();
                    out.extend_from_slice(plain.as_bytes());
                }
                // A number stays as it is written, with no float between.
                Some(other) => out.extend_from_slice(other.as_bytes()),
            }
        }))),
        _ => Some(Err("lacks the member's name")),
    },
};

/// A name may have dots of its own.
fn member<'a>(object: &'a [u8], path: &str) -> Option<&'a RawValue> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_slice(object).ok()?;
    let nested = |(dot, _)| member(members.get(&path[..dot])?.get().as_bytes(), &path[dot + 1..]);
    members.get(path).copied().or_else(|| path.match_indices('.').find_map(nested))
}
