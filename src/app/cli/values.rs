//! Parsers for the values of flags.

use std::ops::RangeInclusive;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::DVec3;
use ratatui::layout::Size;

use crate::analysis::{Extent, Plane};
use crate::camera::Viewport;
use crate::color::Rgb;
use crate::geometry::Axis;
use crate::output::Figure;
use crate::view::CameraOverrides;

/// A picture may have this many cells, which is more than a wall of monitors holds.
const MAX_CELLS: u32 = 250_000;

/// A choice, or `None` for `auto`.
#[derive(Clone, Copy, Debug)]
pub struct Auto<T>(pub Option<T>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    Color(Rgb),
    Transparent,
}

impl Background {
    /// Returns the colour to light and label the picture for. A transparent one mostly goes on paper.
    pub fn color(self) -> Rgb {
        match self {
            Self::Color(color) => color,
            Self::Transparent => Rgb::WHITE,
        }
    }
}

pub fn background(text: &str) -> Result<Background, &'static str> {
    if text.trim().eq_ignore_ascii_case("transparent") {
        return Ok(Background::Transparent);
    }
    let color = text.trim().parse().map(Background::Color);
    color.map_err(|_| "expected a colour such as white or '#202830', or transparent")
}

pub fn auto_or<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = Auto<T>> {
    let names = std::iter::once("auto").chain(all.iter().map(|&choice| name(choice)));
    PossibleValuesParser::new(names)
        .map(move |text| Auto(all.iter().copied().find(|&choice| name(choice) == text)))
}

pub fn named<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let names = all.iter().map(|&choice| name(choice));
    PossibleValuesParser::new(names).try_map(move |text| {
        all.iter().copied().find(|&choice| name(choice) == text).ok_or("unknown")
    })
}

pub fn number(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let value = text.trim().parse().ok().filter(|value| range.contains(value));
        value.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

fn coordinate(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| value.abs() < CameraOverrides::FARTHEST)
}

fn coordinates<const N: usize>(text: &str) -> Option<[f64; N]> {
    text.split(',').map(coordinate).collect::<Option<Vec<_>>>()?.try_into().ok()
}

pub fn point(text: &str) -> Result<DVec3, &'static str> {
    coordinates(text)
        .map(DVec3::from)
        .ok_or("expected three numbers with commas between them, such as 0,1.7,-5")
}

pub fn region(text: &str) -> Result<Extent, &'static str> {
    let corners =
        coordinates(text).map(|[a, b, c, x, y, z]| [DVec3::new(a, b, c), DVec3::new(x, y, z)]);
    corners.and_then(Extent::of).ok_or("expected two corners as six numbers, such as -5,-5,0,5,5,2")
}

pub fn range(text: &str) -> Result<[f64; 2], &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
    let ends: Option<[f64; 2]> = numbers.and_then(|it| it.try_into().ok());
    ends.filter(|[low, high]| (high - low).is_normal())
        .ok_or("expected two different numbers, such as 0,255")
}

pub fn plane(text: &str) -> Result<Plane, &'static str> {
    let parsed = text.split_once('=').and_then(|(name, value)| {
        let axis =
            Axis::ALL.into_iter().find(|axis| name.trim().eq_ignore_ascii_case(axis.name()))?;
        Some(Plane { axis, value: coordinate(value)? })
    });
    parsed.ok_or("expected an axis and a number, such as z=5")
}

fn sides(text: &str) -> Option<(u64, u64)> {
    let (across, down) = text.split_once(['x', 'X'])?;
    Some((across.parse().ok()?, down.parse().ok()?))
}

pub fn pixels(text: &str) -> Result<Figure, String> {
    let (width, height) = sides(text).ok_or("expected a width and a height, such as 1200x720")?;
    let [width, height] = [width, height].map(|side| side.try_into().unwrap_or(u32::MAX));
    Figure::new(width, height).ok_or_else(|| {
        format!("the limits are 1 to {} a side and {} pixels", Figure::MAX_SIDE, Figure::MAX_PIXELS)
    })
}

pub fn size(text: &str) -> Result<Size, String> {
    let (cols, rows) = sides(text).ok_or("expected columns and rows, such as 80x24")?;
    let (max_cols, max_rows) = (Viewport::MAX_COLS, Viewport::MAX_ROWS);
    if cols > max_cols.into() || rows > max_rows.into() || cols * rows > MAX_CELLS.into() {
        return Err(format!(
            "the limits are {max_cols} columns, {max_rows} rows and {MAX_CELLS} cells"
        ));
    }
    Ok(Size::new(cols as u16, rows as u16))
}
