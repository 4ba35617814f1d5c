use std::sync::{Arc, mpsc};

use super::*;
use crate::asset::{Face, Item};

fn missing_files(count: usize) -> Asset {
    let item = Item::of_file(String::new(), Location::BuiltIn("missing.stl".into()));
    Asset { carousel: Carousel::new(vec![item; count]), ..Asset::default() }
}

fn previewed(scene: &Asset) -> Vec<usize> {
    let items = scene.carousel.as_ref().unwrap().items();
    (0..items.len()).filter(|&index| !matches!(items[index].face, Face::Blank)).collect()
}

fn refresh(gallery: &mut Gallery, scene: &mut Asset, jobs: &JobRunner) -> bool {
    gallery.advance(scene, Viewport::new(80, 23), &Preferences::default(), jobs, 0.0)
}

#[test]
fn previews_come_two_at_a_time_from_the_selection_outwards() {
    let (sender, ended) = mpsc::channel();
    let jobs = JobRunner::Background(Arc::new(move || _ = sender.send(())));
    let (mut gallery, mut scene) = (Gallery::default(), missing_files(2000));
    for expected in [&[][..], &[0, 1], &[0, 1, 2, 1999]] {
        refresh(&mut gallery, &mut scene, &jobs);
        assert_eq!(previewed(&scene), expected);
        ended.iter().take(2).for_each(drop);
    }
}

#[test]
fn only_previews_near_the_selection_are_made_and_kept() {
    let (mut gallery, mut scene) = (Gallery::default(), missing_files(2000));
    for _ in 0..10 {
        gallery.browse(&mut scene, Browse::Page(1));
        assert!(refresh(&mut gallery, &mut scene, &JobRunner::Inline));
    }
    let kept = previewed(&scene);
    assert!(kept.contains(&100) && kept.iter().all(|index| (88..=104).contains(index)), "{kept:?}");
    assert!(!refresh(&mut gallery, &mut scene, &JobRunner::Inline));
}
