use std::sync::{Arc, mpsc};

use super::*;
use crate::scene::{Face, Item};

fn missing_files(count: usize) -> Scene {
    let item = Item::of_file(String::new(), Address::BuiltIn("missing.stl".into()));
    Scene { carousel: Carousel::new(vec![item; count]), ..Scene::default() }
}

fn previewed(scene: &Scene) -> Vec<usize> {
    let items = scene.carousel.as_ref().unwrap().items();
    (0..items.len()).filter(|&index| !matches!(items[index].face, Face::Blank)).collect()
}

fn refresh(gallery: &mut Gallery, scene: &mut Scene, errands: &Errands) -> bool {
    gallery.advance(scene, Viewport::new(80, 23), &Look::default(), errands, 0.0)
}

#[test]
fn previews_come_two_at_a_time_from_the_selection_outwards() {
    let (sender, ended) = mpsc::channel();
    let errands = Errands::Background(Arc::new(move || _ = sender.send(())));
    let (mut gallery, mut scene) = (Gallery::default(), missing_files(2000));
    for expected in [&[][..], &[0, 1], &[0, 1, 2, 1999]] {
        refresh(&mut gallery, &mut scene, &errands);
        assert_eq!(previewed(&scene), expected);
        ended.iter().take(2).for_each(drop);
    }
}

#[test]
fn only_previews_near_the_selection_are_made_and_kept() {
    let (mut gallery, mut scene) = (Gallery::default(), missing_files(2000));
    for _ in 0..10 {
        gallery.browse(&mut scene, Browse::Page(1));
        assert!(refresh(&mut gallery, &mut scene, &Errands::Inline));
    }
    let kept = previewed(&scene);
    assert!(kept.contains(&100) && kept.iter().all(|index| (88..=104).contains(index)), "{kept:?}");
    assert!(!refresh(&mut gallery, &mut scene, &Errands::Inline));
}
