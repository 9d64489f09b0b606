local v = vector.create

local function add_floor()
    return scene.spawn({ name = "floor", position = v(0, -0.5, 0), collider = { size = v(40, 1, 40) } })
end

test.case("move slides at once, and tells what it stands on and what it hit", function()
    local floor = add_floor()
    local wall = scene.spawn({ position = v(3, 0, 0), collider = { shape = "box", size = { 2, 9, 9 } } })
    local hero = scene.spawn({ position = v(0, 5, 0), character = { shape = "capsule", radius = 0.4, height = 1.8 } })
    test.equal(hero:move(v(0, -1, 0)).ground, nil)
    local moved = hero:move(v(5, -50, 1))
    test.near(hero.position, v(1.6, 0.9, 1))
    test.equal({ moved.position, moved.ground.node, moved.obstacle.node, moved.ceiling }, { hero.position, floor, wall })
    test.near(moved.obstacle.normal, v(-1, 0, 0))
    test.fails(function() floor:move(v(1, 0, 0)) end, "not a character")
    test.fails(function() hero:move(v(0 / 0, 0, 0)) end)
end)

test.case("velocity is a property, and forces and impulses change it", function()
    scene.environment.gravity = v(0, -2, 0)
    local ball = scene.spawn({ collider = { shape = "sphere", radius = 1 }, body = { mass = 5, angular_damping = 0 } })
    ball.body.velocity = v(1, 0, 0)
    ball:apply_impulse(v(0, 0, 10), v(1, 0, 0))
    ball:apply_angular_impulse(v(0, 4, 0))
    ball:apply_force(v(300, 0, 0))
    ball:apply_torque(v(0, 60, 0))
    test.seconds(1)
    test.near(ball.body.velocity, v(2, -2, 2))
    test.near(ball.body.angular_velocity, v(0, math.deg((-10 + 4 + 1) / (0.4 * 5)), 0), 0.05)
    test.equal(ball:is_sleeping(), false)
    test.fails(function() add_floor():apply_force(v(1, 0, 0)) end, "not a dynamic body")
end)

test.case("casts and overlaps take shapes and queries", function()
    local floor = add_floor()
    local lid = scene.spawn({ position = v(0, 2, 0), collider = { layer = "lid" } })
    local zone = scene.spawn({ position = v(0, 5, 0), collider = { trigger = true } })
    local function below(query) return physics.raycast(v(0, 9, 0), v(0, -1, 0), nil, query).node end
    test.equal(
        { below(), below({ triggers = true }), below({ ignore = lid }), below({ ignore = { lid } }), below({ layers = "default" }) },
        { lid, zone, floor, floor, floor }
    )
    test.equal(physics.raycast(v(0, 9, 0), v(0, -1, 0), 6), nil)
    local pole = { shape = "capsule", radius = 0.25, height = 2 }
    test.near(physics.shape_cast(pole, v(0, 9, 0), v(0, -20, 0)).distance, 5.5)
    test.near(physics.shape_cast(pole, v(0, 9, 0), v(0, -20, 0), { rotation = v(90, 0, 0) }).distance, 6.25)
    test.equal(physics.overlap({ size = 3 }, v(0, 1, 0)), { floor, lid })
    test.fails(function() below({ layer = "lid" }) end, "did you mean `layers`")
    test.fails(function() physics.overlap({ shape = "sphere", radious = 1 }, v(0, 0, 0)) end, "radius")
end)

test.case("both nodes hear of contacts and triggers", function()
    local floor, script = add_floor(), "scripts/toucher.luau"
    floor.script = script
    local zone = scene.spawn({ name = "zone", position = v(0, 3, 0), collider = { trigger = true }, script = script })
    local ball = scene.spawn({ name = "ball", position = v(0, 5.5, 0), collider = { shape = "sphere" }, body = {}, script = script })
    test.seconds(2)
    test.equal(ball:get_script().heard, { "enter zone", "exit zone", "contact floor" })
    test.equal(zone:get_script().heard, { "enter ball", "exit ball" })
    test.near(ball:get_script().first.speed, math.sqrt(2 * 9.81 * 5), 0.35)
    test.near(ball:get_script().first.normal, v(0, 1, 0))
    test.near(floor:get_script().first.normal, v(0, -1, 0))
    ball:destroy()
    test.ticks(1)
    test.equal(floor:get_script().heard, { "contact ball", "end Node(destroyed)" })
end)

test.case("look turns a following camera", function()
    local hero = scene.spawn({ name = "hero", position = v(0, 1, 0) })
    local eye = scene.spawn({ camera = {}, follow = { target = "hero", distance = 2, min_pitch = -30 } })
    eye:look(90, 50)
    test.ticks(2)
    test.equal({ eye.follow.yaw, eye.follow.pitch }, { -90, -30 })
    test.near(eye.position, v(math.sqrt(3), 0, 0))
    test.fails(function() hero:look(1, 0) end, "no `follow`")
end)
