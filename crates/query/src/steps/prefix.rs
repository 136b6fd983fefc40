//! `:N`: the first N characters.

use super::recipe::{Recipe, action};

pub(super) const STEP: Recipe = Recipe {
    spelling: "N",
    parse: |word| match word.parse::<usize>().ok()? {
        0 => Some(Err("would keep no character")),
        length => Some(Ok(action(move |text, out| {
            let mut starts =
                text.bytes().iter().enumerate().filter(|(_, byte)| *byte & 0xc0 != 0x80);
            starts.nth(length).map_or(text, |(end, _)| text.take(end)).append_to(out);
        }))),
    },
};
