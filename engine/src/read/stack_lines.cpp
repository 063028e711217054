#include "read/stack_lines.hpp"

#include "read/trace_names.hpp"
#include "trace/vocabulary.hpp"

namespace perfring::detail {

std::vector<StackNode> read_stack(const Fields& owner, RunBuilder& run) {
    std::vector<StackNode> stack;
    owner.each("stack", [&](const Fields& node) {
        const std::uint32_t depth = narrow(node.number("depth"));
        if (depth > (stack.empty() ? 0 : stack.back().depth + 1)) {
            throw Damage("a stack has a function with no caller before it");
        }
        stack.push_back({run.keep(node.text("function")), run.keep(node.text("file")),
                         run.keep(node.text("module")), run.keep(node.text("build_id")),
                         node.number("offset"), node.number("ns"), narrow(node.number("samples")),
                         narrow(node.number("line")), depth,
                         node.choice<StackKind>("class", STACK_KINDS), node.flag("blamed")});
    });
    return stack;
}

Hang read_hang(const Fields& line, RunBuilder& run) {
    // These are printable, whoever wrote the file.
    const auto printable = [](std::string_view text) { return std::string(Line(Printable{text})); };
    Hang hang{line.need<std::uint64_t>("frame"), line.number("ns"), printable(line.text("text"))};
    line.each("threads", [&](const Fields& fields) {
        HungThread& thread =
            hang.threads.emplace_back(HungThread{std::string(run.keep(fields.text("name"))),
                                                 fields.number("id"),
                                                 {},
                                                 printable(fields.text("where")),
                                                 read_stack(fields, run)});
        fields.each<Element>("spans", [&](Element name) {
            thread.spans.emplace_back(run.keep(as<std::string_view>(name, "spans")));
        });
    });
    return hang;
}

} // namespace perfring::detail
