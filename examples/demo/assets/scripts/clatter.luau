local Clatter = {}

function Clatter:on_contact(_, contact)
    if contact.speed < 1 then return end
    local volume = math.min(contact.speed / 5, 1)
    audio.play_at({ audio = "sounds/knock.wav", volume = volume, pitch = 0.8 + 0.4 * math.random() }, contact.position)
end

return Clatter
