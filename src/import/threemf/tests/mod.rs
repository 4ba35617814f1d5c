mod colors;
mod painting;

use std::io::{Cursor, Write};

use glam::{DVec3, Vec2, Vec3, vec3};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::asset::Asset;
use crate::color::Rgb;
use crate::geometry::Bounds;
use crate::import::limits;
use crate::import::source::Source;
use crate::import::testing::*;

const ROOT: &str = "3D/3dmodel.model";
/// A rectangle of 1 by 2.
const MESH: &str = r#"<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>
<vertex x="1" y="2" z="0"/><vertex x="0" y="2" z="0"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2"/><triangle v1="0" v2="2" v3="3"/></triangles></mesh>"#;

fn zipped(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn package(root: impl AsRef<[u8]>, others: &[(&str, &[u8])]) -> Source {
    memory("a.3mf", zipped(&[&[(ROOT, root.as_ref())], others].concat()))
}

/// Makes a model part that builds object 1.
fn model(resources: &str) -> String {
    format!(
        r#"<model><resources>{resources}</resources><build><item objectid="1"/></build></model>"#
    )
}

fn square() -> String {
    model(&format!(r#"<object id="1">{MESH}</object>"#))
}

fn parts(asset: &Asset) -> Vec<(&str, usize, Rgb)> {
    let pairs = asset.objects.iter().zip(meshes(asset));
    pairs
        .map(|(object, (mesh, material))| (&*object.name, mesh.triangles.len(), material.color))
        .collect()
}

#[test]
fn units_scale_vertices_and_translations_however_the_text_was_saved() {
    let text = square()
        .replace("<model", r#"<model unit="centimeter""#)
        .replace("<item", r#"<item transform="0 1 0 -1 0 0 0 0 1 5 0 3""#);
    // XML is case-sensitive.
    for bytes in as_saved(&text).into_iter().filter(|bytes| !bytes.starts_with(b"<MODEL")) {
        let asset = load(&package(bytes, &[]));
        let bounds =
            Bounds::of(asset.vertices().map(|point| asset.axes.to_file(point).as_vec3().round()));
        assert_eq!([bounds.min, bounds.max], [vec3(30.0, 0.0, 30.0), Vec3::new(50.0, 10.0, 30.0)]);
    }
}

#[test]
fn decimal_commas_are_read() {
    let text = square()
        .replace(r#"y="2""#, r#"y="2,5""#)
        .replace("<item", r#"<item transform="1,5 0 0 0 1 0 0 0 1 0 0 -0,25""#);
    let asset = load(&package(text, &[]));
    let far = Bounds::of(asset.vertices().map(|point| asset.axes.to_file(point).as_vec3())).max;
    assert!(far.abs_diff_eq(vec3(1.5, 2.5, -0.25), 1e-5), "{far}");
}

#[test]
fn what_is_nan_is_left_out_and_counted() {
    let text = square()
        .replace(r#"x="0" y="2""#, r#"x="-nan" y="inf""#)
        .replace("<build>", r#"<build><item objectid="1" transform="1 0 0 0 1 0 0 0 1 NaN 0 0"/>"#);
    let (asset, warnings) = try_load(&package(text, &[])).unwrap();
    assert_eq!(triangles(&asset), [[DVec3::ZERO, DVec3::X, DVec3::new(1.0, 2.0, 0.0)]]);
    assert_eq!(
        warnings,
        [
            "a.3mf: left out 1 of its triangles: a coordinate is NaN or infinite",
            "a.3mf: left out 1 of its items or components: a transform is NaN or infinite",
        ]
    );
}

#[test]
fn names_count_by_their_namespace_and_not_by_their_prefix() {
    const CORE: &str = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02";
    let expected = triangles(&load(&package(square(), &[])));
    let declared = |namespaces: &str| square().replace("<model", &format!("<model {namespaces}"));
    let foreign = declared(&format!(r#"xmlns="{CORE}" xmlns:f="urn:vendor/core/""#));
    for text in [
        foreign.replace("<vertices>", r#"<vertices><f:vertex x="9" y="9" z="9"/>"#),
        foreign.replace("<build>", r#"<build><f:a><f:a/><item objectid="7"/></f:a>"#),
        foreign.replace("<build>", r#"<build><item xmlns="urn:other" objectid="7"/>"#),
        foreign.replace(r#"z="0""#, r#"z="0" f:z="9" xmlns:x="urn:other""#),
        foreign.replace("<object", r#"<object f:type="support""#),
        declared(&format!(r#"xmlns:c="{CORE}""#)).replace('<', "<c:").replace("<c:/", "</c:"),
        declared(&format!(r#"xmlns="urn:cura" xmlns:cura="{CORE}""#)),
    ] {
        assert_eq!(triangles(&load(&package(&text, &[]))), expected, "{text}");
    }
    assert_eq!(load(&quirk("slice_stack.3mf")).triangle_count(), 12);
}

#[test]
fn prusa_volumes_are_runs_of_triangles() {
    let objects = br#"<config><object id="1"><metadata key="extruder" value="2"/>
        <volume firstid="0" lastid="0"><metadata key="volume_type" value="NegativeVolume"/></volume>
        <volume firstid="1" lastid="1"><metadata key="name" value="A &amp; B"/></volume></object></config>"#;
    let project = b"; extruder_colour = \"\";\"\"\n; filament_colour = #FF8000;#0080FF\n";
    let others =
        [("Metadata/Slic3r_PE_model.config", &objects[..]), ("Metadata/Slic3r_PE.config", project)];
    assert_eq!(parts(&load(&package(square(), &others))), [("A & B", 1, Rgb::hex(0x0080ff))]);
}

#[test]
fn bambu_parts_are_components_that_share_a_mesh() {
    let component = r#"<component p:path="/3d/objects/a%20b.model" objectid="1"/>"#.repeat(3);
    let root = model(&format!(r#"<object id="1"><components>{component}</components></object>"#));
    let objects = br#"<config><object id="1"><metadata key="name" value="box"/><metadata key="extruder" value="2"/>
        <part id="1" subtype="normal_part"/><part id="1" subtype="modifier_part"/>
        <part id="1" subtype="normal_part"><metadata key="name" value="lid"/></part></object></config>"#;
    let square = square();
    let others = [
        ("3D/Objects/a b.model", square.as_bytes()),
        ("Metadata/model_settings.config", objects),
        ("Metadata/project_settings.config", br##"{"filament_colour": ["#000000", "#00AE42FF"]}"##),
    ];
    let (asset, green) = (load(&package(root, &others)), Rgb::hex(0x00ae42));
    assert_eq!(parts(&asset), [("box", 2, green), ("lid", 2, green)]);
    let shared: Vec<_> = meshes(&asset).map(|(mesh, _)| std::ptr::from_ref(mesh)).collect();
    assert_eq!(shared[0], shared[1]);

    let painted =
        load(&package(square.replace("<triangle ", r#"<triangle paint_color="8" "#), &others[2..]));
    assert_eq!(parts(&painted), [("a", 2, green)]);
}

#[test]
fn cura_modifiers_and_supports_are_hidden() {
    let setting = |value| {
        let metadata = format!(r#"<metadata name="cura:infill_mesh">{value}</metadata></object>"#);
        package(square().replace("</object>", &metadata), &[])
    };
    assert_eq!(load(&setting("False")).triangle_count(), 2);
    let support = package(square().replace("<object", r#"<object type="support""#), &[]);
    for source in [setting("True"), support] {
        assert_eq!(error(&source), "a.3mf: the file has no triangles to print");
    }
}

fn decorated() -> String {
    let mesh = MESH.replace(r#"v3="3""#, r#"v3="3" pid="4" p1="0""#);
    model(&format!(
        r##"<basematerials id="2"><base displaycolor="#111111"/><base displaycolor="#C02010"/></basematerials>
        <m:texture2d id="3" path="/t.png"/><m:texture2dgroup id="4" texid="3"><m:tex2coord u="0.5" v="0.25"/>
        </m:texture2dgroup><object id="1" pid="2" pindex="1">{mesh}</object>"##
    ))
}

#[test]
fn triangles_take_their_own_property_or_their_objects() {
    let bitmap = quirk("quad.png").read(limits::IMAGE_BYTES).unwrap();
    let asset = load(&package(decorated(), &[("t.png", &bitmap)]));
    assert_eq!(parts(&asset), [("a", 1, Rgb::hex(0xc02010)), ("a", 1, Rgb::WHITE)]);
    let (mesh, material) = meshes(&asset).last().unwrap();
    assert!(material.texture.is_some() && mesh.uvs == [Vec2::new(0.5, 0.75); 3]);
    let (_, warnings) = try_load(&package(decorated(), &[])).unwrap();
    assert_eq!(warnings, ["a.3mf/t.png: no such file in the archive"]);
}

#[test]
fn faults_are_named() {
    let deep = "<a>".repeat(70);
    for (old, new, message) in [
        (r#"v3="3""#, r#"v3="4""#, "model:3: index 4 is out of range: there are 4 vertices"),
        (r#"y="2""#, r#"y="NaN""#, "2 of its triangles: a coordinate is NaN or infinite"),
        (r#"y="2""#, r#"y="1e30""#, "model:2: a coordinate is beyond the limit of 1e18"),
        (r#"y="2""#, r#"y="1,002.5""#, "y cannot be \"1,002.5\""),
        (r#"objectid="1""#, r#"objectid="7""#, "object 7 is used but not defined"),
        ("</mesh>", r#"</mesh><component objectid="1"/>"#, "is nested past the limit of 64"),
        ("</model>", "", "the part is cut off"),
        ("<build>", &deep, "elements are nested past the limit of 64"),
        ("<build>", &" ".repeat(17 << 20), "longer than the limit of 16 MiB"),
    ] {
        let error = error(&package(square().replace(old, new), &[]));
        assert!(error.ends_with(message), "{error}");
    }
    let lattice = r#"<model requiredextensions="b" xmlns:b="3dmanufacturing/beamlattice/2017/02""#;
    let (_, warnings) = try_load(&package(square().replace("<model", lattice), &[])).unwrap();
    assert!(warnings[0].contains("beamlattice"));
}

#[test]
fn runaway_instancing_and_unzipping_are_refused() {
    let doubling = |id: u32| {
        format!(
            r#"<object id="{id}">{}</object>"#,
            format!(r#"<component objectid="{}"/>"#, id + 1).repeat(2)
        )
    };
    let objects = (1..40).map(doubling).collect::<String>() + r#"<object id="40"/>"#;
    assert_eq!(error(&package(model(&objects), &[])), "a.3mf: past the limit of 1000000 instances");
    let project = [("Metadata/Slic3r_PE.config", &vec![b' '; 17 << 20][..])];
    assert!(error(&package(square(), &project)).ends_with("unzips past the limit of 16 MiB"));
}

#[test]
fn damage_is_refused_or_harmless() {
    let text = decorated();
    let inside = damaged(text.as_bytes()).map(|bytes| package(bytes, &[]));
    let archive = zipped(&[(ROOT, text.as_bytes())]);
    let outside = damaged(&archive).map(|bytes| memory("a.3mf", bytes));
    let sources = inside.take(2000).chain(outside.take(2000));
    let accepted = sources.filter(|source| try_load(source).is_ok()).count();
    assert!((100..3900).contains(&accepted), "{accepted} accepted: one side is hardly tried");
}
