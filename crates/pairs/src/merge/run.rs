//! Sorted entries in a file. It has no name, so not even a kill leaves it behind.
//!
//! Each entry is followed by the members of each of its collections, in chunks: a word with their
//! number, and then the members. An empty chunk ends a collection.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;

use crate::entry::{Word, head_size};
use crate::layout::{Cell, Form, Layout};

/// The most members that are read at once.
pub(super) const CHUNK: usize = 1 << 10;
const BUFFER: usize = 32 << 10;

pub(crate) struct Run {
    file: File,
    len: u64,
    pub(crate) form: Form,
}

pub(crate) struct RunWriter {
    file: BufWriter<File>,
    form: Form,
}

impl Run {
    pub(crate) fn empty(form: Form) -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile()?, len: 0, form })
    }
}

impl RunWriter {
    /// Goes on after the last entry of `run`.
    pub(crate) fn after(Run { file, form, .. }: Run) -> Self {
        Self { file: BufWriter::with_capacity(8 * BUFFER, file), form }
    }

    pub(crate) fn write_entry(&mut self, words: &[Word]) -> io::Result<()> {
        self.file.write_all(words.as_flattened())
    }

    pub(crate) fn write_members(&mut self, members: &[u64]) -> io::Result<()> {
        members.chunks(CHUNK).try_for_each(|chunk| self.write_chunk(chunk))
    }

    pub(crate) fn end_collection(&mut self) -> io::Result<()> {
        self.write_chunk(&[])
    }

    fn write_chunk(&mut self, members: &[u64]) -> io::Result<()> {
        self.file.write_all(&(members.len() as u64).to_le_bytes())?;
        self.file.write_all(bytemuck::cast_slice(members))
    }

    pub(crate) fn finish(self) -> io::Result<Run> {
        let mut file = self.file.into_inner()?;
        Ok(Run { len: file.stream_position()?, file, form: self.form })
    }
}

/// Reads a range of a file from a position of its own, so that a run can have several readers.
/// No read stops short, so none ends inside a word.
struct ReadAt<'a>(&'a File, Range<u64>);

impl Read for ReadAt<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(file, unread) = self;
        let count = (unread.end - unread.start).min(buffer.len() as u64);
        file.read_exact_at(&mut buffer[..count as usize], unread.start)?;
        unread.start += count;
        Ok(count as usize)
    }
}

pub(super) struct RunReader<'a> {
    file: BufReader<ReadAt<'a>>,
    layout: &'a Layout,
    width: usize,
    pub(super) entry: Vec<Word>,
    /// How many of the entry's collections have not been read to their end.
    unread: usize,
}

impl<'a> RunReader<'a> {
    pub(super) fn new(run: &'a Run, layout: &'a Layout) -> Self {
        let file = BufReader::with_capacity(BUFFER, ReadAt(&run.file, 0..run.len));
        Self { file, layout, width: layout.width(run.form), entry: Vec::new(), unread: 0 }
    }

    /// Reads the next entry, or gives `false` at the end.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> io::Result<bool> {
        if self.unread > 0 {
            self.skip_all_but(0)?;
        }
        let Some(&first) = self.file.fill_buf()?.first_chunk() else { return Ok(false) };
        self.entry.resize(head_size(first) + self.width, first);
        self.file.read_exact(self.entry.as_flattened_mut())?;
        self.unread = self.layout.collections.len();
        Ok(true)
    }

    /// Appends the next chunk of the members of `cell`, or gives `false` at their end.
    pub(super) fn read_members(&mut self, cell: &Cell, out: &mut Vec<u64>) -> io::Result<bool> {
        let collections = self.layout.collections.iter();
        self.skip_all_but(collections.filter(|(it, _)| it.column >= cell.column).count())?;
        let (start, len) = (out.len(), self.read_chunk_len()?);
        out.resize(start + len, 0);
        self.file.read_exact(bytemuck::cast_slice_mut(&mut out[start..]))?;
        Ok(len > 0)
    }

    /// Passes the members of the entry's collections, until `count` of those are left.
    fn skip_all_but(&mut self, count: usize) -> io::Result<()> {
        while self.unread > count {
            let size = self.read_chunk_len()? * size_of::<u64>();
            io::copy(&mut self.file.by_ref().take(size as u64), &mut io::sink())?;
        }
        Ok(())
    }

    fn read_chunk_len(&mut self) -> io::Result<usize> {
        let len = u64::from_le_bytes(self.read_word()?) as usize;
        self.unread -= usize::from(len == 0);
        Ok(len)
    }

    fn read_word(&mut self) -> io::Result<Word> {
        let mut word = Word::default();
        self.file.read_exact(&mut word).map(|()| word)
    }
}
