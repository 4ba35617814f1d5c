//! One primitive's vertices and how they are joined.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};

use super::accessor::Accessor;
use super::compression::DracoMesh;
use super::materials::{Appearance, to_srgb};
use super::reader::Reader;
use super::schema::{Primitive, Whole};
use super::{Fault, lines, pliancy};
use crate::asset::SkinAndMorphs;
use crate::color::Rgb;
use crate::geometry::{Geometry, Mesh, SharedGeometry};
use crate::import::origin;

pub enum Decoded {
    Surface {
        mesh: SharedGeometry,
        /// What was subtracted from its positions.
        offset: DVec3,
        pliancy: Option<Arc<SkinAndMorphs>>,
    },
    /// Each with the colour of its first vertex.
    Lines(Vec<(Arc<[Vec3]>, Rgb)>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
}

impl Mode {
    fn of(primitive: &Primitive) -> Result<Self, Fault> {
        use Mode::*;
        let all = [Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan];
        primitive.mode.map_or(Ok(Triangles), |code| code.among(&all, "primitive mode").copied())
    }

    fn triangles(self, corners: &[u32]) -> Vec<[u32; 3]> {
        let threes = corners.windows(3);
        match self {
            Self::Triangles => corners.as_chunks().0.to_vec(),
            Self::TriangleStrip => threes
                .enumerate()
                .map(|(nth, at)| [at[0], at[1 + nth % 2], at[2 - nth % 2]])
                .collect(),
            Self::TriangleFan => threes.map(|at| [at[1], at[2], corners[0]]).collect(),
            Self::Points | Self::Lines | Self::LineLoop | Self::LineStrip => Vec::new(),
        }
    }
}

/// The vertices that a primitive uses. Many primitives may draw on one long list.
pub struct Vertices<'a> {
    pub reader: &'a Reader<'a>,
    pub primitive: &'a Primitive,
    draco: Option<DracoMesh>,
    used: Vec<u32>,
}

impl<'a> Vertices<'a> {
    pub fn used(&self) -> impl ExactSizeIterator<Item = usize> {
        self.used.iter().map(|&vertex| vertex as usize)
    }

    pub fn attribute(&self, name: &str) -> Result<Option<Accessor<'a>>, Fault> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        let id = self.primitive.extensions.draco.as_ref().and_then(|it| it.attributes.get(name));
        let data = self.draco.as_ref().zip(id).map(|(draco, &id)| draco.attribute(id, self.reader));
        Accessor::over(self.reader, index, data.transpose()?).map(Some)
    }

    /// An attribute that only affects shading, and so can spare a few values.
    fn shading<const N: usize>(&self, name: &str) -> Result<Vec<[f32; N]>, Fault> {
        let Some(mut accessor) = self.attribute(name)? else { return Ok(Vec::new()) };
        // Colours in whole numbers are fractions even where an exporter forgets to say so.
        accessor.is_normalized |= name == "COLOR_0";
        let mut values = accessor.pick_any(self.used())?;
        if let Some(value) = values.as_flattened().iter().find(|value| !value.is_finite()) {
            self.reader.warn(format_args!("{name} holds {value}, which is taken as 0"));
            let is_sound = |element: &[f32; N]| element.iter().all(|value| value.is_finite());
            values.iter_mut().filter(|element| !is_sound(element)).for_each(|it| it.fill(0.0));
        }
        if N == 4 && accessor.width == 3 {
            values.iter_mut().for_each(|color| color[N - 1] = 1.0);
        }
        Ok(values)
    }

    fn colors(&self, appearance: &Appearance) -> Result<Vec<[u8; 4]>, Fault> {
        let color = |[red, green, blue, alpha]: [f32; 4]| {
            let Rgb([red, green, blue]) = to_srgb(Vec3::new(red, green, blue));
            [
                red,
                green,
                blue,
                if appearance.is_opaque { u8::MAX } else { (alpha * 255.0 + 0.5) as u8 },
            ]
        };
        Ok(self.shading("COLOR_0")?.into_iter().map(color).collect())
    }

    fn uvs(&self, appearance: &Appearance) -> Result<Vec<Vec2>, Fault> {
        let Some((set, placing)) = appearance.mapping else { return Ok(Vec::new()) };
        let uvs = self.shading(&format!("TEXCOORD_{set}"))?;
        if uvs.is_empty() {
            self.reader
                .warn(format_args!("a texture is not shown: its mesh has no TEXCOORD_{set}"));
        }
        Ok(uvs.into_iter().map(|uv| placing.transform_point2(uv.into())).collect())
    }
}

/// `None` if there is nothing to draw.
pub fn read(
    reader: &Reader,
    primitive: &Primitive,
    appearance: &Appearance,
) -> Result<Option<Decoded>, Fault> {
    let mode = Mode::of(primitive)?;
    let draco = unpack(reader, primitive)?;
    let mut vertices = Vertices { reader, primitive, draco, used: Vec::new() };
    let Some(positions) = vertices.attribute("POSITION")? else { return Ok(None) };
    let unpacked = vertices.draco.as_ref().and_then(|draco| draco.indices(positions.count));
    // Draco gives separate triangles even where it was given a strip.
    let mode = if unpacked.is_some() { Mode::Triangles } else { mode };
    let mut corners = match (unpacked, primitive.indices) {
        (Some(corners), _) => corners?,
        (None, Some(index)) => Accessor::open(reader, index)?.indices(positions.count)?,
        (None, None) => {
            reader.afford(positions.count).map(|()| (0..positions.count as u32).collect())?
        }
    };
    if mode == Mode::Triangles && !corners.len().is_multiple_of(3) {
        reader.warn("a primitive ends in the middle of a triangle");
    }
    vertices.used = renumber(&mut corners, positions.count);
    let positions = positions.pick(vertices.used())?.into_iter().map(Vec3::from).collect();
    let mut mesh = Mesh::new(positions, mode.triangles(&corners));
    mesh.colors = vertices.colors(appearance)?;
    if matches!(mode, Mode::Lines | Mode::LineLoop | Mode::LineStrip) {
        return Ok(Some(Decoded::Lines(lines::trace(&mesh, corners, mode))));
    }
    if mesh.positions.is_empty() || mesh.triangles.is_empty() && mode != Mode::Points {
        return Ok(None);
    }
    let normals = vertices.shading("NORMAL")?.into_iter();
    mesh.normals = normals.map(|normal| Vec3::from(normal).normalize_or_zero()).collect();
    mesh.uvs = vertices.uvs(appearance)?;
    let pliancy = pliancy::read(&vertices)?.map(Arc::new);
    let offset = if pliancy.is_none() { recentre(&mut mesh) } else { DVec3::ZERO };
    if pliancy.is_some() && !mesh.triangles.is_empty() {
        // Zero normals keep it flat: smoothing would renumber the vertices.
        mesh.normals.resize(mesh.positions.len(), Vec3::ZERO);
    }
    Ok(Some(Decoded::Surface { mesh: Geometry::from_vertices(mesh).into(), offset, pliancy }))
}

fn unpack(reader: &Reader, primitive: &Primitive) -> Result<Option<DracoMesh>, Fault> {
    let Some(draco) = &primitive.extensions.draco else { return Ok(None) };
    let counted = primitive.indices.iter().chain(primitive.attributes.get("POSITION"));
    let counts = counted.filter_map(|&Whole(index)| reader.document.accessors.get(index));
    let corners = counts.map(|accessor| accessor.count.0).max().unwrap_or_default();
    DracoMesh::decode(reader.view(draco.buffer_view)?, corners).map(Some)
}

/// Which of `count` vertices are used, in order. `corners` become indices into that list.
fn renumber(corners: &mut [u32], count: usize) -> Vec<u32> {
    if count <= corners.len() {
        let mut is_used = vec![false; count];
        corners.iter().for_each(|&corner| is_used[corner as usize] = true);
        if !is_used.contains(&false) {
            return (0..count as u32).collect();
        }
    }
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    for corner in corners {
        *corner = used.partition_point(|vertex| vertex < corner) as u32;
    }
    used
}

fn recentre(mesh: &mut Mesh) -> DVec3 {
    let offset = origin::choose([mesh.bounds.min.as_dvec3(), mesh.bounds.max.as_dvec3()]).as_vec3();
    let bounds = [&mut mesh.bounds.min, &mut mesh.bounds.max];
    mesh.positions.iter_mut().chain(bounds).for_each(|point| *point -= offset);
    offset.as_dvec3()
}
