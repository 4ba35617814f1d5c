//! One frame's worth of things to draw: all that the renderer is told of a scene.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{Colors, GroundGrid, Pose, PosedObject, ShadingMode};
use crate::analysis::{self, Feature, Flaws, Hit, PickTarget, Section, Snap};
use crate::asset::{Content, Environment, Hotspot, Material, StripLayout, Transparency};
use crate::camera::{Ray, View};
use crate::color::Rgb;
use crate::geometry::{Bounds, Element, Instance, Up};

/// A draw list shares the evaluator's caches, and so is cheap to make and can be sent to a job.
/// While one is kept, the evaluator has to copy a pose before it can move it.
#[derive(Clone, Debug)]
pub struct DrawList {
    pub view: View,
    /// The axis of the file that points up.
    pub up: Up,
    pub pose: Arc<Pose>,
    pub environment: Arc<Environment>,
    /// The size of the environment's art strip, if it has one.
    pub strip_layout: Option<StripLayout>,
    pub hotspots: Arc<[Hotspot]>,
    /// Whether hotspots and the legend are drawn.
    pub shows_markers: bool,
    pub section: Option<Arc<Section>>,
    /// Flaws are listed only while they are shown, and once they have been found.
    pub flaws: Option<Arc<Flaws>>,
    pub ground_grid: Option<Arc<GroundGrid>>,
    pub shading: ShadingMode,
    pub colors: Arc<Colors>,
    /// Multiplies the size at which points are drawn.
    pub point_size: f32,
    /// The albedo that black is lit as, so that a black model can be seen.
    pub black_level: f32,
    /// The name of a part that is drawn to stand out from the others.
    pub highlight: Option<Arc<str>>,
}

impl DrawList {
    /// Whether both give the same picture. What they share with the evaluator goes by identity.
    pub fn shows_the_same_as(&self, other: &Self) -> bool {
        let key = |list: &Self| {
            let Self {
                view,
                up,
                pose,
                environment,
                strip_layout,
                hotspots,
                shows_markers,
                section,
                flaws,
                ground_grid,
                shading,
                colors,
                point_size,
                black_level,
                highlight,
            } = list;
            (
                (view.camera, view.viewport, *up, *strip_layout, *shows_markers),
                (*shading, *black_level, highlight.clone(), Arc::as_ptr(colors), *point_size),
                (Arc::as_ptr(pose), Arc::as_ptr(environment), hotspots.as_ptr()),
                section.as_ref().map(Arc::as_ptr),
                flaws.as_ref().map(Arc::as_ptr),
                ground_grid.as_ref().map(Arc::as_ptr),
            )
        };
        key(self) == key(other)
    }

    /// Finds what shows `at` a place in the picture. A hit's object is an index into the pose.
    pub fn pick<'a>(&'a self, at: Vec2, snap: Snap) -> Option<Hit> {
        let target = |(index, object): (usize, &'a PosedObject)| {
            let Content::Geometry { geometry, material } = &object.content else { return None };
            let instance = Instance::new(geometry, object.transform);
            Some(PickTarget {
                object: index,
                instance,
                culls_back: self.culls_back_faces(material),
            })
        };
        let instances = self.pose.objects.iter().enumerate().filter_map(target);
        let objects = self.pose.objects.iter().enumerate();
        let lines =
            objects.filter_map(|(index, it)| Some((index, &**it.part_lines()?, it.transform)));
        analysis::pick(instances, lines, self.section.as_deref(), &self.view, at, snap)
    }

    /// Whether an opaque surface lies on a ray before `distance`, in units of the ray's direction.
    pub fn is_blocked(&self, ray: Ray, distance: f32) -> bool {
        let is_near_ray = |bounds: Bounds| {
            let (enters, leaves) = bounds.crossings(ray.origin, ray.direction);
            enters.max(0.0) <= leaves.min(distance) * 1.001
        };
        let mut is_blocked = false;
        for object in &self.pose.objects {
            let Content::Geometry { geometry, material } = &object.content else { continue };
            if material.transparency != Transparency::None {
                continue;
            }
            Instance::new(geometry, object.transform).query(is_near_ray, |element| {
                if let Element::Triangle(corners) = element
                    && let Some(depth) = ray.intersect_triangle(corners)
                {
                    is_blocked |=
                        (0.0..distance).contains(&depth) && !self.is_cut_away(ray.at(depth));
                }
            });
        }
        is_blocked
    }

    /// A cut and the flaws view are there to show the inside of a surface, and so cull nothing.
    pub fn culls_back_faces(&self, material: &Material) -> bool {
        material.is_single_sided && self.section.is_none() && self.shading != ShadingMode::Flaws
    }

    /// Names the part that a hit lies on. A cut face belongs to no part.
    pub fn part_of(&self, hit: Hit) -> Option<Arc<str>> {
        Some(Arc::clone(&self.pose.objects[hit.object?].name))
    }

    /// Returns the normal, towards the eye, of the face at `at`, if `hit` lies in its plane. A hit
    /// that has snapped to a corner of the face does.
    pub fn normal_under(&self, at: Vec2, hit: Hit) -> Option<Vec3> {
        let face = if hit.feature == Feature::Surface { hit } else { self.pick(at, Snap::NONE)? };
        let object = face.object.filter(|_| face.feature == Feature::Surface)?;
        let normal = self.pose.objects[object].instance()?.normal_at(face.point)?;
        let offset = hit.point - face.point;
        let ahead = self.view.ray(at).direction;
        (normal.dot(offset).abs() <= offset.length() * 1e-3)
            .then(|| normal * -normal.dot(ahead).signum())
    }

    /// Returns the name and the value of each field at a hit, the one that is shown first.
    pub fn values_at(&self, hit: Hit) -> Vec<(Arc<str>, String)> {
        let instance = hit.object.and_then(|object| self.pose.objects[object].instance());
        let instance = instance.filter(|it| !it.geometry.fields().is_empty());
        let mut values = instance.map_or_else(Vec::new, |it| it.values_at(hit.point));
        let shown = self.colors.legend.as_ref().map(|legend| &legend.title);
        values.sort_by_key(|(field, _)| {
            (Some(&field.name) != shown, field.range[0] == field.range[1])
        });
        values
            .into_iter()
            .map(|(field, value)| (Arc::clone(&field.name), field.describe(value)))
            .collect()
    }

    /// Returns the part of a segment that is not cut away.
    pub fn clip(&self, ends: [Vec3; 2]) -> Option<[Vec3; 2]> {
        match &self.section {
            Some(section) => section.clip(ends),
            None => Some(ends),
        }
    }

    pub fn is_cut_away(&self, point: Vec3) -> bool {
        self.section.as_ref().is_some_and(|section| section.cuts_away(point))
    }

    /// Returns `color` as it looks at `depth`, or `None` where the fog hides everything.
    #[inline]
    pub fn fogged(&self, color: Rgb, depth: f32) -> Option<Rgb> {
        let Some(fog) = self.environment.fog else { return Some(color) };
        let fog_factor = fog.factor(depth);
        (fog_factor < 1.0).then(|| color.mix(fog.color, fog_factor))
    }
}
