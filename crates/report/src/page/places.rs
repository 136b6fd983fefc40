//! The sizes of provinces and countries.

use fields::Decimal;
use pairs::{Budget, Totals};
use region::Part::{Country, CountryCode, ProvinceCode};
use region::UNKNOWN;

use super::label::Label;
use super::lists::{Chart, Lists, Name};
use super::provinces::Province;
use super::scale::Scale;
use crate::cells::{empty_label, is_china};
use crate::error::Error;
use crate::merge;
use crate::plan::Plan;
use crate::row::part;

const PROVINCES_SHOWN: usize = 16;
const COUNTRIES_SHOWN: usize = 8;

/// The parts that the page shows as places. A code serves where the name is missing.
pub const COUNTRY_PARTS: [region::Part; 2] = [Country, CountryCode];
pub const PROVINCE_PARTS: [region::Part; 2] = [region::Part::Province, ProvinceCode];

/// The lists of a chart of places: those that are ranked, and two that are set aside.
const RANKED: usize = 0;
const IN_CHINA: usize = 1;
const ELSEWHERE: usize = 2;

#[derive(Default)]
pub struct Places {
    /// The provinces that have keys, largest first.
    pub provinces: Vec<(Province, Option<Decimal>)>,
    /// How much has no country, if the keys have countries.
    pub unknown: Option<Option<Decimal>>,
    pub charts: Vec<Chart>,
}

impl Places {
    pub fn of(
        totals: &Totals,
        plan: &Plan,
        scale: &Scale,
        mut budget: Budget,
    ) -> Result<Self, Error> {
        let (country, province) = (plan.place(&COUNTRY_PARTS), plan.place(&PROVINCE_PARTS));
        let kept: Vec<_> = country.into_iter().chain(province).collect();
        let mut places = Self::default();
        if kept.is_empty() {
            return Ok(places);
        }
        budget.memory /= 2;
        let needs = |value| scale.measure.needs(value);
        let totals = &merge::to_parts(totals, plan.parts.len(), &kept, needs, budget)?;
        let scale = &Scale { measure: &scale.measure.alone(), ..*scale };
        if province.is_some() {
            places.add_provinces(totals, country.is_some(), scale, budget)?;
        }
        if let Some(country) = country {
            places.add_countries(totals, &plan.parts[country], scale, budget)?;
        }
        Ok(places)
    }

    /// `totals` is keyed by country, if there is one, and by province.
    fn add_provinces(
        &mut self,
        totals: &Totals,
        has_country: bool,
        scale: &Scale,
        budget: Budget,
    ) -> Result<(), Error> {
        let lists = |top| {
            Lists::of(totals, scale.measure, top, budget, |key| {
                Some(match Province::find(&part(key, has_country.into())) {
                    Some(province) => (RANKED, province.code().as_bytes().into()),
                    None if has_country && is_china(&part(key, 0)) => (IN_CHINA, [][..].into()),
                    None => (ELSEWHERE, [][..].into()),
                })
            })
        };
        let province = |code: &str| Province::find(code.as_bytes()).expect("the code is ours");
        for entry in lists(Province::COUNT)?.get(RANKED) {
            if let Name::Text(code) = &entry.name {
                self.provinces.push((province(code), entry.size));
            }
        }
        if self.provinces.is_empty() {
            return Ok(());
        }

        let (lists, language) = (lists(PROVINCES_SHOWN)?, scale.language);
        let mut bars = lists.bars(RANKED, scale, |code| province(code).name(language).into());
        for (list, label) in [
            (IN_CHINA, language.pick("China, province unknown", "中国，省份未知")),
            (ELSEWHERE, language.pick("Abroad or unknown", "境外或未知")),
        ] {
            bars.extend(lists.asides(list, scale, |_| label.into()));
        }
        let heading = language.pick("By province", "省份排行").into();
        self.charts.push(Chart { id: "provinces".into(), heading, note: "", bars });
        Ok(())
    }

    /// `totals` is keyed by country first.
    fn add_countries(
        &mut self,
        totals: &Totals,
        country: &query::Part,
        scale: &Scale,
        budget: Budget,
    ) -> Result<(), Error> {
        // China's provinces have their own chart, and its bar would make all others too short.
        let sets_china_aside = !self.provinces.is_empty();
        let lists = Lists::of(totals, scale.measure, COUNTRIES_SHOWN, budget, |key| {
            Some(match part(key, 0) {
                name if sets_china_aside && is_china(&name) => (IN_CHINA, name),
                name if name.is_empty() || *name == *UNKNOWN.as_bytes() => (ELSEWHERE, name),
                name => (RANKED, name),
            })
        })?;
        if country.region() == Some(Country) {
            let unknown = lists.get(ELSEWHERE).first().map(|entry| entry.size);
            self.unknown = Some(unknown.unwrap_or(scale.measure.of_no_records()));
        }

        let language = scale.language;
        let label = |name: &str| match name {
            "" => empty_label(country, language).into(),
            _ => Label::of(name, country, language),
        };
        let mut bars = lists.asides(IN_CHINA, scale, label);
        let note = language.pick("bars compare all but China", "条形仅比较其他国家和地区");
        let note = if bars.is_empty() { "" } else { note };
        bars.extend(lists.bars(RANKED, scale, label));
        bars.extend(lists.asides(ELSEWHERE, scale, label));
        let heading = language.pick("By country or area", "国家和地区排行").into();
        self.charts.push(Chart { id: "countries".into(), heading, note, bars });
        Ok(())
    }
}

/// Whether the page shows this part as a place.
pub fn is_place(part: &query::Part) -> bool {
    part.region().is_some_and(|it| COUNTRY_PARTS.contains(&it) || PROVINCE_PARTS.contains(&it))
}
