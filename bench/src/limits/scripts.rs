//! What scripts hold, make and save.

use maquette_format::limits::*;

use super::{Case, Folder, LEVEL, each, edge, growth};

/// `N` stands for the count.
fn start(assets: &Folder, count: usize, code: &str) {
    let source = format!("local N = {count}\nreturn {{ start = function(self) {code} end }}");
    assets.node("script = 'a.luau'").write("a.luau", source);
}

pub const CASES: &[Case] = &[
    edge("bytes of a script", SCRIPT_BYTES, |assets, count| _ = assets.write("a.luau", " ".repeat(count))),
    edge("steps of a script", SCRIPT_STEPS as usize, |assets, count| {
        start(assets, count, "for _ = 1, N do end")
    }),
    edge("memory of scripts", SCRIPT_MEMORY, |assets, count| {
        start(assets, count, "for i = 1, math.ceil(N / 2 ^ 20) do self[i] = buffer.create(2 ^ 20) end");
    }),
    edge("nodes that a script spawns", SCRIPT_NODES, |assets, count| {
        start(assets, count, "for _ = 1, N do scene.spawn() end");
    })
    .usually(20_000),
    growth("nodes that a script spawns, finds and destroys", 5000, |assets, count| {
        let code = "for i = 1, N do scene.spawn({ parent = self.node, name = `n{i}`, tags = { 'a' } }) end
            for i = 1, N do scene.find(`n{i}`):destroy() end";
        start(assets, count, code);
    }),
    edge("timers", SCRIPT_TASKS, |assets, count| {
        start(assets, count, "for _ = 1, N do task.delay(9, print) end")
    })
    .usually(15_000),
    edge("depth of scripts' calls", 48, |assets, count| {
        let code =
            "local s = signal.create() s:connect(function(n) if n < N then s:emit(n + 1) end end) s:emit(1)";
        start(assets, count, code);
    }),
    edge("values that a script hands over", SCRIPT_VALUES, |assets, count| {
        start(assets, count, "self.node.custom.a = table.create(N, 1)");
    })
    .usually(50_000),
    edge("bytes of a save", 8 << 20, |assets, count| {
        start(assets, count, "assert(saves.write('a', string.rep('a', N)))")
    }),
    edge("bytes of all saves", 256 << 20, |assets, count| {
        start(
            assets,
            count,
            "for i = 1, math.ceil(N / 2 ^ 22) do assert(saves.write(`{i}`, string.rep('a', 2 ^ 22))) end",
        );
    }),
    edge("slots", 1000, |assets, count| {
        // One call's steps would run out first.
        start(assets, count, "assert(saves.write(self.node.name, 1))");
        assets
            .write(LEVEL, each(count, |n| format!("nodes.n{n} = {{ name = 's{n}', script = 'a.luau' }}\n")));
    }),
    edge("settings", 500, |assets, count| {
        start(assets, count, "for i = 1, N do settings.set(`s{i}`, i) end")
    }),
    edge("bytes of a setting", 16 << 10, |assets, count| {
        start(assets, count, "settings.set('a', string.rep('a', N))")
    }),
    edge("bytes of a recording", 1 << 30, |assets, count| {
        assets.write_sparse("../run.replay", b"MAQPLAY\n", count)
    }),
];
