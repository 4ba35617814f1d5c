use glam::{Mat4, Vec3, vec3};

use super::*;
use crate::camera::{Camera, View, Viewport};
use crate::render::framebuffer::CellSize;

fn resolution(width: u16, height: u16) -> Resolution {
    Resolution::new(width, height, CellSize::new(1, 1))
}

fn drawn(
    positions: &[Vec3],
    triangles: &[[u32; 3]],
    to_pixels: Mat4,
    resolution: Resolution,
) -> VisibilityBuffer {
    let batch = Batch {
        alpha_test: None,
        positions,
        primitives: Primitives::Triangles(triangles, Sides::BOTH),
        first_id: 1,
        to_pixels,
        near: 1e-3,
    };
    let mut visibility = VisibilityBuffer::default();
    visibility.clear(resolution);
    Rasterizer::default().draw([batch].into_iter(), resolution, None, &mut visibility);
    visibility
}

fn rows<T>(buffer: &[T], resolution: Resolution) -> impl Iterator<Item = &[T]> {
    buffer.chunks(resolution.stride).map(move |row| &row[..resolution.width])
}

/// Counts the triangles that cover each pixel, when each is drawn alone.
fn coverage(
    positions: &[Vec3],
    triangles: &[[u32; 3]],
    to_pixels: Mat4,
    resolution: Resolution,
) -> Vec<u32> {
    let mut counts = vec![0; resolution.width * resolution.height];
    for &triangle in triangles {
        let ids = drawn(positions, &[triangle], to_pixels, resolution).ids;
        for (count, id) in counts.iter_mut().zip(rows(&ids, resolution).flatten()) {
            *count += id;
        }
    }
    counts
}

/// Makes a grid of `cells` by `cells` quads, each split along a random diagonal and wound at
/// random.
fn quad_grid(cells: u32, random: &mut fastrand::Rng) -> Vec<[u32; 3]> {
    let mut triangles = Vec::new();
    for corner in (0..cells).flat_map(|y| (0..cells).map(move |x| y * (cells + 1) + x)) {
        let mut quad = [corner, corner + 1, corner + cells + 2, corner + cells + 1];
        quad.rotate_left(random.usize(..4));
        for mut triangle in [[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]] {
            random.shuffle(&mut triangle);
            triangles.push(triangle);
        }
    }
    triangles
}

#[test]
fn pixels_on_an_edge_follow_the_top_left_rule() {
    let square = [vec3(0., 0., 1.), vec3(4., 0., 1.), vec3(4., 4., 1.), vec3(0., 4., 1.)];
    let ids = drawn(&square, &[[0, 1, 2], [0, 2, 3]], Mat4::IDENTITY, resolution(5, 5)).ids;
    let picture: Vec<String> =
        rows(&ids, resolution(5, 5)).map(|row| row.iter().map(u32::to_string).collect()).collect();
    assert_eq!(picture, ["11110", "21110", "22110", "22210", "00000"]);
}

#[test]
fn shared_edges_are_drawn_exactly_once() {
    let mut random = fastrand::Rng::with_seed(3);
    // The sizes run from triangles smaller than a pixel to ones that cross the guard band.
    for (pitch, size) in [(0.5, 2_u16), (2.0, 12), (12.0, 70), (48.0, 100), (40_000.0, 40)] {
        for _ in 0..8 {
            // Jitter in eighths of the pitch puts many vertices and edges exactly on pixel centres.
            let mut coordinate = |index: i32| {
                (index as f32 - 4.0 + random.i8(-1..=1) as f32 / 8.0) * pitch + f32::from(size / 2)
            };
            let positions: Vec<Vec3> =
                (0..81).map(|at| vec3(coordinate(at % 9), coordinate(at / 9), 1.0)).collect();
            let counts = coverage(
                &positions,
                &quad_grid(8, &mut random),
                Mat4::IDENTITY,
                resolution(size, size),
            );
            assert!(counts.iter().all(|&count| count == 1), "pitch {pitch}: {counts:?}");
        }
    }
}

#[test]
fn a_floor_that_passes_behind_the_eye_is_whole_and_at_its_true_depth() {
    let mut random = fastrand::Rng::with_seed(4);
    let floor: Vec<Vec3> = (0..25)
        .map(|at| vec3((at % 5 - 2) as f32 * 50.0, -1.0, (at / 5 - 2) as f32 * 50.0))
        .collect();
    for _ in 0..20 {
        let (yaw, roll) = (random.f32() * 360.0, random.f32() * 20.0);
        let view = View::new(
            Camera { yaw, roll, pitch: -45.0, ..Camera::default() },
            Viewport::new(40, 12),
        );
        let to_pixels = Mat4::from_translation(vec3(-0.5, -0.5, 0.0)) * view.view_projection();
        let triangles = quad_grid(4, &mut random);
        let resolution = resolution(40, 12);
        assert!(
            coverage(&floor, &triangles, to_pixels, resolution).iter().all(|&count| count == 1)
        );

        for (y, row) in
            rows(&drawn(&floor, &triangles, to_pixels, resolution).reverse_z, resolution)
                .enumerate()
        {
            for (x, &reverse_z) in row.iter().enumerate() {
                let point =
                    view.ray(glam::vec2(x as f32 + 0.5, y as f32 + 0.5)).at(view.depth(reverse_z));
                assert!((point.y + 1.0).abs() < 5e-3, "{point} at {x}, {y}");
            }
        }
    }
}

#[test]
fn near_hides_far_in_either_order() {
    let layer =
        |reverse_z| [vec3(-1., -1., reverse_z), vec3(9., -1., reverse_z), vec3(-1., 9., reverse_z)];
    let positions = [layer(1.0), layer(2.0)].concat();
    assert_eq!(
        drawn(&positions, &[[0, 1, 2], [3, 4, 5]], Mat4::IDENTITY, resolution(2, 2)).ids[0],
        2
    );
    assert_eq!(
        drawn(&positions, &[[3, 4, 5], [0, 1, 2]], Mat4::IDENTITY, resolution(2, 2)).ids[0],
        1
    );
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let mut random = fastrand::Rng::with_seed(5);
    // There are few distinct depths, so that there are many ties.
    let positions: Vec<Vec3> = (0..3000)
        .map(|at| vec3(random.f32() * 9.0, random.f32() * 9.0, (at / 1000) as f32))
        .collect();
    let triangles: Vec<[u32; 3]> = (0..3 * TRIANGLES_PER_THREAD)
        .map(|_| random.u32(..2997))
        .map(|first| [first, first + 1, first + 2])
        .collect();
    let ids_with = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| drawn(&positions, &triangles, Mat4::IDENTITY, resolution(8, 8)).ids)
    };
    assert_eq!(ids_with(1), ids_with(3));
}
