-- Plays with a gamepad's two sticks and its buttons, and sets nothing in the scene.

local FLAT = vector.create(1, 0, 1)
local UP = vector.create(0, 1, 0)

local function keeper()
    return scene.find("keeper")
end

local function phase()
    return scene.find("game"):get_script().phase
end

local function goal()
    return scene.find("game/goal").text.value
end

-- Pushes the left stick towards a place for one tick, and gives the metres that are left.
local function steer(place)
    local way, right = (place - keeper().position) * FLAT, scene.camera().right
    local push = way / math.max(vector.magnitude(way), 0.4)
    test.axis("pad:left_stick", vector.dot(push, right), vector.dot(push, vector.cross(UP, right)))
    test.ticks(1)
    test.axis("pad:left_stick", 0, 0)
    return vector.magnitude(way)
end

local function walk(x, z)
    for _ = 1, 15 * 60 do
        if steer(vector.create(x, 0, z)) < 0.15 then return end
    end
    error(`the keeper is stuck at {keeper().position} on the way to {x}, {z}`, 2)
end

-- Takes a function, as the place may move.
local function jump_to(place)
    test.press("pad:south")
    for _ = 1, 50 do
        steer(place())
    end
end

local function at(x, z)
    return function() return vector.create(x, 0, z) end
end

local function aim_at_book()
    for _ = 1, 60 do
        local seen = scene.camera():to_local(scene.find("book").world_position)
        test.axis("pad:right_stick", math.clamp(-seen.x, -1, 1), math.clamp(seen.y, -1, 1))
        test.ticks(1)
    end
    test.axis("pad:right_stick", 0, 0)
end

local function use_book()
    walk(0, 28.3)
    test.press("pad:west")
    test.seconds(1)
end

local function new_game()
    test.ticks(1)
    test.click(scene.find("game/new_game"))
    test.wait_for(function() return phase() == "arrival" end)
end

local function open_book()
    new_game()
    test.press("pad:south")
    use_book()
    test.equal(goal(), "Catch the lost pages: 0 of 5")
    test.seconds(5)
end

local function catch_on_table()
    walk(0, 20)
    walk(7, 20)
    jump_to(at(8.3, 20.3))
    jump_to(at(8.5, 20.5))
end

test.case("the game can be finished", function()
    open_book()
    catch_on_table()
    test.equal(goal(), "Catch the lost pages: 1 of 5")

    walk(5, 20)
    walk(-4, 14.5)
    local crate = scene.find("props/crate2/box")
    local stacked = crate.world_position
    walk(-9.6, 14.5)
    assert(vector.magnitude(crate.world_position - stacked) > 1)
    test.equal(goal(), "Catch the lost pages: 2 of 5")

    walk(-4, 14.5)
    walk(5, 6)
    walk(5, 4)
    walk(2.4, 4)
    jump_to(function() return scene.find("props/chest").world_position end)
    jump_to(at(0, 4))
    test.equal(goal(), "Catch the lost pages: 3 of 5")

    for _, turn in { { 0, 8 }, { 1.5, 26 }, { 1.5, 33.5 }, { 7.6, 33.5 }, { 7.6, 2.5 }, { 9.3, 2.5 } } do
        walk(turn[1], turn[2])
    end
    test.equal(goal(), "Catch the lost pages: 4 of 5")

    walk(7.6, 2.5)
    walk(7.6, 14.5)
    walk(6.3, 14.5)
    for number = 1, 3 do
        jump_to(function() return scene.find(`props/tome{number}/book`).world_position end)
    end
    test.equal(goal(), "Bring the pages back to the book")

    use_book()
    test.equal(phase(), "ending")
    test.seconds(1)
    test.near(scene.find("outer_ring"):param("charge"), 1)
    test.equal(saves.list(), {})
    test.near(settings.get("best_seconds"), game.time(), 4)

    test.click(scene.find("game/to_title"))
    test.ticks(2)
    test.equal(phase(), "title")
end)

test.case("the flight ends where the keeper's camera begins", function()
    new_game()
    test.equal(scene.camera(), scene.find("flight/Camera"))
    test.ticks(1)
    test.near(scene.camera().world_position, vector.create(0, 9, 1.5), 0.01)
    test.wait_for(function() return phase() == "play" end, 11)
    test.equal(scene.camera(), scene.find("eye"))
    test.near(scene.find("flight/Camera").world_position, scene.camera().world_position, 0.1)
    test.near(scene.find("flight/Camera").world_rotation, scene.camera().world_rotation, 0.5)
end)

test.case("the book opens when it is picked, and not when a click misses it", function()
    new_game()
    test.press("pad:south")
    walk(1.8, 28.3)
    test.press("mouse:left")
    test.seconds(2)
    test.equal(goal(), "Open the great book")
    test.equal(scene.find("book"):clip_time(), 0)

    local _, shut = scene.find("book"):joint_place("Cover")
    aim_at_book()
    test.press("mouse:left")
    test.seconds(1)
    assert(test.listen(60) > 0.01)
    local _, open = scene.find("book"):joint_place("Cover")
    test.near(shut:angle_to(open), 174, 1)
end)

test.case("the bookcase is too high without the chest", function()
    open_book()
    walk(0, 5.4)
    for _ = 1, 3 do
        jump_to(at(0, 4))
    end
    test.equal(goal(), "Catch the lost pages: 0 of 5")
    test.equal(scene.find("game/hint").text.value, scene.find("pages/bookcase"):get_script().hint)
end)

test.case("a saved game keeps its pages and its place", function()
    open_book()
    catch_on_table()
    test.press("pad:start")
    local place = keeper().position
    test.click(scene.find("game/save_and_leave"))
    test.ticks(2)
    test.click(scene.find("game/continue"))
    test.seconds(1)
    test.equal(goal(), "Catch the lost pages: 1 of 5")
    test.equal(scene.find("pages/reading_room"), nil)
    test.near(keeper().position, place, 0.1)
end)

test.case("a chest that is pushed to the wall comes back", function()
    open_book()
    local chest = scene.find("props/chest")
    local home = chest.world_position
    for _, turn in { { 0, 8 }, { 3.5, 6 }, { 3.5, 2.2 } } do
        walk(turn[1], turn[2])
    end
    test.seconds(2)
    test.near(chest.world_position, home, 0.05)
end)

test.case("keys alone open the book, and the hints follow the device", function()
    local function hint() return scene.find("game/hint").text.value end
    test.ticks(1)
    test.press("key:enter")
    test.wait_for(function() return phase() == "arrival" end)
    test.press("key:e")
    test.ticks(1)
    test.equal(goal(), "Open the great book")
    test.press("key:e")
    test.hold("key:w")
    test.wait_for(function() return hint() == "Click the book, or press E" end)
    test.release("key:w")
    test.equal(scene.find("book"):clip_time(), 0)
    test.press("pad:north")
    test.equal(hint(), "Press X")
    test.press("key:e")
    test.ticks(1)
    test.equal(goal(), "Catch the lost pages: 0 of 5")
end)

test.case("the pause menu stops the clock, and keeps its settings", function()
    open_book()
    test.press("key:escape")
    local seconds = scene.find("game"):get_script().progress.seconds
    assert(not input.is_mouse_captured())
    for _, control in { "pad:dpad_down", "pad:south", "pad:dpad_down", "pad:dpad_left" } do
        test.press(control)
        test.ticks(1)
    end
    test.equal({ scene.environment.quality, settings.get("quality") }, { "medium", "medium" })
    test.near(audio.bus_volume("master"), 0.7)
    test.equal(scene.find("game"):get_script().progress.seconds, seconds)
    test.press("pad:east")
    assert(phase() == "play" and input.is_mouse_captured())
end)
