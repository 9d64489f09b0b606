test.case("a strike scores and costs health", function()
    test.press("mouse:left")
    test.equal(scene.find("score").text.value, "Score 50")
    test.equal(scene.find("health").bar.value, 90)
end)

test.case("the menu works by mouse while the game stands still", function()
    test.press("strike")
    test.press("key:escape")
    test.ticks(1)
    local place = scene.find("slime").position
    test.click(scene.find("pause/heal"))
    test.click(scene.find("pause/volume"))
    test.near(audio.bus_volume("master"), 0.5)
    test.equal(scene.find("slime").position, place)
    test.click(scene.find("pause/resume"))
    test.ticks(5)
    assert(scene.find("slime").position ~= place)
    test.equal(scene.find("health").bar.value, 100)
    test.equal(scene.find("score").text.value, "Score 50")
end)

test.case("a gamepad skips the disabled button, and its press does not strike", function()
    for _, control in { "pad:start", "pad:dpad_down", "pad:dpad_left", "pad:dpad_up", "pad:south" } do
        test.press(control)
    end
    test.near(audio.bus_volume("master"), 0.65)
    assert(not scene.find("pause/shade").visible)
    test.equal(scene.find("score").text.value, "Score 0")
end)

test.case("the key that opens the menu closes it", function()
    for _, is_open in { true, false } do
        test.press("key:escape")
        test.ticks(1)
        test.equal({ scene.find("pause/shade").visible, game.is_paused() }, { is_open, is_open })
    end
end)
