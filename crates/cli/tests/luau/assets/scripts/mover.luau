local Mover = {
    speed = 1,
    direction = vector.create(0, 0, 1),
    tint = color.create(1, 1, 1),
    turn = quaternion.identity,
    visited = {},
}

function Mover:update(dt)
    self.node.position += self.direction * self.speed * dt
end

return Mover
