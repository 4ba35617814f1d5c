//! Stubs for the modules whose cargo feature is off. Each fails with a message that names the
//! feature, so the rest of the importer needs no conditional code.

use super::diagnostic::Diagnostic;
use super::importer::Importer;
use super::source::Source;
use super::texture_size::TextureSize;
use crate::asset::{Asset, Bitmap, TourScene};
use crate::camera::Camera;

fn missing_feature<T>(feature: &str, source: &Source) -> Result<T, Diagnostic> {
    source.open()?;
    Err(source
        .diagnostic(format_args!("this kind of file needs cyclorama's cargo feature `{feature}`")))
}

/// Declares a format whose code is not compiled, and which is therefore known only by its
/// extension.
macro_rules! stub_format {
    ($feature:literal) => {
        use super::*;

        pub fn recognises(_start: &[u8], _length: u64) -> bool {
            false
        }

        pub fn load(source: &Source, _: &mut Importer) -> Result<Asset, Diagnostic> {
            missing_feature($feature, source)
        }
    };
}

pub mod gltf {
    stub_format!("gltf");
}

pub mod step {
    stub_format!("step");
}

pub mod threemf {
    stub_format!("3mf");
}

pub mod zipped {
    stub_format!("zip");

    pub fn entry(archive: &std::path::Path, _: &std::path::Path) -> Result<Source, Diagnostic> {
        missing_feature("zip", &Source::disk(archive))
    }
}

pub mod tour {
    stub_format!("images");

    pub fn reread(_: &Source, stop: &TourScene) -> Result<TourScene, Diagnostic> {
        Ok(stop.clone())
    }

    pub fn load_stop(
        source: &Source,
        _: &TourScene,
        _: Camera,
        importer: &mut Importer,
    ) -> Result<Asset, Diagnostic> {
        load(source, importer)
    }
}

pub mod images {
    use super::*;

    pub fn read(source: &Source, _: TextureSize) -> Result<Bitmap, Diagnostic> {
        missing_feature("images", source)
    }

    pub fn read_upright_within(source: &Source, _: u64) -> Result<Bitmap, Diagnostic> {
        missing_feature("images", source)
    }

    pub fn read_upright(source: &Source) -> Result<(Bitmap, Vec<u8>), Diagnostic> {
        missing_feature("images", source)
    }
}

pub mod compressed {
    stub_format!("compression");
}

pub mod spz {
    stub_format!("compression");
}

pub mod cameras {
    use super::*;

    pub mod json {
        stub_format!("scans");
    }
}

pub mod clouds {
    use super::*;

    pub mod e57 {
        stub_format!("scans");
    }

    pub mod pcd {
        stub_format!("scans");
    }

    pub mod npz {
        stub_format!("zip");
    }

    pub mod laz {
        use super::*;

        pub fn read<H, C>(_header: &H, source: &Source, _cloud: &mut C) -> Result<(), Diagnostic> {
            missing_feature("scans", source)
        }
    }
}
