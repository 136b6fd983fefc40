//! `:param.NAME`: the first query parameter of that name, decoded.

use memchr::memchr;
use percent_encoding::percent_decode;

use super::recipe::{Recipe, action};
use super::url::target;

pub(super) const STEP: Recipe = Recipe {
    spelling: "param.NAME",
    parse: |word| match fields::unescape(word.strip_prefix("param.")?) {
        name if name.is_empty() => Some(Err("lacks the parameter's name")),
        name => Some(Ok(action(move |text, out| {
            if let Some(value) = find(&name, target(text).bytes()) {
                decode(value, out);
            }
        }))),
    },
};

/// `url` may also be the query alone, as nginx's `$args` and IIS log it.
fn find<'a>(name: &[u8], url: &'a [u8]) -> Option<&'a [u8]> {
    let url = &url[..memchr(b'#', url).unwrap_or(url.len())];
    let query = &url[memchr(b'?', url).map_or(0, |at| at + 1)..];
    query.split(|&byte| byte == b'&').find_map(|parameter| {
        let (its_name, value) = parameter.split_at(memchr(b'=', parameter)?);
        percent_decode(its_name).eq(name.iter().copied()).then(|| &value[1..])
    })
}

/// Old pages send GBK. Such a value stays encoded, so that the output is UTF-8 and loses nothing.
fn decode(value: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    for piece in value.split(|&byte| byte == b'+') {
        out.extend(percent_decode(piece).chain([b' ']));
    }
    out.pop();
    if str::from_utf8(&out[start..]).is_err() {
        out.truncate(start);
        out.extend_from_slice(value);
    }
}
