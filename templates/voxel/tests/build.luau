-- Looks so many degrees down, and gives the world and the block that is aimed at.
local function aim(degrees)
    scene.find("eye"):look(0, -degrees)
    test.seconds(0.5)
    local world = scene.find("world")
    return world, world:block_at(scene.find("cursor").position)
end

for _, control in { "mouse:left", "pad:right_trigger" } do
    test.case(`{control} digs`, function()
        local world, cell = aim(40)
        test.equal(world:block(cell), "minecraft:grass_block")
        test.press(control)
        test.equal(world:block(cell), nil)
        assert(test.listen(5) > 0.01)
    end)
end

test.case("each block in turn can be built", function()
    local world, cell = aim(40)
    for _, block in scene.find("eye"):get_script().blocks do
        test.press("build")
        test.equal(world:block(cell + vector.create(0, 1, 0)), `minecraft:{block}`)
        world:set_block(cell + vector.create(0, 1, 0), nil)
        test.press("next_block")
    end
end)

test.case("nothing is built where the player stands", function()
    local world, cell = aim(85)
    test.press("build")
    test.equal(world:block(cell + vector.create(0, 1, 0)), nil)
end)

test.case("one who digs through the world under the start can walk out of the fall", function()
    local world, player = scene.find("world"), scene.find("player")
    for y = 0, 8 do
        world:set_block(vector.create(24, y, 10), nil)
    end
    test.wait_for(function() return player.position.y < -10 end)
    test.hold("key:w")
    test.wait_for(function() return player:get_script().on_ground end)
end)
