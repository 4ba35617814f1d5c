//! The keys that the bottom line offers.

use super::lookup::bindings;
use super::{Action, Hint, KeyContext};

impl Hint {
    /// With a space before, between and after.
    fn width(&self) -> usize {
        self.keys.len() + self.purpose.len() + 3
    }
}

/// Those that fit a line, each with its first column. The last two, help and quit, are always there.
pub fn hints(context: KeyContext, width: u16) -> impl Iterator<Item = (usize, Hint)> {
    let all = bindings(context).filter_map(|binding| binding.hint);
    let optional = all.clone().count().saturating_sub(2);
    let essential = all.clone().skip(optional);
    let mut room = usize::from(width).saturating_sub(essential.clone().map(|it| it.width()).sum());
    let fitting = all
        .take(optional)
        .take_while(move |hint| room.checked_sub(hint.width()).map(|left| room = left).is_some());
    fitting
        .chain(essential)
        .scan(0, |column, hint| Some((std::mem::replace(column, *column + hint.width()), hint)))
}

/// What a click on the hint line does. Of two keys, the first is meant only by a click on it.
pub fn clicked(column: u16, context: KeyContext, width: u16) -> Option<Action> {
    let column = usize::from(column);
    let (first, hint) =
        hints(context, width).find(|(first, hint)| column < first + hint.width())?;
    let is_on_second = hint.keys.find(' ').is_some_and(|gap| column > first + gap + 1);
    let (_, action) = if is_on_second { hint.actions.last() } else { hint.actions.first() }?;
    Some(*action)
}
