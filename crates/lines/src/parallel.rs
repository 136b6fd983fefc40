//! Works on blocks in any order, and collects the results in input order.

use std::sync::Arc;
use std::{mem, thread};

use crossbeam_channel::{bounded, unbounded};

use crate::blocks::{Block, Buffer};
use crate::queue::Queue;
use crate::{Error, Input, Sections};

/// A block that has been read, with the buffer that holds it.
struct Loaded {
    block: Block,
    buffer: Buffer,
    heading: Option<Arc<[u8]>>,
}

/// Gives each block of `input` to one of `workers`, each on a thread of its own.
///
/// `work` fills a report, which may hold an earlier block's results, and returns the block's number
/// of lines. `collect` gets the reports in input order, each with the number of its first line. The
/// error is thus the first in the input, whichever thread came upon it.
pub fn for_each_block<W: Send, R: Default + Send, E: From<Error> + Send>(
    input: Input,
    workers: &mut [W],
    work: impl Fn(&mut W, &[u8], &mut R) -> Result<usize, E> + Sync,
    collect: impl FnMut(&mut R, u64) -> Result<(), E> + Send,
) -> Result<(), E> {
    let work = |worker: &mut W, _: &[u8], block: &[u8], report: &mut R| work(worker, block, report);
    for_each_block_under(None, input, workers, work, collect)
}

/// Like [`for_each_block`], but before each block `work` gets the heading in force at its start.
/// Without `sections` that is empty.
pub fn for_each_block_under<W: Send, R: Default + Send, E: From<Error> + Send>(
    sections: Option<Sections<'_>>,
    mut input: Input,
    workers: &mut [W],
    work: impl Fn(&mut W, &[u8], &[u8], &mut R) -> Result<usize, E> + Sync,
    mut collect: impl FnMut(&mut R, u64) -> Result<(), E> + Send,
) -> Result<(), E> {
    input.unpack_on(workers.len());
    let (first, others) = workers.split_first_mut().expect("there is a worker");
    let heading_before = |turn, block: &[u8]| Some(sections.as_ref()?.heading_before(turn, block));
    let mut report = R::default();
    let lines_ahead = {
        let ahead = mem::take(&mut input.ahead);
        work(first, &heading_before(0, &ahead).unwrap_or_default(), &ahead, &mut report)?
    };
    collect(&mut report, 1)?;

    let window = input.options.lead * (others.len() as u64 + 1);
    let queue = Queue::new(collect, input.blocks_ahead, lines_ahead as u64 + 1, window);
    let read = |mut buffer| {
        let block = input.blocks.next(&mut buffer, &input.options)?;
        let text = block.1.as_ref().map_or(&[][..], |range| &buffer[range.clone()]);
        let heading = heading_before(block.0 - input.blocks_ahead + 1, text);
        Some(Loaded { block, buffer, heading })
    };
    // Gives the buffer back, unless the run is to stop.
    let finish = |worker: &mut W, report: &mut R, loaded: Loaded| {
        let Loaded { block: (number, range), buffer, heading } = loaded;
        let heading = heading.as_deref().unwrap_or_default();
        let outcome = range.map(|range| work(worker, heading, &buffer[range], report));
        queue.hand_in(number, outcome, report, &input).then_some(buffer)
    };
    // A small input is over before a thread would have started.
    let Some(mut loaded) = read(Buffer::default()) else { return queue.finish() };

    // A decoder that moves between cores runs at half its speed, so one thread keeps it.
    let has_one_reader = input.is_compressed();
    let (offer, offered) = bounded::<Loaded>(2 * others.len());
    let (give_back, spares) = unbounded();
    thread::scope(|scope| {
        let mut helpers = 0;
        for worker in others {
            let help = || {
                let mut report = R::default();
                let mut next = |loaded| finish(worker, &mut report, loaded);
                if has_one_reader {
                    offered.iter().map_while(next).for_each(|spare| drop(give_back.send(spare)));
                } else {
                    let mut buffer = Some(Buffer::default());
                    while let Some(loaded) = buffer.and_then(read) {
                        buffer = next(loaded);
                    }
                }
            };
            // Where the system grants fewer threads, those that run take all the blocks.
            helpers += usize::from(thread::Builder::new().spawn_scoped(scope, help).is_ok());
        }
        loop {
            let kept = match has_one_reader && helpers > 0 {
                true => offer.try_send(loaded).err().map(|refused| refused.into_inner()),
                false => Some(loaded),
            };
            let spare = match kept {
                Some(loaded) => finish(first, &mut report, loaded),
                None => Some(spares.try_recv().unwrap_or_default()),
            };
            let Some(next) = spare.and_then(read) else { break };
            loaded = next;
        }
        drop(offer);
    });
    queue.finish()
}
