// Maquette's C API. Link with -lmaquette_c; docs/embedding.md has examples.
//
// Space is in metres and right-handed, with +Y up, +Z forward and -X to the right. Every node faces +Z, cameras and
// lights too. Colours are linear. Pixels are counted from the top left.
//
// Errors    A function returns MAQ_OK, or a code with a message in maq_last_error(). Its results go to its last
//           arguments; those that are not arrays are zeroed if it fails.
// Pointers  Each points to as much as it says, and none is kept after the call. NULL is an error unless the
//           argument is called optional. Texts are UTF-8 and end in a zero. Counts are of items, not of bytes.
// Memory    There is nothing to free. A text, a struct or pixels that a function points you to stay valid until the
//           same function is next called for that engine, or the engine is destroyed.
// Options   `options` is always optional, and is a JSON object, such as "{\"fade\": 0.2}".
// Threads   An engine, with its nodes and assets, works only on the thread that made it.
// Growth    Later versions add functions, options, properties, values of enums and fields at the end of structs.
//           They change nothing that is here.
//
// Generated from crates/capi/src/api by `MAQUETTE_REWRITE_DOCS=1 cargo test --workspace --test capi header`.

#ifndef MAQUETTE_H
#define MAQUETTE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Handles, errors and engines ------------------------------------------------------------------------------------

// The version of this header. It rises when something is added.
#define MAQ_VERSION 1

typedef enum {
    MAQ_OK = 0,
    MAQ_ERROR_POINTER = 1,        // A pointer is NULL or not aligned.
    MAQ_ERROR_UTF8 = 2,           // A text is not UTF-8.
    MAQ_ERROR_HANDLE = 3,         // A handle is 0, stale, of the wrong kind or another engine's.
    MAQ_ERROR_THREAD = 4,         // The engine is another thread's, or in the middle of a call.
    MAQ_ERROR_PROPERTY = 5,       // There is no such property or option, or it can only be read.
    MAQ_ERROR_VALUE = 6,          // A value has the wrong type or range, or data is damaged.
    MAQ_ERROR_NOT_FOUND = 7,      // There is no such file, asset, node, clip or action, or the property is unset.
    MAQ_ERROR_UNSUPPORTED = 8,    // This system, this version or the engine's state does not allow it.
    MAQ_ERROR_LIMIT = 9,          // A count or a size is past its limit.
    MAQ_ERROR_IO = 10,            // The system could not read or write.
    MAQ_ERROR_DEVICE = 11,        // The GPU, its driver or the window system failed.
    MAQ_ERROR_BUG = 12,           // A bug in Maquette has stopped the engine. It can only be destroyed.
    MAQ_RESULT_MAX_ENUM = 0x7FFFFFFF, // Never used. It leaves room for later values.
} maq_result;

// An engine, a node or an asset; 0 is none. Once the thing is gone, using its handle is an error.
typedef uint64_t maq_handle;
typedef maq_handle maq_engine;
typedef maq_handle maq_node;
typedef maq_handle maq_asset;

// The library's MAQ_VERSION. A program works with a library whose version is at least its header's.
uint32_t maq_version(void);

// The cause and the fix of this thread's last error; "" if it has had none. The next error writes over it.
const char *maq_last_error(void);

// Makes an engine with an empty scene and no window. It opens the GPU when it first draws. `options` are any of its
// properties, such as {"size": [640, 360]}.
maq_result maq_create_engine(const char *options, maq_engine *engine);

// Closes an engine's window, and frees it with all its nodes and assets.
maq_result maq_destroy_engine(maq_engine engine);

// ---- Windows --------------------------------------------------------------------------------------------------------

// Opens a window of the engine's own, which reads the keyboard, the mouse and gamepads in maq_begin_frame.
// Options: title, size, fullscreen, resizable, vsync. Those left out are the mounted game's. Only one thread of a
// process can open windows; on macOS, the main one.
maq_result maq_open_window(maq_engine engine, const char *options);

// Draws in a window of yours, which must stay until maq_close_window or maq_destroy_engine. You send its input,
// and set the engine's "size" when its pixels change. Option: vsync.
//
//   system     display             window
//   "xlib"     Display *           Window
//   "xcb"      xcb_connection_t *  xcb_window_t
//   "wayland"  wl_display *        wl_surface *
//   "win32"    HINSTANCE           HWND
//   "appkit"   NULL                NSView *
maq_result maq_attach_window(maq_engine engine, const char *system, void *display, size_t window, uint32_t width,
                             uint32_t height, const char *options);

// Closes the engine's own window, or lets go of yours, if it has one. The scene stays.
maq_result maq_close_window(maq_engine engine);

// ---- Assets ---------------------------------------------------------------------------------------------------------
//
// Properties name an asset by its path from assets/, or by the name that it was made with. It stays in memory while
// a node uses it or it has a handle. It has one handle at most: loading or making it again gives the same. `asset`
// is always optional; without it, the asset stays until the engine is destroyed.

// Reads cooked assets from a game's folder after `maquette cook`, its .maquette/cooked folder, a folder that
// `maquette pack` wrote, or one bundle. The last mount wins, for assets that are not loaded yet.
maq_result maq_mount(maq_engine engine, const char *path);

// Replaces every node and the environment with a level's; if it fails, they stay. `name` is optional: without it,
// it is the game's `start`. The level's scripts start at the next tick.
maq_result maq_load_level(maq_engine engine, const char *name);

// Reads an asset ahead of its use, and starts to read all that it names on other threads. `kind` is "mesh", "image",
// "material", "shader", "model", "clip", "construct", "level", "voxels", "sky", "audio", "font" or "script".
maq_result maq_load_asset(maq_engine engine, const char *kind, const char *name, maq_asset *asset);

// Makes an asset from text: a "material" from the fields of a *.material.toml as JSON, a "shader" from WGSL, or a
// "script" from Luau. Like the next two, it replaces one of the same name, for all that use it.
maq_result maq_make_asset(maq_engine engine, const char *kind, const char *name, const char *source, maq_asset *asset);

// Makes a mesh from interleaved vertices. `layout` gives each stream's name and floats, such as
// "position:3 normal:3 uv:2"; only `position` is needed. Triangles are counter-clockwise from the front. With no
// indices, the vertices are drawn in order. Option: lines (true for lines in place of triangles).
maq_result maq_make_mesh(maq_engine engine, const char *name, const char *layout, const float *floats,
                         size_t float_count, const uint32_t *indices, size_t index_count, const char *options,
                         maq_asset *asset);

// Makes an image, without mipmaps, from RGBA bytes row by row from the top. `byte_count` is 4 * width * height.
// Option: color_space ("srgb", or "linear" for data).
maq_result maq_make_image(maq_engine engine, const char *name, uint32_t width, uint32_t height, const uint8_t *rgba,
                          size_t byte_count, const char *options, maq_asset *asset);

// Ends a handle. The asset is freed once no node uses it.
maq_result maq_release_asset(maq_asset asset);

// ---- Nodes ----------------------------------------------------------------------------------------------------------
//
// A `parent` is a node, or the engine for the top of its scene.

// Makes a node. `properties` is a JSON object of whatever a level's node takes, such as
// {"mesh": "builtin:cube", "position": [0, 1, 0]}. It and `node` are optional.
maq_result maq_spawn(maq_handle parent, const char *properties, maq_node *node);

// Removes a node and all below it.
maq_result maq_despawn(maq_node node);

// Finds a node at any depth below `parent`, by its id in its level or else by name. "door/handle" looks inside door.
maq_result maq_find(maq_handle parent, const char *path, maq_node *node);

// Counts the nodes directly below `parent`, and writes the first `capacity` of them to `nodes`.
maq_result maq_get_children(maq_handle parent, maq_node *nodes, size_t capacity, size_t *count);

// The node directly above a node, or else its engine.
maq_result maq_get_parent(maq_node node, maq_handle *parent);

// Moves a node under `parent`. It keeps its position, rotation and scale, which are relative to the parent.
maq_result maq_set_parent(maq_node node, maq_handle parent);

// ---- Properties -----------------------------------------------------------------------------------------------------
//
// A `path` is a property's name, with dots for what is inside it. An `object` is one of these:
//
// a node     all that docs/reference.md lists: "position", "mesh", "light.intensity", "sound.playing", ...
//            "params.NAME" is a parameter for every shader at or below the node. There are also "euler" and
//            "world_position", and to read only: "world_rotation", "world_matrix", "forward", "right", "up",
//            "bounds", "id", "clips". The path "" is all of its own properties, as one JSON object.
// an engine  "size", "environment.NAME", "paused", "time_scale", "seed", "mouse_captured", "actions.NAME",
//            "data_folder", and to read only: "time", "ticks", "level", "nodes", "stats.NAME", "state_hash", "gpu",
//            "version"
// an asset   to read only: "name", and "progress", from 0 to 1, of reading all that it names

// Sets a number. One number also stands for all three of a scale or a colour.
maq_result maq_set_number(maq_handle object, const char *path, double value);

// Sets a bool, to false for 0. For a part such as "light", true switches it on with its defaults, and false off.
maq_result maq_set_bool(maq_handle object, const char *path, int value);

// Sets a vector, a colour, a rotation (3 angles in degrees, or a quaternion x, y, z, w) or a matrix, by columns.
maq_result maq_set_floats(maq_handle object, const char *path, const float *values, size_t count);

// Sets a text, a choice such as "sun", or an asset by its name.
maq_result maq_set_text(maq_handle object, const char *path, const char *value);

// Sets anything. An object changes only the fields that it names, and null unsets.
maq_result maq_set_json(maq_handle object, const char *path, const char *json);

// Gets a number, or a bool as 1 or 0.
maq_result maq_get_number(maq_handle object, const char *path, double *value);

// Gets a property that has exactly `count` numbers. A rotation is a quaternion.
maq_result maq_get_floats(maq_handle object, const char *path, float *values, size_t count);

// Gets a text, a choice or an asset's name.
maq_result maq_get_text(maq_handle object, const char *path, const char **value);

// Gets anything. What is unset is null, and an object leaves out the fields that have their defaults.
maq_result maq_get_json(maq_handle object, const char *path, const char **json);

// ---- Picking and rays -----------------------------------------------------------------------------------------------

// Where a pixel, a ray or a character meets something, in world space.
typedef struct {
    maq_node node;                // The node, or the outermost model, construct or body that it is part of.
    maq_node part;                // The node inside that; else the same.
    float position[3];
    float normal[3];
    float distance;               // From the camera or the ray's origin.
    bool is_block;                // Whether it is a block of a voxel world, which the next two tell of.
    int32_t block[3];
    int32_t face[3];              // block + face is the cell in front of it.
} maq_hit;

// Draws a frame, waits for it, and gets what it shows at a pixel, or NULL. It is exact for displaced and cut-out
// meshes. To pick in every frame, a ray is far cheaper.
maq_result maq_pick(maq_engine engine, uint32_t x, uint32_t y, const maq_hit **hit);

// Gets the main camera's ray through a point of the picture. The middle of the first pixel is (0.5, 0.5).
maq_result maq_camera_ray(maq_engine engine, float x, float y, float origin[3], float direction[3]);

// Gets the nearest triangle or block that shows along a ray within `distance`, which may be infinite, or NULL.
// Options: solid (true to meet colliders and characters instead), and with it layers and triggers.
maq_result maq_raycast(maq_engine engine, const float origin[3], const float direction[3], float distance,
                       const char *options, const maq_hit **hit);

// ---- Motion and voxels ----------------------------------------------------------------------------------------------

// Turns a node's +Z towards a point in world space, with +Y up.
maq_result maq_look_at(maq_node node, const float target[3]);

// Moves a node that has a "character" in world space, at once, sliding along what it hits. `ground` is optional, and
// gets what it now stands on, or NULL.
maq_result maq_move(maq_node node, const float motion[3], const maq_hit **ground);

// Cross-fades a node's model to a clip; one that is playing carries on. Options, as in docs/animation.md: fade,
// speed, time, looping, layer, weight, synced, mask, and events, which names moments of the clip: {"step": 0.4}.
// `clip` is optional. Without it, the layer fades to the option weights, {"Walk": 0.3, "Run": 0.7}, or else fades out.
maq_result maq_play(maq_node node, const char *clip, const char *options);

// Gets a block of a node that has "voxels", in the save's own coordinates, as maq_set_block takes it.
maq_result maq_get_block(maq_node node, int32_t x, int32_t y, int32_t z, const char **block);

// Sets a block, written like "stone", "oak_stairs[facing=east]" or "air". The save does not change.
maq_result maq_set_block(maq_node node, int32_t x, int32_t y, int32_t z, const char *block);

// ---- Input ----------------------------------------------------------------------------------------------------------
//
// A `name` is an action, such as "jump", or a control, such as "key:w", "mouse:left" or "pad:left_stick". A button
// has only x, from 0 to 1. A stick has +y up, and so has "mouse:motion", in pixels. "mouse:position" is in pixels
// from the top left. "mouse:wheel" has notches in x.

// A control or an action in the last tick.
typedef struct {
    float x;
    float y;
    bool held;
    bool pressed;                 // It went down in that tick.
    bool released;                // It came up in that tick.
} maq_input;

// Gives a control or an action a value from the next tick on. Motion and the wheel add up, and last one tick.
maq_result maq_send_input(maq_engine engine, const char *name, float x, float y);

// Gets the state of a control or an action.
maq_result maq_get_input(maq_engine engine, const char *name, const maq_input **state);

// ---- The main loop, events and pictures -----------------------------------------------------------------------------

// Pass over the kinds that you do not know.
typedef enum {
    MAQ_EVENT_QUIT = 1,           // The player or a script asks to quit; value is 1 if the run has failed.
    MAQ_EVENT_RESIZE = 2,         // The engine's own window has changed its "size".
    MAQ_EVENT_ERROR = 3,          // text tells of an error that failed no call, such as a script's.
    MAQ_EVENT_WARNING = 4,        // text is a warning or a note.
    MAQ_EVENT_CLIP_EVENT = 5,     // node's clip has passed the moment called text; value is its weight.
    MAQ_EVENT_CLIP_END = 6,       // node's clip, which does not loop, has ended.
    MAQ_EVENT_CONTACT = 7,        // node has met other at position; normal points at node, value is the speed.
    MAQ_EVENT_CONTACT_END = 8,    // They have parted.
    MAQ_EVENT_TRIGGER_ENTER = 9,  // other has entered the trigger node.
    MAQ_EVENT_TRIGGER_EXIT = 10,  // It has left.
    MAQ_EVENT_CLICK = 11,         // The button node has been clicked.
    MAQ_EVENT_CHANGE = 12,        // The slider node has been moved to value.
    MAQ_EVENT_FOCUS = 13,         // The player has moved the focus to node.
    MAQ_EVENT_KIND_MAX_ENUM = 0x7FFFFFFF, // Never used. It leaves room for later values.
} maq_event_kind;

// Fields that its kind does not use are 0 or "". Its nodes may have been removed since.
typedef struct {
    maq_event_kind kind;
    float value;
    maq_node node;
    maq_node other;
    const char *text;
    const char *clip;
    float position[3];
    float normal[3];
} maq_event;

// Starts a frame of a game that keeps to the clock, and says how many ticks are due: at most 15. With a window of the
// engine's own, it first waits until the screen wants a frame, and takes in the window's events.
maq_result maq_begin_frame(maq_engine engine, uint32_t *ticks);

// Moves the game on by 1/60 s: input, the HUD, physics, clips, particles and scripts. Your own game code comes next.
maq_result maq_tick(maq_engine engine);

// Takes the oldest event, or gets NULL. The last 65,536 are kept.
maq_result maq_poll_event(maq_engine engine, const maq_event **event);

// Draws a frame, and shows it if there is a window. After maq_begin_frame it lies between the last two ticks, by the
// clock, so motion is smooth at any frame rate.
maq_result maq_draw(maq_engine engine);

// Draws the scene as it is now, waits for it, and gets 8-bit sRGB pixels as RGBA, row by row from the top. `width`
// and `height` are optional.
maq_result maq_read_pixels(maq_engine engine, const uint8_t **rgba, uint32_t *width, uint32_t *height);

// Writes the same picture to a PNG file, and makes its folder if need be.
maq_result maq_save_png(maq_engine engine, const char *path);

#ifdef __cplusplus
}
#endif

#endif
