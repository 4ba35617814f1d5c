//! Decodes the images in a terminal's output, as the three protocols describe them.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{RgbImage, imageops};

/// The size of a cell, in pixels.
pub const CELL: (u32, u32) = (12, 24);

#[derive(Default)]
pub struct ImageScreen {
    /// Each image with its top left cell, in the order of arrival. kitty's have an id.
    pub images: Vec<(Option<u32>, (u32, u32), RgbImage)>,
    /// How many images have come, and the most that were held at once.
    pub received: usize,
    pub most_held: usize,
}

impl ImageScreen {
    pub fn of(output: &[u8]) -> Self {
        let mut screen = Self::default();
        let (mut cursor, mut keys, mut data) = ((0, 0), BTreeMap::new(), String::new());
        let text = String::from_utf8_lossy(output);
        // The last sequence may be unfinished.
        for code in text[..text.rfind('\x1b').unwrap_or(0)].split('\x1b') {
            if let Some(command) = code.strip_prefix("_G") {
                let (control, payload) = command.split_once(';').unwrap_or((command, ""));
                assert!(payload.len() <= 4096);
                keys.extend(control.split(',').filter_map(|pair| pair.split_once('=')));
                data += payload;
                if keys.get("m") != Some(&"1") {
                    screen.kitty(&std::mem::take(&mut keys), &std::mem::take(&mut data), cursor);
                }
            } else if let Some(file) = code.strip_prefix("]1337;File=") {
                let (arguments, data) = file.split_once(':').unwrap();
                let keys = arguments.split(';').filter_map(|it| it.split_once('=')).collect();
                let data = data.split('\x07').next().unwrap();
                screen.add(None, cursor, stretched(data, &keys, ["width", "height"]));
            } else if let Some(body) = code.strip_prefix("P0;1;0q") {
                screen.add(None, cursor, sixel(body));
            } else if let Some((row, rest)) =
                code.strip_prefix('[').and_then(|it| it.split_once(';'))
                && let (Ok(row), Some((Ok(col), _))) =
                    (row.parse::<u32>(), rest.split_once('H').map(|it| (it.0.parse::<u32>(), ())))
            {
                cursor = (col - 1, row - 1);
            }
        }
        screen
    }

    /// Returns what shows in the first columns and rows, with magenta where no image does.
    pub fn picture(&self, cols: u32, rows: u32) -> RgbImage {
        let mut picture = RgbImage::from_pixel(cols * CELL.0, rows * CELL.1, [255, 0, 255].into());
        for (_, (col, row), image) in &self.images {
            imageops::replace(&mut picture, image, (col * CELL.0).into(), (row * CELL.1).into());
        }
        picture
    }

    fn add(&mut self, id: Option<u32>, cursor: (u32, u32), image: RgbImage) {
        self.images.push((id, cursor, image));
        self.received += 1;
        self.most_held = self.most_held.max(self.images.len());
    }

    fn kitty(&mut self, keys: &BTreeMap<&str, &str>, data: &str, cursor: (u32, u32)) {
        let id = keys.get("i").map(|id| id.parse().unwrap());
        match (keys.get("a"), keys.get("d")) {
            // One raw pixel only makes kitty redraw.
            (Some(&"T"), _) if keys["f"] == "100" => {
                self.add(id, cursor, stretched(data, keys, ["c", "r"]))
            }
            (Some(&"d"), Some(&"I")) => self.images.retain(|image| image.0 != id),
            (Some(&"d"), Some(&"A")) => self.images.clear(),
            _ => {}
        }
    }
}

fn stretched(data: &str, keys: &BTreeMap<&str, &str>, names: [&str; 2]) -> RgbImage {
    let image =
        image::load_from_memory(&BASE64_STANDARD.decode(data).unwrap()).unwrap().into_rgb8();
    let [cols, rows] = names.map(|name| keys[name].parse::<u32>().unwrap());
    imageops::resize(&image, cols * CELL.0, rows * CELL.1, imageops::Nearest)
}

fn sixel(body: &str) -> RgbImage {
    let mut image = RgbImage::new(0, 0);
    let (mut palette, mut color) = (BTreeMap::new(), [0; 3]);
    let (mut x, mut y, mut repeats) = (0, 0, 1);
    let mut rest = body;
    while let Some(command) = rest.chars().next() {
        let length =
            rest[1..].find(|it: char| !it.is_ascii_digit() && it != ';').unwrap_or(rest.len() - 1);
        let numbers: Vec<u32> =
            rest[1..=length].split(';').filter_map(|it| it.parse().ok()).collect();
        rest = &rest[1 + length..];
        match (command, &numbers[..]) {
            ('"', &[1, 1, width, height]) => image = RgbImage::new(width, height),
            ('#', &[index, 2, red, green, blue]) => {
                palette.insert(index, [red, green, blue].map(|it| ((it * 255 + 50) / 100) as u8));
            }
            ('#', &[index]) => color = palette[&index],
            ('!', &[count]) => repeats = count,
            ('$', []) => x = 0,
            ('-', []) => (x, y) = (0, y + 6),
            ('?'..='~', []) => {
                for bit in (0..6).filter(|bit| (command as u32 - 63) >> bit & 1 == 1) {
                    (x..x + repeats).for_each(|x| image[(x, y + bit)] = color.into());
                }
                x += std::mem::replace(&mut repeats, 1);
            }
            _ => panic!("{command} {numbers:?} is not sixel"),
        }
    }
    image
}
