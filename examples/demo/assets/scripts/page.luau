local Page = { hint = "", reach = 0.9, is_loose = false }

function Page:start()
    self.home = self.node.world_position
end

-- Flies in an arc from the book to where the level has it.
function Page:escape(from, seconds)
    self.node:teleport(from)
    self.node.visible = true
    local above = vector.create(0, 9, (from.z + self.home.z) / 2)
    local began = game.time()
    repeat
        task.wait()
        local share = math.min((game.time() - began) / seconds, 1)
        self.node.world_position = vector.lerp(vector.lerp(from, above, share), vector.lerp(above, self.home, share), share)
    until share == 1
    self.is_loose = true
end

function Page:update()
    if not self.is_loose then return end

    self.node.world_position = self.home + vector.create(0, 0.08 * math.sin(game.time() * 2), 0)
    if vector.magnitude(scene.find("keeper").position - self.home) > self.reach then return end

    self.is_loose = false
    self.node:find("sparkle"):emit_particles(150)
    self.node:tween("scale", 0, 0.5, "in")
    audio.play("sounds/page.wav")
    signal.named("page found"):emit(self.node)
    task.delay(0.5, function() self.node:destroy() end)
end

return Page
