//! Things to put in a scene from code.

use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec3};

use crate::asset::{Asset, Content, Material, Node};
use crate::color::Rgb;
use crate::geometry::{Axes, Field, Fields, Geometry, Mesh, Shape};
use crate::import::{self, Diagnostic, limits};
use crate::view::Stage;

/// Something to [`add`](crate::Scene::add) to a scene.
///
/// ```
/// use cyclorama::{Object, Scene, Shape};
///
/// let mut scene = Scene::new();
/// scene.add(Object::shape(Shape::Cone).scale([1.0, 2.0, 1.0]).color([240, 120, 40]))?;
/// scene.add(Object::label("tip").position([0.0, 1.2, 0.0]))?;
/// # Ok::<(), cyclorama::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Object {
    kind: ObjectKind,
    name: String,
    position: DVec3,
    rotation: Vec3,
    scale: Vec3,
    color: Option<Rgb>,
    fields: Vec<(String, Vec<f64>)>,
}

#[derive(Clone, Debug)]
enum ObjectKind {
    Shape(Shape),
    Mesh(Vec<Vec3>, Vec<[u32; 3]>),
    Line(Vec<Vec3>),
    Label(String),
}

impl Object {
    /// A simple solid, centred on its position. Its top is towards +Y, also where Z is up.
    pub fn shape(shape: Shape) -> Self {
        Self::new(shape.name(), ObjectKind::Shape(shape))
    }

    /// Triangles that give their corners as indices into `vertices`, wound either way. Without
    /// triangles it is a point cloud.
    pub fn mesh(
        vertices: impl IntoIterator<Item = [f32; 3]>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Self {
        let vertices = vertices.into_iter().map(Vec3::from).collect();
        Self::new("mesh", ObjectKind::Mesh(vertices, triangles.into_iter().collect()))
    }

    /// A thin line through the points.
    pub fn line(points: impl IntoIterator<Item = [f32; 3]>) -> Self {
        Self::new("line", ObjectKind::Line(points.into_iter().map(Vec3::from).collect()))
    }

    /// Text centred on its position, the same size at any distance.
    pub fn label(text: &str) -> Self {
        Self::new("label", ObjectKind::Label(text.to_owned()))
    }

    /// Sets the name by which [`Hit::part`](crate::Hit::part) and errors call the object.
    pub fn name(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// Sets where the object's origin is, in the scene's own axes and units.
    pub fn position(self, position: [f64; 3]) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Sets the rotation in degrees about X, Y and Z, right-handed. It turns about Z first, then X,
    /// then Y.
    pub fn rotation(self, degrees: [f32; 3]) -> Self {
        Self { rotation: degrees.into(), ..self }
    }

    /// Sets the scale factors along the object's own axes, from 0 up.
    pub fn scale(self, factors: [f32; 3]) -> Self {
        Self { scale: factors.into(), ..self }
    }

    /// Sets the colour as red, green and blue, in sRGB.
    pub fn color(self, color: [u8; 3]) -> Self {
        Self { color: Some(Rgb(color)), ..self }
    }

    /// Gives each vertex of a [`mesh`](Self::mesh) or cloud a named number, which
    /// [`Viewer::set_color_by`](crate::Viewer::set_color_by) can show. NaN stands for a missing value.
    ///
    /// ```
    /// use cyclorama::{Object, Scene, Viewer};
    ///
    /// let mut scene = Scene::new();
    /// let points = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    /// scene.add(Object::mesh(points, []).field("speed", [0.5, 2.0, 9.5]))?;
    /// Viewer::new(scene).set_color_by(Some("speed"));
    /// # Ok::<(), cyclorama::Error>(())
    /// ```
    pub fn field(mut self, name: &str, values: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        let name = crate::text::printable(name);
        self.fields.retain(|(old, _)| *old != name);
        self.fields.push((name, values.into_iter().map(Into::into).collect()));
        self
    }

    fn new(name: &str, kind: ObjectKind) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            position: DVec3::ZERO,
            rotation: Vec3::ZERO,
            scale: Vec3::ONE,
            color: None,
            fields: Vec::new(),
        }
    }

    /// Puts it on the stage as an asset of its own, so that the assets there stay as they are.
    pub(super) fn add_to(self, stage: &mut Stage) -> Result<(), Diagnostic> {
        let name = crate::text::printable(&self.name);
        let position = self.position;
        // As in a file, a model far from zero is recentred, so that `f32` can hold it.
        let is_first = stage.is_model() && stage.objects().next().is_none();
        let is_far = position.length() > 1e3 * f64::from(self.scale.max_element());
        let origin = if is_first && is_far { position } else { stage.origin };

        let transform = self.transform().map_err(|cause| Diagnostic::new(&name, cause))?;
        let on_stage = Affine3A { translation: (position - origin).as_vec3a(), ..transform };
        let content = self.content(on_stage).map_err(|cause| Diagnostic::new(&name, cause))?;
        let mut asset = Asset::model(Axes { origin: DVec3::ZERO, up: stage.main().axes.up });
        asset.add(name, Node { transform, ..Node::default() }, content);
        import::complete_model(&mut asset);
        stage.origin = origin;
        stage.add(asset, position);
        Ok(())
    }

    /// Returns its scale and rotation. Its position goes into its placement, which is in `f64`.
    fn transform(&self) -> Result<Affine3A, &'static str> {
        if ![self.position.as_vec3(), self.rotation, self.scale].into_iter().all(is_in_range) {
            return Err("its position, rotation or scale is not finite, or is past 1e18");
        }
        if self.scale.min_element() < 0.0 {
            return Err("its scale is negative");
        }
        let rotation = Node::rotation(self.rotation);
        // A transform has to have an inverse.
        let scale = self.scale.max(Vec3::splat(1e-12));
        Ok(Affine3A::from_scale_rotation_translation(scale, rotation, Vec3::ZERO))
    }

    fn content(self, transform: Affine3A) -> Result<Content, String> {
        if let ObjectKind::Mesh(points, _) | ObjectKind::Line(points) = &self.kind
            && let Some(index) =
                points.iter().position(|&point| !is_in_range(transform.transform_point3(point)))
        {
            return Err(format!("point {index} is not finite, or is past 1e18"));
        }
        let count = if let ObjectKind::Mesh(vertices, _) = &self.kind { vertices.len() } else { 0 };
        if let Some((name, values)) = self.fields.iter().find(|(_, values)| values.len() != count) {
            return Err(format!(
                "the field {name} has {} values for {count} vertices",
                values.len()
            ));
        }
        let fields = self
            .fields
            .into_iter()
            .filter_map(|(name, it)| Field::new(&name, it.into_iter().collect()));
        let material = self.color.map_or_else(Material::default, Material::colored);
        Ok(match self.kind {
            ObjectKind::Shape(shape) => Content::Geometry { geometry: shape.geometry(), material },
            ObjectKind::Mesh(vertices, triangles) => Content::Geometry {
                geometry: geometry(vertices, triangles, fields.collect())?.into(),
                material,
            },
            ObjectKind::Line(points) => Content::polyline(points, material.color),
            ObjectKind::Label(text) if text.trim().is_empty() => {
                Content::polyline(Vec::new(), material.color)
            }
            ObjectKind::Label(text) => {
                Content::Label { text: Arc::new(import::label(&text)?), color: self.color }
            }
        })
    }
}

fn geometry(
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    fields: Vec<Field>,
) -> Result<Geometry, String> {
    limits::check_model(triangles.len(), vertices.len())?;
    let count = vertices.len();
    if let Some(index) = triangles.as_flattened().iter().find(|&&index| index as usize >= count) {
        return Err(format!("a triangle names vertex {index}, but there are only {count}"));
    }
    Ok(Geometry::from_vertices(Mesh {
        fields: Fields::new(fields),
        ..Mesh::new(vertices, triangles)
    }))
}

fn is_in_range(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(limits::COORDINATE as f32)).all()
}
