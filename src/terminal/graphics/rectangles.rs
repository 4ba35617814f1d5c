//! Divides a set of cells into rectangles, greedily: each runs as far right as it can, and then down.

use ratatui::layout::{Position, Rect, Size};

/// Returns the rectangle that starts at the first cell of `area` that is in the set.
pub fn first(area: Rect, max: Size, is_in_set: impl Fn(Position) -> bool) -> Option<Rect> {
    let Position { x, y } = area.positions().find(|&at| is_in_set(at))?;
    let columns = (x..area.right()).take(max.width.into());
    let width = columns.take_while(|&x| is_in_set(Position { x, y })).count();
    let is_whole = |&y: &u16| (x..).take(width).all(|x| is_in_set(Position { x, y }));
    let height = (y..area.bottom()).take(max.height.into()).take_while(is_whole).count();
    Some(Rect::new(x, y, width as u16, height as u16))
}

pub fn all(mut area: Rect, is_in_set: impl Fn(Position) -> bool) -> Vec<Rect> {
    let mut found: Vec<Rect> = Vec::new();
    while let Some(next) =
        first(area, Size::MAX, |at| is_in_set(at) && !found.iter().any(|it| it.contains(at)))
    {
        found.push(next);
        area = Rect { y: next.y, height: area.bottom() - next.y, ..area };
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_of_a_set_lies_in_one_rectangle_and_no_other_cell_in_any() {
        let mut random = fastrand::Rng::with_seed(16);
        let area = Rect::new(2, 1, 9, 7);
        for _ in 0..200 {
            let holes: Vec<_> = area.positions().filter(|_| random.u8(..8) == 0).collect();
            let found = all(area, |at| !holes.contains(&at));
            assert!(found.len() <= 3 * holes.len() + 1);
            for at in Rect::new(0, 0, 13, 10).positions() {
                let expected = usize::from(area.contains(at) && !holes.contains(&at));
                assert_eq!(found.iter().filter(|it| it.contains(at)).count(), expected);
            }
        }
    }
}
