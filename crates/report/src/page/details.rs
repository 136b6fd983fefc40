//! The sortable table.

use super::label::{Label, WIDEST_LABEL, WIDEST_UNBROKEN};
use crate::cells::{Cells, Figure};
use crate::error::Error;
use crate::figures::{count, fraction};
use crate::heading::heading;
use crate::plan::Plan;
use crate::ranking::Ranking;
use crate::row::{Row, Selection, Subject};
use crate::text::width;

/// Keeps the page small and quick, whatever the number of keys.
const MOST_ROWS: usize = 1000;

/// What a cell takes besides its text, in digits' widths: padding, and wider letters.
const CELL_MARGIN: usize = 3;

pub struct Details {
    pub headings: Vec<String>,
    /// This many columns hold labels, and the others figures.
    pub part_count: usize,
    pub body: Vec<Line>,
    /// The keys that no row covers, then the total. Sorting leaves them in place.
    pub footer: Vec<Line>,
    /// Says which rows are here, if not all are.
    pub left_out: Option<String>,
}

pub struct Line {
    pub labels: Vec<Label>,
    pub figures: Vec<Number>,
    /// Whether it stands for the rest of a group.
    pub is_others: bool,
}

pub struct Number {
    pub text: String,
    /// What the browser sorts by. Empty where there is no number.
    pub exact: String,
}

impl Details {
    pub fn selection(plan: &Plan) -> Selection {
        Selection { most_rows: Some(MOST_ROWS), ..plan.selection.clone() }
    }

    pub fn of(ranking: &Ranking, plan: &Plan, total: &Row) -> Result<Self, Error> {
        let cells = Cells::new(plan, total, WIDEST_LABEL);
        let (mut body, mut footer, mut keys_shown) = (Vec::new(), Vec::new(), 0);
        ranking.for_each(|row| {
            keys_shown += u64::from(matches!(row.subject, Subject::Key(_)));
            let section = if row.subject == Subject::Rest { &mut footer } else { &mut body };
            section.push(Line::of(row, &cells, plan));
            Ok(())
        })?;
        let has_all_groups = footer.is_empty();
        footer.push(Line::of(total, &cells, plan));
        let left_out =
            (keys_shown < total.keys).then(|| caveat(plan, keys_shown, total, has_all_groups));
        Ok(Self {
            headings: cells.headings(),
            part_count: plan.parts.len(),
            body,
            footer,
            left_out,
        })
    }

    /// The width, in digits, below which the columns do not fit side by side.
    pub fn least_width(&self) -> usize {
        (0..self.headings.len()).map(|column| self.width(column) + CELL_MARGIN).sum()
    }

    /// The width, in digits, that holds any figure or its heading.
    pub fn figure_width(&self) -> usize {
        let widths = (self.part_count..self.headings.len()).map(|column| self.width(column));
        widths.max().unwrap_or(0) + 2
    }

    /// The widest text of a column that is not broken between lines.
    fn width(&self, column: usize) -> usize {
        let cell = |line: &Line| match column.checked_sub(self.part_count) {
            None => width(&line.labels[column].text).min(WIDEST_UNBROKEN),
            Some(figure) => line.figures[figure].text.len(),
        };
        let words = self.headings[column].split(' ').map(width);
        self.body.iter().chain(&self.footer).map(cell).chain(words).max().unwrap_or(0)
    }
}

impl Line {
    fn of(row: &Row, cells: &Cells, plan: &Plan) -> Self {
        let (mut labels, mut figures) = (Vec::new(), Vec::new());
        cells.labels(row, |text| {
            labels.push(Label::of(text, &plan.parts[labels.len()], plan.language))
        });
        cells.figures(row, &mut Vec::new(), |text, figure| {
            let exact = match figure {
                Figure::Amount(amount) => amount,
                Figure::Share { part, whole } => fraction(part, whole),
            };
            let exact = exact.map(|number| number.to_string()).unwrap_or_default();
            figures.push(Number { text: String::from_utf8_lossy(text).into(), exact });
        });
        Self { labels, figures, is_others: matches!(row.subject, Subject::RestOfGroup(_)) }
    }
}

/// Without this, the rows sorted by another column would pass for that column's largest.
fn caveat(plan: &Plan, keys_shown: u64, total: &Row, has_all_groups: bool) -> String {
    let (language, shown, all) = (plan.language, count(keys_shown), count(total.keys));
    let measure = heading(&plan.measure().name, language);
    let (scope, scope_zh) = match (plan.selection.per.is_empty(), has_all_groups) {
        (true, _) => ("", ""),
        (false, true) => (" in each group", "各组中"),
        (false, false) => (" in each of the largest groups", "最大的各组中"),
    };
    language.pick(
        format!(
            "Only {shown} of {all} rows are here: the largest by {measure}{scope}. Sorting reorders \
             only these, so the largest by another column may be missing."
        ),
        format!(
            "共 {all} 行，此处仅列出{scope_zh}{measure}最大的 {shown} 行。\
             排序只在这些行之间进行，其他列最大的行可能不在其中。"
        ),
    )
}
