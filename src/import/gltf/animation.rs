//! Reads the file's first animation clip, as keyframe tracks for each node that it moves.

use std::sync::Arc;

use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

use super::accessor::Accessor;
use super::reader::Reader;
use super::schema::{Curve, Uint};
use crate::asset::{Interpolate, Interpolation, Period, Track};
use crate::import::diagnostic::Cause;

/// The most animated morph targets of a mesh. Each gets its own copy of the keyframe times, so the
/// count needs a bound; this is a round figure that `docs/formats/gltf.md` promises.
const MAX_TARGETS: usize = 10_000;

#[derive(Default)]
pub struct Clip {
    pub period: Period,
    pub nodes: FxHashMap<Uint, Tracks>,
}

#[derive(Default)]
pub struct Tracks {
    pub translation: Option<Track<Vec3>>,
    pub rotation: Option<Track<Quat>>,
    pub scale: Option<Track<Vec3>>,
    /// The weight track of each morph target.
    pub weights: Option<Arc<[Track<f32>]>>,
}

impl Tracks {
    pub fn animates_transform(&self) -> bool {
        self.translation.is_some() || self.rotation.is_some() || self.scale.is_some()
    }
}

impl Clip {
    pub fn first(reader: &Reader) -> Result<Self, Cause> {
        let mut clip = Self::default();
        let Some(animation) = reader.document.animations.first() else { return Ok(clip) };
        for channel in &animation.channels {
            let Some(node) = channel.target.node else { continue };
            node.lookup(&reader.document.nodes, "node")?;
            let keys =
                Sampler::read(reader, channel.sampler.lookup(&animation.samplers, "sampler")?)?;
            clip.period.0 = keys.times.iter().copied().fold(clip.period.0, f32::max);
            let tracks = clip.nodes.entry(node).or_default();
            match channel.target.path.as_str() {
                "translation" => tracks.translation = Some(keys.track(Vec3::from_array)?),
                "rotation" => tracks.rotation = Some(keys.track(Quat::from_array)?),
                "scale" => tracks.scale = Some(keys.track(Vec3::from_array)?),
                "weights" => tracks.weights = Some(keys.weights()?),
                _ => {}
            }
        }
        Ok(clip)
    }
}

struct Sampler<'a> {
    times: Vec<f32>,
    values: Accessor<'a>,
    interpolation: Interpolation,
}

impl<'a> Sampler<'a> {
    fn read(reader: &'a Reader, curve: &Curve) -> Result<Self, Cause> {
        let interpolation = match curve.interpolation.as_deref() {
            None | Some("LINEAR") => Interpolation::Linear,
            Some("STEP") => Interpolation::Step,
            Some("CUBICSPLINE") => Interpolation::Cubic,
            Some(other) => return Err(format!("unknown interpolation {other:.20}")),
        };
        let times = Accessor::open(reader, curve.input)?.all::<1>()?.into_flattened();
        Ok(Self { times, values: Accessor::open(reader, curve.output)?, interpolation })
    }

    fn track<T: Interpolate, const N: usize>(
        &self,
        value: fn([f32; N]) -> T,
    ) -> Result<Track<T>, Cause> {
        self.track_from(self.values.all()?.into_iter().map(value).collect())
    }

    /// Makes one track for each morph target. The file interleaves them, keyframe by keyframe.
    fn weights(&self) -> Result<Arc<[Track<f32>]>, Cause> {
        let values = self.values.all::<1>()?.into_flattened();
        let per_key = if self.interpolation == Interpolation::Cubic { 3 } else { 1 };
        let targets = (values.len() / (self.times.len() * per_key).max(1)).max(1);
        if targets > MAX_TARGETS {
            return Err(format!("past the limit of {MAX_TARGETS} morph targets"));
        }
        let of = |target| values.iter().skip(target).step_by(targets).copied().collect();
        (0..targets).map(|target| self.track_from(of(target))).collect()
    }

    fn track_from<T: Interpolate>(&self, values: Vec<T>) -> Result<Track<T>, Cause> {
        Track::new(self.times.clone(), values, self.interpolation)
            .ok_or_else(|| "its times are out of order or do not match its values".into())
    }
}
