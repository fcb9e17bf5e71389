// The C++ wrapper, with the static library and no exceptions or RTTI.

#include <string>
#include <vector>

#include "expect.h"
#include "treewright.hpp"

using namespace treewright;

static Agent start(Context &cx, const std::string &root) {
    const std::string keys = TW_JSON({"thing": {}, "made": "int", "alarm": {"type": "bool", "scope": "group"}});
    EXPECT(cx.load_file("t.tree.json", "{\"format\": 1, \"blackboard\": " + keys + ", \"root\": " + root + "}"));
    const Result<Agent> agent = cx.create("t.tree.json", 7, 1);
    OK(agent.code);
    return *agent;
}

static void values_take_their_kind_from_their_type() {
    Context cx;
    const Agent agent = start(cx, TW_JSON({"type": "Idle"}));
    const auto through = [&](Value value) {
        EXPECT(agent.set(cx.key("thing"), value));
        return *agent.get(cx.key("thing"));
    };
    EXPECT(through({}).kind == TW_UNSET);
    EXPECT(through(std::string("owned")).as_text() == "owned");
    static_assert(!std::is_reference_v<decltype(*cx.take_notices())>, "a loop over it would outlive it");
    EXPECT(through(true).kind == TW_BOOL);
    EXPECT(through(0).kind == TW_INT);
    EXPECT(through(size_t{5}).integer == 5);
    EXPECT(through(0.5f).x == 0.5);
    EXPECT(through(tw_vec3(1, 2, 3)).z == 3);
    EXPECT(through("words").as_text() == "words");
    EXPECT(through(std::string_view("words", 4)).as_text() == "word");
    EXPECT(through(1).as_text().empty());
    static_assert(!std::is_convertible_v<int *, Value>);
}

static void errors_are_results() {
    Agent outlives;
    EXPECT(outlives.halt().code == TW_ERROR_HANDLE);
    {
        Context cx;
        outlives = start(cx, TW_JSON({"type": "Idle"}));
        const Result<Agent> missing = cx.create("missing.tree.json", 0, 0);
        EXPECT(!missing);
        EXPECT_PART(cx.error(), "missing.tree.json");
        EXPECT(!missing->tick(1));
        EXPECT(!cx.load_folder("no-such-folder"));
        EXPECT(!cx.declare("Run", "{}", 0, [](Call) { return true; }));
        EXPECT(outlives.set(cx.key(nullptr), 1).code == TW_ERROR_HANDLE);

        OK(tw_declare_node(cx, "Bare", TW_JSON({"kind": "condition"}), 0, nullptr));
        EXPECT(*start(cx, TW_JSON({"type": "Bare"})).tick(1) == TW_FAILURE);
        EXPECT(cx.declare("Yes", TW_JSON({"kind": "condition"}), 0, [](Call) { return true; }));
        EXPECT(*start(cx, TW_JSON({"type": "Bare"})).tick(1) == TW_FAILURE);
        EXPECT(*start(cx, TW_JSON({"type": "Yes"})).tick(1) == TW_SUCCESS);
    }
    EXPECT(outlives.destroy().code == TW_ERROR_HANDLE);
}

static void a_latent_action_is_saved_rolled_back_reloaded_and_finished() {
    Context cx;
    std::vector<uint32_t> hooks;
    tw_ticket ticket = 0;
    const char *json = TW_JSON({"kind": "action", "params": {"made": {"type": "int", "output": true}}});
    EXPECT(cx.declare("Work", json, TW_BEGIN | TW_HALT | TW_SAVE, [&](Call call) {
        hooks.push_back(call->hook);
        ticket = call->ticket;
        if (call->hook == TW_BEGIN) call.state<double>() = 1.5;
        if (call->hook == TW_SAVE) EXPECT(call.save("abc", 3));
        if (call->hook == TW_RESTORE) EXPECT(call.state<double>() == 1.5 && call->saved_size == 3);
        EXPECT(call.tick_after(100));
        return TW_RUNNING;
    }));
    EXPECT_PART(*cx.catalog(), "\"Work\"");
    const Agent first = start(cx, TW_JSON({"id": "work", "type": "Work", "params": {"made": {"$key": "made"}}}));
    EXPECT(*cx.sync_link());
    EXPECT(cx.tick(1));
    const Span<uint8_t> saved = *first.save();
    EXPECT(first.discard());
    const Agent agent = *cx.restore(saved, 8);
    tw_snapshot snapshot;
    OK(tw_snapshot_create(cx, &snapshot));
    EXPECT(cx.take_snapshot(snapshot));
    EXPECT(agent.restart());
    EXPECT(cx.roll_back(snapshot));
    EXPECT_TEXT(*cx.reload(), "");
    EXPECT(hooks == std::vector<uint32_t>{TW_BEGIN, TW_SAVE, TW_FORGET, TW_RESTORE, TW_SAVE, TW_HALT, TW_RESTORE});

    EXPECT(cx.set_output(ticket, 0, 12));
    EXPECT(cx.finish(ticket, TW_SUCCESS));
    EXPECT(agent.set_paused(true));
    EXPECT(cx.tick(1));
    EXPECT(cx.take_notices()->size == 0);
    EXPECT(*agent.tick(1) == TW_SUCCESS);
    EXPECT(agent.get(cx.key("made"))->integer == 12);
    EXPECT(agent.info()->entity == 8);
    EXPECT((*cx.take_notices())[0].agent == agent);
}

static void nodes_tick_children_read_lines_and_declare_others() {
    Context cx;
    std::string said;
    EXPECT(cx.declare("Twice", TW_JSON({"kind": "decorator"}), 0, [&](Call call) {
        for (int number = 0; number < 100; number++) {
            EXPECT(cx.declare(("Late" + std::to_string(number)).c_str(), TW_JSON({"kind": "command"}), 0, nullptr));
        }
        EXPECT(call.tick_child(0) == TW_SUCCESS && call.tick_child(0) == TW_SUCCESS);
        EXPECT(call.halt_child(0));
        said += ".";
        return call.tick_child(1);
    }));
    const char *json = TW_JSON({"kind": "command", "params": {
        "text": {"type": "string", "translate": true}, "made": {"type": "int", "output": true}}});
    EXPECT(cx.declare("Say", json, 0, [&](Call call) {
        const Result<Span<tw_line>> lines = call.lines(0);
        for (const tw_line &line : *lines) said += line.text;
        EXPECT(call.input(0).as_text() == "Ho" && call.input(2).kind == TW_UNSET);
        EXPECT(call.set_output(1, call.input(1).integer + 1));
        return *call.random() > 0;
    }));
    const Agent agent = start(cx, TW_JSON({"type": "Twice", "children": [
        {"type": "Say", "params": {"text": "Ho", "made": {"$key": "made"}}}]}));
    EXPECT(*agent.tick(1) == TW_FAILURE);
    EXPECT(said == "HoHo.");
    EXPECT(agent.get(cx.key("made"))->integer == 2);
}

static void agents_hear_events_and_share_keys() {
    Context cx;
    const std::string root = TW_JSON({"type": "WaitForEvent", "params": {"event": "bell"}});
    const Agent first = start(cx, root), second = start(cx, root);
    tw_group group;
    OK(tw_group_create(cx, &group));
    EXPECT(first.join(group) && second.join(group));
    EXPECT(first.set(cx.key("alarm"), true));
    EXPECT(cx.tick(1));
    EXPECT(second.leave());
    EXPECT(second.get(cx.key("alarm"))->integer == 1);
    EXPECT(second.post(cx.event("bell")));
    EXPECT(cx.tick(1));
    EXPECT(first.info()->status == TW_RUNNING);
    EXPECT(second.info()->status == TW_SUCCESS);
}

int main() {
    values_take_their_kind_from_their_type();
    errors_are_results();
    a_latent_action_is_saved_rolled_back_reloaded_and_finished();
    nodes_tick_children_read_lines_and_declare_others();
    agents_hear_events_and_share_keys();
    puts("The C++ tests passed.");
}
