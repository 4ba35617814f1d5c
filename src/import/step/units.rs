//! The units of a representation.

use super::entity::Entity;

/// A unit is defined by another at most this many times over.
const MAX_CONVERSIONS: usize = 4;

/// What one of its units of length and of angle amount to.
#[derive(Clone, Copy)]
pub struct Units {
    pub millimetres: f64,
    pub radians: f64,
}

impl Units {
    /// Without units, a file is taken to be in millimetres and radians.
    pub fn of(representation: Entity) -> Self {
        let context = representation.declared("REPRESENTATION", 0, 2).entity();
        let find = |kind: &str| {
            context.as_ref().ok()?.references().find(|unit| unit.is(kind)).and_then(in_si)
        };
        Self {
            millimetres: find("LENGTH_UNIT").map_or(1.0, |metres| metres * 1000.0),
            radians: find("PLANE_ANGLE_UNIT").unwrap_or(1.0),
        }
    }
}

fn in_si(mut unit: Entity) -> Option<f64> {
    let mut factor = 1.0;
    for _ in 0..MAX_CONVERSIONS {
        if unit.is("SI_UNIT") {
            let prefixes = [
                ("KILO", 1e3),
                ("DECI", 0.1),
                ("CENTI", 0.01),
                ("MILLI", 1e-3),
                ("MICRO", 1e-6),
                ("NANO", 1e-9),
            ];
            let prefix =
                prefixes.iter().find(|(name, _)| *name == unit.of("SI_UNIT", 0).enumeration());
            return Some(factor * prefix.map_or(1.0, |it| it.1))
                .filter(|it| (1e-12..1e6).contains(it));
        }
        let measure = unit.of("CONVERSION_BASED_UNIT", 1).entity().ok()?;
        factor *= measure.declared("MEASURE_WITH_UNIT", 0, 0).number().ok()?;
        unit = measure.declared("MEASURE_WITH_UNIT", 0, 1).entity().ok()?;
    }
    None
}
