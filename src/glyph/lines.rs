//! Outlines and creases over a light fill.

pub const METHOD: super::Method = super::ascii::METHOD;
