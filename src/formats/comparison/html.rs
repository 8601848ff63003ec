//! The report: one page that needs no other file.

use super::{plots, provenance::Provenance, table::Table};
use crate::study::Comparison;

const STYLE: &str = "\
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 1140px; margin: 2em auto; padding: 0 1em }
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
.note, footer { color: #556; font-size: 13px; overflow-wrap: anywhere }";

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn table(table: &Table) -> String {
    let row = |tag: &str, cells: &[String]| {
        format!(
            "<tr>{}</tr>\n",
            cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escaped(cell))).collect::<String>()
        )
    };
    let body: String = table.rows.iter().map(|cells| row("td", cells)).collect();
    format!(
        "<div class=\"scroll\"><table>\n{}{body}</table></div>\n<p class=\"note\">{}</p>\n",
        row("th", &table.heads),
        escaped(&table.caption)
    )
}

/// The first table is the summary, and the rest are forecasts.
pub(super) fn page(
    comparison: &Comparison,
    tables: &[Table],
    plots: Vec<(&str, String)>,
    provenance: &Provenance,
) -> String {
    let legend = comparison.entrants.iter().enumerate().map(|(at, entrant)| {
        let plotters::style::RGBColor(red, green, blue) = plots::colour(at);
        format!("<span><b style=\"color: rgb({red} {green} {blue})\">&#9632;</b> {}</span> ", escaped(&entrant.label))
    });
    let figures =
        plots.into_iter().map(|(title, svg)| format!("<figure><figcaption>{title}</figcaption>\n{svg}</figure>\n"));
    let forecasts: String = tables[1..].iter().map(table).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>Heuristics compared</title>\n<style>\n{STYLE}\n</style>\n<h1>Heuristics compared</h1>\n{}\
         <section>\n<p class=\"legend\">{}</p>\n<div class=\"plots\">\n{}</div>\n</section>\n{}{forecasts}<footer>{}</footer>\n</html>\n",
        table(&tables[0]),
        legend.collect::<String>(),
        figures.collect::<String>(),
        if forecasts.is_empty() { "" } else { "<h2>Forecasts</h2>\n" },
        provenance.lines().map(|line| escaped(&line)).join("<br>\n"),
    )
}
