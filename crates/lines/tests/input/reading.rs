//! What the tests share: ways to store text, and to read it back.

use std::io::{self, Cursor, Read, Write};

use lines::{Error, Index, Input, Progress, ReadOptions, for_each_block};

pub type Lines = Result<Vec<(u64, String)>, Error>;

/// Each compression's name, and its packer.
pub type Packer = (&'static str, fn(&[u8]) -> Vec<u8>);

pub const PACKERS: [Packer; 4] = [
    ("gzip", gzip),
    ("bzip2", |text| all(bzip2::read::BzEncoder::new(text, bzip2::Compression::fast()))),
    ("zstd", |text| zstd::encode_all(text, 1).unwrap()),
    ("xz", |text| all(liblzma::read::XzEncoder::new(text, 0))),
];

pub fn gzip(text: &[u8]) -> Vec<u8> {
    all(flate2::read::GzEncoder::new(text, flate2::Compression::fast()))
}

pub fn all(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

/// The lines of a file with this content, each after its number.
pub fn from_file(content: &[u8], options: ReadOptions, threads: usize) -> Lines {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(content).unwrap();
    numbered_lines(Input::open(file.path(), options, &Progress::default())?, threads)
}

/// The same from the slowest pipe, which has one byte at a time.
pub fn from_drip(content: &[u8], options: ReadOptions) -> Lines {
    struct Drip(Cursor<Vec<u8>>);
    impl Read for Drip {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            (&mut self.0).take(1).read(buffer)
        }
    }
    let drip = Drip(Cursor::new(content.to_vec()));
    numbered_lines(Input::from_reader("drip", Box::new(drip), options)?, 1)
}

pub fn numbered_lines(mut input: Input, threads: usize) -> Lines {
    input.read_ahead()?;
    input.unpack_on(threads);
    let mut workers: Vec<_> = (0..threads).map(|_| Index::default()).collect();
    let mut all = Vec::new();
    for_each_block(
        input,
        &mut workers,
        |index, block, lines: &mut Vec<String>| {
            index.scan(block, b',');
            let text = |line: lines::Line| String::from_utf8_lossy(&block[line.start..line.end]);
            *lines = index.lines(block).map(|line| text(line).into()).collect();
            Ok(lines.len())
        },
        |lines, first| {
            all.extend((first..).zip(lines.drain(..)));
            Ok::<_, Error>(())
        },
    )?;
    Ok(all)
}

pub fn numbered<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<(u64, String)> {
    (1..).zip(lines.into_iter().map(String::from)).collect()
}
