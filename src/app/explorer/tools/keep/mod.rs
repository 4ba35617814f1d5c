//! Keeping a view: as a picture, or as the command that draws it again.

mod command;

use std::fs::File;
use std::io::{self, Write};

use super::{Tool, ToolContext};
use crate::asset::Asset;
use crate::job::Job;
use crate::output::{Preferences, Style, export};
use crate::place::Place;
use crate::render::DrawList;

#[derive(Default)]
pub struct Keep {
    /// The last that was asked for, in pieces between which a line may break.
    pub command: Vec<String>,
    pub is_showing_command: bool,
    /// Each ends with what to tell the user.
    saving: Vec<Job<String>>,
}

impl Keep {
    pub fn save_picture(&mut self, ToolContext { place, look, jobs, .. }: &mut ToolContext) {
        let (DrawList { view, time, .. }, style) = (place.list(), look.style(&place.scene));
        let scene = Asset { highlight: None, ..place.scene.clone() };
        self.saving.push(jobs.run(move || {
            match save(&DrawList { scene: &scene, view, time }, &style) {
                Ok(name) => format!("saved {name}"),
                Err(error) => format!("the picture is not saved: {error}"),
            }
        }));
    }

    pub fn toggle_command(&mut self, ToolContext { place, look, notice, .. }: &mut ToolContext) {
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
    fn is_open(&self, _: &Place, _: &Preferences) -> bool {
        self.is_showing_command
    }

    fn close(&mut self, _: &mut ToolContext) {
        self.is_showing_command = false;
    }

    fn tend(&mut self, context: &mut ToolContext) -> bool {
        if self.is_showing_command
            && let Ok(command) = command::reproducing(context.place, context.look)
        {
            self.command = command;
        }
        let waiting = self.saving.len();
        self.saving.retain(|job| job.take().map(|news| *context.notice = Some(news)).is_none());
        self.saving.len() < waiting
    }
}

/// A picture that is being written is finished, even if the user leaves at once.
impl Drop for Keep {
    fn drop(&mut self) {
        self.saving.iter().for_each(|job| drop(job.wait(std::time::Duration::MAX)));
    }
}

/// Into the current folder, under the first numbered name that is free.
fn save(list: &DrawList, style: &Style) -> io::Result<String> {
    if list.view.viewport.is_empty() {
        return Err(io::Error::other("there is no room for one"));
    }
    let bytes = export::png(list, style).map_err(io::Error::other)?;
    let title = &list.scene.title;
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
