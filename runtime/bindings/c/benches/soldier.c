// The soldier of runtime/benches/peers/field, with its leaves in C. Its best times are of whole frames, not of parts.
// Usage: soldier FOLDER tw_agent_set|tw_set_many
// Prints the nanoseconds for one agent in one frame, and a checksum of the leaves' work.

#define _POSIX_C_SOURCE 200809L

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../tests/expect.h"

enum { AGENTS = 10000, FRAMES = 600, RUNS = 5, BATCH = 50 };
enum { MOVE_TO, AIM, ANIMATE, BARK, FIRE };
static const double DT = 1.0 / 60.0;

typedef struct {
    double here[2], threat[2], suspicion, health;
    bool has_target, has_news;
    uint64_t work;
} Body;

static Body bodies[AGENTS];
static tw_agent agents[AGENTS];
static struct {
    tw_key here, threat, suspicion, target, health;
} keys;

static double distance(const double from[2], double x, double y) {
    return sqrt((from[0] - x) * (from[0] - x) + (from[1] - y) * (from[1] - y));
}

static void perceive(Body *body, uint32_t frame, uint32_t agent) {
    uint32_t mixed = agent * 0x9e3779b9u;
    uint32_t time = ((mixed ^ mixed >> 15) * 0x85ebca6bu >> 12) + frame;
    body->threat[0] = 8.0 + abs((int)(time % 1024) - 512) * 0.125;
    body->threat[1] = 4.0;
    double range = distance(body->here, body->threat[0], body->threat[1]);
    double suspicion = 1.6 - range * 0.025, health = time % 1536 < 128 ? 20.0 : 100.0;
    suspicion = suspicion > 0.0 ? suspicion : 0.0;
    body->suspicion = suspicion < 1.0 ? suspicion : 1.0;
    body->has_news = (range < 30.0) != body->has_target || health != body->health;
    body->has_target = range < 30.0;
    body->health = health;
}

static void note(Body *body, int64_t number) { body->work = (body->work << 5 | body->work >> 59) ^ (uint64_t)number; }

static bool move_to(Body *body, double x, double y, double speed) {
    double left = distance(body->here, x, y), step = speed * DT;
    double share = left <= step ? 1.0 : step / left;
    body->here[0] += (x - body->here[0]) * share;
    body->here[1] += (y - body->here[1]) * share;
    return left <= step;
}

static tw_status until(bool is_done) { return is_done ? TW_SUCCESS : TW_RUNNING; }

static tw_status run_node(void *user, const tw_call *call) {
    Body *body = (Body *)user + call->entity;
    const tw_value *inputs = call->inputs;
    switch (call->node_type) {
    case MOVE_TO:
        return until(move_to(body, inputs[0].x, inputs[0].y, inputs[1].x));
    case AIM:
        note(body, inputs[0].integer);
        return until((*(double *)call->state += inputs[1].x) >= 1.0);
    case ANIMATE:
        note(body, inputs[0].integer);
        return until(++*(int64_t *)call->state >= inputs[1].integer);
    case BARK:
        note(body, 100 + inputs[0].integer);
        return TW_SUCCESS;
    default:
        note(body, inputs[0].integer + inputs[1].integer);
        return TW_SUCCESS;
    }
}

static void declare(tw_context cx, const char *name, const char *kind, uint32_t hooks, const char *params) {
    char json[256];
    snprintf(json, sizeof json, "{\"kind\": \"%s\", \"params\": %s}", kind, params);
    OK(tw_declare_node(cx, name, json, hooks, NULL));
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void tell_one_by_one(tw_context cx, uint32_t frame) {
    for (uint32_t number = 0; number < AGENTS; number++) {
        Body *body = &bodies[number];
        perceive(body, frame, number);
        OK(set(cx, agents[number], keys.here, tw_vec2(body->here[0], body->here[1])));
        OK(set(cx, agents[number], keys.threat, tw_vec2(body->threat[0], body->threat[1])));
        OK(set(cx, agents[number], keys.suspicion, tw_float(body->suspicion)));
        if (body->has_news) {
            OK(set(cx, agents[number], keys.target, body->has_target ? tw_entity(7) : tw_unset()));
            OK(set(cx, agents[number], keys.health, tw_float(body->health)));
        }
    }
}

static void tell_in_batches(tw_context cx, uint32_t frame) {
    tw_write writes[5 * BATCH], *next = writes;
    for (uint32_t number = 0; number < AGENTS; number++) {
        Body *body = &bodies[number];
        perceive(body, frame, number);
        *next++ = (tw_write){agents[number], keys.here, tw_vec2(body->here[0], body->here[1])};
        *next++ = (tw_write){agents[number], keys.threat, tw_vec2(body->threat[0], body->threat[1])};
        *next++ = (tw_write){agents[number], keys.suspicion, tw_float(body->suspicion)};
        if (body->has_news) {
            *next++ = (tw_write){agents[number], keys.target, body->has_target ? tw_entity(7) : tw_unset()};
            *next++ = (tw_write){agents[number], keys.health, tw_float(body->health)};
        }
        if ((number + 1) % BATCH == 0) {
            OK(tw_set_many(cx, writes, (size_t)(next - writes)));
            next = writes;
        }
    }
}

// Keeps each frame's best time.
static void run(const char *folder, bool is_batched, double best[FRAMES]) {
    tw_context cx = 0;
    OK(tw_context_create(&cx));
    declare(cx, "MoveTo", "action", TW_TICK, TW_JSON({"to": "vec2", "speed": "float"}));
    declare(cx, "Aim", "action", TW_TICK | TW_STATE, TW_JSON({"at": "entity", "rate": "float"}));
    declare(cx, "Animate", "action", TW_TICK | TW_STATE, TW_JSON({"clip": "int", "frames": "int"}));
    declare(cx, "Bark", "command", 0, TW_JSON({"line": "int"}));
    declare(cx, "Fire", "command", 0, TW_JSON({"at": "entity", "damage": "int"}));
    OK(tw_load_folder(cx, folder));
    keys.here = key(cx, "here"), keys.threat = key(cx, "threat"), keys.suspicion = key(cx, "suspicion");
    keys.target = key(cx, "target"), keys.health = key(cx, "health");
    memset(bodies, 0, sizeof bodies);
    for (uint32_t number = 0; number < AGENTS; number++) {
        OK(tw_agent_create(cx, "soldier.tree.json", number, 1, &agents[number]));
    }

    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        double start = nanoseconds();
        (is_batched ? tell_in_batches : tell_one_by_one)(cx, frame);
        OK(tw_tick(cx, DT, run_node, bodies));
        best[frame] = fmin(best[frame], nanoseconds() - start);
    }
    OK(tw_context_destroy(cx));
}

int main(int argc, char **argv) {
    EXPECT(argc == 3);
    double best[FRAMES], total = 0.0;
    for (int frame = 0; frame < FRAMES; frame++) best[frame] = INFINITY;
    for (int count = 0; count < RUNS; count++) run(argv[1], strcmp(argv[2], "tw_set_many") == 0, best);
    for (int frame = 0; frame < FRAMES; frame++) total += best[frame];

    uint64_t checksum = 0;
    for (int number = 0; number < AGENTS; number++) {
        uint64_t bits;
        memcpy(&bits, &bodies[number].here[0], sizeof bits);
        checksum += bodies[number].work ^ bits;
    }
    printf("%.1f %" PRIu64 "\n", total / (AGENTS * FRAMES), checksum);
    return 0;
}
