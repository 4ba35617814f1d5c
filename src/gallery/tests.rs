use std::sync::{Arc, mpsc};

use super::*;
use crate::asset::{Asset, Carousel, Item, Location};
use crate::camera::Viewport;
use crate::job::JobRunner;
use crate::output::Preferences;
use crate::view::{CameraOverrides, SceneView, Stage, ViewState};

fn missing_files(count: usize) -> (Gallery, SceneView) {
    let item = Item::of_file(String::new(), Location::BuiltIn("missing.stl".into()));
    let asset = Asset { carousel: Carousel::new(vec![item; count]), ..Asset::default() };
    let state = ViewState { viewport: Viewport::new(80, 23), ..ViewState::default() };
    let view =
        SceneView::new(Stage::new(asset), state, CameraOverrides::default(), JobRunner::default());
    (Gallery::of(&view, Default::default()).unwrap(), view)
}

fn ready(gallery: &Gallery) -> Vec<usize> {
    gallery.thumbnails.ready().keys().copied().collect()
}

#[test]
fn thumbnails_come_two_at_a_time_from_the_selection_outwards() {
    let (sender, ended) = mpsc::channel();
    let jobs = JobRunner::background(Arc::new(move || _ = sender.send(())));
    let (mut gallery, view) = missing_files(2000);
    for expected in [&[][..], &[0, 1], &[0, 1, 2, 1999]] {
        gallery.update_thumbnails(&view, &Preferences::default(), &jobs);
        assert_eq!(ready(&gallery), expected);
        ended.iter().take(2).for_each(drop);
    }
}

#[test]
fn only_thumbnails_near_the_selection_are_made_and_kept() {
    let (mut gallery, mut view) = missing_files(2000);
    let (preferences, jobs) = Default::default();
    for _ in 0..10 {
        gallery.browse(&mut view.state, Browse::Page(1));
        assert!(gallery.update_thumbnails(&view, &preferences, &jobs));
    }
    let kept = ready(&gallery);
    assert!(kept.contains(&100) && kept.iter().all(|index| (88..=104).contains(index)), "{kept:?}");
    assert!(!gallery.update_thumbnails(&view, &preferences, &jobs));
}
