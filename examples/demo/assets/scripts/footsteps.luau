local Footsteps = {}

function Footsteps:start()
    self.node:add_clip_event("Run", "step", 0.125)
    self.node:add_clip_event("Run", "step", 0.375)
end

function Footsteps:on_clip_event(event)
    self.node:play_sound({ audio = "sounds/step.wav", volume = 0.6 * event.weight, pitch = 0.9 + 0.2 * math.random() })
end

return Footsteps
