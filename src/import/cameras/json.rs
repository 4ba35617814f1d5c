//! Imports the cameras of NeRF's `transforms.json`, and of the `cameras.json` that 3DGS writes.

use glam::{DVec3, Mat3, Quat, Vec2, Vec3, vec2};
use serde::Deserialize;

use super::{TO_OPENCV, add_cameras, viewpoint};
use crate::asset::{Asset, Viewpoint};
use crate::geometry::{Axes, Up};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::importer::Importer;
use crate::import::source::{Source, decode};
use crate::import::{json, ply};

const MAX_BYTES: u64 = 256 << 20;
/// A file that gives no lens has one about 50 degrees wide.
const USUAL_SLOPE: f32 = 0.47;

#[derive(Deserialize)]
struct Transforms {
    frames: Vec<Frame>,
    #[serde(flatten)]
    lens: Lens,
    ply_file_path: Option<String>,
}

#[derive(Deserialize)]
struct Frame {
    #[serde(default)]
    file_path: String,
    /// The rows of the matrix that takes the camera (right, up, back) to the world.
    transform_matrix: Vec<[f32; 4]>,
    #[serde(flatten)]
    lens: Lens,
}

#[derive(Deserialize)]
struct Lens {
    camera_angle_x: Option<f32>,
    camera_angle_y: Option<f32>,
    fl_x: Option<f32>,
    fl_y: Option<f32>,
    w: Option<f32>,
    h: Option<f32>,
}

#[derive(Deserialize)]
struct TrainingCamera {
    #[serde(default)]
    img_name: String,
    width: f32,
    height: f32,
    fx: f32,
    fy: f32,
    position: [f32; 3],
    /// The rows of the matrix that turns the camera (right, down, ahead) into the world.
    rotation: [[f32; 3]; 3],
}

pub fn recognises(start: &[u8], _length: u64) -> bool {
    let text = decode(start);
    let has = |key: &str| text.contains(&format!("\"{key}\""));
    match text.trim_start().chars().next() {
        Some('{') => ["transform_matrix", "camera_angle_x", "fl_x"].into_iter().any(has),
        Some('[') => has("rotation") && has("fx"),
        _ => false,
    }
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let bytes = source.read(MAX_BYTES)?;
    let text = decode(&bytes);
    let malformed = |error: json::Error| source.diagnostic(error.cause).on_line(error.line);
    let mut asset = Asset::model(Axes { origin: DVec3::ZERO, up: Up::NegativeY });
    if text.trim_start().starts_with('[') {
        let cameras: Vec<TrainingCamera> = json::parse(&text).map_err(malformed)?;
        let cameras: Result<_, _> = cameras.iter().map(TrainingCamera::viewpoint).collect();
        return add_cameras(asset, cameras.map_err(|cause| source.diagnostic(cause))?, source);
    }
    let Transforms { frames, lens, ply_file_path } = json::parse(&text).map_err(malformed)?;
    let cameras: Result<Vec<_>, _> = frames.iter().map(|frame| frame.viewpoint(&lens)).collect();
    let cameras = cameras.map_err(|cause| source.diagnostic(cause))?;
    if let Some(path) = ply_file_path {
        let points = ply::load(&source.resource(&path), importer);
        asset = importer.ok_or_warn(points).unwrap_or(asset);
    }
    // Programs disagree on the up axis, but photographers hold their cameras upright.
    asset.axes.up = Up::nearest(cameras.iter().map(|camera| camera.orientation * Vec3::Y).sum());
    add_cameras(asset, cameras, source)
}

impl TrainingCamera {
    fn viewpoint(&self) -> Result<Viewpoint, Cause> {
        let slopes = vec2(self.width / self.fx, self.height / self.fy) / 2.0;
        viewpoint(&self.img_name, self.position.into(), rotation(self.rotation) * TO_OPENCV, slopes)
    }
}

impl Frame {
    fn viewpoint(&self, shared: &Lens) -> Result<Viewpoint, Cause> {
        let rows: &[_; 3] =
            self.transform_matrix.first_chunk().ok_or("a transform_matrix has too few rows")?;
        let get = |value: fn(&Lens) -> Option<f32>| value(&self.lens).or(value(shared));
        let slope = |angle: Option<f32>, side: Option<f32>, focal: Option<f32>| {
            side.zip(focal)
                .map(|(side, focal)| side / focal / 2.0)
                .or(angle.map(|it| (it / 2.0).tan()))
        };
        let across = slope(get(|it| it.camera_angle_x), get(|it| it.w), get(|it| it.fl_x))
            .unwrap_or(USUAL_SLOPE);
        let down = slope(
            get(|it| it.camera_angle_y),
            get(|it| it.h),
            get(|it| it.fl_y).or(get(|it| it.fl_x)),
        );
        let name = self.file_path.rsplit(['/', '\\']).next().unwrap_or_default();
        let orientation = rotation(rows.map(|[x, y, z, _]| [x, y, z]));
        viewpoint(
            name,
            rows.map(|row| row[3]).into(),
            orientation,
            Vec2::new(across, down.unwrap_or(across)),
        )
    }
}

/// Returns the rotation in a matrix of these rows, which may hold a scale too.
fn rotation(rows: [[f32; 3]; 3]) -> Quat {
    let Mat3 { x_axis, y_axis, z_axis } = Mat3::from_cols_array_2d(&rows).transpose();
    Quat::from_rotation_axes(x_axis.normalize(), y_axis.normalize(), z_axis.normalize())
}
