//! Saves the view as a PNG file, in a job.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::tool::{Tool, ToolContext};
use crate::app::atomic_file::AtomicFile;
use crate::job::Job;
use crate::output::{Style, export};
use crate::view::DrawList;

#[derive(Default)]
pub struct Screenshots {
    /// Each job ends with what to tell the user.
    saving: Vec<Job<String>>,
}

impl Screenshots {
    pub fn save(&mut self, ToolContext { view, preferences, jobs, .. }: &mut ToolContext) {
        let list = DrawList { highlight: None, ..view.draw_list() };
        let style = preferences.style(view);
        let stem = file_stem(&view.asset().title);
        self.saving.push(jobs.spawn(move |_| match save(&list, &style, &stem) {
            Ok(path) => format!("saved {}", path.display()),
            Err(error) => format!("the picture is not saved: {error}"),
        }));
    }
}

impl Tool for Screenshots {
    fn update(&mut self, context: &mut ToolContext) -> bool {
        let waiting = self.saving.len();
        self.saving.retain(|job| {
            let Some(message) = job.poll() else { return true };
            *context.notice = Some(message);
            false
        });
        self.saving.len() < waiting
    }
}

/// A picture that is being written is finished, even if the user leaves at once.
impl Drop for Screenshots {
    fn drop(&mut self) {
        for job in &self.saving {
            job.wait(Duration::MAX);
        }
    }
}

/// Makes a name that is safe in any file system from the words of a title.
fn file_stem(title: &str) -> String {
    let stem = title.rsplit_once('.').map_or(title, |(stem, _)| stem);
    let words = stem.split(|it: char| !it.is_alphanumeric() && it != '_');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "view".into() } else { words.join("-").chars().take(50).collect() }
}

/// Writes into the current folder, under the first numbered name that is free.
fn save(list: &DrawList, style: &Style, stem: &str) -> io::Result<PathBuf> {
    if list.view.viewport.is_empty() {
        return Err(io::Error::other("there is no room for one"));
    }
    let bytes = export::png(list, None, style).map_err(io::Error::other)?;
    let mut file = AtomicFile::new_in(Path::new("."))?;
    file.write_all(&bytes)?;
    file.flush()?;
    file.create((1_u32..).map(|number| format!("{stem}-{number}.png").into()))
}
