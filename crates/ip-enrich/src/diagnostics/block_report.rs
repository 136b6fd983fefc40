//! What a worker hands back for one block.

use logs::{Place, Records};

use super::tally::{Count, Tally};

/// How many malformed records a run describes.
pub(super) const DESCRIBED: usize = 5;

#[derive(Default)]
pub(crate) struct BlockReport {
    pub(crate) tally: Tally,
    /// The appended records.
    pub(crate) output: Vec<u8>,
    /// For each column that the plan seeks: the records looked at, and whether one of them had it.
    pub(crate) sightings: Vec<(u64, bool)>,
    /// The malformed records' lines in the block.
    rejected: Vec<u32>,
    /// Their bytes, if the job keeps them.
    pub(super) rejects: Vec<u8>,
    /// What is wrong with the first of them, by line.
    pub(super) complaints: Vec<(u32, String)>,
    /// The first line that stops the run, and why.
    pub(super) stop: Option<(u32, String)>,
}

impl BlockReport {
    pub(crate) fn clear(&mut self) {
        let mut output = std::mem::take(&mut self.output);
        output.clear();
        *self = Self { output, ..Self::default() };
    }

    /// Sets a record aside.
    pub(crate) fn reject(
        &mut self,
        place: Place,
        cause: Count,
        complaint: impl FnOnce() -> String,
    ) {
        self.tally[Count::Malformed] += 1;
        self.tally[cause] += 1;
        self.rejected.push(place.line);
        let rank = self.complaints.partition_point(|(line, _)| *line < place.line);
        if rank < DESCRIBED {
            self.complaints.insert(rank, (place.line, complaint()));
            self.complaints.truncate(DESCRIBED);
        }
    }

    /// Stops the run at a record that can be neither used nor set aside.
    pub(crate) fn stop(&mut self, place: Place, why: String) {
        if self.stop.as_ref().is_none_or(|(line, _)| place.line < *line) {
            self.stop = Some((place.line, why));
        }
    }

    /// Copies the malformed records as they were before any decoding, or else forgets them.
    pub(crate) fn finish(&mut self, records: Records<'_>, keeps_rejects: bool) {
        let mut rejected = std::mem::take(&mut self.rejected);
        if keeps_rejects {
            rejected.sort_unstable();
            records.copy_lines(&rejected, &mut self.rejects);
        }
    }
}
