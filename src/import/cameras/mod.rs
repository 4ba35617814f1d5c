//! Imports the cameras of a reconstruction, and draws each as its frustum.

pub mod colmap;
#[cfg(feature = "scans")]
pub mod json;

use glam::{Quat, Vec2, Vec3, vec3};

use super::diagnostic::{Cause, Diagnostic};
use super::limits;
use super::outliers::trimmed_bounds;
use super::source::Source;
#[allow(unused_imports)]
pub use super::stubs::cameras::*;
use crate::asset::{Asset, Content, Node, Viewpoint};
use crate::color::Rgb;
use crate::geometry::{Bounds, LineSet, Mesh};

const COLOR: Rgb = Rgb::hex(0xff6a5a);
/// A frustum is this share of the scene's diagonal long. It was chosen by eye.
const LENGTH: f32 = 0.04;
/// Triangulation leaves many points far off, so this share at each end of each axis is not framed.
const STRAYS: f32 = 0.03;
/// From the eye to the picture's corners, round those, and a peak that marks the top.
const SEGMENTS: [[u32; 2]; 10] =
    [[0, 1], [0, 2], [0, 3], [0, 4], [1, 2], [2, 3], [3, 4], [4, 1], [1, 5], [5, 2]];
/// Turns a camera's axes from ours (right, up, back) to those of OpenCV (right, down, ahead).
const TO_OPENCV: Quat = Quat::from_xyzw(1.0, 0.0, 0.0, 0.0);

fn viewpoint(
    name: &str,
    eye: Vec3,
    orientation: Quat,
    edge_slopes: Vec2,
) -> Result<Viewpoint, Cause> {
    let name = crate::text::printable(name);
    let is_sound = eye.abs().cmplt(Vec3::splat(limits::COORDINATE as f32)).all()
        && orientation.normalize().is_finite()
        && edge_slopes.cmpgt(Vec2::ZERO).all()
        && edge_slopes.is_finite();
    if !is_sound {
        return Err(format!("the camera {name} has no usable position, direction or lens"));
    }
    // A fisheye's frustum would be wider than the scene.
    let edge_slopes = edge_slopes / (edge_slopes.max_element() / 3.0).max(1.0);
    Ok(Viewpoint { name, eye, orientation: orientation.normalize(), edge_slopes })
}

/// Adds cameras, which are in the file's coordinates, to an asset that may hold their points.
fn add_cameras(
    mut asset: Asset,
    mut cameras: Vec<Viewpoint>,
    source: &Source,
) -> Result<Asset, Diagnostic> {
    if cameras.is_empty() {
        return if asset.objects.is_empty() {
            Err(source.diagnostic("it has no cameras"))
        } else {
            Ok(asset)
        };
    }
    cameras.iter_mut().for_each(|it| it.eye = (it.eye.as_dvec3() - asset.axes.origin).as_vec3());
    let points =
        asset.objects.iter().map(|object| trimmed_bounds(object.content.positions(), STRAYS));
    let scene = Bounds::union(points.chain([Bounds::of(cameras.iter().map(|it| it.eye))]));
    let length = Some(scene.size().length() * LENGTH).filter(|&it| it > 0.0).unwrap_or(1.0);
    let outline = |it: &Viewpoint| {
        let Vec2 { x, y } = it.edge_slopes;
        let corners = [[-x, y], [x, y], [x, -y], [-x, -y], [0.0, y * 1.4]];
        let [a, b, c, d, peak] =
            corners.map(|[x, y]| it.eye + it.orientation * vec3(x, y, -1.0) * length);
        [it.eye, a, b, c, d, peak]
    };
    let vertices = Mesh::new(cameras.iter().flat_map(outline).collect(), Vec::new());
    let segments = (0..cameras.len() as u32)
        .flat_map(|nth| SEGMENTS.map(|ends| ends.map(|end| 6 * nth + end)));
    asset.bulk = Some(Bounds::union([scene, vertices.bounds]));
    asset.add(
        "cameras",
        Node::default(),
        Content::model_lines(LineSet::over(vertices, segments.collect()), COLOR),
    );
    Ok(Asset { viewpoints: cameras, ..asset })
}
