//! A record's two strings, and the pointers by which records share them.

use std::borrow::Cow;
use std::ffi::CStr;
use std::fmt;
use std::hint::select_unpredictable;

use encoding_rs::Encoding;

use crate::format::{OFFSET_SIZE, number};

/// Followed by the offset of both fields.
pub(crate) const BOTH_MOVED: u8 = 1;
/// Followed by the offset of one string.
pub(crate) const STRING_MOVED: u8 = 2;
const POINTER_SIZE: usize = 1 + OFFSET_SIZE;

/// A string of the database, not yet read.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    /// From the start of the string to the end of the file's strings.
    rest: &'a [u8],
    offset: u32,
    encoding: &'static Encoding,
}

impl<'a> Text<'a> {
    /// Where the string lies in the file. Equal offsets mean equal text, which makes this a cheap
    /// key for whatever you derive from the text.
    #[inline]
    pub fn offset(self) -> u32 {
        self.offset
    }

    /// The string in the file's encoding.
    #[inline]
    pub fn as_bytes(self) -> &'a [u8] {
        CStr::from_bytes_until_nul(self.rest).map_or(&[], CStr::to_bytes)
    }

    /// The string as it is stored. Some editions cut strings inside a character, which becomes
    /// U+FFFD.
    pub fn decode(self) -> Cow<'a, str> {
        self.encoding.decode_without_bom_handling(self.as_bytes()).0
    }

    /// The string without padding, and without the `CZ88.NET` that stands for "no information".
    pub fn information(self) -> String {
        let text = self.decode();
        let mut rest = text.trim();
        while let Some(shorter) = rest.strip_suffix("CZ88.NET") {
            rest = shorter;
        }
        // Most have nothing to take off, and then need no copy.
        if rest.len() == text.len() { text.into_owned() } else { rest.trim_end().into() }
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.decode())
    }
}

impl fmt::Debug for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.decode(), formatter)
    }
}

/// The part of a file that records and strings may lie in.
#[derive(Clone, Copy)]
pub(crate) struct Records<'a> {
    pub file: &'a [u8],
    /// The end of the header.
    pub start: usize,
    /// Just past the file's last NUL, so that a string that begins before it also ends.
    pub strings_end: usize,
    pub encoding: &'static Encoding,
}

impl<'a> Records<'a> {
    /// The number of `size` bytes at `offset`.
    #[inline(always)]
    pub fn number(self, offset: usize, size: usize) -> Option<u64> {
        Some(number(self.file.get(offset..offset + size).filter(|_| offset >= self.start)?))
    }

    /// The location and the operator at `offset`. Pointers are followed to a fixed depth, so a
    /// cycle of them is an error like any other.
    ///
    /// Records use pointers in no pattern. Choosing without branches lets the processor fetch the
    /// targets of many records at once.
    #[inline(always)]
    pub fn fields(self, offset: usize) -> Option<(Text<'a>, Text<'a>)> {
        let (tag, target) = self.pointer(offset)?;
        let offset = select_unpredictable(tag == BOTH_MOVED, target, offset);
        let (tag, target) = self.pointer(offset)?;
        let (location, size) = match tag {
            BOTH_MOVED => return None,
            STRING_MOVED => (self.text(target)?, POINTER_SIZE),
            _ => self.text(offset).map(|text| (text, text.as_bytes().len() + 1))?,
        };
        let (tag, target) = self.pointer(offset + size)?;
        let is_moved = matches!(tag, BOTH_MOVED | STRING_MOVED);
        let operator = match select_unpredictable(is_moved, target, offset + size) {
            0 => self.no_text(),
            operator => self.text(operator)?,
        };
        Some((location, operator))
    }

    /// What offset 0 stands for.
    #[inline]
    pub fn no_text(self) -> Text<'a> {
        Text { rest: &[], offset: 0, encoding: self.encoding }
    }

    /// The byte at `offset`, and where it leads if it is a pointer's tag.
    #[inline(always)]
    fn pointer(self, offset: usize) -> Option<(u8, usize)> {
        match self.number(offset, POINTER_SIZE) {
            Some(bytes) => Some((bytes as u8, (bytes >> 8) as usize)),
            // So near the end of the file there is room for a string, but for no target.
            None => Some((self.number(offset, 1)? as u8, usize::MAX >> 1)),
        }
    }

    #[inline]
    pub fn text(self, offset: usize) -> Option<Text<'a>> {
        let is_inside = (self.start..self.strings_end).contains(&offset);
        let rest = self.file.get(offset..self.strings_end).filter(|_| is_inside)?;
        Some(Text { rest, offset: offset.try_into().ok()?, encoding: self.encoding })
    }
}
