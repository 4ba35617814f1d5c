//! The flags that colour a model by a field.

use clap::Args;

use super::values::{named, range};
use crate::color::Colormap;
use crate::import::Diagnostic;
use crate::view::{Coloring, DISTANCE, Stage};

#[derive(Clone, Debug, Args)]
pub struct ColoringFlags {
    /// Colour by a field of the file, such as intensity, or by overhang, thickness, height, part or file
    #[arg(
        help_heading = "Colouring",
        global = true,
        long,
        hide_short_help = true,
        value_name = "FIELD"
    )]
    color_by: Option<String>,
    /// The values at the two ends of the colour map [default: those of all but outliers]
    #[arg(help_heading = "Colouring", global = true, long, hide_short_help = true, value_name = "LO,HI", allow_hyphen_values = true, value_parser = range)]
    range: Option<[f64; 2]>,
    /// The colours for a quantity [default: viridis]
    #[arg(help_heading = "Colouring", global = true, long, hide_short_help = true, value_name = "NAME", value_parser = named(&Colormap::ALL, Colormap::name))]
    colormap: Option<Colormap>,
}

impl ColoringFlags {
    pub fn coloring(&self) -> Coloring {
        Coloring {
            by: self.color_by.as_deref().map(Into::into),
            range: self.range,
            colormap: self.colormap,
        }
    }

    /// Refuses a name that no field has. The files of a gallery may each have their own.
    pub fn check(&self, stage: &Stage) -> Result<(), Diagnostic> {
        let Some(name) = self.color_by.as_ref().filter(|_| stage.main().carousel.is_none()) else {
            return Ok(());
        };
        let choices = stage.color_choices();
        let is_field = stage.has_reference() && name == DISTANCE
            || stage.fields().iter().any(|fields| fields[0].is_called(name));
        if is_field || choices.iter().any(|choice| choice.eq_ignore_ascii_case(name)) {
            return Ok(());
        }
        let cause =
            format_args!("no field is called {name}; it can be coloured by {}", choices.join(", "));
        Err(Diagnostic::new(&stage.main().title, cause))
    }
}
