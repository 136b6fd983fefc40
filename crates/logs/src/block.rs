//! A block of lines on its way through a splitter.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};
use fields::Span;
use lines::{Index, Line, Lines};

/// How many lines a splitter works on at once: few enough for the processor's first cache.
pub(crate) const BATCH: usize = 64;

/// Where a line is in its block.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// Counted from 0.
    pub line: u32,
    span: Span,
}

impl Place {
    /// The line's bytes in the block.
    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.span.range()
    }
}

/// Whole lines of a log.
#[derive(Clone, Copy, Default)]
pub(crate) struct Block<'a> {
    pub(crate) text: &'a [u8],
    /// Whether each line comes after a key and a tab.
    pub(crate) has_keys: bool,
    /// Whether nobody has said what the encoding is.
    pub(crate) may_be_gbk: bool,
    /// The last directive before the block, in a log that has such lines.
    pub(crate) directive: &'a [u8],
}

/// A line as a splitter gets it, without Hadoop's key.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry<'a> {
    pub(crate) line: Line<'a>,
    /// Counted from 0 in the block.
    pub(crate) number: u32,
    /// Whether its marks alone do not explain it. The two flags below imply this.
    pub(crate) is_odd: bool,
    /// Whether it is not UTF-8, and a delimiter may be the second half of a character.
    pub(crate) may_be_gbk: bool,
    /// Whether its key says that it is the first of a file.
    pub(crate) starts_file: bool,
}

impl Entry<'_> {
    /// The line's bytes in the block.
    #[inline(always)]
    pub(crate) fn range(&self) -> Range<usize> {
        self.line.start..self.line.end
    }

    #[inline(always)]
    pub(crate) fn place(&self) -> Place {
        Place { line: self.number, span: self.range().into() }
    }
}

impl<'a> Block<'a> {
    /// The lines, once `index` has scanned them. `cuts_gbk` says that the splitter cuts at a byte
    /// that can end a GBK character.
    pub(crate) fn entries(self, index: &'a Index, cuts_gbk: bool) -> Entries<'a> {
        Entries {
            text: self.text,
            lines: index.lines(self.text),
            oddities: index.oddities(),
            has_keys: self.has_keys,
            may_be_gbk: cuts_gbk && self.may_be_gbk && !is_utf8(self.text),
            count: 0,
        }
    }
}

/// A block's lines, one by one or in batches.
pub(crate) struct Entries<'a> {
    text: &'a [u8],
    lines: Lines<'a>,
    /// Those that have not been passed.
    oddities: &'a [u32],
    has_keys: bool,
    may_be_gbk: bool,
    /// The number of lines so far.
    pub(crate) count: u32,
}

impl<'a> Entries<'a> {
    /// Puts the next lines in `room`, and gives them unless there are none.
    ///
    /// A splitter makes one short loop over them for each thing that it does. One long loop would
    /// have more to remember than there are registers, and take twice the instructions.
    #[inline(never)]
    pub(crate) fn next_batch<'r>(&mut self, room: &'r mut [Entry<'a>]) -> Option<&'r [Entry<'a>]> {
        let (mut lines, mut count) = (self.lines.clone(), self.count);
        for entry in &mut *room {
            let Some(line) = lines.next() else { break };
            *entry = Entry { line, number: count, ..Entry::default() };
            count += 1;
        }
        let len = (count - self.count) as usize;
        (self.lines, self.count) = (lines, count);

        let batch = &mut room[..len];
        let mut at = 0;
        while let [oddity, later @ ..] = self.oddities
            && let Some(skipped) = batch[at..].iter().position(|it| *oddity as usize <= it.line.end)
        {
            (at, self.oddities) = (at + skipped, later);
            batch[at].is_odd = true;
        }
        if self.has_keys || self.may_be_gbk {
            batch.iter_mut().for_each(|entry| self.inspect_bytes(entry));
        }
        (len > 0).then_some(batch)
    }

    fn inspect_bytes(&self, entry: &mut Entry<'_>) {
        let bytes = &self.text[entry.range()];
        if self.has_keys {
            entry.starts_file = bytes.starts_with(b"0\t");
            entry.line.skip_to(entry.line.end - without_key(bytes).len());
        }
        entry.may_be_gbk = self.may_be_gbk && !is_utf8(bytes);
        entry.is_odd |= entry.starts_file | entry.may_be_gbk;
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = Entry<'a>;

    fn next(&mut self) -> Option<Entry<'a>> {
        Some(self.next_batch(&mut [Entry::default()])?[0])
    }
}

fn is_utf8(text: &[u8]) -> bool {
    simdutf8::basic::from_utf8(text).is_ok()
}

/// `line` without the key and the tab that Hadoop put before it, and without a byte order mark.
pub(crate) fn without_key(line: &[u8]) -> &[u8] {
    without_bom(memchr::memchr(b'\t', line).map_or(line, |tab| &line[tab + 1..]))
}

pub(crate) fn without_bom(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

/// `text` as UTF-8 if it is declared to be in another encoding, and otherwise as it is.
pub(crate) fn decode<'a>(encoding: Option<&'static Encoding>, text: &'a [u8]) -> Cow<'a, [u8]> {
    let other = encoding.filter(|&encoding| encoding != UTF_8);
    match other.map(|encoding| encoding.decode_without_bom_handling(text).0) {
        Some(Cow::Owned(text)) => text.into_bytes().into(),
        _ => text.into(),
    }
}
