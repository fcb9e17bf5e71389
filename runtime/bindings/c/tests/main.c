// Usage: tests SCRATCH_FOLDER

#include "game.h"

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    EXPECT(tw_abi_version() == TW_ABI_VERSION);
    test_nodes();
    test_values();
    test_errors();
    test_saves();
    test_project(argv[1]);
    test_link();
    puts("The C tests passed.");
    return 0;
}
