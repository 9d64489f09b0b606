-- Turns and animates the model to suit what walk.luau does with its parent.
local Robot = { turn_speed = 14 }

function Robot:update(dt)
    local walk = self.node.parent:get_script("walk.luau")
    local along = walk.velocity * vector.create(1, 0, 1)
    local is_moving = vector.magnitude(along) > 0.1
    if is_moving then
        self.node.rotation = self.node.rotation:slerp(quaternion.looking(along), math.min(self.turn_speed * dt, 1))
    end

    local at_rest = if #scene.tagged("coin") == 0 then "Cheer" else "Idle"
    self.node:play(if not walk.on_ground then "Jump" elseif is_moving then "Run" else at_rest, { fade = 0.15 })
end

return Robot
