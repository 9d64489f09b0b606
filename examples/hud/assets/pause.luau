local Pause = {}

function Pause:start()
    audio.set_bus_volume("master", scene.find("pause/volume").slider.value)
end

function Pause:show(open)
    local health = scene.find("health").bar
    scene.find("pause/heal").button.disabled = health.value == health.max
    scene.find("pause/shade").visible = open
    game.set_paused(open)
end

function Pause:update()
    if input.pressed("pause") then self:show(not scene.find("pause/shade").visible) end
end
Pause.paused_update = Pause.update

function Pause:on_click(button)
    if button.id == "resume" then
        self:show(false)
    elseif button.id == "heal" then
        local health = scene.find("health").bar
        health.value = health.max
        self:show(true)
    elseif button.id == "quit" then
        game.quit()
    end
end

function Pause:on_change(_, volume)
    audio.set_bus_volume("master", volume)
end

return Pause
