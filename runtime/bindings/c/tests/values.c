// Values in both directions, and how long they last.

#include <math.h>

#include "game.h"

static void expect_same(const tw_value *left, const tw_value *right) {
    EXPECT(left->kind == right->kind && left->count == right->count && left->integer == right->integer);
    EXPECT(left->x == right->x && left->y == right->y && left->z == right->z);
    if (left->kind == TW_TEXT) {
        EXPECT(memcmp(left->text, right->text, left->count + 1) == 0);
        return;
    }
    for (uint32_t at = 0; at < left->count * (left->kind == TW_RECORD ? 2 : 1); at++) {
        expect_same(&left->items[at], &right->items[at]);
    }
}

static tw_status copy_input(void *expected, const tw_call *call) {
    expect_same(&call->inputs[0], expected);
    return tw_call_set_output(call->context, 1, &call->inputs[0]) == TW_OK;
}

static void every_kind_passes_through_a_node_unchanged(tw_context cx) {
    tw_value with_zero = tw_text("a\0b"), items[] = {tw_int(1), tw_text("two")};
    with_zero.count = 3;
    tw_value fields[] = {tw_text("items"), tw_list(items, 2), tw_text("where"), tw_vec2(1, 2)};
    tw_value values[] = {
        tw_unset(),       tw_bool(7),           tw_int(INT64_MIN),     tw_float(0.1),        tw_text("caf\xc3\xa9"),
        tw_text(""),      with_zero,            tw_vec2(1, -2),        tw_vec3(1, 2, 1e300), tw_entity(UINT64_MAX),
        tw_list(NULL, 0), tw_color(0xff880080), tw_record(fields, 2),
    };
    for (size_t at = 0; at < sizeof values / sizeof *values; at++) {
        tw_agent agent = start(cx, ACT_NODE);
        OK(set(cx, agent, key(cx, "thing"), values[at]));
        OK(tw_tick(cx, 1, copy_input, &values[at]));
        EXPECT(info_of(cx, agent).status == TW_SUCCESS);
        tw_value copy = get(cx, agent, "copy");
        expect_same(&copy, &values[at]);
    }
}

static void a_faulty_value_is_refused_and_changes_nothing(tw_context cx) {
    tw_agent agent = start(cx, ACT_NODE);
    tw_key thing = key(cx, "thing");
    tw_value unknown = tw_make_value(99, 0, 0, 0, 0), unset = tw_unset(), no_text = tw_text(NULL), loop = tw_list(&loop, 1);
    tw_value unnamed[] = {tw_int(1), tw_int(2)};
    no_text.count = 4;
    OK(set(cx, agent, thing, tw_int(5)));
    REFUSED(TW_ERROR_ARGUMENT, "unknown kind 99", set(cx, agent, thing, unknown));
    REFUSED(TW_ERROR_ARGUMENT, "not UTF-8", set(cx, agent, thing, tw_text("caf\xe9")));
    REFUSED(TW_ERROR_ARGUMENT, "'text' is null", set(cx, agent, thing, no_text));
    REFUSED(TW_ERROR_ARGUMENT, "'items' is null", set(cx, agent, thing, tw_list(NULL, 1)));
    REFUSED(TW_ERROR_ARGUMENT, "is unset", set(cx, agent, thing, tw_list(&unset, 1)));
    REFUSED(TW_ERROR_ARGUMENT, "32 levels", set(cx, agent, thing, loop));
    REFUSED(TW_ERROR_ARGUMENT, "1000000 parts", set(cx, agent, thing, tw_list(&unset, UINT32_MAX)));
    REFUSED(TW_ERROR_ARGUMENT, "not text", set(cx, agent, thing, tw_record(unnamed, 1)));
    REFUSED(TW_ERROR_WRONG_TYPE, "'goal'", set(cx, agent, key(cx, "goal"), tw_float(0.5)));
    REFUSED(TW_ERROR_WRONG_TYPE, "'reached'", set(cx, agent, key(cx, "reached"), tw_float(NAN)));
    REFUSED(TW_ERROR_UNKNOWN_NAME, "'gaol'", set(cx, agent, key(cx, "gaol"), tw_int(1)));
    EXPECT(get(cx, agent, "thing").integer == 5);
    EXPECT(get(cx, agent, "goal").integer == 3);
}

static void one_bad_write_of_many_does_not_stop_the_rest(tw_context cx) {
    tw_agent agent = start(cx, ACT_NODE);
    tw_write writes[] = {{agent, key(cx, "goal"), tw_bool(1)}, {0, 0, tw_unset()}, {agent, key(cx, "reached"), tw_int(4)}};
    REFUSED(TW_ERROR_WRONG_TYPE, "'goal'", tw_set_many(cx, writes, 3));
    EXPECT(get(cx, agent, "reached").x == 4.0);
    OK(tw_set_many(cx, NULL, 0));
}

static void many_writes_reach_their_own_agents_in_order(tw_context cx) {
    tw_agent first = start(cx, ACT_NODE), second = start(cx, ACT_NODE);
    tw_key goal = key(cx, "goal"), reached = key(cx, "reached"), thing = key(cx, "thing");
    tw_write writes[] = {
        {first, goal, tw_int(1)},  {first, thing, tw_text("a")},   {first, goal, tw_int(2)},     {second, goal, tw_int(7)},
        {second, goal, tw_int(8)}, {first, reached, tw_float(.5)}, {second, reached, tw_int(9)},
    };
    OK(tw_set_many(cx, writes, sizeof writes / sizeof *writes));
    EXPECT(get(cx, first, "goal").integer == 2 && get(cx, first, "reached").x == .5);
    EXPECT(get(cx, first, "thing").kind == TW_TEXT && get(cx, second, "thing").kind == TW_UNSET);
    EXPECT(get(cx, second, "goal").integer == 8 && get(cx, second, "reached").x == 9.0);
}

static void results_outlast_calls_of_other_functions(tw_context cx) {
    tw_agent agent = start(cx, ACT_NODE);
    tw_value record;
    const char *catalog;
    OK(set(cx, agent, key(cx, "thing"), tw_text("kept")));
    OK(tw_agent_keys(cx, agent, &record));
    tw_value thing = get(cx, agent, "thing");
    OK(tw_catalog(cx, &catalog));
    OK(set(cx, agent, key(cx, "thing"), tw_unset()));
    EXPECT_TEXT(thing.text, "kept");
    EXPECT(record.kind == TW_RECORD && record.count == 5);
    for (uint32_t field = 0; field < record.count; field++) {
        const tw_value *pair = &record.items[2 * field];
        if (strcmp(pair[0].text, "thing") == 0) {
            EXPECT_TEXT(pair[1].text, "kept");
        } else {
            EXPECT(pair[1].kind == get(cx, agent, pair[0].text).kind);
        }
    }
}

static tw_status sum_inputs(void *sum, const tw_call *call) {
    for (uint32_t at = 0; at < call->input_count; at++) *(int64_t *)sum += call->inputs[at].integer * (at + 1);
    return TW_SUCCESS;
}

static void a_node_may_have_many_inputs(tw_context cx) {
    int64_t sum = 0;
    OK(tw_declare_node(cx, "Sum", TW_JSON({"kind": "condition", "params": {"a": "int", "b": "int", "c": "int", "d": "int",
        "e": "int", "f": "int", "g": "int", "h": "int", "i": "int"}}), 0, NULL));
    start(cx, TW_JSON({"type": "Sum", "params": {"i": 100, "a": 1, "b": 1, "c": 1, "d": 1, "e": 1, "f": 1, "g": 1, "h": 1}}));
    OK(tw_tick(cx, 1, sum_inputs, &sum));
    EXPECT(sum == 936);
}

void test_values(void) {
    run(every_kind_passes_through_a_node_unchanged);
    run(a_faulty_value_is_refused_and_changes_nothing);
    run(one_bad_write_of_many_does_not_stop_the_rest);
    run(many_writes_reach_their_own_agents_in_order);
    run(results_outlast_calls_of_other_functions);
    run(a_node_may_have_many_inputs);
}
