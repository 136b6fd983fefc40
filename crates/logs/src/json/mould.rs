//! A program writes its objects alike: the same names in the same order, with only the values
//! changing. A line that has another's text between its values needs no parsing.

use std::ops::Range;

use fearless_simd::Simd;
use fields::Span;

use crate::cut::Cells;
use crate::cut::gbk::is_escaped;
use crate::cut::nearby::{Fixed, are_digits, find};
use crate::json::walk::{is_scalar, unescaped};

/// A longer line is hardly like the next, and its mould would take much memory.
const LONGEST: usize = 16 << 10;

/// A valid object with its strings and numbers taken out.
#[derive(Debug)]
pub(crate) struct Mould {
    before: Fixed,
    holes: Vec<Hole>,
    /// For each wanted member, its hole, if it has one.
    wanted: Vec<Option<usize>>,
    /// The values of the line that was last fitted.
    values: Vec<Span>,
}

#[derive(Debug)]
struct Hole {
    /// The first byte of `after`: a quote, if the value is a string.
    stop: u8,
    after: Fixed,
}

impl Mould {
    /// The mould of `line`, in which a walk has found `members`.
    pub(crate) fn of(text: &[u8], line: Range<usize>, members: &[Span]) -> Option<Self> {
        let values = values(&text[..line.end], Some(line.start).filter(|_| line.len() <= LONGEST)?);
        let starts = values.iter().map(|value| value.start).chain([line.end]);
        let ends = [line.start].into_iter().chain(values.iter().map(|value| value.end));
        let mut texts = ends.zip(starts).map(|(end, start)| Fixed::new(&text[end..start]));
        let hole_of = |span: &Span| match *span {
            Span::ABSENT => Some(None),
            // An object or an array has no hole, and a string that was unescaped is not found.
            _ => values.iter().position(|value| value.end == span.end as usize).map(Some),
        };
        Some(Self {
            before: texts.next()?,
            holes: texts.map(|after| Hole { stop: after.bytes[0], after }).collect(),
            wanted: members.iter().map(hole_of).collect::<Option<_>>()?,
            values: vec![Span::ABSENT; values.len()],
        })
    }

    /// Whether `line` fits. If so, a walk would find it valid, with the same members.
    #[inline(always)]
    pub(crate) fn fit<S: Simd>(&mut self, simd: S, text: &[u8], line: Range<usize>) -> bool {
        if !self.before.is_at(simd, text, line.start) {
            return false;
        }
        let mut at = line.start + self.before.bytes.len();
        for (hole, span) in self.holes.iter().zip(&mut self.values) {
            let end = find(simd, text, at, line.end, hole.stop);
            let is_value = match hole.stop {
                b'"' => text[end - 1] != b'\\',
                _ => {
                    at < end && (are_digits(simd, text, at..end) || is_other_scalar(&text[at..end]))
                }
            };
            if !(is_value && hole.after.is_at(simd, text, end)) {
                return false;
            }
            *span = (at..end).into();
            at = end + hole.after.bytes.len();
        }
        at == line.end
    }

    /// One of the wanted members of the line that has just fitted.
    #[inline(always)]
    pub(crate) fn member(
        &self,
        wanted: usize,
        text: &[u8],
        has_escapes: bool,
        cells: &mut Cells,
    ) -> Span {
        let Some(hole) = self.wanted[wanted] else { return Span::ABSENT };
        let span = self.values[hole];
        match self.holes[hole].stop {
            b'"' if has_escapes => unescaped(text, span, cells),
            b'"' => span,
            _ if &text[span.range()] == b"null" => Span { start: span.end, ..span },
            _ => span,
        }
    }
}

fn is_other_scalar(value: &[u8]) -> bool {
    value.iter().copied().all(is_scalar)
}

/// The strings that are not names, without their quotes, and the other scalars of a valid object.
fn values(text: &[u8], mut at: usize) -> Vec<Range<usize>> {
    let mut values = Vec::new();
    while let Some(&byte) = text.get(at) {
        let start = at;
        at += 1;
        if byte == b'"' {
            while text[at] != b'"' || is_escaped(&text[start..at]) {
                at += 1;
            }
            at += 1;
            let is_name = text[at..].trim_ascii_start().starts_with(b":");
            values.extend((!is_name).then_some(start + 1..at - 1));
        } else if is_scalar(byte) {
            at += text[at..].iter().take_while(|&&byte| is_scalar(byte)).count();
            values.push(start..at);
        }
    }
    values
}
