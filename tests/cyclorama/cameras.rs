//! The cameras of a reconstruction.

use serde_json::json;

use crate::support::{Folder, figure, screen};

/// Looks through the first camera, and returns the screen.
fn through_first(folder: &Folder, name: &str) -> String {
    screen(folder.explore(name, 100, 40).tap("\t"))
}

/// In every file the first camera stands at (-4, 1, 2), upright, and looks along +X at the points.
#[track_caller]
fn assert_placed(text: &str) {
    let place = ["camera x", "y", "z", "pitch", "roll"].map(|label| figure(text, label));
    assert_eq!((place, figure(text, "yaw")), ([-4.0, 1.0, 2.0, 0.0, 0.0], 90.0), "{text}");
    assert!(text.contains("camera 1 of") && text.contains("2.jpg"), "{text}");
}

#[test]
fn a_colmap_model_opens_from_its_project_its_folder_or_a_file_as_text_or_binary() {
    let half = 0.5_f64.sqrt();
    let (pose, lens, point) =
        ([half, 0.0, -half, 0.0, 2.0, -1.0, 4.0], [500.0, 320.0, 240.0], [3.0, 1.0, 2.0]);
    let folder = Folder::with(&[]);
    std::fs::create_dir_all(folder.path("text/sparse/0")).unwrap();
    folder
        .write("text/sparse/0/cameras.txt", "# id, model\n1 SIMPLE_PINHOLE 640 480 500 320 240\n");
    folder.write(
        "text/sparse/0/images.txt",
        format!(
            "1 1 0 0 0 0 0 0 1 10.jpg\n\n2 {} 1 2.jpg\n5 5 -1\n",
            pose.map(|it| it.to_string()).join(" ")
        ),
    );
    folder.write(
        "text/sparse/0/points3D.txt",
        "7 3 1 2 255 0 0 0.5 1 0 2 0\n8 3 2 2 0 255 0 1.5 1 1\n",
    );

    let floats = |values: &[f64]| values.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    let [none, one, wide] = [0, 1, 640].map(|it: u64| it.to_le_bytes().to_vec());
    folder.write("cameras.bin", [&one[..], &one, &wide, &wide, &floats(&lens)].concat());
    folder.write(
        "images.bin",
        [&one[..], &one[..4], &floats(&pose), &one[..4], b"2.jpg\0", &none].concat(),
    );
    folder.write(
        "points3D.bin",
        [&one[..], &one, &floats(&point), &[9; 3], &floats(&[0.5]), &none].concat(),
    );
    for name in ["text", "text/sparse/0", "text/sparse/0/images.txt", "", "points3D.bin"] {
        assert_placed(&through_first(&folder, name));
    }
    let report = String::from_utf8(folder.bytes("info text")).unwrap();
    assert!(
        report.contains("cameras             2") && report.contains("views: 1 to 2"),
        "{report}"
    );

    let mut random = fastrand::Rng::with_seed(3);
    let whole = std::fs::read(folder.path("images.bin")).unwrap();
    for length in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[length] = random.u8(..);
        folder.write("images.bin", damaged);
        drop(cyclorama::Scene::open(folder.path("")));
        folder.write("images.bin", &whole[..length]);
        assert!(cyclorama::Scene::open(folder.path("")).is_err());
    }
}

#[test]
fn both_kinds_of_json_give_cameras() {
    let matrix = [[0, 0, -1, -4], [-1, 0, 0, 1], [0, 1, 0, 2], [0, 0, 0, 1]];
    let nerf = json!({"camera_angle_x": 0.7, "frames": [{"file_path": "./images/2.jpg", "transform_matrix": matrix}]});
    let trained = json!([{
        "img_name": "2.jpg", "width": 640, "height": 480, "fx": 500, "fy": 500,
        "position": [-4, 1, 2], "rotation": [[0, 0, 1], [0, 1, 0], [-1, 0, 0]],
    }]);
    let folder = Folder::with(&[
        ("transforms.json", &nerf.to_string()),
        ("cameras.json", &trained.to_string()),
    ]);
    assert_placed(&through_first(&folder, "transforms.json"));
    assert_placed(&through_first(&folder, "cameras.json"));
}
