//! The `[[rig]]` table.

mod builder;
mod parts;

use serde::Deserialize;
use toml::Spanned;

use self::builder::Builder;
use super::document::Document;
use super::schema::Key;
use super::values::{Color, Count, Number, Positive, Vector, Within};
use crate::asset::Asset;
use crate::asset::rig::Rig;
use crate::import::Diagnostic;

const GRAVITY: f32 = 9.8;
const FRICTION: f32 = 0.6;
/// In one scene, of each: points, links, joints, and corners of terrain.
const MAX_PARTS: u32 = 2000;

type Length = Within<0, 1_000_000_000>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [[rig]] table")]
pub struct RigTable {
    gravity: Option<Within<0, 1_000_000>>,
    friction: Option<Within<0, 10>>,
    color: Option<Color>,
    points: Vec<Spanned<PointTable>>,
    links: Vec<Spanned<LinkTable>>,
    joints: Vec<Spanned<JointTable>>,
    terrain: Key<Vec<Spanned<Vec<Number>>>>,
    terrain_color: Option<Color>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a point's table")]
struct PointTable {
    name: Key<String>,
    position: Vector,
    size: Option<Length>,
    color: Option<Color>,
    pinned: bool,
    wheel: bool,
    reaches: Key<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a link's table")]
struct LinkTable {
    between: Spanned<Vec<Spanned<String>>>,
    length: Option<Positive>,
    segments: Option<Count<MAX_PARTS>>,
    thickness: Option<Positive>,
    color: Option<Color>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a joint's table")]
struct JointTable {
    between: Spanned<Vec<Spanned<String>>>,
    angle: Spanned<Vec<Within<0, 180>>>,
}

impl RigTable {
    pub fn add_to(self, scene: &mut Asset, document: Document) -> Result<(), Diagnostic> {
        let rig = Rig {
            gravity: self.gravity.map_or(GRAVITY, |gravity| gravity.0),
            friction: self.friction.map_or(FRICTION, |friction| friction.0),
            ..Rig::default()
        };
        let mut builder = Builder::new(rig, self.color, scene, document);
        self.points.iter().try_for_each(|point| builder.point(point))?;
        self.points
            .iter()
            .enumerate()
            .try_for_each(|(tip, it)| builder.reach(tip, it.get_ref()))?;
        self.links.iter().try_for_each(|link| builder.link(link))?;
        self.joints.iter().try_for_each(|joint| builder.joint(joint))?;
        if let Some(corners) = &self.terrain {
            builder.terrain(corners, self.terrain_color)?;
        }
        builder.finish();
        Ok(())
    }
}

#[cfg(test)]
mod tests;
