//! Several views of one model in one picture, each with its label, under a heading.

use glam::{IVec2, UVec2, ivec2, uvec2};

use super::{Figure, Frame, Painter, Quality, Style};
use crate::asset::Asset;
use crate::camera::{Projection, Viewport};
use crate::color::Rgb;
use crate::job::JobRunner;
use crate::number::Rounded;
use crate::render::{Caption, Overlay, TextWriter};
use crate::view::{
    CameraOverrides, DrawList, SceneView, Stage, StandardView, Thoroughness, ViewState,
};

/// The rows of the heading, and of each label.
const HEADING_ROWS: u16 = 1;
const LABEL_ROWS: u16 = 1;

pub struct Sheet {
    /// An empty scene of the sheet's size, on which the text is written.
    page: DrawList,
    captions: Captions,
    /// Each view, with the cell of its top left corner.
    tiles: Vec<(UVec2, DrawList)>,
}

struct Captions {
    lines: Vec<(IVec2, String)>,
    color: Rgb,
}

impl Sheet {
    /// Lays `sides` out over the viewport of `view`. There is no sheet if they do not fit.
    ///
    /// The six sides are orthographic and share one scale, so that lengths can be compared.
    pub fn new(view: &mut SceneView, sides: &[StandardView], style: &Style) -> Option<Self> {
        let (whole, overrides) = (view.state.viewport, view.navigation.overrides());
        let (columns, tile) = grid(whole, sides.len() as u16)?;
        view.navigate().resize(tile);
        let aim = |&side: &StandardView| {
            let projection = if side == StandardView::Iso {
                overrides.projection
            } else {
                Some(Projection::Orthographic)
            };
            CameraOverrides { view: Some(side), projection, ..overrides }
                .camera(&view.evaluator, &view.state)
        };
        let mut cameras: Vec<_> = sides.iter().map(aim).collect();
        let mut flat: Vec<_> =
            cameras.iter_mut().filter(|it| it.projection == Projection::Orthographic).collect();
        let distance = flat.iter().map(|camera| camera.distance).fold(0.0, f32::max);
        flat.iter_mut().for_each(|camera| camera.distance = distance);

        let extent = view.evaluator.measure(&view.state, Thoroughness::Extent).extent;
        let size = extent.map(|it| it.max - it.min).unwrap_or_default();
        let unit = view.asset().unit.map(|unit| format!(" {unit}")).unwrap_or_default();
        let lengths = |lengths: &[f64]| {
            let rounded =
                lengths.iter().map(|&it| Rounded::new(it, size.max_element(), 4).to_string());
            rounded.collect::<Vec<_>>().join(" x ") + &unit
        };
        let mut lines =
            vec![(IVec2::ZERO, format!("{}   {}", lengths(&size.to_array()), view.asset().title))];
        let mut tiles = Vec::new();
        for ((index, side), camera) in (0..).zip(sides).zip(cameras) {
            let corner = uvec2(
                (index % columns * (tile.cols + 1)).into(),
                (HEADING_ROWS + LABEL_ROWS + index / columns * (tile.rows + LABEL_ROWS)).into(),
            );
            let upright = (view.axes().up.upright().as_dquat() * size).abs();
            let seen = (camera.orientation().inverse().as_dquat() * upright).abs();
            let label = match side {
                StandardView::Iso => side.name().to_owned(),
                _ => format!("{}  {}", side.name(), lengths(&[seen.x, seen.y])),
            };
            lines.push((
                corner.as_ivec2() - ivec2(0, LABEL_ROWS.into()),
                label.chars().take(tile.cols.into()).collect(),
            ));
            let mut list = view.evaluator.evaluate(&ViewState { camera, ..view.state.clone() });
            // One legend serves all views.
            if usize::from(index) + 1 < sides.len() {
                list.colors = list.colors.without_legend().into();
            }
            tiles.push((corner, list));
        }
        let state = ViewState { viewport: whole, is_plain: true, ..ViewState::default() };
        let page = SceneView::new(
            Stage::new(Asset::default()),
            state,
            CameraOverrides::default(),
            JobRunner::default(),
        )
        .draw_list();
        Some(Self {
            page,
            captions: Captions { lines, color: Rgb::TEXT.readable_on(style.background) },
            tiles,
        })
    }

    pub fn frame(&self, style: &Style) -> Frame {
        let mut frame = Painter::default()
            .paint(&self.page, Some(&self.captions), style, Quality::Still)
            .clone();
        for (corner, list) in &self.tiles {
            let mut painter = Painter::default();
            for (row, cells) in
                (corner.y as usize..).zip(painter.paint(list, None, style, Quality::Still).rows())
            {
                for (col, cell) in (corner.x as usize..).zip(cells) {
                    *frame.cell_mut(col, row) = *cell;
                }
            }
        }
        frame
    }

    /// `paint` returns the pixels of one scene, by rows.
    pub fn pixels<P: Copy>(
        &self,
        figure: Figure,
        mut paint: impl FnMut(Figure, &DrawList, Option<&dyn Overlay>) -> Vec<P>,
    ) -> Vec<P> {
        let mut pixels = paint(figure, &self.page, Some(&self.captions));
        let cell = figure.size().as_vec2() / self.page.view.viewport.size();
        for (corner, list) in &self.tiles {
            let start = (corner.as_vec2() * cell).as_uvec2();
            let size = (list.view.viewport.size() * cell).as_uvec2().min(figure.size() - start);
            let Some(part) = Figure::new(size.x, size.y) else { continue };
            for (y, row) in (start.y..).zip(paint(part, list, None).chunks(size.x as usize)) {
                pixels[(y * figure.size().x + start.x) as usize..][..row.len()]
                    .copy_from_slice(row);
            }
        }
        pixels
    }
}

impl Overlay for Captions {
    fn draw(&self, writer: &mut TextWriter) -> usize {
        for (at, text) in &self.lines {
            Caption::new(*at, self.color, writer).put(text);
        }
        0
    }
}

/// Returns the number of columns that leaves most room for a model, and the size of a tile.
fn grid(whole: Viewport, count: u16) -> Option<(u16, Viewport)> {
    let tile = |columns: u16| {
        let rows = (whole.rows.checked_sub(HEADING_ROWS)? / count.div_ceil(columns))
            .checked_sub(LABEL_ROWS)?;
        let cols = (whole.cols.saturating_add(1) / columns).checked_sub(1)?;
        (cols >= 8 && rows >= 3).then_some((columns, Viewport { cols, rows, ..whole }))
    };
    // Most parts are wider than they are high.
    let room = |(_, tile): &(u16, Viewport)| {
        (f32::from(tile.cols) * tile.cell_aspect / 1.4).min(tile.rows.into())
    };
    (1..=count).filter_map(tile).max_by(|one, other| room(one).total_cmp(&room(other)))
}
