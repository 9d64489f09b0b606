for _, control in { "key:w", "pad:left_stick_up" } do
    test.case(`{control} walks ahead`, function()
        local player = scene.find("player")
        test.seconds(0.5)
        local start = player.position
        test.hold(control)
        test.seconds(0.5)
        test.near(player.position - start, vector.create(0, 0, player:get_script("walk.luau").speed * 0.5), 0.1)
    end)
end

test.case("the mouse and the right stick turn the view", function()
    for _, control in { "mouse:motion", "pad:right_stick" } do
        local yaw = scene.find("eye").follow.yaw
        test.axis(control, 1, 0)
        test.ticks(5)
        test.axis(control, 0, 0)
        assert(scene.find("eye").follow.yaw < yaw)
    end
end)

test.case("a jump is heard, rises and lands", function()
    local player = scene.find("player")
    test.seconds(0.5)
    local start = player.position
    test.press("jump")
    assert(test.listen(15) > 0.01)
    assert(player.position.y > start.y + 1)
    test.seconds(1)
    test.near(player.position, start)
end)

test.case("the help names the controls of the device in use", function()
    for _, case in { { "pad:south", "Start pauses" }, { "key:w", "Esc pauses" } } do
        test.press(case[1])
        assert(scene.find("help").text.value:find(case[2]))
    end
end)
