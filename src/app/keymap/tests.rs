use super::binding::Binding;
use super::*;
use crate::app::tools::Activity;
use crate::asset::Mode;

#[test]
fn no_key_has_two_meanings_at_once() {
    let moving = [Mode::Orbit, Mode::Walk, Mode::Fly, Mode::Look].map(Activity::Moving);
    let others = [
        Activity::Browsing,
        Activity::Filtering,
        Activity::Holding,
        Activity::Aiming,
        Activity::Listing,
    ];
    let cases = moving.into_iter().chain(others).flat_map(|it| [(it, false), (it, true)]);
    for (activity, is_model) in cases {
        let context = KeyContext {
            has_cameras: true,
            has_fields: is_model,
            has_faces: true,
            cuts_layers: is_model,
            can_step: true,
            is_stepping: is_model,
            has_reference: true,
            has_spots: true,
            activity,
            is_model,
            has_parts: true,
            is_guest: false,
            has_section: true,
            shows_flaws: true,
            has_targets: !matches!(activity, Activity::Browsing | Activity::Filtering),
            has_selection: true,
            has_art_strip: !is_model,
            has_strips: !is_model,
            can_go_back: true,
        };
        let mut seen = Vec::new();
        for &(key, _) in bindings(context).flat_map(|binding| binding.actions) {
            assert!(!seen.contains(&key), "{key:?} in {activity:?}");
            seen.push(key);
        }
    }
}

#[test]
fn the_manual_lists_exactly_these_keys() {
    let mut table = "| where | keys | |\n|---|---|---|\n".to_owned();
    for (place, mut bindings) in by_context() {
        bindings.dedup_by_key(|binding| (binding.keys, binding.purpose));
        for (index, Binding { keys, purpose, .. }) in bindings.into_iter().enumerate() {
            let place = if index == 0 { place } else { "" };
            table += &format!("| {place} | `{}` | {purpose} |\n", keys.replace("  ", "` or `"));
        }
    }
    let manual = include_str!("../../../docs/keys.md").replace('\r', "");
    assert!(manual.ends_with(&table), "docs/keys.md should end in:\n{table}");
}
