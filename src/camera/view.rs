//! A camera joined to a grid of cells: projection, unprojection and reverse-Z depth.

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
    pub const DEFAULT_CELL_ASPECT: f32 = 0.5;
    pub const CELL_ASPECTS: RangeInclusive<f32> = 0.1..=4.0;
    /// With these limits, even a PNG's pixel coordinates fit in 15 bits.
    pub const MAX_COLS: u16 = 2000;
    pub const MAX_ROWS: u16 = 1000;

    pub fn new(cols: u16, rows: u16) -> Self {
        Self { cols, rows, cell_aspect: Self::DEFAULT_CELL_ASPECT }
    }

    pub fn size(&self) -> Vec2 {
        vec2(self.cols.into(), self.rows.into())
    }

    pub fn is_empty(&self) -> bool {
        self.cols == 0 || self.rows == 0
    }

    /// Returns the picture's physical height divided by its width.
    pub fn height_over_width(&self) -> f32 {
        f32::from(self.rows.max(1)) / self.cell_aspect / f32::from(self.cols.max(1))
    }
}

/// Where a point of the world lands in the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projected {
    /// The position in cells from the top left corner. The first cell's centre is (0.5, 0.5).
    pub at: Vec2,
    /// The distance from the eye, along the camera's forward axis.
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

    /// Returns the depth, ahead or behind, at which the ray passes through a triangle from either
    /// side. Scalar triple products tell on which side of each edge it passes.
    pub fn intersect_triangle(&self, corners: [Vec3; 3]) -> Option<f32> {
        // In single precision, a small triangle far away would be lost in rounding.
        let [a, b, c] = corners.map(|corner| corner.as_dvec3() - self.origin.as_dvec3());
        let direction = self.direction.as_dvec3();
        let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(direction));
        let is_inside =
            sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0);
        let normal = (b - a).cross(c - a);
        let depth = (normal.dot(a) / normal.dot(direction)) as f32;
        if is_inside && depth.is_finite() { Some(depth) } else { None }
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

    /// Projects a point to cells, or returns `None` if it lies behind the near plane.
    pub fn project(&self, point: Vec3) -> Option<Projected> {
        let offset = point - self.eye;
        let depth = offset.dot(self.forward);
        let divisor = self.divisor(depth);
        if divisor >= self.near {
            let scale = self.focal / divisor;
            let at = self.centre() + vec2(offset.dot(self.right), -offset.dot(self.up)) * scale;
            Some(Projected { at, depth, scale })
        } else {
            None
        }
    }

    /// Returns where something infinitely far along `direction` appears.
    pub fn project_direction(&self, direction: Vec3) -> Option<Vec2> {
        let depth = direction.dot(self.forward);
        let across = vec2(direction.dot(self.right), -direction.dot(self.up));
        // Beyond the widest field of view, positions run off to infinity.
        (depth > 0.04 * direction.length()).then(|| self.centre() + across * self.focal / depth)
    }

    /// Returns the direction of the infinitely far things that appear at a position in the picture.
    pub fn direction(&self, at: Vec2) -> Vec3 {
        let offset = (at - self.centre()) / self.focal;
        self.forward + self.right * offset.x - self.up * offset.y
    }

    /// Returns the ray of all the points that appear at a position in the picture.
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

    /// Converts a depth to reverse-Z, which is what the depth buffer holds. It is linear in screen
    /// space, needs no far plane, and is greater for what is nearer.
    pub fn reverse_z(&self, depth: f32) -> f32 {
        match self.camera.projection {
            Projection::Perspective => depth.recip(),
            Projection::Orthographic => -depth,
        }
    }

    /// Converts reverse-Z back to a depth. The conversion is its own inverse.
    pub fn depth(&self, reverse_z: f32) -> f32 {
        self.reverse_z(reverse_z)
    }

    /// Returns the matrix that takes a point, given from the eye, to `(x, y, reverse_z, 1) * w`,
    /// with `x` and `y` in cells.
    ///
    /// Leaving the eye's position out keeps precision far from the origin.
    pub fn view_projection(&self) -> Mat4 {
        let depth = self.forward.extend(0.0);
        let (reverse_z, w) = match self.camera.projection {
            Projection::Perspective => (Vec4::W, depth),
            Projection::Orthographic => (-depth * self.divisor(0.0), Vec4::W * self.divisor(0.0)),
        };
        let x = (self.right * self.focal.x).extend(0.0) + w * self.centre().x;
        let y = (self.up * -self.focal.y).extend(0.0) + w * self.centre().y;
        Mat4::from_cols(x, y, reverse_z, w).transpose()
    }

    /// Returns the `w` of the perspective divide at `depth`. An orthographic view has a constant
    /// one.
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
