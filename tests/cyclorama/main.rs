//! The program from outside: one test binary, a file to each feature.

mod architecture;
mod cameras;
mod clouds;
mod colour;
mod commands;
mod detail;
mod explorer;
mod exports;
mod figures;
mod gallery;
#[cfg(unix)]
mod graphics;
mod heavy;
#[cfg(unix)]
mod image_screen;
mod info;
#[cfg(unix)]
mod keyboard;
mod knot;
mod legibility;
mod lines;
mod making;
mod manual;
mod materials;
mod model_lines;
mod panorama;
mod photos;
mod picture;
mod plain_ascii;
#[cfg(unix)]
mod pty;
mod quirks;
#[cfg(unix)]
mod remote;
#[cfg(unix)]
mod safety;
mod several_files;
mod shading;
mod shapes;
mod sharing;
mod splats;
mod support;
#[cfg(unix)]
mod terminal;
mod tools;
mod transparency;
mod walking;
#[cfg(unix)]
mod watching;
mod widget;
mod world_building;
mod worlds;
