local v = vector.create

-- A menu that notes what it hears, with a button, and a slider whose own script hears it first.
local function open()
    local menu = scene.spawn({ panel = "column", hud = { anchor = "center", modal = true }, script = "scripts/listener.luau" })
    local play = scene.spawn({ parent = menu, name = "play", button = true, text = "Play" })
    local volume = scene.spawn({ parent = menu, name = "volume", slider = { max = 10, step = 1 } })
    test.ticks(1)
    return menu:get_script().heard, menu, play, volume
end

test.case("clicks, changes and moves of the focus reach the script above", function()
    local heard, _, play, volume = open()
    test.equal(hud.focus(), play)
    test.press("pad:south")
    assert(hud.clicked(play) and not input.pressed("pad:south"))
    test.press("key:down")
    test.press("key:right")
    assert(not hud.clicked(play))
    test.click(play)
    test.equal(hud.hovered(), play)
    test.click(volume)
    test.equal(volume.slider.value, 5)
    test.equal(heard, { "click play", "focus volume", "volume 1", "focus play", "click play", "focus volume", "volume 5" })
end)

test.case("only the nearest script hears, and not of what scripts do themselves", function()
    local heard, _, play, volume = open()
    play.script = "scripts/listener.luau"
    volume.slider.value = 3
    hud.set_focus(volume)
    hud.set_focus(play)
    test.press("key:enter")
    test.equal({ heard, play:get_script().heard }, { {}, { "click play" } })
end)

test.case("a control that cannot be used refuses the focus", function()
    local _, menu, play, volume = open()
    volume.slider.disabled = true
    test.fails(function() hud.set_focus(volume) end, "disabled")
    menu.visible = false
    test.fails(function() hud.set_focus(play) end, "hidden")
    test.fails(function() test.click(play) end, "does not show")
    test.ticks(1)
    test.equal(hud.focus(), nil)
    menu:destroy()
    test.fails(function() hud.rect(play) end, "destroyed")
end)

test.case("text is measured as it is laid out", function()
    -- Each letter of the built-in monospaced font is 1233 of 2048 units wide.
    local style, letter = { value = "ab cd", font = "builtin:mono", size = 20, line_height = 1.5 }, 20 * 1233 / 2048
    test.near(hud.measure(style), v(5 * letter, 30, 0))
    test.near(hud.measure(style, 4 * letter), v(2 * letter, 60, 0))
    local node = scene.spawn({ text = style, hud = { anchor = "bottom_right", offset = v(-10, -20, 0) } })
    node.text = "longer words"
    local position, size = hud.rect(node)
    test.near(size, v(12 * letter, 30, 0))
    test.near(size, hud.measure(node.text))
    test.near(position + size, hud.size() - v(10, 20, 0))
    test.fails(function() hud.measure({ valeu = "a" }) end, "value")
    test.fails(function() hud.measure("a", 0 / 0) end, "not finite")
end)

test.case("colours and offsets are read and written as Luau's own types", function()
    local node = scene.spawn({ text = { value = "a", color = color.create(1, 0, 0, 0.5) }, hud = "top" })
    test.equal(node.text.color, color.create(1, 0, 0, 0.5))
    node.hud.offset += v(3, 4, 0)
    test.equal({ node.hud.offset, node.hud.anchor }, { v(3, 4, 0), "top" })
    test.fails(function() node.text.size = -1 end, "out of range")
end)
