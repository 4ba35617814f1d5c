use std::sync::Arc;

use super::*;
use crate::asset::{Item, Location};
use crate::view::CarouselPosition;

fn gallery(count: usize) -> Arc<Carousel> {
    Carousel::new(vec![Item::of_file(String::new(), Location::Disk("a".into())); count]).unwrap()
}

#[test]
fn the_selected_card_is_exact_and_the_others_keep_to_the_sides() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..3000 {
        let (cols, rows) = (random.u16(0..400), random.u16(0..120));
        let carousel = gallery(random.usize(1..14));
        let Some(layout) = CarouselLayout::new(&carousel, Viewport::new(cols, rows)) else {
            assert!(cols < 3 || rows < 4);
            continue;
        };
        let (first, last) = (layout.corner, layout.corner + layout.size - 1);
        assert!((first.x - (i32::from(cols) - 1 - last.x)).abs() <= 1);
        for card in layout.cards(&carousel, CarouselPosition::default()) {
            let (left, right) = card.columns().into_inner();
            if card.slot == 0.0 {
                assert_eq!((left, right, card.rows(left)), (first.x, last.x, [first.y, last.y]));
                assert!((card.across(left as f32 + 1.5) + card.half_size.x - 1.0).abs() < 1e-3);
                continue;
            }
            let area = if card.slot < 0.0 { 0..first.x } else { last.x + 1..cols.into() };
            assert!(area.contains(&left) && area.contains(&right), "{cols}x{rows}");
            let (inner, outer) = if card.slot < 0.0 { (right, left) } else { (left, right) };
            assert!(card.scale(inner) < card.scale(outer) && card.scale(outer) < 1.0);
        }
    }
}

#[test]
fn thousands_of_items_show_as_a_few_evenly_spread_to_the_edge() {
    let carousel = gallery(5000);
    let cards = CarouselLayout::new(&carousel, Viewport::new(300, 30))
        .unwrap()
        .cards(&carousel, CarouselPosition::default());
    assert_eq!(cards.len(), 11);
    let right = cards.iter().filter(|card| card.slot > 0.0);
    let edges: Vec<i32> = right.map(|card| *card.columns().end()).collect();
    let steps: Vec<i32> = edges.windows(2).map(|pair| pair[0] - pair[1]).collect();
    assert!(edges[0] >= 297 && steps.iter().all(|step| (step - steps[0]).abs() <= 1), "{edges:?}");
}

#[test]
fn cards_in_motion_stay_in_the_picture_and_show_no_item_twice() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..3000 {
        let viewport = Viewport::new(random.u16(3..300), random.u16(4..80));
        let carousel = gallery(random.usize(1..9));
        let position = CarouselPosition { selected: 0, offset: random.f32() * 8.0 - 4.0 };
        let mut seen = std::collections::HashSet::new();
        for card in CarouselLayout::new(&carousel, viewport).unwrap().cards(&carousel, position) {
            let (left, right) = card.columns().into_inner();
            assert!(0 <= left && right < viewport.cols.into(), "{viewport:?}");
            assert!(seen.insert(card.index));
        }
    }
}

#[test]
fn a_transition_slows_and_then_ends() {
    let mut transition = Transition::starting_at(2.0);
    transition.advance(0.18);
    assert_eq!(transition.offset(), 0.25);
    transition.advance(0.18);
    assert_eq!(transition.offset(), 0.0);
}

const LENS: Lens = Lens { focus: 100.0, zoom: 11.0 };

#[test]
fn each_solver_gives_the_natural_size() {
    assert_eq!(exact_zoom(100.0, 1000.0), 11.0);
    assert_eq!(exact_focus(11.0, 1000.0), Some(100.0));
    assert_eq!(exact_depth(100.0, 11.0), 1000.0);
    assert_eq!(LENS.scale(1000.0), 1.0);
}

#[test]
fn a_zoom_of_one_has_no_focus() {
    assert_eq!(exact_focus(1.0, 1000.0), None);
}

#[test]
fn what_is_pushed_back_shrinks_and_spreads_wider() {
    for (found, expected) in [
        (LENS.scale(1300.0) * 1000.0, 785.714),
        (LENS.scale(1300.0) * 100.0, 78.571),
        (LENS.spread(100.0, 1300.0, 0.0), 127.273),
        (LENS.spread(100.0, 1300.0, 40.0), 107.273),
        (LENS.depth_for(11.0 / 14.0), 1300.0),
    ] {
        assert!((found - expected).abs() < 1e-3, "{found} for {expected}");
    }
}
