//! Looks keys up through Pannellum's layers of configuration: the top level, the scene, and the
//! tour's defaults. The JSON stays untyped because Pannellum's keys can stand in any layer, and its
//! numbers can be strings.

use serde_json::Value;

use crate::import::diagnostic::Diagnostic;
use crate::import::source::Source;

#[derive(Clone)]
pub struct Config<'a> {
    pub source: &'a Source,
    /// The scene's id, if the configuration is a tour.
    pub id: Option<String>,
    root: &'a Value,
    /// The JSON objects to search, in order. The first that has a key decides its value.
    layers: [&'a Value; 3],
}

impl<'a> Config<'a> {
    /// Returns the configuration of the scene called `id`, or else of the tour's first scene.
    pub fn for_scene(
        source: &'a Source,
        root: &'a Value,
        id: Option<&str>,
    ) -> Result<Self, Diagnostic> {
        let shared =
            Self { source, id: None, root, layers: [root, &Value::Null, &root["default"]] };
        let any = || root["scenes"].as_object()?.keys().next().cloned();
        match id.map(str::to_owned).or_else(|| shared.text("firstScene")).or_else(any) {
            Some(id) => shared.scene(&id),
            None => Ok(shared),
        }
    }

    /// Returns the configuration of another scene of the same tour.
    pub fn scene(&self, id: &str) -> Result<Self, Diagnostic> {
        let missing = || self.source.diagnostic(format_args!("the tour has no scene `{id}`"));
        let scene = self.root["scenes"].get(id).ok_or_else(missing)?;
        let layers = [self.root, scene, &self.root["default"]];
        Ok(Self { id: Some(id.to_owned()), layers, ..*self })
    }

    /// Returns the configuration of a nested object, which inherits nothing.
    pub fn nested(&self, object: &'a Value) -> Self {
        Self { id: None, layers: [object; 3], ..*self }
    }

    pub fn get(&self, key: &str) -> &'a Value {
        self.layers.iter().map(|layer| &layer[key]).find(|it| !it.is_null()).unwrap_or(&Value::Null)
    }

    pub fn text(&self, key: &str) -> Option<String> {
        match self.get(key) {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    /// Reads an angle. As in JavaScript, the number may be in quotes.
    pub fn number(&self, key: &str) -> Result<Option<f32>, Diagnostic> {
        if self.get(key).is_null() || self.get(key) == "" {
            return Ok(None);
        }
        let number = self.text(key).and_then(|text| text.trim().parse().ok());
        let number = number.filter(|number: &f32| number.abs() <= 1e6);
        number
            .map(Some)
            .ok_or_else(|| self.source.diagnostic(format_args!("`{key}` is not an angle")))
    }
}
