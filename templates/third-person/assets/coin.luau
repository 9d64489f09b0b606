local Coin = { spin = 150 }

function Coin:update(dt)
    self.node.rotation *= quaternion.euler(0, self.spin * dt, 0)
end

function Coin:on_trigger_enter(other)
    if other.id ~= "player" then return end

    audio.play("sounds/coin.wav")
    scene.spawn({
        position = self.node.world_position,
        particles = { burst = 40, spread = 180, speed = 3, drag = 3, size = { 0.15, 0 }, color = { { 4, 2.5, 0.4, 1 } }, despawn = true },
    })
    self.node:destroy()
end

return Coin
