#include "formats/bvh/syntax.h"

#include <algorithm>

#include "base/text.h"
#include "scene/document.h"

namespace bunshin::bvh {
namespace {

using detail::concat;
using detail::equal_ignoring_case;

class Parser {
public:
    explicit Parser(scene::Source& source) : source_(source), document_(source), rest_(document_.text()) {}

    File parse() {
        expect("HIERARCHY");
        expect("ROOT");
        do read_tree();
        while (accept("ROOT"));
        if (!scene::trim(rest_).empty()) {
            expect("MOTION");
            read_motion();
        }
        if (file_.frames == 0) source_.warnings.add("the file has a skeleton but no motion");
        return std::move(file_);
    }

private:
    std::string_view take(std::size_t size) {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::string_view word() {
        while (!rest_.empty() && scene::is_space(rest_.front())) rest_.remove_prefix(1);
        const auto stands_alone = [](char letter) { return letter == '{' || letter == '}' || letter == ':'; };
        std::size_t size = 0;
        while (size < rest_.size() && !scene::is_space(rest_[size]) && !stands_alone(rest_[size])) ++size;
        return take(std::max<std::size_t>(size, 1));
    }

    bool accept(std::string_view keyword) {
        const std::string_view before = rest_;
        if (equal_ignoring_case(word(), keyword)) return true;
        rest_ = before;
        return false;
    }

    void expect(std::string_view keyword) {
        if (!accept(keyword)) document_.expected(word(), detail::quote(keyword));
    }

    bool at_line_end() {
        while (!rest_.empty() && scene::is_space(rest_.front()) && !scene::is_line_end(rest_.front())) take(1);
        return rest_.empty() || scene::is_line_end(rest_.front());
    }

    /// The name is the rest of the line, up to any brace.
    std::uint32_t open_joint(std::uint32_t parent) {
        source_.check_nodes(file_.joints.size() + 1);
        file_.joints.push_back({std::string(scene::trim(take(rest_.find_first_of("\r\n{")))), parent});
        expect("{");
        return static_cast<std::uint32_t>(file_.joints.size() - 1);
    }

    void read_tree() {
        std::vector<std::uint32_t> open = {open_joint(no_index)};
        while (!open.empty()) {
            source_.check_nesting(open.size());
            const std::uint32_t current = open.back();
            if (accept("}")) {
                open.pop_back();
            } else if (accept("OFFSET")) {
                for (int axis = 0; axis < 3; ++axis) {
                    file_.joints[current].offset[axis] = document_.number(word(), "a number of an OFFSET");
                }
            } else if (accept("CHANNELS")) {
                for (std::uint32_t left = document_.count(word(), "a count of channels"); left > 0; --left) {
                    file_.joints[current].channels.push_back(read_channel());
                }
            } else if (accept("JOINT")) {
                open.push_back(open_joint(current));
            } else if (accept("End")) {
                open.push_back(open_joint(current));
                source_.expand(file_.joints[current].name.size());
                file_.joints.back().name = file_.joints[current].name + "_End";
            } else {
                document_.expected(word(), "OFFSET, CHANNELS, JOINT, End Site or '}'");
            }
        }
    }

    Channel read_channel() {
        const std::string_view found = word();
        const std::string name = detail::lower_case(found);
        if (!name.empty() && name[0] >= 'x' && name[0] <= 'z') {
            const int axis = name[0] - 'x';
            const std::string_view kind = std::string_view(name).substr(1);
            if (kind == "position") return {Channel::Kind::position, axis, file_.columns++};
            if (kind == "rotation") return {Channel::Kind::rotation, axis, file_.columns++};
            if (kind == "scale") return {Channel::Kind::scale, axis, file_.columns++};
        }
        document_.expected(found, "a channel such as Xposition or Zrotation");
    }

    void read_motion() {
        expect("Frames");
        accept(":");
        const std::uint32_t stated = document_.count(word(), "a count of frames");
        expect("Frame");
        expect("Time");
        accept(":");
        const std::string_view time = word();
        file_.frame_time = document_.number(time, "the seconds that a frame lasts");
        if (stated > 1 && file_.frame_time < 1e-6) document_.expected(time, "a Frame Time of a microsecond or more");
        if (file_.columns == 0) return;

        while (file_.frames < stated && read_row()) ++file_.frames;
        if (file_.frames < stated) {
            source_.warnings.add(concat("the file ends after ", file_.frames, " of its ", stated, " frames"));
        } else if (!word().empty()) {
            source_.warnings.add(concat("what follows the ", stated, " frames that the file states is left out"));
        }
    }

    /// False if the file ends first. A row may wrap, but must end with its line: else every later value would shift.
    bool read_row() {
        source_.expand(file_.columns, sizeof(double));
        std::string_view first;
        for (std::size_t column = 0; column < file_.columns; ++column) {
            const std::string_view value = word();
            if (value.empty()) return false;
            if (column == 0) first = value;
            file_.values.push_back(document_.number(value, "a channel's value"));
        }
        if (!at_line_end()) {
            document_.fail(first, concat("frame ", file_.frames, " does not have the ", file_.columns,
                                         " values that the hierarchy's channels call for"));
        }
        return true;
    }

    scene::Source& source_;
    scene::Document document_;
    std::string_view rest_;
    File file_;
};

}  // namespace

File parse(scene::Source& source) { return Parser(source).parse(); }

}  // namespace bunshin::bvh
