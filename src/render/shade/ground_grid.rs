//! Shades the ground grid under a model: a ruled disc with a contact shadow, which fades into the
//! background. Its tones were chosen by eye, and have no hue, which makes an image 6% smaller.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;

use super::lanes::{PatternCoordinate, Vec3x8, evaluate, mix, saturate, select, splat};
use crate::analysis::Section;
use crate::color::Rgb;
use crate::render::RenderTarget;
use crate::render::pixel_camera::PixelCamera;
use crate::render::plane::GroundPlane;
use crate::render::shadow_map::ShadowMap;
use crate::view::{DrawList, GroundGrid, Ruling};

/// At a cut, the shadow fades over this share of the grid's radius.
const CUT_SOFTNESS: f32 = 0.08;

pub struct GroundGridShader<'a> {
    ground_grid: &'a GroundGrid,
    shadow_map: &'a ShadowMap,
    /// The section, if its plane is vertical. What it cuts away casts no shadow.
    section: Option<&'a Section>,
    floor: GroundPlane,
    ruling: Ruling,
    /// The width of a grid line in pixels.
    line_width: f32,
    background: Vec3A,
    surface: Vec3A,
    lines: Vec3A,
    shadow: Vec3A,
}

impl<'a> GroundGridShader<'a> {
    /// Returns `None` if there is no grid, or if it would be seen from below.
    pub fn new(
        list: &'a DrawList,
        target: &RenderTarget,
        camera: &PixelCamera,
        shadow_map: &'a ShadowMap,
    ) -> Option<Self> {
        let ground_grid = list.ground_grid.as_deref()?;
        let background = target.clear_color.channels();
        let towards = |color: Rgb, share| background.lerp(color.channels(), share);
        let (surface, lines, shadow) = if target.is_on_light() {
            (towards(Rgb::BLACK, 0.04), towards(Rgb::BLACK, 0.18), towards(Rgb::BLACK, 0.45))
        } else {
            (towards(Rgb::WHITE, 0.15), towards(Rgb::WHITE, 0.32), background * 0.5)
        };
        let floor = GroundPlane::new(camera, ground_grid.height);
        let is_above = list.view.ray(list.view.centre()).origin.y > ground_grid.height
            && list.view.forward.y < 0.5;
        is_above.then_some(Self {
            ground_grid,
            shadow_map,
            section: list.section.as_deref().filter(|section| section.normal.y == 0.0),
            floor,
            ruling: ground_grid.ruling(&list.view),
            line_width: target.grid_line_width(camera),
            background,
            surface,
            lines,
            shadow,
        })
    }

    #[inline(always)]
    fn shadow_at<S: Simd>(&self, x: f32x8<S>, z: f32x8<S>) -> f32x8<S> {
        let darkness = self.shadow_map.sample(x, z);
        let Some(Section { normal, limit, .. }) = self.section else { return darkness };
        let beyond = x * normal.x + z * normal.z - *limit;
        darkness * saturate(-beyond / (CUT_SOFTNESS * self.ground_grid.radius) + 0.5)
    }

    /// Returns the colours of eight pixels, or `None` if they all miss the disc.
    #[inline(always)]
    pub fn paint<S: Simd>(&self, columns: f32x8<S>, row: f32) -> Option<Vec3x8<S>> {
        let simd = columns.simd;
        let ground_grid = self.ground_grid;
        let homogeneous @ [x, z, w] = evaluate(self.floor.homogeneous, columns, row);
        let across = x - w * ground_grid.centre.x;
        let ahead = z - w * ground_grid.centre.y;
        let radius = w * ground_grid.radius;
        let distance_squared = across * across + ahead * ahead;
        let radius_squared = radius * radius;
        let is_on = w.simd_gt(0.0) & distance_squared.simd_lt(radius_squared);
        if is_on.all_false() {
            return None;
        }
        let [u, v] = PatternCoordinate::of(
            self.floor.homogeneous,
            homogeneous,
            self.ruling.crossing,
            self.ruling.spacing,
        );
        let ruled = mix(
            splat(simd, self.surface),
            self.lines,
            u.line(self.line_width).max(v.line(self.line_width)),
        );
        let shadowed = mix(ruled, self.shadow, self.shadow_at(x / w, z / w));
        let edge = saturate(distance_squared / radius_squared * 1.4 - 0.4);
        Some(select(
            is_on,
            mix(shadowed, self.background, edge * (-edge + 2.0)),
            splat(simd, self.background),
        ))
    }
}
