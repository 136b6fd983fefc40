use fields::Field;

use crate::entry::{Entry, HASHER};

/// The keys of a block's rows. A table is faster for seeing many at once.
#[derive(Debug, Default)]
pub struct KeyBatch {
    /// Entries without a state: `size` bytes of them, and then room.
    bytes: Vec<u8>,
    size: usize,
    /// The word at which each begins.
    starts: Vec<u32>,
    /// The most words that the length and the key of an entry take.
    longest_head: usize,
}

/// A key of a [`KeyBatch`], while it is being written.
pub struct KeyWriter<'a> {
    bytes: &'a mut Vec<u8>,
    end: usize,
}

impl KeyWriter<'_> {
    /// Appends `text` as it is.
    #[inline(always)]
    pub fn push(&mut self, text: Field<'_>) {
        match text.window::<32>() {
            Some(window) => self.put(window),
            None => self.put(text.bytes()),
        }
        self.end += text.len();
    }

    /// Appends one byte.
    #[inline(always)]
    pub fn push_byte(&mut self, byte: u8) {
        self.put(&[byte]);
        self.end += 1;
    }

    /// Writes after the end, and leaves that where it is.
    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) {
        // A batch is far smaller than 4 GiB. Saying so spares a check for overflow.
        let start = self.end as u32 as usize;
        match self.bytes.get_mut(start..start + bytes.len()) {
            Some(room) => room.copy_from_slice(bytes),
            None => grow_and_put(self.bytes, start, bytes),
        }
    }
}

#[cold]
fn grow_and_put(all: &mut Vec<u8>, start: usize, bytes: &[u8]) {
    all.resize(start + bytes.len() + 4096, 0);
    all[start..][..bytes.len()].copy_from_slice(bytes);
}

impl KeyBatch {
    /// Adds the key that `write` writes.
    #[inline(always)]
    pub fn push_with(&mut self, write: impl FnOnce(&mut KeyWriter<'_>)) {
        let start = self.size;
        let mut key = KeyWriter { bytes: &mut self.bytes, end: start + 8 };
        write(&mut key);
        key.put(&[0; 8]);
        let len = key.end - start - 8;
        key.end = start;
        key.put(&(len as u64).to_le_bytes());
        let head = (len + 15) / 8;
        (self.size, self.longest_head) = (start + 8 * head, self.longest_head.max(head));
        self.starts.push((start / 8) as u32);
    }

    /// Adds a whole key.
    #[inline]
    pub fn push(&mut self, key: &[u8]) {
        self.push_with(|writer| writer.push(key.into()));
    }

    /// Forgets all keys.
    pub fn clear(&mut self) {
        (self.size, self.longest_head) = (0, 0);
        self.starts.clear();
    }

    /// The number of keys.
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    /// Whether there is no key.
    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn longest_head(&self) -> usize {
        self.longest_head
    }

    #[inline(always)]
    pub(crate) fn entry(&self, row: u32) -> Entry<'_> {
        self.entries()(row)
    }

    /// [`entry`](Self::entry) for a loop, which can keep this in registers.
    #[inline(always)]
    pub(crate) fn entries<'a>(&'a self) -> impl Fn(u32) -> Entry<'a> {
        let (words, starts) = (self.bytes.as_chunks().0, &self.starts[..]);
        move |row| Entry::first(&words[starts[row as usize] as usize..])
    }

    /// Gives `hashes` the hash of each key, unless it has them already.
    pub(crate) fn hash_once(&self, hashes: &mut Vec<u64>) {
        if hashes.is_empty() {
            let (hasher, words) = (HASHER.clone(), self.bytes.as_chunks().0);
            hashes.extend(
                self.starts.iter().map(|&at| Entry::first(&words[at as usize..]).hash(&hasher)),
            );
        }
    }
}
