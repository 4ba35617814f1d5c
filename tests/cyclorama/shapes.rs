//! Heavy models of the kinds that people really open, at any size. Each function writes one into a
//! folder and returns its path.

use std::f32::consts::{PI, TAU};
use std::fmt::Write as _;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use fastrand::Rng;
use glam::{Mat3, Vec2, Vec3, vec2, vec3};
use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};

/// Separate rings of 200 triangles, stacked in a cube.
pub fn assembly(folder: &Path, triangles: u32) -> io::Result<PathBuf> {
    let (mut glb, mut random) = (Glb::default(), Rng::with_seed(1));
    let (positions, faces) = torus(10, 10);
    let side = (f64::from(triangles) / 200.0).cbrt().ceil() as u32;
    for part in 0..triangles / 200 {
        let scale = uniform(&mut random) * 0.5 + 0.6;
        let scaled: Vec<Vec3> = positions.iter().map(|position| position * scale).collect();
        let mesh = glb.mesh(&scaled, &faces, json!({}), None);
        let place = [part % side, part / side % side, part / side / side].map(|cell| 3 * cell);
        glb.push(
            "nodes",
            json!({"name": format!("part{part}"), "mesh": mesh, "translation": place}),
        );
    }
    glb.save(folder.join("assembly.glb"))
}

/// A slightly rough ring, whose texture is cut into islands of 32 triangles.
pub fn scan(folder: &Path, triangles: u32) -> io::Result<PathBuf> {
    let (mut glb, mut random) = (Glb::default(), Rng::with_seed(2));
    let side = (f64::from(triangles) / 4.0).sqrt() as u32 / 4 * 4;
    let surface: Vec<Vec3> =
        torus(2 * side, side).0.iter().map(|point| point + normal(&mut random) * 3e-4).collect();
    let (mut positions, mut uvs, mut faces) = (Vec::new(), Vec::new(), Vec::new());
    for (ring, step) in grid(side / 2, side / 4) {
        let (first, island) = (positions.len() as u32, uniform(&mut random).truncate() * 0.8 + 0.1);
        for (on, round) in grid(5, 5) {
            let at = (4 * ring + on) % (2 * side) * side + (4 * step + round) % side;
            positions.push(surface[at as usize]);
            uvs.push(island + surface[at as usize].truncate() * 0.05);
        }
        let corners = grid(4, 4).map(|(on, round)| first + 5 * on + round);
        faces.extend(corners.flat_map(|at| quad([at, at + 1, at + 6, at + 5])));
    }
    let patches = RgbaImage::from_fn(32, 32, |_, _| [0; 4].map(|_| random.u8(60..)).into());
    let material = glb.material(&patches, "OPAQUE");
    let attributes = json!({"TEXCOORD_0": glb.floats(uvs.iter().map(Vec2::to_array))});
    let mesh = glb.mesh(&positions, &faces, attributes, Some(material));
    glb.push("nodes", json!({"mesh": mesh}));
    glb.save(folder.join("scan.glb"))
}

/// A bush of loose leaves, each a quad with an oval mask.
pub fn foliage(folder: &Path, triangles: u32) -> io::Result<PathBuf> {
    let (mut glb, mut random) = (Glb::default(), Rng::with_seed(3));
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    let mut positions = Vec::new();
    for _ in 0..triangles / 2 {
        let [stem, along, across] = [0.4, 0.012, 0.012].map(|spread| normal(&mut random) * spread);
        positions.extend(corners.map(|corner| stem + along * corner.x + across * corner.y));
    }
    let faces: Vec<_> =
        (0..triangles / 2).flat_map(|at| quad([0, 1, 2, 3].map(|it| 4 * at + it))).collect();
    let leaf = RgbaImage::from_fn(128, 128, |x, y| {
        let at = vec2(x as f32, y as f32) / 63.5 - 1.0;
        let is_leaf = (at * vec2(1.0, 2.0)).length() < 1.0;
        [40, (160.0 + 60.0 * at.x) as u8, 30, u8::from(is_leaf) * 255].into()
    });
    let material = glb.material(&leaf, "MASK");
    let uvs = corners.map(Into::<[f32; 2]>::into).into_iter().cycle().take(positions.len());
    let attributes = json!({"TEXCOORD_0": glb.floats(uvs)});
    let mesh = glb.mesh(&positions, &faces, attributes, Some(material));
    glb.push("nodes", json!({"mesh": mesh}));
    glb.save(folder.join("foliage.glb"))
}

/// A cube full of triangles that share no vertex.
pub fn soup(folder: &Path, triangles: u32) -> io::Result<PathBuf> {
    let mut random = Rng::with_seed(4);
    let scrap = |_| {
        let centre = uniform(&mut random);
        [0; 3].map(|_| centre + normal(&mut random) * 0.004)
    };
    stl(folder.join("soup.stl"), (0..triangles).map(scrap))
}

/// A ring whose middle is lifted and lowered by a joint.
pub fn skin(folder: &Path, triangles: u32) -> io::Result<PathBuf> {
    let mut glb = Glb::default();
    let side = (f64::from(triangles) / 4.0).sqrt() as u32;
    let (positions, faces) = torus(2 * side, side);
    let shares = positions.iter().map(|position| (-4.0 * position.x * position.x).exp());
    let joints = glb.view(&[0_u8, 1, 0, 0].repeat(positions.len()));
    let joints = json!({"bufferView": joints, "componentType": 5121, "count": positions.len(), "type": "VEC4"});
    let attributes = json!({
        "JOINTS_0": glb.push("accessors", joints),
        "WEIGHTS_0": glb.floats(shares.map(|share| [share, 1.0 - share, 0.0, 0.0])),
    });
    let mesh = glb.mesh(&positions, &faces, attributes, None);
    glb.json["nodes"] = json!([{"mesh": mesh, "skin": 0}, {}, {}]);
    glb.push("skins", json!({"joints": [1, 2]}));
    let input = glb.floats([[0.0], [1.0], [2.0]]);
    let output = glb.floats([0.5, 0.0, 0.5].map(|height| [0.0, height, 0.0]));
    let channel = json!({"sampler": 0, "target": {"node": 1, "path": "translation"}});
    glb.push(
        "animations",
        json!({"samplers": [{"input": input, "output": output}], "channels": [channel]}),
    );
    glb.save(folder.join("skin.glb"))
}

/// Thin closed bars that cross each other between z = -0.15 and z = 0.15.
pub fn bars(folder: &Path, count: u32) -> io::Result<PathBuf> {
    let mut random = Rng::with_seed(5);
    let bar = |_| {
        let turn =
            Mat3::from_rotation_z(random.f32() * PI) * Mat3::from_diagonal(vec3(2.0, 0.004, 0.3));
        let centre = (uniform(&mut random) - 0.5).with_z(0.0);
        cube().map(move |triangle| triangle.map(|corner| turn * corner + centre))
    };
    stl(folder.join("bars.stl"), (0..count).flat_map(bar))
}

/// Closed cubes within each other, with sides from 1 up to 2.
pub fn onion(folder: &Path, count: u32) -> io::Result<PathBuf> {
    let shell =
        |at: u32| cube().map(move |it| it.map(|corner| corner * (1.0 + at as f32 / count as f32)));
    stl(folder.join("onion.stl"), (0..count).flat_map(shell))
}

/// One polygon in the shape of a comb, whose teeth and gaps are 1 wide and 1000 long.
pub fn comb(folder: &Path, corners: u32) -> io::Result<PathBuf> {
    let teeth = corners / 4;
    let mut text = format!("v {} -1 0\nv 0 -1 0\n", 2 * teeth - 1);
    for x in (0..teeth).map(|tooth| 2 * tooth) {
        let right = x + 1;
        _ = writeln!(text, "v {x} 1000 0\nv {right} 1000 0");
        if right < 2 * teeth - 1 {
            _ = writeln!(text, "v {right} 0 0\nv {} 0 0", x + 2);
        }
    }
    text += "f";
    (1..=4 * teeth).for_each(|corner| _ = write!(text, " {corner}"));
    let path = folder.join("comb.obj");
    std::fs::write(&path, text).map(|()| path)
}

fn grid(rows: u32, columns: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}

fn quad<T: Copy>([a, b, c, d]: [T; 4]) -> [[T; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

fn torus(around: u32, across: u32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let point = |(ring, step): (u32, u32)| {
        let tube = Vec2::from_angle(TAU * step as f32 / across as f32) * 0.35;
        let plan = Vec2::from_angle(TAU * ring as f32 / around as f32) * (1.0 + tube.x);
        vec3(plan.x, tube.y, plan.y)
    };
    let faces = grid(around, across).flat_map(|(ring, step)| {
        let vertex =
            |(on, round): (u32, u32)| (ring + on) % around * across + (step + round) % across;
        quad([(0, 0), (0, 1), (1, 1), (1, 0)].map(vertex))
    });
    (grid(around, across).map(point).collect(), faces.collect())
}

/// Gives a unit cube around the origin, wound to face outwards.
fn cube() -> impl Iterator<Item = [Vec3; 3]> {
    grid(3, 2).flat_map(|(axis, side)| {
        let [out, u, v] = [0, 1, 2].map(|step| Vec3::AXES[(axis as usize + step) % 3] / 2.0);
        let (out, u) = if side == 0 { (out, u) } else { (-out, -u) };
        quad([out - u - v, out + u - v, out + u + v, out - u + v])
    })
}

fn uniform(random: &mut Rng) -> Vec3 {
    vec3(random.f32(), random.f32(), random.f32())
}

/// Draws from the standard normal distribution, by the Box-Muller transform.
fn normal(random: &mut Rng) -> Vec3 {
    let radii = uniform(random).map(|share| (-2.0 * (1.0 - share).ln()).sqrt());
    radii * (uniform(random) * TAU).map(f32::cos)
}

fn stl(path: PathBuf, triangles: impl Iterator<Item = [Vec3; 3]>) -> io::Result<PathBuf> {
    let mut bytes = vec![0; 84];
    for [a, b, c] in triangles {
        let numbers = [Vec3::ZERO, a, b, c].into_iter().flat_map(|vector| vector.to_array());
        bytes.extend(numbers.flat_map(f32::to_le_bytes).chain([0; 2]));
    }
    let count = (bytes.len() as u32 - 84) / 50;
    bytes[80..84].copy_from_slice(&count.to_le_bytes());
    std::fs::write(&path, bytes).map(|()| path)
}

#[derive(Default)]
struct Glb {
    json: Value,
    binary: Vec<u8>,
}

impl Glb {
    /// Appends to one of the document's lists, and returns the index.
    fn push(&mut self, list: &str, item: Value) -> usize {
        if self.json[list].is_null() {
            self.json[list] = json!([]);
        }
        let list = self.json[list].as_array_mut().expect("it is a list");
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn floats<const N: usize>(&mut self, values: impl IntoIterator<Item = [f32; N]>) -> usize {
        let bytes: Vec<u8> = values.into_iter().flatten().flat_map(f32::to_le_bytes).collect();
        let (view, shape) = (self.view(&bytes), ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1]);
        let count = bytes.len() / (4 * N);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": 5126, "count": count, "type": shape}),
        )
    }

    fn mesh(
        &mut self,
        positions: &[Vec3],
        faces: &[[u32; 3]],
        mut attributes: Value,
        material: Option<usize>,
    ) -> usize {
        attributes["POSITION"] = self.floats(positions.iter().map(Vec3::to_array)).into();
        let bytes: Vec<u8> = faces.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
        let view = self.view(&bytes);
        let indices = json!({"bufferView": view, "componentType": 5125, "count": 3 * faces.len(), "type": "SCALAR"});
        let mut primitive =
            json!({"attributes": attributes, "indices": self.push("accessors", indices)});
        if let Some(material) = material {
            primitive["material"] = material.into();
        }
        self.push("meshes", json!({"primitives": [primitive]}))
    }

    fn material(&mut self, texture: &RgbaImage, alpha_mode: &str) -> usize {
        let mut png = Cursor::new(Vec::new());
        texture.write_to(&mut png, ImageFormat::Png).expect("memory can be written");
        let view = self.view(png.get_ref());
        let image = self.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
        let texture = json!({"index": self.push("textures", json!({"source": image}))});
        let base = json!({"baseColorTexture": texture});
        self.push(
            "materials",
            json!({"pbrMetallicRoughness": base, "doubleSided": true, "alphaMode": alpha_mode}),
        )
    }

    fn save(mut self, path: PathBuf) -> io::Result<PathBuf> {
        self.json["asset"] = json!({"version": "2.0"});
        self.json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let length = 28 + text.len() + self.binary.len();
        let header = [*b"glTF", word(2), word(length), word(text.len()), *b"JSON"];
        let between = [word(self.binary.len()), *b"BIN\0"];
        let bytes = [header.as_flattened(), &text, between.as_flattened(), &self.binary].concat();
        std::fs::write(&path, bytes).map(|()| path)
    }
}

/// Writes a binary PLY of `count` rows.
fn ply(
    path: PathBuf,
    properties: &str,
    count: u32,
    mut row: impl FnMut(u32) -> Vec<u8>,
) -> io::Result<PathBuf> {
    let mut file = io::BufWriter::new(std::fs::File::create(&path)?);
    let properties: String = properties.split(", ").map(|it| format!("property {it}\n")).collect();
    write!(
        file,
        "ply\nformat binary_little_endian 1.0\nelement vertex {count}\n{properties}end_header\n"
    )?;
    (0..count).try_for_each(|index| file.write_all(&row(index)))?;
    file.flush().map(|()| path)
}

/// An aerial scan of hills and houses in no order, with a colour, an intensity and a label.
pub fn terrain(folder: &Path, count: u32) -> io::Result<PathBuf> {
    let properties = "float x, float y, float z, uchar red, uchar green, uchar blue, ushort intensity, uchar label";
    let mut random = fastrand::Rng::with_seed(5);
    ply(folder.join("terrain.ply"), properties, count, |_| {
        let (x, y) = (random.f32() * 1000.0, random.f32() * 1000.0);
        let is_roof = x % 90.0 < 25.0 && y % 70.0 < 20.0;
        let z = 30.0 * (x / 130.0).sin() * (y / 170.0).cos() + if is_roof { 15.0 } else { 0.0 };
        let color = if is_roof { [200, 90, 70] } else { [90, (150.0 + z) as u8, 70] };
        let rest = [random.u8(..), random.u8(40..200), if is_roof { 6 } else { 2 }];
        [[x, y, z].map(f32::to_le_bytes).as_flattened(), &color, &rest].concat()
    })
}

/// Flat splats of mixed sizes on five nested, open shells, with harmonics of degree 3.
pub fn splats(folder: &Path, count: u32) -> io::Result<PathBuf> {
    let names =
        "x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_1 rot_2 rot_3 rot_0"
            .split(' ');
    let rest = (0..45).map(|at| format!("float f_rest_{at}"));
    let properties: Vec<String> = names.map(|name| format!("float {name}")).chain(rest).collect();
    let mut random = fastrand::Rng::with_seed(6);
    ply(folder.join("splats.ply"), &properties.join(", "), count, |index| {
        let mut spread = || random.f32() * 2.0 - 1.0;
        let normal = glam::Vec3::new(spread(), spread().abs(), spread()).normalize();
        let centre = normal * (1.0 + (index % 5) as f32 / 4.0);
        let radius = (7.0 / (count as f32).sqrt()).ln() + spread();
        let shape = [spread() * 4.0, radius, radius - 0.8, radius - 3.0];
        let rotation = glam::Quat::from_rotation_arc(glam::Vec3::Z, normal).to_array();
        let color = (centre * 4.0).map(f32::sin).to_array();
        let values = [&centre.to_array()[..], &color, &shape, &rotation, &[0.02; 45]].concat();
        values.into_iter().flat_map(f32::to_le_bytes).collect()
    })
}
