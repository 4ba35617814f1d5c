use crate::camera::Viewport;
use crate::import::limits;
use crate::import::testing::{damaged, memory, quirk, try_load};

/// Recomputes a PNG's checksums, which would otherwise catch all damage before the decoder sees it.
fn mend_checksums(mut png: Vec<u8>) -> Vec<u8> {
    let shift = |sum: u32, _| sum >> 1 ^ if sum & 1 == 1 { 0xedb8_8320 } else { 0 };
    let mut chunks = png.get_mut(8..).unwrap_or_default();
    while let Some((length, rest)) = chunks.split_first_chunk_mut()
        && let Some((chunk, rest)) =
            rest.split_at_mut_checked(4 + u32::from_be_bytes(*length) as usize)
        && let Some((checksum, rest)) = rest.split_first_chunk_mut()
    {
        let sum = chunk.iter().fold(!0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte), shift));
        (*checksum, chunks) = ((!sum).to_be_bytes(), rest);
    }
    png
}

#[test]
fn a_damaged_photo_opens_soundly_or_not_at_all() {
    const COPIES: usize = 2000;
    for name in ["gpano_cropped.jpg", "exif_180.jpg", "quad.png"] {
        let original = quirk(name).read(limits::IMAGE_BYTES).unwrap();
        let mend = if name.ends_with("png") { mend_checksums } else { std::convert::identity };
        assert_eq!(mend(original.clone()), original);
        let mut opened = 0;
        for bytes in damaged(&original).map(mend).take(COPIES) {
            let Ok((asset, _)) = try_load(&memory(name, bytes)) else { continue };
            let (photo, viewport) = (asset.environment.photo.unwrap(), Viewport::new(80, 24));
            let aims = photo.aims(photo.natural_fov(viewport), viewport);
            assert!(aims.size().is_finite() && aims.size().min_element() >= 0.0, "{photo:?}");
            opened += 1;
        }
        assert!(
            (50..COPIES - 50).contains(&opened),
            "{opened} of {name}: one side is hardly tried"
        );
    }
}
