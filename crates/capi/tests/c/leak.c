/* With any argument, it does not destroy its engine. */

#include "check.h"

int main(int argc, char **argv) {
    maq_engine engine;
    (void)argv;
    OK(maq_create_engine(NULL, &engine));
    OK(maq_spawn(engine, "{\"mesh\": \"builtin:cube\"}", NULL));
    EXPECT(maq_set_json(engine, "nothing", "1"), MAQ_ERROR_PROPERTY);
    if (argc == 1) OK(maq_destroy_engine(engine));
    return 0;
}
