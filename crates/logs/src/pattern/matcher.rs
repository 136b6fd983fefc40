//! Fits any line to a template.
//!
//! A variable ends where the text that follows it first fits. Nothing is tried twice, so a line
//! takes time in proportion to its length.

use std::ops::Range;

use fields::{Field, Span, excerpt};
use lines::Line;
use memchr::{memchr_iter, memchr2};

use crate::cut::gbk;
use crate::cut::words::{closes_word, is_blank};
use crate::misfit::Misfit;
use crate::pattern::escape::Escape;
use crate::pattern::template::{Slot, Template};
use crate::pattern::variable::Holds;

/// What a space in a format stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spacing {
    /// A run of blanks, as where fields are padded.
    Runs,
    /// One space, so that two in a row have an empty variable between them.
    Single,
}

impl Template {
    /// Whether an unset variable is written as nothing, rather than as `-`.
    pub(super) fn has_empty_values(&self) -> bool {
        matches!(self.escape, Escape::Json | Escape::None)
    }

    /// Whether a tab may stand for a space.
    pub(super) fn tabs_are_blanks(&self) -> bool {
        self.texts().all(|text| !text.contains(&b'\t'))
    }

    /// Whether a variable that can hold Chinese may end at this byte.
    pub(super) fn cuts_at(&self, byte: u8) -> bool {
        let is_ascii = |holds| matches!(holds, Holds::Stamp | Holds::Status | Holds::Count);
        self.slots.iter().any(|slot| slot.after.first() == Some(&byte) && !is_ascii(slot.holds))
    }

    /// Puts a span for each variable of `line` in `spans`, and gives where the last one's text ends.
    /// Of a line that does not fit, `spans` has those that could be told.
    pub(super) fn fit(
        &self,
        text: &[u8],
        line: Range<usize>,
        may_be_gbk: bool,
        spans: &mut Vec<Span>,
    ) -> Result<usize, Misfit> {
        spans.clear();
        let is_gbk =
            may_be_gbk && gbk::hides_delimiters(&text[line.clone()], |it| self.cuts_at(it))?;
        let [first, second] = match self.has_empty_values() {
            true => [Spacing::Single, Spacing::Runs],
            false => [Spacing::Runs, Spacing::Single],
        };
        let tabs_are_blanks = self.tabs_are_blanks();
        let walk = |spacing| Walk {
            template: self,
            text: &text[..line.end],
            spacing,
            tabs_are_blanks,
            is_gbk,
        };
        walk(first).all(line.start, spans).or_else(|misfit| {
            let mut others = Vec::new();
            let end = walk(second).all(line.start, &mut others).map_err(|_| misfit)?;
            *spans = others;
            Ok(end)
        })
    }
}

struct Walk<'a> {
    template: &'a Template,
    /// The block, up to the end of the line.
    text: &'a [u8],
    spacing: Spacing,
    tabs_are_blanks: bool,
    is_gbk: bool,
}

impl Walk<'_> {
    fn all(&self, start: usize, spans: &mut Vec<Span>) -> Result<usize, Misfit> {
        let Template { before, slots, has_more, .. } = self.template;
        let start = if self.spacing == Spacing::Runs { self.after_blanks(start) } else { start };
        let mut reached = self.after_text(before, start, slots.first()).ok_or((&slots[0], start));
        for (number, slot) in slots.iter().enumerate() {
            let Ok(at) = reached else { break };
            let found = self.variable(slot, at, slots.get(number + 1)).ok_or((slot, at));
            spans.extend(found.map(|(end, _)| Span::from(at..end)));
            reached = found.map(|(_, next)| next);
        }
        // A wrong value is where the line began to differ, even if it was followed further.
        for (slot, span) in slots.iter().zip(&*spans) {
            let value = Field::at(self.text, span.range()).trim();
            if slot.holds.is_checked() && !slot.holds.is_met(value) {
                let expected =
                    if slot.holds == Holds::Status { "a status" } else { "a number of bytes" };
                let (field, value) = (format!("${}", slot.name), excerpt(value.bytes()));
                return Err(match reached {
                    Ok(_) => Misfit::Field { field, value, expected },
                    Err(_) => Misfit::Stopped { variable: field, rest: value },
                });
            }
        }
        let stopped = |(slot, at): (&Slot, usize)| Misfit::Stopped {
            variable: format!("${}", slot.name),
            rest: if at == self.text.len() { "nothing".into() } else { excerpt(&self.text[at..]) },
        };
        let end = reached.map_err(stopped)?;
        if !has_more && self.after_blanks(end) < self.text.len() {
            let (variable, rest) = (&slots[slots.len() - 1].name, excerpt(&self.text[end..]));
            return Err(Misfit::GoesOn { variable: format!("${variable}"), rest });
        }
        Ok(end)
    }

    /// Where the variable that begins at `start` ends, and where the text after it does.
    fn variable(&self, slot: &Slot, start: usize, next: Option<&Slot>) -> Option<(usize, usize)> {
        let text = self.text;
        let Some(&stop) = slot.after.first() else {
            let blank = (start..text.len()).find(|&at| self.template.has_more && self.is_blank(at));
            return Some((blank.unwrap_or(text.len()), blank.unwrap_or(text.len())));
        };
        let other_stop = if stop == b' ' && self.tabs_are_blanks { b'\t' } else { stop };
        let has_escapes = self.template.escape != Escape::None;
        let mut from = start;
        loop {
            let end = from + memchr2(stop, other_stop, &text[from..])?;
            let so_far = &text[start..end];
            from = end + 1;
            if slot.holds.may_hold(stop) && slot.holds.goes_on(so_far, &text[end..])
                || stop == b'"' && has_escapes && gbk::is_escaped(so_far)
                || self.is_gbk && gbk::can_be_trail(stop) && gbk::ends_in_lead_byte(so_far)
            {
                continue;
            }
            let may_end_line = |&at: &usize| match next {
                Some(_) => true,
                None if has_escapes => at == text.len() || self.is_blank(at),
                None => self.after_blanks(at) == text.len(),
            };
            if let Some(after) = self.after_text(&slot.after, end, next).filter(may_end_line) {
                return Some((end, after));
            }
            // To look further would be to swallow a field that the format does not have.
            let is_closed = stop == b'"'
                && has_escapes
                && slot.after.get(1).is_some_and(|it| text.get(from) == Some(it));
            if is_closed || stop == b' ' && slot.holds.ends_at_blank() {
                return None;
            } else if stop == b' ' && self.spacing == Spacing::Runs {
                from = self.after_blanks(from);
            }
        }
    }

    /// Where `fixed` ends, if it stands at `at`. The variable of `next` follows it.
    fn after_text(&self, fixed: &[u8], mut at: usize, next: Option<&Slot>) -> Option<usize> {
        let mut run_start = at;
        for (number, &byte) in fixed.iter().enumerate() {
            if byte != b' ' || self.spacing == Spacing::Single {
                at += (self.text.get(at) == Some(&byte)).then_some(1)?;
            } else if number == 0 || fixed[number - 1] != b' ' {
                run_start = at;
                at = Some(self.after_blanks(at)).filter(|&end| end > at)?;
            }
        }
        // In `-  [time]`, the run's last blank follows an empty variable.
        let own_spaces = fixed.iter().rev().take_while(|&&byte| byte == b' ').count();
        let gives_one_back = self.spacing == Spacing::Runs
            && own_spaces > 0
            && at - run_start > own_spaces
            && next.is_some_and(|next| {
                next.shows_when_empty() && self.after_text(&next.after, at - 1, None).is_some()
            });
        Some(at - usize::from(gives_one_back))
    }

    fn is_blank(&self, at: usize) -> bool {
        self.text.get(at).is_some_and(|&it| it == b' ' || it == b'\t' && self.tabs_are_blanks)
    }

    fn after_blanks(&self, at: usize) -> usize {
        (at..).find(|&at| !self.is_blank(at)).unwrap_or(at)
    }
}

impl Slot {
    /// Whether the text after the variable is a space and more, as in ` [`. Where that follows
    /// other spaces, they are not padding: the variable is empty.
    pub(super) fn shows_when_empty(&self) -> bool {
        matches!(self.after[..], [b' ', b'!'..=0xff, ..])
    }
}

/// Adds the words of `line` from `at` on until there are `needed` spans. Quotes and brackets keep a
/// word together.
pub(super) fn add_words(
    text: &[u8],
    line: &Line<'_>,
    mut at: usize,
    needed: usize,
    spans: &mut Vec<Span>,
) {
    let text = &text[..line.end];
    let ends_word = |at: usize| text.get(at).is_none_or(|&byte| is_blank(byte));
    while spans.len() < needed
        && let Some(start) = (at..line.end).find(|&at| !is_blank(text[at]))
    {
        let (first, close) = match text[start] {
            b'"' => {
                let mut quotes = memchr_iter(b'"', &text[start + 1..]).map(|at| start + 1 + at);
                (start + 1, quotes.find(|&quote| closes_word(text, start, quote)))
            }
            b'[' => {
                (start + 1, (start..line.end).find(|&at| text[at] == b']' && ends_word(at + 1)))
            }
            _ => (start, (start..line.end).find(|&at| ends_word(at))),
        };
        // A line that was cut off ends its last word.
        let end = close.unwrap_or(line.end);
        spans.push((first..end).into());
        at = end + 1;
    }
}
