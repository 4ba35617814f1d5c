//! The program from outside: one test binary, a file to each feature.

mod architecture;
mod colour;
mod commands;
mod detail;
mod explorer;
mod exports;
mod gallery;
mod info;
mod knot;
mod legibility;
mod lines;
mod manual;
mod panorama;
mod photos;
mod picture;
#[cfg(unix)]
mod pty;
mod quirks;
#[cfg(unix)]
mod remote;
mod shading;
mod support;
#[cfg(unix)]
mod terminal;
mod tools;
mod transparency;
mod walking;
#[cfg(unix)]
mod watching;
mod widget;
mod worlds;
