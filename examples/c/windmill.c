/* Loads a level, plays a clip, hears of its events, and picks with a pixel and with a ray.
 *
 *   maquette cook examples/c/windmill
 *   cc examples/c/windmill.c -Iinclude -Ltarget/release -lmaquette_c -o windmill
 *   LD_LIBRARY_PATH=target/release ./windmill examples/c/windmill windmill.png
 */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <maquette.h>

enum { WIDTH = 640, HEIGHT = 360 };

static void check(maq_result result) {
    if (result != MAQ_OK) {
        fprintf(stderr, "error: %s\n", maq_last_error());
        exit(1);
    }
}

/* The text is the engine's, and lasts until the next maq_get_text. */
static const char *name_of(maq_node node) {
    const char *name;
    check(maq_get_text(node, "name", &name));
    return name;
}

static void tell(const char *what, const maq_hit *hit) {
    if (hit == NULL) {
        printf("%s: nothing\n", what);
    } else {
        printf("%s: %s, %.1f m away\n", what, name_of(hit->part), hit->distance);
    }
}

static void run(maq_engine engine, int ticks) {
    while (ticks-- > 0) {
        const maq_event *event;
        check(maq_tick(engine));
        while (check(maq_poll_event(engine, &event)), event != NULL) {
            if (event->kind == MAQ_EVENT_CLIP_EVENT) {
                printf("%s passed \"%s\" in %s\n", name_of(event->node), event->text, event->clip);
            } else if (event->kind == MAQ_EVENT_ERROR || event->kind == MAQ_EVENT_WARNING) {
                fprintf(stderr, "%s\n", event->text);
            }
        }
    }
}

int main(int argc, char **argv) {
    /* To the right of the hub, where a sail is at the start. */
    const uint32_t x = WIDTH / 2 + 70, y = HEIGHT / 2;
    const float size[2] = {WIDTH, HEIGHT}, red[4] = {0.7f, 0.06f, 0.03f, 1};
    float origin[3], direction[3], cart_at[3];
    const maq_hit *hit;
    maq_engine engine;
    maq_node mill, cart;

    if (argc != 3) {
        fprintf(stderr, "usage: %s GAME PICTURE.png\n", argv[0]);
        return 2;
    }
    check(maq_create_engine(NULL, &engine));
    check(maq_set_floats(engine, "size", size, 2));
    check(maq_mount(engine, argv[1]));
    check(maq_load_level(engine, "main.level.toml"));
    check(maq_find(engine, "mill", &mill));
    check(maq_find(engine, "cart", &cart));

    /* A pick asks the GPU what it drew. `node` is the mill, and `part` the object inside its model. */
    check(maq_pick(engine, x, y, &hit));
    tell("pixel at the start", hit);
    if (hit != NULL) {
        check(maq_set_floats(hit->part, "params.base_color", red, 4));
    }

    /* The sails go round in four seconds. After half of one, the pixel lies between two of them. */
    check(maq_play(mill, "Turn", "{\"events\": {\"creak\": 0.75}}"));
    run(engine, 30);
    check(maq_pick(engine, x, y, &hit));
    tell("pixel after 0.5 s", hit);

    /* A ray needs no GPU. By now the next sail has come round. */
    run(engine, 30);
    check(maq_camera_ray(engine, x + 0.5f, y + 0.5f, origin, direction));
    check(maq_raycast(engine, origin, direction, INFINITY, NULL, &hit));
    tell("ray after 1 s", hit);

    /* Meanwhile the level's Luau script has been driving the cart. */
    check(maq_get_floats(cart, "world_position", cart_at, 3));
    printf("the cart is at x = %.1f\n", cart_at[0]);

    run(engine, 20);
    check(maq_save_png(engine, argv[2]));
    check(maq_destroy_engine(engine));
    return 0;
}
