// Runs the C blocks of docs/c.md, which the test script puts in page.c. The script compares what they print.
// Usage: manual SCRATCH_FOLDER

#define main first_program
#include "page.c"
#undef main

#include "expect.h"

static const char *const VISIT = TW_JSON({"format": 1,
    "blackboard": {"visitor": {"type": "entity", "external": true}, "opened": "bool"},
    "root": {"type": "Sequence", "children": [
        {"type": "WaitForEvent", "params": {"event": "bell"}},
        {"type": "Knock", "params": {"opened": {"$key": "opened"}}},
        {"type": "WaitUntil", "params": {"condition": "opened and is_set(visitor)"}},
        {"type": "Emit", "params": {"event": "welcome"}}]}});

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    EXPECT(first_program() == 0);

    tw_context cx = 0;
    char path[1024];
    snprintf(path, sizeof path, "%s/visit.tree.json", argv[1]);
    FILE *file = fopen(path, "wb");
    EXPECT(file && fputs(VISIT, file) >= 0 && fclose(file) == 0);
    OK(tw_context_create(&cx));
    declare_nodes(cx);
    declare_knock(cx);
    OK(tw_declare_event(cx, "bell", NULL, NULL));
    OK(tw_declare_event(cx, "welcome", NULL, NULL));
    load_project(cx, argv[1]);

    tw_agent villager;
    World world = {{0}};
    Door door = {0};
    OK(tw_agent_create(cx, "visit.tree.json", 0, 1, &villager));
    linked_frame(cx, &world, 0.5);
    EXPECT(info_of(cx, villager).ticks == 1);
    ring(cx, villager, 9);
    OK(tw_tick(cx, 0.5, run_knock, &door));
    save_and_load(cx, villager, &door);
    open_door(cx, &door);
    OK(tw_tick(cx, 0.5, run_knock, &door));
    EXPECT(door.knocker == 0);
    print_notices(cx);
    return tw_context_destroy(cx);
}
