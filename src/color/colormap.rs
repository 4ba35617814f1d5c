//! Colour maps for quantities, and a palette for labels.

use std::sync::LazyLock;

use super::Rgb;
use crate::choice::choices;

choices! {
    #[derive(Default)]
    pub enum Colormap {
        #[default]
        Viridis = "viridis",
        Turbo = "turbo",
        Gray = "gray",
        /// Diverging: blue below the middle, and red above.
        Coolwarm = "coolwarm",
        /// Its lowest colour still shows on black, and its lightness rises all the way.
        Elevation = "elevation",
        /// Grey in its first half, and then yellow to red.
        Warning = "warning",
    }
}

/// Neighbours in this list differ in both hue and lightness. It was chosen by eye, on black.
const LABEL_COLORS: [u32; 20] = [
    0x8f9bb3, 0xffb52e, 0x2fa8ff, 0xff5252, 0x4cd964, 0xc678ff, 0xfff06a, 0x19d3c5, 0xff8fc7,
    0xb5793c, 0x6470ff, 0xb4f06e, 0xe03fa8, 0xa8e6ff, 0x1f8a4c, 0xff7a1a, 0xe9d5ff, 0x0f7f99,
    0x9c9420, 0xffd0b0,
];

static TABLES: LazyLock<[[Rgb; 256]; Colormap::ALL.len()]> = LazyLock::new(|| {
    Colormap::ALL.map(|map| std::array::from_fn(|step| map.evaluate(step as f32 / 255.0)))
});

impl Colormap {
    /// Returns the colour at `share` of the way from the lowest value to the highest.
    #[inline]
    pub fn at(self, share: f32) -> Rgb {
        TABLES[self as usize][usize::from((share * 255.0 + 0.5) as u8)]
    }

    fn evaluate(self, share: f32) -> Rgb {
        let published =
            |gradient: colorous::Gradient| Rgb(gradient.eval_continuous(share.into()).as_array());
        let between = |stops: &[u32]| {
            let along = share * (stops.len() - 1) as f32;
            let first = (along as usize).min(stops.len() - 2);
            Rgb::hex(stops[first]).mix(Rgb::hex(stops[first + 1]), along - first as f32)
        };
        match self {
            Self::Viridis => published(colorous::VIRIDIS),
            Self::Turbo => published(colorous::TURBO),
            Self::Gray => between(&[0x303030, 0xffffff]),
            Self::Coolwarm => between(&[0x2850e6, 0x7fa8ff, 0xe1e1e1, 0xff9673, 0xe1192d]),
            Self::Warning if share <= 0.502 => Rgb::hex(0xb4bac4),
            Self::Warning => between(&[0xffd23c, 0xffd23c, 0xffd23c, 0xff7a1a, 0xe1192d]),
            Self::Elevation => between(&[0x5a50c8, 0x3c9be0, 0x50d0a0, 0xe0dc60, 0xfff4e0]),
        }
    }
}

/// Gives each label a colour of its own. As far as possible that follows from its value alone, so
/// that it is the same in the next file.
pub fn label_colors(values: &[i64]) -> Vec<Rgb> {
    const COUNT: usize = LABEL_COLORS.len();
    let mut uses = [0_u32; COUNT];
    let color = |value: &i64| {
        let first = value.rem_euclid(COUNT as i64) as usize;
        let slot =
            (first..first + COUNT).map(|it| it % COUNT).min_by_key(|&it| uses[it]).unwrap_or(0);
        // A colour that is used again is mixed with another, by a share that never repeats.
        let other = Rgb::hex(LABEL_COLORS[(slot + 3 + uses[slot] as usize * 7) % COUNT]);
        let share = (uses[slot] as f32 * 0.382).fract() * 0.9;
        uses[slot] += 1;
        Rgb::hex(LABEL_COLORS[slot]).mix(other, share)
    };
    values.iter().map(color).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_differ_in_colour_and_keep_theirs_where_they_can() {
        assert_eq!(label_colors(&[2, 6])[1], label_colors(&[6])[0]);
        let mut colors: Vec<_> = label_colors(&(0..60).map(|it| it * 20).collect::<Vec<_>>());
        colors.sort_by_key(|color| color.0);
        colors.dedup();
        assert_eq!(colors.len(), 60);
    }

    #[test]
    fn viridis_has_its_published_ends_and_values_beyond_them_stay_there() {
        assert_eq!(
            [-3.0, 7.0].map(|it| Colormap::Viridis.at(it)),
            [0x440154, 0xfde725].map(Rgb::hex)
        );
    }
}
