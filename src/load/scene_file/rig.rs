//! The rig table.

use serde::Deserialize;

use super::document::Document;
use crate::load::{Loader, Problem};
use crate::scene::Scene;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RigTable {}

impl RigTable {
    pub fn add_to(
        self,
        _scene: &mut Scene,
        _document: Document,
        _loader: &mut Loader,
    ) -> Result<(), Problem> {
        Ok(())
    }
}
