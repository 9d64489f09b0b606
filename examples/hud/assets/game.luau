local Game = { score = 0 }

function Game:update()
    scene.find("slime").position = vector.create(2.6, 0.6 + 0.3 * math.abs(math.sin(game.time() * 3)), 0.5)
    if not input.pressed("strike") then return end

    local own, foe = scene.find("health").bar, scene.find("slime_health").bar
    own.value = math.max(own.value - 10, 0)
    foe.value = if foe.value > 1 then foe.value - 1 else foe.max
    self.score += 50
    scene.find("score").text = `Score {self.score}`
end

return Game
