//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use glam::DVec3;
use ratatui::layout::Size;

use super::parts::PartFlags;
use super::values::{Auto, auto_or, named, number, plane, point, size};
use crate::camera::{Camera, Projection};
use crate::color::ColorDepth;
use crate::glyph::{Look, Medium};
use crate::motion::{StandardView, Viewpoint};
use crate::render::Finish;
use crate::scene::{Adjustments, Axis, Encoding, GlyphSet, Mode, Plane, Wrapping};

const EXAMPLES: &str = "\
Examples:
  cyclorama                             choose among the built-in scenes
  cyclorama avenue                      walk through a built-in world
  cyclorama part.stl                    orbit a model; press ? for the keys
  cyclorama models/                     browse a folder
  cyclorama render part.stl -o part.png write a picture of it";

/// A 3D explorer for the terminal.
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// A model, panorama, tour or scene; a built-in scene's name; or - for standard input.
    /// A folder or several paths make a gallery
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// A cap on the output while exploring
    #[arg(long, value_name = "BYTES_PER_S", value_parser = number(100.0..=1e12))]
    pub bandwidth: Option<f32>,
    #[command(flatten)]
    pub showing: Showing,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write a picture without taking over the terminal
    Render {
        /// A model, panorama, tour or scene; a built-in scene's name; or - for standard input.
        /// A folder or several paths make a gallery
        #[arg(value_name = "PATH", required = true)]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        output: Output,
    },
    /// Measure a model: its size, area and volume, and whether it is watertight
    Info {
        /// A model, panorama or scene; a built-in scene's name; or - for standard input
        path: PathBuf,
        /// Write JSON
        #[arg(long)]
        json: bool,
    },
}

/// What exploring and rendering share.
#[derive(Debug, Args)]
pub struct Showing {
    /// The characters to draw with
    #[arg(global = true, long, value_name = "SET", default_value = "auto", hide_default_value = true, value_parser = auto_or(&GlyphSet::ALL, GlyphSet::name))]
    glyphs: Auto<GlyphSet>,
    /// How many colours to use
    #[arg(global = true, long, value_name = "DEPTH", default_value = "auto", hide_default_value = true, value_parser = auto_or(&ColorDepth::ALL, ColorDepth::name))]
    colors: Auto<ColorDepth>,
    /// What a mesh's surface shows
    #[arg(global = true, long, default_value = "shaded", hide_default_value = true, value_parser = named(&Finish::ALL, Finish::name))]
    surface: Finish,
    /// Start turning
    #[arg(global = true, long)]
    pub spin: bool,
    /// Only the content, on black
    #[arg(global = true, long)]
    plain: bool,
    /// Drop warnings
    #[arg(global = true, long)]
    pub quiet: bool,
    /// A cell's width divided by its height, such as 0.5
    #[arg(global = true, long, value_name = "W/H", value_parser = number(0.1..=4.0))]
    pub cell_aspect: Option<f32>,
    /// How an image or art strip is wrapped around the viewer
    #[arg(global = true, long, value_name = "WRAPPING")]
    panorama: Option<WrappingName>,
    /// How much strips bend: 1 is flat and 180 a fisheye
    #[arg(global = true, long, value_name = "1..180", value_parser = number(Wrapping::CURVATURES))]
    curvature: Option<f32>,
    /// The character set of art files
    #[arg(global = true, long, value_parser = named(&Encoding::ALL, Encoding::name))]
    encoding: Option<Encoding>,
    /// Cut away what lies beyond that plane, such as z=5
    #[arg(global = true, long, value_name = "AXIS=VALUE", value_parser = plane)]
    section: Option<Plane>,
    #[command(flatten)]
    pub parts: PartFlags,
    #[command(flatten)]
    pub camera: CameraFlags,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Camera")]
pub struct CameraFlags {
    /// What the movement keys do
    #[arg(global = true, long, value_parser = named(&[Mode::Orbit, Mode::Walk, Mode::Fly], Mode::name))]
    mode: Option<Mode>,
    /// The side to look from
    #[arg(global = true, long, value_name = "SIDE", value_parser = named(&StandardView::ALL, StandardView::name))]
    view: Option<StandardView>,
    /// Turn right, from looking along -Z
    #[arg(global = true, long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = number(-1e6..=1e6))]
    yaw: Option<f32>,
    /// Look up
    #[arg(global = true, long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = number(-90.0..=90.0))]
    pitch: Option<f32>,
    /// Lean the head to the right
    #[arg(global = true, long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = number(-1e6..=1e6))]
    roll: Option<f32>,
    /// The angle across the picture's width
    #[arg(global = true, long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = number(Camera::MIN_FOV..=Camera::MAX_FOV))]
    fov: Option<f32>,
    /// Where to look from, in the file's coordinates; without it a model is framed to fit
    #[arg(global = true, long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    eye: Option<DVec3>,
    /// No perspective
    #[arg(global = true, long)]
    ortho: bool,
    /// The file's axis that points up
    #[arg(global = true, long, value_name = "AXIS", value_parser = named(&Axis::ALL, Axis::name))]
    pub up: Option<Axis>,
}

#[derive(Debug, Default, Args)]
pub struct Output {
    /// The picture's size in cells [default: the terminal's, or 80x24]
    #[arg(long, value_name = "COLSxROWS", value_parser = size)]
    pub size: Option<Size>,
    /// [default: by the file's extension, else ansi on a terminal and text in a pipe]
    #[arg(long)]
    pub format: Option<Format>,
    /// Write here and not to standard output
    #[arg(short = 'o', value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// The moment to show, or at which a cast starts
    #[arg(long, value_name = "SECONDS", value_parser = number(0.0..=1e6))]
    pub time: Option<f32>,
    /// The length of a cast, at 20 frames a second [default: 240]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=Output::MOST_FRAMES))]
    pub frames: Option<u32>,
}

impl Output {
    pub const USUAL_FRAMES: u32 = 240;
    /// An hour.
    const MOST_FRAMES: i64 = 72_000;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Ansi,
    Svg,
    Png,
    Cast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum WrappingName {
    Cylinder,
    Strips,
    Sphere,
}

impl Showing {
    pub fn adjustments(&self) -> Adjustments {
        let strips = Wrapping::Strips {
            curvature: self.curvature.unwrap_or(Wrapping::NATURAL_CURVATURE),
            strip_width: Wrapping::USUAL_STRIP_WIDTH,
        };
        let wrapping = match self.panorama {
            Some(WrappingName::Cylinder) => Some(Wrapping::Cylinder),
            Some(WrappingName::Strips) => Some(strips),
            Some(WrappingName::Sphere) => Some(Wrapping::Sphere),
            None => self.curvature.map(|_| strips),
        };
        Adjustments { up: self.camera.up, wrapping, encoding: self.encoding, section: self.section }
    }

    pub fn look(&self, medium: Medium) -> Look {
        Look {
            glyphs: self.glyphs.0,
            colors: self.colors.0,
            is_plain: self.plain,
            finish: self.surface,
            medium,
        }
    }
}

impl CameraFlags {
    pub fn viewpoint(&self) -> Viewpoint {
        let Self { mode, view, yaw, pitch, roll, fov, eye, ortho, .. } = *self;
        Viewpoint {
            mode,
            view,
            yaw,
            pitch,
            roll,
            fov,
            eye,
            projection: ortho.then_some(Projection::Orthographic),
        }
    }
}
