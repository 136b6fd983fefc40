//! `:/24`: the address's network. A length past 32 leaves an IPv4 address whole.

use std::net::IpAddr;

use fields::{address, push_integer};
use ipnetwork::IpNetwork;

use super::ipv4::push_dotted;
use super::recipe::{Recipe, action};

pub(super) const STEP: Recipe = Recipe {
    spelling: "/24",
    parse: |word| match word.strip_prefix('/')?.parse::<u8>() {
        Ok(length @ ..=128) => Some(Ok(action(move |text, out| {
            if let Some(address) = address::parse(text.bytes(), region::is_local) {
                push_network(address, if address.is_ipv4() { length.min(32) } else { length }, out);
            }
        }))),
        _ => Some(Err("needs a length of at most 128 bits")),
    },
};

fn push_network(address: IpAddr, length: u8, out: &mut Vec<u8>) {
    match IpNetwork::new(address, length).expect("the length fits the address").network() {
        IpAddr::V4(first) => push_dotted(first.to_bits(), out),
        IpAddr::V6(first) => out.extend_from_slice(first.to_string().as_bytes()),
    }
    out.push(b'/');
    push_integer(out, length.into());
}
