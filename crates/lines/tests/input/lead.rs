//! While one worker is held up, the others go as far ahead as they may, and no further.

use std::io::Cursor;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use lines::{Error, Input, ReadOptions, for_each_block};

#[test]
fn a_worker_runs_ahead_by_the_lead() {
    for lead in [4, 100] {
        // Each line fills a block.
        let text = String::from_iter((0..1000).map(|number| format!("{number:063}\n")));
        let options = ReadOptions { block_size: 64, lead, ..Default::default() };
        let input = Input::from_reader("text", Box::new(Cursor::new(text)), options).unwrap();
        let (furthest, start) = (AtomicU64::new(0), Instant::now());
        let work = |_: &mut (), block: &[u8], _: &mut ()| {
            let Ok(number) = str::from_utf8(block).unwrap().trim().parse() else { return Ok(0) };
            furthest.fetch_max(number, SeqCst);
            if number == 10 {
                while furthest.load(SeqCst) < 10 + 2 * lead {
                    assert!(start.elapsed().as_secs() < 60, "the other worker waits too early");
                    thread::yield_now();
                }
                thread::sleep(Duration::from_millis(20));
                assert_eq!(furthest.load(SeqCst), 10 + 2 * lead);
            }
            Ok::<_, Error>(1)
        };
        for_each_block(input, &mut [(); 2], work, |_, _| Ok(())).unwrap();
        assert_eq!(furthest.into_inner(), 999);
    }
}
