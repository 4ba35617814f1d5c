//! Looking a key up through the layers of a configuration.

use serde_json::Value;

use crate::import::diagnostic::Diagnostic;
use crate::import::source::Source;

#[derive(Clone)]
pub struct Config<'a> {
    pub source: &'a Source,
    /// Of the scene, in a tour.
    pub id: Option<String>,
    root: &'a Value,
    /// The first that has a key decides it.
    layers: [&'a Value; 3],
}

impl<'a> Config<'a> {
    /// Those of the scene named, or else of the first.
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

    /// Those of another scene of the same tour.
    pub fn scene(&self, id: &str) -> Result<Self, Diagnostic> {
        let missing = || self.source.diagnostic(format_args!("the tour has no scene `{id}`"));
        let scene = self.root["scenes"].get(id).ok_or_else(missing)?;
        let layers = [self.root, scene, &self.root["default"]];
        Ok(Self { id: Some(id.to_owned()), layers, ..*self })
    }

    /// Those of an object within, which inherits nothing.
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

    /// As in JavaScript, it may be in quotes.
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
