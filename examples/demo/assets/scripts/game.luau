-- The story: the title, the flight in, the search for the pages, and the ending.
local Options = require("./options")
local Progress = require("./progress")

local Game = { start_place = vector.create(0, 0.7, 18), book_reach = 4.5, hint_reach = 7, phase = "title" }

local CAMERAS = { title = "poster", flight = "flight/Camera", play = "eye", pause = "eye", ending = "poster" }
local CONTROLS = "WASD runs  ·  Space jumps  ·  The mouse looks  ·  Esc pauses"
local STAIRS = "The stairs behind the great book lead to the galleries"

local function clock(seconds)
    return string.format("%d:%02d", seconds // 60, seconds // 1 % 60)
end

local function distance_to(node)
    return vector.magnitude(node.world_position - scene.find("keeper").position)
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
    for _, screen in { "title", "play", "pause", "ending" } do
        self.node:find(screen).visible = screen == phase
    end
    for _, camera in CAMERAS do
        scene.find(camera).camera.active = camera == CAMERAS[phase]
    end
    scene.find("keeper"):get_script().is_free = phase == "play"
    scene.find("eye").follow = { look = phase == "play" and "look" }
    input.capture_mouse(phase == "play" or phase == "flight")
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
    self:enter(if progress.place then "play" else "flight")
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

function Game:on_picked(hit)
    if self.phase ~= "play" or self.is_cutting or not (hit and hit.node == scene.find("book")) then return end
    if not self.progress.is_open then
        self:open_book()
        self:save()
    elseif self.missing == 0 then
        self:finish()
    end
end

function Game:hint()
    if not self.progress.is_open then return CONTROLS end

    local nearest
    for _, page in scene.tagged("page") do
        if page:get_script().is_loose and distance_to(page) < (nearest and distance_to(nearest) or math.huge) then
            nearest = page
        end
    end
    if not nearest then return "" end
    if distance_to(nearest) > self.hint_reach then return "A blue ◆ marks each page" end
    if nearest.world_position.y > scene.find("keeper").position.y + 4 then return STAIRS end
    return nearest:get_script().hint
end

function Game:search(dt)
    local progress = self.progress
    progress.seconds += dt
    self.node:find("goal").text = if not progress.is_open then "Open the great book"
        elseif self.missing > 0 then `Catch the lost pages: {self.pages - self.missing} of {self.pages}`
        else "Bring the pages back to the book"

    local can_pick = distance_to(scene.find("book")) < self.book_reach and (not progress.is_open or self.missing == 0)
    self.node:find("crosshair").visible = can_pick
    self.node:find("hint").text = if can_pick then "Aim at the book and click" else self:hint()
    if can_pick and input.pressed("use") then
        local middle = game.size() / 2
        scene.pick(middle.x, middle.y, function(hit) self:on_picked(hit) end)
    end
    if input.pressed("pause") then self:enter("pause") end
end

function Game:update(dt)
    if self.is_cutting then return end
    if self.phase == "play" then
        self:search(dt)
    elseif self.phase == "flight" then
        local _, has_landed = scene.find("flight"):clip_time()
        if has_landed or input.any_pressed() then self:enter("play") end
    end
end

function Game:paused_update()
    if input.pressed("pause") then self:enter("play") end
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
