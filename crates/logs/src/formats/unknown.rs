//! A log that fits no layout. It is read all the same, so that its lines are counted and kept.

use std::sync::Arc;

use lines::Index;

use crate::block::Block;
use crate::error::FieldError;
use crate::format::{Facts, Format, Order, Row, Splitter};
use crate::found::Found;
use crate::heading::Heading;
use crate::misfit::Misfit;

pub(crate) fn format() -> Arc<dyn Format> {
    Arc::new(Unknown(Facts::named("unknown")))
}

#[derive(Clone, Debug)]
struct Unknown(Facts);

impl Format for Unknown {
    fn facts(&self) -> &Facts {
        &self.0
    }

    fn rows(&self, _: Block<'_>, _: &Heading) -> Vec<Row> {
        Vec::new()
    }

    fn splitter<'a>(&'a self, _: Order<'a>) -> Result<Box<dyn Splitter + 'a>, FieldError> {
        Ok(Box::new(self.clone()))
    }
}

impl Splitter for Unknown {
    fn split(&self, block: Block<'_>, index: &mut Index, found: &mut Found) {
        index.scan(block.text, b'\n');
        let mut entries = block.entries(index, false);
        let filled = entries.by_ref().filter(|it| !block.text[it.range()].trim_ascii().is_empty());
        found.misfits.extend(filled.map(|it| (it.place(), Misfit::Other("fits no known layout"))));
        found.line_count = entries.count as usize;
    }
}
