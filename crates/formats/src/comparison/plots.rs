//! The report's plots, as SVG. They hold no text of the user's: the page has the legend.

use std::{collections::BTreeMap, io, ops::Range};

use plotters::{coord::ranged1d::ValueFormatter, prelude::*};
use taquin_core::{Error, ErrorKind, Result};
use taquin_study::Comparison;

type Drawn = Result<String, DrawingAreaErrorKind<io::Error>>;

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
];
pub(super) const SIZE: (u32, u32) = (540, 360);
/// With more entrants than this, their dots would hide each other, so they are summed up in lines.
const MOST_CLOUDS: usize = 2;
/// Longer series are thinned, to keep the page small.
const MOST_POINTS: usize = 1500;

pub(super) fn colour(entrant: usize) -> RGBColor {
    // Further hues are a golden angle apart, and by turns dark and light, so that no two are alike.
    let further = || {
        let hue = (0.25 + 0.382 * (entrant - COLOURS.len()) as f64).fract();
        let (red, green, blue) = HSLColor(hue, 0.7, [0.27, 0.66, 0.45][entrant % 3]).rgb();
        RGBColor(red, green, blue)
    };
    COLOURS.get(entrant).copied().unwrap_or_else(further)
}

pub(super) struct Plot {
    /// For its file.
    pub name: &'static str,
    pub title: &'static str,
    pub svg: String,
}

/// A line through the geometric means of the points that `group` puts together.
fn trend(points: impl Iterator<Item = (f64, f64)>, group: impl Fn(f64) -> i64) -> Vec<(f64, f64)> {
    let mut groups: BTreeMap<i64, (f64, f64, f64)> = BTreeMap::new();
    for (x, y) in points {
        let sums = groups.entry(group(x)).or_default();
        *sums = (sums.0 + x, sums.1 + y.ln(), sums.2 + 1.0);
    }
    groups.into_values().map(|(x, log, count)| (x / count, (log / count).exp())).collect()
}

struct Series {
    colour: RGBColor,
    is_line: bool,
    points: Vec<(f64, f64)>,
}

impl Series {
    fn new(colour: RGBColor, is_line: bool, points: impl IntoIterator<Item = (f64, f64)>) -> Series {
        let points: Vec<_> = points.into_iter().collect();
        let stride = points.len().div_ceil(MOST_POINTS).max(1);
        Series { colour, is_line, points: points.iter().rev().step_by(stride).rev().copied().collect() }
    }
}

#[derive(Clone, Copy)]
enum Axis {
    Linear(&'static str),
    Log(&'static str),
}

impl Axis {
    fn span(self, values: impl Iterator<Item = f64>) -> Range<f64> {
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if low > high { (1.0, 2.0) } else { (low, high) };
        let margin = ((high - low) * 0.04).max(0.5);
        match self {
            Axis::Linear(_) => (low - margin).max(0.0)..high + margin,
            Axis::Log(_) => 10_f64.powf(low.log10().floor())..10_f64.powf((high * 1.01).log10().ceil()),
        }
    }

    fn title(self) -> &'static str {
        let (Axis::Linear(title) | Axis::Log(title)) = self;
        title
    }
}

fn tick(&value: &f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, suffix) = units.into_iter().find(|&(unit, _)| value >= unit * 0.999).unwrap_or((1.0, ""));
    format!("{}{suffix}", format!("{:.6}", value / unit).trim_end_matches('0').trim_end_matches('.'))
}

fn draw<X, Y>(ranges: (X, Y), axes: [Axis; 2], series: &[Series]) -> Drawn
where
    X: plotters::coord::ranged1d::AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    Y: plotters::coord::ranged1d::AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
{
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(12)
            .margin_right(28)
            .x_label_area_size(46)
            .y_label_area_size(62)
            .build_cartesian_2d(ranges.0, ranges.1)?;
        (chart.configure_mesh().max_light_lines(0).bold_line_style(RGBColor(228, 228, 228)).x_labels(10).y_labels(10))
            .x_desc(axes[0].title())
            .y_desc(axes[1].title())
            .x_label_formatter(&tick)
            .y_label_formatter(&tick)
            .label_style(("sans-serif", 16))
            .draw()?;
        for Series { colour, is_line, points } in series {
            if *is_line {
                chart.draw_series(LineSeries::new(points.iter().copied(), colour.stroke_width(2)))?;
            } else {
                let (radius, opacity) = match points.len() {
                    1 => (6, 0.85),
                    ..=200 => (3, 0.8),
                    _ => (2, 0.45),
                };
                chart.draw_series(
                    points.iter().map(|&point| Circle::new(point, radius, colour.mix(opacity).filled())),
                )?;
            }
        }
        area.present()?;
    }
    Ok(svg)
}

fn plot(axes: [Axis; 2], series: &[Series]) -> Drawn {
    let points = || series.iter().flat_map(|series| &series.points);
    let x = axes[0].span(points().map(|point| point.0));
    let y = axes[1].span(points().map(|point| point.1));
    match axes {
        [Axis::Linear(_), Axis::Linear(_)] => draw((x, y), axes, series),
        [Axis::Linear(_), Axis::Log(_)] => draw((x, y.log_scale()), axes, series),
        [Axis::Log(_), Axis::Linear(_)] => draw((x.log_scale(), y), axes, series),
        [Axis::Log(_), Axis::Log(_)] => draw((x.log_scale(), y.log_scale()), axes, series),
    }
}

/// Each plot that has something to show.
pub(super) fn all(comparison: &Comparison) -> Result<Vec<Plot>> {
    let has_clouds = comparison.entrants.len() <= MOST_CLOUDS;
    let cloud = |at: usize, points: Vec<(f64, f64)>, group: fn(f64) -> i64| {
        Series::new(colour(at), !has_clouds, if has_clouds { points } else { trend(points.into_iter(), group) })
    };
    let entrants = || 0..comparison.entrants.len();
    let runs = |entrant: usize| comparison.runs_of(entrant);

    let solved = entrants().map(|at| {
        let mut times: Vec<f64> = runs(at).filter(|run| run.cost.is_some()).map(|run| run.seconds.max(1e-6)).collect();
        times.sort_by(f64::total_cmp);
        Series::new(
            colour(at),
            true,
            (0..).zip(times).flat_map(|(before, time)| [(time, f64::from(before)), (time, f64::from(before + 1))]),
        )
    });
    let by_length = entrants().map(|at| {
        // An entrant that is not optimal is set against the board's optimum too, where that is known.
        let points = runs(at)
            .zip(&comparison.optima)
            .filter_map(|(run, optimum)| Some((optimum.unwrap_or(run.cost?), run.cost.and(Some(run.nodes()))?)));
        cloud(at, points.collect(), |cost| (12.0 * cost.max(1.0).log2()) as i64)
    });
    let efforts = comparison.summaries().into_iter().map(|summary| summary.effort);
    let trade_off: Vec<Series> = efforts
        .enumerate()
        .map(|(at, effort)| {
            Series::new(colour(at), false, effort.map(|it| (it.geometric_mean_nodes, it.mean_cost.max(1e-9))))
        })
        .collect();
    let costs = || trade_off.iter().flat_map(|series| &series.points).map(|point| point.1);
    let are_costs_far_apart = costs().fold(0.0, f64::max) > 10.0 * costs().fold(f64::MAX, f64::min);
    let cost_axis = if are_costs_far_apart { Axis::Log } else { Axis::Linear };
    let paired = |at: usize| comparison.common().map(move |(runs, _)| (runs[0].nodes(), runs[at].nodes()));
    let mut scatter: Vec<Series> =
        entrants().skip(1).map(|at| cloud(at, paired(at).collect(), |nodes| nodes.log2() as i64)).collect();
    if !scatter.is_empty() {
        let ends = [paired(0).min_by(|a, b| a.0.total_cmp(&b.0)), paired(0).max_by(|a, b| a.0.total_cmp(&b.0))];
        scatter.push(Series::new(colour(0), true, ends.into_iter().flatten()));
    }
    let estimates = entrants().map(|at| {
        let mut counts = BTreeMap::new();
        for run in runs(at) {
            *counts.entry(run.estimate as u32).or_insert(0.0) += 1.0;
        }
        let below = |boards: &mut f64, (value, count): (u32, f64)| {
            *boards += count;
            Some((value.into(), *boards))
        };
        Series::new(colour(at), true, counts.into_iter().scan(0.0, below))
    });
    let forecasts = entrants().flat_map(|at| {
        let points = &comparison.entrants[at].forecast;
        let measured = points.iter().filter_map(|point| Some((point.bound.into(), point.measured?.0.max(1.0))));
        [
            Series::new(colour(at), true, points.iter().map(|point| (point.bound.into(), point.predicted.max(1.0)))),
            Series::new(colour(at), false, measured),
        ]
    });

    let plots: [(_, _, Vec<Series>); 6] = [
        (
            "Cost against effort",
            [Axis::Log("nodes generated (geometric mean)"), cost_axis("mean cost of the solution")],
            trade_off,
        ),
        (
            "Boards solved against time",
            [Axis::Log("seconds for one board"), Axis::Linear("boards solved within that")],
            solved.collect(),
        ),
        (
            "Nodes against length",
            [Axis::Linear("optimal cost, or else that of the solution"), Axis::Log("nodes generated")],
            by_length.collect(),
        ),
        (
            "Board by board: below the line beats the baseline",
            [Axis::Log("nodes of the baseline"), Axis::Log("nodes generated")],
            scatter,
        ),
        (
            "Distribution of h",
            [Axis::Linear("initial h"), Axis::Linear("boards with at most that")],
            estimates.collect(),
        ),
        (
            "Predicted (lines) and measured (dots)",
            [Axis::Linear("bound"), Axis::Log("mean nodes in the iteration")],
            forecasts.collect(),
        ),
    ];
    let names = ["cost-by-effort", "solved", "nodes-by-length", "board-by-board", "estimates", "forecast"];
    let shown =
        names.into_iter().zip(plots).filter(|(_, (.., series))| series.iter().any(|series| !series.points.is_empty()));
    let undrawn = |cause| Error::new(ErrorKind::Io, format!("cannot draw a plot: {cause}"));
    shown
        .map(|(name, (title, axes, series))| Ok(Plot { name, title, svg: plot(axes, &series).map_err(undrawn)? }))
        .collect()
}
