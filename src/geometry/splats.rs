//! 3D Gaussian splats (Kerbl et al. 2023): soft ellipsoids whose colour changes with the view.
//!
//! Their centres are a point cloud, whose tree also chooses levels of detail. In those, each group of
//! splats is one Gaussian with the group's mean and covariance (Kerbl et al. 2024).

use glam::{Mat3, Quat, Vec3, Vec3Swizzles, vec3};
use rayon::prelude::*;

use super::field::reorder;
use super::points::{self, FIRST_LEVEL};
use super::{Fields, Mesh, Patch, PointCloud, PointRun};

/// The spherical harmonics of degrees 1 to 3 number this many.
pub const MAX_HARMONICS: usize = 15;
/// The spherical harmonic of degree 0, which is 1 / (2 sqrt(pi)).
pub const CONSTANT_HARMONIC: f32 = 0.282_094_8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Splat {
    pub centre: Vec3,
    /// The covariance's xx, yy and zz.
    pub variances: Vec3,
    /// The covariance's xy, yz and zx.
    pub covariances: Vec3,
    /// The mean over all directions, in sRGB from 0 to 1.
    pub color: Vec3,
    /// A merged splat may have more than 1.
    pub opacity: f32,
    /// What one step of its harmonics' weights is worth.
    weight_step: f32,
}

/// Splats, each with `harmonics` weights of red, green and blue.
#[derive(Clone, Debug, Default)]
pub struct SplatList {
    pub splats: Vec<Splat>,
    weights: Vec<[i8; 3]>,
    harmonics: usize,
}

#[derive(Clone, Debug)]
pub struct SplatCloud {
    pub centres: PointCloud,
    all: SplatList,
    /// The levels of the centres' tree, from [`FIRST_LEVEL`] on.
    levels: Vec<SplatList>,
}

/// Consecutive splats of a cloud, or of one of its levels of detail.
#[derive(Clone, Copy)]
pub struct SplatRun<'a> {
    pub centres: PointRun<'a>,
    list: &'a SplatList,
}

impl Splat {
    /// `radii` are the standard deviations along its own axes, which `rotation` turns.
    pub fn new(centre: Vec3, radii: Vec3, rotation: Quat, color: Vec3, opacity: f32) -> Self {
        let rotation =
            glam::Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        let axes = Mat3::from_quat(rotation) * Mat3::from_diagonal(radii);
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = axes * axes.transpose();
        let (variances, covariances) = (vec3(x.x, y.y, z.z), vec3(x.y, y.z, z.x));
        Self { centre, variances, covariances, color, opacity, weight_step: 0.0 }
    }

    pub fn is_finite(&self) -> bool {
        (self.centre + self.variances + self.color + self.opacity).is_finite()
    }

    /// Multiplies a vector by the covariance.
    #[inline]
    pub fn spread(&self, vector: Vec3) -> Vec3 {
        self.variances * vector
            + self.covariances * vector.yzx()
            + self.covariances.zxy() * vector.zxy()
    }

    /// Returns the root of its variances' sum.
    pub fn size(&self) -> f32 {
        self.variances.element_sum().sqrt()
    }

    /// Returns a measure of its area: for a flat splat, the product of its two radii.
    fn area(&self) -> f32 {
        let (along, across) = (self.variances.as_dvec3(), self.covariances.as_dvec3());
        ((along * along.yzx() - across * across).element_sum().max(0.0).sqrt() as f32).max(1e-30)
    }
}

impl SplatList {
    /// Makes a list whose splats have this many harmonics, beside the constant one.
    pub fn new(harmonics: usize) -> Self {
        Self { harmonics: harmonics.min(MAX_HARMONICS), ..Self::default() }
    }

    /// Adds a splat. `weights` gives the weights of a harmonic, which are kept to a byte each.
    pub fn push(&mut self, splat: Splat, weights: impl Fn(usize) -> Vec3) {
        let mut all = [Vec3::ZERO; MAX_HARMONICS];
        let all = &mut all[..self.harmonics];
        for (harmonic, weight) in all.iter_mut().enumerate() {
            *weight = Some(weights(harmonic)).filter(|it| it.is_finite()).unwrap_or_default();
        }
        let step = all.iter().fold(1e-9, |most, it| it.abs().max_element().max(most)) / 127.0;
        let round = |steps: f32| (steps + 0.5_f32.copysign(steps)) as i8;
        self.weights.extend(all.iter().map(|it| (it / step).to_array().map(round)));
        self.splats.push(Splat { weight_step: step, ..splat });
    }

    #[inline]
    fn weights_of(&self, index: usize) -> impl Iterator<Item = Vec3> {
        let weights = self.weights[index * self.harmonics..][..self.harmonics].iter();
        weights.map(|weight| Vec3::from(weight.map(f32::from)))
    }

    fn gather(&self, indices: &[u32]) -> Self {
        let of = |&index: &u32| &self.weights[index as usize * self.harmonics..][..self.harmonics];
        let mut weights = Vec::with_capacity(indices.len() * self.harmonics);
        indices.iter().map(of).for_each(|it| weights.extend_from_slice(it));
        Self { splats: super::mesh::gather(&self.splats, indices), weights, ..*self }
    }

    /// Merges each `group` of splats by moment matching, weighting each by how much it covers.
    fn merged(&self, group: usize) -> Self {
        let mut merged = Self::new(self.harmonics);
        for (first, splats) in (0..).step_by(group).zip(self.splats.chunks(group)) {
            let cover = |splat: &Splat| splat.opacity.max(1e-4) * splat.area();
            let total: f32 = splats.iter().map(cover).sum();
            let centre = splats.iter().map(|it| it.centre * (cover(it) / total)).sum();
            let mut sum = Splat { centre, ..Splat::default() };
            let mut weights = [Vec3::ZERO; MAX_HARMONICS];
            for (index, splat) in (first..).zip(splats) {
                let (share, offset) = (cover(splat) / total, splat.centre - centre);
                sum.variances += (splat.variances + offset * offset) * share;
                sum.covariances += (splat.covariances + offset * offset.yzx()) * share;
                sum.color += splat.color * share;
                for (sum, weight) in weights.iter_mut().zip(self.weights_of(index)) {
                    *sum += weight * (splat.weight_step * share);
                }
            }
            merged.push(Splat { opacity: total / sum.area(), ..sum }, |it| weights[it]);
        }
        merged
    }
}

impl SplatCloud {
    /// Sorts the splats in space. `fields` has a row for each of them.
    pub fn new(mut list: SplatList, mut fields: Fields) -> Self {
        // Splats are merged only with those of like size, or a large one would swallow the detail.
        let count = list.splats.len();
        let sizes =
            (0..count.min(255)).map(|nth| list.splats[points::scattered(nth, count)].size());
        let median = points::nth_least(sizes.collect(), count.min(255) / 2).unwrap_or(1.0);
        let classes: Vec<u8> =
            list.splats.iter().map(|it| ((it.size() / median).log2() / 1.5) as u8).collect();
        let mut order: Vec<u32> = (0..count as u32).collect();
        order.par_sort_by_key(|&index| classes[index as usize]);
        let mut positions: Vec<Vec3> =
            order.iter().map(|&it| list.splats[it as usize].centre).collect();
        let mut rest = &mut positions[..];
        for class in order.chunk_by_mut(|&a, &b| classes[a as usize] == classes[b as usize]) {
            let own;
            (own, rest) = rest.split_at_mut(class.len());
            points::order::sort(own, class);
        }
        fields.reorder(&order);
        // The two lists move one after the other, so that only one is held twice.
        let mut splats = std::mem::take(&mut list.splats);
        reorder(&mut splats, &order);
        let all = SplatList { splats, ..list.gather(&order) };
        drop(list);
        let centres = PointCloud::of_vertices(Mesh { fields, ..Mesh::new(positions, Vec::new()) });
        Self::with_levels(centres.with_tree(), all)
    }

    fn with_levels(centres: PointCloud, all: SplatList) -> Self {
        let mut levels: Vec<SplatList> = Vec::new();
        for _ in FIRST_LEVEL..=centres.tree.as_ref().map_or(0, |tree| tree.last_level()) {
            levels.push(
                levels.last().map_or_else(|| all.merged(1 << FIRST_LEVEL), |it| it.merged(2)),
            );
        }
        Self { centres, all, levels }
    }

    /// Copies some splats, given in rising order, to a new cloud.
    pub fn subset(&self, splats: &[u32]) -> Self {
        Self::with_levels(self.centres.subset(splats), self.all.gather(splats))
    }

    /// Returns the splats of a patch, or else all of them.
    pub fn run(&self, patch: Option<Patch>) -> SplatRun<'_> {
        let centres = self.centres.run(patch);
        let level = centres.level.checked_sub(FIRST_LEVEL);
        SplatRun { centres, list: level.map_or(&self.all, |it| &self.levels[usize::from(it)]) }
    }
}

impl<'a> SplatRun<'a> {
    pub fn splats(&self) -> &'a [Splat] {
        &self.list.splats[self.centres.start..][..self.centres.positions.len()]
    }

    /// Returns a splat's colour as it is seen from `eye`.
    #[inline]
    pub fn color(&self, index: usize, eye: Vec3) -> Vec3 {
        let index = self.centres.start + index;
        let splat = &self.list.splats[index];
        let mut color = splat.color;
        if self.list.harmonics > 0 {
            let basis = harmonics((splat.centre - eye).normalize_or_zero());
            let terms =
                self.list.weights_of(index).zip(basis).map(|(weight, basis)| weight * basis);
            color += terms.sum::<Vec3>() * splat.weight_step;
        }
        color.max(Vec3::ZERO)
    }
}

/// Evaluates the real spherical harmonics of degrees 1 to 3, in the order and with the signs that
/// every splat format uses.
#[inline]
fn harmonics(Vec3 { x, y, z }: Vec3) -> [f32; MAX_HARMONICS] {
    let (zz, plus, minus) = (z * z, x * x + y * y, x * x - y * y);
    [
        -0.488_602_5 * y,
        0.488_602_5 * z,
        -0.488_602_5 * x,
        1.092_548_4 * x * y,
        -1.092_548_4 * y * z,
        0.315_391_57 * (2.0 * zz - plus),
        -1.092_548_4 * x * z,
        0.546_274_2 * minus,
        -0.590_043_6 * y * (plus + 2.0 * minus),
        2.890_611_4 * x * y * z,
        -0.457_045_8 * y * (4.0 * zz - plus),
        0.373_176_33 * z * (2.0 * zz - 3.0 * plus),
        -0.457_045_8 * x * (4.0 * zz - plus),
        1.445_305_7 * z * minus,
        -0.590_043_6 * x * (2.0 * minus - plus),
    ]
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    #[test]
    fn the_harmonics_are_orthonormal_over_the_sphere() {
        const COUNT: usize = 4000;
        let values: Vec<_> = (0..COUNT)
            .map(|at| {
                let z = (at as f32 + 0.5) / COUNT as f32 * 2.0 - 1.0;
                let around = glam::Vec2::from_angle(at as f32 * PI * (3.0 - 5_f32.sqrt()));
                harmonics((around * (1.0 - z * z).sqrt()).extend(z))
            })
            .collect();
        for (a, b) in (0..15).flat_map(|a| (0..15).map(move |b| (a, b))) {
            let integral =
                values.iter().map(|it| it[a] * it[b]).sum::<f32>() * 4.0 * PI / COUNT as f32;
            assert!((integral - f32::from(a == b)).abs() < 0.01, "{a} {b}: {integral}");
        }
    }

    #[test]
    fn a_merged_splat_has_the_mean_and_the_spread_of_its_members_and_covers_as_much() {
        let mut list = SplatList::new(0);
        for x in [-3.0, 3.0] {
            let radii = vec3(4.0, 1.0, 0.0);
            list.push(Splat::new(Vec3::X * x, radii, Quat::IDENTITY, Vec3::ONE, 0.5), |_| {
                Vec3::ZERO
            });
        }
        let merged = list.merged(2).splats[0];
        assert_eq!((merged.centre, merged.variances), (Vec3::ZERO, vec3(25.0, 1.0, 0.0)));
        assert_eq!(merged.opacity, 2.0 * 0.5 * 4.0 / 5.0);
    }
}
