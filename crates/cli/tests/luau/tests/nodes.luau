local v = vector.create

test.case("nodes are found by id, name, path and tag", function()
    test.load("scripts.level.toml")
    local fast, slow = scene.find("fast"), scene.find("slow")
    test.equal({ scene.find("The fast one"), fast.id, typeof(fast), tostring(fast) }, { fast, "fast", "Node", "Node(fast)" })
    test.equal(scene.find("nobody"), nil)
    test.equal(scene.find("door/handle"), scene.find("door"):find("frame/handle"))
    test.near(scene.find("door/handle").world_position, v(1, -3, 0))
    test.equal(scene.tagged("mover"), { fast, slow })
    fast:set_tag("mover", false)
    slow:set_tag("red")
    test.equal({ scene.tagged("mover"), scene.tagged("red"), fast:has_tag("mover") }, { { slow }, { fast, slow }, false })
    slow:destroy()
    test.equal({ scene.tagged("mover"), scene.camera() }, { {}, scene.find("eye") })
end)

test.case("transforms are local, and rotations take either form", function()
    local parent = scene.spawn({ position = { 1, 2, 3 }, rotation = v(0, 90, 0), scale = 2 })
    local child = scene.spawn({ parent = parent, position = v(0, 0, 1) })
    test.near(child.world_position, v(3, 2, 3))
    test.near(parent.forward, v(1, 0, 0))
    test.near(parent.right, v(0, 0, 1))
    test.near(child.world_rotation, quaternion.axis_angle(v(0, 5, 0), 90))
    test.near(parent:to_local(parent:to_world(v(4, 5, 6))), v(4, 5, 6))
    child.world_position = v(1, 2, 5)
    test.near(child.position, v(-1, 0, 0))
    for _, form in { v(10, 20, 30), { 10, 20, 30 }, quaternion.euler(10, 20, 30) } do
        child.rotation = form
        test.near(child.euler, v(10, 20, 30))
    end
    child.rotation = { 0, 0, 0, 2 }
    test.equal(child.rotation, quaternion.identity)
    child:look_at(v(1, 2, 9))
    test.near(child.forward, v(0, 0, 1))
    child.parent = nil
    test.equal({ child.parent, parent:children() }, { nil, {} })
    test.fails(function() parent.parent = parent end, "own ancestor")
end)

test.case("components write through", function()
    local node = scene.spawn({ light = { kind = "point", intensity = 2, color = color.create(1, 0.5, 0, 1) } })
    local light = node.light
    light.intensity = 5
    test.equal({ node.light.intensity, node.light.kind, node.light.color }, { 5, "point", color.create(1, 0.5, 0) })
    test.equal(node.camera, nil)
    node.camera = { fov = 40 }
    node.camera.near = 0.5
    test.equal({ node.camera.fov, node.camera.near }, { 40, 0.5 })
    test.equal(scene.spawn({ light = node.light }).light.intensity, 5)
    node.light = nil
    test.equal({ node.light, light.intensity }, {})

    node.custom = { hp = 3, bag = { "key" } }
    node.custom.hp -= 1
    node.custom["a.b"] = true
    local seen = {}
    for name, value in node.custom do seen[name] = value end
    test.equal(seen, { hp = 2, bag = { "key" }, ["a.b"] = true })
    test.fails(function() table.insert(node.custom.bag, "lost") end, "readonly")
    node.custom = { other = 1 }
    test.equal({ node.custom.hp, node.custom.other }, { nil, 1 })

    for _ = 1, 3 do scene.environment.exposure += 1 end
    test.equal(scene.environment.exposure, 4)
    scene.environment.fog = { density = 0.25 }
    scene.environment.fog.density *= 2
    test.equal(scene.environment.fog.density, 0.5)
end)

test.case("wrong values are refused where they enter", function()
    local node, nan = scene.spawn({ position = v(1, 2, 3), light = {} }), 0 / 0
    local ring = {}
    ring.ring = ring
    for words, attempts in {
        ["not finite"] = {
            function() node.position = v(nan, 0, 0) end,
            function() node.euler = v(0, math.huge, 0) end,
            function() node.light.intensity = nan end,
            function() node:set_param("a", nan) end,
            function() node.custom.a = { nan } end,
            function() scene.spawn({ scale = nan }) end,
            function() color.create(nan, 0, 0) end,
        },
        ["did you mean `position`"] = { function() return node.positoin end, function() scene.spawn({ positon = 1 }) end },
        ["did you mean `intensity`"] = { function() node.light.intensty = 1 end },
        ["did you mean `destroy`"] = { function() node:destory() end },
        ["out of range"] = { function() node.light.intensity = -1 end },
        ["expected a vector"] = { function() node.position = "up" end },
        ["expected a node"] = { function() node.destroy() end },
        ["cannot be set"] = { function() node.id = "x" end },
        ["nests more than"] = { function() node.custom.a = ring end },
        ["cannot be a prop"] = { function() scene.spawn({ props = { update = 1 } }) end },
        ["no.glb"] = { function() scene.spawn({ model = "no.glb" }) end },
    } do
        for _, attempt in attempts do test.fails(attempt, words) end
    end
    test.equal({ node.position, node.rotation }, { v(1, 2, 3), quaternion.identity })
end)

test.case("a destroyed node's handle never reaches another", function()
    local old = scene.spawn({ light = {} })
    local child, light, destroy = scene.spawn({ parent = old }), old.light, old.destroy
    old:destroy()
    local new = { scene.spawn({ light = {} }), scene.spawn({ light = {} }) }
    test.equal({ old.exists, child.exists, table.find(new, old) }, { false, false })
    for _, attempt in {
        function() return old.position end,
        function() return old.id end,
        function() old.position = v(1, 1, 1) end,
        function() old.name = "ghost" end,
        function() return light.intensity end,
        function() old:destroy() end,
        function() destroy(old) end,
    } do
        test.fails(attempt, "destroyed")
    end
    test.equal({ new[1].exists, new[2].exists }, { true, true })
end)

test.case("a clone has the changes, and shares nothing", function()
    test.load("scripts.level.toml")
    local door = scene.find("door")
    door:find("handle").position = v(2, 0, 0)
    scene.spawn({ name = "key", parent = "door/handle" })
    local copy = door:clone({ position = v(0, 7, 0) })
    test.near(copy:find("handle/key").world_position, v(2, 7, 0))
    test.equal({ #copy:children(), #copy:find("handle"):children(), copy.id }, { 1, 1 })
    door:destroy()
    test.equal(copy:find("key").exists, true)
end)

test.case("parameters are inherited, and a colour fits three numbers or four", function()
    local root = scene.spawn({ params = { base_color = color.hex("#f00"), emissive = color.create(0, 1, 0) } })
    local cube = scene.spawn({ parent = root, mesh = "builtin:cube" })
    cube:set_param("roughness", 0.25)
    test.equal({ cube:param("base_color") }, { color.create(1, 0, 0, 1), root })
    test.equal({ cube.params.roughness, cube:bounds() }, { 0.25, v(-0.5, -0.5, -0.5), v(0.5, 0.5, 0.5) })
    cube:set_param("roughness", nil)
    test.equal(cube:param("roughness"), nil)
end)

test.case("tweens follow their curves and end exactly", function()
    local node = scene.spawn({ light = { intensity = 1 }, params = { glow = 0 } })
    node:tween("position", v(6, 0, 0), 1, "linear")
    node:tween("light.intensity", 5, 1, "in")
    node:tween("euler", v(0, 720, 0), 1)
    node:tween("params.glow", 1, 0.25, "bounce")
    test.ticks(15)
    test.near(node.position.x, 6 / 4)
    test.near(node.light.intensity, 1 + 4 / 16)
    test.near(node.rotation, quaternion.euler(0, 720 * (3 / 16 - 2 / 64), 0), 0.01)
    test.equal(node.params.glow, 1)
    test.ticks(45)
    test.equal({ node.position.x, node.light.intensity }, { 6, 5 })
    node:tween("rotation", v(0, 90, 0), 1, "linear")
    test.ticks(20)
    node:stop_tweens()
    test.ticks(20)
    test.near(node.euler, v(0, 30, 0), 0.01)
    test.fails(function() node:tween("name", "x", 1) end, "cannot be tweened")
end)

test.case("a ray and a pick find the same face", function()
    test.load("scripts.level.toml")
    local fast, picked = scene.find("fast"), nil
    fast.script = nil
    local hit = scene.raycast(scene.camera_ray(640.5, 360.5))
    scene.pick(640, 360, function(answer) picked = answer end)
    test.wait_for(function() return picked end, 1)
    test.equal({ hit.node, picked.node }, { fast, fast })
    test.near(hit.position.z, -0.5)
    test.near(picked.position, hit.position, 0.01)
    test.equal(scene.raycast(v(0, 0, -5), v(0, 0, 1), 4), nil)
end)

test.case("quaternions and colours", function()
    local quarter = quaternion.axis_angle(v(0, 1, 0), 90)
    test.near(quarter * v(0, 0, 1), v(1, 0, 0))
    test.near(quarter * quarter:inverse(), quaternion.identity)
    test.near(quaternion.identity:slerp(quarter, 1 / 3):to_euler(), v(0, 30, 0))
    test.near(quaternion.looking(v(1, 0, 0)):angle_to(quaternion.identity), 90)
    test.near(color.hex("#80808080"), color.create(0.2159, 0.2159, 0.2159, 128 / 255))
    test.equal(2 * color.create(1, 0, 0, 0.5):lerp(color.create(0, 1, 0, 0.5), 0.25), color.create(1.5, 0.5, 0, 0.5))
end)

test.case("a node in a construct knows its instance", function()
    local door = scene.spawn({ construct = "door.construct.toml" })
    local handle = door:find("handle")
    assert(handle.instance == door and door.instance == nil)
    handle.instance:destroy()
    assert(not door.exists and not handle.exists)
end)
