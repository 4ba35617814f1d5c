//! Renders the files near the selection for their cards, a few at a time and the nearest first.
//!
//! A folder may hold thousands of large models, so only cells are kept, and only near the selection.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, IVec2};
use ratatui::style::Color;

use super::cards::{CardStyle, Cards, Thumbnail, ThumbnailContent};
use super::layout::CarouselLayout;
use crate::asset::{Art, ArtCell, Carousel, Location};
use crate::camera::Viewport;
use crate::color::{Rgb, indexed};
use crate::import::{FileStamp, ImportOptions, Importer, Progress, Source, TextureSize};
use crate::job::{Job, JobRunner};
use crate::number::Rounded;
use crate::output::{Cell, Figure, Painter, Preferences, Quality, Style};
use crate::render::Overlay;
use crate::view::{
    CameraOverrides, DrawList, Evaluator, SceneView, ShadingMode, Stage, Thoroughness, ViewState,
};

/// Each job holds a whole model in memory, so only this many run at once.
const MAX_JOBS: usize = 2;
/// Thumbnails are kept for this many places beyond those in view, for a user who turns back.
const KEPT_PLACES: usize = 8;
/// The most names that a folder's card lists.
const MAX_LISTED: usize = 12;

#[derive(Default)]
pub struct Thumbnails {
    /// The request that each item's thumbnail was made for, or is being made for.
    requested: BTreeMap<usize, ThumbnailRequest>,
    running: BTreeMap<usize, Job<Thumbnail>>,
    /// Each knows which files its thumbnail was made from.
    loads: BTreeMap<usize, Arc<Progress>>,
    ready: BTreeMap<usize, Thumbnail>,
}

impl Thumbnails {
    pub fn ready(&self) -> &BTreeMap<usize, Thumbnail> {
        &self.ready
    }

    /// Has the thumbnails made again whose files have changed.
    pub fn drop_stale(&mut self) {
        let is_stale = |index: &usize| {
            self.loads.get(index).is_some_and(|it| it.files().iter().any(FileStamp::is_stale))
        };
        self.requested.retain(|index, _| !is_stale(index));
    }

    /// Follows the cards to their new places. A card without one is forgotten.
    pub fn renumber(&mut self, new_index: impl Fn(usize) -> Option<usize>) {
        fn renumber<T>(map: &mut BTreeMap<usize, T>, new_index: impl Fn(usize) -> Option<usize>) {
            *map = std::mem::take(map)
                .into_iter()
                .filter_map(|(index, it)| Some((new_index(index)?, it)))
                .collect();
        }
        renumber(&mut self.requested, &new_index);
        renumber(&mut self.running, &new_index);
        renumber(&mut self.loads, &new_index);
        renumber(&mut self.ready, &new_index);
    }

    /// Works on the items within `reach` places of the selected one. Returns whether any has come.
    pub fn update(
        &mut self,
        carousel: &Carousel,
        selected: usize,
        reach: i32,
        request: ThumbnailRequest,
        jobs: &JobRunner,
    ) -> bool {
        let is_near =
            |index: &usize| carousel.distance(*index, selected) <= reach as usize + KEPT_PLACES;
        self.requested.retain(|index, _| is_near(index));
        self.running.retain(|index, _| is_near(index));
        self.ready.retain(|index, _| is_near(index));
        self.loads.retain(|index, _| is_near(index));

        let mut has_changed = self.collect();
        for places in (0..=reach).flat_map(|places| [places, -places]) {
            let index = carousel.step(selected, places);
            if self.running.len() < MAX_JOBS
                && !self.running.contains_key(&index)
                && self.requested.get(&index) != Some(&request)
                && let Some(location) = carousel.items()[index].preview.clone()
            {
                let progress = Arc::<Progress>::default();
                self.loads.insert(index, Arc::clone(&progress));
                let job = jobs.spawn(move |cancellation| {
                    progress.track(cancellation, || request.render(location))
                });
                self.requested.insert(index, request);
                self.running.insert(index, job);
                // A job that ran inline has ended already, and makes room for the next.
                if jobs.waker().is_none() {
                    has_changed |= self.collect();
                }
            }
        }
        has_changed
    }

    /// Cancels the running jobs. The next update starts them again.
    pub fn cancel(&mut self) {
        for (index, _) in std::mem::take(&mut self.running) {
            self.requested.remove(&index);
        }
    }

    /// Returns whether any job has ended.
    fn collect(&mut self) -> bool {
        let running = self.running.len();
        self.running.retain(|&index, job| {
            let Some(thumbnail) = job.poll() else { return true };
            self.ready.insert(index, thumbnail);
            false
        });
        self.running.len() < running
    }
}

/// Everything but the file that a thumbnail depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct ThumbnailRequest {
    front: Viewport,
    side: Viewport,
    preferences: Preferences,
    card_style: CardStyle,
    shading: ShadingMode,
    is_plain: bool,
    import_options: ImportOptions,
}

impl ThumbnailRequest {
    pub fn new(
        layout: &CarouselLayout,
        gallery: &SceneView,
        preferences: Preferences,
        import_options: ImportOptions,
    ) -> Self {
        let ViewState { viewport, shading, is_plain, .. } = gallery.state;
        let aspect = |cells: IVec2| cells.x as f32 / cells.y as f32;
        // Both faces show the same view, which a turned card squeezes into fewer columns.
        let fitted = |cells: IVec2| Viewport {
            cols: cells.x as u16,
            rows: cells.y as u16,
            cell_aspect: viewport.cell_aspect * aspect(layout.interior_size()) / aspect(cells),
        };
        Self {
            front: fitted(layout.interior_size()),
            side: fitted(layout.side_interior_size()),
            preferences,
            card_style: CardStyle::of(&preferences.style(gallery)),
            shading,
            is_plain,
            import_options,
        }
    }

    fn render(&self, location: Location) -> Thumbnail {
        let mut importer = Importer::default();
        let textures = TextureSize::for_picture(Figure::of_cells(self.front).size().max_element());
        importer.options = ImportOptions { textures, ..self.import_options };
        let read = Source::at(&location).and_then(|it| Ok((importer.load(&it)?, it.is_folder())));
        let (asset, is_folder) = match read {
            Ok(read) => read,
            Err(error) => {
                let error = self.import_options.audience.tell(error);
                return Thumbnail {
                    content: ThumbnailContent::Failure(error.brief()),
                    note: String::new(),
                };
            }
        };
        if is_folder && let Some(carousel) = &asset.carousel {
            let names = carousel.items().iter().take(MAX_LISTED).map(|item| item.label.clone());
            let note = counted(carousel.items().len(), "item");
            return Thumbnail { content: ThumbnailContent::Listing(names.collect()), note };
        }
        let stage = Stage::new(asset);
        let note = if stage.is_model() { describe(&stage) } else { stage.main().title.clone() };
        let [front, side] =
            [self.front, self.side].map(|viewport| self.paint(stage.clone(), viewport));
        Thumbnail { content: ThumbnailContent::View { front, side }, note }
    }

    fn paint(&self, stage: Stage, viewport: Viewport) -> Art {
        let state = ViewState { viewport, is_plain: self.is_plain, ..ViewState::default() };
        let mut view =
            SceneView::new(stage, state, CameraOverrides::default(), JobRunner::default());
        let mut style = Style { pixels: None, ..self.preferences.style(&view) };
        if self.card_style.is_ascii && !style.glyphs.is_ascii() {
            style.glyphs = Preferences::plain_glyphs(&view);
        }
        style.background = self.card_style.fill_color.unwrap_or(style.background);
        // A card has no room for guides, whatever the gallery's own view shows.
        view.state.is_plain = true;

        // A gallery on a card shows no thumbnails of its own, since it might contain itself.
        let thumbnails = &BTreeMap::new();
        let cards = view.asset().carousel.as_deref().map(|carousel| Cards {
            carousel,
            position: view.state.carousel,
            viewport,
            thumbnails,
            title: None,
            style: self.card_style,
        });
        let overlay = cards.as_ref().map(|cards| cards as &dyn Overlay);
        // The shading mode is set after evaluation, so that no card waits for an inspection.
        let list = DrawList { shading: self.shading, ..view.draw_list() };
        let mut painter = Painter::default();
        let frame = painter.paint(&list, overlay, &style, Quality::Still);
        Art::from_rows(frame.rows().map(|row| row.iter().map(art_cell).collect()).collect())
    }
}

fn art_cell(cell: &Cell) -> ArtCell {
    let [foreground, background] = [cell.foreground, cell.background].map(|color| match color {
        Color::Rgb(red, green, blue) => Some(Rgb([red, green, blue])),
        Color::Indexed(index) => Some(indexed(index)),
        _ => None,
    });
    ArtCell { symbol: cell.symbol, foreground, background }
}

/// Gives a model's size along its own axes, and what it is made of.
fn describe(stage: &Stage) -> String {
    let (model, evaluator) = (stage.main(), Evaluator::new(stage.clone(), JobRunner::default()));
    let extent = evaluator.measure(&ViewState::default(), Thoroughness::Extent).extent;
    let size = extent.map_or(DVec3::ZERO, |it| it.max - it.min);
    let sides = size.to_array().map(|side| Rounded::new(side, size.max_element(), 3).to_string());
    let unit = model.unit.map(|unit| format!(" {unit}")).unwrap_or_default();
    let count = match (&model.toolpath, model.triangle_count()) {
        (Some(toolpath), _) => counted(toolpath.moves, "move"),
        (None, 0) => {
            counted(model.objects.iter().map(|it| it.content.positions().len()).sum(), "point")
        }
        (None, triangles) => counted(triangles, "triangle"),
    };
    format!("{}{unit}, {count}", sides.join(" x "))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
