-- The story: the title, the flight in, the search for the pages, and the ending.
local Options = require("./options")
local Progress = require("./progress")

local Game = { start_place = vector.create(0, 0.7, 18), book_reach = 4.5, phase = "title" }

-- Each phase has a camera, and a screen of its own name.
local CAMERAS = { title = "poster", arrival = "flight/Camera", play = "eye", pause = "eye", ending = "poster" }

local function clock(seconds)
    return string.format("%d:%02d", seconds // 60, seconds // 1 % 60)
end

local function set_fountain(is_on)
    for _, name in { "fountain", "leaves" } do
        scene.find(name).particles.emitting = is_on
        scene.find(name):clear_particles()
    end
end

function Game:start()
    Options.apply()
    self.title_place = scene.find("keeper").position
    self.node:find("continue").visible = Progress.load() ~= nil
    self.node:play_sound({ audio = "sounds/music.wav", looping = true, positioned = false, volume = 0.5, fade_out = 1 })
    signal.named("page found"):connect(function(page) self:found(page) end)
    self:enter("title")
end

function Game:enter(phase)
    self.phase = phase
    for screen, camera in CAMERAS do
        self.node:find(screen).visible = screen == phase
        scene.find(camera).camera.active = camera == CAMERAS[phase]
    end
    scene.find("keeper"):get_script().is_free = phase == "play"
    scene.find("eye").follow = { look = phase == "play" and "look" }
    input.capture_mouse(phase == "play" or phase == "arrival")
    game.set_paused(phase == "pause")
end

-- Changes the scene behind a short fade through black.
function Game:cut(change)
    local curtain = self.node:find("curtain")
    curtain:tween("hud.opacity", 1, 0.3)
    self.is_cutting = true
    task.wait(0.3)
    change()
    curtain:tween("hud.opacity", 0, 0.7)
    self.is_cutting = false
end

function Game:begin(progress)
    self.progress, self.pages, self.missing = progress, #scene.tagged("page"), 0
    for _, page in scene.tagged("page") do
        if progress.found[page.id] then page:destroy() else self.missing += 1 end
    end
    -- The title does without these shadows, which shortens the time to its first frame on a software driver.
    for _, lamp in scene.tagged("casts in play") do
        lamp.light.shadows = true
    end
    set_fountain(false)
    self:charge_runes()
    scene.find("figure").rotation = quaternion.identity
    scene.find("book").animation = { time = 0, speed = 0 }
    if progress.is_open then self:open_book() end

    scene.find("keeper"):teleport(progress.place or self.start_place)
    if not progress.place then scene.find("flight"):play("", { looping = false }) end
    self:enter(if progress.place then "play" else "arrival")
end

function Game:charge_runes()
    scene.find("magic"):get_script().wanted = 0.9 * (1 - self.missing / math.max(self.pages, 1))
end

function Game:save()
    Progress.save(self.progress, scene.find("keeper").position)
end

function Game:open_book()
    local book = scene.find("book")
    self.progress.is_open = true
    book.animation.speed = 1
    book:play_sound("sounds/book.wav")
    for order, page in scene.tagged("page") do
        task.delay(0.5 + 0.3 * order, function() page:send("escape", book.world_position, 3) end)
    end
end

function Game:found(page)
    self.progress.found[page.id] = true
    self.missing -= 1
    self:charge_runes()
    self:save()
end

function Game:finish()
    local seconds = self.progress.seconds
    local best = math.min(seconds, settings.get("best_seconds", seconds))
    settings.set("best_seconds", best)
    Progress.forget()
    audio.play("sounds/ending.wav")
    self:cut(function()
        self.node:find("times").text = `Your time {clock(seconds)}\nBest time {clock(best)}`
        self:enter("ending")
        scene.find("keeper"):teleport(self.title_place)
        scene.find("figure").euler = vector.create(0, 180, 0)
        scene.find("figure"):play("Cheer")
        scene.find("magic"):get_script().wanted = 1
        set_fountain(true)
        scene.find("fountain"):emit_particles(150)
        scene.find("leaves"):emit_particles(15)
    end)
end

-- To be opened, or to have its pages back.
function Game:book_waits()
    return not self.progress.is_open or self.missing == 0
end

function Game:can_use_book()
    local metres = vector.magnitude(scene.find("book").world_position - scene.find("keeper").position)
    return self.phase == "play" and not self.is_cutting and self:book_waits() and metres < self.book_reach
end

function Game:use_book()
    if not self:can_use_book() then return end
    if self.progress.is_open then return self:finish() end
    self:open_book()
    self:save()
end

function Game:search(dt)
    self.progress.seconds += dt
    if input.pressed("pause") then
        self:enter("pause")
    elseif input.pressed("use") then
        task.spawn(self.use_book, self)
    elseif input.pressed("pick") then
        local middle = game.size() / 2
        scene.pick(middle.x, middle.y, function(hit)
            if hit and hit.node == scene.find("book") then self:use_book() end
        end)
    end
end

function Game:update(dt)
    if self.is_cutting then return end
    if self.phase == "play" then
        self:search(dt)
    elseif self.phase == "arrival" then
        local _, has_landed = scene.find("flight"):clip_time()
        if has_landed or input.any_pressed() then self:enter("play") end
    end
end

function Game:paused_update()
    if input.pressed("pause") or input.pressed("pad:east") then self:enter("play") end
end

function Game:on_click(button)
    if self.is_cutting then return end
    if button.id == "new_game" then
        Progress.forget()
        self:cut(function() self:begin(Progress.new()) end)
    elseif button.id == "continue" then
        self:cut(function() self:begin(Progress.load()) end)
    elseif button.id == "resume" then
        self:enter("play")
    elseif button.id == "quality" then
        Options.next_quality()
    elseif button.id == "leave" then
        game.quit()
    else
        if button.id == "save_and_leave" then self:save() end
        game.set_paused(false)
        game.change_level(game.level())
    end
end

function Game:on_change(_, volume)
    Options.set_volume(volume)
end

return Game
