//! What holds for every glyph set.

use ratatui::style::Color;

use super::glyph::tint::{self, to_rgb};
use super::*;
use crate::asset::{Asset, Content, GlyphSet, Material, Node};
use crate::camera::{Camera, Viewport};
use crate::color::{ColorDepth, Rgb};
use crate::geometry::{Axes, Shape};
use crate::job::JobRunner;
use crate::view::{DrawList, Evaluator, Stage, ViewState};

fn model(shape: Shape) -> Asset {
    let mut scene = Asset::model(Axes::default());
    let content = Content::Geometry { geometry: shape.geometry(), material: Material::default() };
    scene.add("shape", Node::default(), content);
    scene
}

fn list(scene: &Asset, turn: f32) -> DrawList {
    let camera = Camera { distance: 2.2, pitch: turn - 50.0, roll: 20.0, ..Camera::default() };
    let state = ViewState {
        camera,
        viewport: Viewport::new(60, 20),
        is_plain: true,
        ..ViewState::default()
    };
    Evaluator::new(Stage::new(scene.clone()), JobRunner::default()).evaluate(&state)
}

fn style(glyphs: GlyphSet, colors: ColorDepth) -> Style {
    Style { glyphs, colors, ..Style::default() }
}

fn cells(frame: &Frame) -> Vec<Cell> {
    frame.rows().flatten().copied().collect()
}

/// How often a cell changes and is back as it was within ten frames.
fn flips(frames: &[Vec<Cell>]) -> usize {
    let flips_after = |frames: &[Vec<Cell>]| {
        let returns = |cell: usize| frames[2..].iter().any(|later| later[cell] == frames[0][cell]);
        (0..frames[0].len())
            .filter(|&cell| frames[1][cell] != frames[0][cell] && returns(cell))
            .count()
    };
    frames.windows(12).map(flips_after).sum()
}

#[test]
fn a_slow_turn_shimmers_less_than_half_as_much_as_unrelated_frames() {
    let scene = model(Shape::Torus);
    for style in [
        style(GlyphSet::Ascii, ColorDepth::None),
        style(GlyphSet::Braille, ColorDepth::None),
        style(GlyphSet::Blocks, ColorDepth::Ansi256),
        style(GlyphSet::Octant, ColorDepth::Ansi16),
    ] {
        let paint = |painter: &mut Painter, step: u8| {
            cells(painter.paint(
                &list(&scene, f32::from(step) * 0.25),
                None,
                &style,
                Quality::Moving,
            ))
        };
        let mut painter = Painter::default();
        let steadied: Vec<_> = (0..160).map(|step| paint(&mut painter, step)).collect();
        let unrelated: Vec<_> = (0..160).map(|step| paint(&mut Painter::default(), step)).collect();
        let (steadied, unrelated) = (flips(&steadied), flips(&unrelated));

        assert!(steadied * 2 < unrelated, "{:?}: {steadied} against {unrelated}", style.glyphs);
    }
}

#[test]
fn stills_and_the_frames_after_them_owe_nothing_to_earlier_frames() {
    let scene = model(Shape::Torus);
    for glyphs in GlyphSet::ALL {
        let style = style(glyphs, ColorDepth::Ansi256);
        let mut painter = Painter::default();
        painter.paint(&list(&scene, 0.0), None, &style, Quality::Moving);
        for (turn, quality) in [(0.5, Quality::Still), (1.0, Quality::Moving)] {
            let list = list(&scene, turn);
            let alone = cells(Painter::default().paint(&list, None, &style, quality));
            assert!(
                cells(painter.paint(&list, None, &style, quality)) == alone,
                "{glyphs:?} {quality:?}"
            );
        }
    }
}

#[test]
fn strokes_are_dark_on_a_light_background() {
    let scene = model(Shape::Sphere);
    for glyphs in [GlyphSet::Ascii, GlyphSet::Depth, GlyphSet::Braille] {
        for colors in [ColorDepth::Ansi16, ColorDepth::Ansi256, ColorDepth::True] {
            let style =
                Style { background: Rgb::WHITE, terminal: Rgb::WHITE, ..style(glyphs, colors) };
            let cells =
                cells(Painter::default().paint(&list(&scene, 0.0), None, &style, Quality::Still));
            let mut pens = cells.iter().filter_map(|cell| to_rgb(cell.foreground));
            assert!(pens.clone().count() > 100 && pens.all(|pen| !pen.is_light()), "{style:?}");
            let yellow = tint::legible(&style, Rgb::hex(0xffff00), Color::Reset);
            assert!(!to_rgb(yellow).unwrap().is_light(), "{style:?}");
        }
    }
}

#[test]
fn sixteen_colours_shade_a_sphere_in_more_steps_than_they_have_greys() {
    let (scene, style) = (model(Shape::Sphere), style(GlyphSet::Blocks, ColorDepth::Ansi16));
    let mut tones = Vec::new();
    for cell in cells(Painter::default().paint(&list(&scene, 0.0), None, &style, Quality::Still)) {
        if " ░▒▓".contains(cell.symbol.base()) && !tones.contains(&cell) {
            tones.push(cell);
        }
    }
    assert!(tones.len() >= 7, "{tones:?}");
}
