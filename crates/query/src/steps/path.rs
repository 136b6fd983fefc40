//! `:path`: the path, without query or fragment.

use fields::Field;

use super::recipe::Recipe;
use super::url::{authority_and_path, target};

pub(super) const STEP: Recipe =
    Recipe { spelling: "path", parse: |word| (word == "path").then(|| Ok(Box::new(path) as _)) };

fn path(text: Field<'_>, out: &mut Vec<u8>) {
    let (_, path) = authority_and_path(target(text));
    path.append_to(out);
}
