//! Turns keys and gestures into actions, and carries those out on the view state.
//!
//! A key that moves the camera goes to the held keys, which turn it into smooth motion as time passes.

use glam::{Vec2, vec2};
use ratatui::layout::Position;

use super::state::Explorer;
use crate::app::held_keys::HeldKeys;
use crate::app::keymap::{self, Action};
use crate::app::selection;
use crate::app::tools::{Precision, Tools};
use crate::asset::{Arrival, GlyphSet, Mode, Wrapping};
use crate::camera::{Projection, Viewport};
use crate::color::ColorDepth;
use crate::geometry::Up;
use crate::input::{Button, Gesture, Input, Key, Phase};
use crate::presentation::Presentation;
use crate::render::{CellSize, Medium};
use crate::view::{Coloring, Selection, ShadingMode};

/// What the explorer needs its terminal to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Quit,
    Suspend,
}

impl Explorer {
    pub fn handle(&mut self, input: Input) -> Option<Request> {
        match input {
            Input::Key(key, phase) => self.handle_key(key, phase),
            Input::Pointer(gesture, at) => self.handle_gesture(gesture, at),
            Input::FocusLost => {
                self.held_keys = HeldKeys::default();
                None
            }
        }
    }

    fn handle_key(&mut self, key: Key, phase: Phase) -> Option<Request> {
        let key = keymap::meant(key, self.key_context());
        let scrolls_help = self.panes.help && self.help_layout().max_scroll() > 0;
        let in_help = keymap::help_action(key).filter(|_| scrolls_help);
        let action = in_help.or_else(|| keymap::action(key, self.key_context()));
        // One who walks into a door that fails would never see why, if each step cleared the notice.
        let keeps_moving = matches!(action, Some(Action::Move(..))) && self.settling > 0.0;
        if phase != Phase::Released && !keeps_moving && self.notice.take().is_some() {
            self.needs_redraw = true;
        }
        match (action, phase) {
            (Some(Action::Move(control, sign)), Phase::Released) => {
                self.held_keys.released(key, Some((control, sign)))
            }
            (Some(Action::Move(control, sign)), Phase::Pressed | Phase::Repeated) => {
                self.held_keys.pressed(key, control, sign)
            }
            (_, Phase::Released) => self.held_keys.released(key, None),
            (action, _) => {
                self.held_keys.interrupted();
                return self.act(action?);
            }
        }
        None
    }

    fn act(&mut self, action: Action) -> Option<Request> {
        let Presentation { view, gallery, .. } = &mut self.scene.presentation;
        match action {
            Action::Move(control, sign) => {
                self.held_keys.typed(control, sign);
                return None;
            }
            Action::Browse(browse) => gallery.as_mut()?.browse(&mut view.state, browse),
            Action::Step(way) => self.step(way),
            Action::Select(sign) => self.select_next(sign),
            Action::Activate => self.activate(),
            Action::Tool(work) => self.use_tool(work),
            Action::Reset => view.navigate().reset(),
            Action::LookFrom(side) => view.navigate().look_from(side),
            Action::ToggleOrthographic => {
                view.state.camera.projection = match view.state.camera.projection {
                    Projection::Perspective => Projection::Orthographic,
                    Projection::Orthographic => Projection::Perspective,
                }
            }
            Action::SpinOrPause => view.toggle_motion(),
            Action::NextMode => view.next_mode(),
            Action::TogglePointerSteering => {
                view.navigation.steering.controls.follows_pointer ^= true
            }
            Action::NextWrapping => self.change_wrapping(Wrapping::toggle),
            Action::ChangeCurvature(sign) => self.change_wrapping(|wrapping| wrapping.bend(sign)),
            Action::WidenStrips(sign) => self.change_wrapping(|wrapping| wrapping.widen(sign)),
            Action::NextGlyphs => self.next_glyphs(),
            Action::NextColors => {
                let style = self.style();
                // The automatic glyph set follows the colours, but this key is to change only those.
                self.preferences.glyphs = Some(style.glyphs);
                self.preferences.medium = Some(Medium::Characters);
                self.preferences.colors = after(style.colors, ColorDepth::ALL.into_iter().rev());
            }
            Action::NextShading => {
                let choices =
                    ShadingMode::ALL.into_iter().filter(|&mode| mode != ShadingMode::Flaws);
                view.state.shading = after(view.state.shading, choices).unwrap_or_default();
            }
            Action::NextField => {
                let shown = view.draw_list().colors.legend.as_ref().map(|it| it.title.clone());
                let choices = view.stage().color_cycle().into_iter().map(Some).chain([None]);
                let (by, colormap) =
                    (after(shown, choices).flatten(), view.state.coloring.colormap);
                view.state.coloring = Coloring { by, range: None, colormap };
            }
            Action::NextUp => {
                // The axes that files commonly have come first.
                let order = [Up::Y, Up::Z, Up::NegativeY, Up::X, Up::NegativeZ, Up::NegativeX];
                let up = after(view.axes().up, order.into_iter()).unwrap_or_default();
                view.set_up(up);
                self.notice = Some(format!("{} is up", up.name()));
            }
            Action::ToggleSidebar => {
                self.panes.sidebar = Some(!self.panes().has_sidebar(self.terminal.width))
            }
            Action::ToggleHelp => {
                self.panes.help ^= true;
                self.panes.help_scroll = 0;
            }
            Action::ScrollHelp(rows) => {
                let most = self.help_layout().max_scroll();
                self.panes.help_scroll =
                    self.panes.help_scroll.min(most).saturating_add_signed(rows).min(most);
            }
            Action::Back => self.go_back(),
            Action::Suspend => return Some(Request::Suspend),
            Action::Quit => return Some(Request::Quit),
        }
        self.needs_redraw = true;
        None
    }

    /// Goes through the glyph sets, and then to pixels where they can be shown.
    fn next_glyphs(&mut self) {
        let (style, display) = (self.style(), self.preferences.display);
        let sets = GlyphSet::ALL.into_iter().filter(|&glyphs| display.can_show(glyphs)).map(Some);
        let has_pixels = display.pixels.is_some() && self.scene.presentation.gallery.is_none();
        let current = style.pixels.is_none().then_some(style.glyphs);
        let glyphs = after(current, sets.chain(has_pixels.then_some(None))).flatten();
        self.preferences.glyphs = glyphs;
        self.preferences.medium =
            Some(if glyphs.is_some() { Medium::Characters } else { Medium::Pixels });
    }

    fn change_wrapping(&mut self, change: impl FnOnce(&mut Wrapping)) {
        if let Some(mut wrapping) = self.view().strip_wrapping() {
            change(&mut wrapping);
            self.view_mut().state.wrapping = Some(wrapping);
        }
    }

    /// Selects the next target, and turns towards it if it is out of view.
    fn select_next(&mut self, sign: i8) {
        self.panes.note = false;
        let view = self.view_mut();
        view.select(selection::next(view, sign));
        if let Some(target) = view.state.selection
            && view.navigation.mode() != Mode::Orbit
        {
            let degrees = selection::turn_towards(view, target);
            view.navigate().turn_smoothly(degrees);
        }
    }

    /// Opens the selected card or hotspot, or grabs or releases the selected point of a rig.
    fn activate(&mut self) {
        let Presentation { view, gallery, .. } = &mut self.scene.presentation;
        match (gallery, view.state.selection) {
            (Some(gallery), _) => {
                if let Some(location) = gallery.selected(&view.state) {
                    self.open(location, Arrival::default());
                }
            }
            (None, Some(target))
                if !self.panes.note && selection::is_behind_a_wall(view, target) =>
            {
                self.notice = Some("Something is in the way".into());
            }
            (None, Some(Selection::Hotspot(index))) => {
                // A note is read before its hotspot leads anywhere.
                self.panes.note = !self.panes.note && !view.asset().hotspots[index].note.is_empty();
                if !self.panes.note {
                    self.follow(index);
                }
            }
            (None, Some(Selection::RigPoint(_))) if view.rigs.is_dragging() => view.rigs.release(),
            (None, Some(Selection::RigPoint(point))) => view.rigs.grab(&view.state, point),
            (None, None) => {}
        }
    }

    /// Undoes the latest thing that there is to undo.
    fn go_back(&mut self) {
        if self.panes.help {
            self.panes.help = false;
        } else if self.panes.note {
            self.panes.note = false;
        } else if self.loading.is_some() {
            self.cancel_load();
        } else if self.tools.has_open(self.view()) {
            self.use_tool(Tools::close_topmost);
        } else if self.view().state.selection.is_some() {
            self.view_mut().select(None);
        } else {
            self.go_to_last_scene();
        }
    }

    fn handle_gesture(&mut self, gesture: Gesture, reported: Position) -> Option<Request> {
        let scale = self.pointer_cell_size.map_or(Vec2::ONE, CellSize::as_vec2);
        let exact = (vec2(reported.x.into(), reported.y.into()) + 0.5) / scale;
        let at = Position::new(exact.x as u16, exact.y as u16);
        let Viewport { cols, rows, .. } = self.view().state.viewport;
        let is_press = gesture == Gesture::Press(Button::Primary);
        if is_press && at.y >= rows {
            return self.click_hint(at.x);
        }
        if is_press && at.x >= cols && self.tools.parts.is_open {
            self.use_tool(|tools, context| tools.parts.click(context, at.y));
        } else {
            self.point_in_picture(gesture, exact);
        }
        None
    }

    fn click_hint(&mut self, column: u16) -> Option<Request> {
        self.needs_redraw = true;
        // A notice or a progress bar takes the place of the hints.
        if self.notice.take().is_some() || self.loading.is_some() {
            return None;
        }
        self.act(keymap::clicked(column, self.key_context(), self.terminal.width)?)
    }

    fn point_in_picture(&mut self, gesture: Gesture, at: Vec2) {
        if let Presentation { view, gallery: Some(gallery), .. } = &mut self.scene.presentation {
            let position = view.state.carousel;
            let clicked = gallery.point(&mut view.state, gesture, at);
            self.needs_redraw |= view.state.carousel != position;
            if let Some(location) = clicked {
                self.open(location, Arrival::default());
            }
            return;
        }
        let markers = |it: &Self| {
            (it.view().state.selection, it.steering_offset(), it.key_context().activity)
        };
        let markers_before = markers(self);
        let camera_before = self.view().state.camera;
        if let Gesture::Press(_) = gesture {
            self.panes.note = false;
        }
        if self.pointer.handle(gesture, at, &mut self.scene.presentation.view) {
            self.click(at);
        }
        self.needs_redraw |= gesture != Gesture::Move || markers(self) != markers_before;
        if self.view().state.camera != camera_before {
            self.note_motion();
        }
    }

    fn click(&mut self, at: Vec2) {
        let view = self.view();
        if !self.tools.parts.is_open && (self.tools.crosshair.is_open || view.stage().is_model()) {
            let is_exact = self.pointer_cell_size.is_some() && self.style().pixels.is_some();
            let precision = if is_exact { Precision::Pixel } else { Precision::Cell };
            self.use_tool(|tools, context| tools.crosshair.click(context, at, precision));
        } else if let Some(Selection::Hotspot(_)) = view.state.selection {
            self.activate();
        }
    }
}

/// Returns the choice that follows `current`, going round.
fn after<T: PartialEq>(current: T, mut choices: impl Iterator<Item = T> + Clone) -> Option<T> {
    choices.clone().skip_while(|choice| *choice != current).nth(1).or_else(|| choices.next())
}
