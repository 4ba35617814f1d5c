//! The types of value that keys take. Each is validated while it is deserialised, so that the TOML
//! parser attaches the value's span to the error.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use glam::Vec3;
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use toml::Spanned;

use super::document::unknown_word;
use crate::asset::{GlyphSet, GroundPattern, Mode, Shading};
use crate::choice::choices;
use crate::color::{NAMED, Rgb};
use crate::geometry::Shape;

/// A key that may be left out, and that later checks can point at.
pub type Key<T> = Option<Spanned<T>>;

/// A number from `MIN` to `MAX`.
#[derive(Clone, Copy, Default)]
pub struct Within<const MIN: i32, const MAX: i32>(pub f32);

/// Any number that is small enough for sums and products of a few to stay finite in an `f32`.
pub type Number = Within<-1_000_000_000, 1_000_000_000>;

impl<'de, const MIN: i32, const MAX: i32> Deserialize<'de> for Within<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<const MIN: i32, const MAX: i32> Visitor<'_> for Within<MIN, MAX> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number")
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Self, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Self, E> {
        if !value.is_finite() {
            Err(E::custom("expected a finite number"))
        } else if value < MIN.into() || value > MAX.into() {
            Err(E::custom(format_args!("expected a number from {MIN} to {MAX}")))
        } else {
            Ok(Self(value as f32))
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Number")]
pub struct Positive(pub f32);

impl TryFrom<Number> for Positive {
    type Error = &'static str;

    fn try_from(Within(value): Number) -> Result<Self, Self::Error> {
        if value > 0.0 { Ok(Self(value)) } else { Err("expected a number greater than 0") }
    }
}

/// A whole number from 1 to `MAX`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Count<const MAX: u32>(pub u32);

impl<const MAX: u32> TryFrom<f64> for Count<MAX> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        if value.fract() != 0.0 || !(1.0..=MAX.into()).contains(&value) {
            return Err(format!("expected a whole number from 1 to {MAX}"));
        }
        Ok(Self(value as u32))
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Vec<Number>")]
pub struct Vector(pub Vec3);

impl TryFrom<Vec<Number>> for Vector {
    type Error = &'static str;

    fn try_from(numbers: Vec<Number>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [x, y, z] => Ok(Self(Vec3::new(x.0, y.0, z.0))),
            _ => Err("expected three numbers: [x, y, z]"),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Color(pub Rgb);

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self).map_err(|_| {
            if text.starts_with('#') || text.chars().all(|digit| digit.is_ascii_hexdigit()) {
                "expected a colour like \"#e03030\", \"#f80\" or \"red\"".to_owned()
            } else {
                unknown_word("colour", &text, NAMED.iter().map(|&(name, _)| name))
            }
        })
    }
}

/// An enum whose variants a scene file selects by name.
pub trait Choice: Copy {
    /// The noun by which messages call the choice.
    const KIND: &str;
    /// Words that people use for a choice, each with its name.
    const SYNONYMS: &[(&str, &str)];

    fn choices() -> Vec<(&'static str, Self)>;
}

macro_rules! chosen_by_name {
    ($($choice:ident: $kind:literal $(, $synonym:literal => $name:literal)*;)+) => {
        $(impl Choice for $choice {
            const KIND: &str = $kind;
            const SYNONYMS: &[(&str, &str)] = &[$(($synonym, $name)),*];

            fn choices() -> Vec<(&'static str, Self)> {
                Self::ALL.map(|choice| (choice.name(), choice)).into()
            }
        })+
    };
}

choices! {
    pub enum Projection {
        Cylinder = "cylinder",
        Strips = "strips",
        Sphere = "sphere",
    }
}

chosen_by_name! {
    GlyphSet: "glyph set";
    GroundPattern: "pattern", "none" => "plain", "tiles" => "checker";
    Mode: "mode";
    Projection: "projection";
    Shading: "shading", "unlit" => "glow", "emissive" => "glow";
    Shape: "shape", "cube" => "box", "cuboid" => "box", "block" => "box", "wall" => "box",
        "ball" => "sphere", "tube" => "cylinder", "pyramid" => "cone", "ring" => "torus",
        "donut" => "torus", "square" => "plane", "quad" => "plane", "floor" => "plane";
}

#[derive(Clone, Copy, Default)]
pub struct Name<T>(pub T);

impl<'de, T: Choice> Deserialize<'de> for Name<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        let choices = T::choices();
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word));
        chosen.map(|&(_, choice)| Self(choice)).ok_or_else(|| {
            let synonym = T::SYNONYMS.iter().find(|it| it.0.eq_ignore_ascii_case(&word));
            Error::custom(match synonym {
                Some((_, name)) => format!("unknown {} `{word}`; did you mean `{name}`?", T::KIND),
                None => unknown_word(T::KIND, &word, choices.iter().map(|it| it.0)),
            })
        })
    }
}

/// One value, or a list of them that is not empty.
pub enum OneOrMore<T> {
    One(T),
    More(Vec<Spanned<T>>),
}

pub type Size = Key<OneOrMore<Number>>;

pub const NOT_POSITIVE: &str = "a size must be greater than 0";

/// Reads a size as the sides of a box, none of them negative. One number gives a cube.
pub fn sides(size: &Spanned<OneOrMore<Number>>) -> Result<Vec3, &'static str> {
    let sides = match size.get_ref() {
        OneOrMore::One(side) => Vec3::splat(side.0),
        OneOrMore::More(sides) => match &sides[..] {
            [x, y, z] => Vec3::new(x.get_ref().0, y.get_ref().0, z.get_ref().0),
            _ => return Err("expected one number, or three: [x, y, z]"),
        },
    };
    if sides.min_element() < 0.0 { Err(NOT_POSITIVE) } else { Ok(sides) }
}

/// Lists each value with its span in the file.
pub fn spanned_values<T>(values: &Spanned<OneOrMore<T>>) -> Vec<(Range<usize>, &T)> {
    match values.get_ref() {
        OneOrMore::One(value) => vec![(values.span(), value)],
        OneOrMore::More(list) => list.iter().map(|value| (value.span(), value.get_ref())).collect(),
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMore<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrMoreVisitor(PhantomData))
    }
}

struct OneOrMoreVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> OneOrMoreVisitor<T> {
    fn one<E: Error>(value: impl IntoDeserializer<'de, E>) -> Result<OneOrMore<T>, E> {
        T::deserialize(value.into_deserializer()).map(OneOrMore::One)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrMoreVisitor<T> {
    type Value = OneOrMore<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("one value or a list")
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<Self::Value, E> {
        Self::one(value)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Self::Value, E> {
        Self::one(value)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Self::Value, E> {
        Self::one(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        let list = Vec::deserialize(SeqAccessDeserializer::new(list))?;
        if list.is_empty() {
            Err(Error::custom("the list is empty"))
        } else {
            Ok(OneOrMore::More(list))
        }
    }
}

/// A table, and nothing else. Serde alone would also read a list as a table's values in their order,
/// and then complain of the first one.
#[derive(Default)]
pub struct Table<T>(pub T);

pub trait Example {
    /// What a message says was expected.
    const EXPECTED: &str;
}

impl<'de, T: Deserialize<'de> + Example> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TableVisitor<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de> + Example> Visitor<'de> for TableVisitor<T> {
            type Value = T;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str(T::EXPECTED)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map))
            }
        }

        deserializer.deserialize_map(TableVisitor(PhantomData)).map(Self)
    }
}
