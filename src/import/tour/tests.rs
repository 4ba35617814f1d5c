use image::RgbImage;

use super::*;
use crate::asset::Location;
use crate::camera::Viewport;
use crate::import::mutation::mutated;

const TOUR: &str = r#"{"default": {"firstScene": "b", "basePath": "all", "hfov": 140}, "scenes": {
  "a": {"panorama": "a%20b.png?v=2", "northOffset": 10, "pitch": 7, "haov": 200, "vaov": 80, "vOffset": 10},
  "b": {"type": "cubemap", "cubeMap": ["a b.png", null, null, null, null, null], "northOffset": 50,
    "title": "A &amp; <b>B</b>", "yaw": "20", "minYaw": 100, "maxYaw": -100, "hotSpots": [
      {"yaw": 5, "sceneId": "a", "targetYaw": "sameAzimuth", "targetHfov": "same"},
      {"yaw": 5, "sceneId": "a", "targetYaw": -30, "targetPitch": "same"},
      {"pitch": 5, "text": "1 < 2<br/>so\u001b[2J", "URL": "page.html"}, {"sceneId": "c"}]}}}"#;

fn open(
    text: &[u8],
    importer: &mut Importer,
    folder: &tempfile::TempDir,
) -> Result<Asset, Diagnostic> {
    let name = folder.path().join("tour.json");
    importer.load(&Source::memory(name, text))
}

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("all")).unwrap();
    for name in ["a b", "f", "r", "b", "l", "u", "d"] {
        RgbImage::new(2, 2).save(folder.path().join(format!("all/{name}.png"))).unwrap();
    }
    folder
}

#[test]
fn a_tour_has_its_defaults_limits_and_links() {
    let (folder, mut importer) = (folder(), Importer::default());
    let asset = open(format!("\u{feff}{TOUR}").as_bytes(), &mut importer, &folder).unwrap();
    assert_eq!(
        (&*asset.title, asset.start.camera.yaw, asset.start.camera.fov),
        ("A & B", 20.0, 120.0)
    );
    let aims = asset.environment.photo.unwrap().aims(60.0, Viewport::new(80, 24));
    assert_eq!([aims.low.x, aims.high.x].map(f32::round), [130.0, 230.0]);
    assert_eq!(asset.hotspots[2].note, ["1 < 2", "so?[2J", "page.html"]);
    assert_eq!(importer.warnings[0].cause(), "the tour has no scene `c`");

    let from = Camera { yaw: 3.0, pitch: 4.0, fov: 70.0, ..Camera::default() };
    for (hotspot, expected) in asset.hotspots.iter().zip([[43.0, 7.0, 70.0], [-30.0, 4.0, 120.0]]) {
        let Some(Location::TourScene(stop)) = &hotspot.opens else { panic!("{hotspot:?}") };
        let next = load_stop(&Source::at(&stop.file).unwrap(), stop, from, &mut importer).unwrap();
        let (Camera { yaw, pitch, fov, .. }, field) =
            (next.start.camera, next.environment.photo.unwrap().field());
        assert_eq!([yaw, pitch, fov], expected);
        assert_eq!(
            (field.low.round(), field.high.round()),
            (vec2(-100.0, -30.0), vec2(100.0, 50.0))
        );
    }
}

#[test]
fn what_cannot_be_shown_is_named() {
    let folder = folder();
    for (text, cause) in [
        (r#"{"panorama": "scheme://a.png"}"#, "never fetched"),
        (r#"{"panorama": "a.png", "basePath": "scheme://b"}"#, "never fetched"),
        (r#"{"type": "multires", "multiRes": {}}"#, "no `fallbackPath`"),
        (r#"{"type": "cubemap", "cubeMap": ["all/f.png"]}"#, "six faces"),
        (r#"{"panorama": "all/f.png", "haov": 0}"#, "more than 0"),
        (r#"{"panorama": "all/f.png", "yaw": "NaN"}"#, "`yaw` is not an angle"),
        ("[1]", "not a Pannellum scene"),
        ("{\n\"a\":", "tour.json:2: not valid JSON"),
    ] {
        let diagnostic = open(text.as_bytes(), &mut Importer::default(), &folder).unwrap_err();
        assert!(diagnostic.to_string().contains(cause), "{diagnostic}");
    }
    let fallback =
        br#"{"type": "multires", "multiRes": {"fallbackPath": "/all/%s", "extension": "png"}}"#;
    assert!(open(fallback, &mut Importer::default(), &folder).is_ok());
}

#[test]
fn the_base_path_is_plain_text_and_the_last_of_a_repeated_key_counts() {
    let folder = folder();
    RgbImage::new(4, 2).save(folder.path().join("allf.png")).unwrap();
    for (keys, width) in [
        (r#""basePath": "all/a", "panorama": "%20b.png""#, 2.0),
        (r#""basePath": "all", "panorama": "f.png""#, 4.0),
        (r#""basePath": "all", "panorama": "r.png""#, 2.0),
        (r#""basePath": "all/", "panorama": "f.png""#, 2.0),
        (r#""basePath": "elsewhere/", "panorama": "/all/f.png""#, 2.0),
        (r#""panorama": "all/f.png", "yaw": NaN, "panorama": "allf.png""#, 4.0),
    ] {
        let asset = open(format!("{{{keys}}}").as_bytes(), &mut Importer::default(), &folder);
        assert_eq!(asset.unwrap().environment.photo.unwrap().pixels.size().x, width, "{keys}");
    }
}

#[test]
fn a_damaged_tour_opens_soundly_or_not_at_all() {
    let (folder, mut random, mut opened) = (folder(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..2000 {
        let text = mutated(TOUR.as_bytes(), &mut random);
        let Ok(asset) = open(&text, &mut Importer::default(), &folder) else { continue };
        let aims =
            asset.environment.photo.unwrap().aims(asset.start.camera.fov, Viewport::new(80, 24));
        assert!(aims.size().is_finite() && aims.size().min_element() >= 0.0);
        let mut texts = asset.hotspots.iter().flat_map(|it| it.note.iter().chain([&it.label]));
        assert!(!texts.any(|text| text.contains(char::is_control)));
        opened += 1;
    }
    assert!(opened > 100);
}
