//! Picks members out of a JSON object without building it.
//!
//! The structure is checked in full. Strings and numbers are not, since servers write `\x22` and
//! `-` where JSON forbids them, and a value is checked when it is used.

use std::ops::Range;

use fearless_simd::Simd;
use fields::Span;

use crate::cut::Cells;
use crate::cut::gbk::is_escaped;
use crate::cut::nearby::find;
use crate::misfit::Misfit;

const DEEPEST: u32 = 128;

/// The members that a job wants, at most 64, whose dots lead into nested objects.
#[derive(Clone, Debug, Default)]
pub(crate) struct Members {
    paths: Vec<String>,
    /// A bit for each key that could lead to one of them. Most other keys have another bit, and
    /// so need no comparing.
    sieve: u64,
}

impl Members {
    pub(crate) fn push(&mut self, path: &str) {
        let dots = || path.match_indices('.').map(|(at, _)| at);
        for start in dots().map(|dot| dot + 1).chain([0]) {
            for end in dots().chain([path.len()]).filter(|&end| end >= start) {
                self.sieve |= sieve_bit(&path.as_bytes()[start..end]);
            }
        }
        self.paths.push(path.into());
    }
}

#[inline(always)]
fn sieve_bit(key: &[u8]) -> u64 {
    1 << ((7 * key.len() + usize::from(*key.last().unwrap_or(&0))) % 64)
}

/// Gives a cell for each of `members`. `has_escapes` says whether the line has a backslash.
#[inline(always)]
pub(crate) fn split<S: Simd>(
    simd: S,
    text: &[u8],
    line: Range<usize>,
    has_escapes: bool,
    members: &Members,
    cells: &mut Cells,
) -> Result<(), Misfit> {
    cells.spans.clear();
    cells.spans.resize(members.paths.len(), Span::ABSENT);
    let mut walk = Walk {
        simd,
        block: text,
        text: &text[..line.end],
        at: line.start,
        has_escapes,
        members,
        cells,
    };
    let all = 1u64.unbounded_shl(members.paths.len() as u32).wrapping_sub(1);
    let is_object = walk.peek() == Some(b'{') && walk.object(all, 0, 0).is_some();
    if is_object && walk.peek().is_none() {
        Ok(())
    } else {
        Err(Misfit::Other("is not one whole JSON object"))
    }
}

struct Walk<'a, S> {
    simd: S,
    block: &'a [u8],
    /// The block, up to the end of the line.
    text: &'a [u8],
    at: usize,
    has_escapes: bool,
    members: &'a Members,
    cells: &'a mut Cells,
}

/// A value's text, without any quotes around it.
#[derive(Clone, Copy)]
struct Value {
    span: Span,
    is_string: bool,
}

impl<S: Simd> Walk<'_, S> {
    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.get(self.at)? {
                byte @ b'!'.. => return Some(byte),
                b' ' | b'\t' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.text.get(self.at) == Some(&byte) || self.peek() == Some(byte);
        if is_next {
            self.at += 1;
        }
        is_next
    }

    /// Walks an object. Bits of `candidates` are the members whose first `matched` bytes lead here.
    fn object(&mut self, candidates: u64, matched: usize, depth: u32) -> Option<()> {
        // A recursive function is not inlined, and so must ask for vector instructions itself.
        self.simd.vectorize(
            #[inline(always)]
            || self.members(candidates, matched, depth),
        )
    }

    #[inline(always)]
    fn members(&mut self, candidates: u64, matched: usize, depth: u32) -> Option<()> {
        self.at += 1;
        if self.take(b'}') {
            return Some(());
        }
        loop {
            self.peek().filter(|&byte| byte == b'"')?;
            let key = self.string()?;
            let key = self.unescaped(key);
            let key = self.cells.field(self.block, key).bytes();
            let (mut here, mut deeper) = (0u64, 0u64);
            let may_be_wanted = self.members.sieve & sieve_bit(key) != 0;
            for member in bits(if may_be_wanted { candidates } else { 0 }) {
                let rest = &self.members.paths[member].as_bytes()[matched..];
                let after = rest.get(key.len());
                if (rest.len() == key.len() || after == Some(&b'.'))
                    && rest.iter().zip(key).all(|(a, b)| a == b)
                {
                    *(if after.is_none() { &mut here } else { &mut deeper }) |= 1 << member;
                }
            }
            let matched = matched + key.len() + 1;
            self.take(b':').then_some(())?;
            let value = self.value(deeper, matched, depth)?;
            if here != 0 {
                let span = self.unescaped(value);
                bits(here).for_each(|member| self.cells.spans[member] = span);
            }
            if !self.take(b',') {
                return self.take(b'}').then_some(());
            }
        }
    }

    fn array(&mut self, depth: u32) -> Option<()> {
        self.simd.vectorize(
            #[inline(always)]
            || self.items(depth),
        )
    }

    #[inline(always)]
    fn items(&mut self, depth: u32) -> Option<()> {
        self.at += 1;
        if self.take(b']') {
            return Some(());
        }
        loop {
            self.value(0, 0, depth)?;
            if !self.take(b',') {
                return self.take(b']').then_some(());
            }
        }
    }

    #[inline(always)]
    fn value(&mut self, candidates: u64, matched: usize, depth: u32) -> Option<Value> {
        let first = self.peek()?;
        let mut start = self.at;
        match first {
            b'"' => return self.string(),
            b'{' if depth < DEEPEST => self.object(candidates, matched, depth + 1)?,
            b'[' if depth < DEEPEST => self.array(depth + 1)?,
            _ => {
                self.at += self.text[start..].iter().take_while(|&&byte| is_scalar(byte)).count();
                (self.at > start).then_some(())?;
                if &self.text[start..self.at] == b"null" {
                    start = self.at;
                }
            }
        }
        Some(Value { span: (start..self.at).into(), is_string: false })
    }

    /// Takes the string whose opening quote is at `at`.
    #[inline(always)]
    fn string(&mut self) -> Option<Value> {
        let start = self.at + 1;
        let mut quote = self.at;
        loop {
            quote = find(self.simd, self.block, quote + 1, self.text.len(), b'"');
            (quote < self.text.len()).then_some(())?;
            if !(self.has_escapes && is_escaped(&self.text[start..quote])) {
                self.at = quote + 1;
                return Some(Value { span: (start..quote).into(), is_string: true });
            }
        }
    }

    #[inline(always)]
    fn unescaped(&mut self, value: Value) -> Span {
        let may_differ = self.has_escapes && value.is_string;
        if may_differ { unescaped(self.block, value.span, self.cells) } else { value.span }
    }
}

/// Whether `byte` can be part of a number, `true`, `false` or `null`.
#[inline(always)]
pub(super) fn is_scalar(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.')
}

/// The text of the string at `span`. One whose escapes are not JSON's stays as it was written.
pub(super) fn unescaped(text: &[u8], span: Span, cells: &mut Cells) -> Span {
    let quoted = &text[span.start as usize - 1..=span.end as usize];
    match quoted.contains(&b'\\').then(|| serde_json::from_slice::<String>(quoted)) {
        Some(Ok(plain)) => cells.keep(text, |out| out.extend_from_slice(plain.as_bytes())),
        _ => span,
    }
}

#[inline(always)]
fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(bit)
    })
}
