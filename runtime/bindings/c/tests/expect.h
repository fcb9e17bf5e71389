// What the tests, the player and the benchmark share. A failed expectation ends the program.

#ifndef EXPECT_H
#define EXPECT_H

#include <stdio.h>
#include <stdlib.h>

#include "treewright.h"

#define FAIL(...) (fprintf(stderr, "%s:%d: ", __FILE__, __LINE__), fprintf(stderr, __VA_ARGS__), exit(1))
#define EXPECT(...) ((__VA_ARGS__) ? (void)0 : FAIL("expected %s\n", #__VA_ARGS__))
#define EXPECT_TEXT(text, wanted) (strcmp(text, wanted) == 0 ? (void)0 : FAIL("'%s' is not '%s'\n", text, wanted))
#define EXPECT_PART(text, part) (strstr(text, part) ? (void)0 : FAIL("'%s' lacks '%s'\n", text, part))

// These two need a `cx` in scope.
#define OK(call) ((call) == TW_OK ? (void)0 : FAIL("%s failed: %s\n", #call, tw_error(cx)))
#define REFUSED(code, cause, call) \
    ((call) == (code) ? EXPECT_PART(tw_error(cx), cause) : FAIL("%s did not give %s: %s\n", #call, #code, tw_error(cx)))

static inline tw_key key(tw_context cx, const char *name) {
    tw_key found;
    OK(tw_find_key(cx, name, &found));
    return found;
}

static inline tw_result set(tw_context cx, tw_agent agent, tw_key id, tw_value value) {
    return tw_agent_set(cx, agent, id, &value);
}

static inline tw_value get(tw_context cx, tw_agent agent, const char *name) {
    tw_value value;
    OK(tw_agent_get(cx, agent, key(cx, name), &value));
    return value;
}

static inline tw_agent_info info_of(tw_context cx, tw_agent agent) {
    tw_agent_info info;
    OK(tw_agent_get_info(cx, agent, &info));
    return info;
}

#endif
