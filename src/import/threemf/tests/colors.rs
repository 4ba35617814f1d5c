//! Composites, layers and tile styles, whose colours follow from the specification's equations.

use glam::Vec3Swizzles;

use super::*;
use crate::import::threemf::package::Package;

/// Returns the colour at a point of a model that is flat, with `flatten` dropping its third axis.
pub fn color_at(asset: &Asset, flatten: fn(Vec3) -> Vec2, point: Vec2) -> Rgb {
    for (mesh, material) in meshes(asset) {
        for corners in mesh.triangles.iter().map(|it| it.map(|at| at as usize)) {
            let [a, b, c] = corners.map(|at| flatten(mesh.positions[at]) - point);
            let weights = vec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let weights = weights / weights.element_sum();
            if weights.min_element() < 0.0 {
                continue;
            }
            if let Some(texture) = &material.texture {
                let uv = (0..3).map(|at| mesh.uvs[corners[at]] * weights[at]).sum();
                return Rgb::from_channels(texture.sample(uv, 1.0).truncate().into());
            }
            let own = mesh.colors.get(corners[0]);
            return own.map_or(material.color, |&[red, green, blue, _]| Rgb([red, green, blue]));
        }
    }
    panic!("no triangle holds {point}");
}

const GROUPS: &str = r##"<basematerials id="2"><base displaycolor="#FF0000"/><base displaycolor="#0000FF"/>
    </basematerials><m:colorgroup id="3"><m:color color="#00FF0080"/><m:color color="#FFFFFF00"/>
    </m:colorgroup><m:colorgroup id="4"><m:color color="#FF8000"/></m:colorgroup>"##;

/// Returns the colour of the first entry of group 9, which `resources` defines.
fn first_color(resources: &str) -> u32 {
    let text = model(&format!(r#"{GROUPS}{resources}<object id="1" pid="9">{MESH}</object>"#));
    let Rgb([red, green, blue]) = parts(&load(&package(text, &[])))[0].2;
    u32::from_be_bytes([0, red, green, blue])
}

#[test]
fn a_composite_mixes_its_materials_in_proportion() {
    for (values, expected) in
        [("3 1", 0xbf0040), ("0,2", 0xff0000), ("0 0", 0x800080), ("0 1 5", 0x0000ff)]
    {
        let group = format!(
            r#"<m:compositematerials id="9" matid="2" matindices="0 1">
            <m:composite values="{values}"/></m:compositematerials>"#
        );
        assert_eq!(first_color(&group), expected, "{values}");
    }
    assert_eq!(parts(&load(&quirk("composite.3mf")))[0].2, Rgb::hex(0x800080));
}

#[test]
fn layers_blend_in_linear_light() {
    // An alpha of 0x80 is 0.502, which is 0xbc in sRGB. The remaining 0.498 is 0xbb.
    for (groups, methods, indices, expected) in [
        ("2 3", "", "1 0", 0x00bcbb),
        ("2 3", "", "0 1", 0xff0000),
        ("2 3", "multiply", "1", 0x00bcbb),
        ("3 4", "mix", "", 0xff8000),
        ("4 3", "multiply", "", 0x008000),
        // 0x80 is 0.216 in linear light, and 0.502 of that is 0x5d.
        ("2 4 3", "mix multiply", "1", 0x005dbb),
    ] {
        let group = format!(
            r#"<m:multiproperties id="9" pids="{groups}" blendmethods="{methods}">
            <m:multi pindices="{indices}"/></m:multiproperties>"#
        );
        assert_eq!(first_color(&group), expected, "{groups} {methods} {indices}");
    }
}

#[test]
fn a_decal_lies_on_its_base_and_mirrored_tiles_turn_round() {
    let at = |asset: &Asset, x, z| color_at(asset, Vec3::xz, Vec2::new(x, z));
    let decal = load(&quirk("decal.3mf"));
    assert_eq!(decal.objects.len(), 1);
    assert_eq!([at(&decal, 0.5, 0.52), at(&decal, 0.1, 0.8)], [0xff0000, 0x3080ff].map(Rgb::hex));
    let tiles = load(&quirk("mirrored_tiles.3mf"));
    let row = [0.125, 0.375, 0.625, 0.875].map(|x| at(&tiles, x, 0.4));
    assert_eq!(row, [0xff0000, 0x00ff00, 0x00ff00, 0xff0000].map(Rgb::hex));
}

/// Lays textures on a blue rectangle. Each is given by the texture coordinate at its far corner.
fn textured(style: &str, filter: &str, reaches: &[u32], methods: &str) -> Asset {
    let mut resources = format!(
        r#"{GROUPS}<m:texture2d id="5" path="/t.png" tilestyleu="{style}" tilestylev="{style}" filter="{filter}"/>"#
    );
    let mut ids = String::from("2");
    for (id, reach) in (10..).zip(reaches) {
        let corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
            .map(|(u, v)| format!(r#"<m:tex2coord u="{}" v="{}"/>"#, u * reach, v * reach));
        resources += &format!(
            r#"<m:texture2dgroup id="{id}" texid="5">{}</m:texture2dgroup>"#,
            corners.concat()
        );
        ids += &format!(" {id}");
    }
    let entries = [0, 1, 2, 3].map(|at| format!(r#"<m:multi pindices="1 {at} {at}"/>"#)).concat();
    let mesh = MESH
        .replace(r#"v3="2""#, r#"v3="2" p1="0" p2="1" p3="2""#)
        .replace(r#"v3="3""#, r#"v3="3" p1="0" p2="2" p3="3""#);
    let text = model(&format!(
        r#"{resources}<m:multiproperties id="9" pids="{ids}" blendmethods="{methods}">{entries}
        </m:multiproperties><object id="1" pid="9">{mesh}</object>"#
    ));
    // Its quarters are red and green above, and blue and yellow below.
    let tiles = quirk("mirrored_tiles.3mf");
    let png = Package::open(&tiles).unwrap().part("3D/t.png").read(limits::IMAGE_BYTES).unwrap();
    load(&package(text, &[("t.png", &png)]))
}

#[test]
fn an_upper_layer_that_is_not_tiled_ends_at_its_edge() {
    let row = |asset| [0.125, 0.375, 0.875].map(|x| color_at(&asset, Vec3::xy, Vec2::new(x, 0.8)));
    assert_eq!(
        row(textured("none", "auto", &[2], "")),
        [0xff0000, 0x00ff00, 0x0000ff].map(Rgb::hex)
    );
    assert_eq!(
        row(textured("clamp", "auto", &[2], "")),
        [0xff0000, 0x00ff00, 0x00ff00].map(Rgb::hex)
    );
}

#[test]
fn textures_that_are_mapped_differently_blend_too() {
    // Along this row the first gives blue and then yellow, and the second red and green twice.
    let asset = textured("wrap", "auto", &[1, 2], "mix multiply");
    let row = [0.125, 0.625, 0.875].map(|x| color_at(&asset, Vec3::xy, Vec2::new(x, 0.8)));
    assert_eq!(row, [0x000000, 0xff0000, 0x00ff00].map(Rgb::hex));
}

#[test]
fn the_nearest_filter_keeps_texels_apart() {
    // The point lies a quarter of a texel left of where red meets green.
    let at = |filter| {
        color_at(&textured("wrap", filter, &[1], ""), Vec3::xy, Vec2::new(15.75 / 32.0, 1.5))
    };
    assert_eq!([at("nearest"), at("linear")], [0xff0000, 0xbf4000].map(Rgb::hex));
}
