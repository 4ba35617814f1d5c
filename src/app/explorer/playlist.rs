//! The files that `n` and `N` step through.

use std::path::{Path, PathBuf};

use crate::app::loading::PendingLoad;
use crate::app::watch::followed_files;
use crate::asset::{Item, Location};
use crate::import::folder::Listing;
use crate::import::{FileStamp, Source, natural_key};
use crate::text::printable;

pub struct Playlist {
    /// Each file with its name. The neighbours of a lone file are listed at the first step.
    files: Vec<(String, Location)>,
    /// The file that is shown, or that failed to load.
    current: Location,
    /// A folder is listed again at each step, since files may have come or gone.
    folder: Option<Folder>,
    /// The way of the last step.
    way: isize,
    /// The file that the next such step leads to, and its load unless that would take too much memory.
    ahead: Option<(Location, Option<PendingLoad>)>,
}

#[derive(Debug)]
enum Folder {
    Whole(PathBuf),
    /// Only the files with the current one's extension.
    OfOneKind(PathBuf),
    /// The files in it and below it that `--follow` would show.
    Followed(PathBuf),
}

impl Playlist {
    /// `folder` is what the gallery shows, unless it shows a list of paths.
    pub fn of_cards(cards: &[Item], folder: Option<&Location>, current: Location) -> Self {
        let files = cards.iter().filter(|card| !card.label.ends_with('/'));
        let mut files: Vec<_> =
            files.filter_map(|card| Some((card.label.clone(), card.opens.clone()?))).collect();
        // A shell lists step10 before step2.
        if files.iter().all(|(_, file)| matches!(file, Location::Disk(_))) {
            files.sort_by_cached_key(|(name, _)| natural_key(name));
        }
        let folder = match folder {
            Some(Location::Disk(path)) if path.is_dir() => Some(Folder::Whole(path.clone())),
            _ => None,
        };
        Self { files, current, folder, way: 1, ahead: None }
    }

    pub fn beside(current: Location) -> Option<Self> {
        let Location::Disk(path) = &current else { return None };
        let folder = Some(Folder::OfOneKind(path.parent()?.to_owned()));
        Some(Self { files: Vec::new(), current, folder, way: 1, ahead: None })
    }

    pub fn followed(folder: PathBuf, current: Location) -> Self {
        Self {
            files: Vec::new(),
            current,
            folder: Some(Folder::Followed(folder)),
            way: 1,
            ahead: None,
        }
    }

    /// Goes back to the file that is shown, after a step that was given up.
    pub fn return_to(&mut self, shown: Location) {
        self.current = shown;
    }

    /// Returns the current file's number, from 1, the number of files, and the file's name.
    pub fn position(&self) -> Option<(usize, usize, &str)> {
        let index = self.index().filter(|_| self.files.len() > 1)?;
        Some((index + 1, self.files.len(), &self.files[index].0))
    }

    /// Moves on by one file. Returns it, with its load if that has begun and is still good.
    pub fn step(&mut self, way: isize) -> Option<(Location, Option<PendingLoad>)> {
        let before = self.index();
        self.list_again();
        self.way = way;
        self.current = match (self.index(), before) {
            // The shown file was deleted, so the one after it now has its index.
            (None, Some(index)) => self.at(index.cast_signed() + way.min(0)),
            _ => self.next(),
        }?;
        let ahead = self.ahead.take().filter(|(location, _)| *location == self.current);
        let is_fresh = |load: &PendingLoad| !load.files().iter().any(FileStamp::is_stale);
        let load = ahead.and_then(|(_, load)| load).filter(is_fresh);
        Some((self.current.clone(), load))
    }

    /// Begins to load the file that the next step is likely to lead to.
    pub fn load_ahead(&mut self, load: impl FnOnce(Location) -> Option<PendingLoad>) {
        if self.ahead.is_none() {
            self.ahead = self.next().map(|next| (next.clone(), load(next)));
        }
    }

    pub fn cancel_load(&mut self) {
        self.ahead = None;
    }

    fn index(&self) -> Option<usize> {
        self.files.iter().position(|(_, location)| *location == self.current)
    }

    fn next(&self) -> Option<Location> {
        self.at(self.index().map_or(0, |index| index.cast_signed() + self.way))
    }

    /// The list wraps round. There is no result where that leads to the current file.
    fn at(&self, index: isize) -> Option<Location> {
        let (_, file) =
            &self.files[index.checked_rem_euclid(self.files.len().cast_signed())?.cast_unsigned()];
        Some(file.clone()).filter(|file| *file != self.current)
    }

    fn list_again(&mut self) {
        let (folder, path) = match &self.folder {
            Some(folder @ (Folder::Whole(path) | Folder::OfOneKind(path))) => (folder, path),
            Some(Folder::Followed(root)) => {
                let entry = |path: PathBuf| (name_below(root, &path), Location::Disk(path));
                self.files = followed_files(root).into_iter().map(entry).collect();
                return;
            }
            None => return,
        };
        let listed = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        let Ok(listing) = Listing::of(&Source::disk(listed)) else { return };
        let extension = |path: &Path| path.extension().map(|it| it.to_ascii_lowercase());
        let is_wanted = |file: &Source| match (folder, &self.current) {
            (Folder::OfOneKind(_), Location::Disk(current)) => {
                extension(file.path()) == extension(current)
            }
            _ => true,
        };
        let entry = |file: Source| {
            let name = file.path().file_name()?;
            Some((printable(&name.to_string_lossy()), Location::Disk(path.join(name))))
        };
        self.files = listing.files().filter(is_wanted).filter_map(entry).collect();
    }
}

/// Names a file by its path from `folder`.
pub fn name_below(folder: &Path, file: &Path) -> String {
    printable(&file.strip_prefix(folder).unwrap_or(file).to_string_lossy())
}
