#include "game.h"

tw_status note_call(void *user, const tw_call *call) {
    Game *game = user;
    size_t bit = 0, count = strlen(game->hooks);
    while (call->hook >> bit != 1) bit++;
    if (count + 1 < sizeof game->hooks) game->hooks[count] = "pbthes?!rf"[bit];
    game->ticket = call->ticket;

    if (call->hook == TW_BEGIN) *(int *)call->state = 42;
    if (call->hook == TW_SAVE) EXPECT(tw_call_save(call->context, "halfway", 7) == TW_OK);
    if (call->hook == TW_RESTORE) {
        snprintf(game->restored, sizeof game->restored, "%d %.*s", *(int *)call->state, (int)call->saved_size, call->saved);
    }
    return call->hook == TW_RUN ? TW_SUCCESS : TW_RUNNING;
}

tw_context new_context(void) {
    const char *walk = TW_JSON({"kind": "action", "params": {"to": "float", "reached": {"type": "float", "output": true}}});
    const char *act = TW_JSON({"kind": "command", "params": {"what": {"optional": true}, "made": {"output": true}}});
    const char *say = TW_JSON({"kind": "command", "params": {"text": {"type": "string", "translate": true}}});
    tw_context cx = 0;
    OK(tw_context_create(&cx));
    OK(tw_declare_node(cx, "Walk", walk, TW_BEGIN | TW_HALT | TW_END | TW_SAVE, NULL));
    OK(tw_declare_node(cx, "Act", act, 0, NULL));
    OK(tw_declare_node(cx, "Say", say, 0, NULL));
    OK(tw_declare_node(cx, "Backwards", TW_JSON({"kind": "composite"}), 0, NULL));
    return cx;
}

void load_root(tw_context cx, const char *root) {
    const char *keys = TW_JSON({"goal": {"type": "int", "default": 3}, "reached": "float", "thing": {}, "copy": {},
                                "alarm": {"type": "bool", "default": false, "scope": "group"}});
    char text[2048];
    int size = snprintf(text, sizeof text, "{\"format\": 1, \"blackboard\": %s, \"root\": %s}", keys, root);
    OK(tw_load_file(cx, PATH, text, (size_t)size));
}

tw_agent start(tw_context cx, const char *root) {
    tw_agent agent;
    load_root(cx, root);
    OK(tw_agent_create(cx, PATH, 7, 1, &agent));
    return agent;
}

void run(void (*test)(tw_context cx)) {
    tw_context cx = new_context();
    test(cx);
    OK(tw_context_destroy(cx));
}
