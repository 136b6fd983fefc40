//! `:json.PATH`: a member of the JSON object in a field. Dots lead into nested objects.

use std::borrow::Cow;
use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer as _};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::recipe::{Recipe, action};

pub(super) const STEP: Recipe = Recipe {
    spelling: "json.PATH",
    parse: |word| match String::from_utf8(fields::unescape(word.strip_prefix("json.")?)) {
        Ok(path) if !path.is_empty() => Some(Ok(action(move |text, out| {
            let object = str::from_utf8(text.bytes()).unwrap_or_default();
            match member(object, &path).map(RawValue::get) {
                None | Some("null") => {}
                Some(quoted) if quoted.starts_with('"') => {
                    let Text(plain) = serde_json::from_str(quoted).unwrap_or_default();
                    out.extend_from_slice(plain.as_bytes());
                }
                // A number stays as it is written, with no float between.
                Some(other) => out.extend_from_slice(other.as_bytes()),
            }
        }))),
        _ => Some(Err("lacks the member's name")),
    },
};

fn member<'a>(object: &'a str, path: &str) -> Option<&'a RawValue> {
    let mut parser = Deserializer::from_str(object);
    parser.deserialize_map(Search(path)).ok().filter(|_| parser.end().is_ok())?
}

/// Looks for the member at a path, and keeps no other. A name may have dots of its own. Of several
/// members with that path the last counts, as it does in a log of JSON lines.
struct Search<'p>(&'p str);

/// A string, which is copied only if it has an escape.
#[derive(Default, Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Visitor<'a> for Search<'_> {
    type Value = Option<&'a RawValue>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut members: M) -> Result<Self::Value, M::Error> {
        let mut found = None;
        while let Some((Text(name), value)) = members.next_entry::<_, &RawValue>()? {
            match self.0.strip_prefix(&*name) {
                Some("") => found = Some(value),
                Some(rest) if let Some(path) = rest.strip_prefix('.') => {
                    found = member(value.get(), path).or(found);
                }
                _ => {}
            }
        }
        Ok(found)
    }
}
