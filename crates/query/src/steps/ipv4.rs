//! `:ipv4`: the address that an integer stands for, as in MySQL's `INET_NTOA`.

use fields::{Field, push_integer};

use super::recipe::{Recipe, action};

pub(super) const STEP: Recipe =
    Recipe { spelling: "ipv4", parse: |word| (word == "ipv4").then(|| Ok(action(ipv4))) };

fn ipv4(text: Field<'_>, out: &mut Vec<u8>) {
    if let Some(number) = text.integer().and_then(|number| u32::try_from(number).ok()) {
        push_dotted(number, out);
    }
}

/// Appends an IPv4 address.
pub(super) fn push_dotted(address: u32, out: &mut Vec<u8>) {
    for octet in address.to_be_bytes() {
        push_integer(out, octet.into());
        out.push(b'.');
    }
    out.pop();
}
