//! Finds bindings in the table: by key, by where they work, and for the hint line.

use super::binding::{Action, Binding, Hint, KeyContext};
use super::table::BINDINGS;
use crate::app::tools::Activity;
use crate::gallery::Browse;
use crate::input::Key;

pub fn bindings(context: KeyContext) -> impl Iterator<Item = &'static Binding> + Clone {
    BINDINGS.iter().filter(move |binding| binding.applies.holds(&context))
}

/// Takes a capital for its small letter unless it has a use of its own, so that Caps Lock does no harm.
pub fn meant(key: Key, context: KeyContext) -> Key {
    match key {
        Key::Char(letter) if action(key, context).is_none() => {
            Key::Char(letter.to_ascii_lowercase())
        }
        _ => key,
    }
}

pub fn action(key: Key, context: KeyContext) -> Option<Action> {
    if let (Key::Char(character), Activity::Filtering) = (key, context.activity) {
        return Some(Action::Browse(Browse::Type(character)));
    }
    let actions = bindings(context).flat_map(|binding| binding.actions);
    actions.copied().find(|&(bound, _)| bound == key).map(|(_, action)| action)
}

/// Returns what a key does while the help is open and too long for the screen.
pub fn help_action(key: Key) -> Option<Action> {
    const PAGE: isize = 10;
    Some(Action::ScrollHelp(match key {
        Key::Up | Key::Char('k') => -1,
        Key::Down | Key::Char('j') => 1,
        Key::PageUp => -PAGE,
        Key::PageDown => PAGE,
        _ => return None,
    }))
}

/// Groups the bindings by the name of where they work, with the most general groups first.
pub fn by_context() -> Vec<(&'static str, Vec<&'static Binding>)> {
    let mut groups: Vec<(&str, Vec<_>)> = Vec::new();
    for binding in BINDINGS {
        match groups.iter_mut().find(|(name, _)| *name == binding.applies.name) {
            Some((_, bindings)) => bindings.push(binding),
            None => groups.push((binding.applies.name, vec![binding])),
        }
    }
    groups.sort_by_key(|(name, _)| !name.starts_with("any"));
    groups
}

impl Hint {
    /// Returns the hint's width, with a space before, between and after its two parts.
    fn width(&self) -> usize {
        self.keys.len() + self.purpose.len() + 3
    }
}

/// Gives the hints that fit a line, each with its first column. The last two, help and quit, are
/// always there, and the one for the sidebar comes next.
pub fn hints(context: KeyContext, width: u16) -> impl Iterator<Item = (usize, Hint)> {
    let all = bindings(context).filter_map(|binding| binding.hint);
    let last = |count| all.clone().count().saturating_sub(count);
    let fits = |first| {
        all.clone().skip(first).map(|it| it.width()).sum::<usize>() <= usize::from(width) / 2
    };
    let optional = if fits(last(3)) { last(3) } else { last(2) };
    let essential = all.clone().skip(optional);
    let mut room = usize::from(width).saturating_sub(essential.clone().map(|it| it.width()).sum());
    let fitting = all.take(optional).take_while(move |hint| {
        let fits = hint.width() <= room;
        room = room.saturating_sub(hint.width());
        fits
    });
    let mut column = 0;
    fitting.chain(essential).map(move |hint| {
        let first = column;
        column += hint.width();
        (first, hint)
    })
}

/// Returns the action for a click on the hint line. Of a hint's two keys, the first is meant only
/// by a click on it.
pub fn clicked(column: u16, context: KeyContext, width: u16) -> Option<Action> {
    let column = usize::from(column);
    let (first, hint) =
        hints(context, width).find(|(first, hint)| column < first + hint.width())?;
    let is_on_second = hint.keys.find(' ').is_some_and(|gap| column > first + gap + 1);
    let (_, action) = if is_on_second { hint.actions.last() } else { hint.actions.first() }?;
    Some(*action)
}
