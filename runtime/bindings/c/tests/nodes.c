// Actions, composites, events and groups.

#include "game.h"

static void a_latent_action_costs_no_call_until_it_is_finished(tw_context cx) {
    Game game = {0};
    tw_agent agent = start(cx, WALK_NODE);
    for (int frame = 0; frame < 8; frame++) OK(tw_tick(cx, 0.25, note_call, &game));
    EXPECT_TEXT(game.hooks, "b");
    EXPECT(info_of(cx, agent).seconds == 2.0);
    tw_value to, reached = tw_float(2.5);
    OK(tw_action_input(cx, game.ticket, 0, &to));
    EXPECT(to.kind == TW_FLOAT && to.x == 3.0);

    OK(tw_action_set_output(cx, game.ticket, 1, &reached));
    EXPECT(tw_action_is_running(cx, game.ticket));
    OK(tw_action_finish(cx, game.ticket, TW_SUCCESS, NULL));
    EXPECT(!tw_action_is_running(cx, game.ticket));
    REFUSED(TW_ERROR_STALE_TICKET, "already ended", tw_action_finish(cx, game.ticket, TW_FAILURE, NULL));
    OK(tw_tick(cx, 0.25, note_call, &game));
    EXPECT_TEXT(game.hooks, "be");
    EXPECT(get(cx, agent, "reached").x == 2.5);
    EXPECT(info_of(cx, agent).status == TW_SUCCESS);
}

static void halting_restarting_and_removing_run_their_hooks(tw_context cx) {
    Game game = {0};
    tw_agent agent = start(cx, WALK_NODE);
    OK(tw_tick(cx, 1, note_call, &game));
    OK(tw_agent_halt(cx, agent, note_call, &game));
    OK(tw_tick(cx, 1, note_call, &game));
    OK(tw_agent_restart(cx, agent, note_call, &game));
    OK(tw_agent_set_paused(cx, agent, 1));
    OK(tw_tick(cx, 1, note_call, &game));
    EXPECT_TEXT(game.hooks, "bhebhe");
    OK(tw_agent_tick(cx, agent, 1, note_call, &game, NULL));
    OK(tw_agent_destroy(cx, agent, note_call, &game));
    EXPECT_TEXT(game.hooks, "bhebhebhe");
}

static tw_status tick_in_a_second(void *ticked_at, const tw_call *call) {
    if (call->hook == TW_BEGIN) EXPECT(tw_call_tick_after(call->context, 1.0) == TW_OK);
    if (call->hook == TW_TICK) *(double *)ticked_at = call->seconds;
    return call->hook == TW_TICK ? TW_SUCCESS : TW_RUNNING;
}

static void a_latent_action_gets_the_tick_that_it_asks_for(tw_context cx) {
    double ticked_at = 0;
    start(cx, WALK_NODE);
    for (int frame = 0; frame < 8; frame++) OK(tw_tick(cx, 0.25, tick_in_a_second, &ticked_at));
    EXPECT(ticked_at == 1.25);
}

// The user data is where the first text lay, and which Say ran last.
static tw_status run_backwards(void *user, const tw_call *call) {
    tw_context cx = call->context;
    const char **texts = user;
    if (call->node_type == SAY) {
        EXPECT(texts[0] == NULL || texts[0] == call->inputs[0].text);
        texts[0] = call->inputs[0].text;
        texts[1] = strcmp(call->inputs[0].text, "first") == 0 ? "first came last" : "second came last";
        return TW_SUCCESS;
    }
    for (uint32_t child = call->child_count; child-- > 0;) {
        tw_status status;
        OK(tw_call_tick_child(cx, child, &status));
        EXPECT(status == TW_SUCCESS);
        OK(tw_call_halt_child(cx, child));
    }
    REFUSED(TW_ERROR_ARGUMENT, "no child at position 2", tw_call_tick_child(cx, 2, NULL));
    return TW_RUNNING;
}

static void a_composite_ticks_its_children_whose_inputs_reuse_their_memory(tw_context cx) {
    const char *texts[2] = {NULL, NULL};
    start(cx, TW_JSON({"type": "Backwards", "children": [
        {"type": "Say", "params": {"text": "first"}}, {"type": "Say", "params": {"text": "other"}}]}));
    for (int frame = 0; frame < 100; frame++) OK(tw_tick(cx, 1, run_backwards, texts));
    EXPECT_TEXT(texts[1], "first came last");
}

static tw_status draw(void *number, const tw_call *call) { return tw_call_random(call->context, number) == TW_OK; }

static void random_numbers_follow_from_the_seed(tw_context cx) {
    double numbers[3];
    load_root(cx, ACT_NODE);
    for (uint64_t number = 0; number < 3; number++) {
        tw_agent agent;
        OK(tw_agent_create(cx, PATH, number, number / 2, &agent));
        OK(tw_tick(cx, 1, draw, &numbers[number]));
        EXPECT(numbers[number] >= 0 && numbers[number] < 1);
    }
    EXPECT(numbers[0] == numbers[1]);
    EXPECT(numbers[0] != numbers[2]);
}

static void events_go_in_and_notices_come_out(tw_context cx) {
    tw_event bell, found;
    OK(tw_declare_event(cx, "bell", TW_JSON({"payload": "entity"}), &bell));
    OK(tw_declare_event(cx, "knock", NULL, NULL));
    tw_agent agent = start(cx, TW_JSON({"type": "Sequence", "children": [
        {"type": "WaitForEvent", "params": {"event": "bell"}}, {"type": "WaitForEvent", "params": {"event": "knock"}},
        {"type": "Emit", "params": {"event": "opened"}}, {"type": "End", "params": {"outcome": "welcomed"}}]}));
    tw_value visitor = tw_entity(9), wrong = tw_text("nobody");
    OK(tw_tick(cx, 1, NULL, NULL));
    REFUSED(TW_ERROR_WRONG_TYPE, "bell", tw_agent_post(cx, agent, bell, &wrong));
    OK(tw_find_event(cx, "thunder", &found));
    REFUSED(TW_ERROR_UNKNOWN_NAME, "thunder", tw_agent_post(cx, agent, found, NULL));
    OK(tw_agent_post(cx, agent, bell, &visitor));
    OK(tw_tick(cx, 1, NULL, NULL));
    OK(tw_agent_post_named(cx, agent, "knock", NULL));
    OK(tw_tick(cx, 1, NULL, NULL));

    const tw_notice *notices;
    size_t count;
    OK(tw_take_notices(cx, &notices, &count));
    OK(tw_find_event(cx, "opened", &found));
    EXPECT(count == 2);
    EXPECT(notices[0].kind == TW_EMITTED && notices[0].event == found);
    EXPECT(notices[0].agent == agent && notices[0].entity == 7);
    EXPECT(notices[1].kind == TW_FINISHED && notices[1].status == TW_SUCCESS);
    EXPECT_TEXT(info_of(cx, agent).outcome, "welcomed");
    EXPECT_TEXT(notices[0].text, "opened");
    EXPECT_TEXT(notices[1].text, "welcomed");
    OK(tw_take_notices(cx, &notices, &count));
    EXPECT(count == 0);
}

static tw_status raise_alarm(void *group, const tw_call *call) {
    tw_context cx = call->context;
    tw_value yes = tw_bool(1);
    if (call->hook == TW_BEGIN) OK(tw_group_set(cx, *(tw_group *)group, key(cx, "alarm"), &yes));
    return TW_RUNNING;
}

static void a_node_that_changes_its_own_group_does_not_sleep_through_it(tw_context cx) {
    tw_group group;
    tw_agent agent = start(cx, "{\"type\": \"Guard\", \"params\": {\"condition\": \"not alarm\"}, \"children\": [" WALK_NODE "]}");
    OK(tw_group_create(cx, &group));
    OK(tw_agent_join(cx, agent, group));
    for (int frame = 0; frame < 2; frame++) OK(tw_tick(cx, 1, raise_alarm, &group));
    EXPECT(info_of(cx, agent).status == TW_FAILURE);

    tw_value alarm;
    REFUSED(TW_ERROR_REFUSED, "alarm", tw_group_remove(cx, group, key(cx, "alarm")));
    OK(tw_agent_leave(cx, agent));
    OK(tw_group_remove(cx, group, key(cx, "alarm")));
    OK(tw_group_get(cx, group, key(cx, "alarm"), &alarm));
    EXPECT(alarm.kind == TW_UNSET);
    EXPECT(get(cx, agent, "alarm").integer == 1);
}

void test_nodes(void) {
    run(a_latent_action_costs_no_call_until_it_is_finished);
    run(halting_restarting_and_removing_run_their_hooks);
    run(a_latent_action_gets_the_tick_that_it_asks_for);
    run(a_composite_ticks_its_children_whose_inputs_reuse_their_memory);
    run(random_numbers_follow_from_the_seed);
    run(events_go_in_and_notices_come_out);
    run(a_node_that_changes_its_own_group_does_not_sleep_through_it);
}
