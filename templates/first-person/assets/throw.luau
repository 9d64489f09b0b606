local Throw = { speed = 18 }

function Throw:update()
    if not input.pressed("throw") then return end

    local eye = self.node
    local ball = scene.spawn({
        position = eye.world_position + eye.forward * 0.8,
        scale = 0.35,
        mesh = "builtin:sphere",
        params = { base_color = color.hex("#ff5d47"), roughness = 0.3 },
        collider = { shape = "sphere", bounce = 0.4 },
        body = { mass = 3, velocity = eye.forward * self.speed },
    })
    audio.play("sounds/throw.wav")
    task.delay(8, function() ball:destroy() end)
end

return Throw
