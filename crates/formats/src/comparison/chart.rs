//! Draws a chart as SVG. It holds no text of the user's: the legend is put beside it.

use std::{f64::consts::TAU, io, ops::Range};

use itertools::Itertools;
use plotters::prelude::*;
use taquin_core::words;

pub const SIZE: (u32, u32) = (540, 360);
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
/// A mark's corners, the turn of the first from the top, and how far out every second one lies: a disc, a triangle, a
/// square, a star, a triangle on its point and a diamond. There is one fewer than colours, so pairs come round late.
const MARKS: [(usize, f64, f64); 6] =
    [(12, 0.0, 1.0), (3, 0.0, 1.0), (4, 0.125, 1.0), (10, 0.0, 0.45), (3, 0.5, 1.0), (4, 0.0, 1.0)];
/// Longer series are thinned, to keep the page small.
const MOST_POINTS: usize = 1500;
const MARKS_ON_A_LINE: usize = 8;

/// The colour and the mark of the legend's entry with this number.
#[derive(Clone, Copy)]
pub struct Look(pub usize);

impl Look {
    fn colour(self) -> RGBColor {
        COLOURS[self.0 % COLOURS.len()]
    }

    fn corners(self, radius: f64) -> Vec<(i32, i32)> {
        let (corners, turn, inner) = MARKS[self.0 % MARKS.len()];
        let corner = |nth: usize| {
            let (sine, cosine) = (TAU * (turn + nth as f64 / corners as f64)).sin_cos();
            // A mark with few corners looks smaller.
            let radius = radius * (0.8 + 1.5 / corners as f64) * if nth % 2 == 1 { inner } else { 1.0 / inner.sqrt() };
            ((radius * sine).round() as i32, (-radius * cosine).round() as i32)
        };
        (0..corners).map(corner).collect()
    }

    /// Its mark around a point, for a legend.
    pub fn svg(self, x: i32, y: i32) -> String {
        let RGBColor(red, green, blue) = self.colour();
        let points: String =
            self.corners(6.0).iter().map(|(right, down)| format!("{},{} ", x + right, y + down)).collect();
        format!(r##"<polygon points="{points}" fill="#{red:02x}{green:02x}{blue:02x}"/>"##)
    }
}

pub struct Series {
    pub look: Look,
    pub is_line: bool,
    pub points: Vec<(f64, f64)>,
}

#[derive(Clone, Copy)]
pub enum Axis {
    Linear(&'static str),
    Log(&'static str),
}

impl Axis {
    fn title(self) -> &'static str {
        let (Axis::Linear(title) | Axis::Log(title)) = self;
        title
    }

    /// Where a value is drawn.
    fn place(self, value: f64) -> f64 {
        if let Axis::Log(_) = self { value.max(1e-9).log10() } else { value }
    }

    /// The range that holds these places, and the most ticks on it. Only whole powers of ten get one.
    fn span(self, places: impl Iterator<Item = f64>) -> (Range<f64>, usize) {
        let (low, high) = places.minmax().into_option().unwrap_or_default();
        let margin = if high > low { (high - low) * 0.04 } else { 0.5 };
        match self {
            Axis::Linear(_) => ((low - margin).max(0.0)..high + margin, 8),
            Axis::Log(_) => (low.floor()..high.floor() + 1.0, (high.floor() - low.floor() + 2.0).min(9.0) as usize),
        }
    }

    fn tick(self, place: f64) -> String {
        let value = if let Axis::Log(_) = self { 10_f64.powf(place) } else { place };
        let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k"), (1.0, ""), (1e-3, "m"), (1e-6, "µ")];
        let is_unit = |&(unit, _): &(f64, &str)| value >= unit * 0.999 && !(0.099..1.0).contains(&value);
        let (unit, suffix) = units.into_iter().find(is_unit).unwrap_or((1.0, ""));
        format!("{}{suffix}", words::decimal(value / unit))
    }
}

/// Some series must have a point.
pub fn draw([across, up]: [Axis; 2], series: &[Series]) -> Result<String, DrawingAreaErrorKind<io::Error>> {
    let points = || series.iter().flat_map(|series| &series.points);
    let (x_range, x_ticks) = across.span(points().map(|point| across.place(point.0)));
    let (y_range, y_ticks) = up.span(points().map(|point| up.place(point.1)));
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    let mut chart = ChartBuilder::on(&area)
        .margin(12)
        .margin_right(28)
        .x_label_area_size(46)
        .y_label_area_size(62)
        .build_cartesian_2d(x_range, y_range)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(RGBColor(228, 228, 228))
        .x_labels(x_ticks)
        .y_labels(y_ticks)
        .x_desc(across.title())
        .y_desc(up.title())
        .x_label_formatter(&|&place| across.tick(place))
        .y_label_formatter(&|&place| up.tick(place))
        .label_style(("sans-serif", 16))
        .draw()?;
    for Series { look, is_line, points } in series {
        let thinned = |most: usize| {
            let kept = points.iter().rev().step_by(points.len().div_ceil(most).max(1));
            kept.map(|&(x, y)| (across.place(x), up.place(y)))
        };
        let (marks, radius, opacity) = match points.len() {
            _ if *is_line => (MARKS_ON_A_LINE, 5.0, 1.0),
            1 => (1, 7.0, 0.85),
            ..=200 => (200, 3.5, 0.8),
            _ => (MOST_POINTS, 2.5, 0.45),
        };
        if *is_line {
            chart.draw_series(LineSeries::new(thinned(MOST_POINTS), look.colour().stroke_width(2)))?;
        }
        let mark = |point| EmptyElement::at(point) + Polygon::new(look.corners(radius), look.colour().mix(opacity));
        chart.draw_series(thinned(marks).map(mark))?;
    }
    area.present()?;
    drop((chart, area));
    Ok(svg)
}
