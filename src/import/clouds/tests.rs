use std::io::Write;

use glam::DVec3;

use crate::asset::Asset;
use crate::geometry::Up;
use crate::import::testing::{as_saved, damaged, error, geometries, load, memory, try_load};

/// Three points of a survey, each with an intensity.
const POINTS: [[f64; 4]; 3] = [
    [512_000.25, 5_400_000.5, 30.125, 7.0],
    [512_010.0, 5_400_000.0, 31.0, 200.0],
    [512_003.0, 5_400_020.75, 29.0, 90.0],
];

/// Lists each point in the file's coordinates, with its intensity.
fn points(asset: &Asset) -> Vec<[f64; 4]> {
    let (geometry, _) = geometries(asset).next().unwrap();
    let field = geometry.fields().position("intensity").expect("it has an intensity");
    let point = |(index, at): (usize, &glam::Vec3)| {
        let DVec3 { x, y, z } = at.as_dvec3() + asset.axes.origin;
        [x, y, z, geometry.fields().value(field, index)]
    };
    geometry.positions().iter().enumerate().map(point).collect()
}

#[track_caller]
fn assert_reads(name: &str, bytes: &[u8]) {
    let asset = load(&memory(name, bytes));
    assert_eq!((points(&asset), asset.axes.up), (POINTS.to_vec(), Up::Z), "{name}");
}

/// Damaged copies must be refused, or keep the guarantees that [`try_load`] checks.
fn assert_survives(name: &str, bytes: &[u8]) {
    assert_reads(name, bytes);
    assert_reads("stdin", bytes);
    let refused = damaged(bytes).take(1500).filter(|it| try_load(&memory(name, it)).is_err());
    assert!((100..1500).contains(&refused.count()), "{name}");
}

fn text(row: impl Fn([f64; 4]) -> String) -> String {
    POINTS.map(|point| row(point) + "\n").concat()
}

fn npy(descr: &str, order: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}\n");
    let start = [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()];
    start.concat().into_iter().chain(data).collect()
}

fn by_row() -> Vec<u8> {
    POINTS.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn by_column() -> Vec<u8> {
    (0..4).flat_map(|column| POINTS.map(|point| point[column].to_le_bytes())).flatten().collect()
}

/// Writes LAS 1.2 with points of format 0, all of them ground.
fn las(compression: &[u8], write_points: impl FnOnce(&[u8], &mut Vec<u8>)) -> Vec<u8> {
    let mut file = vec![0; 227];
    let mut set = |at: usize, bytes: &[u8]| file[at..at + bytes.len()].copy_from_slice(bytes);
    let record = if compression.is_empty() { 0 } else { 54 + compression.len() as u32 };
    set(0, b"LASF");
    set(24, &[1, 2]);
    set(94, &227_u16.to_le_bytes());
    set(96, &(227 + record).to_le_bytes());
    set(100, &[u8::from(record > 0), 0, 0, 0, u8::from(record > 0) << 7, 20, 0, 3]);
    set(131, [0.125_f64, 0.125, 0.125, 5e5, 5e6, 0.0].map(f64::to_le_bytes).as_flattened());
    if record > 0 {
        file.extend(b"\0\0laszip encoded\0\0\xbc\x56");
        file.extend([&[compression.len() as u8, 0][..], &[0; 32], compression].concat());
    }
    let point = |[x, y, z, intensity]: [f64; 4]| {
        let position = [x - 5e5, y - 5e6, z].map(|it| ((it * 8.0) as i32).to_le_bytes());
        [position.as_flattened(), &[intensity as u8, 0, 9, 2, 0, 0, 0, 0]].concat()
    };
    write_points(&POINTS.map(point).concat(), &mut file);
    file
}

#[test]
fn tables_open_however_they_were_saved() {
    let plain = text(|[x, y, z, i]| format!("{x} {y} {z} {i}"));
    let commas = plain.replace(' ', ",");
    for table in [
        plain.clone(),
        format!("3\n{plain}"),
        format!("Survey of 3 May 2026 at 14 30\n\n{plain}"),
        format!("//X Y Z Intensity\n{}", plain.replace('.', ",")),
        format!(
            "\"X (m)\";\"Y (m)\";\"Z (m)\";Intensity\n{}",
            plain.replace(' ', ";").replace('.', ",")
        ),
        format!("# x, y, z, intensity\n{}", plain.replace(' ', ", ")),
        format!("A title\nx,y,z,intensity,\n{}", commas.replace('\n', ",\n")),
        format!(",0,1,2,3\n{}", text(|[x, y, z, i]| format!("0,{x},{y},{z},{i}"))),
        format!(
            "Intensity|Elevation|Northing|Easting\n{}",
            text(|[x, y, z, i]| format!("{i}|{z}|{y}|{x}"))
        ),
        text(|it| it.map(|value| format!("\"{value:.3}\"").replace('.', ",")).join(",")),
    ] {
        for bytes in as_saved(&table) {
            for name in ["a.csv", "a.txt"] {
                let read = try_load(&memory(name, &bytes)).map(|(asset, _)| points(&asset));
                assert_eq!(read, Ok(POINTS.to_vec()), "{}", String::from_utf8_lossy(&bytes));
            }
        }
    }
    assert_survives("a.xyz", plain.as_bytes());
}

#[test]
fn a_table_that_is_unclear_says_why() {
    for (table, message) in [
        ("1 2 3\n4 5 6\n7 8\n", "a.xyz:3: the line has 2 values, and the first has 3"),
        ("1 2 3\n4 5 6\n7 eight 9\n", "a.xyz:3: \"eight\" is not a number"),
        ("id,lat,lon,h\n1,2,3,4\n", "a.xyz: the header names no x, y and z: \"id, lat, lon, h\""),
        ("hello\n", "a.xyz: no line has three numbers or more"),
    ] {
        assert_eq!(error(&memory("a.xyz", table)), message);
    }
    let (_, warnings) = try_load(&memory("a.csv", "name,x,y,z\nP1,1,2,3\nP2,4,5,6\n")).unwrap();
    assert_eq!(warnings, ["a.csv: columns of text are left out: name"]);
}

#[test]
fn art_with_digits_in_it_stays_art() {
    for art in ["  /\\\n /  \\ 1 2 3\n/____\\\n", "0110100111\n1001011010\n", &"0 1 1 0 ".repeat(9)]
    {
        assert!(load(&memory("a.txt", art)).environment.panorama.is_some(), "{art}");
    }
}

#[test]
fn arrays_open_in_any_order_shape_and_byte_order() {
    let big = POINTS.as_flattened().iter().flat_map(|it| it.to_be_bytes());
    let records = "[('pos', '<f8', (3,)), ('Intensity', '<f8')]";
    for array in [
        npy("'<f8'", "True", "(3, 4)", by_column()),
        npy("'<f8'", "False", "(1, 3, 4)", by_row()),
        npy("'>f8'", "False", "(3L, 4L)", big),
        npy(records, "False", "(3,)", by_row()),
    ] {
        assert_survives("a.npy", &array);
    }
    let wide = load(&memory("a.npy", npy("'|u1'", "False", "(3, 20)", 0..60)));
    assert_eq!(geometries(&wide).next().unwrap().0.positions()[1].to_array(), [1.0, 21.0, 41.0]);
    assert!(error(&memory("a.npy", npy("'|O'", "False", "(3,)", []))).contains("Python objects"));
}

#[test]
#[cfg(feature = "zip")]
fn an_archive_of_arrays_joins_those_of_one_length() {
    let positions = POINTS.iter().flat_map(|it| &it[..3]).flat_map(|it| it.to_le_bytes());
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, array) in [
        ("extrinsic.npy", npy("'|u1'", "False", "(4, 4)", 0..16)),
        ("intensity.npy", npy("'|u1'", "False", "(3,)", [7, 200, 90])),
        ("points.npy", npy("'<f8'", "False", "(3, 3)", positions)),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&array).unwrap();
    }
    assert_survives("a.npz", archive.finish().unwrap().get_ref());
}

#[test]
fn las_has_its_scale_and_the_names_of_its_classes() {
    let file = las(&[], |points, file| file.extend(points));
    assert_survives("a.las", &file);
    let asset = load(&memory("a.las", &file));
    assert_eq!(geometries(&asset).next().unwrap().0.fields().all()[1].describe(2.0), "2 ground");
    assert!(error(&memory("a.las", &file[..file.len() - 1])).ends_with("it holds 2 of 3 points"));
}

#[test]
#[cfg(feature = "scans")]
fn laz_gives_what_las_does() {
    let layout = laz::LazVlrBuilder::default().with_point_format(0, 0).unwrap();
    let (layout, mut record) = (layout.with_fixed_chunk_size(2).build(), Vec::new());
    layout.write_to(&mut record).unwrap();
    let compress = |points: &[u8], file: &mut Vec<u8>| {
        let mut cursor = std::io::Cursor::new(file);
        cursor.set_position(cursor.get_ref().len() as u64);
        laz::compress_buffer(&mut cursor, points, layout).unwrap();
    };
    assert_survives("a.laz", &las(&record, compress));
}

#[test]
#[cfg(feature = "scans")]
fn pcd_opens_in_all_three_encodings() {
    let header = "# .PCD\nVERSION 0.7\nFIELDS x y z intensity\nSIZE 8 8 8 8\nTYPE F F F F\nWIDTH 3\nHEIGHT 1\nDATA ";
    let ascii = format!("{header}ascii\n{}", text(|[x, y, z, i]| format!("{x} {y} {z} {i}")));
    as_saved(&ascii).iter().for_each(|bytes| assert_reads("a.pcd", bytes));
    assert_survives("a.pcd", ascii.as_bytes());
    assert_survives("a.pcd", &[header.as_bytes(), b"binary\n", &by_row()].concat());
    let packed = lzf::compress(&by_column()).unwrap();
    let sizes = [packed.len() as u32, 96].map(u32::to_le_bytes);
    assert_survives(
        "a.pcd",
        &[header.as_bytes(), b"binary_compressed\n", sizes.as_flattened(), &packed].concat(),
    );

    let organized =
        "FIELDS x y z rgb\nWIDTH 1\nHEIGHT 2\nDATA ascii\nnan nan nan 0\n1 2 3 4.808e+06\n";
    let asset = load(&memory("a.pcd", organized));
    assert_eq!(asset.axes.up, Up::NegativeY);
    assert_eq!(geometries(&asset).next().unwrap().0.colors(), [[0x49, 0x5d, 0x40, 255]]);
}

#[test]
#[cfg(feature = "scans")]
fn e57_scans_are_moved_by_their_poses() {
    use e57::{Record, RecordDataType, RecordName, RecordValue};
    let mut file = std::io::Cursor::new(Vec::new());
    let mut writer = e57::E57Writer::new(&mut file, "a").unwrap();
    for [x, y, z, intensity] in POINTS {
        let field = Record { name: RecordName::Intensity, data_type: RecordDataType::F64 };
        let records =
            vec![Record::CARTESIAN_X_F64, Record::CARTESIAN_Y_F64, Record::CARTESIAN_Z_F64, field];
        let mut scan = writer.add_pointcloud("b", records).unwrap();
        // Half a turn about Z takes (1, 2, 0) to (-1, -2, 0).
        let rotation = e57::Quaternion { w: 0.0, x: 0.0, y: 0.0, z: 1.0 };
        let translation = e57::Translation { x: x + 1.0, y: y + 2.0, z };
        scan.set_transform(Some(e57::Transform { rotation, translation }));
        scan.add_point([1.0, 2.0, 0.0, intensity].map(RecordValue::Double).into()).unwrap();
        scan.finalize().unwrap();
    }
    writer.finalize().unwrap();
    drop(writer);
    assert_survives("a.e57", file.get_ref());
}

#[test]
fn a_sweep_has_four_floats_to_a_point_or_five_even_where_its_length_suits_both() {
    for width in [4, 5] {
        let row = |at: u16| [10.0 + f32::from(at) / 8.0, -3.0, -1.7, 0.25, f32::from(at % 32)];
        let bytes: Vec<u8> =
            (0..100).flat_map(|at| row(at).map(f32::to_le_bytes)[..width].concat()).collect();
        let read = points(&load(&memory("a.bin", &bytes)));
        assert_eq!((read.len(), read[8][0], read[8][3]), (100, 11.0, 0.25));
        assert!(
            damaged(&bytes).take(500).filter(|it| try_load(&memory("a.bin", it)).is_err()).count()
                > 100
        );
    }
    assert!(error(&memory("a.bin", [b'z'; 80])).contains("not a LiDAR sweep"));
}

#[test]
#[cfg(feature = "compression")]
fn any_format_opens_under_gzip_or_zstandard() {
    let gzip = |bytes: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let array = npy("'<f8'", "False", "(3, 4)", by_row());
    assert_survives("a.npy.gz", &gzip(&array));
    let level = ruzstd::encoding::CompressionLevel::Fastest;
    assert_survives("A.NPY.ZST", &ruzstd::encoding::compress_to_vec(&array[..], level));
    assert!(error(&memory("a.npy.gz", gzip(&gzip(&array)))).contains("compressed twice"));
    assert!(error(&memory("a.xyz.gz", gzip(&vec![0; 65 << 20]))).ends_with("limit of 64 MiB"));
}
