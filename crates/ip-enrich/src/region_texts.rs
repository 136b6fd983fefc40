//! The text of some parts of each region, escaped and joined once and then only copied.

use fields::{Field, Span, Texts};
use region::{Locator, Part, RegionId};

#[derive(Clone, Default)]
pub(crate) struct RegionTexts {
    /// By region; `None` until it occurs.
    places: Vec<Option<Span>>,
    /// The texts, and [`Texts::SURPLUS`] zeros.
    bytes: Vec<u8>,
    /// For each record of the last [`column`](Self::column).
    spans: Vec<Span>,
}

impl RegionTexts {
    /// The text of `region`. The first time, `write` appends each of `parts`, given its position.
    #[inline(always)]
    pub(crate) fn get(
        &mut self,
        region: RegionId,
        parts: &[Part],
        locator: &Locator<'_>,
        write: impl Fn(&mut Vec<u8>, usize, &[u8]),
    ) -> Field<'_> {
        let span = self.span(region, parts, locator, write);
        Field::at(&self.bytes, span.range())
    }

    /// The same for each of `regions`.
    pub(crate) fn column(
        &mut self,
        regions: &[RegionId],
        parts: &[Part],
        locator: &Locator<'_>,
        write: impl Fn(&mut Vec<u8>, usize, &[u8]) + Copy,
    ) -> Texts<'_> {
        let mut spans = std::mem::take(&mut self.spans);
        spans.clear();
        spans.extend(regions.iter().map(|&region| self.span(region, parts, locator, write)));
        self.spans = spans;
        Texts { spans: &self.spans, block: &self.bytes, kept: &[], may_be_padded: false }
    }

    #[inline(always)]
    fn span(
        &mut self,
        region: RegionId,
        parts: &[Part],
        locator: &Locator<'_>,
        write: impl Fn(&mut Vec<u8>, usize, &[u8]),
    ) -> Span {
        match self.places.get(region.index()) {
            Some(&Some(span)) => span,
            _ => self.insert(region, parts, locator, write),
        }
    }

    #[cold]
    fn insert(
        &mut self,
        region: RegionId,
        parts: &[Part],
        locator: &Locator<'_>,
        write: impl Fn(&mut Vec<u8>, usize, &[u8]),
    ) -> Span {
        let start = self.bytes.len().saturating_sub(Texts::SURPLUS);
        self.bytes.truncate(start);
        for (position, &part) in parts.iter().enumerate() {
            write(&mut self.bytes, position, locator.part(region, part).as_bytes());
        }
        self.places.resize(self.places.len().max(region.index() + 1), None);
        let span = (start..self.bytes.len()).into();
        self.bytes.extend_from_slice(&[0; Texts::SURPLUS]);
        *self.places[region.index()].insert(span)
    }
}
