//! Imports LAS 1.0 to 1.4, the format of aerial LiDAR, with all its point formats and extra bytes.

use std::io::{self, Read};

use super::laz;
use crate::asset::Asset;
use crate::geometry::{Mesh, Up};
use crate::import::binary::{Cursor, Scalar};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::importer::Importer;
use crate::import::limits;
use crate::import::source::Source;
use crate::import::table::{CloudReader, Conversion, Slot, UpRule, read_records};

/// The header and the variable-length records lie within this many bytes.
const MAX_HEADER_BYTES: usize = 16 << 20;
/// For each point format: its least size, and the offsets of its time, colour and near infrared.
#[rustfmt::skip]
const POINT_FORMATS: [(usize, [Option<usize>; 3]); 11] = [
    (20, [None, None, None]), (28, [Some(20), None, None]), (26, [None, Some(20), None]),
    (34, [Some(20), Some(28), None]), (57, [Some(20), None, None]), (63, [Some(20), Some(28), None]),
    (30, [Some(22), None, None]), (36, [Some(22), Some(30), None]), (38, [Some(22), Some(30), Some(36)]),
    (59, [Some(22), None, None]), (67, [Some(22), Some(30), Some(36)]),
];
/// The standard classes, by their numbers.
#[rustfmt::skip]
const CLASSES: [&str; 19] = [
    "never classified", "unclassified", "ground", "low vegetation", "medium vegetation",
    "high vegetation", "building", "low noise", "", "water", "rail", "road", "", "wire guard",
    "wire conductor", "tower", "wire connector", "bridge deck", "high noise",
];
/// The types of extra bytes, by their numbers from 1.
#[rustfmt::skip]
const EXTRA_TYPES: [Scalar; 10] = [
    Scalar::U8, Scalar::I8, Scalar::U16, Scalar::I16, Scalar::U32, Scalar::I32, Scalar::U64,
    Scalar::I64, Scalar::F32, Scalar::F64,
];

pub(super) struct Header {
    /// Where the points start in the file.
    pub start: usize,
    pub count: usize,
    pub slots: Vec<Slot>,
    /// The record that says how the points are compressed, if they are.
    pub compression: Option<Vec<u8>>,
    /// Whether the box around the points suggests that x and y are degrees.
    is_geographic: bool,
}

pub fn recognises(start: &[u8], _length: u64) -> bool {
    start.starts_with(b"LASF")
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let (start, _) = source.peek(128)?;
    let length = Cursor::at(&start, 96).size(Scalar::U32).unwrap_or(0).clamp(128, MAX_HEADER_BYTES);
    let header =
        Header::parse(&source.peek(length)?.0).map_err(|cause| source.diagnostic(cause))?;
    let mut cloud =
        CloudReader::new(&Slot::columns(&header.slots), UpRule::Is(Up::Z), source, importer)?;
    if header.compression.is_some() {
        laz::read(&header, source, &mut cloud)?;
    } else {
        let mut reader = source.open()?.reader;
        io::copy(&mut reader.by_ref().take(header.start as u64), &mut io::sink())
            .map_err(|error| source.io_diagnostic(&error))?;
        read_records(reader, &header.slots, header.count, &mut cloud)
            .map_err(|it| source.diagnostic(it))?;
    }
    if header.is_geographic {
        importer
            .warn(source.diagnostic(
                "x and y seem to be degrees, so it looks far too narrow; reproject it",
            ));
    }
    cloud.finish_with(importer, name_classes)
}

fn name_classes(vertices: &mut Mesh) {
    if let Some(index) = vertices.fields.position("classification") {
        vertices.fields.all_mut()[index].explain(&CLASSES);
    }
}

impl Header {
    fn parse(bytes: &[u8]) -> Result<Self, Cause> {
        if !recognises(bytes, 0) {
            return Err("not a LAS file: it does not start with \"LASF\"".into());
        }
        let mut cursor = Cursor::at(bytes, 94);
        let (own_size, start) = (cursor.size(Scalar::U16)?, cursor.size(Scalar::U32)?);
        let (records, format) = (cursor.size(Scalar::U32)?, cursor.size(Scalar::U8)?);
        let (size, mut count) = (cursor.size(Scalar::U16)?, cursor.size(Scalar::U32)?);
        // Version 1.4 has a wider count, and may leave the old one at zero.
        if bytes[25] >= 4 && own_size >= 255 {
            count = count.max(Cursor::at(bytes, 247).size(Scalar::U64)?);
        }
        limits::check_model(0, count)?;
        let mut cursor = Cursor::at(bytes, 131);
        let (scales, offsets) =
            (cursor.numbers::<3>(Scalar::F64)?, cursor.numbers::<3>(Scalar::F64)?);
        let [east, west, north, south, top, bottom] = cursor.numbers(Scalar::F64)?;

        // The two high bits of the format mark compression.
        let (is_compressed, format) = (format >= 64, format % 64);
        let &(least, optional) = POINT_FORMATS
            .get(format)
            .ok_or_else(|| format!("point format {format} is not known"))?;
        if size < least {
            return Err(format!("a point of format {format} cannot fit in {size} bytes"));
        }
        let mut slots = standard_slots(format, optional, size);
        for axis in 0..3 {
            slots[axis].conversion =
                Conversion::Linear { scale: scales[axis], offset: offsets[axis] };
        }
        let (mut cursor, mut compression) = (Cursor::at(bytes, own_size), None);
        // Some writers count more records than they write.
        for (owner, id, data) in
            (0..records).map_while(|_| variable_length_record(&mut cursor).ok())
        {
            match id {
                22204 if is_compressed && owner.starts_with(b"laszip") => {
                    compression = Some(data.to_vec())
                }
                4 if owner.starts_with(b"LASF_Spec") => {
                    slots.extend(extra_slots(data, least, size))
                }
                _ => {}
            }
        }
        if is_compressed && compression.is_none() {
            return Err("it is compressed, but does not say how".into());
        }
        let is_geographic = scales[0] < 1e-5
            && east.abs() <= 180.0
            && north.abs() <= 90.0
            && top - bottom > 100.0 * (east - west).max(north - south);
        Ok(Self { start, count, slots, compression, is_geographic })
    }
}

fn variable_length_record<'a>(
    cursor: &mut Cursor<'a>,
) -> Result<(&'a [u8], usize, &'a [u8]), Cause> {
    let owner = &cursor.take(18)?[2..];
    let (id, length) = (cursor.size(Scalar::U16)?, cursor.size(Scalar::U16)?);
    Ok((owner, id, &cursor.take(32 + length)?[32..]))
}

fn standard_slots(
    format: usize,
    [time, color, infrared]: [Option<usize>; 3],
    size: usize,
) -> Vec<Slot> {
    let slot = |name, scalar, offset| Slot::new(name, scalar, offset, size);
    let bits = |name, offset, first, count| Slot {
        conversion: Conversion::Bits { first, count },
        ..slot(name, Scalar::U8, offset)
    };
    let mut slots =
        vec![slot("x", Scalar::I32, 0), slot("y", Scalar::I32, 4), slot("z", Scalar::I32, 8)];
    slots.push(slot("intensity", Scalar::U16, 12));
    if format < 6 {
        slots.extend([
            bits("classification", 15, 0, 5),
            bits("return_number", 14, 0, 3),
            bits("number_of_returns", 14, 3, 3),
        ]);
        slots
            .extend([slot("scan_angle", Scalar::I8, 16), slot("point_source_id", Scalar::U16, 18)]);
    } else {
        let conversion = Conversion::Linear { scale: 0.006, offset: 0.0 };
        slots.extend([
            slot("classification", Scalar::U8, 16),
            bits("return_number", 14, 0, 4),
            bits("number_of_returns", 14, 4, 4),
        ]);
        slots.extend([
            Slot { conversion, ..slot("scan_angle", Scalar::I16, 18) },
            slot("point_source_id", Scalar::U16, 20),
        ]);
    }
    slots.push(slot("user_data", Scalar::U8, 17));
    slots.extend(time.map(|offset| slot("gps_time", Scalar::F64, offset)));
    slots.extend(infrared.map(|offset| slot("nir", Scalar::U16, offset)));
    if let Some(first) = color {
        slots.extend(
            ["red", "green", "blue"]
                .into_iter()
                .zip([0, 2, 4])
                .map(|(name, at)| slot(name, Scalar::U16, first + at)),
        );
    }
    slots
}

/// Reads the descriptions of the extra bytes, which start at `offset` in a point of `size` bytes.
fn extra_slots(descriptions: &[u8], mut offset: usize, size: usize) -> Vec<Slot> {
    let mut slots = Vec::new();
    for description in descriptions.as_chunks::<192>().0 {
        let (kind, options) = (usize::from(description[2]), description[3]);
        let Some(kind) = kind.checked_sub(1) else {
            // Bytes of no type have their count in place of the options.
            offset += usize::from(options);
            continue;
        };
        let name = String::from_utf8_lossy(
            description[4..36].split(|&byte| byte == 0).next().unwrap_or_default(),
        );
        let (scalar, count) = (EXTRA_TYPES[kind % 10], (kind / 10 + 1).min(3));
        for nth in 0..count {
            let given = |flag: u8, at: usize| {
                Cursor::at(description, at + 8 * nth)
                    .number(Scalar::F64)
                    .ok()
                    .filter(|_| options & flag != 0)
            };
            let conversion = Conversion::Linear {
                scale: given(8, 112).unwrap_or(1.0),
                offset: given(16, 136).unwrap_or(0.0),
            };
            let name = if count == 1 { name.to_string() } else { format!("{name}_{nth}") };
            if offset + scalar.bytes() <= size {
                slots.push(Slot { conversion, ..Slot::new(&name, scalar, offset, size) });
            }
            offset += scalar.bytes();
        }
    }
    slots
}
