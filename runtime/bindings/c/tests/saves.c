// Saves and snapshots.

#include "game.h"

static void an_agent_and_its_group_go_on_in_another_context(tw_context old) {
    for (int32_t format = TW_SAVE_JSON; format <= TW_SAVE_BINARY; format++) {
        tw_context cx = old;
        Game game = {0};
        tw_agent agent = start(cx, WALK_NODE);
        tw_group group;
        const uint8_t *agent_bytes, *group_bytes;
        size_t agent_size, group_size;
        OK(tw_group_create(cx, &group));
        OK(tw_agent_join(cx, agent, group));
        OK(set(cx, agent, key(cx, "alarm"), tw_bool(1)));
        OK(tw_tick(cx, 1, note_call, &game));
        OK(tw_agent_save(cx, agent, format, note_call, &game, &agent_bytes, &agent_size));
        OK(tw_group_save(cx, group, format, &group_bytes, &group_size));
        OK(tw_agent_discard(cx, agent, note_call, &game));

        cx = new_context();
        tw_report report;
        tw_value alarm;
        REFUSED(TW_ERROR_LOAD, PATH, tw_agent_restore(cx, format, agent_bytes, agent_size, 8, NULL, NULL, &agent, NULL));
        load_root(cx, WALK_NODE);
        OK(tw_agent_restore(cx, format, agent_bytes, agent_size, 8, note_call, &game, &agent, &report));
        OK(tw_group_restore(cx, format, group_bytes, group_size, &group));
        OK(tw_group_get(cx, group, key(cx, "alarm"), &alarm));
        EXPECT(alarm.integer == 1);
        EXPECT(report.is_exact);
        EXPECT_TEXT(game.hooks, "bsfr");
        EXPECT_TEXT(game.restored, "42 halfway");
        OK(tw_action_finish(cx, game.ticket, TW_SUCCESS, NULL));
        OK(tw_tick(cx, 1, note_call, &game));
        tw_agent_info info = info_of(cx, agent);
        EXPECT(info.status == TW_SUCCESS && info.entity == 8 && info.ticks == 2);
        OK(tw_context_destroy(cx));
    }
}

static void the_report_names_the_clean_ups_that_a_patch_skips(tw_context cx) {
    Game game = {0};
    tw_agent agent = start(cx, "{\"id\": \"tidy\", \"type\": \"Finally\", \"children\": [" WALK_NODE ", " ACT_NODE "]}");
    const uint8_t *bytes;
    size_t size;
    tw_report report;
    OK(tw_tick(cx, 1, note_call, &game));
    OK(tw_agent_save(cx, agent, TW_SAVE_BINARY, note_call, &game, &bytes, &size));
    load_root(cx, ACT_NODE);
    OK(tw_agent_restore(cx, TW_SAVE_BINARY, bytes, size, 7, note_call, &game, &agent, &report));
    EXPECT(!report.is_exact && report.skipped_clean_ups.count == 1);
    EXPECT_TEXT(report.skipped_clean_ups.items[0].text, "tidy");
    EXPECT_PART(report.text, "walk");
}

static void a_damaged_save_is_refused_or_runs(tw_context cx) {
    for (int32_t format = TW_SAVE_JSON; format <= TW_SAVE_BINARY; format++) {
        Game game = {0};
        tw_agent agent = start(cx, WALK_NODE);
        tw_value reached = tw_float(1);
        const uint8_t *bytes;
        size_t size;
        OK(tw_tick(cx, 1, note_call, &game));
        OK(tw_action_set_output(cx, game.ticket, 1, &reached));
        OK(tw_agent_save(cx, agent, format, note_call, &game, &bytes, &size));
        OK(tw_agent_discard(cx, agent, NULL, NULL));
        REFUSED(TW_ERROR_SAVE, "save", tw_group_restore(cx, format, bytes, 3, &agent));
        uint8_t *damaged = malloc(size);
        for (size_t at = 0; at < size; at++) {
            REFUSED(TW_ERROR_SAVE, "save", tw_agent_restore(cx, format, bytes, at, 7, NULL, NULL, &agent, NULL));
            memcpy(damaged, bytes, size);
            damaged[at] ^= (uint8_t)(1 << at % 8);
            tw_result result = tw_agent_restore(cx, format, damaged, size, 7, note_call, &game, &agent, NULL);
            EXPECT(result == TW_OK || result == TW_ERROR_SAVE || result == TW_ERROR_LOAD);
            if (result == TW_OK) {
                OK(tw_tick(cx, 1, note_call, &game));
                OK(tw_agent_destroy(cx, agent, note_call, &game));
            }
        }
        free(damaged);
    }
}

static void a_rollback_brings_back_handles_and_tickets(tw_context cx) {
    Game game = {0};
    tw_snapshot snapshot;
    tw_agent agent = start(cx, WALK_NODE);
    OK(tw_tick(cx, 1, note_call, &game));
    tw_ticket ticket = game.ticket;
    OK(tw_snapshot_create(cx, &snapshot));
    OK(tw_snapshot_take(cx, snapshot, note_call, &game));
    OK(tw_agent_destroy(cx, agent, note_call, &game));
    tw_agent later = start(cx, WALK_NODE);
    OK(tw_tick(cx, 1, note_call, &game));

    OK(tw_snapshot_roll_back(cx, snapshot, note_call, &game));
    EXPECT_TEXT(game.hooks, "bshebfr");
    EXPECT_TEXT(game.restored, "42 halfway");
    REFUSED(TW_ERROR_HANDLE, "agent", tw_agent_leave(cx, later));
    OK(tw_action_finish(cx, ticket, TW_FAILURE, "no path"));
    OK(tw_tick(cx, 1, note_call, &game));
    EXPECT(info_of(cx, agent).status == TW_FAILURE);
}

void test_saves(void) {
    run(an_agent_and_its_group_go_on_in_another_context);
    run(the_report_names_the_clean_ups_that_a_patch_skips);
    run(a_damaged_save_is_refused_or_runs);
    run(a_rollback_brings_back_handles_and_tickets);
}
