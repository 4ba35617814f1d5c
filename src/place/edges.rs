//! Keeping the camera from turning off the edge of a panorama.

use glam::Vec2;

use super::Place;
use crate::asset::AssetKind;

impl Place {
    /// Stops the camera where the edge of art that is shown alone reaches the picture's centre.
    pub(super) fn keep_art_in_view(&mut self) {
        let Some(panorama) =
            self.scene.panorama.as_ref().filter(|_| self.scene.kind == AssetKind::Panorama)
        else {
            return;
        };
        let layout = panorama.layout(&self.scene, self.viewport);
        let size = Vec2::new(panorama.art.width() as f32, panorama.art.height() as f32);
        let [first, last] = [Vec2::ZERO, size].map(|corner| panorama.angles_of(corner, layout));
        let (controls, authored) =
            (&mut self.steering.controls, &self.scene.start.controls.pitch_limits);
        controls.pitch_limits = last.y.max(*authored.start())..=first.y.min(*authored.end());
        controls.yaw_limits = layout.flat.map(|_| first.x..=last.x);
    }

    /// Stops the camera where the edge of a photo that is shown alone reaches the picture's edge.
    pub(super) fn keep_photo_in_view(&mut self) {
        if let (Some(photo), AssetKind::Panorama) = (&self.scene.photo, self.scene.kind) {
            let aims = photo.aims(self.camera.fov, self.viewport);
            let (controls, authored) =
                (&mut self.steering.controls, &self.scene.start.controls.pitch_limits);
            controls.pitch_limits =
                aims.low.y.max(*authored.start())..=aims.high.y.min(*authored.end());
            controls.yaw_limits = (!aims.goes_round()).then_some(aims.low.x..=aims.high.x);
        }
    }
}
