//! Other people's models against what independent readers make of them, within the corpus's own tolerances.

use std::{fs, path::Path};

use glam::DVec3;
use maquette_animation::{Measurements, measure};
use maquette_cook::cook_lone_file;
use maquette_format::Result;
use serde_json::Value;

fn vector(value: &Value) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| value[axis].as_f64().unwrap()))
}

/// A field that the entry lacks has no agreed answer.
fn shape_misses(found: &Measurements, expected: &Value, diagonal_at_rest: f64) -> Vec<String> {
    let mut misses = Vec::new();
    if let Some(triangles) = expected["triangles"].as_u64().filter(|count| *count != found.triangles) {
        misses.push(format!("{} triangles, not {triangles}", found.triangles));
    }
    let is_near = |area: &f64| (found.area - area).abs() <= 0.01 * area;
    if let Some(area) = expected["area"].as_f64().filter(|area| !is_near(area)) {
        misses.push(format!("area {}, not {area}", found.area));
    }
    let tolerance = 0.005 * diagonal(expected).unwrap_or(diagonal_at_rest);
    for (what, found, expected) in [
        ("min", found.bounds.min.as_dvec3(), &expected["bounds"]["min"]),
        ("max", found.bounds.max.as_dvec3(), &expected["bounds"]["max"]),
        ("centroid", found.centroid.unwrap_or(DVec3::NAN), &expected["centroid"]),
    ] {
        if !expected.is_null() && !found.abs_diff_eq(vector(expected), tolerance) {
            misses.push(format!("{what} {found}, not {expected}"));
        }
    }
    misses
}

fn diagonal(expected: &Value) -> Option<f64> {
    expected.get("bounds").map(|bounds| vector(&bounds["max"]).distance(vector(&bounds["min"])))
}

fn misses(folder: &Path, expected: &Value) -> Result<Vec<String>> {
    let (name, cooked) = cook_lone_file(&folder.join(expected["file"].as_str().unwrap()))?;
    let measured = |pose| measure(|asset| cooked.bytes(asset), &name, pose);
    let (at_rest, size) = (measured(None)?, diagonal(expected).unwrap_or(0.0));
    let mut misses = shape_misses(&at_rest, expected, size);

    if let Some(clips) = expected["clips"].as_array() {
        if clips.len() != at_rest.clips.len() {
            misses.push(format!("{} clips, not {}", at_rest.clips.len(), clips.len()));
        }
        for (found, clip) in at_rest.clips.iter().zip(clips) {
            let is_near = |found: f32, key| {
                clip[key].as_f64().is_none_or(|time| (f64::from(found) - time).abs() <= 0.002)
            };
            let is_timed = is_near(found.duration, "duration") && is_near(found.start, "start");
            if found.name.as_deref() != clip["name"].as_str() || !is_timed {
                misses.push(format!("{found:?}, not {clip}"));
            }
        }
    }
    for pose in expected["poses"].as_array().into_iter().flatten() {
        let (clip, time) = (pose["clip"].as_u64().unwrap() as usize, pose["time"].as_f64().unwrap() as f32);
        let posed = shape_misses(&measured(Some((clip, time)))?, pose, size);
        misses.extend(posed.iter().map(|miss| format!("clip {clip} at {time} s: {miss}")));
    }
    Ok(misses)
}

fn check(format: &str) {
    let Some(folder) = maquette_testing::corpus().map(|corpus| corpus.join("models")) else { return };
    let entries: Vec<Value> =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let (mut files, mut report) = (0, Vec::new());
    for entry in entries.iter().filter(|entry| entry["file"].as_str().unwrap().starts_with(format)) {
        let found = misses(&folder, entry).unwrap_or_else(|problem| vec![problem.to_string()]);
        report.extend(found.iter().map(|miss| format!("{}: {miss}", entry["file"])));
        files += 1;
    }
    assert!(files > 0, "the corpus lists nothing under {format}");
    assert!(report.is_empty(), "{} misses in {files} files:\n{}", report.len(), report.join("\n"));
}

#[test]
fn gltf_files_measure_as_other_readers_say() {
    check("gltf/");
}

#[test]
fn fbx_files_measure_as_other_readers_say() {
    check("fbx/");
}

#[test]
fn collada_files_measure_as_other_readers_say() {
    check("dae/");
}

#[test]
fn obj_files_measure_as_other_readers_say() {
    check("obj/");
}
