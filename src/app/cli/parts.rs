//! The flags that hide parts.

use clap::Args;

use crate::import::Diagnostic;
use crate::view::{PartFilter, Stage};

/// An error lists at most this many parts.
const MAX_LISTED: usize = 20;

#[derive(Clone, Debug, Args)]
pub struct PartFlags {
    /// Leave out the part, group or label of this name; may be repeated
    #[arg(
        help_heading = "Parts and cuts",
        global = true,
        long,
        hide_short_help = true,
        value_name = "PART",
        allow_hyphen_values = true
    )]
    hide: Vec<String>,
    /// Show only the part, group or label of this name; may be repeated
    #[arg(
        help_heading = "Parts and cuts",
        global = true,
        long,
        hide_short_help = true,
        value_name = "PART",
        allow_hyphen_values = true
    )]
    only: Vec<String>,
    /// Show a part that starts hidden: the travel of G-code, or the edges of STEP
    #[arg(
        help_heading = "Parts and cuts",
        global = true,
        long,
        hide_short_help = true,
        value_name = "PART"
    )]
    show: Vec<String>,
}

impl PartFlags {
    pub fn hides_any(&self) -> bool {
        !self.hide.is_empty() || !self.only.is_empty()
    }

    pub fn filter(&self) -> PartFilter {
        let set = |names: &[String]| names.iter().map(|name| name.as_str().into()).collect();
        PartFilter { hidden: set(&self.hide), only: set(&self.only), revealed: set(&self.show) }
    }

    /// Refuses a name that no part has, since it is probably misspelt.
    pub fn check(&self, stage: &Stage) -> Result<(), Diagnostic> {
        let Self { hide, only, show } = self;
        if !self.hides_any() && show.is_empty() {
            return Ok(());
        }
        let all = PartFilter::default();
        let mut parts = stage.parts(&all);
        parts.extend(
            stage.fields().iter().flat_map(|fields| all.labels(fields)).map(|label| label.part),
        );
        let names: Vec<&str> = parts.iter().map(|part| &*part.name).collect();
        let groups = parts.iter().flat_map(|part| part.groups.iter().map(|group| &**group));
        let is_known = |name: &str| names.contains(&name) || groups.clone().any(|it| it == name);
        if let Some(unknown) = hide.iter().chain(only).chain(show).find(|name| !is_known(name)) {
            let known = match names.len() {
                0 => "none".to_owned(),
                1..=MAX_LISTED => names.join(", "),
                more => {
                    format!("{} and {} more", names[..MAX_LISTED].join(", "), more - MAX_LISTED)
                }
            };
            return Err(Diagnostic::new(
                &stage.main().title,
                format_args!("no part is called {unknown}; it has {known}"),
            ));
        }
        Ok(())
    }
}
