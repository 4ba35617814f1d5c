//! Decodes one primitive: its vertices, its topology, and its skin and morph data.
//!
//! Many primitives may index one long accessor, so each gathers only the vertices that it uses.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};

use super::accessor::Accessor;
use super::draco::DracoMesh;
use super::materials::{Appearance, to_srgb};
use super::reader::Reader;
use super::schema::{Attributes, Primitive, Uint};
use crate::asset::{Influence, MorphDelta, SkinAndMorphs};
use crate::color::Rgb;
use crate::geometry::{Geometry, LineSet, Mesh, SharedGeometry};
use crate::import::diagnostic::Cause;
use crate::import::origin;

pub enum Decoded {
    Surface {
        mesh: SharedGeometry,
        /// The offset that was subtracted from the positions to bring them near zero.
        offset: DVec3,
        skin_and_morphs: Option<Arc<SkinAndMorphs>>,
    },
    Lines(Arc<LineSet>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
}

impl Mode {
    fn of(primitive: &Primitive) -> Result<Self, Cause> {
        use Mode::*;
        let all = [Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan];
        primitive.mode.map_or(Ok(Triangles), |code| code.lookup(&all, "primitive mode").copied())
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

    fn segments(self, corners: &[u32]) -> Vec<[u32; 2]> {
        let strip = corners.array_windows().copied();
        match (self, corners) {
            (Self::Lines, _) => corners.as_chunks().0.to_vec(),
            (Self::LineLoop, &[first, _, .., last]) => strip.chain([[last, first]]).collect(),
            (Self::LineLoop | Self::LineStrip, _) => strip.collect(),
            _ => Vec::new(),
        }
    }

    /// Lists the corners of each point, segment or triangle in turn, and returns them with the mode
    /// that reads such a list and the number of corners to an element.
    fn separated(self, corners: &[u32]) -> (Self, usize, Vec<u32>) {
        match self {
            Self::Points => (self, 1, corners.to_vec()),
            Self::Lines | Self::LineLoop | Self::LineStrip => {
                (Self::Lines, 2, self.segments(corners).into_flattened())
            }
            Self::Triangles | Self::TriangleStrip | Self::TriangleFan => {
                (Self::Triangles, 3, self.triangles(corners).into_flattened())
            }
        }
    }
}

/// The vertices that one primitive uses. Many primitives may index one long accessor.
struct Vertices<'a> {
    pub reader: &'a Reader<'a>,
    pub primitive: &'a Primitive,
    draco: Option<DracoMesh>,
    used: Vec<u32>,
}

impl<'a> Vertices<'a> {
    pub fn used(&self) -> impl ExactSizeIterator<Item = usize> {
        self.used.iter().map(|&vertex| vertex as usize)
    }

    pub fn attribute(&self, name: &str) -> Result<Option<Accessor<'a>>, Cause> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        let id = self.primitive.extensions.draco.as_ref().and_then(|it| it.attributes.get(name));
        let data = self.draco.as_ref().zip(id).map(|(draco, &id)| draco.attribute(id, self.reader));
        Accessor::open_with(self.reader, index, data.transpose()?).map(Some)
    }

    /// Reads an attribute that only affects shading, so that a value that is not finite is a
    /// warning.
    fn shading<const N: usize>(&self, name: &str) -> Result<Vec<[f32; N]>, Cause> {
        let Some(mut accessor) = self.attribute(name)? else { return Ok(Vec::new()) };
        // Integer colours are normalised even where an exporter forgets to say so.
        accessor.is_normalized |= name == "COLOR_0";
        let mut values = accessor.gather_unchecked(self.used())?;
        self.zero_non_finite(name, &mut values);
        if N == 4 && accessor.width == 3 {
            for color in &mut values {
                color[N - 1] = 1.0;
            }
        }
        Ok(values)
    }

    fn zero_non_finite<const N: usize>(&self, name: &str, values: &mut [[f32; N]]) {
        if let Some(value) = values.as_flattened().iter().find(|value| !value.is_finite()) {
            self.reader.warn(format_args!("{name} holds {value}, which is taken as 0"));
            for element in values {
                if !element.iter().all(|value| value.is_finite()) {
                    element.fill(0.0);
                }
            }
        }
    }

    /// Leaves out each point, segment or triangle that has a corner whose position is not finite,
    /// and the vertices that are then unused. Returns the mode that reads the remaining `corners`.
    fn drop_non_finite(
        &mut self,
        mode: Mode,
        corners: &mut Vec<u32>,
        positions: &mut Vec<Vec3>,
    ) -> Mode {
        let (mode, size, elements) = mode.separated(corners);
        let is_finite = |it: &&[u32]| it.iter().all(|&at| positions[at as usize].is_finite());
        *corners = elements.chunks_exact(size).filter(is_finite).flatten().copied().collect();
        self.reader.left_out.update(|count| count + (elements.len() - corners.len()) / size);
        let kept = compact_indices(corners, positions.len());
        *positions = kept.iter().map(|&at| positions[at as usize]).collect();
        self.used = kept.iter().map(|&at| self.used[at as usize]).collect();
        mode
    }

    fn colors(&self, appearance: &Appearance) -> Result<Vec<[u8; 4]>, Cause> {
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

    fn uvs(&self, appearance: &Appearance) -> Result<Vec<Vec2>, Cause> {
        let Some((set, transform)) = appearance.mapping else { return Ok(Vec::new()) };
        let uvs = self.shading(&format!("TEXCOORD_{set}"))?;
        if uvs.is_empty() {
            self.reader
                .warn(format_args!("a texture is not shown: its mesh has no TEXCOORD_{set}"));
        }
        Ok(uvs.into_iter().map(|uv| transform.transform_point2(uv.into())).collect())
    }
}

/// Decodes a primitive's geometry, or returns `None` if it has nothing to draw.
pub fn decode(
    reader: &Reader,
    primitive: &Primitive,
    appearance: &Appearance,
) -> Result<Option<Decoded>, Cause> {
    let mode = Mode::of(primitive)?;
    let draco = decode_draco(reader, primitive)?;
    let mut vertices = Vertices { reader, primitive, draco, used: Vec::new() };
    let Some(positions) = vertices.attribute("POSITION")? else { return Ok(None) };
    let decompressed = vertices.draco.as_ref().and_then(|draco| draco.indices(positions.count));
    // Draco gives separate triangles even where it was given a strip.
    let mut mode = if decompressed.is_some() { Mode::Triangles } else { mode };
    let mut corners = match (decompressed, primitive.indices) {
        (Some(corners), _) => corners?,
        (None, Some(index)) => Accessor::open(reader, index)?.indices(positions.count)?,
        (None, None) => {
            reader.charge_elements(positions.count)?;
            (0..positions.count as u32).collect()
        }
    };
    if mode == Mode::Triangles && !corners.len().is_multiple_of(3) {
        reader.warn("a primitive ends in the middle of a triangle");
    }
    vertices.used = compact_indices(&mut corners, positions.count);
    let mut positions: Vec<Vec3> =
        positions.gather_any(vertices.used())?.into_iter().map(Vec3::from).collect();
    if !positions.iter().all(|position| position.is_finite()) {
        mode = vertices.drop_non_finite(mode, &mut corners, &mut positions);
    }
    let mut mesh = Mesh::new(positions, mode.triangles(&corners));
    mesh.colors = vertices.colors(appearance)?;
    let segments = mode.segments(&corners);
    if !segments.is_empty() {
        return Ok(Some(Decoded::Lines(Arc::new(LineSet::over(mesh, segments)))));
    }
    if mesh.positions.is_empty() || mesh.triangles.is_empty() && mode != Mode::Points {
        return Ok(None);
    }
    let normals = vertices.shading("NORMAL")?.into_iter();
    mesh.normals = normals.map(|normal| Vec3::from(normal).normalize_or_zero()).collect();
    mesh.uvs = vertices.uvs(appearance)?;
    let skin_and_morphs = read_skin_and_morphs(&vertices)?.map(Arc::new);
    let offset = if skin_and_morphs.is_none() { recentre(&mut mesh) } else { DVec3::ZERO };
    if skin_and_morphs.is_some() && !mesh.triangles.is_empty() {
        // Zero normals keep the mesh flat-shaded. Smoothing would renumber the vertices that the
        // skin and the morph targets refer to.
        mesh.normals.resize(mesh.positions.len(), Vec3::ZERO);
    }
    let geometry = match skin_and_morphs {
        Some(_) => Geometry::from_ordered_vertices(mesh),
        None => Geometry::from_vertices(mesh),
    };
    Ok(Some(Decoded::Surface { mesh: geometry.into(), offset, skin_and_morphs }))
}

fn decode_draco(reader: &Reader, primitive: &Primitive) -> Result<Option<DracoMesh>, Cause> {
    let Some(draco) = &primitive.extensions.draco else { return Ok(None) };
    let counted = primitive.indices.iter().chain(primitive.attributes.get("POSITION"));
    let counts = counted.filter_map(|&Uint(index)| reader.document.accessors.get(index));
    let corners = counts.map(|accessor| accessor.count.0).max().unwrap_or_default();
    DracoMesh::decode(reader.view(draco.buffer_view)?, corners).map(Some)
}

/// Returns the sorted list of the vertices that `corners` use, and rewrites `corners` to index it.
fn compact_indices(corners: &mut [u32], count: usize) -> Vec<u32> {
    if count <= corners.len() {
        let mut is_used = vec![false; count];
        for &corner in &*corners {
            is_used[corner as usize] = true;
        }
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
    for position in &mut mesh.positions {
        *position -= offset;
    }
    mesh.bounds.min -= offset;
    mesh.bounds.max -= offset;
    offset.as_dvec3()
}

/// Reads a primitive's morph targets and joint weights, or returns `None` if it is rigid.
fn read_skin_and_morphs(vertices: &Vertices) -> Result<Option<SkinAndMorphs>, Cause> {
    let targets = vertices.primitive.targets.iter().map(|target| morph_deltas(vertices, target));
    let targets: Vec<_> = targets.collect::<Result<_, _>>()?;
    let influences = influences(vertices)?;
    if targets.is_empty() && influences.is_empty() {
        return Ok(None);
    }
    Ok(Some(SkinAndMorphs { targets, influences, ..SkinAndMorphs::default() }))
}

/// Reads a morph target's deltas. Only the vertices that move are kept, since most targets of a
/// face leave most of it alone.
fn morph_deltas(vertices: &Vertices, target: &Attributes) -> Result<Vec<MorphDelta>, Cause> {
    let open = |name: &str| target.get(name).map(|&index| Accessor::open(vertices.reader, index));
    let mut positions =
        open("POSITION").map_or(Ok(Vec::new()), |it| it?.gather_any(vertices.used()))?;
    vertices.zero_non_finite("a morph target", &mut positions);
    let normals =
        open("NORMAL").map_or(Ok(Vec::new()), |it| it?.gather_unchecked(vertices.used()))?;
    let mut deltas = Vec::new();
    for vertex in 0..positions.len().max(normals.len()) {
        let [position, normal] =
            [&positions, &normals].map(|all| all.get(vertex).map_or(Vec3::ZERO, |&it| it.into()));
        if position != Vec3::ZERO || normal != Vec3::ZERO {
            deltas.push(MorphDelta { vertex: vertex as u32, position, normal });
        }
    }
    Ok(deltas)
}

fn influences(vertices: &Vertices) -> Result<Vec<Influence>, Cause> {
    let mut sets = Vec::new();
    while let Some(joints) = vertices.attribute(&format!("JOINTS_{}", sets.len()))?
        && let Some(weights) = vertices.attribute(&format!("WEIGHTS_{}", sets.len()))?
    {
        let mut weights = weights.gather_any::<4>(vertices.used())?;
        vertices.zero_non_finite(&format!("WEIGHTS_{}", sets.len()), &mut weights);
        sets.push((joints.gather::<4>(vertices.used())?, weights));
    }
    if sets.is_empty() {
        return Ok(Vec::new());
    }
    let mut influences = Vec::with_capacity(vertices.used().len() * sets.len() * 4);
    for vertex in 0..vertices.used().len() {
        let pairs = sets
            .iter()
            .flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex]));
        let total: f32 = pairs.clone().map(|(_, weight)| weight.max(0.0)).sum();
        let first = influences.len();
        // Beside a weight of zero, exporters leave any number for the joint.
        influences.extend(pairs.map(|(joint, weight)| {
            if weight > 0.0 {
                Influence { joint: joint as u16, weight: weight / total }
            } else {
                Influence::default()
            }
        }));
        if total == 0.0 {
            influences[first].weight = 1.0;
        }
    }
    Ok(influences)
}
