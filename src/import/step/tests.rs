use std::f64::consts::PI;

use glam::DVec3;

use super::exchange::unescape;
use crate::analysis::{FlawKind, Inspection, PlacedGeometry};
use crate::asset::{Asset, Content};
use crate::color::Rgb;
use crate::geometry::Up;
use crate::import::testing::{as_saved, error, load, memory, survives_damage, try_load};
use crate::job::Cancellation;

const MILLIMETRE: &str = "(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))";

/// The instances of a file. Each method adds some, and returns a reference to the last.
#[derive(Default)]
struct File(Vec<String>);

impl File {
    fn add(&mut self, record: impl ToString) -> String {
        self.0.push(record.to_string());
        format!("#{}", self.0.len())
    }

    fn point(&mut self, [x, y, z]: [f64; 3]) -> String {
        self.add(format!("CARTESIAN_POINT('',({x:?},{y:?},{z:?}))"))
    }

    fn frame(&mut self, origin: [f64; 3], x: &str) -> String {
        let (origin, x) = (self.point(origin), self.add(format!("DIRECTION('',({x}))")));
        self.add(format!("AXIS2_PLACEMENT_3D('',{origin},$,{x})"))
    }

    /// Adds a circle or a surface about the Z axis.
    fn at_height(&mut self, keyword: &str, z: f64, sizes: &str) -> String {
        let frame = self.frame([0.0, 0.0, z], "1.,0.,0.");
        self.add(format!("{keyword}('',{frame}{sizes})"))
    }

    fn rim(&mut self, radius: f64, z: f64) -> String {
        let (circle, point) =
            (self.at_height("CIRCLE", z, &format!(",{radius:?}")), self.point([radius, 0.0, z]));
        let vertex = self.add(format!("VERTEX_POINT('',{point})"));
        self.add(format!("EDGE_CURVE('',{vertex},{vertex},{circle},.T.)"))
    }

    /// Each rim is a loop of its own, with `T` where it runs anticlockwise seen from above.
    fn face(&mut self, surface: &str, sense: char, rims: &[(&str, char)]) -> String {
        let mut bounds = Vec::new();
        for (rim, way) in rims {
            let edge = self.add(format!("ORIENTED_EDGE('',*,*,{rim},.{way}.)"));
            let edges = self.add(format!("EDGE_LOOP('',({edge}))"));
            bounds.push(self.add(format!("FACE_BOUND('',{edges},.T.)")));
        }
        self.add(format!("ADVANCED_FACE('',({}),{surface},.{sense}.)", bounds.join(",")))
    }

    /// Adds the representation of a solid that stands on a disc of radius 5, and has this surface.
    fn on_a_disc(&mut self, surface: &str, height: Option<f64>, unit: &str) -> String {
        let (plane, base) = (self.at_height("PLANE", 0.0, ""), self.rim(5.0, 0.0));
        let mut faces = vec![self.face(&plane, 'F', &[(&base, 'F')])];
        if let Some(height) = height {
            let (plane, top) = (self.at_height("PLANE", height, ""), self.rim(5.0, height));
            faces.extend([
                self.face(&plane, 'T', &[(&top, 'T')]),
                self.face(surface, 'T', &[(&base, 'T'), (&top, 'F')]),
            ]);
        } else {
            faces.push(self.face(surface, 'T', &[(&base, 'T')]));
        }
        self.solid(&faces, unit)
    }

    fn cylinder(&mut self, unit: &str) -> String {
        let surface = self.at_height("CYLINDRICAL_SURFACE", 0.0, ",5.");
        self.on_a_disc(&surface, Some(8.0), unit)
    }

    fn solid(&mut self, faces: &[String], unit: &str) -> String {
        let unit = self.add(unit);
        let context = self
            .add(format!("(GLOBAL_UNIT_ASSIGNED_CONTEXT(({unit}))REPRESENTATION_CONTEXT('',''))"));
        let shell = self.add(format!("CLOSED_SHELL('',({}))", faces.join(",")));
        let solid = self.add(format!("MANIFOLD_SOLID_BREP('',{shell})"));
        self.add(format!("ADVANCED_BREP_SHAPE_REPRESENTATION('',({solid}),{context})"))
    }

    fn name(&mut self, shape: &str, name: &str) {
        let product = self.add(format!("PRODUCT('','{name}','',())"));
        let version = self.add(format!("PRODUCT_DEFINITION_FORMATION('','',{product})"));
        let definition = self.add(format!("PRODUCT_DEFINITION('','',{version},$)"));
        let property = self.add(format!("PRODUCT_DEFINITION_SHAPE('','',{definition})"));
        self.add(format!("SHAPE_DEFINITION_REPRESENTATION({property},{shape})"));
    }

    fn place(&mut self, part: &str, assembly: &str, at: [f64; 3]) {
        let (from, to) = (self.frame([0.0; 3], "1.,0.,0."), self.frame(at, "0.,1.,0."));
        let transform = self.add(format!("ITEM_DEFINED_TRANSFORMATION('','',{from},{to})"));
        let with_transform =
            format!("REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({transform})");
        self.add(format!("(REPRESENTATION_RELATIONSHIP('','',{part},{assembly}){with_transform}SHAPE_REPRESENTATION_RELATIONSHIP())"));
    }

    fn text(&self) -> String {
        let data: String =
            (1..).zip(&self.0).map(|(id, record)| format!("#{id} = {record};\n")).collect();
        format!(
            "ISO-10303-21;\nHEADER; /* it's a note */\nFILE_NAME('a;b''c');\nENDSEC;\nDATA;\n{data}ENDSEC;\nEND-ISO-10303-21;\n"
        )
    }

    fn load(&self) -> Asset {
        load(&memory("part.step", self.text()))
    }
}

fn inspect(asset: &Asset) -> Inspection {
    let placed = asset.objects.iter().filter_map(|object| {
        let transform = asset.nodes[object.node.0].transform.as_daffine3();
        Some(PlacedGeometry { geometry: object.content.geometry()?.clone(), transform })
    });
    Inspection::of(&placed.collect::<Vec<_>>(), Up::Z, &Cancellation::default()).unwrap()
}

#[track_caller]
fn assert_solid(asset: &Asset, area: f64, volume: f64) {
    let found = inspect(asset);
    assert!(found.is_watertight && found.flaws.count(FlawKind::Flipped) == 0);
    let ratios = [found.area / area, found.volume.unwrap() / volume];
    assert!(ratios.iter().all(|ratio| (ratio - 1.0).abs() < 0.01), "{ratios:?}");
}

/// A cylinder whose side is a rational B-spline, of four quarters.
fn spline_cylinder() -> File {
    let mut file = File::default();
    let corners = [[5, 0], [5, 5], [0, 5], [-5, 5], [-5, 0], [-5, -5], [0, -5], [5, -5], [5, 0]];
    let rows = corners.map(|[x, y]| {
        format!("({})", [-1.0, 9.0].map(|z| file.point([x.into(), y.into(), z])).join(","))
    });
    let weights =
        corners.map(|[x, y]| if x * y == 0 { "(1.,1.)" } else { "(0.70710678,0.70710678)" });
    let surface = file.add(format!(
        "(B_SPLINE_SURFACE(2,1,({}),.UNSPECIFIED.,.T.,.F.,.F.)\
         B_SPLINE_SURFACE_WITH_KNOTS((3,2,2,2,3),(2,2),(0.,1.,2.,3.,4.),(0.,1.),.UNSPECIFIED.)\
         RATIONAL_B_SPLINE_SURFACE(({})))",
        rows.join(","),
        weights.join(",")
    ));
    file.on_a_disc(&surface, Some(8.0), MILLIMETRE);
    file
}

fn assembly() -> File {
    let mut file = File::default();
    let (pin, whole) = (file.cylinder(MILLIMETRE), file.add("SHAPE_REPRESENTATION('',(),$)"));
    file.name(&pin, r"St\X2\00FC\X0\tze");
    file.name(&whole, "frame");
    file.place(&pin, &whole, [0.0; 3]);
    file.place(&pin, &whole, [30.0, 0.0, 2.0]);
    let solid = 1 + file.0.iter().position(|record| record.starts_with("MANIFOLD")).unwrap();
    let color = file.add("COLOUR_RGB('',1.,0.2,0.)");
    let usage = file.add(format!("SURFACE_STYLE_USAGE(.BOTH.,{color})"));
    let style = file.add(format!("PRESENTATION_STYLE_ASSIGNMENT(({usage}))"));
    file.add(format!("STYLED_ITEM('',({style}),#{solid})"));
    file
}

#[test]
fn a_cylinder_without_a_seam_is_closed_on_every_kind_of_surface() {
    let mut files = [File::default(), File::default(), File::default(), spline_cylinder()];
    let [plain, extruded, revolved, _] = &mut files;
    plain.cylinder(MILLIMETRE);
    let upwards = |file: &mut File| {
        let direction = file.add("DIRECTION('',(0.,0.,1.))");
        file.add(format!("VECTOR('',{direction},1.)"))
    };
    let (circle, vector) = (extruded.at_height("CIRCLE", 0.0, ",5."), upwards(extruded));
    let surface = extruded.add(format!("SURFACE_OF_LINEAR_EXTRUSION('',{circle},{vector})"));
    extruded.on_a_disc(&surface, Some(8.0), MILLIMETRE);
    let (start, vector, origin) =
        (revolved.point([5.0, 0.0, 0.0]), upwards(revolved), revolved.point([0.0; 3]));
    let (line, axis) = (
        revolved.add(format!("LINE('',{start},{vector})")),
        revolved.add(format!("AXIS1_PLACEMENT('',{origin},$)")),
    );
    let surface = revolved.add(format!("SURFACE_OF_REVOLUTION('',{line},{axis})"));
    revolved.on_a_disc(&surface, Some(8.0), MILLIMETRE);
    for file in files {
        assert_solid(&file.load(), 130.0 * PI, 200.0 * PI);
    }
}

#[test]
fn a_cone_and_a_dome_close_at_their_poles() {
    let (mut cone, mut dome) = (File::default(), File::default());
    let surface =
        cone.at_height("CONICAL_SURFACE", 0.0, &format!(",5.,{}", -(5.0_f64 / 12.0).atan()));
    cone.on_a_disc(&surface, None, MILLIMETRE);
    assert_solid(&cone.load(), 90.0 * PI, 100.0 * PI);
    let surface = dome.at_height("SPHERICAL_SURFACE", 0.0, ",5.");
    dome.on_a_disc(&surface, None, MILLIMETRE);
    assert_solid(&dome.load(), 75.0 * PI, 250.0 / 3.0 * PI);
}

#[test]
fn a_whole_sphere_or_torus_needs_no_edge() {
    let shapes = [
        ("SPHERICAL_SURFACE", ",3.", 36.0 * PI, 36.0 * PI),
        ("TOROIDAL_SURFACE", ",9.,2.", 72.0 * PI * PI, 72.0 * PI * PI),
        ("TOROIDAL_SURFACE", ",40.,1.", 160.0 * PI * PI, 80.0 * PI * PI),
    ];
    for (keyword, sizes, area, volume) in shapes {
        let mut file = File::default();
        let surface = file.at_height(keyword, 0.0, sizes);
        let face = file.face(&surface, 'T', &[]);
        file.solid(&[face], MILLIMETRE);
        assert_solid(&file.load(), area, volume);
    }
}

#[test]
fn inches_become_millimetres() {
    let mut file = File::default();
    let millimetre = file.add(MILLIMETRE);
    let measure = file.add(format!("LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),{millimetre})"));
    file.cylinder(&format!("(CONVERSION_BASED_UNIT('INCH',{measure})LENGTH_UNIT()NAMED_UNIT(*))"));
    assert_solid(&file.load(), 130.0 * PI * 25.4_f64.powi(2), 200.0 * PI * 25.4_f64.powi(3));
}

#[test]
fn a_solid_out_of_range_is_refused() {
    let mut file = File::default();
    let surface = file.at_height("CYLINDRICAL_SURFACE", 0.0, ",5.");
    // The height is in range until it is converted to millimetres.
    file.on_a_disc(&surface, Some(9e14), &MILLIMETRE.replace("MILLI", "KILO"));
    assert!(error(&memory("part.step", file.text())).contains("out of range"));
}

#[test]
fn an_assembly_places_names_and_colours_its_parts() {
    let asset = assembly().load();
    let names: Vec<_> = asset.objects.iter().map(|it| (&*it.name, it.starts_hidden)).collect();
    assert_eq!(names, [("Stütze 1", false), ("Stütze 2", false), ("edges", true), ("edges", true)]);
    assert_eq!(asset.objects[1].groups.join("/"), "frame/Stütze");
    assert!(inspect(&asset).extent.unwrap().max.abs_diff_eq(DVec3::new(35.0, 5.0, 10.0), 1e-4));
    assert!(
        matches!(&asset.objects[0].content, Content::Geometry { material, .. } if material.color == Rgb([255, 51, 0]))
    );
    assert_eq!(asset.objects[2].content.lines().unwrap().segments.len(), 2 * 48);
}

#[test]
fn an_assembly_that_contains_itself_is_refused() {
    let mut file = File::default();
    let (pin, whole) = (file.cylinder(MILLIMETRE), file.add("SHAPE_REPRESENTATION('',(),$)"));
    file.place(&pin, &whole, [0.0; 3]);
    file.place(&pin, &pin, [1.0; 3]);
    assert!(error(&memory("part.step", file.text())).contains("contains itself"));
}

#[test]
fn a_face_that_fails_is_counted_and_the_rest_is_shown() {
    let mut file = File::default();
    file.cylinder(MILLIMETRE);
    let (asset, warnings) =
        try_load(&memory("part.step", file.text().replace("CYLINDRICAL", "WAVY"))).unwrap();
    assert!(
        warnings[0].contains("left out 1 face") && warnings[0].contains("WAVY_SURFACE"),
        "{warnings:?}"
    );
    assert!((inspect(&asset).area / (50.0 * PI) - 1.0).abs() < 0.01);
    assert!(error(&memory("part.step", &file.text()[..400])).contains("cut off"));
}

#[test]
fn escapes_are_resolved() {
    assert_eq!(
        unescape(r"it''s \X\E9\S\i \X2\D83DDE00\X0\\X4\0001F600\X0\ a\\b"),
        r"it's éé 😀😀 a\b"
    );
}

#[test]
fn a_file_as_people_save_it_gives_the_same_solid() {
    let text = spline_cylinder().text();
    let wrapped: Vec<&[u8]> = text.as_bytes().chunks(72).collect();
    for bytes in as_saved(&text).into_iter().chain([wrapped.join(&b'\n')]) {
        assert_solid(&load(&memory("part.stp", bytes)), 130.0 * PI, 200.0 * PI);
    }
}

#[test]
fn damage_causes_no_panic() {
    for file in [assembly(), spline_cylinder()] {
        survives_damage("part.step", file.text().as_bytes());
    }
}

#[test]
fn wrong_numbers_and_references_cause_no_panic() {
    let (mut random, text) =
        (fastrand::Rng::with_seed(19), spline_cylinder().text() + &assembly().text());
    let digits: Vec<usize> =
        text.match_indices(|it: char| it.is_ascii_digit()).map(|(at, _)| at).collect();
    let second = text.rfind("\nISO-10303-21").unwrap();
    let mut opened = 0;
    for _ in 0..400 {
        let (mut changed, at) = (text.clone(), digits[random.usize(..digits.len())]);
        changed.replace_range(
            at..=at,
            ["0", "1", "7", "25", "-3", "1E17", "1E-30"][random.usize(..7)],
        );
        opened += usize::from(
            try_load(&memory("part.step", &changed[if at > second { second } else { 0 }..]))
                .is_ok(),
        );
    }
    assert!(opened > 100, "{opened}");
}
