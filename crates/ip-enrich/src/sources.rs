//! Where the logs come from: files and standard input, or the pieces that Hadoop's adapter sends.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use cli::{Exit, Failure};
use hadoop::{Piece, Pieces};
use lines::{Input, ReadOptions};
use logs::{Description, Start};

use crate::diagnostics::Findings;
use crate::inputs::Inputs;
use crate::worker::Worker;

/// Reads every log, and gives what was found in each.
pub(crate) fn read_all<'a>(
    inputs: &Inputs<'a>,
    paths: &[PathBuf],
    workers: &mut [Worker<'a>],
) -> Result<Vec<Findings>, Failure> {
    let usual = inputs.job.read_options;
    let largest_window = usual.largest_window.max(inputs.budget.memory / 2);
    let lead = if inputs.job.only_sums() { ReadOptions::LONG_LEAD } else { usual.lead };
    let options = ReadOptions { largest_window, lead, ..usual };
    match inputs.job.adapter() {
        Some(_) => read_pieces(inputs, options, workers),
        None => read_files(inputs, paths, options, workers),
    }
}

fn read_files<'a>(
    inputs: &Inputs<'a>,
    paths: &[PathBuf],
    options: ReadOptions,
    workers: &mut [Worker<'a>],
) -> Result<Vec<Findings>, Failure> {
    let (job, all) = (inputs.job, Mutex::new(Vec::new()));
    let split_of = job.task.as_ref().and_then(|task| task.input_file.as_ref());
    let read = |path: &Path, team: &mut [Worker<'a>]| {
        let input = Input::open(path, options, &inputs.console.progress)?;
        let name =
            split_of.map_or_else(|| input.name().into(), |file| format!("this split of {file}"));
        let findings = inputs.read(input, name, &job.description, team)?;
        all.lock().expect("no worker panicked").extend(findings);
        Ok::<_, Failure>(())
    };
    // Sums have no order. All else comes out in that of the input.
    if job.only_sums() {
        lines::for_each_file(paths, workers, read)?;
    } else {
        paths.iter().try_for_each(|path| read(path, workers))?;
    }
    Ok(all.into_inner().expect("no worker panicked"))
}

fn read_pieces<'a>(
    inputs: &Inputs<'a>,
    options: ReadOptions,
    workers: &mut [Worker<'a>],
) -> Result<Vec<Findings>, Failure> {
    let failure = |error| Failure::new(Exit::Io, format_args!("cannot read {error}"));
    let mut all = Vec::new();
    for piece in Pieces::new(lines::stdin().map_err(failure)?) {
        let Piece { file, start, reaches_end, head, body } = piece.map_err(failure)?;
        let name = if start == 0 { file.clone() } else { format!("{file} (from byte {start})") };
        let description = Description {
            start: head.map_or(Start::OfFile, |head| Start::MidFile { head: Some(head) }),
            ends_mid_file: !reaches_end,
            shares_head: true,
            is_live: false,
            ..inputs.job.description.clone()
        };
        let input = Input::from_reader(name.clone(), Box::new(body), options)?;
        let findings = inputs.read(input, name, &description, workers)?;
        // Lines are counted from the piece's beginning, but it is the file that is judged.
        all.extend(findings.map(|findings| Findings { file, ..findings }));
    }
    Ok(all)
}
