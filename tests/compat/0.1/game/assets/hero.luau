local tally = require("tally")
local Hero = { speed = 1 }

local function say(name, value)
    print(if type(value) == "number" then string.format("%s: %.2f", name, value) else `{name}: {value}`)
end

function Hero:start()
    local saved = saves.read("auto") or { visits = 0, bag = { "rope", "épée" } }
    saved.visits += 1
    say("visit", saved.visits)
    say("bag", table.concat(saved.bag, ", "))
    say("volume", settings.get("volume", 1))
    say("jump", input.bindings("jump")[1])
    saves.write("auto", saved)
    settings.set("volume", 0.25)
    input.rebind("jump", { "key:j" })

    task.wait_ticks(29)
    say("hand", self.node:joint_place("Hand").y)
    say("bulb", scene.find("lamp/bulb").light.intensity)
    say("posts", #scene.tagged("post"))
    say("share", (scene.find("sign"):param("share")))
    say("beep", audio.duration("beep.wav"))
    say("block", scene.find("steps"):block(vector.create(0, 0, -1)) ~= nil)
    say("ray", scene.raycast(vector.create(0, 1, -8), vector.create(0, 0, 1)).distance)

    task.wait_ticks(150)
    say("ball", string.format("%.1f", scene.find("ball").position.y))
    say("walked", self.node.position.z)
    say("jumps", tally.jumps)
    game.quit()
end

function Hero:update(dt)
    self.node.position += self.node.forward * input.axis("move").y * self.speed * dt
    if input.pressed("jump") then tally.jumps += 1 end
end

return Hero
