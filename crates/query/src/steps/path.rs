//! `:path`: the path, without query or fragment.

use fields::Field;

use super::recipe::{Recipe, action};
use super::url::{authority_and_path, target};

pub(super) const STEP: Recipe =
    Recipe { spelling: "path", parse: |word| (word == "path").then(|| Ok(action(path))) };

#[inline(always)]
fn path(text: Field<'_>, out: &mut Vec<u8>) {
    let (_, path) = authority_and_path(target(text));
    path.append_to(out);
}
