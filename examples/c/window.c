/* Plays a cooked or packed game in a window, from a main loop of its own. P pauses it and Escape quits.
 *
 *   maquette cook examples/c/windmill
 *   cc examples/c/window.c -Iinclude -Ltarget/release -lmaquette_c -o window
 *   LD_LIBRARY_PATH=target/release ./window examples/c/windmill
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

static bool pressed(maq_engine engine, const char *name) {
    const maq_input *state;
    check(maq_get_input(engine, name, &state));
    return state->pressed;
}

int main(int argc, char **argv) {
    bool running = true, paused = false;
    int status = 0;
    maq_engine engine;

    if (argc != 2) {
        fprintf(stderr, "usage: %s GAME\n", argv[0]);
        return 2;
    }
    check(maq_create_engine(NULL, &engine));
    check(maq_mount(engine, argv[1]));
    check(maq_load_level(engine, NULL));
    check(maq_open_window(engine, NULL));

    while (running) {
        const maq_event *event;
        uint32_t ticks;

        check(maq_begin_frame(engine, &ticks));
        for (; ticks > 0; ticks--) {
            check(maq_tick(engine));
            if (pressed(engine, "key:p")) {
                paused = !paused;
                check(maq_set_bool(engine, "paused", paused));
            }
            running = running && !pressed(engine, "key:escape");
        }
        while (check(maq_poll_event(engine, &event)), event != NULL) {
            if (event->kind == MAQ_EVENT_QUIT) {
                running = false;
                status = (int)event->value;
            } else if (event->kind == MAQ_EVENT_ERROR || event->kind == MAQ_EVENT_WARNING) {
                fprintf(stderr, "%s\n", event->text);
            }
        }
        check(maq_draw(engine));
    }
    check(maq_destroy_engine(engine));
    return status;
}
