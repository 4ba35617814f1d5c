//! The wall of the round room.

use std::sync::Arc;

use super::Art;
use crate::color::Rgb;

/// A strip wrapped around the viewer, infinitely far away, with its centre at yaw 0.
#[derive(Clone, Debug)]
pub struct Panorama {
    pub art: Arc<Art>,
    pub wrapping: Wrapping,
    /// For the characters that bring no colour of their own.
    pub color: Option<Rgb>,
    /// How many of the art's rows lie above the horizon.
    pub horizon: f32,
}

/// How a strip is bent around the viewer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Wrapping {
    /// The exact form, which stays locked to the objects in front of it.
    #[default]
    Cylinder,
    /// The classic approximation: upright strips, magnified more towards the sides.
    Strips {
        /// 1 is flat, 60 to 80 look natural, and 180 is a fisheye.
        curvature: f32,
        /// In columns.
        strip_width: u16,
    },
}

impl Wrapping {
    pub const NATURAL_CURVATURE: f32 = 70.0;
    pub const CURVATURES: std::ops::RangeInclusive<f32> = 1.0..=180.0;
    pub const USUAL_STRIP_WIDTH: u16 = 2;
}
