//! The colours of solids, shells and faces.

use rustc_hash::FxHashMap;

use super::entity::Entity;
use crate::color::Rgb;

/// A style is searched for its colour through at most this many entities.
const MAX_VISITS: usize = 64;

/// Maps the number of each styled item to the colour of its surface.
pub fn colors<'a>(entities: impl Iterator<Item = Entity<'a>>) -> FxHashMap<u64, Rgb> {
    let mut styled: Vec<Entity> = entities
        .filter(|it| matches!(it.keyword(), "STYLED_ITEM" | "OVER_RIDING_STYLED_ITEM"))
        .collect();
    styled.sort_by_key(|it| it.keyword() != "STYLED_ITEM");
    let entry = |item: Entity| {
        let assignments = item.at(1).items().filter_map(|it| it.entity().ok());
        let usages =
            assignments.flat_map(Entity::references).filter(|it| it.is("SURFACE_STYLE_USAGE"));
        Some((item.at(2).entity().ok()?.id(), first_color(usages.collect())?))
    };
    styled.into_iter().filter_map(entry).collect()
}

fn first_color(mut pending: Vec<Entity>) -> Option<Rgb> {
    for index in 0..MAX_VISITS {
        let entity = *pending.get(index)?;
        match entity.keyword() {
            "COLOUR_RGB" => {
                return Some(Rgb([1, 2, 3]
                    .map(|at| (entity.at(at).number().unwrap_or(0.0) * 255.0).round() as u8)));
            }
            "DRAUGHTING_PRE_DEFINED_COLOUR" => return named(&entity.at(0).text().to_lowercase()),
            _ => pending.extend(entity.references().take(MAX_VISITS)),
        }
    }
    None
}

fn named(name: &str) -> Option<Rgb> {
    // The bits of each name's index are its blue, green and red.
    let names = ["black", "blue", "green", "cyan", "red", "magenta", "yellow", "white"];
    let index = names.iter().position(|&known| known == name)?;
    Some(Rgb([4, 2, 1].map(|bit| if index & bit == 0 { 0 } else { 255 })))
}
