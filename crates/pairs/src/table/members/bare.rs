//! Members without their sets, at the start of some memory.

use std::ops::Range;

use memmap2::MmapMut;

#[derive(Default)]
pub(crate) struct Bare {
    pub(super) memory: Option<MmapMut>,
    pub(super) len: usize,
}

impl Bare {
    pub(crate) fn all(&self) -> &[u64] {
        self.memory.as_deref().map_or(&[], |memory| &bytemuck::cast_slice(memory)[..self.len])
    }

    /// Gives where `members` now are. There must be room for them.
    pub(super) fn append(&mut self, members: impl ExactSizeIterator<Item = u64>) -> Range<usize> {
        let start = self.len;
        self.len += members.len();
        let all: &mut [u64] = self.memory.as_deref_mut().map_or(&mut [], bytemuck::cast_slice_mut);
        all[start..self.len].iter_mut().zip(members).for_each(|(place, member)| *place = member);
        start..self.len
    }
}
