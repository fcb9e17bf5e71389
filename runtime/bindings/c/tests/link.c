// The live link, with this test in the editor's place.

#define _POSIX_C_SOURCE 200809L

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "game.h"

// Sends a message, and runs the game until it has said `wanted`. Gives whether the game may step.
static int32_t exchange(tw_context cx, Game *game, int editor, const char *message, const char *wanted) {
    static char heard[1 << 16];
    size_t size = 0;
    int32_t may_step = 1;
    EXPECT(dprintf(editor, "%s\n", message) > 0);
    heard[0] = 0;
    for (time_t began = time(NULL); !strstr(heard, wanted);) {
        EXPECT(time(NULL) - began < 60);
        OK(tw_link_sync(cx, note_call, game, &may_step));
        if (may_step) OK(tw_tick(cx, 0.1, note_call, game));
        if (poll(&(struct pollfd){editor, POLLIN, 0}, 1, 10) > 0) {
            ssize_t count = read(editor, heard + size, sizeof heard - size - 1);
            EXPECT(count > 0);
            heard[size += (size_t)count] = 0;
        }
    }
    return may_step;
}

static void the_editor_lists_pushes_and_pauses(tw_context cx) {
    Game game = {0};
    uint16_t port;
    int32_t flag;
    OK(tw_agent_set_name(cx, start(cx, WALK_NODE), "Walker"));
    OK(tw_tick(cx, 0.1, note_call, &game));
    OK(tw_link_listen(cx, "Test", 0, &port));
    tw_context other = new_context();
    EXPECT(tw_link_listen(other, "Other", port, NULL) == TW_ERROR_REFUSED);
    OK(tw_context_destroy(other));

    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {inet_addr("127.0.0.1")}};
    int editor = socket(AF_INET, SOCK_STREAM, 0);
    EXPECT(connect(editor, (struct sockaddr *)&address, sizeof address) == 0);
    exchange(cx, &game, editor, TW_JSON({"type": "hello", "protocol": 1}), "Walker");
    OK(tw_link_is_attached(cx, &flag));
    EXPECT(flag);
    const char *push = TW_JSON({"type": "push", "files": {"t.tree.json": "{\"format\": 1, \"root\": {\"type\": \"Idle\"}}"}});
    exchange(cx, &game, editor, push, "Reloaded");
    EXPECT_TEXT(game.hooks, "bhe");
    EXPECT(!exchange(cx, &game, editor, TW_JSON({"type": "pause"}), "\"paused\":true"));

    OK(tw_link_close(cx));
    OK(tw_link_sync(cx, NULL, NULL, &flag));
    EXPECT(flag);
    close(editor);
}

void test_link(void) { run(the_editor_lists_pushes_and_pauses); }
