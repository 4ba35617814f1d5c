use glam::{Vec3, vec3};

use crate::import::source::Source;
use crate::import::testing::{error, load, memory};

const POINTS: &str = r#"points = [
  { name = "hand", position = [0, 1, -5], size = 0.4, color = "red" },
  { name = "foot", position = [3, 5, -5], size = 0.4, color = "blue", pinned = false },
  { name = "head", position = [0, 1, -5] },
]"#;

fn rig(keys: &str) -> Source {
    memory("a.toml", format!("version = 1\n[[rig]]\n{keys}"))
}

#[test]
fn a_link_is_as_long_as_it_starts_and_is_drawn_between_its_points() {
    let asset = load(&rig(&format!("{POINTS}\nlinks = [{{ between = ['hand', 'foot'] }}]")));
    let link = &asset.rigs[0].links[0];
    assert_eq!(link.length, 5.0);
    let transform = asset.nodes[link.node.0].transform;
    for (y, end) in [(-0.5, vec3(0.0, 1.0, -5.0)), (0.5, vec3(3.0, 5.0, -5.0))] {
        assert!(transform.transform_point3(Vec3::Y * y).abs_diff_eq(end, 1e-5));
    }
}

#[test]
fn a_rope_starts_with_its_slack_hanging() {
    let asset = load(&rig("points = [{ name = 'a' }, { name = 'b', position = [6, 0, 0] }]
        links = [{ between = ['a', 'b'], length = 10, segments = 2 }]"));
    assert_eq!(asset.rigs[0].points[2].position, vec3(3.0, -4.0, 0.0));
    assert!(asset.rigs[0].links.iter().map(|link| link.length).eq([5.0, 5.0]));
}

#[test]
fn errors_name_the_cause_and_the_line() {
    let faults = [
        ("links = [{ between = ['hand', 'fot'] }]", "unknown point `fot`; did you mean `foot`?"),
        ("links = [{ between = ['hand'] }]", "the names of two points"),
        ("links = [{ between = ['hand', 'hand'] }]", "named twice"),
        ("links = [{ between = ['hand', 'head'] }]", "needs a `length`"),
        ("links = [{ between = ['hand', 'foot'], segments = 1e9 }]", "from 1 to 2000"),
        ("links = [{ between = ['hand', 'foot'], segments = 2000 }]", "limit of 2000 points"),
        ("joints = [{ between = ['hand', 'foot', 'head'], angle = [0, 9] }]", "no single link"),
        ("terrain = [[0, 0], [0, 1]]", "to the right of"),
        ("terrain = [[0, 0]]", "two or more corners"),
        ("gravty = 1", "did you mean `gravity`?"),
    ];
    for (line, cause) in faults {
        let message = error(&rig(&format!("{POINTS}\n{line}")));
        assert!(message.contains("a.toml:8:") && message.contains(cause), "{message}");
    }
    assert!(error(&rig("points = [{ name = 'a' }, { name = 'a' }]")).contains("another point"));
    assert!(error(&rig("points = [{ name = 'a', reaches = 'a' }]")).contains("for itself"));
}
