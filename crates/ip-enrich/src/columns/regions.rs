//! The column of regions.

use std::hint::cold_path;
use std::net::IpAddr;

use fearless_simd::{Level, Simd, dispatch};
use fields::{Texts, address};
use region::{Locator, RegionId};

use super::selection::Selection;
use crate::diagnostics::{Count, Tally};

pub(super) struct Regions<'a> {
    /// `None` in a job that reads addresses only to drop the invalid ones.
    locator: Option<Locator<'a>>,
    covers_ipv6: bool,
    drops_invalid: bool,
    /// For each record.
    ids: Vec<RegionId>,
    /// For each record, once the block has been read; 0 where it has no IPv4 address.
    v4: Vec<u32>,
    v6: Vec<u128>,
    v6_rows: Vec<u32>,
    v6_ids: Vec<RegionId>,
    rows_without: Vec<u32>,
}

impl<'a> Regions<'a> {
    pub(super) fn new(
        locator: Option<Locator<'a>>,
        covers_ipv6: bool,
        drops_invalid: bool,
    ) -> Self {
        let (ids, v4, v6, v6_rows, v6_ids, rows_without) = Default::default();
        Self { locator, covers_ipv6, drops_invalid, ids, v4, v6, v6_rows, v6_ids, rows_without }
    }

    pub(super) fn clear(&mut self) {
        self.ids.clear();
        self.v4.clear();
        self.v6.clear();
        self.v6_rows.clear();
        self.v6_ids.clear();
        self.rows_without.clear();
    }

    pub(super) fn is_read(&self) -> bool {
        !self.v4.is_empty()
    }

    #[inline(always)]
    pub(super) fn ids(&self) -> &[RegionId] {
        &self.ids
    }

    pub(super) fn ipv4_addresses(&self) -> &[u32] {
        &self.v4
    }

    #[inline(always)]
    pub(super) fn locator(&self) -> &Locator<'a> {
        self.locator.as_ref().expect("a job with a part of a region has a database")
    }

    /// Looks up the address of each selected row.
    pub(super) fn read(
        &mut self,
        texts: Texts<'_>,
        selection: &mut Selection,
        tally: &mut Tally,
    ) -> Result<(), region::Error> {
        self.v4.resize(selection.records(), 0);
        dispatch!(Level::new(), simd => self.parse(simd, texts, selection.rows()));

        tally[Count::ValidAddress] += (selection.rows().len() - self.rows_without.len()) as u64;
        for &row in &self.rows_without {
            let is_missing = fields::is_missing(texts.get(row).bytes());
            tally[if is_missing { Count::MissingAddress } else { Count::InvalidAddress }] += 1;
        }
        if self.drops_invalid {
            tally[Count::Dropped] += self.rows_without.len() as u64;
            selection.remove(self.rows_without.iter().copied());
        }

        let Some(locator) = &mut self.locator else { return Ok(()) };
        locator.locate_v4(&self.v4, &mut self.ids)?;
        locator.locate_v6(&self.v6, &mut self.v6_ids)?;
        self.v6_rows.iter().zip(&self.v6_ids).for_each(|(&row, &id)| self.ids[row as usize] = id);
        self.rows_without.iter().for_each(|&row| self.ids[row as usize] = RegionId::UNKNOWN);
        if !self.covers_ipv6 {
            let unknown = self.v6_ids.iter().filter(|&&id| id == RegionId::UNKNOWN);
            tally[Count::UncoveredIpv6] += unknown.count() as u64;
        }
        Ok(())
    }

    pub(super) fn count_unknown(&self, selection: &Selection, tally: &mut Tally) {
        let is_unknown = |id: &&RegionId| **id == RegionId::UNKNOWN;
        tally[Count::UnknownRegion] += match selection.is_all() {
            // Without gaps, the compiler makes vectors of this.
            true => self.ids.iter().filter(is_unknown).count(),
            false => selection
                .rows()
                .iter()
                .filter_map(|&row| self.ids.get(row as usize))
                .filter(is_unknown)
                .count(),
        } as u64;
    }

    #[inline(always)]
    fn parse<S: Simd>(&mut self, simd: S, texts: Texts<'_>, rows: &[u32]) {
        let v4 = &mut self.v4[..];
        for &row in rows {
            let text = texts.padded(row);
            if let Some(address) = address::plain_v4(simd, text) {
                v4[row as usize] = address.to_bits();
                continue;
            }
            cold_path();
            let found = match address::parse_plain(simd, text) {
                None => address::parse(text.bytes(), region::is_local),
                found => found,
            };
            match found {
                Some(IpAddr::V4(address)) => v4[row as usize] = address.to_bits(),
                Some(IpAddr::V6(address)) => {
                    self.v6.push(address.to_bits());
                    self.v6_rows.push(row);
                }
                None => self.rows_without.push(row),
            }
        }
    }
}
