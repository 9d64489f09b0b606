test.case("the menu stops the game and frees the mouse", function()
    test.press("key:escape")
    local place = scene.find("player").position
    test.hold("key:w")
    test.seconds(0.5)
    test.equal(scene.find("player").position, place)
    assert(not input.is_mouse_captured())

    test.click(scene.find("pause/resume"))
    test.seconds(0.5)
    assert(scene.find("player").position ~= place)
    assert(input.is_mouse_captured())
end)

test.case("a gamepad turns the volume down", function()
    for _, control in { "pad:start", "pad:dpad_down", "pad:dpad_down", "pad:dpad_left" } do
        test.press(control)
    end
    test.near(audio.bus_volume("master"), 0.7)
end)

test.case("restart puts the player back", function()
    test.seconds(0.5)
    local place = scene.find("player").position
    test.hold("key:w")
    test.seconds(0.5)
    test.release("key:w")
    test.press("key:escape")
    test.click(scene.find("pause/restart"))
    test.seconds(0.5)
    test.near(scene.find("player").position, place)
    assert(not game.is_paused())
end)
