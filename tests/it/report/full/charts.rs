//! What the charts show.

use std::fmt::Write;

use serde_json::json;

use super::browser::{DESKTOP, PHONE, Page, each, texts};

const DOWNLOADS: &str = "\
中国,广东省,maps,2026-09-01\t300\n中国,广东省,maps,2026-09-02\t200\n中国,广东省,微信,2026-09-02\t350
中国,西藏,微信,2026-09-05\t9\n中国,,微信,2026-09-01\t41\n美国,,mail,2026-09-05\t80\n未知,,maps,2026-09-01\t20\n";

#[test]
#[ignore = "needs Chromium: scripts/test.sh --all runs it"]
fn text_from_logs_stays_text_and_the_page_requests_nothing() {
    let script = "<script>console.log(1)</script>";
    let image = r#""'><img src=x.png onerror=console.log(2)>&amp;"#;
    let pairs = format!("中国,广东省,{script},2026-09\t2\n{image},,{image},2026-10\t1\n");
    let flags = "--by 'region,<b>app,month' --sum '<i>n' --title '</title><img src=y.png>'";
    let steps = [
        texts("tbody td:nth-child(3)"),
        texts("#items-1 .label"),
        texts("#leaders .label"),
        texts("#countries .label"),
        texts("th"),
        "@tap 0.1 svg".into(),
        texts("#reading"),
        "document.title".into(),
        "['script', 'img'].map(tag => document.querySelectorAll(tag).length)".into(),
    ];
    let expected = json!([
        [script, image],
        [script, image],
        [script],
        ["China", image],
        ["Country", "Province", "<b>app", "Month", "<i>n", "Share"],
        ["2026-09 · <i>n 2"],
        "</title><img src=y.png>",
        [1, 0],
    ]);
    assert_eq!(Page::of(&pairs, flags).visit(DESKTOP, &steps), expected);
}

#[test]
#[ignore = "needs Chromium: scripts/test.sh --all runs it"]
fn the_charts_show_all_keys_whatever_the_table_leaves_out() {
    let selectors = [
        "#totals div",
        ".tiles a:not(.shade0)",
        "#provinces li",
        "#countries li",
        "#items-1 li",
        "#leaders :is(h3, li)",
        "tfoot tr",
    ];
    let mut steps = selectors.map(texts).to_vec();
    steps.push(each(".line", "it => it.getAttribute('d')"));
    steps.extend(["@click .tiles [title^=Tibet]".into(), texts(":target h3")]);
    let expected = json!([
        ["Count 1,000", "Provinces 2 / 34", "Unknown (未知) 2.0% 20 / 1,000"],
        ["Guangdong 85.0%", "Tibet 0.9%"],
        [
            "Guangdong 850 85.0%",
            "Tibet 9 0.9%",
            "China, province unknown 41 4.1%",
            "Abroad or unknown 100 10.0%"
        ],
        ["China 900 90.0%", "United States 80 8.0%", "Unknown 20 2.0%"],
        ["maps 520 52.0%", "微信 400 40.0%", "mail 80 8.0%"],
        ["Guangdong 850", "maps 500 58.8%", "微信 350 41.2%", "Tibet 9", "微信 9 100.0%"],
        ["(6 others) 650 65.0%", "Total 1,000 100.0%"],
        // The 3rd and 4th had nothing.
        ["M0.0,79.7 250.0,16.7 500.0,200.0 750.0,200.0 1000.0,170.3h0"],
        ["Tibet 9"],
    ]);
    let page = Page::of(DOWNLOADS, "--by region,app,day --sum count --top 1");
    assert_eq!(page.visit(DESKTOP, &steps), expected);
}

#[test]
#[ignore = "needs Chromium: scripts/test.sh --all runs it"]
fn each_part_is_ranked_by_itself_and_the_unknown_is_set_aside() {
    let pairs = "CN,350000,泉州市,电信\t20\nCN,350000,福州市,电信\t15\nCN,350000,福州市,移动\t15
CN,350000,,移动\t45\nCN,350000,,\t5\nCN,,,\t2\nUS,,,\t1\n";
    let page = Page::of(pairs, "--by country_code,province_code,city,isp --sum count");
    let selectors = [
        "#provinces .label",
        "#countries .aside .label",
        "#leaders :is(h4, li)",
        "#items-1 .aside",
    ];
    let expected = json!([
        ["Fujian", "China, province unknown", "Abroad or unknown"],
        ["CN"],
        [
            "City",
            "福州市 30 30.0%",
            "泉州市 20 20.0%",
            "(city unknown) 50 50.0%",
            "ISP",
            "移动 60 60.0%",
            "电信 35 35.0%",
            "(carrier unknown) 5 5.0%"
        ],
        ["(city unknown) 53 51.5%"],
    ]);
    assert_eq!(page.visit(DESKTOP, &selectors.map(texts)), expected);
}

#[test]
#[ignore = "needs Chromium: scripts/test.sh --all runs it"]
fn visitors_and_means_are_merged_and_are_never_a_share() {
    let log = "广东省,a,2026-W01,x,1\n广东省,b,2026-W01,x,2\n广东省,b,2026-W03,y,6\n西藏,a,2026-W03,x,3\n";
    let page = |sort| {
        let sums = "--sum uv=distinct:4,ms=avg:5";
        let command = format!(
            "ip-enrich --delimiter , --by 1,2,3 {sums} input \
             | traffic-report --by province,app,time:week {sums} --sort {sort} --format html"
        );
        Page::written_by(log, &command)
    };
    let selectors =
        ["#totals div", ".tiles a:not(.shade0)", "#items-1 li", "#timeline h2", "tfoot tr"];
    let mut steps = selectors.map(texts).to_vec();
    steps.push("document.body.innerText.includes('%')".into());
    let expected = json!([
        [
            "uv 2 each counted once; not a sum of rows",
            "ms 3 avg of all records",
            "Provinces 2 / 34"
        ],
        ["Guangdong 2", "Tibet 1"],
        ["b 2", "a 1"],
        ["uv per week peak 2, 2026-W03"],
        ["Total 2 3"],
        false,
    ]);
    assert_eq!(page("uv").visit(DESKTOP, &steps), expected);
    // The week between has no mean, which is not a mean of 0.
    let line = [each(".line", "it => it.getAttribute('d')")];
    assert_eq!(page("ms").visit(DESKTOP, &line), json!([["M0.0,140.0h0M1000.0,20.0h0"]]));
}

#[test]
#[ignore = "needs Chromium: scripts/test.sh --all runs it"]
fn the_line_gives_exact_figures_on_a_tap_and_by_keyboard() {
    let mut pairs = String::new();
    for (day, hour) in (1..=25).flat_map(|day| (0..24).map(move |hour| (day, hour))) {
        writeln!(pairs, "2026-09-{day:02}T{hour:02}\t{}", 1_000_000 + 100 * day + hour).unwrap();
    }
    let mut steps = Vec::new();
    // 600 points lie closer together than the pixels of a phone.
    for action in ["@press Tab", "@press ArrowRight", "@press End", "@press ArrowLeft"] {
        steps.extend([action.into(), texts("#reading")]);
    }
    let page = Page::of(&pairs, "--by hour --sum bytes");
    let reading = |time, digits| json!([format!("2026-09-{time}:00 · Bytes {digits} B)")]);
    let expected = [
        reading("01 00", "976.7 KiB (1,000,100"),
        reading("01 01", "976.7 KiB (1,000,101"),
        reading("25 23", "979.0 KiB (1,002,523"),
        reading("25 22", "979.0 KiB (1,002,522"),
    ];
    assert_eq!(page.visit(PHONE, &steps), json!(expected));

    let taps =
        [0.1, 0.15, 0.6, 0.99].map(|at| [format!("@tap {at} svg"), texts("#reading")]).concat();
    let page = Page::of(DOWNLOADS, "--by region,app,day --sum count");
    let days = ["01 · Count 361", "02 · Count 550", "03 · Count 0", "05 · Count 89"];
    assert_eq!(page.visit(PHONE, &taps), json!(days.map(|day| [format!("2026-09-{day}")])));
}

#[test]
#[ignore = "needs Chromium: scripts/test.sh --all runs it"]
fn bandwidth_is_of_the_keys_periods_even_where_the_line_merges_them() {
    // Period n of 1,152 has n Mbit/s, but the 2nd day has no keys. The top 57 are not billed.
    let mut pairs = String::new();
    for period in (0..1152_u64).filter(|period| period / 288 != 1) {
        let (day, hour, minute) = (1 + period / 288, period / 12 % 24, period % 12 * 5);
        let bytes = (period + 1) * 1_000_000 / 8 * 300;
        writeln!(pairs, "2026-09-0{day}T{hour:02}:{minute:02}\t1\t{bytes}").unwrap();
    }
    let page = Page::of(&pairs, "--by time:5m --sum count,bytes");
    let steps = [texts("#rates div"), texts("#timeline h2")];
    let expected = json!([
        [
            "Bytes: peak 1.152 Gbit/s 2026-09-04 23:55 · mean over the 5 minutes",
            "Bytes: 95th percentile 1.095 Gbit/s 2026-09-04 19:10 · of 1,152 periods"
        ],
        ["Count per hour peak 12, 2026-09-01 00:00"],
    ]);
    assert_eq!(page.visit(DESKTOP, &steps), expected);
}

#[test]
#[ignore = "needs Chromium: scripts/test.sh --all runs it"]
fn the_largest_keys_are_charted_whatever_rows_the_table_has() {
    // Nine pages have more visitors than the 1,100 others, of which the first wins the tie.
    let mut log = String::new();
    for page in 0..1109 {
        for visitor in 0..if page < 1100 { 2 } else { page - 1090 } {
            writeln!(log, "p{page:04},v{}", page % 50 + visitor).unwrap();
        }
    }
    let leaders = (1100..1109).rev().map(|page| format!("p{page} {}", page - 1090));
    let expected = Vec::from_iter(leaders.chain(["p0000 2".into(), "(1,099 others) 51".into()]));
    for flags in ["", "--top 9", "--top 10"] {
        let job = "ip-enrich --delimiter , --by page=1 --sum distinct:2 --format html input";
        let page = Page::written_by(&log, &format!("{job} {flags}"));
        assert_eq!(page.visit(DESKTOP, &[texts("#items-1 li")]), json!([expected]), "{flags}");
    }
}
