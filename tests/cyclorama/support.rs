//! Running the program on files made for one test.

use std::fs;
use std::process::{Command, Output};

use cyclorama::internal::Headless;
use image::RgbImage;
use tempfile::TempDir;
use unicode_width::UnicodeWidthStr;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_cyclorama");

/// 20 on a side from the origin, with its faces outwards; the last is the one at x = 0.
pub const CUBE: &str = "v 0 0 0\nv 20 0 0\nv 20 0 20\nv 0 0 20\nv 0 20 0\nv 20 20 0\nv 20 20 20
v 0 20 20\nf 1 2 3 4\nf 8 7 6 5\nf 5 6 2 1\nf 6 7 3 2\nf 7 8 4 3\nf 8 5 1 4\n";

/// A scratch folder, in which the program runs.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// Holds `scene.toml`, of these tables.
    pub fn with_scene(tables: &str) -> Self {
        Self::with(&[("scene.toml", &format!("version = 1\n{tables}"))])
    }

    /// Holds `knot.obj`, of 6,000 triangles.
    pub fn with_knot() -> Self {
        let folder = Self::with(&[]);
        crate::knot::write(folder.0.path(), 150, 20).unwrap();
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_string_lossy().into_owned()
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_clear();
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    pub fn bytes(&self, arguments: &str) -> Vec<u8> {
        let output = self.run(arguments);
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output.stdout
    }

    pub fn render(&self, arguments: &str) -> String {
        String::from_utf8(self.bytes(&format!("render {arguments}"))).unwrap()
    }

    pub fn png(&self, arguments: &str) -> RgbImage {
        image::load_from_memory(&self.bytes(&format!("render --format png {arguments}")))
            .unwrap()
            .into_rgb8()
    }

    /// Explores one of its files in plain ASCII.
    pub fn explore(&self, name: &str, cols: u16, rows: u16) -> Headless {
        explore(&self.path(name), cols, rows)
    }

    /// Explores at 80x24. Every word that names something in the folder stands for it.
    pub fn open(&self, arguments: &str) -> Headless {
        let placed = |word: &str| {
            if self.0.path().join(word).exists() { self.path(word) } else { word.into() }
        };
        let words: Vec<String> = arguments
            .split(' ')
            .chain(["--glyphs", "ascii", "--colors", "none"])
            .map(placed)
            .collect();
        Headless::start(&words.iter().map(String::as_str).collect::<Vec<_>>(), 80, 24).unwrap()
    }
}

pub fn explore(path: &str, cols: u16, rows: u16) -> Headless {
    Headless::start(&[path, "--glyphs", "ascii", "--colors", "none"], cols, rows).unwrap()
}

/// The screen's text, without spaces at the ends of lines.
pub fn screen(headless: &mut Headless) -> String {
    let buffer = headless.buffer();
    let line = |cells: &[ratatui::buffer::Cell]| {
        let (mut text, mut column) = (String::new(), 0);
        while let Some(cell) = cells.get(column) {
            text += cell.symbol();
            column += cell.symbol().width().max(1);
        }
        text.trim_end().to_owned() + "\n"
    };
    buffer.content.chunks(usize::from(buffer.area.width).max(1)).map(line).collect()
}

/// The number that the sidebar shows after `label`.
pub fn figure(screen: &str, label: &str) -> f32 {
    let in_sidebar =
        screen.lines().filter_map(|line| line.rsplit_once(['|', '│'])).map(|(_, row)| row.trim());
    // A model's size has a y and a z too, above those of the position.
    let mut values = in_sidebar
        .filter_map(|row| row.strip_prefix(label)?.trim().trim_end_matches('°').parse().ok());
    values.next_back().unwrap_or_else(|| panic!("no {label} in\n{screen}"))
}

/// The column and row at which `text` first shows.
pub fn find(screen: &str, text: &str) -> Option<(usize, usize)> {
    screen.lines().enumerate().find_map(|(row, line)| Some((line[..line.find(text)?].width(), row)))
}

/// Adds up the linear light of an image's red, in pixels of full red.
pub fn red_light(picture: &RgbImage) -> f64 {
    let light = |level: u8| match f64::from(level) / 255.0 {
        dark @ ..0.04045 => dark / 12.92,
        level => ((level + 0.055) / 1.055).powf(2.4),
    };
    picture.pixels().map(|pixel| light(pixel[0])).sum()
}

/// Returns a box as OBJ text, which can follow other such text.
pub fn block(min: [f64; 3], max: [f64; 3]) -> String {
    let vertex = |corner: usize| {
        let [x, y, z] =
            [0, 1, 2].map(|axis| if corner >> axis & 1 == 0 { min[axis] } else { max[axis] });
        format!("v {x} {y} {z}\n")
    };
    (0..8).map(vertex).collect::<String>()
        + "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n"
}
