// A game that notes every call, and a context with a few node types.

#ifndef GAME_H
#define GAME_H

#include "expect.h"

#define PATH "t.tree.json"
#define WALK_NODE TW_JSON({"id": "walk", "type": "Walk", "params": {"to": {"$key": "goal"}, "reached": {"$key": "reached"}}})
#define ACT_NODE TW_JSON({"id": "act", "type": "Act", "params": {"what": {"$key": "thing"}, "made": {"$key": "copy"}}})

enum { WALK, ACT, SAY, BACKWARDS };

typedef struct {
    // The first letter of each hook. TW_RUN is `!`.
    char hooks[64];
    tw_ticket ticket;
    char restored[16];
} Game;

// Walk is latent. It keeps 42 in its state, and saves "halfway".
tw_status note_call(void *game, const tw_call *call);

tw_context new_context(void);
// Gives a test a new context.
void run(void (*test)(tw_context cx));
// Puts a tree with this root at PATH.
void load_root(tw_context cx, const char *root);
// The same, and makes an agent of it for entity 7.
tw_agent start(tw_context cx, const char *root);

void test_errors(void);
void test_link(void);
void test_nodes(void);
void test_project(const char *scratch);
void test_saves(void);
void test_values(void);

#endif
