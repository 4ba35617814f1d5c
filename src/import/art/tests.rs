use super::*;
use crate::color::Rgb;
use crate::import::mutation::mutated;
use crate::import::source::decode;
use crate::import::testing::quirk;

fn colors(text: &str) -> (Option<u32>, Option<u32>) {
    let cell = parse(text).unwrap().row(0)[0];
    let hex = |Rgb([red, green, blue])| u32::from_be_bytes([0, red, green, blue]);
    (cell.foreground.map(hex), cell.background.map(hex))
}

fn open(bytes: &[u8], importer: &mut Importer) -> Result<Asset, Diagnostic> {
    importer.load(&Source::memory("strip.txt", bytes))
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    for saved in [
        "a       b\n\n c",
        "\u{feff}a       b\r\n\r\n c\r\n",
        "a       b\r\r c\r",
        "a       b\r\r\n\r\r\n c\r\r\n",
        "a       b\n\r\n\r c\n\r",
        "a\0\0\0\0\0\0\0b\0\n\0\0\n\0c\0\0\0",
        "a \x1b[6bb\n\n c",
        "a\tb  \t\n   \n c \n\n  \n",
        "a\x1b[7Cb\x1b[31m  \x1b[m\n\n\x1b[Cc\x1aSAUCE\0",
        "\x1b[2J\x1b]0;title\x07a\x1b[?25l       b\x1b]unfinished\n\x1b[\n c\x07",
    ] {
        let asset = open(saved.as_bytes(), &mut Importer::default()).unwrap();
        assert_eq!(
            *asset.environment.panorama.unwrap().art,
            Art::plain("a       b\n\n c"),
            "{saved:?}"
        );
    }
}

#[test]
fn escapes_colour_the_cells() {
    assert_eq!(colors("\x1b[31;44mx"), (Some(0xcd0000), Some(0x0000ee)));
    assert_eq!(colors("\x1b[31m\x1b[1mx"), (Some(0xff0000), None));
    assert_eq!(colors("\x1b[1;31;22mx"), (Some(0xcd0000), None));
    assert_eq!(colors("\x1b[92;103mx"), (Some(0x00ff00), Some(0xffff00)));
    assert_eq!(colors("\x1b[38;5;208;48;2;1;2;3mx"), (Some(0xff8700), Some(0x010203)));
    assert_eq!(colors("\x1b[38:2::1:2:3;48:5:232mx"), (Some(0x010203), Some(0x080808)));
    assert_eq!(colors("\x1b[1;1;2;3t\x1b[0;4;5;6tx"), (Some(0x010203), Some(0x040506)));
    assert_eq!(colors("\x1b[1t\x1b[8;24;80tx"), (None, None));
    assert_eq!(colors("\x1b[44m\0"), (None, Some(0x0000ee)));
    assert_eq!(colors("\x1b[32;7m "), (Some(0x000000), Some(0x00cd00)));
    assert_eq!(colors("\x1b[31;42m\x1b[mx"), (None, None));
    assert_eq!(colors("\x1b[58;5;31mx"), (None, None));
    assert_eq!(parse("\x1b[31ma\nb").unwrap().row(1)[0].foreground, Some(Rgb::hex(0xcd0000)));
}

#[test]
fn wide_characters_take_two_cells_and_marks_none() {
    let art = parse("山e\u{301}\t!").unwrap();
    let symbols: Vec<_> = art.row(0).iter().map(|cell| cell.symbol.as_str()).collect();
    assert_eq!(symbols, ["山", "", "e\u{301}", " ", " ", " ", " ", " ", "!"]);
}

#[test]
fn what_is_no_picture_is_refused() {
    assert_eq!(parse(" \n\t\x1b[31m \n"), Err(ArtError::Blank));
    for binary in ["PK\x03\x04\0\0", "a\0b\0\n\0", "\0a\0b\0\n"] {
        assert_eq!(parse(binary), Err(ArtError::Binary), "{binary:?}");
    }
    assert_eq!(parse(&"x\x1b[65535b\x1b[H".repeat(100_000)), Err(ArtError::TooLarge));
    assert_eq!(parse(&"\x1b[60000Cx".repeat(100_000)), Err(ArtError::TooLarge));
    assert_eq!(parse(&("x".repeat(3000) + &"\n".repeat(3000) + "x")), Err(ArtError::TooLarge));
}

#[test]
fn another_encoding_is_pointed_out() {
    let mut importer = Importer::default();
    let diagnostic = open(b"ok\ncaf\x82", &mut importer).unwrap_err().to_string();
    assert_eq!(diagnostic, "strip.txt:2: not UTF-8; for art from DOS, add --encoding cp437");
    importer.options.encoding = Some(Encoding::Cp437);
    let asset = open(b"ok\ncaf\x82\x03", &mut importer).unwrap();
    assert_eq!(*asset.environment.panorama.unwrap().art, Art::plain("ok\ncaf\u{e9}\u{2665}"));
}

/// Appends a SAUCE record that gives a width of 3 and iCE colours.
fn with_sauce(art: &[u8]) -> Vec<u8> {
    let mut record = [0; 128];
    record[..7].copy_from_slice(b"SAUCE00");
    (record[94], record[95], record[96], record[105]) = (1, 1, 3, 1);
    [art, b"\x1a", &record].concat()
}

#[test]
fn a_sauce_record_gives_the_code_page_the_width_and_ice_colours() {
    let art = |bytes| {
        open(&with_sauce(bytes), &mut Importer::default())
            .unwrap()
            .environment
            .panorama
            .unwrap()
            .art
    };
    assert_eq!(*art(b"\xdb\xb0\xdfabc\r\nd"), Art::plain("█░▀\nabc\nd"));
    assert_eq!(*art(b"\x1b[mabc\r\nd"), Art::plain("abc\n\nd"));
    let cell = art(b"\x1b[5;33;44mx").row(0)[0];
    assert_eq!(
        [cell.foreground, cell.background],
        [0xaa5500, 0x5555ff].map(|it| Some(Rgb::hex(it)))
    );
}

#[test]
fn quirky_art_equals_its_twin() {
    let art = |name: &str| read(&quirk(name), &mut Importer::default()).unwrap();
    for name in ["rgb_t_codes", "nul_cells"] {
        assert_eq!(art(&format!("{name}.ans")), art(&format!("{name}.clean.ans")), "{name}");
    }
    assert_eq!(art("amiga_font.ans"), Art::plain("/¯¯¯\\ · ¬"));
}

#[test]
fn an_amiga_font_keeps_every_byte_in_its_column() {
    let mut bytes = with_sauce(b"\xad\x85\xe9\x9b0m\xd8");
    let font = bytes.len() - 22;
    bytes[font..][..12].copy_from_slice(b"Amiga mOsOul");
    let art = read(&Source::memory("a.asc", &bytes[..]), &mut Importer::default());
    assert_eq!(art, Ok(Art::plain("- é\nØ")));
}

#[test]
fn the_cursor_moves_and_overwrites() {
    for (text, shown) in [
        ("ab\n\x1b[A\x1b[2Cc\x1b[B\x1b[2Dd", "abc\n d"),
        ("old\x1b[2J\x1b[2;3Hx\x1b[Hy", "y\n  x"),
        ("a\x1b[s\n\x1b[ub山\x1b[Dc", "ab c"),
        ("\x1b[9b-\x1b[b山\x1b[2b!", "--山山山!"),
        ("abcd\x1b[3D \x1b[K", "a"),
    ] {
        assert_eq!(parse(text), Ok(Art::plain(shown)), "{text:?}");
    }
    assert_eq!(parse(&"\x1b[1999;1999Hx\x1b[2J".repeat(5000)), Err(ArtError::TooLarge));
}

#[test]
fn damaged_dos_art_has_no_control_code() {
    let sample = with_sauce(b"\x1b[1;5;44m\xdb\x01\x1b[s\r\n\x1b[2;2Hab\x1b[u\x1b[Kcdef");
    let mut random = fastrand::Rng::with_seed(1);
    let assets =
        (0..3000).flat_map(|_| open(&mutated(&sample, &mut random), &mut Importer::default()));
    let checked = assets.map(|asset| asset.environment.panorama.unwrap().art).inspect(|art| {
        let mut cells = (0..art.height()).flat_map(|y| art.row(y));
        assert!(!cells.any(|cell| cell.symbol.as_str().contains(char::is_control)));
    });
    assert!(checked.count() > 1500);
}

#[test]
fn a_strip_alone_is_looked_at_from_its_middle() {
    let asset = open(b"1\n2\n3\n4\n5", &mut Importer::default()).unwrap();
    assert_eq!((asset.kind, asset.start.mode), (AssetKind::Panorama, Mode::Look));
    assert_eq!(asset.environment.panorama.unwrap().horizon, 2.0);
}

#[test]
fn damaged_art_has_no_control_code_and_no_half_character() {
    let sample = "\x1b[1;31m山\te\u{301}\x1b[38;2;1;2;3m/\\\r\n\x1b[3C川\x1b[1A\x1b[4D川\x1b[7m \x1b]0;x\x07|\n";
    let mut random = fastrand::Rng::with_seed(1);
    let mut pictures = 0;
    for _ in 0..3000 {
        let Ok(art) = parse(&decode(&mutated(sample.as_bytes(), &mut random))) else { continue };
        pictures += 1;
        for row in (0..art.height()).map(|y| art.row(y)) {
            assert!(!row.iter().any(|cell| cell.symbol.as_str().contains(char::is_control)));
            let widths = || row.iter().map(|cell| cell.symbol.width());
            let mut neighbours = [1].into_iter().chain(widths()).zip(widths().chain([1]));
            assert!(neighbours.all(|(left, right)| (left == 2) == (right == 0)), "{row:?}");
        }
    }
    assert!(pictures > 2000);
}
