//! Gives a block's rows to the aggregator: a key and some values for each.

use fearless_simd::{Level, Simd, dispatch};
use fields::{Field, Texts, address};
use pairs::{Column, Identity, KeyBatch, Keys, Share, key};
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
                dispatch!(Level::new(), simd => identify(simd, texts, columns.rows(), identities));
            }
        }
        let by_region =
            if let [Segment::Regions(parts)] = &plan.segments[..] { Some(parts) } else { None };
        if by_region.is_none() {
            dispatch!(Level::new(), simd => self.write_keys(simd, block, columns, tally));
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

    #[inline(always)]
    fn write_keys<S: Simd>(
        &mut self,
        simd: S,
        block: Block<'_>,
        columns: &Columns<'_>,
        tally: &mut Tally,
    ) {
        let segments = &block.plan.segments;
        self.region_texts.resize_with(segments.len(), Default::default);
        let mut pieces: Vec<_> = (segments.iter().zip(&mut self.region_texts))
            .map(|(segment, known)| match segment {
                Segment::Regions(parts) => Piece::Regions(parts, known),
                Segment::Text(column) => Piece::Text(columns.texts(*column, block)),
            })
            .collect();
        let (regions, mut not_utf8) = (columns.regions(), 0);
        self.keys.clear();
        for &row in columns.rows() {
            let mut is_utf8 = true;
            self.keys.push_with(
                #[inline(always)]
                |key| {
                    for (position, piece) in pieces.iter_mut().enumerate() {
                        if position > 0 {
                            key.push_byte(key::SEPARATOR);
                        }
                        match piece {
                            Piece::Regions(parts, known) => {
                                key.push(known.get(
                                    regions[row as usize],
                                    parts,
                                    columns.locator(),
                                    push_joined,
                                ));
                            }
                            Piece::Text(texts) => {
                                let text = texts.get(row);
                                if !key.push_part(simd, text) && block.plan.checks_text {
                                    is_utf8 &= str::from_utf8(text.bytes()).is_ok();
                                }
                            }
                        }
                    }
                },
            );
            not_utf8 += u64::from(!is_utf8);
        }
        tally[Count::NotUtf8] += not_utf8;
    }
}

/// A segment of the key, with all that it takes to write it.
enum Piece<'a> {
    Regions(&'a [region::Part], &'a mut RegionTexts),
    Text(Texts<'a>),
}

fn push_joined(key: &mut Vec<u8>, position: usize, part: &[u8]) {
    key.extend((position > 0).then_some(key::SEPARATOR));
    key::push_part(key, part);
}

#[inline(always)]
fn identify<S: Simd>(
    simd: S,
    texts: Texts<'_>,
    rows: &[u32],
    identities: &mut Vec<Option<Identity>>,
) {
    identities.resize(rows.len(), None);
    for (identity, &row) in identities.iter_mut().zip(rows) {
        let address = address::parse_plain(simd, texts.padded(row));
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
