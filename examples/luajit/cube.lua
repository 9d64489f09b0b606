-- Builds a lit scene from built-in meshes through LuaJIT's FFI, and writes a picture of it.
--
--   cargo build --release --workspace
--   LD_LIBRARY_PATH=target/release luajit examples/luajit/cube.lua cube.png

local ffi = require("ffi")
local here = arg[0]:match("^.*[/\\]") or ""
local maq = dofile(here .. "maquette.lua")(here .. "../../include/maquette.h")

if #arg ~= 1 then
    io.stderr:write("usage: luajit ", arg[0], " PICTURE.png\n")
    os.exit(2)
end

local made = ffi.new("maq_handle[1]")
maq.create_engine('{"size": [640, 360]}', made)
local engine = made[0]

local function set(node, path, value)
    if type(value) == "number" then
        maq.set_number(node, path, value)
    elseif type(value) == "boolean" then
        maq.set_bool(node, path, value)
    elseif type(value) == "string" then
        maq.set_text(node, path, value)
    elseif #value > 0 then
        maq.set_floats(node, path, ffi.new("float[?]", #value, value), #value)
    else
        for name, inner in pairs(value) do set(node, path .. "." .. name, inner) end
    end
end

local function spawn(properties)
    maq.spawn(engine, nil, made)
    for name, value in pairs(properties) do set(made[0], name, value) end
    return made[0]
end

local eye = spawn { camera = { fov = 40 }, position = { 1, 1.75, -3.75 } }
maq.look_at(eye, ffi.new("float[3]", -0.5, 0.5, 0))
spawn { light = { kind = "sun", shadows = true }, rotation = { 45, 50, 0 } }

local red = { base_color = { 0.8, 0.1, 0.05, 1 } }
local gold = { base_color = { 1, 0.75, 0.3, 1 }, metallic = 1, roughness = 0.3 }
local grey = { base_color = { 0.3, 0.3, 0.3, 1 } }
spawn { mesh = "builtin:cube", position = { 0.25, 0.5, 0 }, rotation = { 0, 20, 0 }, params = red }
spawn { mesh = "builtin:sphere", position = { -1.25, 0.5, 0 }, params = gold }
spawn { mesh = "builtin:plane", scale = 40, params = grey }

maq.save_png(engine, arg[1])
maq.destroy_engine(engine)
