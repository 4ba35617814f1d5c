//! A bar chart built in code. It turns, names the bar in the middle of the pane, and quits on a key.
//!
//!     cargo run --release --example chart

use std::time::Duration;

use cyclorama::{Object, Quality, Scene, Shape, Viewer};
use ratatui::crossterm::event;
use ratatui::layout::{Constraint, Layout, Position};

const CUPS: [(&str, f32); 5] =
    [("Mon", 4.0), ("Tue", 2.5), ("Wed", 3.0), ("Thu", 1.5), ("Fri", 2.0)];

fn chart() -> Result<Scene, cyclorama::Error> {
    let mut scene = Scene::new();
    for (column, (day, cups)) in (0..).zip(CUPS) {
        let (x, top) = (f64::from(column) * 1.5, f64::from(cups));
        let bar = Object::shape(Shape::Box).name(day).color([240, 90 + column * 35, 60]);
        scene.add(bar.position([x, top / 2.0, 0.0]).scale([1.0, cups, 1.0]))?;
        scene.add(Object::label(day).position([x, top + 0.5, 0.0]))?;
    }
    Ok(scene)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut viewer = Viewer::new(chart()?);
    viewer.look_along(0.0, -20.0).zoom(0.7).set_quality(Quality::Moving);
    ratatui::run(|terminal| {
        while !(event::poll(Duration::from_millis(33))? && event::read()?.is_key_press()) {
            terminal.draw(|frame| {
                let rows = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]);
                let [pane, status] = frame.area().layout(&rows);
                frame.render_widget(viewer.turn(1.0, 0.0), pane);
                if let Some(hit) = viewer.pick(Position::new(pane.width / 2, pane.height / 2)) {
                    let [_, height, _] = hit.position();
                    frame.render_widget(format!("{} at {height:.1} cups", hit.part()), status);
                }
            })?;
        }
        Ok(())
    })
}
