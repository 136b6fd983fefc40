//! Opens a file or a stream, whatever its compression and byte order mark.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::blocks::{Blocks, Buffer, Fault, Seekable, Stream, count_lines};
use crate::bzip2_blocks::Threads;
use crate::compression::{self, Compression, Reader};
use crate::progress::Counted;
use crate::signature::{self, Signature};
use crate::{Error, Progress, ReadOptions, stdio};

/// An open file or stream of lines.
///
/// Gzip, bzip2, zstd and xz are recognised by content and unpacked. Archives and binary tables,
/// such as tar and Parquet, are refused by name.
pub struct Input {
    name: String,
    compression: Option<Compression>,
    decoder_threads: Threads,
    transcoded_from: Option<&'static Encoding>,
    pub(crate) options: ReadOptions,
    pub(crate) blocks: Blocks,
    /// The first `blocks_ahead` blocks, joined.
    pub(crate) ahead: Vec<u8>,
    pub(crate) blocks_ahead: u64,
}

impl Input {
    /// Opens `path`, or standard input for `-`.
    pub fn open(path: &Path, options: ReadOptions, progress: &Progress) -> Result<Self, Error> {
        let (name, file) = match path.to_str() {
            Some("-") => ("stdin".into(), stdio::stdin()),
            _ => (path.display().to_string(), File::open(path)),
        };
        let (extent, copy, file) = file
            .and_then(|file| Ok((extent(&file)?, file.try_clone()?, file)))
            .map_err(|cause| Error::Read { name: name.clone(), cause })?;
        let mut input =
            Self::from_reader(name, Box::new(Counted(copy, progress.clone())), options)?;
        let is_plain = input.compression.is_none() && input.transcoded_from.is_none();
        if let Some(extent) = extent.filter(|_| is_plain) {
            input.blocks = Blocks::Seekable(Seekable::new(file, extent, progress.clone()));
        }
        Ok(input)
    }

    /// Reads any stream. Messages call it `name`.
    ///
    /// ```
    /// let text = Box::new("one\ntwo\n".as_bytes());
    /// let mut input = lines::Input::from_reader("text", text, Default::default())?;
    /// while input.read_ahead()? {}
    /// assert_eq!(input.ahead(), b"one\ntwo\n");
    /// # Ok::<(), lines::Error>(())
    /// ```
    pub fn from_reader(
        name: impl Into<String>,
        reader: Box<dyn Read + Send>,
        options: ReadOptions,
    ) -> Result<Self, Error> {
        let stream = |reader| Blocks::Stream(Mutex::new(Stream::new(reader)));
        let mut input = Self {
            name: name.into(),
            compression: None,
            decoder_threads: Threads::default(),
            transcoded_from: None,
            options,
            blocks: stream(Box::new(io::empty())),
            ahead: Vec::new(),
            blocks_ahead: 0,
        };
        let (start, reader) = input.unpack(reader).map_err(|cause| input.error(cause.into(), 1))?;
        let (format, remedy) = match Signature::of(&start) {
            Signature::Text => {
                input.blocks = stream(input.transcode(&start, reader));
                return Ok(input);
            }
            Signature::Compressed(_) => ("compressed twice", "unpack it once first"),
            Signature::Foreign { format, remedy } => (format, remedy),
        };
        Err(Error::NotText { name: input.name, format, remedy })
    }

    /// The first bytes of the content, and a reader of all of it.
    fn unpack(&mut self, reader: Reader) -> io::Result<(Vec<u8>, Reader)> {
        let (start, reader) = peek(reader)?;
        let Signature::Compressed(compression) = Signature::of(&start) else {
            return Ok((start, reader));
        };
        self.compression = Some(compression);
        peek(compression.unpack(reader, &self.options, self.decoder_threads.clone())?)
    }

    /// Turns UTF-16, in which lines cannot be found, into UTF-8. Any other encoding is left to the
    /// workers, who share the work.
    fn transcode(&mut self, start: &[u8], reader: Reader) -> Reader {
        let marked = Encoding::for_bom(start).map(|(encoding, _)| encoding);
        if self.options.encoding.is_some() || marked != Some(UTF_8) {
            self.options.encoding = marked.or(self.options.encoding);
        }
        self.transcoded_from = self.options.encoding.take_if(|text| !text.is_ascii_compatible());
        match self.transcoded_from {
            None => reader,
            encoding => Box::new(DecodeReaderBytesBuilder::new().encoding(encoding).build(reader)),
        }
    }

    /// The input's name for messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The encoding that the blocks are in, if one was declared.
    pub fn encoding(&self) -> Option<&'static Encoding> {
        self.options.encoding
    }

    /// The encoding, such as UTF-16, from which the blocks were already turned into UTF-8.
    pub fn transcoded_from(&self) -> Option<&'static Encoding> {
        self.transcoded_from
    }

    /// The first lines: those that [`read_ahead`](Self::read_ahead) has read. Workers still get them.
    pub fn ahead(&self) -> &[u8] {
        &self.ahead
    }

    /// Reads one more block ahead, or gives `false` at the end of the input.
    pub fn read_ahead(&mut self) -> Result<bool, Error> {
        let mut buffer = Buffer::default();
        let Some((_, block)) = self.blocks.next(&mut buffer, &self.options) else {
            return Ok(false);
        };
        let block = block.map_err(|fault| self.error(fault, count_lines(&self.ahead) + 1))?;
        self.ahead.extend_from_slice(&buffer[block]);
        self.blocks_ahead += 1;
        Ok(true)
    }

    /// Lets so many threads unpack the input from now on. Only bzip2 has work for more than one.
    pub fn unpack_on(&self, threads: usize) {
        self.decoder_threads.set(threads);
    }

    /// Whether the lines come out of a decoder.
    pub fn is_compressed(&self) -> bool {
        self.compression.is_some()
    }

    /// The error for a fault in the block that begins at `line`.
    pub(crate) fn error(&self, fault: Fault, line: u64) -> Error {
        let name = self.name.clone();
        match (fault, self.compression.map(Compression::name)) {
            (Fault::LongLine { lines_before }, _) => Error::LongLine {
                name,
                line: line + lines_before,
                limit: self.options.longest_line,
            },
            (Fault::Io(cause), Some(format)) if compression::is_large_window(&cause) => {
                Error::LargeWindow { name, format, limit: self.options.largest_window }
            }
            (Fault::Io(cause), Some(format)) if cause.raw_os_error().is_none() => {
                Error::Damaged { name, format, cause }
            }
            (Fault::Io(cause), _) => Error::Read { name, cause },
        }
    }
}

/// What is left to read of `file`, if threads can read it at any position.
fn extent(mut file: &File) -> io::Result<Option<Range<u64>>> {
    let metadata = file.metadata()?;
    // Files in /proc have content but no size.
    let is_sized = metadata.is_file() && metadata.len() > 0;
    is_sized.then(|| Ok(file.stream_position()?..metadata.len())).transpose()
}

/// The first bytes, and a reader that gives them again.
fn peek(mut reader: Reader) -> io::Result<(Vec<u8>, Reader)> {
    let start = signature::read_start(&mut reader)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(reader))))
}
