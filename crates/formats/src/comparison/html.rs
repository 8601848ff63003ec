//! The report: one page that needs no other file.

use itertools::Itertools;
use taquin_core::Result;
use taquin_study::Comparison;

use super::{
    chart::{Look, SIZE},
    plots,
    provenance::Provenance,
    table::Table,
};
use crate::svg;

const STYLE: &str = "\
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 1400px; margin: 2em auto; padding: 0 1em }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums }
th, td { padding: .3em .6em; text-align: right; border-bottom: 1px solid #dde; white-space: nowrap }
th { white-space: normal; vertical-align: bottom }
th:first-child, td:first-child { text-align: left }
.plots { display: flex; flex-wrap: wrap; gap: 1em 2em }
figure { margin: 0; max-width: 100% }
figcaption { font-weight: 600 }
svg { max-width: 100%; height: auto }
.legend { position: sticky; top: 0; background: #fff; padding: .5em 0 }
.legend span { margin-right: 1.5em; white-space: nowrap }
.partitions svg { width: 130px } .partitions figure { max-width: 280px; overflow-wrap: anywhere }
.note, footer { color: #556; font-size: 13px; overflow-wrap: anywhere }";

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn table(table: &Table) -> String {
    let row = |tag: &str, cells: &[String]| {
        format!("<tr>{}</tr>\n", cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escaped(cell))).join(""))
    };
    let body: String = table.rows.iter().map(|cells| row("td", cells)).collect();
    format!(
        "<div class=\"scroll\"><table>\n{}{body}</table></div>\n<p class=\"note\">{}</p>\n",
        row("th", &table.heads),
        escaped(&table.caption)
    )
}

/// A plot as a file of its own, with a line below it for each entrant.
pub fn with_legend(comparison: &Comparison, plot: &str) -> String {
    const LINE: u32 = 20;
    let (width, mut height) = SIZE;
    let mut legend = String::new();
    for (entry, (name, _)) in plots::legend(comparison).into_iter().enumerate() {
        let mark = Look(entry).svg(80, height as i32 + 7);
        legend += &format!(r#"{mark}<text x="94" y="{}">{}</text>"#, height + 12, escaped(name));
        height += LINE;
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{plot}<g font-family=\"sans-serif\" font-size=\"13\">{legend}</g></svg>\n"
    )
}

/// Each entrant's partitions, as they lie on the first goal.
fn partitions(comparison: &Comparison) -> String {
    let mut figures = String::new();
    for entrant in &comparison.entrants {
        let Some((goal, partitions)) = &entrant.partitions else { continue };
        let pictures: String = partitions.iter().map(|patterns| svg::partition(goal, patterns)).collect();
        if !pictures.is_empty() {
            figures += &format!("<figure>{pictures}<figcaption>{}</figcaption></figure>\n", escaped(&entrant.label));
        }
    }
    if figures.is_empty() {
        figures
    } else {
        format!("<h2>Partitions</h2>\n<div class=\"plots partitions\">\n{figures}</div>\n")
    }
}

/// The first table is the summary, and the rest are forecasts.
pub fn page(
    comparison: &Comparison,
    tables: &[Table],
    plots: Vec<plots::Plot>,
    provenance: &Provenance,
) -> Result<String> {
    let legend = plots::legend(comparison).into_iter().enumerate().map(|(entry, (name, _))| {
        format!(r#"<span><svg width="18" height="16">{}</svg> {}</span> "#, Look(entry).svg(9, 9), escaped(name))
    });
    let figures = plots
        .into_iter()
        .map(|plots::Plot { title, svg, .. }| format!("<figure><figcaption>{title}</figcaption>\n{svg}</figure>\n"));
    let forecasts: String = tables[1..].iter().map(table).collect();
    let partitions = partitions(comparison);
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>Searches compared</title>\n<style>\n{STYLE}\n</style>\n<h1>Searches compared</h1>\n{}\
         <section>\n<p class=\"legend\">{}</p>\n<div class=\"plots\">\n{}</div>\n</section>\n{partitions}{}{forecasts}<footer>{}</footer>\n</html>\n",
        table(&tables[0]),
        String::from_iter(legend),
        String::from_iter(figures),
        if forecasts.is_empty() { "" } else { "<h2>Forecasts</h2>\n" },
        provenance.lines().map(|line| escaped(&line)).join("<br>\n"),
    ))
}
