//! Delimiters, quotes and blanks.

use logs::{Delimiter, Error, Layout, Obstacle};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{Found, described, read, seeded};

fn is_escaped(before: &str) -> bool {
    (before.len() - before.trim_end_matches('\\').len()) % 2 == 1
}

/// The text of the quoted field that `rest` begins with, and what follows its padding.
fn quoted<'a>(rest: &'a str, delimiter: &str) -> Option<(String, &'a str)> {
    let unpadded =
        |text: &'a str| if delimiter == " " { text } else { text.trim_start_matches(' ') };
    let inside = unpadded(rest).strip_prefix('"')?;
    let mut from = 0;
    loop {
        let quote = from + inside[from..].find('"')?;
        let after = unpadded(&inside[quote + 1..]);
        from = quote + 1;
        if inside[from..].starts_with('"') {
            from += 1;
        } else if after.is_empty() || after.starts_with(delimiter) {
            return Some((inside[..quote].replace("\"\"", "\""), after));
        } else if !is_escaped(&inside[..quote]) {
            return None;
        }
    }
}

fn cells(mut rest: &str, delimiter: &str) -> Vec<String> {
    let mut cells = Vec::new();
    loop {
        let (bare, after) = rest.split_at(rest.find(delimiter).unwrap_or(rest.len()));
        let (cell, after) =
            quoted(rest, delimiter).filter(|_| delimiter != "\x01").unwrap_or((bare.into(), after));
        cells.push(cell);
        let Some(next) = after.strip_prefix(delimiter) else { return cells };
        rest = next;
    }
}

fn words(mut rest: &str) -> Vec<String> {
    const BLANKS: [char; 2] = [' ', '\t'];
    let mut words = Vec::new();
    loop {
        rest = rest.trim_start_matches(BLANKS);
        let closes = |&at: &usize| {
            (rest[at + 1..].starts_with(BLANKS) || at + 1 == rest.len()) && !is_escaped(&rest[..at])
        };
        let close = rest.match_indices('"').map(|(at, _)| at).skip(1).find(closes);
        let (word, end) = match (close, rest.find(BLANKS).unwrap_or(rest.len())) {
            (_, 0) => return words,
            (Some(close), _) if rest.starts_with('"') => (&rest[1..close], close + 1),
            (_, end) => (&rest[..end], end),
        };
        words.push(word.into());
        rest = &rest[end..];
    }
}

/// What a job on fields 1, 2 and -1 should find in rows with these cells.
fn expected(rows: impl Iterator<Item = Vec<String>>) -> Found {
    let mut found = Found::default();
    for (number, cells) in (1..).zip(rows) {
        match &cells[..] {
            _ if cells.iter().all(|cell| cell.trim().is_empty()) => {}
            [first, second, ..] => found
                .records
                .push([first, second, &cells[cells.len() - 1]].map(String::clone).into()),
            _ => found.misfits.push(number),
        }
    }
    found
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn hostile_lines_are_cut_as_a_plain_splitter_cuts_them(
        lines in vec(r#"(,|,|"[a,]{0,3}",|"a{60,70}"|"(a{0,30}""){1,3}",|a{1,40}|[1中" \\|^]){0,8}"#, 0..12),
        delimiter in select(vec![",", "||", "^A", " ", "\x01"]),
        end in select(vec!["\n", "\r\n"]),
    ) {
        // Nothing below a record is taken for the header.
        let lines = ["1.0.0.1,1".to_owned()].into_iter().chain(lines);
        let mut lines: Vec<_> = lines.map(|line| line.replace(',', delimiter)).collect();
        let description = described(Layout::delimited(Delimiter::Exactly(delimiter.into())));
        let found = loop {
            match read(&lines.join(end), &description, &["1", "2", "-1"]) {
                Err(Error::At { line, obstacle: Obstacle::CellOfSeveralLines { last_line }, .. }) => {
                    let closing = format!("\"{}", lines.remove(last_line as usize - 1));
                    prop_assert!(quoted(&closing, delimiter).is_some() && lines[line as usize - 1].contains('"'));
                }
                outcome => break outcome.unwrap(),
            }
        };
        prop_assert_eq!(found, expected(lines.iter().map(|line| cells(line, delimiter))));
    }

    #[test]
    fn what_the_csv_crate_writes_is_read_back(
        rows in vec(vec(r#"[a中,"\\ ]{0,5}"#, 2..5), 0..12),
        style in select(vec![csv::QuoteStyle::Always, csv::QuoteStyle::Necessary]),
    ) {
        let rows = [vec![vec!["1.0.0.1".to_owned(); 2]], rows].concat();
        let mut writer = csv::WriterBuilder::new().flexible(true).quote_style(style).from_writer(Vec::new());
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let description = described(Layout::delimited(Delimiter::Exactly(",".into())));
        prop_assert_eq!(read(&text, &description, &["1", "2", "-1"]).unwrap(), expected(rows.into_iter()));
    }

    #[test]
    fn words_are_cut_as_a_plain_splitter_cuts_them(lines in vec(r#"(a{1,40} |[a中" \t\\]|"a a" ){0,8}"#, 0..12)) {
        let lines = [vec!["1.0.0.1 1".to_owned()], lines].concat();
        let found = read(&lines.join("\n"), &described(Layout::delimited(Delimiter::Blanks)), &["1", "2", "-1"]);
        prop_assert_eq!(found.unwrap(), expected(lines.iter().map(|line| words(line))));
    }
}
