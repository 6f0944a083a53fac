// A prefix language that is run from its syntax tree, on the standard library's containers.
// prefix.toml describes its planted bugs.
//
//   (set a (list 1 'two)) (for x (get a) (print (upper (show (get x)))))
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <lpcfuzz.h>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "planted.h"

namespace prefix {

constexpr size_t most_depth = 64, most_length = 4096;

struct GuestError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Collects a message, and ends the process when the statement does.
class Complaint {
  public:
    explicit Complaint(const char *condition) {
        text << "prefix: expected " << condition << ": ";
    }
    __attribute__((noinline)) ~Complaint() {
        std::cerr << text.str() << '\n';
        std::abort();
    }
    std::ostream &stream() {
        return text;
    }

  private:
    std::ostringstream text;
};

#define EXPECT(condition)                                                                          \
    if (!(condition)) Complaint(#condition).stream()

void require(bool condition, const char *message) {
    if (!condition) throw GuestError(message);
}

struct List;
using Value = std::variant<int64_t, std::string, List *>;
struct List {
    std::vector<Value> items;
};

template <class T> const T &as(const Value &value) {
    return std::get<T>(value);
}

template <class T> T checked(const Value &value) {
    require(std::holds_alternative<T>(value), "wrong type");
    return as<T>(value);
}

template <class T> __attribute__((noinline)) T *create() {
    return new T();
}

// clang-format off
#define FORMS(X)                                                                                   \
    X(do) X(if) X(for) X(def) X(call) X(set) X(get) X(unset) X(finally) X(on) X(emit) X(add)       \
    X(list) X(push) X(pop) X(nth) X(second) X(range) X(fill) X(copy) X(sum) X(from) X(number)      \
    X(upper) X(repeat) X(show) X(print) X(swap) X(bump)
#define AS_OPCODE(name) OP_##name,
#define AS_NAME(name) #name,
#define AS_CASE(name) case OP_##name: return form_##name(node);

enum Opcode { FORMS(AS_OPCODE) OP_ATOM };
const char *const names[] = {FORMS(AS_NAME) "ATOM"};
// clang-format on

struct Node {
    Opcode opcode = OP_ATOM;
    size_t position = 0;
    std::string word;
    std::vector<Node> operands;
};

class Parser {
  public:
    explicit Parser(std::string source) : source(std::move(source)) {}

    Node program() {
        Node all{OP_do};
        while (peek()) all.operands.push_back(expression(0));
        return all;
    }

  private:
    char peek() {
        while (source[at] == ' ' || source[at] == '\n') at++;
        return source[at];
    }

    std::string word() {
        size_t start = at;
        at = std::min(source.find_first_of(" \n()", at), source.size());
        require(at > start, "a word is missing");
        return source.substr(start, at - start);
    }

    Node expression(size_t depth) {
        require(depth < most_depth, "nested too deeply");
        if (peek() != '(') return Node{OP_ATOM, at, word()};
        Node form{OP_do, ++at, word()};
        while (form.opcode < OP_ATOM && form.word != names[form.opcode])
            form.opcode = Opcode(form.opcode + 1);
        require(form.opcode != OP_ATOM, "no such form");
        while (peek() != ')') form.operands.push_back(expression(depth + 1));
        at++;
        return form;
    }

    std::string source;
    size_t at = 0;
};

class Interpreter {
  public:
    Value eval(const Node &node) {
        require(!LPC_STEP(0, node.position, node.opcode, depth), "too many steps");
        switch (node.opcode) {
            FORMS(AS_CASE)
        case OP_ATOM: break;
        }
        if (node.word[0] == '\'') return node.word.substr(1);
        return int64_t{std::strtoll(node.word.c_str(), nullptr, 10)};
    }

  private:
    // Runs a clean-up form when its scope ends.
    class Cleanup {
        Interpreter &interpreter;
        const Node &form;

      public:
        Cleanup(Interpreter &interpreter, const Node &form)
            : interpreter(interpreter), form(form) {}
        ~Cleanup() { // NOLINT(bugprone-exception-escape): that is the planted bug
            if (BUG("throwing-cleanup")) {
                interpreter.eval(form);
                return;
            }
            try {
                interpreter.eval(form);
            } catch (const GuestError &) {
            }
        }
    };

    static const Node &child(const Node &node, size_t index) {
        require(index < node.operands.size(), "an operand is missing");
        return node.operands[index];
    }

    Value operand(const Node &node, size_t index) {
        return eval(child(node, index));
    }

    std::vector<Value> &items(const Node &node, size_t index) {
        return checked<List *>(operand(node, index))->items;
    }

    List *new_list() {
        return heap.emplace_back(create<List>()).get();
    }

    static void write(std::string &out, const Value &value, size_t level) {
        if (auto *number = std::get_if<int64_t>(&value)) out += std::to_string(*number);
        if (auto *text = std::get_if<std::string>(&value)) out += *text;
        if (auto *list = std::get_if<List *>(&value)) write_list(out, **list, level);
    }

    static void write_list(std::string &out, const List &list, size_t level) {
        if (!BUG("write-cycle") && level > 4) return;
        out += '(';
        for (const Value &item : list.items) write(out, item, level + 1);
        out += ')';
    }

    Value deep_copy(const Value &value, size_t level) {
        if (!std::holds_alternative<List *>(value)) return value;
        require(BUG("copy-cycle") || level < 8, "nested too deeply");
        List *copy = new_list();
        for (const Value &item : as<List *>(value)->items)
            copy->items.push_back(deep_copy(item, level + 1));
        return copy;
    }

    // Inlined, its null pointer would be optimized away, and the failure would vary from run to
    // run.
    __attribute__((noinline)) const Node *find_function(const std::string &name) const {
        auto found = functions.find(name);
        return found == functions.end() ? nullptr : found->second;
    }

    Value form_do(const Node &node) {
        Value last;
        for (const Node &each : node.operands) last = eval(each);
        return last;
    }

    Value form_if(const Node &node) {
        if (checked<int64_t>(operand(node, 0))) return operand(node, 1);
        if (!BUG("missing-else") && node.operands.size() < 3) return {};
        return eval(node.operands.at(2));
    }

    Value form_for(const Node &node) {
        std::vector<Value> &list = items(node, 1), snapshot;
        if (!BUG("for-moved")) snapshot = list;
        for (const Value &item : BUG("for-moved") ? list : snapshot) {
            variables[child(node, 0).word] = item;
            operand(node, 2);
        }
        return {};
    }

    Value form_def(const Node &node) {
        functions[child(node, 0).word] = &child(node, 1);
        return {};
    }

    Value enter(const Node &body) {
        require(++depth < most_depth || BUG("call-depth"), "calls are too deep");
        Value result = eval(body);
        depth--;
        return result;
    }

    Value form_call(const Node &node) {
        const Node *body = find_function(child(node, 0).word);
        require(BUG("unknown-function") || body, "no such function");
        return enter(*body);
    }

    Value form_set(const Node &node) {
        Value value = operand(node, 1);
        return variables[child(node, 0).word] = value;
    }

    Value form_get(const Node &node) {
        const std::string &name = child(node, 0).word;
        if (recent && name == recent_name) return *recent;
        require(variables.count(name), "no such variable");
        recent = &variables.at(name);
        recent_name = name;
        return *recent;
    }

    Value form_bump(const Node &node) {
        const std::string &name = child(node, 0).word;
        require(BUG("unknown-variable") || variables.count(name), "no such variable");
        Value &value = variables.at(name);
        return value = int64_t(uint64_t(checked<int64_t>(value)) + 1);
    }

    Value form_unset(const Node &node) {
        if (!BUG("stale-variable")) recent = nullptr;
        return int64_t(variables.erase(child(node, 0).word));
    }

    Value form_finally(const Node &node) {
        Cleanup cleanup{*this, child(node, 1)};
        return operand(node, 0);
    }

    Value form_on(const Node &node) {
        const Node &body = child(node, 1);
        handlers[child(node, 0).word] = [this, &body] { return enter(body); };
        return {};
    }

    Value form_emit(const Node &node) {
        std::function<Value()> handler = handlers[child(node, 0).word];
        require(BUG("empty-handler") || handler, "no such handler");
        return handler();
    }

    Value form_add(const Node &node) {
        uint64_t left = checked<int64_t>(operand(node, 0));
        return int64_t(left + checked<int64_t>(operand(node, 1)));
    }

    Value form_list(const Node &node) {
        List *list = new_list();
        for (const Node &each : node.operands) list->items.push_back(eval(each));
        return list;
    }

    Value form_push(const Node &node) {
        List *list = checked<List *>(operand(node, 0));
        list->items.push_back(operand(node, 1));
        return list;
    }

    Value form_pop(const Node &node) {
        std::vector<Value> &list = items(node, 0);
        require(BUG("pop-empty") || !list.empty(), "the list is empty");
        EXPECT(!list.empty()) << "nothing to pop";
        Value last = list.back();
        list.pop_back();
        return last;
    }

    Value form_nth(const Node &node) {
        std::vector<Value> &list = items(node, 0);
        size_t index = checked<int64_t>(operand(node, 1));
        require(BUG("nth-range") || index < list.size(), "no such item");
        return list.at(index);
    }

    Value form_second(const Node &node) {
        std::vector<Value> &list = items(node, 0);
        require(list.size() >= (BUG("second-short") ? 1 : 2), "no such item");
        return list[1];
    }

    Value form_swap(const Node &node) {
        List *list = checked<List *>(operand(node, 0));
        require(!list->items.empty(), "the list is empty");
        Value *spare = create<Value>();
        std::swap(*spare, list->items.front());
        std::swap(*spare, list->items.back());
        std::swap(*spare, list->items.front());
        if (!BUG("swap-leak")) delete spare;
        return list;
    }

    Value form_range(const Node &node) {
        int64_t end = checked<int64_t>(operand(node, 0)), step = checked<int64_t>(operand(node, 1));
        require(end < int64_t(most_length) && (BUG("range-step") || step > 0), "bad range");
        EXPECT(step > 0) << "the step is " << step;
        List *list = new_list();
        for (int64_t i = 0; i < end; i += step) list->items.emplace_back(i);
        return list;
    }

    Value form_fill(const Node &node) {
        int64_t count = checked<int64_t>(operand(node, 0));
        require(count < int64_t(most_length) && (BUG("fill-negative") || count >= 0), "bad count");
        List *list = new_list();
        list->items.assign(count, operand(node, 1));
        return list;
    }

    Value form_copy(const Node &node) {
        return deep_copy(operand(node, 0), 0);
    }

    Value form_sum(const Node &node) {
        std::vector<Value> &list = items(node, 0);
        Value *total = create<Value>();
        std::unique_ptr<Value> owner(BUG("sum-leak") ? nullptr : total);
        for (const Value &item : list)
            *total = int64_t(uint64_t(as<int64_t>(*total)) + checked<int64_t>(item));
        if (!owner) owner.reset(total);
        return *total;
    }

    Value form_from(const Node &node) {
        auto text = checked<std::string>(operand(node, 0));
        size_t start = checked<int64_t>(operand(node, 1));
        require(BUG("from-range") || start <= text.size(), "no such character");
        return text.substr(start);
    }

    Value form_number(const Node &node) {
        auto text = checked<std::string>(operand(node, 0));
        return int64_t{BUG("number-text") ? std::stoll(text) : std::strtoll(text.c_str(), {}, 10)};
    }

    Value form_upper(const Node &node) {
        Value value = operand(node, 0);
        std::string text = BUG("upper-type") ? as<std::string>(value) : checked<std::string>(value);
        for (char &letter : text) letter = std::toupper(letter);
        return text;
    }

    Value form_repeat(const Node &node) {
        Value value = operand(node, 0);
        std::string result;
        for (auto left = checked<int64_t>(operand(node, 1)); left > 0; left--) {
            result += BUG("repeat-type") ? as<std::string>(value) : checked<std::string>(value);
            require(result.size() + left < most_length, "the string is too long");
        }
        return result;
    }

    Value form_show(const Node &node) {
        std::string text;
        write(text, operand(node, 0), 0);
        return text;
    }

    Value form_print(const Node &node) {
        write(output, operand(node, 0), 0);
        return {};
    }

    std::vector<std::unique_ptr<List>> heap;
    std::map<std::string, Value> variables;
    std::map<std::string, const Node *> functions;
    std::map<std::string, std::function<Value()>> handlers;
    const Value *recent = nullptr; // the variable that was last read
    std::string recent_name, output;
    size_t depth = 0;
};

} // namespace prefix

extern "C" int LLVMFuzzerInitialize(int * /*argc*/, char *** /*argv*/) {
    for (int opcode = 0; opcode <= prefix::OP_ATOM; opcode++)
        lpc_describe_opcode(opcode, prefix::names[opcode]);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try {
        prefix::Node program = prefix::Parser(std::string(data, data + size)).program();
        prefix::Interpreter().eval(program);
    } catch (const prefix::GuestError &) {
    }
    return 0;
}
