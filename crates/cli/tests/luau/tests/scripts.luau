local v, log = vector.create, require("scripts/log")

test.case("props take the types of their defaults, and tables are each node's own", function()
    test.load("scripts.level.toml")
    test.seconds(0.5)
    local fast, slow = scene.find("fast"):get_script(), scene.find("slow"):get_script("scripts/mover")
    test.near(fast.node.position, v(3, 0, 0))
    test.near(slow.node.position, v(0, 3, 0.5))
    test.equal(fast.tint, color.create(1, 0, 0))
    test.near(fast.turn, quaternion.euler(0, 90, 0))
    table.insert(fast.visited, "here")
    test.equal(slow.visited, {})
    assert(rawequal(slow.node:get_script("scripts/diary.luau").log, log), "a module stays shared")

    fast.speed = 2
    fast.node.props.direction = v(0, 1, 0)
    test.seconds(0.5)
    test.near(fast.node.position, v(3, 1, 0))
end)

test.case("a script's tasks and listeners end with its node", function()
    local node = scene.spawn({ script = "scripts/diary.luau", position = v(0, 4, 0) })
    local diary = node:get_script()
    test.ticks(1)
    test.equal({ log, diary.updates }, { { "start" }, 1 })
    test.ticks(59)
    test.equal({ #log, diary.beats }, { 1, 1 })
    test.ticks(1)
    test.equal({ log[2], diary.beats }, { "waited", 2 })
    test.equal({ node:send("greet", "you"), node:send("nothing") }, { true, false })
    signal.named("bell"):emit("ding")
    node:destroy()
    signal.named("bell"):emit("dong")
    test.seconds(2)
    test.equal({ log, diary.beats, diary.updates }, { { "start", "waited", "hello you", "ding", "destroyed at 4" }, 2, 61 })
end)

test.case("pause stops update and timers, and the time scale stretches them", function()
    local diary = scene.spawn({ script = "scripts/diary.luau" }):get_script()
    test.ticks(1)
    game.set_paused(true)
    test.ticks(100)
    test.equal({ diary.updates, diary.pauses, diary.beats }, { 1, 100, 0 })
    game.set_paused(false)
    game.set_time_scale(2)
    test.ticks(30)
    test.equal({ diary.updates, diary.beats, log[2] }, { 31, 2, "waited" })
end)

test.case("timers run in order, do not drift, and can be cancelled", function()
    local calls, beats, never = {}, 0, task.delay(0.1, error)
    task.delay(0.2, function() table.insert(calls, "late") end)
    task.delay(0.1, function() table.insert(calls, "early") end)
    task.spawn(function(word) task.wait(0.1); table.insert(calls, word) end, "second")
    coroutine.wrap(function() task.wait_ticks(2); table.insert(calls, "first") end)()
    local timer
    timer = task.every(0.025, function()
        beats += 1
        if beats == 50 then task.cancel(timer) end
    end)
    task.cancel(never)
    test.seconds(1)
    test.equal({ calls, beats }, { { "first", "early", "second", "late" }, 40 })
    test.seconds(1)
    test.equal(beats, 50)
    test.fails(task.wait, "test.ticks")
end)

test.case("a signal calls those that were listening when it was emitted", function()
    local hurt, heard = signal.create(), {}
    local function late(amount) table.insert(heard, `late {amount}`) end
    local function dropped() table.insert(heard, "dropped") end
    hurt:connect(function(amount)
        table.insert(heard, amount)
        if amount == 1 then hurt:connect(late); hurt:disconnect(dropped) end
    end)
    hurt:connect(dropped)
    task.spawn(function() table.insert(heard, `waited {hurt:wait()}`) end)
    hurt:emit(1)
    hurt:emit(2)
    test.equal(heard, { 1, "waited 1", 2, "late 2" })
end)

test.case("scripts reach nothing outside the game, and cannot change one another's library", function()
    for _, name in { "io", "package", "loadstring", "load", "dofile", "getfenv", "setfenv", "collectgarbage" } do
        test.equal(_G[name], nil)
    end
    test.equal({ os.execute, os.getenv, os.remove, getmetatable(scene.spawn()) }, { nil, nil, nil, false })
    test.fails(function() scene.find = nil end, "readonly")
    test.fails(function() math.pi = 3 end, "readonly")
    test.fails(function() _G.shared = 1 end, "readonly")
    test.fails(function() getmetatable(signal.create()).__index.emit = nil end, "readonly")
    test.fails(function() require("../../maquette.toml") end, "cannot require")
end)

test.case("random numbers follow the seed, and cover their range", function()
    local function roll()
        math.randomseed(7)
        local counts = {}
        for _ = 1, 3000 do
            local face = math.random(-1, 1)
            counts[face] = (counts[face] or 0) + 1
        end
        return counts
    end
    local counts = roll()
    test.equal(roll(), counts)
    for face = -1, 1 do test.near(counts[face], 1000, 100) end
    test.fails(function() math.random(2, 1) end, "no whole number")
    test.seconds(2)
    test.equal({ os.clock(), os.date("%Y-%m-%d", 86400) }, { 2, "1970-01-02" })
end)
