//! Stand-ins for the modules that a cargo feature brings. Each says which feature that is.

use super::{Diagnostic, Importer, Source};
use crate::asset::{Asset, Bitmap, Stop};
use crate::camera::Camera;

fn needs<T>(feature: &str, source: &Source) -> Result<T, Diagnostic> {
    source.open()?;
    Err(source
        .problem(format_args!("this kind of file needs cyclorama's cargo feature `{feature}`")))
}

/// Without its code, a format is known only by its extension.
macro_rules! format_of_feature {
    ($feature:literal) => {
        use super::*;

        pub fn recognises(_start: &[u8], _length: u64) -> bool {
            false
        }

        pub fn load(source: &Source, _: &mut Importer) -> Result<Asset, Diagnostic> {
            needs($feature, source)
        }
    };
}

pub mod gltf {
    format_of_feature!("gltf");
}

pub mod threemf {
    format_of_feature!("3mf");
}

pub mod tour {
    format_of_feature!("images");

    pub fn reread(_: &Source, stop: &Stop) -> Result<Stop, Diagnostic> {
        Ok(stop.clone())
    }

    pub fn visit(
        source: &Source,
        _: &Stop,
        _: Camera,
        importer: &mut Importer,
    ) -> Result<Asset, Diagnostic> {
        load(source, importer)
    }
}

pub mod picture {
    use super::*;

    pub fn read(source: &Source) -> Result<Bitmap, Diagnostic> {
        needs("images", source)
    }

    pub fn read_upright(source: &Source) -> Result<(Bitmap, Vec<u8>), Diagnostic> {
        needs("images", source)
    }
}
