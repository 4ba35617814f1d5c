//! Saves the view as a PNG file, in a job.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::tool::{Tool, ToolContext};
use crate::app::atomic_file::AtomicFile;
use crate::job::{Job, JobRunner};
use crate::output::export::{self, Effort};
use crate::output::{Figure, Quality, Style};
use crate::render::Renderer;
use crate::view::{DrawList, Evaluator, Stage, ViewState};

/// A key that comes again within this time is being held, and saves nothing more.
const REPEAT_TIME: Duration = Duration::from_millis(150);
/// At most this many pictures wait for their turn.
const MAX_WAITING: usize = 8;

/// Pictures are saved one at a time, since each takes tens of megabytes while it is drawn.
#[derive(Default)]
pub struct Screenshots {
    /// The job ends with what to tell the user.
    saving: Option<Job<String>>,
    waiting: VecDeque<Screenshot>,
    last_key: Option<Instant>,
}

struct Screenshot {
    stage: Stage,
    state: ViewState,
    style: Style,
}

impl Screenshots {
    pub fn save(&mut self, context: &mut ToolContext) {
        let ToolContext { view, preferences, jobs, notice, .. } = context;
        let previous = self.last_key.replace(Instant::now());
        // Inline jobs have no clock to go by.
        if jobs.waker().is_some() && previous.is_some_and(|it| it.elapsed() < REPEAT_TIME) {
            return;
        }
        if self.waiting.len() == MAX_WAITING {
            **notice = Some("the picture is not saved: too many are waiting".into());
            return;
        }
        let state = ViewState { highlight: None, ..view.state.clone() };
        self.waiting.push_back(Screenshot {
            stage: view.stage().clone(),
            state,
            style: preferences.style(view),
        });
        self.start_next(context.jobs);
    }

    fn start_next(&mut self, jobs: &JobRunner) {
        if self.saving.is_none() {
            self.saving = self.waiting.pop_front().map(|next| jobs.spawn(|_| next.save()));
        }
    }
}

impl Tool for Screenshots {
    fn update(&mut self, context: &mut ToolContext) -> bool {
        let mut has_news = false;
        while let Some(message) = self.saving.as_ref().and_then(Job::poll) {
            *context.notice = Some(message);
            has_news = true;
            self.saving = None;
            self.start_next(context.jobs);
        }
        has_news
    }
}

/// The pictures that were asked for are finished, even if the user leaves at once.
impl Drop for Screenshots {
    fn drop(&mut self) {
        if let Some(job) = &self.saving {
            job.wait(Duration::MAX);
        }
        for screenshot in self.waiting.drain(..) {
            screenshot.save();
        }
    }
}

impl Screenshot {
    /// Returns what to tell the user.
    fn save(self) -> String {
        let stem = file_stem(&self.stage.main().title);
        // An evaluator of its own gives the cut faces and the flaws without waiting for other jobs.
        let list = Evaluator::new(self.stage, JobRunner::default()).evaluate(&self.state);
        match save(&list, &self.style, &stem) {
            Ok(path) => format!("saved {}", path.display()),
            Err(error) => format!("the picture is not saved: {error}"),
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
    let figure = Figure::of_cells(list.view.viewport);
    let image = figure.paint(&mut Renderer::default(), list, None, style, Quality::Still);
    let mut bytes = Vec::new();
    export::png(&image.pixels, image.width, Effort::Small, &mut bytes)?;
    let mut file = AtomicFile::new_in(Path::new("."))?;
    file.write_all(&bytes)?;
    file.flush()?;
    file.create((1_u32..).map(|number| format!("{stem}-{number}.png").into()))
}
