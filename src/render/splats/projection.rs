//! EWA splatting: a 3D Gaussian is projected through the Jacobian of the perspective at its centre.

use std::ops::Range;

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4Swizzles, vec2, vec3};

use crate::camera::Projection;
use crate::geometry::SplatRun;
use crate::render::draw_call::DrawCall;
use crate::render::pixel_camera::PixelCamera;
use crate::render::{Medium, RenderTarget};
use crate::view::{DrawList, Tint};

/// A fainter contribution to a pixel is left out.
pub const MIN_ALPHA: f32 = 1.0 / 255.0;
/// Training adds this variance, in square pixels, so that no splat falls between the pixels.
const DILATION: f32 = 0.3;
/// Characters show what an image of this many pixels to a cell would.
const NOMINAL_CELL: Vec2 = vec2(12.0, 24.0);
/// The Jacobian is taken at most this share of the picture beyond its edge, where it grows wild.
const MARGIN: f32 = 0.15;
/// Splats nearer than this are left out, unless the whole scene is that small.
const NEAR: f32 = 0.05;

/// A splat on the screen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ellipse {
    pub centre: Vec2,
    /// The logarithm of its falloff at an offset is `falloff.dot((x x, x y, y y))`.
    pub falloff: Vec3,
    pub color: Vec3,
    pub opacity: f32,
    pub reverse_z: f32,
    /// The first column and row that it reaches in the picture, and those after the last.
    pub extent: [[u16; 2]; 2],
}

impl Ellipse {
    pub fn columns(&self) -> Range<usize> {
        self.extent[0][0].into()..self.extent[1][0].into()
    }

    pub fn rows(&self) -> Range<usize> {
        self.extent[0][1].into()..self.extent[1][1].into()
    }
}

pub struct Projector<'a> {
    run: SplatRun<'a>,
    list: &'a DrawList,
    tint: Option<&'a Tint>,
    to_pixels: Mat4,
    /// The rows of `to_pixels` that give x, y and w, without their translation.
    rows: [Vec3; 3],
    to_world: Affine3A,
    /// Where the view comes from, in the splats' own coordinates.
    eye: Vec3,
    near: f32,
    size: Vec2,
    /// The dilation that the scene was trained for, where pixels are coarser than an image's.
    trained_dilation: Option<Vec2>,
}

impl<'a> Projector<'a> {
    pub fn new(
        call: &DrawCall,
        run: SplatRun<'a>,
        list: &'a DrawList,
        target: &RenderTarget,
        camera: &PixelCamera,
    ) -> Self {
        let view = &camera.view;
        let to_world = Affine3A::from_rotation_translation(view.camera.orientation(), view.eye)
            * call.to_camera;
        // The call's own matrix has the jitter of the last sample.
        let to_pixels =
            camera.projection() * (Affine3A::from_quat(view.camera.orientation()) * call.to_camera);
        let is_perspective = view.camera.projection == Projection::Perspective;
        let eye = if is_perspective { Vec3::ZERO } else { Vec3::Z * view.divisor(0.0) * 1e3 };
        let shrinkage = (target.resolution.pixels_per_cell() / NOMINAL_CELL).min(Vec2::ONE);
        Self {
            run,
            list,
            tint: call.tint(list),
            to_pixels,
            rows: [0, 1, 3].map(|row| to_pixels.row(row).xyz()),
            to_world,
            eye: call.to_camera.inverse().transform_point3(eye),
            near: NEAR.min(view.near * 200.0),
            size: vec2(target.resolution.width as f32, target.resolution.height as f32),
            trained_dilation: (target.medium == Medium::Characters)
                .then_some(shrinkage * shrinkage * DILATION),
        }
    }

    /// Returns `None` if the splat does not show.
    #[inline]
    pub fn project(&self, index: usize) -> Option<Ellipse> {
        let splat = &self.run.splats()[index];
        let clip = self.to_pixels * splat.centre.extend(1.0);
        if clip.w <= self.near {
            return None;
        }
        let scale = clip.w.recip();
        let centre = clip.xy() * scale;
        let at = (centre + 0.5).max(self.size * -MARGIN).min(self.size * (1.0 + MARGIN)) - 0.5;
        let across = (self.rows[0] - self.rows[2] * at.x) * scale;
        let down = (self.rows[1] - self.rows[2] * at.y) * scale;
        let spread = splat.spread(across);
        let (variances, shear) =
            (vec2(spread.dot(across), splat.spread(down).dot(down)), spread.dot(down));
        let determinant = |dilation: Vec2| (variances + dilation).element_product() - shear * shear;
        let area = determinant(Vec2::splat(DILATION));

        // A splat that is widened to fill a coarse pixel gets fainter, as in Mip-Splatting.
        let dimming = self.trained_dilation.map_or(1.0, |it| (determinant(it) / area).sqrt());
        let opacity = splat.opacity * dimming;
        let reach = ((variances + DILATION) * 2.0 * (opacity / MIN_ALPHA).ln()).map(f32::sqrt);
        let [first, end] = [centre - reach + 1.0, centre + reach + 1.0]
            .map(|corner| corner.min(self.size).as_u16vec2());
        let is_cut_away = || self.list.is_cut_away(self.to_world.transform_point3(splat.centre));
        if !(area > 0.0 && reach.is_finite() && first.cmplt(end).all()) || is_cut_away() {
            return None;
        }
        let centres = &self.run.centres;
        let color = match self.tint {
            Some(tint) => {
                let color = tint.color_of_point(
                    splat.centre,
                    &centres.cloud.fields,
                    centres.in_cloud(index),
                );
                Vec3::from(color.channels()) / 255.0
            }
            None => self.run.color(index, self.eye),
        };
        Some(Ellipse {
            centre,
            falloff: vec3(variances.y + DILATION, -2.0 * shear, variances.x + DILATION)
                * (-0.5 / area),
            color,
            opacity,
            reverse_z: clip.z * scale,
            extent: [first.into(), end.into()],
        })
    }
}
