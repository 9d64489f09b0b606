local Pause = {}

function Pause:start()
    local volume = settings.get("volume", 0.8)
    self.node:find("volume").slider.value = volume
    audio.set_bus_volume("master", volume)
    self:show(false)
end

function Pause:show(open)
    self.node.visible = open
    game.set_paused(open)
    input.capture_mouse(not open)
end

function Pause:update()
    if input.pressed("pause") then self:show(not self.node.visible) end
end
Pause.paused_update = Pause.update

function Pause:on_click(button)
    self:show(false)
    if button.id == "restart" then game.change_level(game.level()) end
    if button.id == "quit" then game.quit() end
end

function Pause:on_change(_, volume)
    audio.set_bus_volume("master", volume)
    settings.set("volume", volume)
end

return Pause
