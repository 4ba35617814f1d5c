//! The terminal's palettes, and the search for what comes nearest to a colour in them.

use std::sync::LazyLock;

use glam::{Vec3A, Vec3Swizzles};

use super::Rgb;
use super::memo::Memo;
use super::spaces::{chroma, oklab, opponents};

/// Two colours of a palette, which a shade glyph mixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blend {
    pub base: u8,
    pub tint: u8,
    /// How much of the tint there is, 0 to 3.
    pub quarters: u8,
}

impl Blend {
    pub fn color(self) -> Rgb {
        indexed(self.base).mix(indexed(self.tint), f32::from(self.quarters) / 4.0)
    }
}

/// The colour that xterm shows for a palette index.
pub fn indexed(index: u8) -> Rgb {
    const BASIC: [u32; 16] = [
        0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, //
        0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
    ];
    match index {
        0..16 => Rgb::hex(BASIC[usize::from(index)]),
        16..232 => Rgb([36, 6, 1].map(|place| match (index - 16) / place % 6 {
            0 => 0,
            step => 55 + 40 * step,
        })),
        232.. => Rgb([8 + 10 * (index - 232); 3]),
    }
}

// Users theme the first sixteen colours, so the larger palette leaves them out.
pub static ANSI_16: LazyLock<Palette> = LazyLock::new(|| Palette::new(0..=15, 0.008));
pub static ANSI_256: LazyLock<Palette> = LazyLock::new(|| Palette::new(16..=255, 0.01));

/// Below this chroma a colour counts as grey, and only greys may stand for it.
const GREY_CHROMA: f32 = 0.034;
/// The cost of being more vivid than the colour wanted, which shows more than being duller.
const GARISH: f32 = 2.5;
/// What a blend must gain in squared levels, since a plain colour is calmer and shorter to send.
const BLEND_COST: f32 = 24.0;

struct Entry {
    index: u8,
    lab: Vec3A,
    opponents: Vec3A,
}

pub struct Palette {
    entries: Vec<Entry>,
    /// The share of the contrast between a blend's colours that counts against it, as grain.
    grain: f32,
    nearest: Memo,
    blends: Memo,
}

impl Palette {
    fn new(indices: std::ops::RangeInclusive<u8>, grain: f32) -> Self {
        let entry = |index| Entry {
            index,
            lab: oklab(indexed(index)),
            opponents: opponents(indexed(index)),
        };
        Self {
            entries: indices.map(entry).collect(),
            grain,
            nearest: Memo::new(),
            blends: Memo::new(),
        }
    }

    pub fn nearest(&self, color: Rgb) -> u8 {
        self.nearest.recall(color, |color| [self.search(color).index, 0, 0])[0]
    }

    pub fn blend(&self, color: Rgb) -> Blend {
        let [base, tint, quarters] = self.blends.recall(color, |color| self.search_pairs(color));
        Blend { base, tint, quarters }
    }

    fn allowed_for(&self, color: Rgb) -> impl Iterator<Item = &Entry> + Clone {
        let (lab, channels) = (oklab(color), color.channels());
        // The same chroma is a stronger hue in a dark colour, until it is too dark to tell.
        let is_grey = chroma(lab) < GREY_CHROMA * (lab.x * 2.0).min(1.0)
            || channels.max_element() - channels.min_element() < 14.0;
        self.entries
            .iter()
            .filter(move |entry| !is_grey || entry.opponents.yz().length_squared() < 1.0)
    }

    fn search(&self, color: Rgb) -> &Entry {
        let (wanted, light) = (oklab(color), opponents(color).x);
        let error = |&&Entry { lab, opponents, .. }: &&Entry| {
            let excess = (chroma(lab) - chroma(wanted)).max(0.0);
            // Oklab takes deep blues for lighter than a screen shows them.
            let glare = (opponents.x - light) / 255.0;
            // A change of hue between neighbouring cells shows more than a change of lightness.
            ((lab - wanted) * Vec3A::new(1.0, 1.5, 1.5)).length_squared()
                + GARISH * excess * excess
                + 0.5 * glare * glare
        };
        least(self.allowed_for(color), error)
    }

    /// Blends start from the nearest colour or a grey about as light, so that they agree with the plain
    /// cells around them.
    fn search_pairs(&self, color: Rgb) -> [u8; 3] {
        let (wanted, nearest) = (opponents(color), self.search(color));
        let [darker, level, lighter, lightest] = [-12.0, 0.0, 12.0, 28.0].map(|offset| {
            let grey = self.nearest(Rgb([(wanted.x + offset) as u8; 3]));
            &self.entries[usize::from(grey - self.entries[0].index)]
        });
        let mut best = (
            [nearest.index, nearest.index, 0],
            wanted.distance_squared(nearest.opponents) - BLEND_COST,
        );
        for tint in self.allowed_for(color) {
            for base in [nearest, darker, level, lighter, lightest] {
                let step = tint.opponents - base.opponents;
                let ideal = (wanted - base.opponents).dot(step) / step.length_squared().max(1.0);
                let quarters = ((ideal * 4.0 + 0.5) as u8).clamp(1, 3);
                let shown = base.opponents + step * f32::from(quarters) / 4.0;
                let error = wanted.distance_squared(shown) + self.grain * step.length_squared();
                if error < best.1 && base.index != tint.index {
                    best = ([base.index, tint.index, quarters], error);
                }
            }
        }
        best.0
    }
}

fn least<T>(items: impl Iterator<Item = T>, error: impl Fn(&T) -> f32) -> T {
    let errors = items.map(|item| (error(&item), item));
    errors.min_by(|a, b| a.0.total_cmp(&b.0)).expect("every palette has greys").1
}
