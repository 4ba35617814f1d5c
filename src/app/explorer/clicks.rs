//! What the mouse does to the explorer, beyond moving the camera.

use glam::{Vec2, vec2};
use ratatui::layout::Position;

use super::{Explorer, Request, keymap};
use crate::analysis::Snap;
use crate::asset::AssetKind;
use crate::camera::Viewport;
use crate::input::{Button, Gesture};
use crate::place::{Place, Target};
use crate::render::DrawList;

impl Explorer {
    pub(super) fn gesture(&mut self, gesture: Gesture, at: Position) -> Option<Request> {
        let Viewport { cols, rows, .. } = self.place.viewport;
        let is_press = gesture == Gesture::Press(Button::Primary);
        if is_press && at.y >= rows {
            // A notice takes the place of the hints.
            let shows_hints = self.notice.take().is_none() && !self.trail.is_opening();
            self.has_changed = true;
            let action = keymap::clicked(at.x, self.situation(), self.terminal_width);
            return self.act(action.filter(|_| shows_hints)?);
        }
        if is_press && at.x >= cols && self.tools.parts.is_open {
            self.use_tool(|tools, context| tools.parts.click(context, at.y));
        } else {
            self.point(gesture, vec2(at.x.into(), at.y.into()) + 0.5);
        }
        None
    }

    fn point(&mut self, gesture: Gesture, at: Vec2) {
        if let Place { gallery: Some(gallery), scene, viewport, .. } = &mut self.place {
            let chosen = gallery.point(scene, *viewport, gesture, at);
            return self.open(chosen);
        }
        let (camera, rest) = (
            self.place.camera,
            (self.place.selection, self.steering_offset(), self.situation().activity),
        );
        self.panes.note &= !matches!(gesture, Gesture::Press(_));
        if self.pointer.handle(gesture, at, &mut self.place) {
            self.click(at);
        }
        self.has_changed |= gesture != Gesture::Move
            || rest != (self.place.selection, self.steering_offset(), self.situation().activity);
        if self.place.camera != camera {
            self.stir();
        }
    }

    fn click(&mut self, at: Vec2) {
        let DrawList { scene, view, time } = self.place.list();
        let is_on_model =
            || scene.kind == AssetKind::Model && scene.pick(&view, time, at, Snap::NONE).is_some();
        if !self.tools.parts.is_open && (self.tools.crosshair.is_open || is_on_model()) {
            self.use_tool(|tools, context| tools.crosshair.click(context, at));
        } else if let Some(Target::Hotspot(_)) = self.place.selection {
            self.activate();
        }
    }
}
