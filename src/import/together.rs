//! Reads files that are to be shown in one view.

use super::folder::Listing;
use super::{Diagnostic, Importer, NameHint, Source, name_hint};
use crate::asset::{Asset, AssetKind};

impl Importer {
    /// Reads each source. A folder stands for the models in it.
    pub fn load_each(&mut self, sources: &[Source]) -> Result<Vec<(Source, Asset)>, Diagnostic> {
        let mut loaded = Vec::new();
        for source in sources {
            if source.is_gallery() {
                loaded.extend(self.load_models_in(source)?);
            } else {
                loaded.push((source.clone(), self.load(source)?));
            }
        }
        Ok(loaded)
    }

    fn load_models_in(&mut self, folder: &Source) -> Result<Vec<(Source, Asset)>, Diagnostic> {
        let mut models = Vec::new();
        for file in Listing::of(folder)?.files() {
            let asset = match name_hint(file.path()) {
                Some(NameHint::Model) => {
                    let result = self.load(&file);
                    self.ok_or_warn(result)
                }
                // Notes and logs are expected beside models, so these fail silently.
                Some(NameHint::Ambiguous) => self.load(&file).ok(),
                Some(NameHint::NoModel) | None => None,
            };
            models
                .extend(asset.filter(|it| it.kind == AssetKind::Model).map(|asset| (file, asset)));
        }
        if models.is_empty() {
            return Err(self
                .warnings
                .pop()
                .unwrap_or_else(|| folder.diagnostic("there is no model in this folder")));
        }
        Ok(models)
    }
}
