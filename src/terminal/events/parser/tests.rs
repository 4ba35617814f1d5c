use ratatui::layout::Size;

use super::*;
use crate::color::Rgb;
use crate::input::{Button, Gesture, Key};

const QUIT: Parsed = typed(Key::Char('q'));
const INTERRUPT: Parsed = typed(Key::Control('c'));
const ESCAPE: Parsed = typed(Key::Escape);

/// Replies as terminals send them, each with its value if it has one.
const REPLIES: &[(&str, Option<Reply>)] = &[
    ("\x1b[12;34R", Some(Reply::Cursor { column: 34 })),
    ("\x1b[?64;1;2;4;6;9;15;16;17;18;21;22;28c", Some(Reply::Attributes { has_sixel: true })),
    ("\x1b[?2026;2$y", Some(Reply::SynchronizedOutput)),
    ("\x1b[?2026;0$y", None),
    ("\x1b[?1u", Some(Reply::KittyKeyboard { reports_releases: false })),
    ("\x1b[?15u", Some(Reply::KittyKeyboard { reports_releases: true })),
    ("\x1bP1$r0;48:2::1:2:3m\x1b\\", Some(Reply::TrueColor)),
    ("\x1bP1$r48;2;1;2;3m\x1b\\", Some(Reply::TrueColor)),
    ("\x1bP0$r\x1b\\", None),
    ("\x1b]11;rgb:ffff/8080/0000\x07", Some(Reply::Background(Rgb([255, 128, 0])))),
    ("\x1b]11;rgb:f/80/000\x1b\\", Some(Reply::Background(Rgb([255, 128, 0])))),
    ("\x1b]11;rgba:1111/2222/3333/cccc\x1b\\", Some(Reply::Background(Rgb([17, 34, 51])))),
    // rxvt-unicode leaves the backslash out.
    ("\x1b]11;rgb:ffff/ffff/ffff\x1b", Some(Reply::Background(Rgb([255; 3])))),
    ("\x1b]11;rgb:ffff//ffff\x07", None),
    // These answer kitty's graphics query, XTSMGRAPHICS, the sizes in pixels, DA2 and XTVERSION.
    ("\x1b_Gi=31;OK\x1b\\", Some(Reply::KittyGraphics)),
    ("\x1b_Gi=31;EINVAL:unknown request q\x1b\\", None),
    ("\x1b[?2;0;1000;1000S", Some(Reply::SixelSize(Size::new(1000, 1000)))),
    ("\x1b[6;20;10t", Some(Reply::CellSize(Size::new(10, 20)))),
    ("\x1b[4;800;1200t", None),
    ("\x1b[>41;379;0c", None),
    ("\x1bP>|XTerm(379)\x1b\\", None),
];

const fn typed(key: Key) -> Parsed {
    Parsed::Input(Input::Key(key, Phase::Typed))
}

/// Delivers each piece `gap_ms` after the one before, as the reader does, and then waits.
fn parse_pieces<'a>(
    pieces: impl IntoIterator<Item = &'a [u8]>,
    gap_ms: u64,
    is_reply_due: bool,
) -> Vec<Parsed> {
    let (mut parser, mut parsed, mut now) = (Parser::default(), Vec::new(), Instant::now());
    for piece in pieces {
        if parser.deadline(is_reply_due).is_some_and(|deadline| deadline <= now) {
            parser.give_up(&mut parsed);
        }
        parser.feed(piece, now, &mut parsed);
        now += Duration::from_millis(gap_ms);
    }
    parser.give_up(&mut parsed);
    parsed
}

fn parse(bytes: impl AsRef<[u8]>) -> Vec<Parsed> {
    parse_pieces([bytes.as_ref()], 0, false)
}

#[test]
fn a_reply_split_anywhere_is_never_taken_for_keys_and_swallows_none() {
    for &(reply, value) in REPLIES {
        let expected: Vec<_> = value.map(Parsed::Reply).into_iter().chain([QUIT]).collect();
        let bytes = format!("{reply}q").into_bytes();
        for at in 0..bytes.len() {
            let pieces = [&bytes[..at], &bytes[at..]];
            assert_eq!(parse_pieces(pieces, 900, true), expected, "{reply:?} at {at}");
        }
        assert_eq!(parse_pieces(bytes.chunks(1), 20, false), expected, "{reply:?}");
        assert_eq!(parse(reply), expected[..expected.len() - 1], "{reply:?}");
    }
    let all: String = REPLIES.iter().map(|(reply, _)| *reply).collect();
    let values: Vec<_> = REPLIES.iter().filter_map(|(_, it)| it.map(Parsed::Reply)).collect();
    assert_eq!(parse(all), values);
}

#[test]
fn a_key_with_alt_that_starts_a_sequence_swallows_nothing() {
    for alt in ["\x1b]", "\x1bP", "\x1b_", "\x1b[", "\x1bO"] {
        assert_eq!(parse(format!("{alt}q")), [QUIT], "{alt:?}");
        assert_eq!(parse(format!("{alt}\x1b[C")), [typed(Key::Right)], "{alt:?}");
        assert_eq!(parse_pieces([alt.as_bytes(), b"1"], 30, false), [typed(Key::Char('1'))]);
    }
}

#[test]
fn an_escape_that_arrives_with_a_reply_or_a_key_is_still_an_escape() {
    let cursor = Parsed::Reply(Reply::Cursor { column: 7 });
    assert_eq!(parse("\x1b\x1b[5;7R\x1bq\x1b"), [ESCAPE, cursor, ESCAPE, QUIT, ESCAPE]);
}

#[test]
fn typing_cannot_keep_an_unfinished_string_open() {
    let pieces = std::iter::once(&b"\x1b]11;"[..]).chain([&b"q"[..]; 20]);
    assert_eq!(parse_pieces(pieces, 100, true), [QUIT]);
}

#[test]
fn an_overlong_sequence_is_skipped_whole() {
    let digits = "1".repeat(100 * tokenizer::MAX_LENGTH);
    assert_eq!(parse(format!("\x1b]52;{digits}\x07\x1b[{digits}Aq")), [QUIT]);
}

#[test]
fn after_any_bytes_ctrl_c_arrives_at_once_and_q_after_a_pause() {
    let mut random = fastrand::Rng::with_seed(13);
    for _ in 0..20_000 {
        let mut noise = Vec::new();
        for _ in 0..random.usize(..6) {
            let reply = random.choice(REPLIES).unwrap().0.as_bytes();
            match random.u8(..4) {
                0 => noise.extend(&reply[..random.usize(..=reply.len())]),
                1 => noise.extend(&reply[random.usize(..reply.len())..]),
                2 => noise.extend([0x1b, *random.choice(b"[]OP_X^\\").unwrap(), random.u8(..)]),
                _ => noise.push(random.u8(..)),
            }
        }
        let last = |key: &[u8], gap_ms, is_reply_due| match parse_pieces(
            [&noise, key],
            gap_ms,
            is_reply_due,
        )
        .pop()
        {
            Some(Parsed::Input(Input::Key(key, _))) => Some(key),
            _ => None,
        };
        for interrupt in [&b"\x03"[..], b"\x1b[99;5u"] {
            assert_eq!(last(interrupt, 0, true), Some(Key::Control('c')), "{noise:?}");
        }
        assert_eq!(last(b"q", 300, false), Some(Key::Char('q')), "{noise:?}");
        assert_eq!(last(b"q", 1000, true), Some(Key::Char('q')), "{noise:?}");
    }
}

#[test]
fn keys_are_read_in_each_encoding() {
    use Key::*;
    for (key, encodings) in [
        (Up, "\x1b[A \x1bOA \x1b[1;5A \x1b[a \x1bOa \x1b[57419u"),
        (Left, "\x1b[D \x1bOD \x1b[57417u"),
        (PageUp, "\x1b[5~ \x1b[5;2~ \x1b[57421u"),
        (PageDown, "\x1b[6~ \x1b[57422u"),
        (Tab, "\t \x1b[9u"),
        (BackTab, "\x1b[Z \x1b[9;2u"),
        (Enter, "\r \x1bOM \x1b[13u \x1b[57414u"),
        (Escape, "\x1b \x1b[27u"),
        (Char('q'), "q \x1b[113u \x1b[113;65u"),
        (Char('Q'), "Q \x1b[113:81;2u"),
        (Key::Home, "\x1b[H \x1bOH \x1b[1~ \x1b[7~"),
        (Key::End, "\x1b[F \x1bOF \x1b[4~ \x1b[8~"),
        (Key::Backspace, "\x7f \x1b[127u"),
        (Char('?'), "? \x1b[47:63;2u"),
        (Char('7'), "7 \x1b[57406;129u"),
        (Char('+'), "+ \x1b[61:43;2u \x1b[57413u"),
        (Char('山'), "山"),
        (Control('c'), "\x03 \x1b[99;5u \x1b[99;69u \x1b[27;5;99~"),
        (Control('C'), "\x1b[99:67;6u \x1b[99;6u"),
        (Control('z'), "\x1a"),
    ] {
        for bytes in encodings.split(' ') {
            assert_eq!(parse(bytes), [typed(key)], "{bytes:?}");
        }
    }
    // These are function keys, Home, Shift+Insert on rxvt, Shift alone, Backspace and bad UTF-8.
    let unbound =
        b"\x1bOP \x1bO2P \x1b[[A \x1b[15~ \x1b[E \x1b[2$ \x1b[57441;2u \x1f \xe5\xb1 \xff";
    for bytes in unbound.split(|&byte| byte == b' ') {
        assert_eq!(parse([bytes, b"q"].concat()), [QUIT], "{bytes:?}");
    }
}

#[test]
fn other_alphabets_go_by_the_place_of_the_key_and_latin_ones_by_its_label() {
    for (bytes, expected) in [
        ("\x1b[1089::99;5u", INTERRUPT),
        ("\x1b[1089;5u", INTERRUPT),
        ("\x1b[968::99;5u", INTERRUPT),
        ("\x1b[1081::113u", QUIT),
        ("й", QUIT),
        ("Й", QUIT),
        ("ы", typed(Key::Char('s'))),
        ("і", typed(Key::Char('s'))),
        ("ю", typed(Key::Char('.'))),
        ("\x1b[1073:1041:44;2u", typed(Key::Char('<'))),
        // AZERTY has its Q where the US layout has A.
        ("\x1b[113::97u", QUIT),
    ] {
        assert_eq!(parse(bytes), [expected], "{bytes:?}");
    }
}

#[test]
fn a_key_is_held_only_while_the_terminal_says_that_it_reports_releases() {
    let bytes = "\x1b[A\x1b[?1u\x1b[A\x1b[?15u\x1b[A\x1b[1;1:2A\x1b[1;1:3Aw\x1b[?0u\x1b[A";
    let phases = parse(bytes).into_iter().filter_map(|parsed| match parsed {
        Parsed::Input(Input::Key(_, phase)) => Some(phase),
        _ => None,
    });
    use Phase::*;
    assert!(phases.eq([Typed, Typed, Pressed, Repeated, Released, Typed, Typed]));
}

#[test]
fn the_mouse_and_the_focus_are_read() {
    for (bytes, gesture) in [
        ("\x1b[<0;5;9M", Gesture::Press(Button::Primary)),
        ("\x1b[<2;5;9M", Gesture::Press(Button::Secondary)),
        ("\x1b[<16;5;9M", Gesture::Press(Button::Secondary)),
        ("\x1b[<32;5;9M", Gesture::Move),
        ("\x1b[<35;5;9M", Gesture::Move),
        ("\x1b[<0;5;9m", Gesture::Release),
        ("\x1b[<64;5;9M", Gesture::WheelUp),
        ("\x1b[<69;5;9M", Gesture::WheelDown),
        ("\x1b[M %)", Gesture::Press(Button::Primary)),
        ("\x1b[M#%)", Gesture::Release),
    ] {
        let expected = Input::Pointer(gesture, (4, 8).into());
        assert_eq!(parse(bytes), [Parsed::Input(expected)], "{bytes:?}");
    }
    assert_eq!(parse("\x1b[<66;5;9M\x1b[M \0q\x1b[I\x1b[O"), [Parsed::Input(Input::FocusLost)]);
}
