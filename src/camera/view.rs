//! A camera joined to a grid of cells: the only place that projects and unprojects.

use std::ops::RangeInclusive;

use glam::{Mat4, Vec2, Vec3, Vec4, vec2};

use super::{Camera, Projection};

/// The grid of cells that a picture fills.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub cols: u16,
    pub rows: u16,
    /// A cell's width divided by its height.
    pub cell_aspect: f32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self::new(80, 24)
    }
}

impl Viewport {
    pub const USUAL_CELL_ASPECT: f32 = 0.5;
    pub const CELL_ASPECTS: RangeInclusive<f32> = 0.1..=4.0;
    /// With these, even a PNG's samples can be counted in 15 bits.
    pub const MOST_COLS: u16 = 2000;
    pub const MOST_ROWS: u16 = 1000;

    pub fn new(cols: u16, rows: u16) -> Self {
        Self { cols, rows, cell_aspect: Self::USUAL_CELL_ASPECT }
    }

    pub fn size(&self) -> Vec2 {
        vec2(self.cols.into(), self.rows.into())
    }

    pub fn is_empty(&self) -> bool {
        self.cols == 0 || self.rows == 0
    }

    /// The picture's true height divided by its true width.
    pub fn tallness(&self) -> f32 {
        f32::from(self.rows.max(1)) / self.cell_aspect / f32::from(self.cols.max(1))
    }
}

/// Where a point of the world lands in the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projected {
    /// In cells from the top left corner; the first cell's centre is (0.5, 0.5).
    pub at: Vec2,
    /// Along the line of sight, from the eye.
    pub depth: f32,
    /// The columns and the rows that one unit of the world spans there.
    pub scale: Vec2,
}

/// The points `origin + direction * depth`; `direction` is not of unit length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    pub fn at(&self, depth: f32) -> Vec3 {
        self.origin + self.direction * depth
    }

    /// The depth, ahead or behind, at which it passes through a triangle from either side.
    pub fn meets(&self, corners: [Vec3; 3]) -> Option<f32> {
        // In single precision, a small triangle far away would be lost in rounding.
        let [a, b, c] = corners.map(|corner| corner.as_dvec3() - self.origin.as_dvec3());
        let direction = self.direction.as_dvec3();
        let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(direction));
        let is_inside =
            sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0);
        let normal = (b - a).cross(c - a);
        Some((normal.dot(a) / normal.dot(direction)) as f32)
            .filter(|depth| is_inside && depth.is_finite())
    }
}

/// What a camera sees through a viewport.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub camera: Camera,
    pub viewport: Viewport,
    pub eye: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    /// The focal length in columns and in rows. The cell's aspect enters here and nowhere else.
    pub focal: Vec2,
    /// Nothing closer to the eye than this is drawn in perspective.
    pub near: f32,
}

impl View {
    pub fn new(camera: Camera, viewport: Viewport) -> Self {
        let orientation = camera.orientation();
        let focal = viewport.size().x.max(1.0) / 2.0 / (camera.fov.to_radians() / 2.0).tan();
        Self {
            camera,
            viewport,
            eye: camera.eye(),
            right: orientation * Vec3::X,
            up: orientation * Vec3::Y,
            forward: orientation * Vec3::NEG_Z,
            focal: vec2(focal, focal * viewport.cell_aspect),
            near: if camera.distance > 0.0 { camera.distance * 1e-3 } else { 1e-3 },
        }
    }

    pub fn centre(&self) -> Vec2 {
        self.viewport.size() / 2.0
    }

    /// `None` for what is behind the viewer.
    pub fn project(&self, point: Vec3) -> Option<Projected> {
        let offset = point - self.eye;
        let depth = offset.dot(self.forward);
        let divisor = self.divisor(depth);
        (divisor >= self.near).then(|| {
            let scale = self.focal / divisor;
            let at = self.centre() + vec2(offset.dot(self.right), -offset.dot(self.up)) * scale;
            Projected { at, depth, scale }
        })
    }

    /// Where something infinitely far along `direction` appears.
    pub fn project_direction(&self, direction: Vec3) -> Option<Vec2> {
        let depth = direction.dot(self.forward);
        let across = vec2(direction.dot(self.right), -direction.dot(self.up));
        // Beyond the widest lens, places run off to infinity.
        (depth > 0.04 * direction.length()).then(|| self.centre() + across * self.focal / depth)
    }

    /// The direction of the infinitely far things that appear `at` a place in the picture.
    pub fn direction(&self, at: Vec2) -> Vec3 {
        let offset = (at - self.centre()) / self.focal;
        self.forward + self.right * offset.x - self.up * offset.y
    }

    /// All the points that appear `at` a place in the picture.
    pub fn ray(&self, at: Vec2) -> Ray {
        let direction = self.direction(at);
        match self.camera.projection {
            Projection::Perspective => Ray { origin: self.eye, direction },
            Projection::Orthographic => Ray {
                origin: self.eye + (direction - self.forward) * self.divisor(0.0),
                direction: self.forward,
            },
        }
    }

    /// Depth in the form that is linear across the picture. Greater is nearer.
    pub fn reverse_z(&self, depth: f32) -> f32 {
        match self.camera.projection {
            Projection::Perspective => depth.recip(),
            Projection::Orthographic => -depth,
        }
    }

    /// The inverse of [`Self::reverse_z`].
    pub fn depth(&self, reverse_z: f32) -> f32 {
        self.reverse_z(reverse_z)
    }

    /// Takes a point, given from the eye, to `(x, y, reverse_z, 1) * w`, with `x` and `y` in cells.
    ///
    /// Leaving the eye's position out keeps precision far from the origin.
    pub fn homogeneous(&self) -> Mat4 {
        let depth = self.forward.extend(0.0);
        let (reverse_z, w) = match self.camera.projection {
            Projection::Perspective => (Vec4::W, depth),
            Projection::Orthographic => (-depth * self.divisor(0.0), Vec4::W * self.divisor(0.0)),
        };
        let x = (self.right * self.focal.x).extend(0.0) + w * self.centre().x;
        let y = (self.up * -self.focal.y).extend(0.0) + w * self.centre().y;
        Mat4::from_cols(x, y, reverse_z, w).transpose()
    }

    /// What sizes at `depth` are divided by.
    pub fn divisor(&self, depth: f32) -> f32 {
        match self.camera.projection {
            Projection::Perspective => depth,
            Projection::Orthographic if self.camera.distance > 0.0 => self.camera.distance,
            Projection::Orthographic => FIRST_PERSON_FOCUS,
        }
    }
}

/// The depth whose sizes an orthographic view keeps when the camera has no pivot ahead of it.
const FIRST_PERSON_FOCUS: f32 = 10.0;
