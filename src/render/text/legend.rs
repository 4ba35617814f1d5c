//! The legend of a colouring, in the bottom right corner: a bar for a quantity, and a list for labels.

use glam::{IVec2, ivec2};
use unicode_width::UnicodeWidthStr;

use super::caption::Caption;
use super::layer::TextWriter;
use crate::color::{Colormap, Rgb};
use crate::number::Rounded;
use crate::render::{Emphasis, RenderTarget};
use crate::view::{Legend, Scale};

const BAR_WIDTH: usize = 16;
/// Where there are no colours, these stand for the lightness along the bar.
const TONES: [char; 8] = ['.', ':', '-', '=', '+', '*', '#', '@'];
/// A list has at most this many rows, and at most half of the picture's.
const MAX_ROWS: usize = 16;
const MAX_NAME_CHARACTERS: usize = 22;
/// A smaller picture has no room for a legend.
const MIN_SIZE: IVec2 = ivec2(30, 8);

pub fn draw(
    Legend { title, unit, scale }: &Legend,
    target: &RenderTarget,
    writer: &mut TextWriter,
) {
    let size = writer.size();
    if size.cmplt(MIN_SIZE).any() {
        return;
    }
    let ink = Rgb::TEXT.readable_on(target.background);
    let mut lines = Lines { caption: Caption::new(size, ink, writer), ink, size, target };
    let title = shortened(title);
    match scale {
        Scale::Continuous { range, colormap } => {
            let title = unit.map_or_else(|| title.to_owned(), |unit| format!("{title}, {unit}"));
            lines.bar(&title, *range, *colormap)
        }
        Scale::Classes(classes) => {
            let shown = || classes.iter().filter(|class| class.is_shown);
            let (count, room) = (shown().count(), MAX_ROWS.min(size.y as usize / 2));
            let listed = if count > room { room - 1 } else { count };
            let widths = shown().take(listed).map(|class| shortened(&class.name).width() + 3);
            let width = widths.fold(title.width().max(10), usize::max);
            lines.start(count.min(room), width).put(title);
            for (row, class) in shown().take(listed).enumerate() {
                lines.start(count.min(room) - 1 - row, width);
                (0..2).for_each(|_| lines.swatch(class.color));
                lines.caption.put(format_args!(" {}", shortened(&class.name)));
            }
            if listed < count {
                lines.start(0, width).put(format_args!("{} more", count - listed));
            }
        }
    }
}

struct Lines<'a, 'b> {
    caption: Caption<'a, 'b>,
    ink: Rgb,
    size: IVec2,
    target: &'a RenderTarget,
}

impl<'a, 'b> Lines<'a, 'b> {
    fn bar(&mut self, title: &str, [low, high]: [f64; 2], colormap: Colormap) {
        let scale = if low == high { low.abs() } else { (high - low).abs() };
        let [low, high] = [low, high].map(|end| Rounded::new(end, scale, 3).to_string());
        let width = BAR_WIDTH.max(low.len() + high.len() + 2).max(title.width());
        self.start(2, width).put(title);
        self.start(1, width);
        (0..width).for_each(|step| self.swatch(colormap.at(step as f32 / (width - 1) as f32)));
        self.start(0, width).put(format_args!("{low}{high:>0$}", width - low.len()));
    }

    /// Clears a line, so many rows above the last, and goes to its start.
    fn start(&mut self, above: usize, width: usize) -> &mut Caption<'a, 'b> {
        let start = self.size - ivec2(width as i32 + 1, above as i32 + 1);
        self.caption.background = Some(self.target.clear_color);
        self.caption.at = start - IVec2::X;
        self.caption.put(format_args!("{:1$}", "", width + 2));
        self.caption.at = start;
        &mut self.caption
    }

    fn swatch(&mut self, color: Rgb) {
        if self.target.emphasis == Emphasis::Hue {
            self.caption.background = Some(color);
            self.caption.put(' ');
        } else {
            self.caption.color = color;
            self.caption.put(TONES[((color.lightness() * 8.0) as usize).min(7)]);
        }
        (self.caption.color, self.caption.background) = (self.ink, Some(self.target.clear_color));
    }
}

fn shortened(name: &str) -> &str {
    name.char_indices().nth(MAX_NAME_CHARACTERS).map_or(name, |(end, _)| &name[..end])
}
