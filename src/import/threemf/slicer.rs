//! Reads what slicers add to a project: which volumes are printed, and in which filament. Without
//! these settings, modifiers and support blockers would show as solid parts of the print.

use std::mem;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::package::Package;
use super::properties::color;
use super::xml::XmlEvent;
use crate::color::Rgb;
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::Importer;
use crate::import::{json, limits, source};

const PRUSA_OBJECTS: &str = "Metadata/Slic3r_PE_model.config";
const PRUSA_PROJECT: &str = "Metadata/Slic3r_PE.config";
const BAMBU_OBJECTS: &str = "Metadata/model_settings.config";
const BAMBU_PROJECT: &str = "Metadata/project_settings.config";
/// The level to which dark filament is lightened, so that shading still shows a black print's
/// shape. The value is a matter of taste.
const MIN_FILAMENT_LEVEL: u8 = 0x48;

#[derive(Default)]
pub struct Project {
    /// The settings of each object, by its id in the root part.
    pub objects: FxHashMap<u32, ObjectSettings>,
    filaments: Vec<Option<Rgb>>,
}

#[derive(Default)]
pub struct ObjectSettings {
    pub own: Settings,
    /// PrusaSlicer's volumes, each a range of the object's triangles.
    pub volumes: Vec<(Range<usize>, Settings)>,
    /// The settings of Bambu Studio's components, by object id, with an entry for each use of the
    /// object.
    pub parts: FxHashMap<u32, Vec<Settings>>,
}

#[derive(Default)]
pub struct Settings {
    pub name: String,
    pub is_hidden: bool,
    /// The filament's number, counted from 1.
    pub filament: Option<u32>,
}

impl Project {
    pub fn read(package: &Package, importer: &mut Importer) -> Result<Self, Diagnostic> {
        let mut project = Self::default();
        for name in [PRUSA_OBJECTS, BAMBU_OBJECTS] {
            // Slicers have left names unescaped here. The meshes are whole without these settings,
            // so an error is only a warning.
            if package.has(name)
                && let Err(diagnostic) = project.read_objects(name, package)
            {
                importer.warn(diagnostic);
            }
        }
        let text = |name| -> Result<String, Diagnostic> {
            if !package.has(name) {
                return Ok(String::new());
            }
            Ok(source::decode(&package.part(name).read(limits::LINE_BYTES as u64)?).into_owned())
        };
        project.filaments = bambu_filaments(&text(BAMBU_PROJECT)?);
        if project.filaments.is_empty() {
            project.filaments = prusa_filaments(&text(PRUSA_PROJECT)?);
        }
        Ok(project)
    }

    pub fn color_of(&self, filament: u32) -> Option<Rgb> {
        let Rgb(channels) = (*self.filaments.get((filament as usize).checked_sub(1)?)?)?;
        let lift = MIN_FILAMENT_LEVEL.saturating_sub(channels.into_iter().max()?);
        Some(Rgb(channels.map(|channel| channel + lift)))
    }

    fn read_objects(&mut self, name: &str, package: &Package) -> Result<(), Diagnostic> {
        let mut object = ObjectSettings::default();
        // `inner` holds the settings of the volume or part that is open, if one is.
        let mut inner = None::<Settings>;
        let mut object_id = 0;
        let mut part_id = 0;
        let mut triangles = 0..0;
        package.walk(name, |event| {
            match event {
                XmlEvent::Open("object", tag) => {
                    object_id = tag.number("id")?;
                    object = ObjectSettings::default();
                }
                XmlEvent::Open("volume", tag) => {
                    triangles =
                        tag.number("firstid")?..tag.number::<usize>("lastid")?.saturating_add(1);
                    inner = Some(Settings::default());
                }
                XmlEvent::Open("part", tag) => {
                    part_id = tag.number("id")?;
                    inner.insert(Settings::default()).set("volume_type", tag.text("subtype")?);
                }
                XmlEvent::Open("metadata", tag) => {
                    inner
                        .as_mut()
                        .unwrap_or(&mut object.own)
                        .set(&tag.text("key")?, tag.text("value")?);
                }
                XmlEvent::Close("volume") => {
                    if let Some(settings) = inner.take() {
                        object.volumes.push((triangles.clone(), settings));
                    }
                }
                XmlEvent::Close("part") => {
                    object.parts.entry(part_id).or_default().extend(inner.take())
                }
                XmlEvent::Close("object") => {
                    self.objects.insert(object_id, mem::take(&mut object));
                }
                _ => {}
            }
            Ok(())
        })
    }
}

impl Settings {
    fn set(&mut self, key: &str, value: String) {
        match key {
            "name" => self.name = value,
            "extruder" => self.filament = value.parse().ok().filter(|&number| number > 0),
            "modifier" => self.is_hidden |= value == "1",
            "volume_type" => self.is_hidden |= !matches!(&*value, "" | "ModelPart" | "normal_part"),
            _ => {}
        }
    }
}

/// Tests whether a Cura setting, when it is on, makes its object a modifier or a support.
pub fn is_hiding_setting(name: &str) -> bool {
    let setting = name.strip_prefix("cura:").unwrap_or(name);
    matches!(setting, "infill_mesh" | "cutting_mesh" | "support_mesh" | "anti_overhang_mesh")
}

fn bambu_filaments(text: &str) -> Vec<Option<Rgb>> {
    #[derive(Default, Deserialize)]
    struct Filaments {
        filament_colour: Vec<String>,
    }
    let filaments: Filaments = json::parse(text).unwrap_or_default();
    filaments.filament_colour.iter().map(|text| color(text)).collect()
}

/// Reads the filaments' colours from PrusaSlicer's settings. An extruder's colour overrides its
/// filament's.
fn prusa_filaments(text: &str) -> Vec<Option<Rgb>> {
    let colors = |key: &str| {
        let list = text.lines().find_map(|line| line.strip_prefix(key)).unwrap_or_default();
        list.split(';').map(|it| color(it.trim_matches('"'))).collect::<Vec<_>>()
    };
    let (extruders, filaments) = (colors("; extruder_colour = "), colors("; filament_colour = "));
    let shown = |at: usize| [&extruders, &filaments].into_iter().find_map(|list| *list.get(at)?);
    (0..extruders.len().max(filaments.len())).map(shown).collect()
}
