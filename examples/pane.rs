//! A file in a pane. The arrows turn it, and any other key quits.
//!
//!     cargo run --release --example pane -- part.stl

use cyclorama::{Scene, Viewer};
use ratatui::crossterm::event::{self, KeyCode};
use ratatui::widgets::Block;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).unwrap_or("avenue".into());
    let mut viewer = Viewer::new(Scene::open(&path)?);
    ratatui::run(|terminal| {
        loop {
            terminal.draw(|frame| {
                let border = Block::bordered().title(path.as_str());
                frame.render_widget(&mut viewer, border.inner(frame.area()));
                frame.render_widget(border, frame.area());
            })?;
            match event::read()?.as_key_press_event().map(|key| key.code) {
                Some(KeyCode::Left) => viewer.turn(-10.0, 0.0),
                Some(KeyCode::Right) => viewer.turn(10.0, 0.0),
                Some(KeyCode::Up) => viewer.turn(0.0, 10.0),
                Some(KeyCode::Down) => viewer.turn(0.0, -10.0),
                Some(_) => return Ok(()),
                None => continue,
            };
        }
    })
}
