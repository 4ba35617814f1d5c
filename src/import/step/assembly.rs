//! Finds where each solid occurs, and under which name, by walking the tree of representations.

use std::sync::Arc;

use glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entity::{Attribute, Entity};
use super::solid::Solid;
use super::units::Units;
use crate::import::diagnostic::Cause;

const MAX_DEPTH: usize = 64;
const MAX_OCCURRENCES: usize = 1_000_000;

pub struct Occurrence<'a> {
    pub solid: Entity<'a>,
    pub units: Units,
    /// It applies to the solid in millimetres.
    pub transform: DAffine3,
    /// The names of the products that it lies in, the outermost first.
    pub products: Arc<[Arc<str>]>,
}

/// Representations are known by their numbers.
#[derive(Default)]
struct Assembly<'a> {
    /// The definition of the product that each belongs to.
    products: FxHashMap<u64, Entity<'a>>,
    /// Those that are related without a transform describe the same shape.
    same_shape: FxHashMap<u64, Vec<Entity<'a>>>,
    children: FxHashMap<u64, Vec<(Entity<'a>, DAffine3)>>,
}

pub fn occurrences<'a>(
    entities: impl Iterator<Item = Entity<'a>> + Clone,
) -> Result<Vec<Occurrence<'a>>, Cause> {
    let mut assembly = Assembly::default();
    // A relationship that is incomplete leaves its part where the part's own coordinates put it.
    for entity in entities.clone().filter(|it| it.is("SHAPE_DEFINITION_REPRESENTATION")) {
        let _ = assembly.add_product(entity);
    }
    let usages: FxHashMap<u64, Entity> = entities
        .clone()
        .filter(|it| it.is("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION"))
        .filter_map(|it| usage(it).ok())
        .collect();
    for entity in entities.clone().filter(|it| it.is("SHAPE_REPRESENTATION_RELATIONSHIP")) {
        let _ = assembly.add_relationship(entity, usages.get(&entity.id()).copied());
    }
    let shapes: Vec<Entity> = entities
        .filter(|it| {
            it.keyword().ends_with("SHAPE_REPRESENTATION") || it.is("SHAPE_REPRESENTATION")
        })
        .collect();
    for &shape in &shapes {
        let mapped = items(shape)
            .filter(|item| item.is("MAPPED_ITEM"))
            .filter_map(|item| mapping(item, shape).ok());
        assembly.children.entry(shape.id()).or_default().extend(mapped);
    }

    let (mut placed, mut pending) = (FxHashSet::default(), Vec::new());
    for &(child, _) in assembly.children.values().flatten() {
        assembly.gather(child, &mut placed);
    }
    for shape in shapes {
        if !assembly.gather(shape, &mut placed).is_empty() {
            pending.push((shape, DAffine3::IDENTITY, Arc::<[Arc<str>]>::default(), 0));
        }
    }
    pending.reverse();
    let (mut found, mut seen, mut visits) = (Vec::new(), FxHashSet::default(), 0);
    while let Some((shape, transform, outer, depth)) = pending.pop() {
        let shapes = assembly.gather(shape, &mut FxHashSet::default());
        let name = shapes.iter().find_map(|it| product_name(*assembly.products.get(&it.id())?));
        let products: Arc<[_]> = outer.iter().cloned().chain(name).collect();
        // A solid may be listed in several representations of one shape.
        let place = transform.to_cols_array().map(f64::to_bits);
        for &shape in &shapes {
            let solids = items(shape)
                .inspect(|_| visits += 1)
                .filter(|&item| Solid::is_one(item) && seen.insert((item.id(), place)));
            found.extend(solids.map(|solid| Occurrence {
                solid,
                units: Units::of(shape),
                transform,
                products: Arc::clone(&products),
            }));
            for &(child, placement) in
                assembly.children.get(&shape.id()).into_iter().flatten().rev()
            {
                pending.push((child, transform * placement, Arc::clone(&products), depth + 1));
                visits += 1;
            }
        }
        if depth > MAX_DEPTH {
            return Err(format!(
                "the assembly contains itself, or nests deeper than the limit of {MAX_DEPTH}"
            ));
        }
        if found.len().max(visits / 4) > MAX_OCCURRENCES {
            return Err("the assembly is past the limit of a million parts".into());
        }
    }
    Ok(found)
}

impl<'a> Assembly<'a> {
    fn add_product(&mut self, entity: Entity<'a>) -> Result<(), Cause> {
        let definition = entity.at(0).entity()?.at(2).entity()?;
        if definition.keyword().starts_with("PRODUCT_DEFINITION") {
            self.products.insert(entity.at(1).entity()?.id(), definition);
        }
        Ok(())
    }

    /// `parent` is the definition of the assembly that the relationship places a part in.
    fn add_relationship(
        &mut self,
        entity: Entity<'a>,
        parent: Option<Entity>,
    ) -> Result<(), Cause> {
        let side = |index| entity.declared("REPRESENTATION_RELATIONSHIP", 0, index).entity();
        let (first, second) = (side(2)?, side(3)?);
        let Ok(transformation) =
            entity.of("REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION", 0).entity()
        else {
            self.same_shape.entry(first.id()).or_default().push(second);
            self.same_shape.entry(second.id()).or_default().push(first);
            return Ok(());
        };
        let transform = placement(transformation.at(3), second)?
            * placement(transformation.at(2), first)?.inverse();
        // The part should come first, but some programs put the assembly there.
        let is_swapped = parent.is_some_and(|parent| {
            self.products.get(&first.id()).is_some_and(|it| it.id() == parent.id())
        });
        let (parent, child) = if is_swapped {
            (first, (second, transform.inverse()))
        } else {
            (second, (first, transform))
        };
        self.children.entry(parent.id()).or_default().push(child);
        Ok(())
    }

    /// Lists the representations of the same shape as `first` that are not yet `seen`.
    fn gather(&self, first: Entity<'a>, seen: &mut FxHashSet<u64>) -> Vec<Entity<'a>> {
        let (mut shapes, mut pending) = (Vec::new(), vec![first]);
        while let Some(shape) = pending.pop() {
            if seen.insert(shape.id()) {
                shapes.push(shape);
                pending.extend(self.same_shape.get(&shape.id()).into_iter().flatten());
            }
        }
        shapes
    }
}

/// Returns the number of a relationship, and the definition of the assembly that it belongs to.
fn usage(entity: Entity) -> Result<(u64, Entity), Cause> {
    Ok((entity.at(0).entity()?.id(), entity.at(1).entity()?.at(2).entity()?.at(3).entity()?))
}

fn mapping<'a>(item: Entity<'a>, parent: Entity) -> Result<(Entity<'a>, DAffine3), Cause> {
    let map = item.at(1).entity()?;
    let child = map.at(1).entity()?;
    Ok((child, placement(item.at(2), parent)? * placement(map.at(0), child)?.inverse()))
}

/// Reads a placement that lies in `representation`, in millimetres.
fn placement(attribute: Attribute, representation: Entity) -> Result<DAffine3, Cause> {
    let placement = attribute.placement()?;
    Ok(DAffine3 {
        translation: placement.translation * Units::of(representation).millimetres,
        ..placement
    })
}

fn items(representation: Entity) -> impl Iterator<Item = Entity> {
    representation.declared("REPRESENTATION", 0, 1).items().filter_map(|item| item.entity().ok())
}

fn product_name(definition: Entity) -> Option<Arc<str>> {
    let product = definition.at(2).entity().ok()?.at(2).entity().ok()?;
    [1, 0]
        .into_iter()
        .map(|index| product.at(index).text())
        .find(|name| !name.is_empty())
        .map(Arc::from)
}
