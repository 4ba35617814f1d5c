//! The moves of a program, in runs that share their settings, and the layers that they form.

use std::ops::Range;

use glam::Vec3;

use crate::import::tokenizer::strip_keyword;
use crate::text::printable;

/// Heights that differ by less than this many millimetres are one layer.
const SAME_LAYER: f32 = 0.005;

/// The comments by which Cura, PrusaSlicer and Orca, Bambu Studio and Simplify3D start a layer.
const LAYER_MARKS: [&str; 4] = ["LAYER:", "LAYER_CHANGE", "CHANGE_LAYER", "layer "];
const FEATURE_MARKS: [&str; 3] = ["TYPE:", "FEATURE:", "feature "];
const WIDTH_MARKS: [&str; 2] = ["WIDTH:", "LINE_WIDTH:"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    Rapid,
    /// A move at the feed rate: a mill cuts with it, and a printer travels.
    Feed,
    Extrusion,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Settings {
    /// 0 for none, or else 1 more than an index into [`Path::features`].
    pub feature: u8,
    pub tool: u8,
    /// In millimetres a second.
    pub speed: f32,
    pub width: Option<f32>,
    /// 0 before the print begins, or else 1 more than an index into [`Path::tops`].
    pub layer: u32,
}

/// A polyline through [`Path::points`].
pub struct Run {
    pub points: Range<usize>,
    pub stroke: Stroke,
    pub settings: Settings,
}

#[derive(Default)]
pub struct Path {
    pub points: Vec<Vec3>,
    pub runs: Vec<Run>,
    /// These hold for the next move.
    pub settings: Settings,
    pub features: Vec<String>,
    /// The greatest Z of each layer, in the order of printing.
    pub tops: Vec<f32>,
    has_layer_marks: bool,
    is_layer_due: bool,
}

impl Path {
    pub fn add(&mut self, from: Vec3, to: Vec3, stroke: Stroke) {
        if stroke == Stroke::Extrusion {
            self.track_layer(from.z, to.z);
        }
        let continues = |run: &&mut Run| run.stroke == stroke && run.settings == self.settings;
        match self.runs.last_mut().filter(continues).filter(|_| self.points.last() == Some(&from)) {
            Some(run) => run.points.end += 1,
            None => {
                self.runs.push(Run {
                    points: self.points.len()..self.points.len() + 2,
                    stroke,
                    settings: self.settings,
                });
                self.points.push(from);
            }
        }
        self.points.push(to);
    }

    /// Takes note of what a slicer says in a comment.
    pub fn read_comment(&mut self, comment: &[u8]) {
        let after = |marks: &[&str]| {
            marks
                .iter()
                .find_map(|mark| strip_keyword(comment.trim_ascii(), mark))
                .map(<[u8]>::trim_ascii)
        };
        if after(&LAYER_MARKS)
            .is_some_and(|rest| rest.first().is_none_or(|it| b"-0123456789".contains(it)))
        {
            if !self.has_layer_marks {
                self.forget_layers();
            }
            (self.has_layer_marks, self.is_layer_due) = (true, true);
        } else if let Some(name) = after(&FEATURE_MARKS) {
            let name = printable(&String::from_utf8_lossy(name));
            let index = self
                .features
                .iter()
                .position(|known| *known == name)
                .unwrap_or(self.features.len());
            self.settings.feature = u8::try_from(index + 1).unwrap_or(0);
            if self.settings.feature > 0 && index == self.features.len() {
                self.features.push(name);
            }
        } else if let Some(width) = after(&WIDTH_MARKS) {
            // Rounding keeps a wall of changing width from falling into many runs.
            self.settings.width = fast_float2::parse::<f32, _>(width)
                .ok()
                .filter(|it| (0.05..50.0).contains(it))
                .map(|it| (it * 10.0).ceil() / 10.0);
        }
    }

    /// Lists the heights of the layers, from the lowest up.
    pub fn layers(&self) -> Vec<f32> {
        let mut layers = self.tops.clone();
        layers.sort_by(|one, other| other.total_cmp(one));
        layers.dedup_by(|lower, higher| *higher - *lower < SAME_LAYER);
        layers.reverse();
        layers
    }

    fn track_layer(&mut self, from: f32, to: f32) {
        if !self.has_layer_marks {
            if matches!(self.tops[..], [first] if to < first - SAME_LAYER) {
                self.forget_layers();
            }
            self.is_layer_due = match self.tops[..] {
                [.., last] if (from - last).abs() > SAME_LAYER => true,
                // A vase rises in a spiral, by the same height at each turn.
                [.., lower, below, last] => to > last && to - below > below - lower + SAME_LAYER,
                _ => self.tops.is_empty(),
            };
        }
        match self.tops.last_mut() {
            Some(top) if !self.is_layer_due => *top = top.max(to),
            _ => self.tops.push(to),
        }
        (self.settings.layer, self.is_layer_due) = (self.tops.len() as u32, false);
    }

    /// Takes all that has been extruded so far for priming.
    fn forget_layers(&mut self) {
        self.tops.clear();
        self.runs
            .iter_mut()
            .rev()
            .take_while(|run| run.settings.layer > 0)
            .for_each(|run| run.settings.layer = 0);
        self.settings.layer = 0;
    }
}
