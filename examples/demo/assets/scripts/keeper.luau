-- `grace` is the seconds for which a jump still works after an edge, or is kept for a landing.
local Keeper = { speed = 4.2, jump_speed = 7, gravity = 20, grace = 0.12, is_free = false }

local UP = vector.create(0, 1, 0)

function Keeper:start()
    self.figure = self.node:find("figure")
    self.along, self.rise = vector.zero, 0
    self.since_ground, self.since_press = 0, self.grace
end

function Keeper:update(dt)
    if not self.is_free then return end

    local stick, right = input.axis("move"), scene.camera().right
    local wanted = (right * stick.x + vector.cross(UP, right) * stick.y) * self.speed
    self.along += (wanted - self.along) * math.min(16 * dt, 1)
    self.rise -= self.gravity * dt

    self.since_press = if input.pressed("jump") then 0 else self.since_press + dt
    if self.since_press < self.grace and self.since_ground < self.grace then
        self.rise, self.since_press, self.since_ground = self.jump_speed, self.grace, self.grace
        audio.play({ audio = "sounds/jump.wav", volume = 0.35 })
    end

    local moved = self.node:move((self.along + UP * self.rise) * dt)
    self.since_ground = if moved.ground then 0 else self.since_ground + dt
    if moved.ground or moved.ceiling then self.rise = 0 end

    local is_running = vector.magnitude(wanted) > 0.1
    if is_running then self.figure.rotation = self.figure.rotation:slerp(quaternion.looking(wanted), 0.22) end
    local clip = if self.since_ground >= self.grace then "Jump" elseif is_running then "Run" else "Idle"
    self.figure:play(clip, { fade = 0.15 })
end

return Keeper
