//! Gives a block's rows to the aggregator: a key and some values for each.

use std::net::Ipv4Addr;

use fearless_simd::{Level, Simd, dispatch};
use fields::{Field, Texts, address};
use pairs::{Column, Identity, KeyBatch, KeyParts, Keys, Share, key};
use region::RegionId;

use crate::columns::{Block, Columns};
use crate::diagnostics::{Count, Tally};
use crate::plan::{Segment, ValueSource};
use crate::region_texts::RegionTexts;

/// One thread's way into the aggregator.
pub(crate) struct Sums<'a> {
    pub(crate) share: Share<'a>,
    keys: KeyBatch,
    /// For each segment of the key.
    region_texts: Vec<RegionTexts>,
    /// Where the key is only a region: the number of each row's.
    region_numbers: Vec<u32>,
    /// For each value; empty unless it is of texts.
    identities: Vec<Vec<Option<Identity>>>,
}

impl<'a> Sums<'a> {
    pub(crate) fn new(share: Share<'a>) -> Self {
        let (keys, region_texts, region_numbers, identities) = Default::default();
        Self { share, keys, region_texts, region_numbers, identities }
    }

    pub(crate) fn add(
        &mut self,
        block: Block<'_>,
        columns: &Columns<'_>,
        tally: &mut Tally,
    ) -> Result<(), pairs::Error> {
        let plan = block.plan;
        self.identities.resize_with(plan.values.len(), Vec::new);
        for (identities, value) in self.identities.iter_mut().zip(&plan.values) {
            if let ValueSource::Texts(column) = *value {
                let texts = columns.texts(column, block);
                let addresses =
                    if plan.address == Some(column) { columns.ipv4_addresses() } else { &[] };
                dispatch!(Level::new(), simd => identify(simd, texts, addresses, columns.rows(), identities));
            }
        }
        let by_region =
            if let [Segment::Regions(parts)] = &plan.segments[..] { Some(parts) } else { None };
        if by_region.is_none() {
            let not_utf8 = self.write_keys(block, columns);
            tally[Count::NotUtf8] += if plan.checks_text { not_utf8 } else { 0 };
        }
        let values =
            plan.values.iter().zip(&self.identities).map(|(value, identities)| match value {
                ValueSource::Count => Column::Ones,
                ValueSource::Numbers(sum) => columns.numbers(*sum),
                ValueSource::Texts(_) => Column::Identities(identities),
            });
        let values: Vec<_> = values.collect();
        let Some(parts) = by_region else { return self.share.add(Keys::Each(&self.keys), &values) };

        // Regions have small numbers, so nothing needs to be hashed.
        let regions = columns.regions();
        let region_of = |row: &u32| regions[*row as usize];
        self.region_numbers.clear();
        self.region_numbers.extend(columns.rows().iter().map(|row| region_of(row).number()));
        let write_key = &mut |number, key: &mut Vec<u8>| {
            let region = columns.rows().iter().map(region_of).find(|it| it.number() == number);
            let region: RegionId = region.expect("a key is asked for when a row has it");
            for (position, &part) in parts.iter().enumerate() {
                push_joined(key, position, columns.locator().part(region, part).as_bytes());
            }
        };
        self.share.add(Keys::Numbered { numbers: &self.region_numbers, write_key }, &values)
    }

    /// Gives how many of the keys are not UTF-8.
    fn write_keys(&mut self, block: Block<'_>, columns: &Columns<'_>) -> u64 {
        let segments = &block.plan.segments;
        self.region_texts.resize_with(segments.len(), Default::default);
        let parts =
            segments.iter().zip(&mut self.region_texts).map(|(segment, known)| match segment {
                Segment::Regions(parts) => {
                    let texts =
                        known.column(columns.regions(), parts, columns.locator(), push_joined);
                    KeyParts { texts, is_escaped: true }
                }
                Segment::Text(column) => {
                    KeyParts { texts: columns.texts(*column, block), is_escaped: false }
                }
            });
        self.keys.clear();
        self.keys.push_rows(&Vec::from_iter(parts), columns.rows())
    }
}

fn push_joined(key: &mut Vec<u8>, position: usize, part: &[u8]) {
    key.extend((position > 0).then_some(key::SEPARATOR));
    key::push_part(key, part);
}

/// `addresses` has the number of each record's IPv4 address, where that is known and not 0.
#[inline(always)]
fn identify<S: Simd>(
    simd: S,
    texts: Texts<'_>,
    addresses: &[u32],
    rows: &[u32],
    identities: &mut Vec<Option<Identity>>,
) {
    identities.resize(rows.len(), None);
    for (identity, &row) in identities.iter_mut().zip(rows) {
        let address = match addresses.get(row as usize) {
            Some(&number @ 1..) => Some(Ipv4Addr::from_bits(number).into()),
            _ => address::parse_plain(simd, texts.padded(row)),
        };
        *identity = address.map(Identity::of_address).or_else(|| identity_of(texts.get(row)));
    }
}

/// Two spellings of one address are one value.
fn identity_of(text: Field<'_>) -> Option<Identity> {
    let text = text.bytes();
    match address::parse(text, region::is_local) {
        Some(address) => Some(Identity::of_address(address)),
        None => (!fields::is_missing(text)).then(|| Identity::of_text(text)),
    }
}
