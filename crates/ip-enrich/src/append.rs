//! Writes records, each followed by its parts.

use cli::{Exit, Failure};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use fields::Field;
use logs::{Log, Shape};
use query::{Named, Part};

use crate::columns::{Block, Columns};
use crate::diagnostics::{BlockReport, Count};
use crate::plan::Segment;
use crate::region_texts::RegionTexts;

/// How a cell is written.
#[derive(Clone)]
enum Style {
    Tabs,
    /// Tabs, and `\N` for an empty part.
    Hive,
    Csv(Box<csv_core::Writer>),
    /// For each part: its member's name with the punctuation around it, and the same for a record
    /// that has that name already.
    Json(Vec<[String; 2]>),
}

/// One thread's writer of one log's records.
#[derive(Clone)]
pub(crate) struct Appender {
    style: Style,
    /// The byte between the cells of a plain line; LF, which no line holds, if it is one cell.
    input_delimiter: u8,
    output_delimiter: u8,
    /// For each segment.
    region_texts: Vec<RegionTexts>,
}

impl Appender {
    /// With a `delimiter`, cells are quoted as in CSV.
    pub(crate) fn new(
        log: &Log,
        parts: &[Named<Part>],
        delimiter: Option<u8>,
    ) -> Result<Self, Failure> {
        let member = |name: String| format!(",{}:", serde_json::Value::from(name));
        let members = |name: String| [name.clone(), format!("ip_{name}")].map(member);
        let style = match (log.shape(), delimiter) {
            (Shape::Json, None) => {
                Style::Json(parts.iter().map(Named::member_name).map(members).collect())
            }
            (Shape::Json, Some(_)) => {
                let message =
                    "a JSON line gets the parts as members, so --output-delimiter does not apply";
                return Err(Failure::new(Exit::Usage, message));
            }
            (_, Some(delimiter)) => {
                Style::Csv(csv_core::WriterBuilder::new().delimiter(delimiter).build().into())
            }
            (Shape::Hive, None) => Style::Hive,
            (_, None) => Style::Tabs,
        };
        let input_delimiter = match log.shape() {
            Shape::Cells { delimiter: Some(delimiter) } => delimiter,
            Shape::Hive => b'\t',
            _ => b'\n',
        };
        Ok(Self {
            style,
            input_delimiter,
            output_delimiter: delimiter.unwrap_or(b'\t'),
            region_texts: vec![RegionTexts::default(); parts.len()],
        })
    }

    /// The row that names the columns. JSON lines name their own.
    pub(crate) fn header(&self, log: &Log, parts: &[Named<Part>]) -> Vec<u8> {
        let mut row = Vec::new();
        if !matches!(self.style, Style::Json(_)) {
            for name in log.header().iter().chain(parts.iter().map(|part| &part.name)) {
                self.style.push(name.as_bytes(), &mut row);
                row.push(self.output_delimiter);
            }
            row.pop();
            row.push(b'\n');
        }
        row
    }

    pub(crate) fn write(
        &mut self,
        block: Block<'_>,
        columns: &Columns<'_>,
        report: &mut BlockReport,
    ) {
        // Growing by doubling would take twice the memory for a line of many megabytes.
        report.output.reserve_exact(block.records.text().len() + (64 << 10));
        dispatch!(Level::new(), simd => self.write_rows(simd, block, columns, report));
    }

    #[inline(always)]
    fn write_rows<S: Simd>(
        &mut self,
        simd: S,
        block: Block<'_>,
        columns: &Columns<'_>,
        report: &mut BlockReport,
    ) {
        let (records, BlockReport { output: out, tally, .. }) = (block.records, report);
        let checks_text =
            block.plan.checks_text && simdutf8::basic::from_utf8(records.text()).is_err();
        let mut irregular = records.irregular().peekable();
        for &row in columns.rows() {
            let line = Field::at(records.text(), records.places()[row as usize].range());
            tally[Count::NotUtf8] +=
                u64::from(checks_text && simdutf8::basic::from_utf8(line.bytes()).is_err());
            while irregular.next_if(|(record, _)| *record < row as usize).is_some() {}
            if let Style::Json(_) = self.style {
                let object = line.bytes().trim_ascii_end();
                out.extend_from_slice(&object[..object.len() - 1]);
            } else if let Some((_, cells)) =
                irregular.next_if(|(record, _)| *record == row as usize)
            {
                self.push_cells(simd, line, cells, out);
            } else if !self.copy_plain(simd, line, self.input_delimiter, out) {
                let cells = line.bytes().split(|&byte| byte == self.input_delimiter);
                self.push_cells(simd, line, cells.map(Field::from), out);
            }
            self.push_parts(row, block, columns, out);
        }
    }

    /// Ends the line of `row`.
    #[inline(always)]
    fn push_parts(&mut self, row: u32, block: Block<'_>, columns: &Columns<'_>, out: &mut Vec<u8>) {
        let push_part = |out: &mut Vec<u8>, _, part: &[u8]| {
            if !matches!(self.style, Style::Json(_)) {
                out.push(self.output_delimiter);
            }
            let is_null = part.is_empty() && matches!(self.style, Style::Hive);
            self.style.push(if is_null { b"\\N" } else { part }, out);
        };
        for (position, segment) in block.plan.segments.iter().enumerate() {
            if let Style::Json(members) = &self.style {
                // A second member of one name would hide the first from most parsers.
                let is_taken =
                    block.records.has_member(row as usize, block.plan.namesakes[position]);
                let is_first = out.trim_ascii_end().ends_with(b"{");
                out.extend_from_slice(
                    &members[position][usize::from(is_taken)].as_bytes()[usize::from(is_first)..],
                );
            }
            match segment {
                Segment::Regions(parts) => self.region_texts[position]
                    .get(columns.regions()[row as usize], parts, columns.locator(), push_part)
                    .append_to(out),
                Segment::Text(column) => {
                    push_part(out, 0, columns.texts(*column, block).get(row).bytes())
                }
            }
        }
        if let Style::Json(_) = self.style {
            out.push(b'}');
        }
        out.push(b'\n');
    }

    /// Copies `text` with the output's delimiter for `delimiter`, unless it would need escaping.
    #[inline(always)]
    fn copy_plain<S: Simd>(
        &self,
        simd: S,
        text: Field<'_>,
        delimiter: u8,
        out: &mut Vec<u8>,
    ) -> bool {
        let start = out.len();
        let quote = if let Style::Csv(_) = self.style { b'"' } else { b'\n' };
        let mut special = 0;
        for window in text.windows::<64>() {
            let bytes = u8x64::load_array(simd, window.bytes);
            let is_delimiter = bytes.simd_eq(delimiter);
            special |= ((bytes.simd_eq(self.output_delimiter) | bytes.simd_eq(quote))
                & !is_delimiter)
                .to_bitmask()
                & window.inside;
            out.extend_from_slice(
                &is_delimiter.select(u8x64::splat(simd, self.output_delimiter), bytes).to_array(),
            );
        }
        out.truncate(if special == 0 { start + text.len() } else { start });
        special == 0
    }

    #[inline(always)]
    fn push_cells<'a, S: Simd>(
        &self,
        simd: S,
        line: Field<'_>,
        cells: impl Iterator<Item = Field<'a>>,
        out: &mut Vec<u8>,
    ) {
        let needs_no_escapes =
            self.output_delimiter == b'\t' && memchr::memchr(b'\t', line.bytes()).is_none();
        for cell in cells {
            if needs_no_escapes {
                cell.append_to(out);
            } else if !self.copy_plain(simd, cell, b'\n', out) {
                self.style.push(cell.bytes(), out);
            }
            out.push(self.output_delimiter);
        }
        out.pop();
    }
}

impl Style {
    fn push(&self, cell: &[u8], out: &mut Vec<u8>) {
        match self {
            Self::Tabs | Self::Hive => {
                for piece in cell.split(|&byte| byte == b'\t') {
                    out.extend_from_slice(piece);
                    out.extend_from_slice(b"\\t");
                }
                out.truncate(out.len() - 2);
            }
            Self::Csv(writer) if writer.should_quote(cell) => {
                let start = out.len() + 1;
                out.resize(start + 2 * cell.len() + 1, b'"');
                let (.., written) = csv_core::quote(cell, &mut out[start..], b'"', b'\\', true);
                out.truncate(start + written + 1);
            }
            Self::Csv(_) => out.extend_from_slice(cell),
            Self::Json(_) => serde_json::to_writer(out, &String::from_utf8_lossy(cell))
                .expect("writing to memory succeeds"),
        }
    }
}
