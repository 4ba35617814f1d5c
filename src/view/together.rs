//! Puts several files on one stage, each where its own coordinates put it.

use std::sync::Arc;

use glam::DVec3;

use super::Stage;
use crate::asset::{Asset, AssetKind, Content, LineRole, Object};
use crate::color::{Rgb, label_colors};

/// The group of the parts that the others are compared with.
pub const REFERENCE: &str = "reference";

impl Stage {
    /// Shows `files`, of which there is at least one, together. Their titles must differ.
    pub fn together(mut files: Vec<Asset>, reference: Option<Asset>) -> Self {
        let titles: Vec<&str> = files.iter().map(|file| file.title.as_str()).collect();
        let mut title = match titles[..] {
            [first, _, _, _, ..] => format!("{first} and {} more", titles.len() - 1),
            _ => titles.join(" + "),
        };
        title.extend(reference.iter().map(|reference| format!(" against {}", reference.title)));

        // A panorama has no place of its own, so it goes behind the others.
        files.sort_by_key(|file| file.kind == AssetKind::Panorama);
        let count = files.len();
        files.extend(reference);
        let file_names: Vec<Arc<str>> =
            files.iter().map(|file| file.title.as_str().into()).collect();
        let colors = label_colors(&(1..).take(files.len()).collect::<Vec<_>>());
        for (index, file) in files.iter_mut().enumerate() {
            group_parts(file, &file_names[index], index >= count);
            if file.kind == AssetKind::Model {
                paint_uncolored(file, colors[index]);
            }
        }

        // The origin lies near the most vertices, where precision matters most.
        let vertex_count = |file: &&Asset| {
            file.objects.iter().map(|it| it.content.positions().len()).sum::<usize>()
        };
        let leader = files[..count].iter().rev().max_by_key(vertex_count);
        let axes = leader.filter(|_| files[0].kind == AssetKind::Model).unwrap_or(&files[0]).axes;
        let unit = files[0]
            .unit
            .filter(|&unit| files.iter().all(|it| it.unit.is_none_or(|it| it == unit)));
        let backdrop = files
            .iter()
            .find(|file| file.kind == AssetKind::Panorama)
            .map(|it| it.environment.clone());

        let mut main = Asset { title, unit, darkness: Vec::new(), ..files.remove(0) };
        main.axes.up = axes.up;
        main.environment = backdrop.unwrap_or(main.environment);
        let mut stage = Self::new(main);
        stage.origin = axes.origin;
        stage.file_names = file_names;
        for file in files {
            stage.add(file, DVec3::ZERO);
        }
        stage
    }

    pub fn has_reference(&self) -> bool {
        let last = self.assets().last().filter(|_| !self.file_names.is_empty());
        last.and_then(|it| it.objects.first()).is_some_and(is_reference)
    }
}

/// The first group of a part is its file, and the second says whether that is the reference.
pub(super) fn is_reference(object: &Object) -> bool {
    object.groups.get(1).is_some_and(|group| **group == *REFERENCE)
}

/// Makes the parts of a file a branch of their own. Their old names still select them.
fn group_parts(file: &mut Asset, file_name: &Arc<str>, is_reference: bool) {
    let has_one_part = file.objects.iter().all(|object| object.name == file.objects[0].name);
    for object in &mut file.objects {
        let own = object
            .groups
            .iter()
            .chain([&object.name])
            .filter(|name| ***name != *REFERENCE)
            .cloned();
        let role = is_reference.then(|| REFERENCE.into());
        object.groups = [Arc::clone(file_name)].into_iter().chain(role).chain(own).collect();
        object.name = if has_one_part {
            Arc::clone(file_name)
        } else {
            format!("{file_name}/{}", object.name).into()
        };
    }
}

fn paint_uncolored(file: &mut Asset, file_color: Rgb) {
    let has_only_lines =
        file.viewpoints.is_empty() && file.objects.iter().all(|it| it.content.lines().is_some());
    for object in &mut file.objects {
        match &mut object.content {
            Content::Geometry { geometry, material }
                if geometry.colors().is_empty()
                    && (material.shows_height || material.is_uncolored()) =>
            {
                (material.color, material.shows_height) = (file_color, false);
            }
            Content::Line { lines, color, role: LineRole::Model }
                if has_only_lines && lines.colors.is_empty() =>
            {
                *color = file_color
            }
            _ => {}
        }
    }
}
