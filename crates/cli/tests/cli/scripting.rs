//! Scripts through the command: their errors, limits and reloading, and `maquette test`.

use std::fs;

use maquette::{Engine, NodeDesc, Script};

use crate::game::{Game, LEVEL, Ran};

const COUNTER: &str =
    "return { n = 0, update = function(self) self.n += 1; if self.n == 3 then print('alive') end end }";

/// Runs `a.luau` on two nodes, beside a script that prints `alive` at the third tick.
fn run_beside_counter(game: &Game, source: &str) -> Ran {
    let level = "[nodes]\na.script = 'a.luau'\ntwin.script = 'a.luau'\nb.script = 'b.luau'";
    game.write(LEVEL, level).write("a.luau", source).write("b.luau", COUNTER);
    game.run(&["run", "--headless", "--ticks", "3", "--size", "8x8"])
}

fn write_test(game: &Game, name: &str, source: &str) {
    fs::create_dir_all(game.root().join("tests")).unwrap();
    fs::write(game.root().join("tests").join(name), source).unwrap();
}

#[test]
fn the_api_passes_its_tests_in_luau() {
    // A copy, so that nothing is cooked into the checkout.
    fn copy(from: &std::path::Path, to: &std::path::Path) {
        fs::create_dir_all(to).unwrap();
        for entry in
            fs::read_dir(from).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != ".maquette")
        {
            let (from, to) = (entry.path(), to.join(entry.file_name()));
            if from.is_dir() { copy(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
        }
    }
    let game = Game::new();
    copy(&maquette_testing::workspace().join("crates/cli/tests/luau"), game.root());
    let chunk = |name: &str, numbers: &[u32]| {
        [name.as_bytes(), &numbers.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>()].concat()
    };
    let one_block = [
        chunk("VOX ", &[150]),
        chunk("MAIN", &[0, 44]),
        chunk("SIZE", &[12, 0, 1, 1, 1]),
        chunk("XYZI", &[8, 0, 1, 1 << 24]),
    ];
    let ran =
        game.write("block.vox", one_block.concat()).write_model("fox", serde_json::json!({})).run(&["test"]);
    assert!(ran.code == 0 && ran.stderr.contains(" passed, 0 failed"), "{}", ran.stderr);
}

#[test]
fn an_error_gives_its_line_and_stack_once_and_stops_only_its_script() {
    let game = Game::new();
    game.write("lib/util.luau", "\nreturn function(t)\n  return t.missing.field\nend");
    let cases = [
        (
            "local f = require('lib/util')\nreturn { update = function(self)\n f(self)\nend }",
            "lib/util.luau:3: ",
            "at a.luau:3",
        ),
        (
            "return { start = function(self)\n task.wait()\n self.node.position = 1\nend }",
            "a.luau:3: ",
            "expected a vector",
        ),
        (
            "return { start = function() task.delay(0, function()\n error({})\nend) end }",
            "a.luau:2: ",
            "table",
        ),
        ("return { update = function()\n task.wait(1)\nend }", "a.luau:2: ", "cannot wait"),
        (
            "return { start = function(self)\n self.node.position.y += 1\nend }",
            "a.luau:2: ",
            "assign a new one",
        ),
        ("return { start = function(self)\n self.node.hp = 3\nend }", "a.luau:2: ", "`node.custom`"),
        (
            "return { start = function(self)\n self.node:tween('scale.y', 1, 1)\nend }",
            "a.luau:2: ",
            "whole value",
        ),
        ("return { start = function()\n scene:find('a')\nend }", "a.luau:2: ", "no colon"),
        ("return { start = function()\n scene.find('c').visible = true\nend }", "a.luau:2: ", "whole path"),
        ("\n\nerror('early')", "a.luau:3: ", "early"),
        ("return 5", "a.luau: ", "must return a table"),
        ("\nrequire('a')", "a.luau:2: ", "require one another"),
        ("\nlocal x = = 1", "a.luau:2: ", "Expected"),
        ("local function f() return f() + 1 end\nreturn { start = f }", "a.luau:1: ", "stack overflow"),
    ];
    for (source, place, words) in cases {
        let ran = run_beside_counter(&game, source);
        let told =
            ran.problems().iter().filter(|problem| problem.starts_with(&format!("error: {place}"))).count();
        assert!(told == 1 && ran.stderr.contains(words), "{source}\n{}", ran.stderr);
        assert_eq!((ran.code, &*ran.stdout), (1, "alive\n"), "{source}");
    }
}

#[test]
fn a_misspelt_callback_is_warned_of_once_and_a_level_that_is_not_there_fails_the_run() {
    let ran = run_beside_counter(&Game::new(), "return { Update = function() end }");
    assert!(matches!(&ran.problems()[..], [only] if only.contains("name it `update`")), "{}", ran.stderr);
    assert_eq!(ran.code, 0);
    for typed in ["main", "assets/main.level.toml"] {
        let source = format!("return {{ start = function() game.change_level('{typed}') end }}");
        let ran = run_beside_counter(&Game::new(), &source);
        assert!(ran.code == 1 && ran.stderr.contains("did you mean main.level.toml?"), "{}", ran.stderr);
    }
}

#[test]
fn runaway_scripts_are_stopped() {
    let cases = [
        ("while true do pcall(function() while true do end end) end", "too long"),
        ("self.all = {}; while true do table.insert(self.all, buffer.create(2 ^ 22)) end", "MiB of memory"),
        ("local s = signal.create(); s:connect(function() s:emit() end); s:emit()", "deep"),
        ("table.move({}, 1, 2 ^ 31 - 2, 1)", "too long"),
        ("table.sort(table.create(1e7, 1))", "too long"),
        ("while true do task.delay(9, print) end", "tasks are waiting"),
    ];
    for (body, words) in cases {
        let ran =
            run_beside_counter(&Game::new(), &format!("return {{ update = function(self)\n{body}\nend }}"));
        assert!(
            ran.problems()[0].starts_with("error: a.luau:2: ") && ran.stderr.contains(words),
            "{}",
            ran.stderr
        );
        assert_eq!((ran.code, &*ran.stdout), (1, "alive\n"), "{body}");
    }
}

#[test]
fn a_reload_keeps_state_follows_modules_and_mends_what_was_stopped() {
    let mut engine = Engine::new();
    maquette::use_scripts(&mut engine);
    let save = |engine: &mut Engine, name: &str, source: &str| {
        engine.scene().assets().add(name, Script::new(source)).unwrap()
    };
    let walker = |body: &str| {
        format!(
            "local shared = require('shared'); local W = {{ n = 0 }}
            function W:start() self.n += 100 end
            function W:update() self.n += shared.step; shared.total += 1; {body}
                self.node.position = vector.create(self.n, shared.total, 0) end
            return W"
        )
    };
    let _held = [
        save(&mut engine, "shared.luau", "return { step = 1, total = 0 }"),
        save(&mut engine, "w.luau", &walker("")),
    ];
    let node = engine.scene().spawn(NodeDesc::new().script("w.luau")).unwrap();
    let tick = |engine: &mut Engine| {
        engine.tick();
        (
            engine.scene().world_position(node).unwrap().truncate().to_array(),
            engine.scene().take_problems().len(),
        )
    };
    assert_eq!(tick(&mut engine), ([101.0, 1.0], 0));
    save(&mut engine, "shared.luau", "return { step = 10, total = 0 }");
    assert_eq!(
        tick(&mut engine),
        ([111.0, 2.0], 0),
        "the new default, and the total that the game had changed"
    );
    save(&mut engine, "w.luau", "error('at the top')");
    assert_eq!(tick(&mut engine), ([121.0, 3.0], 1), "the last good version runs on");
    save(&mut engine, "w.luau", &walker("error('in update');"));
    assert_eq!([tick(&mut engine), tick(&mut engine)], [([121.0, 3.0], 1), ([121.0, 3.0], 0)]);
    save(&mut engine, "w.luau", &walker(""));
    assert_eq!(tick(&mut engine), ([141.0, 5.0], 0));
}

#[test]
fn the_hash_sees_script_state_and_not_addresses() {
    let hash = |secret: u32, litter: u32| {
        let source = format!(
            "return {{ start = function(self)
                local junk = {{}}; for i = 1, {litter} do junk[i] = {{}} end
                self.by_table, self.by_node, self.order = {{}}, {{}}, ''
                for i = 1, 40 do self.by_table[{{ i }}] = i; self.by_node[scene.spawn()] = i end
                for _, i in self.by_node do self.order ..= i end
                self.deep = {{ {{ self, {secret} }} }}
            end }}"
        );
        let mut engine = Engine::new();
        maquette::use_scripts(&mut engine);
        let script = engine.scene().assets().add("a.luau", Script::new(source)).unwrap();
        engine.scene().spawn(NodeDesc::new().script(&script)).unwrap();
        engine.tick();
        assert_eq!(engine.scene().take_problems(), []);
        engine.state_hash()
    };
    assert!(hash(1, 0) == hash(1, 777) && hash(1, 0) != hash(2, 0));
}

#[test]
fn check_and_mv_know_what_a_script_names() {
    let game = Game::new();
    game.write("lib/util.luau", "return {}")
        .write_image("a.png", 1)
        .write("types.d.luau", "declare x: number");
    game.assert_problem(
        "a.luau",
        "-- require('gone')\nlocal u = require('§lib/utl')",
        &["error", "lib/util.luau"],
    );
    game.write("a.luau", "");
    game.assert_problem(
        LEVEL,
        "[nodes.a]\nscript = 'a.luau'\nprops.§start = 1",
        &["error", "cannot be a prop"],
    );
    game.assert_problem(LEVEL, "[nodes.a]\n§script = 'b.luau'", &["error", "no script"]);
    game.write(LEVEL, "nodes.a.script = 'a.luau'");
    game.write("a.luau", "require('./lib/util') require(\"lib/util.luau\") print('a.png') -- 'a.png'");
    for (from, to) in [("a.png", "ui/b.png"), ("lib/util.luau", "lib/tools.luau"), ("a.luau", "hero/a.luau")]
    {
        assert_eq!(game.run(&["mv", &format!("assets/{from}"), &format!("assets/{to}")]).code, 0);
    }
    let expected = "require('../lib/tools') require(\"lib/tools.luau\") print('ui/b.png') -- 'a.png'";
    assert_eq!(fs::read_to_string(game.path("hero/a.luau")).unwrap(), expected);
    game.assert_clean();
}

#[test]
fn a_failing_test_gives_its_line_and_the_others_still_run() {
    let game = Game::new();
    assert!(game.run(&["test"]).stderr.contains("no play tests"));
    game.write("bad.luau", "return { update = function()\n error('oops') end }");
    let cases =
        "test.case('first', function() scene.spawn({ name = 'x' })\n test.equal({ 1, 2 }, { 1, 3 }) end)
        test.case('second', function() assert(not scene.find('x')) end)
        test.case('third', function() scene.spawn({ script = 'bad.luau' }); test.ticks(1) end)";
    write_test(&game, "cases.luau", cases);
    write_test(&game, "plain.luau", "test.ticks(2)\ntest.near(1, 2)");
    let ran = game.run(&["test"]);
    let wanted = [
        "tests/cases.luau:2: expected { 1, 3 }, found { 1, 2 }",
        "bad.luau:2: oops",
        "tests/plain.luau:2: ",
        "1 passed, 3 failed",
    ];
    assert!(ran.code == 1 && wanted.iter().all(|words| ran.stderr.contains(words)), "{}", ran.stderr);
    assert!(
        game.run(&["test", "tests/cases.luau", "--filter", "second"])
            .stderr
            .ends_with("1 passed, 0 failed\n")
    );
}

#[test]
fn a_screenshot_that_differs_leaves_a_picture_of_the_difference() {
    let game = Game::new();
    let level = |x: f32| {
        format!(
            "environment = {{ background = 0, antialias = 'none', bloom = 0 }}
            nodes.eye = {{ position = [0, 0, -5], camera = {{ projection = 'orthographic', height = 4 }} }}
            nodes.box = {{ position = [{x}, 0, 0], mesh = 'builtin:cube', material = 'builtin:unlit' }}"
        )
    };
    game.write(LEVEL, level(0.0));
    write_test(&game, "look.luau", "\ntest.screenshot('box', { width = 32, height = 32 })");
    assert!(game.run(&["test"]).stderr.contains("--update"));
    assert_eq!([game.run(&["test", "--update"]).code, game.run(&["test"]).code], [0, 0]);

    // The cube is 8 pixels wide and moves by 2, so two strips of 2 by 8 change.
    let ran = game.write(LEVEL, level(0.25)).run(&["test"]);
    assert!(
        ran.code == 1 && ran.stderr.contains("look.luau:2: ") && ran.stderr.contains("32 of its 1024"),
        "{}",
        ran.stderr
    );
    let file = fs::read(game.root().join(".maquette/failures/box.diff.png")).unwrap();
    let (mut reader, mut pixels) =
        (png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap(), [0; 3072]);
    reader.next_frame(&mut pixels).unwrap();
    assert_eq!(pixels.chunks(3).filter(|pixel| *pixel == [255, 0, 0]).count(), 32);

    write_test(&game, "look.luau", "test.screenshot('../../maquette')");
    assert!(game.run(&["test", "--update"]).stderr.contains("outside"));
}

#[test]
fn a_test_plays_a_recording_in_its_own_level_and_notices_a_change() {
    let game = Game::new();
    let drift = |speed| {
        format!(
            "return {{ update = function(self) self.node.position += vector.one * math.random() * {speed} end }}"
        )
    };
    game.write(LEVEL, "nodes.other = {}")
        .write("two.level.toml", "nodes.a.script = 'a.luau'")
        .write("a.luau", drift(1));
    write_test(&game, "again.luau", "test.replay('run.replay')\nassert(scene.find('a').position.x > 1)");
    let flags = [
        "run",
        "--headless",
        "--ticks",
        "20",
        "--size",
        "8x8",
        "--level",
        "two.level.toml",
        "--record",
        "tests/run.replay",
    ];
    assert_eq!(game.run(&flags).code, 0);
    let ran = game.run(&["test"]);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    let ran = game.write("a.luau", drift(2)).run(&["test"]);
    assert!(ran.code == 1 && ran.stderr.contains("tick 1"), "{}", ran.stderr);
}

#[test]
fn the_pages_on_scripts_and_tests_make_a_game_that_passes() {
    let game = Game::new();
    for page in ["scripting.md", "testing.md"] {
        let page = fs::read_to_string(maquette_testing::workspace().join("docs").join(page))
            .unwrap()
            .replace('\r', "");
        for (_, code) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            match code.lines().next().and_then(|line| line.split_once(' ')?.1.split_once('/')) {
                Some(("assets", name)) => _ = game.write(name, code),
                Some(("tests", name)) => write_test(&game, name, code),
                _ => {}
            }
        }
    }
    let ran = game.run(&["test"]);
    assert!(ran.code == 0 && ran.problems().is_empty() && ran.stderr.contains("3 passed"), "{}", ran.stderr);
}

#[test]
fn slips_in_props_and_a_missing_return_are_warned_of() {
    let game = Game::new();
    game.write("a.luau", "return { speed = 1, target = false }").write("b.luau", "local B = {}");
    let props = "{ speed = 'fast', sped = 2, target = 'b', other = 1 }";
    game.write(LEVEL, format!("[nodes]\na = {{ script = 'a.luau', props = {props} }}\nb.script = 'b.luau'"));
    let ran = game.run(&["run", "--headless", "--ticks", "1"]);
    let wanted = ["its default is a number", "did you mean `speed`", "returns nothing"];
    assert!(ran.code == 0 && wanted.iter().all(|words| ran.stderr.contains(words)), "{}", ran.stderr);
    assert_eq!(ran.problems().len(), 3);
}

#[test]
fn what_a_runaway_call_spawned_goes_with_it() {
    let mut engine = Engine::new();
    maquette::use_scripts(&mut engine);
    let source = "return { start = function() scene.spawn() end,
        update = function() while true do scene.spawn(); table.move({}, 1, 1e6, 1) end end }";
    let script = engine.scene().assets().add("a.luau", Script::new(source)).unwrap();
    engine.scene().spawn(NodeDesc::new().script(&script)).unwrap();
    engine.tick();
    assert_eq!((engine.scene().take_problems().len(), engine.scene().node_count()), (1, 2));
}

#[test]
fn a_runaway_listener_does_not_take_its_callers_nodes() {
    let mut engine = Engine::new();
    maquette::use_scripts(&mut engine);
    let listener = "signal.named('go'):connect(function() while true do scene.spawn(); table.move({}, 1, 1e6, 1) end end)
        return {}";
    let caller =
        "return { update = function() scene.spawn({ name = 'mine' }); signal.named('go'):emit() end }";
    let _held = [("a.luau", listener), ("b.luau", caller)].map(|(name, source)| {
        let script = engine.scene().assets().add(name, Script::new(source)).unwrap();
        engine.scene().spawn(NodeDesc::new().script(&script)).unwrap();
        script
    });
    engine.tick();
    assert!(engine.scene().take_problems().iter().any(|problem| problem.file() == Some("a.luau")));
    assert_eq!((engine.scene().find("mine").is_some(), engine.scene().node_count()), (true, 3));
}
