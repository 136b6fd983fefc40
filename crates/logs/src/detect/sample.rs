//! The first lines of a log.

use lines::Index;

use crate::block::Block;

const MOST_LINES: usize = 1000;
const FEWEST_LINES: usize = 20;

/// The first lines of a log that are not blank.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    /// The lines, each ended by LF, without Hadoop's keys.
    pub(super) text: Vec<u8>,
    /// Whether the first line is the first of its file.
    pub(super) starts_file: bool,
    may_be_gbk: bool,
}

impl Sample {
    /// So many bytes are enough to know a log by.
    pub(super) const ENOUGH: usize = 64 << 10;

    pub(super) fn new(block: Block<'_>, starts_file: bool) -> Self {
        let mut sample = Self { text: Vec::new(), starts_file, may_be_gbk: block.may_be_gbk };
        let mut index = Index::default();
        index.scan(block.text, b'\n');
        let lines = block.entries(&index, false).map(|entry| &block.text[entry.range()]);
        for (number, line) in (1..=MOST_LINES).zip(lines.filter(|it| !it.trim_ascii().is_empty())) {
            sample.text.extend_from_slice(line);
            sample.text.push(b'\n');
            if sample.text.len() >= Self::ENOUGH && number >= FEWEST_LINES {
                break;
            }
        }
        sample
    }

    pub(crate) fn is_text(&self) -> bool {
        !self.text.contains(&0)
    }

    pub(super) fn block(&self) -> Block<'_> {
        Block { text: &self.text, may_be_gbk: self.may_be_gbk, ..Block::default() }
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.text.split(|&byte| byte == b'\n').filter(|line| !line.is_empty())
    }

    /// No more than the first `count` lines.
    pub(super) fn first(&self, count: usize) -> Self {
        let length = self.lines().take(count).map(|line| line.len() + 1).sum();
        Self { text: self.text[..length].into(), ..*self }
    }
}
