//! The command line.

use std::env;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use glam::DVec3;
use ratatui::layout::Size;

use super::checks::Checks;
use super::coloring::ColoringFlags;
use super::parts::PartFlags;
use super::values::{
    Auto, Background, auto_or, background, named, number, pixels, plane, point, region, size,
};
use crate::analysis::{Extent, Plane};
use crate::app::explorer::Startup;
use crate::app::loading::Loader;
use crate::asset::{Encoding, GlyphSet, Mode, Wrapping};
use crate::camera::{Camera, Projection, Viewport};
use crate::choice::choices;
use crate::color::ColorDepth;
use crate::geometry::Up;
use crate::import::{Audience, ImportOptions, PanoramaLayout};
use crate::output::{DisplayProfile, Figure, Preferences};
use crate::render::Medium;
use crate::terminal::GraphicsChoice;
use crate::text::printable;
use crate::view::{
    CameraOverrides, DISTANCE, Derived, REFERENCE, ShadingMode, StandardView, ViewState,
};

/// A 3D explorer for the terminal
#[derive(Debug, Parser)]
#[command(
    version,
    disable_version_flag = true,
    disable_help_flag = true,
    disable_help_subcommand = true
)]
#[command(override_usage = Self::USAGES.join("\n       "), before_help = Self::EXAMPLES)]
#[command(help_template = "{about}\n\n{usage-heading} {usage}\n\n{before-help}Options:\n{options}")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[arg(value_name = "PATH", help = PATHS)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub flags: ViewFlags,
    /// Show a folder's newest file, and each newer one once it is whole
    #[arg(help_heading = "Files", long, hide_short_help = true, conflicts_with = "together")]
    pub follow: bool,
    /// A cap on the output while exploring
    #[arg(help_heading = "Session", long, hide_short_help = true, value_name = "BYTES_PER_S", value_parser = number(100.0..=1e12))]
    pub bandwidth: Option<f32>,
    /// Print the man page, or completions for a shell
    #[arg(long, hide_short_help = true, exclusive = true, value_name = "WHAT", value_parser = named(&Generated::ALL, Generated::name))]
    pub generate: Option<Generated>,
    /// Print the version
    #[arg(short = 'V', long, hide_short_help = true, action = ArgAction::Version)]
    version: (),
    /// Print the common options
    #[arg(global = true, short, long, hide_short_help = true, action = ArgAction::HelpShort)]
    help: (),
    /// Print every option: camera, cuts, panoramas, links
    #[arg(global = true, long, action = ArgAction::HelpLong)]
    help_all: (),
}

const PATHS: &str = "A model, panorama, tour or scene; a built-in scene's name; or - for \
    standard input. A folder or several paths make a gallery";

/// These are the shared flags that change what `info` says.
const INFO_FLAGS: [&str; 11] = [
    "show", "together", "against", "up", "crop", "hide", "only", "encoding", "quiet", "help",
    "help_all",
];

/// Ends the program as bad usage does.
pub fn refuse(cause: &str) -> ! {
    clap::Error::raw(ErrorKind::ArgumentConflict, format!("{cause}\n")).exit()
}

impl Arguments {
    /// Parses the command line, and exits after the help or bad usage.
    pub fn read() -> Self {
        let is_unused_by_info =
            |flag: &Arg| flag.is_global_set() && !INFO_FLAGS.contains(&flag.get_id().as_str());
        // Without a name of its own the usage would quote the program's file name.
        let mut command = Self::command().bin_name("cyclorama");
        if env::args_os().any(|argument| argument == "--help-all") {
            command = command
                .help_template("{about}\n\n{usage-heading} {usage}\n\n{before-help}{all-args}");
        }
        command.build();
        let hidden = |flag: Arg| if is_unused_by_info(&flag) { flag.hide(true) } else { flag };
        let mut command = command.mut_subcommand("info", |info| info.mut_args(hidden));
        let matches = command.try_get_matches_from_mut(env::args_os()).unwrap_or_else(|error| {
            // clap quotes arguments as they are, so it is made to find the error in printable ones.
            let shown = env::args_os().map(|argument| printable(&argument.to_string_lossy()));
            command.try_get_matches_from_mut(shown).err().unwrap_or(error).exit()
        });
        let is_given = |flag: &Arg| {
            matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
        };
        let unused = command.get_arguments().find(|flag| is_unused_by_info(flag) && is_given(flag));
        if let (Some("info"), Some(flag)) =
            (matches.subcommand_name(), unused.and_then(Arg::get_long))
        {
            refuse(&format!("--{flag} changes only a picture, and info draws none"));
        }
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    pub const USAGES: [&str; 3] = [
        "cyclorama [OPTIONS] [PATH]...",
        "cyclorama render [OPTIONS] PATH... [-o FILE]",
        "cyclorama info [OPTIONS] PATH... [--json]",
    ];

    pub const EXAMPLES: &str = "\
Examples:
  cyclorama                              choose among the built-in scenes
  cyclorama avenue                       walk through one; ? lists the keys
  cyclorama part.stl                     orbit, cut and measure a model
  cyclorama models/                      browse a folder
  cyclorama render part.stl -o part.png  write a picture
  cyclorama info part.stl                size, volume, and is it watertight?";
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write a picture without taking over the terminal
    Render {
        #[arg(value_name = "PATH", required = true, help = PATHS)]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        output: OutputFlags,
    },
    /// Measure a model: its size, area and volume, and whether it is watertight
    Info {
        /// Models, panoramas or scenes; a built-in scene's name; or - for standard input
        #[arg(value_name = "PATH", required = true)]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        checks: Checks,
        /// Write JSON; for several files, one object to a line
        #[arg(long)]
        json: bool,
    },
}

/// What exploring and rendering share.
#[derive(Debug, Args)]
pub struct ViewFlags {
    /// Show the paths in one view, each where its own coordinates put it
    #[arg(help_heading = "Files", global = true, long, hide_short_help = true)]
    pub together: bool,
    /// Compare with this reference, and colour by the distance from it
    #[arg(
        help_heading = "Files",
        global = true,
        long,
        hide_short_help = true,
        value_name = "PATH"
    )]
    pub against: Option<PathBuf>,
    /// The characters to draw with
    #[arg(help_heading = "Picture", global = true, long, value_name = "SET", default_value = "auto", hide_default_value = true, value_parser = auto_or(&GlyphSet::ALL, GlyphSet::name))]
    glyphs: Auto<GlyphSet>,
    /// How many colours to use
    #[arg(help_heading = "Picture", global = true, long, value_name = "DEPTH", default_value = "auto", hide_default_value = true, value_parser = auto_or(&ColorDepth::ALL, ColorDepth::name))]
    colors: Auto<ColorDepth>,
    /// True pixels, by this protocol [default: auto when exploring, and none for render]
    #[arg(help_heading = "Picture", global = true, long, hide_short_help = true, value_name = "PROTOCOL", value_parser = named(&GraphicsChoice::ALL, GraphicsChoice::name))]
    pub graphics: Option<GraphicsChoice>,
    /// What shows where the scene has nothing, such as white or '#202830'; for a PNG also transparent
    #[arg(help_heading = "Picture", global = true, long, hide_short_help = true, value_name = "COLOR", value_parser = background)]
    pub background: Option<Background>,
    /// What a mesh's surface shows
    #[arg(help_heading = "Picture", global = true, long, hide_short_help = true, default_value = "shaded", hide_default_value = true, value_parser = named(&ShadingMode::ALL, ShadingMode::name))]
    surface: ShadingMode,
    /// Start turning
    #[arg(help_heading = "Camera", global = true, long)]
    pub spin: bool,
    /// Only the content, without grid, axes or legend
    #[arg(help_heading = "Picture", global = true, long, hide_short_help = true)]
    plain: bool,
    /// Drop warnings
    #[arg(help_heading = "Session", global = true, long, hide_short_help = true)]
    quiet: bool,
    /// For visitors by ssh: no key writes a file, suspends, or shows a path of this machine
    #[arg(help_heading = "Session", global = true, long, hide_short_help = true)]
    guest: bool,
    /// A cell's width divided by its height, such as 0.5
    #[arg(help_heading = "Picture", global = true, long, hide_short_help = true, value_name = "W/H", value_parser = number(Viewport::CELL_ASPECTS))]
    pub cell_aspect: Option<f32>,
    /// How an image or art strip is wrapped around the viewer
    #[arg(
        help_heading = "Files",
        global = true,
        long,
        hide_short_help = true,
        value_name = "WRAPPING"
    )]
    panorama: Option<WrappingName>,
    /// How much strips bend: 1 is flat and 180 a fisheye
    #[arg(help_heading = "Files", global = true, long, hide_short_help = true, value_name = "1..180", value_parser = number(Wrapping::CURVATURES))]
    curvature: Option<f32>,
    /// The character set of art files
    #[arg(help_heading = "Files", global = true, long, hide_short_help = true, value_parser = named(&Encoding::ALL, Encoding::name))]
    encoding: Option<Encoding>,
    /// Cut away what lies beyond that plane, such as z=5
    #[arg(help_heading = "Parts and cuts", global = true, long, hide_short_help = true, value_name = "AXIS=VALUE", value_parser = plane)]
    section: Option<Plane>,
    /// Only what lies in this box
    #[arg(help_heading = "Files", global = true, long, hide_short_help = true, value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true, value_parser = region)]
    crop: Option<Extent>,
    /// A multiple of the size at which points are drawn
    #[arg(help_heading = "Colouring", global = true, long, hide_short_help = true, value_name = "N", value_parser = number(0.05..=20.0))]
    point_size: Option<f32>,
    #[command(flatten)]
    pub coloring: ColoringFlags,
    #[command(flatten)]
    pub parts: PartFlags,
    #[command(flatten)]
    pub camera: CameraFlags,
}

#[derive(Debug, Args)]
pub struct CameraFlags {
    /// What the movement keys do
    #[arg(help_heading = "Camera", global = true, long, hide_short_help = true, value_parser = named(&[Mode::Orbit, Mode::Walk, Mode::Fly], Mode::name))]
    mode: Option<Mode>,
    /// The side to look from; for render, a list such as front,right,top,iso makes a sheet
    #[arg(help_heading = "Camera", global = true, long, hide_short_help = true, value_name = "SIDE", value_delimiter = ',', value_parser = named(&StandardView::ALL, StandardView::name))]
    pub view: Vec<StandardView>,
    /// Turn right, from looking along -Z
    #[arg(help_heading = "Camera", global = true, long, hide_short_help = true, value_name = "DEGREES", allow_hyphen_values = true, value_parser = number(-1e6..=1e6))]
    yaw: Option<f32>,
    /// Look up
    #[arg(help_heading = "Camera", global = true, long, hide_short_help = true, value_name = "DEGREES", allow_hyphen_values = true, value_parser = number(-90.0..=90.0))]
    pitch: Option<f32>,
    /// Lean the head to the right
    #[arg(help_heading = "Camera", global = true, long, hide_short_help = true, value_name = "DEGREES", allow_hyphen_values = true, value_parser = number(-1e6..=1e6))]
    roll: Option<f32>,
    /// The angle across the picture's width
    #[arg(help_heading = "Camera", global = true, long, hide_short_help = true, value_name = "DEGREES", allow_hyphen_values = true, value_parser = number(Camera::MIN_FOV..=Camera::MAX_FOV))]
    fov: Option<f32>,
    /// Where to look from, in the file's coordinates; without it a model is framed to fit
    #[arg(help_heading = "Camera", global = true, long, hide_short_help = true, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    eye: Option<DVec3>,
    /// The point to look at and to orbit, in the file's coordinates
    #[arg(help_heading = "Camera", global = true, long, hide_short_help = true, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    target: Option<DVec3>,
    /// No perspective
    #[arg(help_heading = "Camera", global = true, long, hide_short_help = true)]
    ortho: bool,
    /// The upward axis
    #[arg(help_heading = "Camera", global = true, long, value_name = "AXIS", allow_hyphen_values = true, value_parser = named(&Up::ALL, Up::name))]
    pub up: Option<Up>,
}

#[derive(Debug, Default, Args)]
pub struct OutputFlags {
    /// The picture's size in cells [default: that of fzf's preview or the terminal, or 80x24]
    #[arg(long, value_name = "COLSxROWS", value_parser = size)]
    pub size: Option<Size>,
    /// The size of an image in pixels, instead of --size
    #[arg(long, value_name = "WxH", conflicts_with = "size", value_parser = pixels)]
    pub pixels: Option<Figure>,
    /// What to write [default: by the file's extension, else ansi on a terminal and text in a pipe]
    #[arg(long)]
    pub format: Option<OutputFormat>,
    /// Write here and not to standard output
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// The moment to show, or at which a cast or a GIF starts
    #[arg(long, value_name = "SECONDS", value_parser = number(0.0..=1e6))]
    pub time: Option<f32>,
    /// The length of a cast or a GIF, at 20 frames a second [default: 240]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=OutputFlags::MAX_FRAMES))]
    pub frames: Option<u32>,
}

impl OutputFlags {
    pub const DEFAULT_FRAMES: u32 = 240;
    /// This is an hour at 20 frames a second.
    const MAX_FRAMES: i64 = 72_000;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    Text,
    Ansi,
    Svg,
    Png,
    /// A turntable or an animation, as an image
    Gif,
    Cast,
    Strip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum WrappingName {
    Cylinder,
    Strips,
    Sphere,
    Cube,
    Flat,
}

choices! {
    pub enum Generated {
        Man = "man",
        Bash = "bash",
        Zsh = "zsh",
        Fish = "fish",
        Elvish = "elvish",
        PowerShell = "powershell",
    }
}

impl ViewFlags {
    /// `measured_aspect` is a cell's shape as far as the terminal tells.
    pub fn startup(&self, size: Size, measured_aspect: f32) -> Startup {
        let (mut parts, mut coloring) = (self.parts.filter(), self.coloring.coloring());
        if self.against.is_some() {
            coloring.by.get_or_insert(DISTANCE.into());
            // The reference would cover half of the map.
            if !coloring.is_by(Derived::File.name()) && !parts.only.contains(REFERENCE) {
                parts.hidden.insert(REFERENCE.into());
            }
        }
        let cell_aspect = self.cell_aspect.unwrap_or(measured_aspect);
        let state = ViewState {
            viewport: Viewport { cols: size.width, rows: size.height, cell_aspect },
            up: self.camera.up,
            parts: parts.into(),
            clip_plane: self.section,
            shading: self.surface,
            coloring,
            point_size: self.point_size,
            is_plain: self.plain,
            wrapping: self.wrapping(),
            ..ViewState::default()
        };
        Startup {
            state,
            camera: self.camera.overrides(),
            spins: self.spin,
            loader: Loader { options: self.import_options(), ..Loader::default() },
        }
    }

    pub fn import_options(&self) -> ImportOptions {
        let layout = match self.panorama {
            Some(WrappingName::Cube) => Some(PanoramaLayout::Cube),
            Some(WrappingName::Flat) => Some(PanoramaLayout::Flat),
            _ => None,
        };
        let audience = if self.guest { Audience::Guest } else { Audience::Owner };
        ImportOptions {
            encoding: self.encoding,
            layout,
            audience,
            crop: self.crop,
            ..ImportOptions::default()
        }
    }

    /// Whether warnings are dropped.
    pub fn is_quiet(&self) -> bool {
        self.quiet || self.guest
    }

    fn wrapping(&self) -> Option<Wrapping> {
        let strips = Wrapping::Strips {
            curvature: self.curvature.unwrap_or(Wrapping::DEFAULT_CURVATURE),
            strip_width: Wrapping::DEFAULT_STRIP_WIDTH,
        };
        match self.panorama {
            Some(WrappingName::Cylinder) => Some(Wrapping::Cylinder),
            Some(WrappingName::Strips) => Some(strips),
            Some(WrappingName::Sphere) => Some(Wrapping::Sphere),
            Some(WrappingName::Cube | WrappingName::Flat) => None,
            None => self.curvature.map(|_| strips),
        }
    }

    pub fn preferences(&self, display: DisplayProfile) -> Preferences {
        let medium = match (self.graphics, self.glyphs.0) {
            (Some(GraphicsChoice::None), _) | (None, Some(_)) => Some(Medium::Characters),
            (Some(GraphicsChoice::Auto), _) | (None, None) => None,
            (Some(_), _) => Some(Medium::Pixels),
        };
        let background = self.background.map(Background::color);
        Preferences { medium, glyphs: self.glyphs.0, colors: self.colors.0, background, display }
    }
}

impl CameraFlags {
    /// Whether the camera may come nearer than one that frames the whole model.
    pub fn is_placed(&self) -> bool {
        self.eye.is_some() || self.target.is_some() || self.mode.is_some()
    }

    pub fn overrides(&self) -> CameraOverrides {
        let view = self.view.first().copied();
        let Self { mode, yaw, pitch, roll, fov, eye, target, ortho, .. } = *self;
        CameraOverrides {
            mode,
            view,
            yaw,
            pitch,
            roll,
            fov,
            eye,
            target,
            projection: ortho.then_some(Projection::Orthographic),
        }
    }
}
