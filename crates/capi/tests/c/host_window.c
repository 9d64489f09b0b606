/* Plays a game in an X window of its own: host_window GAME xlib|xcb. Its status is the game's. */

#include <string.h>

#include <X11/Xlib.h>
#include <X11/keysym.h>
#include <xcb/xcb.h>

#include "check.h"

static void forward(XEvent *event, maq_engine engine) {
    if (event->type == ConfigureNotify) {
        const float size[2] = {(float)event->xconfigure.width, (float)event->xconfigure.height};
        OK(maq_set_floats(engine, "size", size, 2));
    } else if ((event->type == KeyPress || event->type == KeyRelease) && XLookupKeysym(&event->xkey, 0) == XK_h) {
        OK(maq_send_input(engine, "key:h", event->type == KeyPress, 0));
    } else if (event->type == ButtonPress) {
        OK(maq_send_input(engine, "mouse:position", (float)event->xbutton.x, (float)event->xbutton.y));
        OK(maq_send_input(engine, "mouse:left", 1, 0));
    }
}

int main(int argc, char **argv) {
    Display *display = XOpenDisplay(NULL);
    xcb_connection_t *connection = xcb_connect(NULL, NULL);
    Window window = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 160, 120, 0, 0, 0);
    void *given = argc == 3 && strcmp(argv[2], "xcb") == 0 ? (void *)connection : (void *)display;
    maq_engine engine;
    int status = -1;

    XStoreName(display, window, "Box");
    XSelectInput(display, window, StructureNotifyMask | KeyPressMask | KeyReleaseMask | ButtonPressMask);
    XMapWindow(display, window);
    XSync(display, False);

    OK(maq_create_engine(NULL, &engine));
    OK(maq_mount(engine, argv[1]));
    OK(maq_load_level(engine, NULL));
    OK(maq_attach_window(engine, argv[2], given, window, 160, 120, NULL));
    EXPECT(maq_attach_window(engine, argv[2], given, window, 160, 120, NULL), MAQ_ERROR_UNSUPPORTED);
    OK(maq_close_window(engine));
    OK(maq_attach_window(engine, argv[2], given, window, 160, 120, "{\"vsync\": false}"));
    while (status < 0) {
        const maq_event *event;
        while (XPending(display)) {
            XEvent next;
            XNextEvent(display, &next);
            forward(&next, engine);
        }
        OK(maq_tick(engine));
        OK(maq_draw(engine));
        while (OK(maq_poll_event(engine, &event)), event != NULL) {
            if (event->kind == MAQ_EVENT_QUIT) status = (int)event->value;
        }
    }
    OK(maq_destroy_engine(engine));
    xcb_disconnect(connection);
    XCloseDisplay(display);
    return status;
}
