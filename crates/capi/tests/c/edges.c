/* What needs a process of its own. It runs without a display. */

#include "check.h"

static maq_engine engines[300];

static void at_exit(void) {
    OK(maq_destroy_engine(engines[0]));
    EXPECT(maq_tick(engines[0]), MAQ_ERROR_HANDLE);
    printf("destroyed at exit\n");
}

int main(void) {
    int count = 0;
    atexit(at_exit);
    while (count < 299 && maq_create_engine(NULL, &engines[count]) == MAQ_OK) count++;
    printf("%d engines\n", count);
    EXPECT(maq_create_engine(NULL, &engines[count]), MAQ_ERROR_LIMIT);
    OK(maq_destroy_engine(engines[1]));
    OK(maq_create_engine(NULL, &engines[1]));

    EXPECT(maq_open_window(engines[0], NULL), MAQ_ERROR_DEVICE);
    EXPECT(maq_open_window(engines[1], NULL), MAQ_ERROR_DEVICE);
    EXPECT(maq_attach_window(engines[0], "xlib", NULL, 1, 8, 8, NULL), MAQ_ERROR_POINTER);
    EXPECT(maq_attach_window(engines[0], "win32", &count, 1, 8, 8, NULL), MAQ_ERROR_UNSUPPORTED);
    OK(maq_tick(engines[0]));
    return 0;
}
