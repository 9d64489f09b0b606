-- The whole binding: the declarations come from the header, and the library from the system's search path.
--
-- `maq.spawn` calls maq_spawn, and raises an error if that fails. `maq.EVENT_QUIT` is MAQ_EVENT_QUIT.

local ffi = require("ffi")

local function declarations(path)
    local file = assert(io.open(path, "rb"))
    local header = file:read("*a")
    file:close()
    -- The FFI has no preprocessor, and the header uses one only for its guard, its includes, C++ and its version.
    return (header:gsub("#ifdef __cplusplus.-#endif", ""):gsub("\n#[^\n]*", "\n"))
end

return function(header_path)
    ffi.cdef(declarations(header_path))
    local library = ffi.load("maquette_c")

    local function bind(name)
        if name:match("^%u") then return library["MAQ_" .. name] end
        local call = library["maq_" .. name]
        if name == "version" or name == "last_error" then return call end
        return function(...)
            if call(...) ~= library.MAQ_OK then error(ffi.string(library.maq_last_error()), 2) end
        end
    end

    return setmetatable({}, {
        __index = function(maq, name)
            maq[name] = bind(name)
            return maq[name]
        end,
    })
end
