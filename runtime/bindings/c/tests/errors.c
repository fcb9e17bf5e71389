// Bad handles, pointers and text, and calls from inside a callback.

#include <math.h>

#include "game.h"

// Room for any output.
static tw_value value;
static const char *text;
static const uint8_t *bytes;
static const tw_row *rows;
static const tw_line *lines;
static const tw_notice *notices;
static tw_agent_info info;
static uint64_t handle;
static uint32_t node_type;
static int32_t flag;
static double number;
static size_t count;

#define BAD_HANDLE(kind, call) REFUSED(TW_ERROR_HANDLE, "no such " kind, call)
#define BAD_ARGUMENT(cause, call) REFUSED(TW_ERROR_ARGUMENT, cause, call)
#define IN_CALLBACK(call) REFUSED(TW_ERROR_IN_CALLBACK, "inside a callback", call)

static void refuse_agent(tw_context cx, tw_agent agent) {
    tw_key goal = key(cx, "goal");
    tw_event bell;
    tw_group group;
    OK(tw_find_event(cx, "bell", &bell));
    OK(tw_group_create(cx, &group));
    BAD_HANDLE("agent", tw_agent_destroy(cx, agent, NULL, NULL));
    BAD_HANDLE("agent", tw_agent_discard(cx, agent, NULL, NULL));
    BAD_HANDLE("agent", tw_agent_halt(cx, agent, NULL, NULL));
    BAD_HANDLE("agent", tw_agent_restart(cx, agent, NULL, NULL));
    BAD_HANDLE("agent", tw_agent_tick(cx, agent, 1, NULL, NULL, NULL));
    BAD_HANDLE("agent", tw_agent_set_paused(cx, agent, 1));
    BAD_HANDLE("agent", tw_agent_set_name(cx, agent, "Ghost"));
    BAD_HANDLE("agent", tw_agent_get_info(cx, agent, &info));
    BAD_HANDLE("agent", tw_agent_node_id(cx, agent, 0, &text));
    BAD_HANDLE("agent", tw_agent_observe(cx, agent, TW_OBSERVE_TRACE));
    BAD_HANDLE("agent", tw_agent_rows(cx, agent, 0, &rows, &count));
    BAD_HANDLE("agent", tw_agent_take_trace(cx, agent, &text));
    BAD_HANDLE("agent", set(cx, agent, goal, tw_int(1)));
    BAD_HANDLE("agent", tw_agent_get(cx, agent, goal, &value));
    BAD_HANDLE("agent", tw_agent_keys(cx, agent, &value));
    BAD_HANDLE("agent", tw_agent_post(cx, agent, bell, NULL));
    BAD_HANDLE("agent", tw_agent_post_named(cx, agent, "bell", NULL));
    BAD_HANDLE("agent", tw_agent_join(cx, agent, group));
    BAD_HANDLE("agent", tw_agent_leave(cx, agent));
    BAD_HANDLE("agent", tw_agent_save(cx, agent, TW_SAVE_JSON, NULL, NULL, &bytes, &count));
}

typedef struct {
    uint64_t agent, group, key, event, ticket, snapshot;
} Handles;

static Handles make_handles(tw_context cx) {
    Game game = {0};
    Handles made = {.agent = start(cx, WALK_NODE), .key = key(cx, "goal")};
    OK(tw_group_create(cx, &made.group));
    OK(tw_declare_event(cx, "bell", NULL, &made.event));
    OK(tw_snapshot_create(cx, &made.snapshot));
    OK(tw_tick(cx, 1, note_call, &game));
    made.ticket = game.ticket;
    return made;
}

static void refuse_handles(tw_context cx, Handles good, Handles bad) {
    refuse_agent(cx, bad.agent);
    BAD_HANDLE("group", tw_agent_join(cx, good.agent, bad.group));
    BAD_HANDLE("group", tw_group_set(cx, bad.group, good.key, NULL));
    BAD_HANDLE("group", tw_group_get(cx, bad.group, good.key, &value));
    BAD_HANDLE("group", tw_group_remove(cx, bad.group, good.key));
    BAD_HANDLE("group", tw_group_save(cx, bad.group, TW_SAVE_JSON, &bytes, &count));
    BAD_HANDLE("group", tw_group_destroy(cx, bad.group));
    BAD_HANDLE("key", set(cx, good.agent, bad.key, tw_int(1)));
    BAD_HANDLE("key", tw_agent_get(cx, good.agent, bad.key, &value));
    BAD_HANDLE("key", tw_group_set(cx, good.group, bad.key, NULL));
    BAD_HANDLE("event", tw_agent_post(cx, good.agent, bad.event, NULL));
    BAD_HANDLE("snapshot", tw_snapshot_take(cx, bad.snapshot, NULL, NULL));
    BAD_HANDLE("snapshot", tw_snapshot_roll_back(cx, bad.snapshot, NULL, NULL));
    BAD_HANDLE("snapshot", tw_snapshot_destroy(cx, bad.snapshot));
    REFUSED(TW_ERROR_STALE_TICKET, "ticket", tw_action_finish(cx, bad.ticket, TW_SUCCESS, NULL));
    REFUSED(TW_ERROR_STALE_TICKET, "ticket", tw_action_set_output(cx, bad.ticket, 1, NULL));
    REFUSED(TW_ERROR_STALE_TICKET, "ticket", tw_action_input(cx, bad.ticket, 0, &value));
    EXPECT(!tw_action_is_running(cx, bad.ticket));
    EXPECT(tw_action_is_running(cx, good.ticket));
}

static void null_stale_foreign_and_mixed_up_handles_are_refused(tw_context cx) {
    Handles stale = make_handles(cx);
    OK(tw_agent_destroy(cx, stale.agent, NULL, NULL));
    OK(tw_group_destroy(cx, stale.group));
    OK(tw_snapshot_destroy(cx, stale.snapshot));
    // These take the places of the stale ones. Names never go stale.
    Handles good = make_handles(cx);
    stale.key = stale.event = UINT64_MAX;
    refuse_handles(cx, good, stale);
    refuse_handles(cx, good, (Handles){0});
    refuse_handles(cx, good, (Handles){good.group, good.key, good.event, good.ticket, good.snapshot, good.agent});
    refuse_handles(cx, good, (Handles){cx, cx, cx, cx, cx, cx});
    tw_context other = new_context();
    refuse_handles(cx, good, make_handles(other));
    OK(tw_context_destroy(other));
}

static void a_bad_context_is_refused(void) {
    tw_context stale = new_context();
    EXPECT(tw_context_destroy(stale) == TW_OK);
    tw_context in_its_place = new_context(), bad[] = {0, stale, UINT64_MAX, start(in_its_place, ACT_NODE)};
    for (size_t at = 0; at < 4; at++) {
        tw_context cx = bad[at];
        BAD_HANDLE("context", tw_tick(cx, 1, NULL, NULL));
        BAD_HANDLE("context", tw_catalog(cx, &text));
        BAD_HANDLE("context", tw_context_destroy(cx));
    }
    EXPECT(tw_context_destroy(in_its_place) == TW_OK);
    EXPECT(tw_context_create(NULL) == TW_ERROR_ARGUMENT);
}

static void contexts_past_the_limit_are_refused(void) {
    static tw_context contexts[1024];
    for (size_t at = 0; at < 1024; at++) EXPECT(tw_context_create(&contexts[at]) == TW_OK);
    EXPECT(tw_context_create(&handle) == TW_ERROR_REFUSED);
    for (size_t at = 0; at < 1024; at++) EXPECT(tw_context_destroy(contexts[at]) == TW_OK);
}

static void refuse_text(tw_context cx, tw_agent agent, const char *bad, const char *cause) {
    BAD_ARGUMENT(cause, tw_declare_node(cx, bad, "{}", 0, NULL));
    BAD_ARGUMENT(cause, tw_declare_node(cx, "Run", bad, 0, NULL));
    BAD_ARGUMENT(cause, tw_declare_event(cx, bad, NULL, NULL));
    BAD_ARGUMENT(cause, tw_declare_catalog(cx, bad, 0));
    BAD_ARGUMENT(cause, tw_find_node_type(cx, bad, &node_type));
    BAD_ARGUMENT(cause, tw_find_key(cx, bad, &handle));
    BAD_ARGUMENT(cause, tw_find_event(cx, bad, &handle));
    BAD_ARGUMENT(cause, tw_load_folder(cx, bad));
    BAD_ARGUMENT(cause, tw_load_file(cx, bad, "", 0));
    BAD_ARGUMENT(cause, tw_check(cx, bad, NULL));
    BAD_ARGUMENT(cause, tw_line_text(cx, bad, &text));
    BAD_ARGUMENT(cause, tw_agent_create(cx, bad, 0, 0, &handle));
    BAD_ARGUMENT(cause, tw_agent_set_name(cx, agent, bad));
    BAD_ARGUMENT(cause, tw_agent_post_named(cx, agent, bad, NULL));
    BAD_ARGUMENT(cause, tw_call_fail(cx, bad));
    BAD_ARGUMENT(cause, tw_link_listen(cx, bad, 0, NULL));
}

static void bad_text_and_numbers_are_refused(tw_context cx) {
    Handles good = make_handles(cx);
    refuse_text(cx, good.agent, NULL, "is null");
    refuse_text(cx, good.agent, "caf\xe9", "not UTF-8");
    BAD_ARGUMENT("not UTF-8", tw_set_language(cx, "\xff", NULL));
    BAD_ARGUMENT("not UTF-8", tw_action_finish(cx, good.ticket, TW_FAILURE, "\xff"));
    BAD_ARGUMENT("no line", tw_line_text(cx, "Hello", &text));
    BAD_ARGUMENT("no status", tw_action_finish(cx, good.ticket, -1, NULL));
    BAD_ARGUMENT("success or failure", tw_action_finish(cx, good.ticket, TW_RUNNING, NULL));
    BAD_ARGUMENT("no output at position 0", tw_action_set_output(cx, good.ticket, 0, NULL));
    BAD_ARGUMENT("no parameter at position 2", tw_action_input(cx, good.ticket, 2, &value));
    BAD_ARGUMENT("no node number 1", tw_agent_node_id(cx, good.agent, 1, &text));
    BAD_ARGUMENT("unknown flag", tw_agent_observe(cx, good.agent, 4));
    BAD_ARGUMENT("'format'", tw_agent_save(cx, good.agent, 2, NULL, NULL, &bytes, &count));
    BAD_ARGUMENT("larger than memory", tw_load_file(cx, PATH, "", SIZE_MAX));
    BAD_ARGUMENT("hook", tw_declare_node(cx, "Run", TW_JSON({"kind": "action"}), TW_RESTORE, NULL));
    BAD_ARGUMENT("not been taken", tw_snapshot_roll_back(cx, good.snapshot, NULL, NULL));
    BAD_ARGUMENT("dt", tw_tick(cx, NAN, NULL, NULL));
    BAD_ARGUMENT("dt", tw_agent_tick(cx, good.agent, -1, NULL, NULL, NULL));
    EXPECT(tw_action_is_running(cx, good.ticket));
}

static void null_outputs_and_arrays_are_refused(tw_context cx) {
    Handles good = make_handles(cx);
#define IS_NULL(call) BAD_ARGUMENT("is null", call)
    IS_NULL(tw_action_input(cx, good.ticket, 0, NULL));
    IS_NULL(tw_take_notices(cx, NULL, &count));
    IS_NULL(tw_take_notices(cx, &notices, NULL));
    IS_NULL(tw_agent_create(cx, PATH, 0, 0, NULL));
    IS_NULL(tw_agent_get_info(cx, good.agent, NULL));
    IS_NULL(tw_agent_node_id(cx, good.agent, 0, NULL));
    IS_NULL(tw_agent_rows(cx, good.agent, 0, NULL, &count));
    IS_NULL(tw_agent_rows(cx, good.agent, 0, &rows, NULL));
    IS_NULL(tw_agent_take_trace(cx, good.agent, NULL));
    IS_NULL(tw_agent_get(cx, good.agent, good.key, NULL));
    IS_NULL(tw_agent_keys(cx, good.agent, NULL));
    IS_NULL(tw_agent_save(cx, good.agent, TW_SAVE_JSON, NULL, NULL, NULL, &count));
    IS_NULL(tw_agent_restore(cx, TW_SAVE_JSON, "{}", 2, 0, NULL, NULL, NULL, NULL));
    IS_NULL(tw_agent_restore(cx, TW_SAVE_JSON, NULL, 2, 0, NULL, NULL, &handle, NULL));
    IS_NULL(tw_call_random(cx, NULL));
    IS_NULL(tw_call_lines(cx, 0, NULL, &count));
    IS_NULL(tw_link_sync(cx, NULL, NULL, NULL));
    IS_NULL(tw_link_is_attached(cx, NULL));
    IS_NULL(tw_find_key(cx, "goal", NULL));
    IS_NULL(tw_find_event(cx, "bell", NULL));
    IS_NULL(tw_find_node_type(cx, "Walk", NULL));
    IS_NULL(tw_set_many(cx, NULL, 1));
    IS_NULL(tw_group_create(cx, NULL));
    IS_NULL(tw_group_get(cx, good.group, good.key, NULL));
    IS_NULL(tw_group_save(cx, good.group, TW_SAVE_JSON, &bytes, NULL));
    IS_NULL(tw_group_restore(cx, TW_SAVE_JSON, "{}", 2, NULL));
    IS_NULL(tw_catalog(cx, NULL));
    IS_NULL(tw_load_file(cx, PATH, NULL, 1));
    IS_NULL(tw_tree_paths(cx, NULL));
    IS_NULL(tw_languages(cx, NULL));
    IS_NULL(tw_line_text(cx, "{}", NULL));
    IS_NULL(tw_snapshot_create(cx, NULL));
}

static void what_needs_a_callback_is_refused_outside_one(tw_context cx) {
#define NO_CALL(call) REFUSED(TW_ERROR_NO_CALL, "inside a callback", call)
    NO_CALL(tw_call_set_output(cx, 0, NULL));
    NO_CALL(tw_call_fail(cx, "no reason"));
    NO_CALL(tw_call_random(cx, &number));
    NO_CALL(tw_call_tick_after(cx, 1));
    NO_CALL(tw_call_lines(cx, 0, &lines, &count));
    NO_CALL(tw_call_tick_child(cx, 0, NULL));
    NO_CALL(tw_call_halt_child(cx, 0));
    NO_CALL(tw_call_save(cx, "", 0));
}

// Tries all that is refused in a callback, and much that is not. It adds the hook to `*seen`.
static tw_status meddle(void *seen, const tw_call *call) {
    tw_context cx = call->context;
    tw_agent agent = call->agent;
    *(uint32_t *)seen |= call->hook;
    IN_CALLBACK(tw_context_destroy(cx));
    IN_CALLBACK(tw_tick(cx, 1, meddle, seen));
    IN_CALLBACK(tw_agent_tick(cx, agent, 1, meddle, seen, NULL));
    IN_CALLBACK(tw_reload(cx, meddle, seen, NULL));
    IN_CALLBACK(tw_agent_save(cx, agent, TW_SAVE_JSON, meddle, seen, &bytes, &count));
    IN_CALLBACK(tw_snapshot_create(cx, &handle));
    IN_CALLBACK(tw_snapshot_take(cx, 0, meddle, seen));
    IN_CALLBACK(tw_snapshot_roll_back(cx, 0, meddle, seen));
    IN_CALLBACK(tw_snapshot_destroy(cx, 0));
    IN_CALLBACK(tw_link_listen(cx, "Game", 0, NULL));
    IN_CALLBACK(tw_link_sync(cx, meddle, seen, &flag));
    IN_CALLBACK(tw_link_close(cx));
    IN_CALLBACK(tw_agent_get_info(cx, agent, &info));
    IN_CALLBACK(tw_agent_keys(cx, agent, &value));
    IN_CALLBACK(tw_agent_rows(cx, agent, 0, &rows, &count));
    IN_CALLBACK(tw_agent_take_trace(cx, agent, &text));
    REFUSED(TW_ERROR_NO_CALL, "decorator or composite", tw_call_tick_child(cx, 0, NULL));
    BAD_ARGUMENT("not a number", tw_call_tick_after(cx, NAN));

    tw_group group;
    OK(tw_group_create(cx, &group));
    OK(tw_agent_join(cx, agent, group));
    OK(tw_agent_leave(cx, agent));
    OK(tw_group_destroy(cx, group));
    OK(tw_agent_create(cx, PATH, 8, 0, &handle));
    OK(tw_agent_discard(cx, handle, NULL, NULL));
    OK(tw_agent_set_paused(cx, agent, 0));
    OK(tw_agent_set_name(cx, agent, "Meddler"));
    OK(tw_agent_observe(cx, agent, TW_OBSERVE_MONITOR));
    OK(tw_agent_node_id(cx, agent, call->node, &text));
    OK(tw_declare_event(cx, "bell", NULL, NULL));
    OK(tw_take_notices(cx, &notices, &count));
    OK(tw_check(cx, PATH, &text));
    OK(set(cx, agent, key(cx, "thing"), tw_text("queued")));
    EXPECT(get(cx, agent, "goal").integer == 3);
    EXPECT(call->inputs[0].x == 3.0);
    return TW_RUNNING;
}

static void every_hook_may_call_the_library(tw_context cx) {
    uint32_t seen = 0;
    tw_snapshot snapshot;
    tw_agent agent = start(cx, WALK_NODE);
    OK(tw_tick(cx, 1, meddle, &seen));
    EXPECT_TEXT(get(cx, agent, "thing").text, "queued");
    OK(tw_snapshot_create(cx, &snapshot));
    OK(tw_snapshot_take(cx, snapshot, meddle, &seen));
    OK(tw_snapshot_roll_back(cx, snapshot, meddle, &seen));
    load_root(cx, "{\"type\": \"Walk\", \"id\": \"other\", \"params\": {\"to\": 3}}");
    OK(tw_reload(cx, meddle, &seen, NULL));
    OK(tw_tick(cx, 1, meddle, &seen));
    OK(tw_agent_destroy(cx, agent, meddle, &seen));
    EXPECT(seen == (TW_BEGIN | TW_HALT | TW_END | TW_SAVE | TW_RESTORE | TW_FORGET));
}

static tw_status destroy_itself(void *game, const tw_call *call) {
    tw_context cx = call->context;
    OK(set(cx, call->agent, key(cx, "goal"), tw_bool(1)));
    OK(tw_agent_destroy(cx, call->agent, NULL, NULL));
    return note_call(game, call);
}

static void queued_calls_follow_the_turn_and_their_errors_are_noticed(tw_context cx) {
    Game game = {0};
    tw_agent agent = start(cx, WALK_NODE);
    OK(tw_tick(cx, 1, destroy_itself, &game));
    EXPECT_TEXT(game.hooks, "bhe");
    refuse_agent(cx, agent);
    OK(tw_take_notices(cx, &notices, &count));
    EXPECT(count == 1 && notices[0].kind == TW_LATE_ERROR);
    EXPECT_PART(notices[0].text, "'goal'");
}

static tw_status give_status(void *status, const tw_call *call) {
    if (*(tw_status *)status == TW_SUCCESS) tw_call_fail(call->context, "no path");
    return *(tw_status *)status;
}

static void a_node_fails_with_the_reason_why(tw_context cx) {
    tw_status statuses[] = {TW_SUCCESS, TW_RUNNING, 3, -1, 0};
    const char *reasons[] = {"no path", "only an action", "no status", "no status", "no callback"};
    for (size_t at = 0; at < 5; at++) {
        tw_agent agent = start(cx, ACT_NODE);
        OK(tw_agent_observe(cx, agent, TW_OBSERVE_TRACE));
        OK(tw_tick(cx, 1, at < 4 ? give_status : NULL, &statuses[at]));
        EXPECT(info_of(cx, agent).status == TW_FAILURE);
        OK(tw_agent_take_trace(cx, agent, &text));
        EXPECT_PART(text, reasons[at]);
    }
}

void test_errors(void) {
    a_bad_context_is_refused();
    contexts_past_the_limit_are_refused();
    run(null_stale_foreign_and_mixed_up_handles_are_refused);
    run(bad_text_and_numbers_are_refused);
    run(null_outputs_and_arrays_are_refused);
    run(what_needs_a_callback_is_refused_outside_one);
    run(every_hook_may_call_the_library);
    run(queued_calls_follow_the_turn_and_their_errors_are_noticed);
    run(a_node_fails_with_the_reason_why);
}
