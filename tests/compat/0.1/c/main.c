/* A program in C, built against the header beside it. It is given a bundle. */

#include <stdio.h>
#include <string.h>

#include "maquette.h"

#define CHECK(holds) if (!(holds)) return printf("line %d: %s\n", __LINE__, maq_last_error()), 1
#define CALL(call) CHECK((call) == MAQ_OK)
#define NEAR(a, b) CHECK((a) - (b) < 0.01 && (b) - (a) < 0.01)

int main(int argc, char **argv) {
    const float origin[3] = {0, 1, -8}, ahead[3] = {0, 0, 1};
    maq_engine engine;
    maq_node hero, sign, ball;
    const maq_hit *hit;
    const maq_input *move;
    const maq_event *event;
    const uint8_t *rgba;
    const char *name;
    uint32_t width, height;
    float place[3];
    int tick, contacts = 0;

    CHECK(argc == 2 && maq_version() >= MAQ_VERSION);
    CALL(maq_create_engine("{\"size\": [64, 36]}", &engine));
    CALL(maq_mount(engine, argv[1]));
    CALL(maq_load_level(engine, NULL));
    CALL(maq_find(engine, "hero", &hero));
    CALL(maq_find(engine, "sign", &sign));
    CALL(maq_find(engine, "ball", &ball));
    CALL(maq_get_text(hero, "name", &name));
    CHECK(strcmp(name, "The hero") == 0);

    CALL(maq_send_input(engine, "key:w", 1, 0));
    for (tick = 0; tick < 60; tick++) {
        CALL(maq_tick(engine));
        while (maq_poll_event(engine, &event) == MAQ_OK && event) {
            CHECK(event->kind != MAQ_EVENT_ERROR);
            contacts += event->kind == MAQ_EVENT_CONTACT && (event->node == ball || event->other == ball);
        }
    }
    CALL(maq_get_input(engine, "move", &move));
    CHECK(contacts > 0 && move->held && !move->pressed && move->y == 1);
    CALL(maq_get_floats(hero, "position", place, 3));
    NEAR(place[2], 3);

    CALL(maq_raycast(engine, origin, ahead, 100, NULL, &hit));
    CHECK(hit && hit->node == sign && !hit->is_block);
    NEAR(hit->distance, 3.5);
    NEAR(hit->normal[2], -1);
    CALL(maq_set_json(sign, "params.tint", "[0, 2, 0]"));
    CALL(maq_read_pixels(engine, &rgba, &width, &height));
    rgba += 4 * (18 * 64 + 32);
    CHECK(width == 64 && height == 36 && rgba[1] > 200 && rgba[0] < 80);

    CHECK(maq_set_number(sign, "no_such", 1) == MAQ_ERROR_PROPERTY);
    CALL(maq_despawn(sign));
    CHECK(maq_despawn(sign) == MAQ_ERROR_HANDLE);
    CALL(maq_destroy_engine(engine));
    return 0;
}
