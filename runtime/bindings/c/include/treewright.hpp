// Treewright for C++17. It throws nothing and needs no RTTI. treewright.h says what each function does, and since a
// Context, Agent or Value converts to its C type, every function there can be used as well.

#ifndef TREEWRIGHT_HPP
#define TREEWRIGHT_HPP

#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "treewright.h"

namespace treewright {

// True if the call went well. If not, `value` is empty and Context::error gives the cause.
template <typename T = void>
struct Result {
    tw_result code = TW_OK;
    T value{};

    explicit operator bool() const { return code == TW_OK; }
    const T &operator*() const & { return value; }
    // By value, so that `for (auto &notice : *cx.take_notices())` outlives the result.
    T operator*() && { return std::move(value); }
    const T *operator->() const { return &value; }
};

template <>
struct Result<void> {
    tw_result code = TW_OK;

    explicit operator bool() const { return code == TW_OK; }
};

// An array that the library gave.
template <typename T>
struct Span {
    const T *data = nullptr;
    size_t size = 0;

    const T *begin() const { return data; }
    const T *end() const { return data + size; }
    const T &operator[](size_t index) const { return data[index]; }
};

// Text is pointed to, not copied. Make the other kinds with tw_vec3, tw_entity, tw_list and the like.
struct Value : tw_value {
    Value() : tw_value(tw_unset()) {}
    Value(const tw_value &value) : tw_value(value) {}
    Value(const char *utf8) : tw_value(tw_text(utf8)) {}
    Value(std::string_view utf8) : tw_value{TW_TEXT, static_cast<uint32_t>(utf8.size()), 0, 0, 0, 0, utf8.data(), nullptr} {}
    Value(const std::string &utf8) : Value(std::string_view(utf8)) {}

    // A template, so that a pointer never becomes a bool.
    template <typename T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
    Value(T number)
        : tw_value(std::is_same_v<T, bool>  ? tw_bool(static_cast<int>(number))
                   : std::is_integral_v<T> ? tw_int(static_cast<int64_t>(number))
                                           : tw_float(static_cast<double>(number))) {}

    // Empty unless it is text.
    std::string_view as_text() const { return kind == TW_TEXT ? std::string_view(text, count) : std::string_view(); }
};

// One call of a node's code. It lasts until that returns.
class Call {
public:
    explicit Call(const tw_call &call) : call_(call) {}

    // For `hook`, `entity`, `ticket`, `dt` and the rest.
    const tw_call *operator->() const { return &call_; }

    // Unset if the node has no such parameter.
    Value input(uint32_t position) const { return position < call_.input_count ? call_.inputs[position] : tw_unset(); }

    // All zeros at each start. It is saved and rolled back as plain bytes.
    template <typename T>
    T &state() const {
        static_assert(sizeof(T) <= TW_STATE_SIZE && alignof(T) <= 8, "the state has 32 bytes, aligned to 8");
        static_assert(std::is_trivially_copyable_v<T>, "the state is copied as bytes");
        return *static_cast<T *>(call_.state);
    }

    Result<> set_output(uint32_t position, Value value) const {
        return {tw_call_set_output(call_.context, position, &value)};
    }

    // Gives TW_FAILURE, to be returned.
    tw_status fail(const char *reason) const {
        tw_call_fail(call_.context, reason);
        return TW_FAILURE;
    }

    Result<double> random() const {
        Result<double> result;
        result.code = tw_call_random(call_.context, &result.value);
        return result;
    }

    Result<Span<tw_line>> lines(uint32_t position) const {
        Result<Span<tw_line>> result;
        result.code = tw_call_lines(call_.context, position, &result.value.data, &result.value.size);
        return result;
    }

    // If it is refused, the node fails with the cause.
    tw_status tick_child(uint32_t child) const {
        tw_status status = TW_FAILURE;
        return tw_call_tick_child(call_.context, child, &status) == TW_OK ? status : fail(tw_error(call_.context));
    }

    Result<> halt_child(uint32_t child) const { return {tw_call_halt_child(call_.context, child)}; }
    Result<> tick_after(double seconds) const { return {tw_call_tick_after(call_.context, seconds)}; }
    Result<> save(const void *bytes, size_t size) const { return {tw_call_save(call_.context, bytes, size)}; }

private:
    const tw_call &call_;
};

// The code of one node type, for all its hooks. A condition may return a bool.
using Node = std::function<tw_status(Call)>;

class Context;

// A handle, which owns nothing and may be copied. Once its agent or context is gone, every call is refused.
class Agent {
public:
    Agent() = default;
    Agent(Context &context, tw_agent handle);

    operator tw_agent() const { return handle_; }

    Result<> set(tw_key key, Value value) const { return {tw_agent_set(context_, handle_, key, &value)}; }

    Result<Value> get(tw_key key) const {
        Result<Value> result;
        result.code = tw_agent_get(context_, handle_, key, &result.value);
        return result;
    }

    Result<> post(tw_event event, Value payload = {}) const { return {tw_agent_post(context_, handle_, event, &payload)}; }
    Result<> join(tw_group group) const { return {tw_agent_join(context_, handle_, group)}; }
    Result<> leave() const { return {tw_agent_leave(context_, handle_)}; }
    Result<> set_paused(bool is_paused) const { return {tw_agent_set_paused(context_, handle_, is_paused)}; }

    Result<tw_agent_info> info() const {
        Result<tw_agent_info> result;
        result.code = tw_agent_get_info(context_, handle_, &result.value);
        return result;
    }

    Result<tw_status> tick(double dt) const {
        Result<tw_status> result;
        result.code = tw_agent_tick(context_, handle_, dt, callback_, user_, &result.value);
        return result;
    }

    Result<> halt() const { return {tw_agent_halt(context_, handle_, callback_, user_)}; }
    Result<> restart() const { return {tw_agent_restart(context_, handle_, callback_, user_)}; }
    Result<> destroy() const { return {tw_agent_destroy(context_, handle_, callback_, user_)}; }
    Result<> discard() const { return {tw_agent_discard(context_, handle_, callback_, user_)}; }

    Result<Span<uint8_t>> save(int32_t format = TW_SAVE_BINARY) const {
        Result<Span<uint8_t>> result;
        result.code = tw_agent_save(context_, handle_, format, callback_, user_, &result.value.data, &result.value.size);
        return result;
    }

private:
    tw_context context_ = 0;
    tw_agent handle_ = 0;
    tw_callback callback_ = nullptr;
    void *user_ = nullptr;
};

// Owns a tw_context and the code of its node types. It cannot move, and must not be destroyed by one of its nodes.
class Context {
public:
    // If there are too many contexts, every call is refused.
    Context() { tw_context_create(&handle_); }
    ~Context() { tw_context_destroy(handle_); }
    Context(const Context &) = delete;
    Context &operator=(const Context &) = delete;

    operator tw_context() const { return handle_; }

    const char *error() const { return tw_error(handle_); }

    // `hooks` is 0 for a condition or command.
    Result<> declare(const char *name, const char *json, uint32_t hooks, Node code) {
        uint32_t type = 0;
        const tw_result result = tw_declare_node(handle_, name, json, hooks, &type);
        if (result == TW_OK) {
            nodes_.resize(type);
            nodes_.push_back(std::move(code));
        }
        return {result};
    }

    Result<const char *> catalog() const {
        Result<const char *> result;
        result.code = tw_catalog(handle_, &result.value);
        return result;
    }

    Result<> load_folder(const char *folder) { return {tw_load_folder(handle_, folder)}; }

    Result<> load_file(const char *path, std::string_view bytes) {
        return {tw_load_file(handle_, path, bytes.data(), bytes.size())};
    }

    // These two give 0 for a name that is null or not UTF-8, and 0 is refused wherever it is used.
    tw_key key(const char *name) {
        tw_key found = 0;
        tw_find_key(handle_, name, &found);
        return found;
    }

    tw_event event(const char *name) {
        tw_event found = 0;
        tw_find_event(handle_, name, &found);
        return found;
    }

    Result<Agent> create(const char *path, uint64_t entity, uint64_t seed) {
        tw_agent agent = 0;
        const tw_result result = tw_agent_create(handle_, path, entity, seed, &agent);
        return {result, Agent(*this, agent)};
    }

    Result<Agent> restore(Span<uint8_t> saved, uint64_t entity, int32_t format = TW_SAVE_BINARY, tw_report *report = nullptr) {
        tw_agent agent = 0;
        const tw_result result =
            tw_agent_restore(handle_, format, saved.data, saved.size, entity, callback, this, &agent, report);
        return {result, Agent(*this, agent)};
    }

    Result<> tick(double dt) { return {tw_tick(handle_, dt, callback, this)}; }

    Result<Span<tw_notice>> take_notices() {
        Result<Span<tw_notice>> result;
        result.code = tw_take_notices(handle_, &result.value.data, &result.value.size);
        return result;
    }

    Result<> set_output(tw_ticket ticket, uint32_t position, Value value) {
        return {tw_action_set_output(handle_, ticket, position, &value)};
    }

    Result<> finish(tw_ticket ticket, tw_status status, const char *reason = nullptr) {
        return {tw_action_finish(handle_, ticket, status, reason)};
    }

    // Gives the losses.
    Result<const char *> reload() {
        Result<const char *> result;
        result.code = tw_reload(handle_, callback, this, &result.value);
        return result;
    }

    Result<> take_snapshot(tw_snapshot snapshot) { return {tw_snapshot_take(handle_, snapshot, callback, this)}; }
    Result<> roll_back(tw_snapshot snapshot) { return {tw_snapshot_roll_back(handle_, snapshot, callback, this)}; }

    // Gives whether the game may step.
    Result<bool> sync_link() {
        int32_t may_step = 0;
        const tw_result result = tw_link_sync(handle_, callback, this, &may_step);
        return {result, may_step != 0};
    }

    // The tw_callback whose `user` is a Context. An exception that reaches it ends the program.
    static tw_status callback(void *user, const tw_call *call) noexcept {
        const std::deque<Node> &nodes = static_cast<Context *>(user)->nodes_;
        if (call->node_type >= nodes.size() || !nodes[call->node_type]) {
            return Call(*call).fail("its type was declared with no code");
        }
        return nodes[call->node_type](Call(*call));
    }

private:
    tw_context handle_ = 0;
    // By node type. A deque, since a node may declare another while its own code runs.
    std::deque<Node> nodes_;
};

inline Agent::Agent(Context &context, tw_agent handle)
    : context_(context), handle_(handle), callback_(Context::callback), user_(&context) {}

}  // namespace treewright

#endif
