//! Turns the carousel by keys and by the pointer, and keeps its thumbnails up to date.

use std::sync::Arc;

use glam::Vec2;

use super::cards::{CardStyle, Cards};
use super::layout::{CarouselLayout, Transition};
use super::thumbnails::{ThumbnailRequest, Thumbnails};
use crate::asset::{Carousel, Item, Location};
use crate::import::ImportOptions;
use crate::input::{Button, Gesture};
use crate::job::JobRunner;
use crate::output::{Preferences, Style};
use crate::view::{CarouselPosition, SceneView, ViewState};

/// How many items PgUp and PgDn pass.
const PAGE: i32 = 10;
/// The pointer is dragged this many columns for each item, about the width of a side card.
const DRAG_STEP: f32 = 10.0;

/// A way to move the selection. The number is 1 or -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Browse {
    Item(i8),
    Page(i8),
    First,
    Last,
    /// Begins to filter the cards by what is typed.
    Filter,
    Type(char),
    Erase,
    Unfilter,
}

pub struct Gallery {
    all: Arc<Carousel>,
    /// The cards that pass the filter.
    carousel: Arc<Carousel>,
    filter: Option<String>,
    /// What stands above the cards while there is a filter.
    prompt: String,
    /// The character set in which art files are read for their thumbnails.
    import_options: ImportOptions,
    pub(super) thumbnails: Thumbnails,
    transition: Transition,
    drag: Option<Drag>,
}

/// A button that is held down.
struct Drag {
    /// The column from which the next step is measured.
    column: f32,
    has_moved: bool,
}

impl Gallery {
    /// Returns `None` if the view has no carousel.
    pub fn of(view: &SceneView, import_options: ImportOptions) -> Option<Self> {
        let carousel = Arc::clone(view.asset().carousel.as_ref()?);
        Some(Self {
            all: Arc::clone(&carousel),
            carousel,
            filter: None,
            prompt: String::new(),
            import_options,
            thumbnails: Thumbnails::default(),
            transition: Transition::default(),
            drag: None,
        })
    }

    pub fn cancel_thumbnails(&mut self) {
        self.thumbnails.cancel();
    }

    /// Items go round, and pages stop at the first and the last.
    pub fn browse(&mut self, state: &mut ViewState, browse: Browse) {
        let selected = state.carousel.selected as i32;
        let last = self.carousel.items().len() as i32 - 1;
        let places = match browse {
            Browse::Item(way) => way.into(),
            Browse::Page(way) => (i32::from(way) * PAGE).clamp(-selected, last - selected),
            Browse::First => -selected,
            Browse::Last => last - selected,
            Browse::Filter => return self.set_filter(Some(String::new()), state),
            Browse::Type(character) => {
                return self.set_filter(self.filter().map(|it| format!("{it}{character}")), state);
            }
            Browse::Erase => {
                let shorter =
                    self.filter.take().and_then(|mut filter| filter.pop().map(|_| filter));
                return self.set_filter(shorter, state);
            }
            Browse::Unfilter => return self.set_filter(None, state),
        };
        self.turn(state, places);
    }

    pub fn filter(&self) -> Option<&str> {
        self.filter.as_deref()
    }

    /// Lists the cards that pass the filter.
    pub fn items(&self) -> &[Item] {
        self.carousel.items()
    }

    /// Shows the cards of a gallery that has been read again. `selected` is the choice before that.
    pub fn replace_cards(&mut self, all: Arc<Carousel>, selected: usize, state: &mut ViewState) {
        self.all = all;
        self.thumbnails.drop_stale();
        state.carousel.selected = selected;
        self.set_filter(self.filter.clone(), state);
    }

    /// Keeps the choice and the thumbnails of the cards that stay.
    fn set_filter(&mut self, filter: Option<String>, state: &mut ViewState) {
        let wanted = filter.as_deref().unwrap_or_default().to_lowercase();
        let matches: Vec<Item> = self
            .all
            .items()
            .iter()
            .filter(|it| it.label.to_lowercase().contains(&wanted))
            .cloned()
            .collect();
        self.prompt = format!(
            "/{}_   {} of {}",
            filter.as_deref().unwrap_or_default(),
            matches.len(),
            self.all.items().len()
        );
        let none =
            || Carousel::new(vec![Item { label: "no name matches".into(), ..Item::default() }]);
        let Some(carousel) = Carousel::new(matches).or_else(none) else { return };
        let old = self.carousel.items();
        let new_index =
            |index: usize| carousel.items().iter().position(|it| it.label == old[index].label);
        state.carousel = CarouselPosition {
            selected: new_index(state.carousel.selected).unwrap_or(0),
            offset: 0.0,
        };
        self.thumbnails.renumber(new_index);
        (self.carousel, self.filter, self.transition) = (carousel, filter, Transition::default());
    }

    /// Handles a gesture `at` a place in the picture, and returns what a click asks to open.
    pub fn point(&mut self, state: &mut ViewState, gesture: Gesture, at: Vec2) -> Option<Location> {
        match gesture {
            Gesture::WheelUp => self.turn(state, -1),
            Gesture::WheelDown => self.turn(state, 1),
            Gesture::Press(Button::Primary) => {
                self.drag = Some(Drag { column: at.x, has_moved: false })
            }
            Gesture::Press(Button::Secondary) => self.drag = None,
            Gesture::Move => {
                let drag = self.drag.as_mut()?;
                let places = ((drag.column - at.x) / DRAG_STEP).trunc();
                drag.column -= places * DRAG_STEP;
                drag.has_moved |= places != 0.0;
                self.turn(state, places as i32);
            }
            Gesture::Release => {
                if !self.drag.take()?.has_moved {
                    return self.click(state, at);
                }
            }
        }
        None
    }

    /// Returns what the selected item opens.
    pub fn selected(&self, state: &ViewState) -> Option<Location> {
        self.carousel.items()[state.carousel.selected].opens.clone()
    }

    /// Eases the selected item towards the centre, and returns whether it moved.
    pub fn advance(&mut self, state: &mut ViewState, seconds: f32) -> bool {
        self.transition.advance(seconds);
        let has_moved = state.carousel.offset != self.transition.offset();
        state.carousel.offset = self.transition.offset();
        has_moved
    }

    /// Whether the passing of time changes anything.
    pub fn is_busy(&self) -> bool {
        self.transition.offset() != 0.0
    }

    /// Starts the thumbnails that are wanted and collects finished ones. Returns whether any came.
    pub fn update_thumbnails(
        &mut self,
        view: &SceneView,
        preferences: &Preferences,
        jobs: &JobRunner,
    ) -> bool {
        let Some(layout) = CarouselLayout::new(&self.carousel, view.state.viewport) else {
            return false;
        };
        let request = ThumbnailRequest::new(&layout, view, *preferences, self.import_options);
        // One card more than is in view is prepared, so that each comes round with its picture on.
        let reach = layout.capacity() + 1;
        self.thumbnails.update(&self.carousel, view.state.carousel.selected, reach, request, jobs)
    }

    /// Returns the cards, to be drawn over the view.
    pub fn cards<'a>(&'a self, view: &'a SceneView, style: &Style) -> Cards<'a> {
        Cards {
            carousel: &self.carousel,
            position: view.state.carousel,
            viewport: view.state.viewport,
            thumbnails: self.thumbnails.ready(),
            title: Some(if self.filter.is_some() { &self.prompt } else { &view.asset().title }),
            style: CardStyle::of(style),
        }
    }

    /// A click on the selected card opens it, and one on another card selects that.
    fn click(&mut self, state: &mut ViewState, at: Vec2) -> Option<Location> {
        let cards = CarouselLayout::new(&self.carousel, state.viewport)?
            .cards(&self.carousel, state.carousel);
        let card = cards.into_iter().rfind(|card| card.contains(at))?;
        if card.index == state.carousel.selected {
            return self.selected(state);
        }
        self.turn(state, (card.slot - state.carousel.offset).round() as i32);
        None
    }

    fn turn(&mut self, state: &mut ViewState, places: i32) {
        let position = &mut state.carousel;
        if places != 0 && self.carousel.items().len() > 1 {
            self.transition =
                Transition::starting_at(position.offset + places.clamp(-PAGE, PAGE) as f32);
            position.selected = self.carousel.step(position.selected, places);
            position.offset = self.transition.offset();
        }
    }
}
