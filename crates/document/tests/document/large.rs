//! Edits of a whole large level. Any that cost the square of its size would take minutes here.

use glam::Vec3;
use maquette_document::Document;

use crate::merging::try_merge;

fn exercise(start: &str, node: impl Fn(usize) -> String, end: &str) {
    let nodes: usize = std::env::var("N").unwrap_or("2000".into()).parse().unwrap();
    let text = [start, &(0..nodes).map(node).collect::<String>(), end].concat();
    let mut t = std::time::Instant::now();
    let mut out = String::new();
    let mut lap = |w: &str| {
        out += &format!("{w} {}  ", t.elapsed().as_millis());
        t = std::time::Instant::now();
    };
    let mut document = Document::parse(&text).unwrap();
    lap("open");
    assert_eq!(document.level().0.nodes.len(), nodes);
    lap("level");
    let all = Vec::from_iter(document.ids().map(String::from));
    for i in 0..1000 {
        document.set(&["nodes", &all[nodes / 2], "scale"], i).unwrap();
    }
    lap("1000 edits");
    while document.undo() {}
    let half = &all[..nodes / 2];
    let shift = |document: &mut Document, id: &String| {
        let mut transform = document.transform(id);
        transform.position += Vec3::X;
        document.set_transform(id, transform)
    };
    document.step("Move", |document| all.iter().try_for_each(|id| shift(document, id))).unwrap();
    lap("move");
    document.duplicate(half).unwrap();
    lap("duplicate half");
    document.reparent(half, all.last().map(|id| &**id)).unwrap();
    lap("reparent half");
    let theirs = document.text();
    document.paste(&document.copy(half), None).unwrap();
    lap("copy paste half");
    assert_eq!(document.node_count(), 2 * nodes);
    document.delete(&Vec::from_iter(document.ids().map(String::from))).unwrap();
    lap("delete 2n");
    assert_eq!(document.node_count(), 0);
    while document.undo() {}
    lap("undo all");
    assert!(document.text() == text);

    let (merged, conflicts) = try_merge([&text, &text.replace("cube", "sphere"), &theirs]);
    lap("merge");
    println!("{nodes}: {out}");
    let merged = String::from_utf8(merged).unwrap();
    assert_eq!(conflicts.unwrap(), []);
    assert_eq!(["sphere", "cube"].map(|mesh| merged.matches(mesh).count()), [nodes, nodes / 2]);
}

fn fields(at: usize, between: &str) -> String {
    let parent =
        if !at.is_multiple_of(10) { format!("parent = 'n{}'{between}", at - at % 10) } else { String::new() };
    format!("{parent}position = [{at}, 0.5, 0]{between}mesh = 'builtin:cube'")
}

#[test]
fn under_headings() {
    exercise("", |at| format!("\n# Node {at}.\n[nodes.n{at}]\n{}\n", fields(at, "\n")), "");
}

#[test]
fn on_one_line_each() {
    exercise("[nodes]\n", |at| format!("n{at} = {{ {} }}\n", fields(at, ", ")), "");
}

#[test]
fn in_one_inline_table() {
    exercise("nodes = {\n", |at| format!("  n{at} = {{ {} }},\n", fields(at, ", ")), "}\n");
}
