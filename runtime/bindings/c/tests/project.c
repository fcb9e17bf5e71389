// Declarations, files, reloads, lines and rows.

#include "game.h"

static void the_catalog_declares_the_same_again(tw_context cx) {
    const char *catalog, *again;
    uint32_t declared, found;
    tw_context other;
    OK(tw_declare_catalog(cx, TW_JSON({"format": 1, "types": {"Mood": {"type": "enum", "values": ["calm", "wild"]}}}), 0));
    OK(tw_declare_node(cx, "Feel", TW_JSON({"kind": "command", "params": {"mood": "Mood"}}), 0, &declared));
    OK(tw_find_node_type(cx, "Feel", &found));
    EXPECT(declared == 4 && found == 4);
    REFUSED(TW_ERROR_UNKNOWN_NAME, "Fly", tw_find_node_type(cx, "Fly", &found));
    REFUSED(TW_ERROR_ARGUMENT, "twice", tw_declare_node(cx, "Feel", TW_JSON({"kind": "action"}), 0, NULL));
    load_root(cx, TW_JSON({"type": "Feel", "params": {"mood": "bored"}}));
    REFUSED(TW_ERROR_LOAD, "calm", tw_check(cx, PATH, NULL));

    OK(tw_catalog(cx, &catalog));
    OK(tw_context_create(&other));
    EXPECT(tw_declare_catalog(other, catalog, TW_BEGIN) == TW_OK);
    EXPECT(tw_catalog(other, &again) == TW_OK);
    EXPECT_TEXT(again, catalog);
    OK(tw_context_destroy(other));
}

static void a_misspelt_type_is_refused_wherever_it_is_declared(tw_context cx) {
    const char *catalogs[] = {
        TW_JSON({"format": 1, "types": {"Route": {"type": "list", "item": "vector2"}}}),
        TW_JSON({"format": 1, "nodes": {"Fly": {"kind": "action", "params": {"to": "vector2"}}}}),
        TW_JSON({"format": 1, "nodes": {"Fly": {"kind": "action"}}, "events": {"noise": {"payload": "vector2"}}}),
    };
    for (size_t at = 0; at < 3; at++) REFUSED(TW_ERROR_ARGUMENT, "'vector2'", tw_declare_catalog(cx, catalogs[at], 0));
    REFUSED(TW_ERROR_ARGUMENT, "'vector2'", tw_declare_event(cx, "noise", TW_JSON({"payload": "vector2"}), NULL));
    OK(tw_declare_node(cx, "Fly", TW_JSON({"kind": "action"}), 0, NULL));
}

static void write_file(const char *folder, const char *name, const char *text) {
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void a_broken_file_in_a_folder_stops_only_its_own_tree(const char *folder) {
    tw_context cx = new_context();
    write_file(folder, "a.tree.json", "\xef\xbb\xbf{\"format\": 1,\r\n\"root\": {\"type\": \"Act\", \"childern\": []}}");
    write_file(folder, "b.tree.json", "{\"format\": 1,\n\"root\": {\"type\": \"Fly\"}}");
    REFUSED(TW_ERROR_LOAD, "no-such-folder", tw_load_folder(cx, "no-such-folder"));
    OK(tw_load_folder(cx, folder));
    tw_value paths;
    const char *warnings;
    OK(tw_tree_paths(cx, &paths));
    EXPECT(paths.count == 2);
    OK(tw_check(cx, paths.items[0].text, &warnings));
    EXPECT_PART(warnings, "childern");
    REFUSED(TW_ERROR_LOAD, "b.tree.json:2", tw_check(cx, paths.items[1].text, &warnings));
    OK(tw_context_destroy(cx));
}

static void a_reload_halts_only_what_does_not_go_on(tw_context cx) {
    Game game = {0};
    const char *losses;
    start(cx, WALK_NODE);
    OK(tw_tick(cx, 1, note_call, &game));
    load_root(cx, "{\"type\": \"Sequence\", \"children\": [" WALK_NODE "]}");
    OK(tw_reload(cx, note_call, &game, &losses));
    EXPECT_TEXT(losses, "");
    load_root(cx, TW_JSON({"type": "Fly"}));
    REFUSED(TW_ERROR_LOAD, "Fly", tw_reload(cx, note_call, &game, NULL));
    EXPECT(tw_action_is_running(cx, game.ticket));
    load_root(cx, ACT_NODE);
    OK(tw_reload(cx, note_call, &game, &losses));
    EXPECT_PART(losses, "entity 7");
    EXPECT_TEXT(game.hooks, "bhe");
}

typedef struct {
    char said[64];
    const tw_line *line;
} Speech;

static tw_status say(void *user, const tw_call *call) {
    tw_context cx = call->context;
    Speech *speech = user;
    size_t count;
    snprintf(speech->said, sizeof speech->said, "%s", call->inputs[0].text);
    OK(tw_call_lines(cx, 0, &speech->line, &count));
    EXPECT(count == 1);
    return TW_SUCCESS;
}

static void lines_follow_the_language(tw_context cx) {
    const char *french = TW_JSON({"format": 1, "lines": {"left": {"source": "{goal} left", "text": "Plus que {goal}"}}});
    const char *text;
    Speech speech;
    tw_value languages;
    int32_t is_translated;
    tw_agent agent = start(cx, TW_JSON({"type": "Say", "params": {"text": {"$text": "{goal} left", "id": "left"}}}));
    OK(tw_load_file(cx, "fr.translation.json", french, strlen(french)));
    OK(tw_tick(cx, 1, say, &speech));
    EXPECT_TEXT(speech.said, "3 left");
    EXPECT_TEXT(speech.line->id, "left");
    EXPECT_TEXT(speech.line->values.items[0].text, "goal");
    EXPECT(speech.line->values.items[1].integer == 3);

    OK(tw_set_language(cx, "de", &is_translated));
    EXPECT(!is_translated);
    OK(tw_languages(cx, &languages));
    OK(tw_set_language(cx, languages.items[0].text, &is_translated));
    EXPECT(is_translated);
    OK(tw_line_text(cx, speech.line->saved, &text));
    EXPECT_TEXT(text, "Plus que 3");
    EXPECT_TEXT(speech.line->text, "3 left");
    OK(tw_reload(cx, NULL, NULL, NULL));
    OK(tw_agent_restart(cx, agent, NULL, NULL));
    OK(tw_tick(cx, 1, say, &speech));
    EXPECT_TEXT(speech.said, "Plus que 3");
}

static void rows_show_how_nodes_ended(tw_context cx) {
    Game game = {0};
    tw_agent agent = start(cx, "{\"id\": \"root\", \"type\": \"Sequence\", \"children\": [" ACT_NODE ", " WALK_NODE
                               ", {\"id\": \"last\", \"type\": \"Inverter\", \"children\": [{\"type\": \"Idle\"}]}]}");
    const char *ids[] = {"root", "act", "walk", "last"}, *id;
    int32_t statuses[] = {TW_ROW_RUNNING, TW_ROW_SUCCEEDED, TW_ROW_RUNNING, TW_ROW_IDLE};
    const tw_row *rows;
    size_t count;
    OK(tw_agent_observe(cx, agent, TW_OBSERVE_MONITOR));
    OK(tw_tick(cx, 1, note_call, &game));
    OK(tw_agent_rows(cx, agent, 0, &rows, &count));
    EXPECT(count == 5);
    OK(tw_agent_rows(cx, agent, 1, &rows, &count));
    EXPECT(count == 4);
    for (size_t row = 0; row < count; row++) {
        OK(tw_agent_node_id(cx, agent, rows[row].node, &id));
        EXPECT_TEXT(id, ids[row]);
        EXPECT(rows[row].status == statuses[row]);
        EXPECT(rows[row].depth == (row > 0));
    }
    EXPECT_PART(rows[2].caption, "Walk");
}

void test_project(const char *scratch) {
    run(the_catalog_declares_the_same_again);
    run(a_misspelt_type_is_refused_wherever_it_is_declared);
    a_broken_file_in_a_folder_stops_only_its_own_tree(scratch);
    run(a_reload_halts_only_what_does_not_go_on);
    run(lines_follow_the_language);
    run(rows_show_how_nodes_ended);
}
