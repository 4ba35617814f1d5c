//! Gathers rows into a point cloud, and shows a sample of a large one while it is being read.

use std::time::{Duration, Instant};

use super::{Column, VertexReader, Vertices};
use crate::asset::{Asset, Content, Material, Node};
use crate::color::Rgb;
use crate::geometry::{Axes, Geometry, Mesh, Up};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::importer::Importer;
use crate::import::non_finite::{NonFinite, Omitted};
use crate::import::postprocess::complete_imported_model;
use crate::import::progress::Previews;
use crate::import::source::Source;

/// A preview has about this many points, which take some 20 ms to prepare.
const PREVIEW_POINTS: usize = 250_000;
const FIRST_PREVIEW: Duration = Duration::from_millis(250);
const PREVIEW_INTERVAL: Duration = Duration::from_millis(700);
/// The clock is read once in so many points.
const POINTS_PER_CHECK: usize = 1 << 17;

#[derive(Clone, Copy)]
pub enum UpRule {
    Is(Up),
    /// Y is up, unless the cloud has an intensity or a classification and lies flat as a survey does.
    YUnlessLidar,
}

pub struct CloudReader<'a> {
    source: &'a Source,
    vertices: VertexReader,
    up: UpRule,
    non_finite: NonFinite,
    /// Where previews go, and when the next is due.
    previews: Option<(Previews, Instant)>,
}

impl<'a> CloudReader<'a> {
    pub fn new(
        columns: &[Column],
        up: UpRule,
        source: &'a Source,
        importer: &Importer,
    ) -> Result<Self, Diagnostic> {
        let vertices =
            VertexReader::new(columns, false).map_err(|cause| source.diagnostic(cause))?;
        let previews = Previews::current().filter(|_| importer.shows_one_whole_file());
        let previews = previews.map(|it| (it, Instant::now() + FIRST_PREVIEW));
        Ok(Self { source, vertices, up, non_finite: NonFinite::default(), previews })
    }

    #[inline]
    pub fn push(&mut self, row: &[f64]) -> Result<(), Cause> {
        self.vertices.push(row, &mut self.non_finite)?;
        if self.vertices.len() % POINTS_PER_CHECK == POINTS_PER_CHECK - 1 {
            self.preview();
        }
        Ok(())
    }

    #[cold]
    fn preview(&mut self) {
        if let Some((previews, due)) = self.previews.as_mut().filter(|it| it.1 <= Instant::now()) {
            let mut asset = assemble(self.vertices.sample(PREVIEW_POINTS), self.up, self.source);
            asset.title = self.source.title();
            complete_imported_model(&mut asset);
            previews.publish(asset);
            *due = Instant::now() + PREVIEW_INTERVAL;
        }
    }

    /// Gives no warning for points without a position, which a depth camera's grid has by design.
    pub fn forget_missing_points(&mut self) {
        if self.vertices.len() > 0 {
            self.non_finite.forget(Omitted::Vertex);
        }
    }

    pub fn finish(self, importer: &mut Importer) -> Result<Asset, Diagnostic> {
        self.finish_with(importer, |_| ())
    }

    /// Lets `edit` change the vertices before they become a cloud.
    pub fn finish_with(
        self,
        importer: &mut Importer,
        edit: impl FnOnce(&mut Mesh),
    ) -> Result<Asset, Diagnostic> {
        let Self { source, vertices, up, non_finite, .. } = self;
        let mut vertices = vertices.finish();
        if vertices.mesh.positions.is_empty() {
            let error = non_finite.nothing_left(source);
            return Err(error.unwrap_or_else(|| source.diagnostic("the file has no points")));
        }
        non_finite.warn(source, importer);
        edit(&mut vertices.mesh);
        Ok(assemble(vertices, up, source))
    }
}

fn assemble(Vertices { mesh, origin, .. }: Vertices, up: UpRule, source: &Source) -> Asset {
    let size = mesh.bounds.size();
    let is_lidar =
        ["intensity", "classification"].iter().any(|it| mesh.fields.position(it).is_some());
    let up = match up {
        UpRule::Is(up) => up,
        UpRule::YUnlessLidar if is_lidar && size.z < size.y => Up::Z,
        UpRule::YUnlessLidar => Up::Y,
    };
    let mut asset = Asset::model(Axes { origin, up });
    add_vertices(&mut asset, mesh, source);
    asset
}

/// Adds a mesh, or a cloud if it has no faces, as a part that is named after its file.
pub fn add_vertices(asset: &mut Asset, mesh: Mesh, source: &Source) {
    let material =
        if mesh.colors.is_empty() { Material::default() } else { Material::colored(Rgb::WHITE) };
    let content = Content::Geometry { geometry: Geometry::from_vertices(mesh).into(), material };
    asset.add(source.object_name(b""), Node::default(), content);
}
