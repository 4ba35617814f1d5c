//! Partly painted triangles. The codes are built here from the slicers' rules.

use glam::Vec3Swizzles;
use rustc_hash::FxHashMap;

use super::colors::color_at;
use super::*;
use crate::geometry::SharedGeometry;
use crate::import::threemf::properties::Paint;
use crate::import::threemf::segmentation::{Dialect, Subdivision, Tree};

/// Paints the first triangle of `mesh`. The code's digits are given in the order they are read.
/// Filament n has a red of 255 and a green of n.
fn painted(mesh: &str, attribute: &str, digits: &str) -> Source {
    let code: String = digits.chars().rev().collect();
    let mesh = mesh.replacen("<triangle ", &format!(r#"<triangle {attribute}="{code}" "#), 1);
    let colors: Vec<_> = (1..=40).map(|number| format!("#ff{number:02x}00")).collect();
    let project = format!("; filament_colour = {}\n", colors.join(";"));
    let root = model(&format!(r#"<object id="1">{mesh}</object>"#))
        .replace("<model", r#"<model xmlns:slic3rpe="http://schemas.slic3r.org/3mf/2017/06""#);
    package(root, &[("Metadata/Slic3r_PE.config", project.as_bytes())])
}

fn filament_at(asset: &Asset, point: [f32; 2]) -> u8 {
    color_at(asset, Vec3::xy, point.into()).0[1]
}

fn geometry(asset: &Asset) -> &SharedGeometry {
    asset.objects[0].content.geometry().unwrap()
}

#[test]
fn each_kind_of_split_puts_its_children_where_the_slicers_do() {
    // The triangle's corners are (0, 0), (1, 0) and (1, 2). There is a probe near each, and one
    // near the middle of the second side.
    let probes = [[0.2, 0.05], [0.95, 0.05], [0.98, 1.8], [0.95, 0.8]];
    // The leaves 8, C0, C1 and C2 are filaments 2 to 5. They are read from the last child.
    for (digits, expected) in [
        ("1C08", [2, 2, 3, 2]),
        ("5C08", [3, 3, 2, 2]),
        ("9C08", [2, 3, 3, 3]),
        ("2C1C08", [2, 3, 4, 4]),
        ("6C1C08", [4, 2, 3, 2]),
        ("3C2C1C08", [2, 3, 4, 3]),
        ("10108", [2, 2, 1, 1]),
    ] {
        for attribute in ["paint_color", "slic3rpe:mmu_segmentation"] {
            let asset = load(&painted(MESH, attribute, digits));
            assert_eq!(probes.map(|at| filament_at(&asset, at)), expected, "{digits}");
            assert_eq!(filament_at(&asset, [0.1, 1.9]), 1);
        }
    }
}

#[test]
fn each_slicer_has_its_own_codes_for_high_filaments() {
    for (attribute, digits, expected) in
        [("paint_color", "CE", 17), ("paint_color", "CF2", 20), ("mmu_segmentation", "CE21", 35)]
    {
        assert_eq!(filament_at(&load(&painted(MESH, attribute, digits)), [0.9, 0.1]), expected);
    }
}

#[test]
fn a_painted_solid_stays_closed_and_is_measured_as_modelled() {
    const TETRAHEDRON: &str = r#"<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>
        <vertex x="0" y="1" z="0"/><vertex x="0" y="0" z="1"/></vertices><triangles>
        <triangle v1="0" v2="2" v3="1"/><triangle v1="0" v2="1" v3="3"/>
        <triangle v1="0" v2="3" v3="2"/><triangle v1="1" v2="2" v3="3"/></triangles></mesh>"#;
    fn random_tree(random: &mut fastrand::Rng, depth: u32) -> String {
        let sides = if depth == 0 { 0 } else { random.u8(0..4) };
        let node = format!("{:X}", sides + 4 * if sides == 3 { 0 } else { random.u8(0..3) });
        let children = if sides == 0 { 0 } else { sides + 1 };
        node + &(0..children).map(|_| random_tree(random, depth - 1)).collect::<String>()
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let digits = format!("3{}", [(); 4].map(|()| random_tree(&mut random, 4)).concat());
        let asset = load(&painted(TETRAHEDRON, "paint_color", &digits));
        let mut edges = FxHashMap::<_, i32>::default();
        let mut volume = 0.0;
        for [a, b, c] in triangles(&asset) {
            volume += a.dot(b.cross(c)) / 6.0;
            for edge in [[a, b], [b, c], [c, a]] {
                *edges.entry(edge.map(|end| end.to_array().map(f64::to_bits))).or_default() += 1;
            }
        }
        assert!(edges.keys().all(|&[from, to]| edges.get(&[to, from]) == Some(&1)), "{digits}");
        assert!((volume - 1.0 / 6.0_f64).abs() < 1e-12);
        assert!(geometry(&asset).triangles().len() >= 10);
        assert_eq!(geometry(&asset).as_modelled().triangles().len(), 4);
    }
}

#[test]
fn a_damaged_or_endless_code_leaves_its_triangle_unpainted() {
    for digits in ["344", "x", "D44", &("1".repeat(49) + &"4".repeat(50))] {
        let (asset, warnings) = try_load(&painted(MESH, "paint_color", digits)).unwrap();
        assert_eq!(asset.triangle_count(), 2);
        assert!(warnings[0].contains("left out 1 of its triangles' paint codes"), "{warnings:?}");
    }
}

#[test]
fn subdivision_stops_at_its_budget() {
    let trees = [Tree::decode("44443", Dialect::Prusa).unwrap()];
    let split = |mut budget| {
        let triangles = [([0, 1, 2], Paint::Partial(0)), ([0, 2, 1], Paint::None)];
        Subdivision::new(&DVec3::AXES, triangles.into_iter(), &trees, &mut budget)
    };
    assert_eq!(split(6).map(|it| it.triangles.len()), Some(8));
    assert!(split(5).is_none());
}
