//! Finds all the lines and delimiters of a block in one pass, 64 bytes at a time.

use std::hint::{black_box, cold_path};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use crate::positions::write_positions;

const BOM: &[u8] = "\u{feff}".as_bytes();

/// How many bytes are scanned without a look at the room that is left for their positions.
const PAGE: usize = 4096;

/// Where a block's lines end, and where the bytes that give a line its structure are.
#[derive(Debug, Default)]
pub struct Index {
    /// Positions of marked bytes and line ends, ascending.
    marks: List,
    /// Which marks are line ends.
    ends: List,
    /// At least one position in each line that the [`Syntax`] found odd, ascending.
    oddities: List,
}

/// Numbers that are followed by room for more, so that junk may be written after the last.
#[derive(Debug, Default)]
struct List {
    slots: Vec<u32>,
    len: usize,
}

impl List {
    #[inline(always)]
    fn items(&self) -> &[u32] {
        &self.slots[..self.len]
    }

    /// The slots after the items: one for each byte of a page, and a chunk's junk.
    #[inline(always)]
    fn room(&mut self) -> &mut [u32; PAGE + 64] {
        if self.slots.len() < self.len + PAGE + 64 {
            self.grow();
        }
        self.slots[self.len..].first_chunk_mut().expect("there is room")
    }

    #[cold]
    fn grow(&mut self) {
        let more = self.slots.len() / 8 + PAGE + 64;
        self.slots.reserve_exact(more);
        self.slots.resize(self.slots.len() + more, 0);
    }
}

/// Tells an [`Index`] which bytes give a line its structure.
pub trait Syntax {
    /// Whether it ever marks a byte. If not, only line ends are listed, which is faster.
    const MARKS_BYTES: bool = true;

    /// Judges the next 64 bytes of the block. `ends` has a bit for each CR and LF among them.
    fn judge<S: Simd>(&mut self, bytes: u8x64<S>, ends: u64) -> Chunk;
}

/// What a [`Syntax`] finds in 64 bytes, as a bit for each byte.
pub struct Chunk {
    /// The bytes that become [`Line::marks`].
    pub marks: u64,
    /// The bytes, terminators included, whose lines the marks alone do not explain.
    pub oddities: u64,
}

/// The bits of a mask that seldom has any, which is quicker to see than the bits are to gather.
#[inline(always)]
pub fn bits_of_rare<S: Simd>(mask: mask8x64<S>) -> u64 {
    if mask.any_true() {
        cold_path();
        return mask.to_bitmask();
    }
    0
}

/// A byte marks itself. LF marks nothing, since it ends a line.
impl Syntax for u8 {
    #[inline(always)]
    fn judge<S: Simd>(&mut self, bytes: u8x64<S>, _: u64) -> Chunk {
        Chunk { marks: bytes.simd_eq(*self).to_bitmask(), oddities: 0 }
    }
}

/// One line of an indexed block.
#[derive(Clone, Copy, Debug, Default)]
pub struct Line<'a> {
    /// The position of the first byte, after any byte order mark: `cat` leaves them anywhere.
    pub start: usize,
    /// The position of the line's terminator, or the end of the block.
    pub end: usize,
    /// The positions of the marked bytes in the line.
    pub marks: &'a [u32],
}

impl Index {
    /// Indexes `text` as `syntax` sees it, and gives that back with whatever it has noted.
    pub fn scan<X: Syntax>(&mut self, text: &[u8], syntax: X) -> X {
        dispatch!(Level::new(), simd => self.scan_with(simd, text, syntax))
    }

    /// At least one position in each line that the syntax found odd, ascending.
    pub fn oddities(&self) -> &[u32] {
        self.oddities.items()
    }

    /// The lines of the `text` that was scanned, blank ones too.
    #[inline(always)]
    pub fn lines<'a>(&'a self, text: &'a [u8]) -> Lines<'a> {
        Lines { text, marks: self.marks.items(), ends: self.ends.items().iter(), mark: 0, start: 0 }
    }

    #[inline(always)]
    fn scan_with<S: Simd, X: Syntax>(&mut self, simd: S, text: &[u8], mut syntax: X) -> X {
        assert!(u32::try_from(text.len()).is_ok(), "a block is far smaller than 4 GiB");
        let (chunks, rest) = text.as_chunks::<64>();
        // The last chunk supplies the terminator that the last line may lack. What it has after
        // that belongs to no line.
        let mut last = [[0; 64]];
        last[0][..rest.len()].copy_from_slice(rest);
        if !matches!(text.last(), None | Some(b'\n' | b'\r')) {
            last[0][rest.len()] = b'\n';
        }

        (self.marks.len, self.ends.len, self.oddities.len) = (0, 0, 0);
        let mut base = 0;
        for page in chunks.chunks(PAGE / 64).chain([&last[..]]) {
            self.scan_page(simd, page, base, &mut syntax);
            base += size_of_val(page) as u32;
        }
        syntax
    }

    /// The loop calls nothing and checks no bound, so that all that it needs stays in registers.
    #[inline(always)]
    fn scan_page<S: Simd, X: Syntax>(
        &mut self,
        simd: S,
        page: &[[u8; 64]],
        start: u32,
        syntax: &mut X,
    ) {
        let earlier_marks = self.marks.len as u32;
        let (mark_slots, end_slots) = (self.marks.room(), self.ends.room());
        let oddity_slots = self.oddities.room();
        let (mut mark_count, mut end_count, mut oddity_count) = (0, 0, 0);
        let mut base = start.wrapping_sub(64);
        for chunk in page {
            base = base.wrapping_add(64);
            let bytes = u8x64::load_array_ref(simd, chunk);
            // Where the compiler sees that these bits are a vector's, it may gather them one by one.
            let mut ends = black_box((bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r')).to_bitmask());
            let Chunk { marks, mut oddities } = syntax.judge(bytes, ends);
            let marked = if X::MARKS_BYTES { marks | ends } else { ends };
            while oddities != 0 {
                cold_path();
                oddity_slots[oddity_count % PAGE] = base + oddities.trailing_zeros();
                oddity_count += 1;
                // One is enough for a line, so those up to its end are dropped.
                let later_ends = ends & (oddities | oddities.wrapping_neg());
                oddities &= !(later_ends ^ later_ends.wrapping_sub(1));
            }

            if X::MARKS_BYTES {
                // A chunk without marks is inside a long field, as the next will be.
                if marked == 0 {
                    continue;
                }
                // Most chunks have at most one line end. Writing one regardless spares a branch.
                let (mut slot, last_mark) =
                    (end_count, (earlier_marks + mark_count as u32).wrapping_sub(1));
                end_count += ends.count_ones() as usize;
                loop {
                    let up_to_end = marked & (ends ^ ends.wrapping_sub(1));
                    end_slots[slot % PAGE] = last_mark.wrapping_add(up_to_end.count_ones());
                    ends &= ends.wrapping_sub(1);
                    if ends == 0 {
                        break;
                    }
                    slot += 1;
                }
            }

            let slots = mark_slots[mark_count % PAGE..].first_chunk_mut().expect("there is room");
            write_positions(simd, marked, X::MARKS_BYTES, base, slots);
            mark_count += marked.count_ones() as usize;
        }
        if !X::MARKS_BYTES {
            end_count = mark_count;
            end_slots[..end_count]
                .iter_mut()
                .zip(earlier_marks..)
                .for_each(|(slot, mark)| *slot = mark);
        }
        self.marks.len += mark_count;
        self.ends.len += end_count;
        self.oddities.len += oddity_count;
    }
}

/// The iterator of [`Index::lines`].
#[derive(Clone)]
pub struct Lines<'a> {
    text: &'a [u8],
    marks: &'a [u32],
    ends: std::slice::Iter<'a, u32>,
    /// The next line's first mark and first byte.
    mark: usize,
    start: usize,
}

impl<'a> Lines<'a> {
    #[inline(always)]
    fn up_to_next_end(&mut self) -> Option<Line<'a>> {
        let last_mark = *self.ends.next()? as usize;
        let end = self.marks[last_mark] as usize;
        let line = Line { start: self.start, end, marks: &self.marks[self.mark..last_mark] };
        (self.mark, self.start) = (last_mark + 1, end + 1);
        Some(line)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Line<'a>> {
        let mut line = self.up_to_next_end()?;
        // The halves of a CRLF are two ends, with no line between them.
        if line.start == line.end
            && self.text.get(line.end.wrapping_sub(1)..line.end + 1) == Some(b"\r\n")
        {
            line = self.up_to_next_end()?;
        }
        if self.text.get(line.start) == Some(&BOM[0]) {
            cold_path();
            if self.text[line.start..].starts_with(BOM) {
                line.skip_to(line.start + BOM.len());
            }
        }
        Some(line)
    }
}

impl Line<'_> {
    /// Leaves out everything before the position `start`.
    #[inline(always)]
    pub fn skip_to(&mut self, start: usize) {
        self.start = start;
        while let [mark, later @ ..] = self.marks
            && (*mark as usize) < start
        {
            self.marks = later;
        }
    }

    /// The positions of the piece after `number` marks and before the next.
    #[inline(always)]
    pub fn piece(&self, number: usize) -> std::ops::Range<usize> {
        let start = if number == 0 { self.start } else { self.marks[number - 1] as usize + 1 };
        start..self.marks.get(number).map_or(self.end, |&mark| mark as usize)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Every instruction set that this processor has.
    fn levels() -> Vec<Level> {
        let best = Level::new();
        let mut levels = vec![best, Level::baseline()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(
            best.as_avx2().map(Level::Avx2).into_iter().chain(best.as_sse4_2().map(Level::Sse4_2)),
        );
        levels
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_index_agrees_with_splitting_strings(text in "([a-c中]{0,70}|,{0,140}|\n\u{feff}a|[\r\n]{0,3}){0,200}") {
            let unified = text.replace("\r\n", "\n").replace('\r', "\n");
            let expected: Vec<Vec<_>> = unified
                .lines()
                .map(|line| line.trim_start_matches('\u{feff}').split(',').collect())
                .collect();
            for level in levels() {
                let mut index = Index::default();
                dispatch!(level, simd => index.scan_with(simd, text.as_bytes(), b','));
                let found: Vec<Vec<_>> = index
                    .lines(text.as_bytes())
                    .map(|line| (0..=line.marks.len()).map(|n| &text[line.piece(n)]).collect())
                    .collect();
                prop_assert_eq!(&found, &expected);
            }
        }
    }
}
