// The suite's player. runtime/bindings/suite/README.md describes what it reads and writes.
// Usage: player FOLDER TRANSCRIPT [--untraced | --every-tick]

#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>

#include "expect.h"

typedef struct {
    tw_status result;
    uint64_t ticks;
    // A record.
    tw_value outputs;
} Outcome;

typedef struct Stub {
    struct Stub *next;
    const char *node;
    // Those that are left.
    Outcome *outcomes;
    size_t outcome_count;
    // While its action runs.
    bool is_running;
    Outcome running;
    tw_ticket ticket;
    uint32_t node_type;
} Stub;

typedef struct {
    bool is_command;
    uint32_t param_count;
    const char **params;
    bool *is_output;
} Type;

static FILE *script, *transcript;
static bool is_traced, ticks_actions;
static tw_context cx;
static tw_agent agent;
static tw_group group;
static Type types[1024];
static Stub *stubs;

// All that has been read, which is freed at the end.
static void **blocks;

static void *allocate(size_t size) {
    void **block = calloc(1, 2 * sizeof(void *) + size);
    EXPECT(block);
    block[0] = blocks;
    blocks = block;
    return block + 2;
}

static bool is(const char *word, const char *wanted) { return strcmp(word, wanted) == 0; }

// Empty at the end of the script.
static char *read_word(void) {
    char word[4096] = "";
    EXPECT(fscanf(script, "%4095s", word) == 1 || feof(script));
    return strcpy(allocate(strlen(word) + 1), word);
}

static uint64_t read_whole(void) { return strtoull(read_word(), NULL, 10); }
static double read_number(void) { return strtod(read_word(), NULL); }

static tw_value read_text(void) {
    char *word = read_word();
    uint32_t size = 0;
    for (const char *from = word + 1; *from; from += *from == '%' ? 3 : 1) {
        word[size++] = *from == '%' ? (char)strtol((char[]){from[1], from[2], 0}, NULL, 16) : *from;
    }
    word[size] = 0;
    return (tw_value){.kind = TW_TEXT, .count = size, .text = word};
}

static const char *const RESULTS[] = {"failure", "success", "running"};
static const char *const KINDS[] = {"none", "bool", "int", "float", "text", "vec2", "vec3", "entity", "color", "list", "record"};

static int32_t read_one_of(const char *const *words, int32_t count) {
    const char *word = read_word();
    for (int32_t at = 0; at < count; at++) {
        if (is(word, words[at])) return at;
    }
    FAIL("'%s' does not belong there\n", word);
}

static tw_value read_value(void);

static tw_value read_items(tw_kind kind) {
    uint32_t count = (uint32_t)read_whole();
    tw_value *items = allocate(2 * count * sizeof *items), *item = items;
    for (uint32_t at = 0; at < count; at++) {
        if (kind == TW_RECORD) *item++ = tw_text(read_word());
        *item++ = read_value();
    }
    return (tw_value){.kind = kind, .count = count, .items = items};
}

static tw_value read_value(void) {
    tw_value value = {.kind = read_one_of(KINDS, 11)};
    if (value.kind == TW_TEXT) return read_text();
    if (value.kind == TW_LIST || value.kind == TW_RECORD) return read_items(value.kind);
    if (value.kind == TW_BOOL || value.kind == TW_INT || value.kind == TW_ENTITY) value.integer = (int64_t)read_whole();
    if (value.kind == TW_FLOAT || value.kind == TW_VEC2 || value.kind == TW_VEC3) value.x = read_number();
    if (value.kind == TW_VEC2 || value.kind == TW_VEC3) value.y = read_number();
    if (value.kind == TW_VEC3) value.z = read_number();
    for (int part = 0; value.kind == TW_COLOR && part < 4; part++) value.integer = value.integer << 8 | (int64_t)read_whole();
    return value;
}

#define WRITE(...) fprintf(transcript, __VA_ARGS__)

static void write_value(tw_value value) {
    WRITE(" %s", KINDS[value.kind]);
    if (value.kind == TW_BOOL || value.kind == TW_INT) WRITE(" %" PRId64, value.integer);
    if (value.kind == TW_ENTITY) WRITE(" %" PRIu64, (uint64_t)value.integer);
    if (value.kind == TW_FLOAT || value.kind == TW_VEC2 || value.kind == TW_VEC3) WRITE(" %.17g", value.x);
    if (value.kind == TW_VEC2 || value.kind == TW_VEC3) WRITE(" %.17g", value.y);
    if (value.kind == TW_VEC3) WRITE(" %.17g", value.z);
    for (int shift = 24; value.kind == TW_COLOR && shift >= 0; shift -= 8) WRITE(" %d", (int)(value.integer >> shift & 255));
    if (value.kind == TW_TEXT) {
        WRITE(" '");
        for (uint32_t at = 0; at < value.count; at++) {
            unsigned char byte = (unsigned char)value.text[at];
            WRITE(isalnum(byte) ? "%c" : "%%%02X", byte);
        }
    }
    if (value.kind == TW_LIST || value.kind == TW_RECORD) {
        WRITE(" %" PRIu32, value.count);
        for (uint32_t at = 0; at < value.count; at++) {
            if (value.kind == TW_RECORD) WRITE(" %s", value.items++->text);
            write_value(*value.items++);
        }
    }
}

static void write_line(const char *verb, const char *name, tw_value value) {
    WRITE("%s %s", verb, name);
    write_value(value);
    WRITE("\n");
}

static Stub *stub_of(const char *node) {
    for (Stub *stub = stubs; stub; stub = stub->next) {
        if (is(stub->node, node)) return stub;
    }
    Stub *stub = allocate(sizeof *stub);
    *stub = (Stub){.next = stubs, .node = strcpy(allocate(strlen(node) + 1), node)};
    return stubs = stub;
}

static bool is_due(const Outcome *outcome) { return outcome->ticks == 0 && outcome->result != TW_RUNNING; }

// Writes the outputs by `ticket`, or else through the current call.
static tw_status end(Stub *stub, tw_ticket ticket) {
    const tw_value *field = stub->running.outputs.items;
    const Type *type = &types[stub->node_type];
    for (uint32_t left = stub->running.outputs.count; left > 0; left--, field += 2) {
        uint32_t position = 0;
        while (!is(type->params[position], field[0].text)) EXPECT(++position < type->param_count);
        OK(ticket ? tw_action_set_output(cx, ticket, position, &field[1]) : tw_call_set_output(cx, position, &field[1]));
    }
    stub->is_running = false;
    return stub->running.result;
}

static tw_status start(Stub *stub, const tw_call *call) {
    const Type *type = &types[call->node_type];
    WRITE("saw %s %" PRIu32, stub->node, call->input_count);
    for (uint32_t position = 0; position < call->input_count; position++) {
        WRITE(" %s", type->params[position]);
        write_value(type->is_output[position] ? tw_unset() : call->inputs[position]);
    }
    WRITE("\n");

    EXPECT(stub->outcome_count > 0);
    stub->running = *stub->outcomes;
    if (stub->outcome_count > 1) stub->outcomes++, stub->outcome_count--;
    stub->is_running = true;
    stub->ticket = call->ticket;
    stub->node_type = call->node_type;
    tw_status status = is_due(&stub->running) ? end(stub, 0) : TW_RUNNING;
    if (type->is_command && status == TW_FAILURE) OK(tw_call_fail(cx, "its stub says so"));
    return status;
}

static tw_status run_stub(void *user, const tw_call *call) {
    const char *node;
    (void)user;
    OK(tw_agent_node_id(cx, call->agent, call->node, &node));
    Stub *stub = stub_of(node);
    switch (call->hook) {
    case TW_RUN:
    case TW_PREPARE:
        return start(stub, call);
    case TW_BEGIN:
        WRITE("began %s\n", node);
        break;
    case TW_TICK:
        if (is_due(&stub->running)) return end(stub, 0);
        break;
    case TW_HALT:
        WRITE("halted %s\n", node);
        stub->is_running = false;
        break;
    }
    return TW_RUNNING;
}

static void tick(double dt) {
    for (Stub *stub = stubs; stub; stub = stub->next) {
        if (!stub->is_running) continue;
        stub->running.ticks -= stub->running.ticks > 0;
        if (!ticks_actions && is_due(&stub->running)) OK(tw_action_finish(cx, stub->ticket, end(stub, stub->ticket), NULL));
    }
    WRITE("tick\n");
    OK(tw_tick(cx, dt, run_stub, NULL));

    const tw_notice *notices;
    size_t count;
    OK(tw_take_notices(cx, &notices, &count));
    for (size_t at = 0; at < count; at++) {
        EXPECT(notices[at].kind != TW_LATE_ERROR);
        if (notices[at].kind == TW_EMITTED) write_line("heard", notices[at].text, notices[at].payload);
    }
    const char *trace;
    OK(tw_agent_take_trace(cx, agent, &trace));
    WRITE("%s", trace);
}

static void declare_type(void) {
    const char *name = read_word(), *kind = read_word(), *json = read_text().text;
    uint32_t id;
    OK(tw_declare_node(cx, name, json, TW_PREPARE | TW_BEGIN | TW_HALT | (ticks_actions ? TW_TICK : 0), &id));
    EXPECT(id < sizeof types / sizeof *types);
    uint32_t count = (uint32_t)read_whole();
    types[id] = (Type){is(kind, "command"), count, allocate(count * sizeof(char *)), allocate(count * sizeof(bool))};
    for (uint32_t position = 0; position < count; position++) {
        types[id].is_output[position] = is(read_word(), "out");
        types[id].params[position] = read_word();
    }
}

static void read_outcomes(Stub *stub) {
    stub->outcome_count = read_whole();
    stub->outcomes = allocate(stub->outcome_count * sizeof(Outcome));
    for (size_t at = 0; at < stub->outcome_count; at++) {
        stub->outcomes[at].result = read_one_of(RESULTS, 3);
        stub->outcomes[at].ticks = read_whole();
        stub->outcomes[at].outputs = read_items(TW_RECORD);
    }
}

static void play_step(const char *verb) {
    const char *name = read_word();
    if (is(verb, "stub")) {
        read_outcomes(stub_of(name));
    } else if (is(verb, "init") || is(verb, "set")) {
        OK(set(cx, agent, key(cx, name), read_value()));
        if (is(verb, "set")) write_line("wrote", name, get(cx, agent, name));
    } else if (is(verb, "share") || is(verb, "post")) {
        tw_value value = read_value();
        OK(is(verb, "share") ? tw_group_set(cx, group, key(cx, name), &value) : tw_agent_post_named(cx, agent, name, &value));
    } else if (is(verb, "finish")) {
        tw_status result = read_one_of(RESULTS, 3);
        stub_of(name)->running = (Outcome){result, 1, read_items(TW_RECORD)};
    } else if (is(verb, "tick")) {
        double dt = read_number();
        for (long left = atol(name); left > 0 && info_of(cx, agent).status == TW_RUNNING; left--) tick(dt);
    } else {
        EXPECT_TEXT(verb, "read");
        write_line("key", name, get(cx, agent, name));
    }
}

static void play_case(void) {
    const char *name = read_word(), *tree = read_word();
    WRITE("case %s\n", name);
    stubs = NULL;
    OK(tw_agent_create(cx, tree, 0, read_whole(), &agent));
    OK(tw_group_create(cx, &group));
    OK(tw_agent_join(cx, agent, group));
    OK(tw_agent_observe(cx, agent, is_traced ? TW_OBSERVE_TRACE : 0));
    for (const char *verb; !is(verb = read_word(), "end");) play_step(verb);

    tw_agent_info info = info_of(cx, agent);
    write_line("result", RESULTS[info.status], info.outcome ? tw_text(info.outcome) : tw_unset());
    OK(tw_agent_discard(cx, agent, run_stub, NULL));
    OK(tw_group_destroy(cx, group));
}

int main(int argc, char **argv) {
    EXPECT(argc >= 3);
    is_traced = argc == 3 || !is(argv[3], "--untraced");
    ticks_actions = argc > 3 && is(argv[3], "--every-tick");
    char path[4096];
    snprintf(path, sizeof path, "%s/script.txt", argv[1]);
    EXPECT((script = fopen(path, "rb")) && (transcript = fopen(argv[2], "wb")));

    for (const char *verb; *(verb = read_word());) {
        if (is(verb, "project")) {
            if (cx) OK(tw_context_destroy(cx));
            OK(tw_context_create(&cx));
            snprintf(path, sizeof path, "%s/%s", argv[1], read_word());
        } else if (is(verb, "type")) {
            declare_type();
        } else if (is(verb, "event")) {
            const char *name = read_word();
            OK(tw_declare_event(cx, name, read_text().text, NULL));
        } else if (is(verb, "load")) {
            OK(tw_load_folder(cx, path));
        } else {
            EXPECT_TEXT(verb, "case");
            play_case();
        }
    }

    OK(tw_context_destroy(cx));
    for (void **next; blocks; blocks = next) {
        next = blocks[0];
        free(blocks);
    }
    EXPECT(fclose(script) == 0 && fclose(transcript) == 0);
    return 0;
}
