//! Carries out G-code as a printer or a mill would, and records where it goes.

use glam::DVec3;

use super::arc::{ArcMove, Centre};
use super::path::{Path, Stroke};
use super::words::Block;

/// Slicers use higher tool numbers as commands.
const MAX_TOOL: f64 = 254.0;

pub struct Machine {
    pub path: Path,
    position: DVec3,
    /// What G92 has added to every coordinate.
    offset: DVec3,
    filament: f64,
    /// The last G code that says how to move, in tenths.
    motion: Option<u16>,
    /// The axis about which arcs turn.
    axis: usize,
    millimetres_per_unit: f64,
    is_relative: bool,
    has_relative_extrusion: bool,
    has_absolute_centres: bool,
    /// The Z at which a drilling cycle starts to cut, and that of the hole's bottom.
    cycle: [f64; 2],
}

impl Default for Machine {
    fn default() -> Self {
        Self {
            path: Path::default(),
            position: DVec3::ZERO,
            offset: DVec3::ZERO,
            filament: 0.0,
            motion: None,
            axis: 2,
            millimetres_per_unit: 1.0,
            is_relative: false,
            has_relative_extrusion: false,
            has_absolute_centres: false,
            cycle: [0.0; 2],
        }
    }
}

impl Machine {
    pub fn run(&mut self, block: &Block) {
        let mut moves = true;
        for &code in &block.g_codes {
            match code {
                0 | 10 | 20 | 30 | 730 | 810..=890 => self.motion = Some(code),
                800 => self.motion = None,
                170 => self.axis = 2,
                180 => self.axis = 1,
                190 => self.axis = 0,
                200 => self.millimetres_per_unit = 25.4,
                210 => self.millimetres_per_unit = 1.0,
                900 | 910 => self.is_relative = code == 910,
                901 | 911 => self.has_absolute_centres = code == 901,
                // These set up the tool and the work, and leave the line's move as it is.
                400..=490 | 540..=640 | 930..=990 => {}
                _ => moves = false,
            }
        }
        match block.get(b'M') {
            Some(82.0) => self.has_relative_extrusion = false,
            Some(83.0) => self.has_relative_extrusion = true,
            _ => {}
        }
        if let Some(tool) = block.get(b'T').filter(|tool| moves && (0.0..=MAX_TOOL).contains(tool))
        {
            self.path.settings.tool = tool as u8;
        }
        let axes = [b'X', b'Y', b'Z'].map(|letter| self.length(block, letter));
        if block.g_codes.contains(&920) {
            self.set_position(axes, self.length(block, b'E'));
        } else if block.g_codes.contains(&280) {
            self.home(axes);
        } else if let Some(motion) = self.motion.filter(|_| moves) {
            self.travel(motion, axes, block);
        }
    }

    fn length(&self, block: &Block, letter: u8) -> Option<f64> {
        Some(block.get(letter)? * self.millimetres_per_unit)
    }

    fn set_position(&mut self, axes: [Option<f64>; 3], filament: Option<f64>) {
        let bare = (axes == [None; 3] && filament.is_none()).then_some(0.0);
        for (axis, value) in axes.into_iter().enumerate() {
            if let Some(value) = value.or(bare) {
                self.offset[axis] = self.position[axis] - value;
            }
        }
        self.filament = filament.or(bare).unwrap_or(self.filament);
    }

    fn home(&mut self, axes: [Option<f64>; 3]) {
        for axis in (0..3).filter(|&axis| axes[axis].is_some() || axes == [None; 3]) {
            (self.position[axis], self.offset[axis]) = (0.0, 0.0);
        }
    }

    fn travel(&mut self, motion: u16, axes: [Option<f64>; 3], block: &Block) {
        if let Some(feed) = self.length(block, b'F') {
            self.path.settings.speed = (feed / 60.0) as f32;
        }
        let base = if self.is_relative { self.position } else { self.offset };
        let to = DVec3::from(
            [0, 1, 2].map(|axis| axes[axis].map_or(self.position[axis], |it| base[axis] + it)),
        );
        let is_relative = self.is_relative || self.has_relative_extrusion;
        let extruded = self
            .length(block, b'E')
            .map_or(0.0, |it| if is_relative { it } else { it - self.filament });
        self.filament += extruded;
        let stroke = match motion {
            _ if extruded > 0.0 => Stroke::Extrusion,
            0 => Stroke::Rapid,
            _ => Stroke::Feed,
        };
        match motion {
            0 | 10 => self.go(to, stroke),
            20 | 30 => {
                let offsets = [b'I', b'J', b'K'].map(|letter| self.length(block, letter));
                let origin = if self.has_absolute_centres { self.offset } else { self.position };
                let centre = match self.length(block, b'R') {
                    Some(radius) => Centre::Radius(radius),
                    None if offsets == [None; 3] => return self.go(to, stroke),
                    None => {
                        Centre::At(origin + DVec3::from(offsets.map(Option::unwrap_or_default)))
                    }
                };
                let turns = block.get(b'P').unwrap_or(1.0);
                let arc = ArcMove {
                    from: self.position,
                    to,
                    centre,
                    axis: self.axis,
                    is_clockwise: motion == 20,
                    turns,
                };
                arc.points().for_each(|point| self.go(point, stroke));
            }
            _ if axes != [None; 3] => self.drill(to, [self.length(block, b'R'), axes[2]]),
            _ => {}
        }
    }

    fn drill(&mut self, at: DVec3, [top, bottom]: [Option<f64>; 2]) {
        let start = self.position.z;
        let top = top
            .map_or(self.cycle[0], |it| it + if self.is_relative { start } else { self.offset.z });
        let bottom = bottom
            .map_or(self.cycle[1], |it| it + if self.is_relative { top } else { self.offset.z });
        self.cycle = [top, bottom];
        for (z, stroke) in [
            (start, Stroke::Rapid),
            (top, Stroke::Rapid),
            (bottom, Stroke::Feed),
            (start.max(top), Stroke::Rapid),
        ] {
            self.go(at.with_z(z), stroke);
        }
    }

    fn go(&mut self, to: DVec3, stroke: Stroke) {
        if to != self.position {
            self.path.add(self.position.as_vec3(), to.as_vec3(), stroke);
            self.position = to;
        }
    }
}
