//! Shades the ground grid under a model: a ruled disc with a contact shadow, which fades into the
//! background. Its colours were chosen by eye.

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec3A, Vec3Swizzles, vec2};

use super::lanes::{PatternCoordinate, Vec3x8, evaluate, mix, saturate, select, splat};
use crate::analysis::Section;
use crate::color::Rgb;
use crate::render::RenderTarget;
use crate::render::pixel_camera::PixelCamera;
use crate::render::plane::GroundPlane;
use crate::render::shadow_map::ShadowMap;
use crate::view::{DrawList, GroundGrid};

pub struct GroundGridShader<'a> {
    ground_grid: &'a GroundGrid,
    shadow_map: &'a ShadowMap,
    /// The section, if its plane is vertical. What it cuts away casts no shadow.
    section: Option<&'a Section>,
    floor: GroundPlane,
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
        let background = target.background.channels();
        let towards = |color: u32, share| background.lerp(Rgb::hex(color).channels(), share);
        let (surface, lines, shadow) = if target.is_on_light() {
            (towards(0x000810, 0.04), towards(0x000810, 0.16), towards(0x000810, 0.4))
        } else {
            (towards(0xe8f0ff, 0.16), towards(0xe8f0ff, 0.32), background * 0.5)
        };
        let floor = GroundPlane::new(camera, ground_grid.height);
        let is_above = list.view.ray(list.view.centre()).origin.y > ground_grid.height
            && list.view.forward.y < 0.5;
        is_above.then_some(Self {
            ground_grid,
            shadow_map,
            section: list.section.as_deref().filter(|section| section.normal.y == 0.0),
            floor,
            line_width: camera.line_width(),
            background,
            surface,
            lines,
            shadow,
        })
    }

    #[inline(always)]
    fn shadow_at(&self, x: f32, z: f32, w: f32) -> f32 {
        let position = vec2(x, z) / w;
        let is_cut_away = self.section.is_some_and(|it| position.dot(it.normal.xz()) > it.limit);
        if w > 0.0 && !is_cut_away { self.shadow_map.sample(position) } else { 0.0 }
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
            ground_grid.crossing,
            ground_grid.spacing,
        );
        let ruled = mix(
            splat(simd, self.surface),
            self.lines,
            u.line(self.line_width).max(v.line(self.line_width)),
        );
        // The shadow is so soft that it can be interpolated between the packet's two ends.
        let (first, last) = (self.shadow_at(x[0], z[0], w[0]), self.shadow_at(x[7], z[7], w[7]));
        let shadowed =
            mix(ruled, self.shadow, (columns - columns[0]) * ((last - first) / 7.0) + first);
        let edge = saturate(distance_squared / radius_squared * 1.4 - 0.4);
        Some(select(
            is_on,
            mix(shadowed, self.background, edge * (-edge + 2.0)),
            splat(simd, self.background),
        ))
    }
}
