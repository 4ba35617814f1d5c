//! Reads the attributes of instances by their types, and follows references.

use glam::{DAffine3, DVec3};

use super::exchange::{Exchange, Instance, Parameter, unescape};
use crate::import::diagnostic::Cause;
use crate::import::limits;
use crate::text::printable;

#[derive(Clone, Copy)]
pub struct Entity<'a> {
    file: &'a Exchange<'a>,
    instance: &'a Instance<'a>,
}

/// One attribute of an entity, or a part of one. It may be missing.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    owner: Entity<'a>,
    parameter: &'a Parameter<'a>,
}

impl<'a> Entity<'a> {
    pub fn all(file: &'a Exchange<'a>) -> impl Iterator<Item = Self> + Clone {
        file.instances.iter().map(move |instance| Self { file, instance })
    }

    pub fn id(self) -> u64 {
        self.instance.id
    }

    /// Returns the type of a simple instance, or the first type of a complex one.
    pub fn keyword(self) -> &'a str {
        self.instance.records[0].keyword
    }

    pub fn is(self, keyword: &str) -> bool {
        self.instance.records.iter().any(|record| record.keyword == keyword)
    }

    pub fn is_complex(self) -> bool {
        self.instance.records.len() > 1
    }

    /// Returns an attribute of a simple instance, where the inherited ones come first.
    pub fn at(self, index: usize) -> Attribute<'a> {
        self.of(self.keyword(), index)
    }

    /// Returns an attribute of the record for one type.
    pub fn of(self, keyword: &str, index: usize) -> Attribute<'a> {
        let record = self.instance.records.iter().find(|record| record.keyword == keyword);
        Attribute {
            owner: self,
            parameter: record.and_then(|it| it.parameters.get(index)).unwrap_or(&Parameter::Unset),
        }
    }

    /// Returns an attribute that the type `keyword` declares, and before which it inherits `inherited`.
    pub fn declared(self, keyword: &str, inherited: usize, index: usize) -> Attribute<'a> {
        if self.is_complex() { self.of(keyword, index) } else { self.at(inherited + index) }
    }

    /// Lists the entities that it refers to, directly or in a list.
    pub fn references(self) -> impl Iterator<Item = Self> {
        let parameters = self.instance.records.iter().flat_map(|record| &record.parameters);
        let attributes = parameters.map(move |parameter| Attribute { owner: self, parameter });
        attributes.flat_map(|it| it.items().chain([it])).filter_map(|it| it.entity().ok())
    }

    pub fn fault(self, cause: &str) -> Cause {
        format!("#{} {} {cause}", self.id(), self.keyword())
    }
}

impl<'a> Attribute<'a> {
    pub fn entity(self) -> Result<Entity<'a>, Cause> {
        let Parameter::Reference(id) = self.parameter else {
            return Err(self.owner.fault("lacks a reference"));
        };
        let instance = self.owner.file.get(*id).ok_or_else(|| format!("#{id} is missing"))?;
        Ok(Entity { instance, ..self.owner })
    }

    pub fn number(self) -> Result<f64, Cause> {
        match *self.parameter {
            Parameter::Number(number) if number.abs() <= limits::COORDINATE => Ok(number),
            _ => Err(self.owner.fault("lacks a number, or has one out of range")),
        }
    }

    pub fn numbers(self) -> Result<Vec<f64>, Cause> {
        self.items().map(Self::number).collect()
    }

    /// Anything but `.F.` is true.
    pub fn flag(self) -> bool {
        self.enumeration() != "F"
    }

    pub fn enumeration(self) -> &'a str {
        if let Parameter::Enumeration(name) = self.parameter { name } else { "" }
    }

    pub fn text(self) -> String {
        if let Parameter::Text(text) = self.parameter {
            printable(unescape(text).trim())
        } else {
            String::new()
        }
    }

    /// Anything but a list has no items.
    pub fn items(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        let items = if let Parameter::List(items) = self.parameter { &items[..] } else { &[] };
        items.iter().map(move |parameter| Self { parameter, ..self })
    }

    /// Reads a point, or the ratios of a direction.
    pub fn point(self) -> Result<DVec3, Cause> {
        let mut point = DVec3::ZERO;
        for (axis, coordinate) in self.entity()?.at(1).items().take(3).enumerate() {
            point[axis] = coordinate.number()?;
        }
        Ok(point)
    }

    pub fn direction(self) -> Option<DVec3> {
        self.point().ok()?.try_normalize()
    }

    /// Reads an axis placement, as the transform out of its coordinates.
    pub fn placement(self) -> Result<DAffine3, Cause> {
        let entity = self.entity()?;
        let z = entity.at(2).direction().unwrap_or(DVec3::Z);
        let across = |direction: DVec3| {
            Some(direction.reject_from_normalized(z)).filter(|it| it.length() > 1e-9)
        };
        let x = entity
            .at(3)
            .direction()
            .and_then(across)
            .or(across(DVec3::X))
            .unwrap_or(DVec3::Y)
            .normalize();
        Ok(DAffine3::from_cols(x, z.cross(x), z, entity.at(1).point()?))
    }
}
