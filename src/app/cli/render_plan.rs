//! Settles what `render` writes, from its flags and from where its output goes.

use std::env;
use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Result, ensure};
use ratatui::layout::Size;

use super::arguments::{OutputFlags, OutputFormat, ViewFlags, refuse};
use super::values::Background;
use crate::app::event_loop::EventLoop;
use crate::camera::Viewport;
use crate::output::{DisplayProfile, Figure};
use crate::terminal::{Capabilities, Graphics, GraphicsChoice, probe_for_printing};

pub struct Plan<'a> {
    /// `None` stands for standard output.
    pub file: Option<&'a Path>,
    pub format: OutputFormat,
    pub display: DisplayProfile,
    pub viewport: Viewport,
    /// The size in pixels, if the picture turns out to be an image.
    pub figure: Figure,
    /// How an image is printed in place of characters, and the cells that it covers.
    pub graphics: Option<(Graphics, Size)>,
}

impl<'a> Plan<'a> {
    pub fn new(flags: &ViewFlags, output: &'a OutputFlags) -> Result<Self> {
        let file = output.file.as_deref().filter(|&file| file != "-");
        let is_terminal = file.is_none() && io::stdout().is_terminal();
        let choice = flags.graphics.filter(|&it| it != GraphicsChoice::None);
        let format =
            output.format.unwrap_or_else(|| default_format(file, is_terminal || choice.is_some()));
        check_flags(flags, output, format);
        ensure!(
            format != OutputFormat::Png || !is_terminal,
            "a PNG cannot be shown in a terminal; write it with -o FILE, or use --graphics auto"
        );
        ensure!(
            format != OutputFormat::Gif || !is_terminal,
            "a GIF cannot be shown in a terminal; write it with -o FILE"
        );
        let is_text =
            matches!(format, OutputFormat::Text | OutputFormat::Ansi | OutputFormat::Strip);
        let Capabilities { mut display, cell_aspect } = if is_terminal && is_text {
            Capabilities::of_terminal()
        } else {
            Capabilities::of_file()
        };
        let mut size = output.size.unwrap_or_else(|| default_size(is_terminal));
        ensure!(is_text || size.area() > 0, "a picture needs at least one cell");

        let choice = choice.filter(|_| format == OutputFormat::Ansi && size.area() > 0);
        let Some((graphics, background)) =
            choice.and_then(|it| probe_for_printing(it, is_terminal))
        else {
            let in_cells = Viewport { cols: size.width, rows: size.height, cell_aspect };
            let viewport = output.pixels.map_or(in_cells, Figure::viewport);
            let figure = output.pixels.unwrap_or(Figure::of_cells(viewport));
            return Ok(Self { file, format, display, viewport, figure, graphics: None });
        };
        display.pixels = Some(graphics.cell_size);
        display.background = background.unwrap_or(display.background);
        let cell = graphics.cell_size.as_vec2();
        if let Some(figure) = output.pixels {
            let cells = (figure.size().as_vec2() / cell).ceil();
            size = Size::new(cells.x as u16, cells.y as u16);
        } else if is_terminal {
            // The prompt needs the last row, and a terminal drops an image that is too large for it.
            let (max, rows) =
                (graphics.max_cells(), size.height - u16::from(output.size.is_none()));
            size = Size::new(size.width.min(max.width), rows.clamp(1, max.height));
        }
        let pixels = [f32::from(size.width) * cell.x, f32::from(size.height) * cell.y];
        let figure = output.pixels.or(Figure::new(pixels[0] as u32, pixels[1] as u32));
        let Some(figure) = figure else { refuse("that is too many cells for an image") };
        let viewport =
            Viewport { cols: size.width, rows: size.height, cell_aspect: cell.x / cell.y };
        let viewport = output.pixels.map_or(viewport, Figure::viewport);
        Ok(Self { file, format, display, viewport, figure, graphics: Some((graphics, size)) })
    }
}

fn check_flags(flags: &ViewFlags, output: &OutputFlags, format: OutputFormat) {
    let prints_image = flags.graphics.is_some_and(|it| it != GraphicsChoice::None);
    let is_png = format == OutputFormat::Png;
    let is_animation = matches!(format, OutputFormat::Cast | OutputFormat::Gif);
    if output.frames.is_some() && !is_animation {
        refuse("--frames is the length of a cast or a GIF; add --format cast or --format gif");
    }
    if flags.camera.view.len() > 1 && (is_animation || format == OutputFormat::Strip) {
        refuse("several views make a sheet, which is text, ansi, svg or png");
    }
    if output.pixels.is_some()
        && !is_png
        && format != OutputFormat::Gif
        && !(prints_image && format == OutputFormat::Ansi)
    {
        refuse("--pixels is the size of an image; add --format png, -o FILE.png or --graphics");
    }
    if flags.background == Some(Background::Transparent) && !is_png {
        refuse("only a PNG can be transparent; add --format png or -o FILE.png");
    }
}

fn default_format(file: Option<&Path>, is_for_terminal: bool) -> OutputFormat {
    match file.and_then(Path::extension).unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => OutputFormat::Png,
        Some("gif") => OutputFormat::Gif,
        Some("svg") => OutputFormat::Svg,
        Some("cast") => OutputFormat::Cast,
        Some("ans" | "ansi") => OutputFormat::Ansi,
        Some("txt") => OutputFormat::Text,
        _ if is_for_terminal => OutputFormat::Ansi,
        _ => OutputFormat::Text,
    }
}

fn default_size(is_terminal: bool) -> Size {
    let variable = |name| env::var(name).ok();
    if let Some(cols) = variable("FZF_PREVIEW_COLUMNS")
        && let Some(rows) = variable("FZF_PREVIEW_LINES")
        && let Ok(size) = super::values::size(&format!("{cols}x{rows}"))
    {
        return size;
    }
    if is_terminal { EventLoop::size() } else { Size::new(80, 24) }
}
