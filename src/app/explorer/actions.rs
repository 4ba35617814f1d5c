//! What each key does.

use super::keymap::{self, Action};
use super::tools::Tools;
use super::{Explorer, Request};
use crate::input::{Key, Phase};
use crate::place::{Place, Target};

impl Explorer {
    pub(super) fn key(&mut self, key: Key, phase: Phase) -> Option<Request> {
        self.has_changed |= phase != Phase::Released && self.notice.take().is_some();
        match (keymap::action(key, self.situation()), phase) {
            (Some(Action::Push(control, way)), Phase::Released) => {
                self.held.released(key, Some((control, way)))
            }
            (Some(Action::Push(control, way)), Phase::Pressed | Phase::Repeated) => {
                self.held.pressed(key, control, way)
            }
            (_, Phase::Released) => self.held.released(key, None),
            (action, _) => {
                self.held.interrupted();
                return self.act(action?);
            }
        }
        None
    }

    pub(super) fn activate(&mut self) {
        let Place { scene, gallery, puppetry, selection, .. } = &mut self.place;
        let location = match (gallery, *selection) {
            (Some(gallery), _) => gallery.chosen(scene),
            (None, Some(Target::Hotspot(index))) => {
                let hotspot = &scene.hotspots[index];
                // A note is read before its hotspot leads anywhere.
                self.panes.note = !self.panes.note && !hotspot.note.is_empty();
                hotspot.opens.clone().filter(|_| !self.panes.note)
            }
            (None, Some(Target::Point(point))) => {
                if puppetry.is_holding() {
                    puppetry.let_go()
                } else {
                    puppetry.grab(scene, point)
                }
                None
            }
            (None, None) => None,
        };
        self.open(location);
    }

    /// Undoes the latest thing that there is to undo.
    fn go_back(&mut self) {
        if self.panes.help {
            self.panes.help = false;
        } else if self.panes.note {
            self.panes.note = false;
        } else if self.tools.has_open(&self.place, &self.look) && !self.trail.is_opening() {
            self.use_tool(Tools::close_one);
        } else if self.place.selection.is_some() && !self.trail.is_opening() {
            self.place.select(None);
        } else if let Some((mut place, watch)) = self.trail.go_back() {
            place.select(None);
            self.enter(place, watch);
        }
    }

    pub(super) fn act(&mut self, action: Action) -> Option<Request> {
        let place = &mut self.place;
        match action {
            Action::Push(control, way) => {
                self.held.typed(control, way);
                return None;
            }
            Action::Browse(browse) => place.gallery.as_mut()?.browse(&mut place.scene, browse),
            Action::Select(way) => {
                place.select_next(way);
                self.panes.note = false;
            }
            Action::Activate => self.activate(),
            Action::Tool(work) => self.use_tool(work),
            Action::Reset => place.reset(),
            Action::ShowFrom(view) => place.show_from(view),
            Action::ToggleOrthographic => place.toggle_orthographic(),
            Action::SpinOrPause => place.spin_or_pause(),
            Action::NextMode => place.next_mode(),
            Action::TogglePointerSteering => place.steering.controls.follows_pointer ^= true,
            Action::NextWrapping => place.scene.panorama.as_mut()?.wrapping.toggle(),
            Action::Bend(way) => place.scene.panorama.as_mut()?.wrapping.bend(way),
            Action::WidenStrips(way) => place.scene.panorama.as_mut()?.wrapping.widen(way),
            Action::NextGlyphs => self.look.next_glyphs(&place.scene),
            Action::NextColors => self.look.next_colors(&place.scene),
            Action::ToggleSidebar => {
                self.panes.sidebar = Some(!self.panes().has_sidebar(self.terminal_width))
            }
            Action::NextFinish => self.look.next_finish(),
            Action::ToggleHelp => self.panes.help ^= true,
            Action::Back => self.go_back(),
            Action::Suspend => return Some(Request::Suspend),
            Action::Quit => return Some(Request::Quit),
        }
        self.has_changed = true;
        None
    }
}
