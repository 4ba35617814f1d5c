//! Vector instructions, chosen at run time.
//!
//! The vector code is written for eight lanes and never fuses a multiplication with an addition,
//! so it gives the same bytes on every processor.

/// Evaluates the body with `simd` bound to AVX2 where the processor has it, and otherwise to the
/// architecture's baseline. Other levels would take longer to compile and gain nothing.
macro_rules! vectorized {
    ($simd:ident => $body:expr) => {{
        #[cfg(not(test))]
        let level = fearless_simd::Level::new();
        #[cfg(test)]
        let level = $crate::simd::tests::LEVEL.get();
        #[cfg(target_arch = "x86_64")]
        match (level.as_avx2(), level.as_sse2()) {
            (Some($simd), _) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body),
            (None, Some($simd)) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body),
            #[cfg(not(test))]
            (None, None) => unreachable!("every x86-64 processor has SSE2"),
            #[cfg(test)]
            (None, None) => {
                let $simd = fearless_simd::Fallback::new();
                $body
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!(level, $simd => $body)
    }};
}
pub(crate) use vectorized;

#[cfg(test)]
pub(crate) mod tests {
    use std::cell::Cell;

    use fearless_simd::{Level, Simd};
    use ratatui::buffer::Buffer;
    use ratatui::layout::Rect;
    use ratatui::widgets::Widget;

    use crate::{GlyphSet, Object, Quality, Scene, Shape, Viewer};

    thread_local! {
        /// Each thread has its own level, so that one test can change it while others run.
        pub static LEVEL: Cell<Level> = Cell::new(Level::new());
    }

    /// Draws in a thread pool of its own, so that the renderer's workers use `level` too.
    fn draw(level: Level, scene: &Scene, glyphs: GlyphSet, quality: Quality) -> Buffer {
        let pool = rayon::ThreadPoolBuilder::new().start_handler(move |_| LEVEL.set(level));
        pool.num_threads(2).build().unwrap().install(|| {
            assert_eq!(vectorized!(simd => simd.level().is_fallback()), level.is_fallback());
            let mut viewer = Viewer::new(scene.clone());
            viewer.set_glyphs(glyphs).set_quality(quality).turn(7.0, -3.0);
            // An odd width leaves the last vector of each row partly filled.
            let mut buffer = Buffer::empty(Rect::new(0, 0, 61, 19));
            viewer.render(buffer.area, &mut buffer);
            buffer
        })
    }

    /// Each mesh must have under 400 triangles or points. A larger one gets levels of detail from
    /// another thread, which could arrive between two frames.
    fn assert_same_at_every_level(scene: &Scene) {
        let mut levels = vec![Level::new()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(Level::new().as_sse2().map(Level::Sse2));
        for glyphs in GlyphSet::ALL {
            for quality in [Quality::Still, Quality::Moving] {
                let scalar = draw(Level::fallback(), scene, glyphs, quality);
                if glyphs == GlyphSet::Blocks {
                    assert!(scalar.content.iter().any(|cell| *cell != scalar.content[0]));
                }
                for &level in &levels {
                    let vector = draw(level, scene, glyphs, quality);
                    assert_eq!(vector, scalar, "{level:?}, {glyphs:?}, {quality:?}");
                }
            }
        }
    }

    #[test]
    fn vector_and_scalar_code_draw_the_same_model() {
        let mut scene = Scene::new();
        scene.add(Object::shape(Shape::Cone).color([240, 120, 40])).unwrap();
        scene.add(Object::shape(Shape::Box).scale([1.2, 0.2, 0.3])).unwrap();
        assert_same_at_every_level(&scene);
    }

    #[test]
    fn vector_and_scalar_code_draw_the_same_cloud() {
        let mut random = fastrand::Rng::with_seed(1);
        let points = (0..301).map(|_| [random.f32(), random.f32(), random.f32()]);
        let mut scene = Scene::new();
        scene.add(Object::mesh(points, [])).unwrap();
        assert_same_at_every_level(&scene);
    }

    #[test]
    fn vector_and_scalar_code_draw_the_same_world() {
        let world = "version = 1
            sky = {}
            ground = { pattern = 'checker' }
            fog = { start = 2, end = 30 }
            light = [{ from = [-1, 2, 1] }]
            object = [
                { shape = 'cylinder', position = [0, 1.5, -4], color = 'red', opacity = 0.5 },
                { shape = 'cone', position = [1, 1, -7], size = 2, shading = 'glow' },
                { shape = 'box', position = [-1.5, 1, 0], size = [1, 2, 20] },
            ]";
        assert_same_at_every_level(&Scene::from_bytes("world.toml", world.as_bytes()).unwrap());
    }

    #[test]
    #[cfg(feature = "images")]
    fn vector_and_scalar_code_draw_the_same_photo() {
        // These proportions wrap a photo on a sphere, on a cylinder and on a plane.
        for (width, height) in [(128, 64), (256, 64), (80, 64)] {
            let photo = image::RgbImage::from_fn(width, height, |x, y| {
                image::Rgb([(x * 16) as u8, (y * 4) as u8, (x * y) as u8])
            });
            let mut png = std::io::Cursor::new(Vec::new());
            photo.write_to(&mut png, image::ImageFormat::Png).unwrap();
            assert_same_at_every_level(&Scene::from_bytes("photo.png", png.get_ref()).unwrap());
        }
    }
}
