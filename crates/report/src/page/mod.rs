//! The page: one file, which asks for nothing else. Every chart shows the measure, of all keys;
//! `--top` and `--per` shape only the table.

mod details;
mod items;
mod label;
mod lists;
mod map;
mod places;
mod provinces;
mod rates;
mod scale;
mod series;
mod summary;
mod timeline;

use std::io::Write;

use askama::Template;
use pairs::{Budget, Totals};
use query::Period;

use self::details::Details;
use self::items::{Item, Panel};
use self::lists::Chart;
use self::map::Map;
use self::places::{Places, is_place};
use self::scale::Scale;
use self::series::Series;
use self::summary::Card;
use self::timeline::Timeline;
use crate::error::Error;
use crate::language::Language;
use crate::plan::Plan;
use crate::total::Total;

const STYLE: &str = include_str!("../../templates/page.css");
const STACKED_STYLE: &str = include_str!("../../templates/stacked.css");
const SCRIPT: &str = include_str!("../../templates/page.js");

/// The template escapes every field. Only the styles and the script are written as they are.
#[derive(Template)]
#[template(path = "page.html")]
struct Page {
    language: Language,
    title: String,
    subtitle: String,
    totals: Vec<Card>,
    map: Option<Map>,
    charts: Vec<Chart>,
    timeline: Option<Timeline>,
    rates: Vec<Card>,
    panels_heading: String,
    panels_note: &'static str,
    panels: Vec<Panel>,
    table: Details,
}

pub fn write(
    out: &mut impl Write,
    plan: &Plan,
    totals: &Totals,
    budget: Budget,
) -> Result<(), Error> {
    Page::of(plan, totals, budget)?.write_into(out)?;
    Ok(writeln!(out)?)
}

impl Page {
    fn of(plan: &Plan, totals: &Totals, budget: Budget) -> Result<Self, Error> {
        let selection = Details::selection(plan);
        let (total, ranking) = Total::with_ranking(totals, plan, &selection, budget)?;
        let total = &total.row();
        let table = Details::of(&ranking, plan, total)?;
        let items = items_of(plan);
        let mut known_items = items::of_table(&items, &ranking, plan, budget)?;
        drop(ranking);

        let (measure, language) = (plan.measure(), plan.language);
        let scale = &Scale { measure, whole: measure.of(total.values), language };

        let (mut span, mut rates, mut timeline) = (None, Vec::new(), None);
        let half = Budget { memory: budget.memory / 2, ..budget };
        if let Some(series) = Series::of(totals, plan, half)? {
            (span, rates) = (series.span(), rates::cards(&series, plan));
            timeline = Timeline::of(&series.coarsened(half)?, plan, scale);
        }

        let mut places = Places::of(totals, plan, scale, budget)?;
        let mut charts = std::mem::take(&mut places.charts);
        for (index, item) in items.iter().enumerate() {
            let id = format!("items-{}", index + 1);
            charts.push(item.chart(id, known_items.take(), totals, scale, budget)?);
        }
        charts.retain(|chart| !chart.bars.is_empty());

        let nouns = summary::nouns(items.iter().map(|item| item.part), language);
        Ok(Self {
            language,
            title: plan.title.clone().unwrap_or_else(|| summary::title(plan, scale)),
            subtitle: summary::subtitle(plan, total, span),
            totals: summary::cards(plan, total, &places, scale),
            map: Map::of(&places.provinces, scale),
            charts,
            timeline,
            rates,
            panels_heading: language
                .pick(format!("By {nouns}, in each province"), format!("各省份{nouns}排行")),
            panels_note: match measure.kind.adds() {
                true => language.pick("shares are of the province", "占比为省内占比"),
                false => "",
            },
            panels: items::panels(&items, totals, plan, &places, scale, budget)?,
            table,
        })
    }

    fn has_panel(&self, code: &str) -> bool {
        self.panels.iter().any(|panel| panel.code == code)
    }
}

/// The parts that neither the places nor the line show.
fn items_of(plan: &Plan) -> Vec<Item<'_>> {
    let line = Series::part(plan).map(|(_, period)| period);
    let is_item = |item: &Item| match item.part.period() {
        Some(period) => period == Period::HourOfDay && line != Some(period),
        None => !is_place(item.part),
    };
    let parts = plan.parts.iter().enumerate();
    parts.map(|(position, part)| Item { position, part }).filter(is_item).collect()
}
