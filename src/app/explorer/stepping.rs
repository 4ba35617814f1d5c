//! Replaces the file that is shown by another, and keeps the view: `n`, `N` and `--follow`.

use std::sync::Arc;

use super::Explorer;
use super::history::OpenScene;
use super::playlist::{Playlist, name_below};
use super::state::Purpose;
use crate::app::loading::{Loaded, Loader, PendingLoad};
use crate::app::tools::{Readout, ReadoutSink, Tools};
use crate::app::watch::Watch;
use crate::asset::{Asset, Location};
use crate::import::{Audience, Diagnostic, FileStamp};
use crate::job::JobRunner;
use crate::presentation::Presentation;
use crate::view::DISTANCE;

/// After a scene of about this many bytes, the next is not loaded ahead.
const MAX_BYTES_AHEAD: usize = 1 << 30;

impl Explorer {
    /// Writes which file is shown, and then what the tools have to say.
    pub fn report(&self, sink: &mut dyn ReadoutSink) {
        let mut readout = Readout::new(
            sink,
            self.view().navigation.steering.scene_size,
            self.view().asset().unit,
        );
        if self.follower.is_some() {
            let is_waiting = self.view().asset().location.is_none();
            readout
                .label(if is_waiting { "waiting for a file in" } else { "following" })
                .value(&self.view().asset().title)
                .end();
        } else if let Some((number, count, name)) =
            self.scene.playlist.as_ref().and_then(Playlist::position)
        {
            readout.label(format_args!("{number} of {count}")).value(name).end();
        }
        self.tools.report(self.view(), &mut readout);
    }

    pub(super) fn step(&mut self, way: isize) {
        let Some((location, begun)) = self.scene.playlist.as_mut().and_then(|it| it.step(way))
        else {
            self.notice = Some("There is no other file of this kind here".into());
            return;
        };
        let name = self
            .scene
            .playlist
            .as_ref()
            .and_then(Playlist::position)
            .map(|(.., name)| name.to_owned());
        let load = begun.unwrap_or_else(|| start(&self.startup.loader, location, self.jobs()));
        self.await_load(load, Purpose::Step(name));
    }

    pub(super) fn follow_folder(&mut self) {
        let Some(follower) = self.follower.as_ref().filter(|_| self.loading.is_none()) else {
            return;
        };
        let Some(path) = follower.take_newest() else { return };
        // The watch reloads the file that is shown.
        if self.view().asset().location != Some(Location::Disk(path.clone())) {
            let name = name_below(&follower.folder, &path);
            self.scene.playlist =
                Some(Playlist::followed(follower.folder.clone(), Location::Disk(path.clone())));
            let load = start(&self.startup.loader, Location::Disk(path), self.jobs());
            self.await_load(load, Purpose::Step(Some(name)));
        }
    }

    pub(super) fn load_ahead(&mut self) {
        let jobs = self.jobs().clone();
        let OpenScene { presentation, playlist: Some(playlist), .. } = &mut self.scene else {
            return;
        };
        if self.loading.is_none() {
            playlist.load_ahead(|location| {
                let bytes: usize = presentation.view.stage().assets().map(Asset::rough_size).sum();
                (bytes < MAX_BYTES_AHEAD).then(|| start(&self.startup.loader, location, &jobs))
            });
        }
    }

    /// Says why the picture is still that of the last file, until another file takes its place.
    pub(super) fn fail_step(&mut self, error: &Diagnostic, name: Option<String>) {
        let shown = self.view().asset();
        let mut trouble = error.brief();
        if let Some(name) = name.filter(|_| shown.location.is_some()) {
            trouble += &format!(". This is still {}, and not {name}.", shown.title);
        }
        self.scene.watch.trouble = Some(trouble);
    }

    pub(super) fn finish_step(
        &mut self,
        Loaded { mut stage, warnings }: Loaded,
        name: Option<String>,
        files: Vec<FileStamp>,
    ) {
        if let Some(name) = name.filter(|_| stage.is_model() && !stage.has_reference()) {
            stage.set_title(name);
        }
        let (jobs, shown) = (self.jobs().clone(), self.view().asset());
        if shown.location.is_some() && shown.kind == stage.main().kind {
            let view = self.view_mut();
            // The colours of two distance maps compare only if their ranges are the same.
            let map =
                view.stage().measured_field(&view.state.coloring).filter(|it| it.name == DISTANCE);
            view.state.coloring.range = view.state.coloring.range.or(map.map(|it| it.range));
            let state = &mut view.state;
            if stage.parts(&state.parts).iter().all(|part| part.is_hidden) {
                state.parts = Arc::default();
            }
            self.scene.presentation.reload(stage, jobs);
            self.with_tools(Tools::after_reload);
        } else {
            let mut startup = self.startup.clone();
            startup.state.viewport = self.view().state.viewport;
            self.scene.presentation = startup.present(stage, &jobs);
            self.tools.reset();
        }
        self.scene.watch = Watch::new(files, warnings.len(), self.startup.loader.clone());
        self.show_warnings(&warnings);
    }

    /// Makes the playlist of the file that has just been opened from the gallery `left`, or by its name.
    pub(super) fn playlist_from(&self, left: &Presentation, is_first: bool) -> Option<Playlist> {
        let Loader { options, together, .. } = &self.startup.loader;
        let current = self
            .view()
            .asset()
            .location
            .clone()
            .filter(|_| self.scene.presentation.gallery.is_none())?;
        match &left.gallery {
            Some(gallery) => {
                let folder =
                    left.view.asset().location.as_ref().filter(|_| gallery.filter().is_none());
                Some(Playlist::of_cards(gallery.items(), folder, current))
            }
            // A guest sees only what the host has named.
            None if is_first && together.is_empty() && options.audience == Audience::Owner => {
                Playlist::beside(current)
            }
            None => None,
        }
    }
}

fn start(loader: &Loader, location: Location, jobs: &JobRunner) -> PendingLoad {
    let loader = loader.clone();
    PendingLoad::start(jobs, move |cancellation| {
        loader.load(cancellation, |importer| importer.reload(location))
    })
}
