//! What the tools show over the picture.

mod command;
mod crosshair;
mod status;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::theme::Theme;
use crate::app::explorer::Explorer;

pub fn draw(explorer: &Explorer, theme: &Theme, picture: Rect, buffer: &mut Buffer) {
    status::draw(explorer, theme, picture, buffer);
    let crosshair = &explorer.tools.crosshair;
    if crosshair.is_open {
        crosshair::draw(crosshair, &explorer.view().state.view(), theme, picture, buffer);
    }
    if explorer.tools.render_command.is_open {
        // As wide as the screen, so that selecting its lines takes nothing else.
        command::draw(
            &explorer.tools.render_command.words,
            theme,
            Rect { width: buffer.area.width, ..picture },
            buffer,
        );
    }
}
