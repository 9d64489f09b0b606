//! Presses the example's keys without a window, and looks at what they do to the picture.

use lighting::Controls;
use maquette::{Engine, Picture};

#[test]
fn keys_tune_both_sides_of_the_occlusion() {
    let (mut engine, mut controls) = (Engine::new(), Controls::default());
    engine.set_size(240, 135);
    lighting::build(engine.scene()).unwrap();
    let mut press = |keys: &str| {
        for key in keys.split_whitespace() {
            [true, false].into_iter().for_each(|down| engine.input().send(&format!("key:{key}"), down));
            engine.tick();
            controls.update(&mut engine).unwrap();
        }
        assert_eq!(engine.scene().take_problems(), []);
        engine.screenshot().unwrap()
    };
    let brightness = |picture: &Picture| picture.rgba().iter().map(|&byte| u64::from(byte)).sum::<u64>();

    let start = press("");
    for (keys, back, is_brighter) in
        [("q", "a", false), ("w w", "s s", false), ("e", "d", true), ("r r", "f f", true)]
    {
        let changed = brightness(&press(keys));
        assert!(changed != brightness(&start) && (changed > brightness(&start)) == is_brighter, "{keys}");
        assert!(
            brightness(&press(back)).abs_diff(brightness(&start)) < changed.abs_diff(brightness(&start)) / 20
        );
    }
    let start = press("");
    for toggle in ["space", "h", "v", "t"] {
        assert_ne!(press(toggle), start, "{toggle}");
        assert_eq!(press(toggle), start, "{toggle}");
    }
    // Strengths stop at zero, where the picture is the one without occlusion.
    assert_eq!(press("a a a a a d d"), press("q space"));
    press("escape");
    assert!(engine.is_quitting());
}
