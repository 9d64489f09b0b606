#include <stdio.h>
#include <stdlib.h>

#include <maquette.h>

#define EXPECT(call, code) expect(call, code, __LINE__)
#define OK(call) EXPECT(call, MAQ_OK)

static void expect(maq_result found, maq_result code, int line) {
    if (found != code) {
        fprintf(stderr, "line %d: code %d: %s\n", line, (int)found, maq_last_error());
        _Exit(3);
    }
}
