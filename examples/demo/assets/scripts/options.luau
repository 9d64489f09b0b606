-- The player's settings, and the controls of the pause menu that show them.
local NEXT_QUALITY = { high = "medium", medium = "low", low = "high" }
local Options = {}

function Options.apply()
    local volume, quality = settings.get("volume", 0.8), settings.get("quality", "high")
    audio.set_bus_volume("master", volume)
    scene.environment.quality = quality
    scene.find("game/volume").slider.value = volume
    scene.find("game/quality").text = `Quality: {quality}`
end

function Options.set_volume(volume)
    settings.set("volume", volume)
    Options.apply()
end

function Options.next_quality()
    settings.set("quality", NEXT_QUALITY[scene.environment.quality])
    Options.apply()
end

return Options
