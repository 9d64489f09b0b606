/* Builds a lit scene from built-in meshes, and writes a picture of it.
 *
 *   cargo build --release --workspace
 *   cc examples/c/cube.c -Iinclude -Ltarget/release -lmaquette_c -o cube
 *   LD_LIBRARY_PATH=target/release ./cube cube.png
 */

#include <stdio.h>
#include <stdlib.h>

#include <maquette.h>

static void check(maq_result result) {
    if (result != MAQ_OK) {
        fprintf(stderr, "error: %s\n", maq_last_error());
        exit(1);
    }
}

static void set3(maq_node node, const char *path, float x, float y, float z) {
    const float values[3] = {x, y, z};
    check(maq_set_floats(node, path, values, 3));
}

int main(int argc, char **argv) {
    const float middle[3] = {-0.5f, 0.5f, 0}, red[4] = {0.8f, 0.1f, 0.05f, 1};
    maq_engine engine;
    maq_node eye, sun, cube;

    if (argc != 2) {
        fprintf(stderr, "usage: %s PICTURE.png\n", argv[0]);
        return 2;
    }
    check(maq_create_engine("{\"size\": [640, 360]}", &engine));

    /* Properties have the names that they have in a level. Set them one by one... */
    check(maq_spawn(engine, NULL, &eye));
    check(maq_set_number(eye, "camera.fov", 40));
    set3(eye, "position", 1, 1.75f, -3.75f);
    check(maq_look_at(eye, middle));

    check(maq_spawn(engine, NULL, &sun));
    check(maq_set_text(sun, "light.kind", "sun"));
    check(maq_set_bool(sun, "light.shadows", true));
    set3(sun, "rotation", 45, 50, 0);

    check(maq_spawn(engine, NULL, &cube));
    check(maq_set_text(cube, "mesh", "builtin:cube"));
    check(maq_set_floats(cube, "params.base_color", red, 4));
    set3(cube, "position", 0.25f, 0.5f, 0);
    set3(cube, "rotation", 0, 20, 0);

    /* ...or many at once, as JSON. */
    check(maq_spawn(engine,
                    "{\"mesh\": \"builtin:sphere\", \"position\": [-1.25, 0.5, 0],"
                    " \"params\": {\"base_color\": [1, 0.75, 0.3, 1], \"metallic\": 1, \"roughness\": 0.3}}",
                    NULL));
    check(maq_spawn(engine,
                    "{\"mesh\": \"builtin:plane\", \"scale\": 40, \"params\": {\"base_color\": [0.3, 0.3, 0.3, 1]}}",
                    NULL));

    check(maq_save_png(engine, argv[1]));
    check(maq_destroy_engine(engine));
    return 0;
}
