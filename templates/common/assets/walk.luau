-- Moves a `character` the way that the camera faces. A node's `props` override these defaults.
local Walk = { speed = 5, jump_speed = 7, gravity = 20 }

function Walk:start()
    self.home = self.node.position
    self.velocity = vector.zero
end

function Walk:update(dt)
    local stick = input.axis("move")
    local right = scene.camera().right
    local ahead = vector.cross(vector.create(0, 1, 0), right)
    local along = (right * stick.x + ahead * stick.y) * self.speed
    local rise = self.velocity.y - self.gravity * dt

    local moved = self.node:move(vector.create(along.x, rise, along.z) * dt)
    self.on_ground = moved.ground ~= nil
    if self.on_ground or moved.ceiling then rise = 0 end
    if self.on_ground and input.pressed("jump") then
        rise = self.jump_speed
        audio.play("sounds/jump.wav")
    end
    self.velocity = vector.create(along.x, rise, along.z)

    if self.node.position.y < -20 then
        self.node:teleport(self.home)
        self.velocity = vector.zero
    end
end

return Walk
