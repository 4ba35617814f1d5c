//! Keeping a view: as a picture, or as the command that draws it again.

mod command;

use std::fs::File;
use std::io::{self, Write};

use super::{Bench, Tool};
use crate::export;
use crate::glyph::{Look, Style};
use crate::place::{Errand, Place};
use crate::render::Shot;
use crate::scene::Scene;

#[derive(Default)]
pub struct Keep {
    /// The last that was asked for, in pieces between which a line may break.
    pub command: Vec<String>,
    pub is_showing_command: bool,
    /// Each ends with what to tell the user.
    saving: Vec<Errand<String>>,
}

impl Keep {
    pub fn save_picture(&mut self, Bench { place, look, errands, .. }: &mut Bench) {
        let (Shot { view, time, .. }, style) = (place.shot(), look.style(&place.scene));
        let scene = Scene { highlight: None, ..place.scene.clone() };
        self.saving.push(errands.run(move || {
            match save(&Shot { scene: &scene, view, time }, &style) {
                Ok(name) => format!("saved {name}"),
                Err(error) => format!("the picture is not saved: {error}"),
            }
        }));
    }

    pub fn toggle_command(&mut self, Bench { place, look, notice, .. }: &mut Bench) {
        if std::mem::take(&mut self.is_showing_command) {
            return;
        }
        place.pause();
        match command::reproducing(place, look) {
            Ok(command) => (self.command, self.is_showing_command) = (command, true),
            Err(reason) => **notice = Some(reason.into()),
        }
    }
}

impl Tool for Keep {
    fn is_open(&self, _: &Place, _: &Look) -> bool {
        self.is_showing_command
    }

    fn close(&mut self, _: &mut Bench) {
        self.is_showing_command = false;
    }

    fn tend(&mut self, bench: &mut Bench) -> bool {
        if self.is_showing_command
            && let Ok(command) = command::reproducing(bench.place, bench.look)
        {
            self.command = command;
        }
        let waiting = self.saving.len();
        self.saving.retain(|errand| errand.take().map(|news| *bench.notice = Some(news)).is_none());
        self.saving.len() < waiting
    }
}

/// A picture that is being written is finished, even if the user leaves at once.
impl Drop for Keep {
    fn drop(&mut self) {
        self.saving.iter().for_each(|errand| drop(errand.wait(std::time::Duration::MAX)));
    }
}

/// Into the current folder, under the first numbered name that is free.
fn save(shot: &Shot, style: &Style) -> io::Result<String> {
    if shot.view.viewport.is_empty() {
        return Err(io::Error::other("there is no room for one"));
    }
    let bytes = export::png(shot, style).map_err(io::Error::other)?;
    let title = &shot.scene.title;
    let stem = title.rsplit_once('.').map_or(&**title, |(stem, _)| stem);
    let words: Vec<&str> = stem
        .split(|it: char| !it.is_alphanumeric() && it != '_')
        .filter(|it| !it.is_empty())
        .collect();
    let stem: String =
        if words.is_empty() { "view".into() } else { words.join("-").chars().take(50).collect() };
    let mut number = 0;
    loop {
        number += 1;
        let name = format!("{stem}-{number}.png");
        match File::create_new(&name) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => return file?.write_all(&bytes).map(|()| name),
        }
    }
}
