//! Small numbers for regions.

use std::sync::{Mutex, MutexGuard};

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::description::Description;
use crate::part::Part;
use crate::places::{NOWHERE, Place};
use crate::runs::Numbering;

/// The text of each part, in the order of [`Part::ALL`]. The ISP's is left empty.
type PlaceParts = [&'static str; Part::ALL.len()];

/// Numbers the distinct combinations of some parts from 0, which is `未知`.
pub(crate) struct Regions<'a> {
    parts: Vec<Part>,
    known: Mutex<Known<'a>>,
}

struct Known<'a> {
    /// Places without the parts that were not asked for, which makes many of them equal.
    places: IndexSet<PlaceParts, RandomState>,
    /// Positions in `places`.
    by_place: HashMap<&'static Place, u32>,
    /// A position in `places`, and an ISP. A region's number is its position here.
    regions: IndexSet<(u32, &'a str), RandomState>,
}

impl<'a> Regions<'a> {
    pub fn new(parts: &[Part]) -> Self {
        let known = Known {
            places: IndexSet::from_iter([Part::ALL.map(|part| NOWHERE.part(part, ""))]),
            by_place: HashMap::from_iter([(&NOWHERE, 0)]),
            regions: IndexSet::from_iter([(0, "")]),
        };
        Self { parts: parts.to_vec(), known: known.into() }
    }

    fn known(&self) -> MutexGuard<'_, Known<'a>> {
        self.known.lock().expect("no thread panics while it numbers regions")
    }

    /// `None` for a part that was not asked for.
    pub fn part(&self, number: u32, part: Part) -> Option<&'a str> {
        let Known { places, regions, .. } = &*self.known();
        let (place, isp) = regions[number as usize];
        let text = if part == Part::Isp { isp } else { places[place as usize][part as usize] };
        self.parts.contains(&part).then_some(text)
    }
}

impl<'a> Numbering<'a> for Regions<'a> {
    fn number(&self, Description { answer, .. }: Description<'a>) -> u32 {
        let Known { places, by_place, regions } = &mut *self.known();
        let place = *by_place.entry(answer.place()).or_insert_with_key(|place| {
            let text = |part| if self.parts.contains(&part) { place.part(part, "") } else { "" };
            places.insert_full(Part::ALL.map(text)).0 as u32
        });
        regions.insert_full((place, answer.isp())).0 as u32
    }
}
