//! What can follow a field. A new step is one file here, and one line in [`STEPS`].

mod host;
mod ipv4;
mod json;
mod network;
mod param;
mod path;
mod prefix;
mod recipe;
mod url;

use std::fmt;

use fields::{Field, TextBuffer, Texts};

use self::recipe::{Action, Recipe, action};
use crate::Error;

const STEPS: &[Recipe] =
    &[prefix::STEP, path::STEP, host::STEP, param::STEP, json::STEP, ipv4::STEP, network::STEP];

/// Turns a field's text into other text. It gives empty text where it finds nothing.
#[derive(Clone)]
pub struct Step {
    word: String,
    action: Action,
}

impl Step {
    /// The step whose `write` appends what it makes of one text.
    pub(crate) fn new(
        word: String,
        write: impl Fn(Field<'_>, &mut Vec<u8>) + Send + Sync + 'static,
    ) -> Self {
        Self { word, action: action(write) }
    }

    /// The step that `word` names, if it names one.
    pub(crate) fn parse(word: &str) -> Result<Option<Self>, Error> {
        let action = STEPS.iter().find_map(|step| (step.parse)(word)).transpose();
        let action = action.map_err(|problem| Error::Step { word: word.into(), problem })?;
        Ok(action.map(|action| Self { word: word.into(), action }))
    }

    /// Whether the step names a field of its own, which a log that never has it shows to be mistyped.
    pub fn names_a_field(&self) -> bool {
        (json::STEP.parse)(&self.word).is_some()
    }

    /// Fills `buffer` with what the step makes of these `rows` of `texts`.
    pub fn apply(&self, texts: Texts<'_>, rows: &[u32], buffer: &mut TextBuffer) {
        (self.action)(texts, rows, buffer);
    }
}

/// The steps, as a message lists them.
pub fn step_spellings() -> String {
    STEPS.iter().map(|step| format!(":{}", step.spelling)).collect::<Vec<_>>().join(", ")
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.word == other.word
    }
}

impl Eq for Step {}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.word)
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.word.fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_step_gives_its_text_or_nothing() {
        for (word, text, expected) in [
            ("2", "广东省", "广东"),
            ("path", "GET /a b/c.html?x=/y#z HTTP/1.1", "/a b/c.html"),
            ("path", "GET http://example.com:80/a HTTP/1.1", "/a"),
            ("path", "//xmlrpc.php?u=http://b/", "//xmlrpc.php"),
            ("path", "cdn.example.com/a#b", "/a"),
            ("path", "https://example.com?a=/b", ""),
            ("path", r"\x16\x03\x01", ""),
            ("host", "HTTPS://u:p@WWW.Example.com:8443/a", "www.example.com"),
            ("host", "http://[2408::1]:80/", "[2408::1]"),
            ("host", "Video.example.com:8080", "video.example.com"),
            ("host", "/go?to=http://example.com/", ""),
            ("host", "-", ""),
            ("param.q", "GET /s?qq=1&q=%E8%8C%B6+a%2B&q=2#f HTTP/1.1", "茶 a+"),
            ("param.q", "a=1&q=2", "2"),
            ("param.q", "/s?q=%D6%D0", "%D6%D0"),
            ("param.q", "/q=1#q=2", ""),
            ("json.a.b", r#"{"b": 1, "a": {"b": "\u8336"}}"#, "茶"),
            ("json.a.b", r#"{"a.b": 1.50}"#, "1.50"),
            ("json.a.b", r#"{"a.b": 1, "a": {"b": 2}, "ab": 3}"#, "2"),
            ("json.a.b", r#"{"a": {"b": 2}, "a.b": 1}"#, "1"),
            ("json.a.b", r#"{"a": {"b": 1}, "a": {}}"#, "1"),
            ("json.a.b.c", r#"{"a": {"b.c": 1}, "a.b": {"c": 2}}"#, "2"),
            ("json.茶", r#"{"\u8336": "a\"b"}"#, "a\"b"),
            ("json.a", r#"{"a": 1} {"#, ""),
            ("json.a", r#"{"a": null}"#, ""),
            ("json.a", r#"{"a": 1"#, ""),
            ("ipv4", "1017962094", "60.172.222.110"),
            ("ipv4", "4294967296", ""),
            ("/24", "10.0.0.1, 60.172.222.110", "60.172.222.0/24"),
            ("/48", "2408:8207:1:2::1", "2408:8207:1::/48"),
            ("/48", "1.2.3.4", "1.2.3.4/32"),
        ] {
            let [mut before, mut after]: [TextBuffer; 2] = Default::default();
            before.fill(&[0], |_, out| out.extend(text.bytes()));
            Step::parse(word).unwrap().unwrap().apply(before.texts(), &[0], &mut after);
            assert_eq!(
                str::from_utf8(after.texts().get(0).bytes()),
                Ok(expected),
                ":{word} of {text}"
            );
        }
    }
}
