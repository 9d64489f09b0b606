/* Two engines with a window each. When the second's is closed, both go and it opens another; then the program ends. */

#include <pthread.h>

#include "check.h"

static void *open_elsewhere(void *unused) {
    maq_engine engine;
    OK(maq_create_engine(NULL, &engine));
    EXPECT(maq_open_window(engine, NULL), MAQ_ERROR_UNSUPPORTED);
    OK(maq_destroy_engine(engine));
    return unused;
}

/* Says whether the window is to close. */
static bool take_frame(maq_engine engine, int number) {
    const maq_event *event;
    const char *size;
    bool is_closing = false;
    uint32_t ticks;
    OK(maq_begin_frame(engine, &ticks));
    while (OK(maq_poll_event(engine, &event)), event != NULL) {
        is_closing = is_closing || event->kind == MAQ_EVENT_QUIT;
        if (event->kind == MAQ_EVENT_RESIZE) {
            OK(maq_get_json(engine, "size", &size));
            printf("%d: %s\n", number, size);
            fflush(stdout);
        }
    }
    return is_closing;
}

int main(void) {
    maq_engine first, second;
    pthread_t thread;
    OK(maq_create_engine(NULL, &first));
    OK(maq_create_engine(NULL, &second));
    OK(maq_open_window(first, "{\"title\": \"first\", \"size\": [64, 64]}"));
    OK(maq_open_window(second, "{\"title\": \"second\", \"size\": [32, 32]}"));
    pthread_create(&thread, NULL, open_elsewhere, NULL);
    pthread_join(thread, NULL);

    OK(maq_set_json(first, "size", "[90, 70]"));
    while (!take_frame(first, 0) && !take_frame(second, 1)) {}
    OK(maq_draw(second));
    OK(maq_close_window(second));
    OK(maq_open_window(second, "{\"title\": \"again\", \"size\": [32, 32]}"));
    OK(maq_destroy_engine(first));
    while (!take_frame(second, 1)) {}
    OK(maq_destroy_engine(second));
    return 0;
}
