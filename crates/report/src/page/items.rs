//! The largest items, overall and in each province. An item is what a part holds that is neither a
//! province, a country nor a time: an app, a city, a carrier. Each such part is ranked by itself.

use pairs::{Budget, Totals};
use query::{Named, Part};

use super::label::Label;
use super::lists::{Bar, Chart, Lists};
use super::places::{PROVINCE_PARTS, Places};
use super::provinces::Province;
use super::scale::Scale;
use super::summary::nouns;
use crate::cells::empty_label;
use crate::error::Error;
use crate::heading::heading;
use crate::plan::Plan;
use crate::ranking::Ranking;
use crate::row;

const SHOWN_OVERALL: usize = 10;
const SHOWN_IN_A_PROVINCE: usize = 5;

/// The largest items of a province.
pub struct Panel {
    pub code: &'static str,
    pub province: &'static str,
    pub amount: String,
    /// For each part, its heading and its items.
    pub lists: Vec<(String, Vec<Bar>)>,
}

/// A part of the key that holds items.
pub struct Item<'a> {
    pub position: usize,
    pub part: &'a Named<Part>,
}

impl Item<'_> {
    /// `known` spares a pass over the totals.
    pub fn chart(
        &self,
        id: String,
        known: Option<Lists>,
        totals: &Totals,
        scale: &Scale,
        budget: Budget,
    ) -> Result<Chart, Error> {
        let rank = || self.rank(totals, scale, SHOWN_OVERALL, budget, |_| Some(0));
        let lists = known.map_or_else(rank, Ok)?;
        let noun = nouns([self.part], scale.language);
        let heading = scale.language.pick(format!("By {noun}"), format!("{noun}排行"));
        Ok(Chart { id, heading, note: "", bars: self.bars(&lists, 0, scale) })
    }

    /// Two lists for each area that `area_of` finds for a key: its items, and what the database
    /// does not know, since an unknown city must not pass for the largest.
    fn rank(
        &self,
        totals: &Totals,
        scale: &Scale,
        top: usize,
        budget: Budget,
        area_of: impl Fn(&[u8]) -> Option<usize>,
    ) -> Result<Lists, Error> {
        Lists::of(totals, scale.measure, top, budget, |key| {
            let text = row::part(key, self.position);
            let is_unknown = text.is_empty() && self.part.region().is_some();
            Some((2 * area_of(key)? + usize::from(is_unknown), text))
        })
    }

    fn bars(&self, lists: &Lists, area: usize, scale: &Scale) -> Vec<Bar> {
        let label = |text: &str| match text {
            "" => empty_label(self.part, scale.language).into(),
            _ => Label::of(text, self.part, scale.language),
        };
        let mut bars = lists.bars(2 * area, scale, label);
        bars.extend(lists.asides(2 * area + 1, scale, label));
        bars
    }
}

/// The largest items, where the table has ranked them already: each key is one, as subscribers are.
pub fn of_table(
    items: &[Item],
    table: &Ranking,
    plan: &Plan,
    budget: Budget,
) -> Result<Option<Lists>, Error> {
    let are_keys = plan.parts.len() == 1 && matches!(items, [item] if item.part.region().is_none());
    let has_enough = plan.selection.top.is_none_or(|top| top >= SHOWN_OVERALL);
    let lists = || Lists::of_ranking(table, plan.measure(), SHOWN_OVERALL, budget);
    (are_keys && has_enough).then(lists).transpose()
}

/// A panel for each province, largest first, if the keys have items.
pub fn panels(
    items: &[Item],
    totals: &Totals,
    plan: &Plan,
    places: &Places,
    scale: &Scale,
    budget: Budget,
) -> Result<Vec<Panel>, Error> {
    let Some(position) = plan.place(&PROVINCE_PARTS).filter(|_| !items.is_empty()) else {
        return Ok(Vec::new());
    };
    let province_of = |key: &[u8]| Province::find(&row::part(key, position)).map(|it| it.0);
    let rank = |item: &Item| item.rank(totals, scale, SHOWN_IN_A_PROVINCE, budget, province_of);
    let ranked = items.iter().map(rank).collect::<Result<Vec<_>, _>>()?;
    let panel = |&(province, whole): &(Province, _)| {
        let within = &Scale { whole, ..*scale };
        let list = |(item, lists): (&Item, _)| {
            (heading(&item.part.name, scale.language), item.bars(lists, province.0, within))
        };
        Panel {
            code: province.code(),
            province: province.name(scale.language),
            amount: scale.amount(whole),
            lists: items.iter().zip(&ranked).map(list).collect(),
        }
    };
    Ok(places.provinces.iter().map(panel).collect())
}
