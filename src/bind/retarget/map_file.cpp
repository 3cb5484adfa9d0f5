#include "bind/retarget/map_file.h"

#include <charconv>

#include "base/text.h"
#include "scene/encoding.h"
#include "scene/source.h"

namespace bunshin::bind {
namespace {

using detail::concat;
using detail::quote;

std::optional<Vector> read_axis(detail::TomlTable& table, std::string_view key) {
    constexpr int unsaid = 6;
    const int chosen = table.choice(key, {"+x", "-x", "+y", "-y", "+z", "-z"}, unsaid);
    if (chosen == unsaid) return std::nullopt;
    Vector axis(0);
    axis[chosen / 2] = chosen % 2 == 0 ? 1 : -1;
    return axis;
}

std::string axis_line(std::string_view key, const std::optional<Vector>& axis) {
    if (!axis) return "";
    return concat(key, " = \"", axis->x + axis->y + axis->z > 0 ? '+' : '-',
                  axis->x != 0   ? 'x'
                  : axis->y != 0 ? 'y'
                                 : 'z',
                  "\"\n");
}

bool concerns(std::string_view stated, std::string_view file) {
    return stated.empty() || scene::fold_name(stated.substr(stated.find_last_of("/\\") + 1)) == scene::fold_name(file);
}

/// Its name, unless that would not find it.
std::string joint_text(const scene::Scene& scene, std::uint32_t node) {
    const std::string& name = scene.nodes[node].name;
    const Result<std::uint32_t> found = find_joint(scene, name, "");
    return toml_text(found && *found == node && detail::plain_line(name) == name ? name : concat('#', node));
}

std::string list_text(const std::vector<std::string>& texts) {
    std::string list;
    for (const std::string& text : texts) list += concat(list.empty() ? "" : ", ", toml_text(text));
    return concat('[', list, ']');
}

}  // namespace

Result<std::uint32_t> find_joint(const scene::Scene& scene, std::string_view text, std::string_view owner) {
    if (text.empty()) return no_index;
    std::uint32_t index = 0;
    const char* end = text.data() + text.size();
    if (const auto read = std::from_chars(text.data() + 1, end, index);
        text[0] == '#' && read.ptr == end && read.ec == std::errc()) {
        if (index < scene.nodes.size()) return index;
        return Error{ErrorCode::not_found, concat("no joint ", text, " in ", owner, "; it has ", scene.nodes.size())};
    }
    const auto found = std::ranges::find(scene.nodes, text, &scene::Node::name);
    if (found != scene.nodes.end()) return static_cast<std::uint32_t>(found - scene.nodes.begin());
    std::vector<std::string_view> names;
    names.reserve(scene.nodes.size());
    for (const scene::Node& node : scene.nodes) names.push_back(node.name);
    return detail::unknown_name("joint", text, owner, names);
}

std::string toml_text(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : detail::plain_line(text)) {
        if (letter == '"' || letter == '\\') quoted += '\\';
        quoted += letter;
    }
    return quoted + '"';
}

std::string roles_text(const scene::Scene& scene, const Figure& figure, const AxesChoice& axes) {
    std::string text = figure.problem.empty() ? "" : concat("# It is not a humanoid: ", figure.problem, ".\n");
    text += axis_line("up", axes.up) + axis_line("front", axes.front);
    for (Role role = 0; role < anatomy::role_count; ++role) {
        const std::uint32_t node = figure.roles.joints[role];
        const bool stated = std::ranges::find(scene.roles, role, &anatomy::StatedRole::role) != scene.roles.end();
        text += concat(node == no_index && !stated ? "# " : "", anatomy::role_names()[role], " = ",
                       node == no_index ? "\"\"" : joint_text(scene, node), '\n');
    }
    return text;
}

MapFile::MapFile(std::string_view text, std::string_view name)
    : document_(std::make_shared<detail::TomlDocument>(text, name)) {
    detail::TomlTable root = document_->root();
    detail::TomlTable character = root.table("character");
    character_ = read_skeleton(character, "character");
    for (detail::TomlTable& table : root.tables("motions")) {
        std::string file = table.text("file", "");
        motions_.push_back(read_skeleton(table, concat("motions[", motions_.size(), ']')));
        motions_.back().file = std::move(file);
    }
    for (detail::TomlTable& table : root.tables("chains")) {
        Chain chain{concat("chains[", chains_.size(), ']'), table.text("file", ""), table.texts("character"),
                    table.texts("motion")};
        for (const auto& [key, ends] : {std::pair("character", &chain.character), std::pair("motion", &chain.motion)}) {
            if (ends->empty() || ends->size() > 2 || ends->front().empty() || ends->back().empty())
                table.fail(key, concat("a chain's ", quote(key), " needs one joint, or its first and its last"));
        }
        chains_.push_back(std::move(chain));
    }
    if (const Status status = document_->finish(); !status)
        throw scene::ImportError(status.error().message, status.error().code);
}

MapFile::Skeleton MapFile::read_skeleton(detail::TomlTable& table, std::string path) {
    Skeleton skeleton{.path = std::move(path)};
    for (Role role = 0; role < anatomy::role_count; ++role) {
        const std::string_view name = anatomy::role_names()[role];
        if (table.has(name)) skeleton.roles.emplace_back(role, table.text(name));
    }
    skeleton.axes = {read_axis(table, "up"), read_axis(table, "front")};
    if (skeleton.axes.front && glm::dot(*skeleton.axes.front, skeleton.axes.up.value_or(Vector(0))) != 0)
        table.fail("front", "'up' and 'front' lie along one axis");
    return skeleton;
}

template <class T>
T MapFile::located(Result<T> result, const std::string& path) const {
    if (result) return *std::move(result);
    const Error error = document_->locate(path, result.error());
    throw scene::ImportError(error.message, error.code);
}

void MapFile::state(const Skeleton& skeleton, scene::Scene& scene, std::string_view owner, AxesChoice& axes) const {
    const auto first = std::ssize(scene.roles);
    for (const auto& [role, joint] : skeleton.roles) {
        const std::string path = concat(skeleton.path, '.', anatomy::role_names()[role]);
        Result<std::uint32_t> node = find_joint(scene, joint, owner);
        const auto rival = std::ranges::find(scene.roles.begin() + first, scene.roles.end(), node ? *node : no_index,
                                             &anatomy::StatedRole::node);
        if (rival != scene.roles.end() && rival->node != no_index)
            node = Error{ErrorCode::bad_data, concat(quote(joint), " is already ", anatomy::role_names()[rival->role])};
        scene.roles.push_back({role, located(std::move(node), path)});
    }
    if (skeleton.axes.up) axes.up = skeleton.axes.up;
    if (skeleton.axes.front) axes.front = skeleton.axes.front;
}

AxesChoice MapFile::state_character(scene::Scene& character) const {
    AxesChoice axes;
    state(character_, character, "the character", axes);
    return axes;
}

AxesChoice MapFile::state_motion(scene::Scene& motion, std::string_view file) const {
    AxesChoice axes;
    for (const Skeleton& skeleton : motions_) {
        if (concerns(skeleton.file, file)) state(skeleton, motion, "the motion", axes);
    }
    return axes;
}

bool MapFile::has_chains(std::string_view file) const {
    return std::ranges::any_of(chains_, [&](const Chain& chain) { return file.empty() || concerns(chain.file, file); });
}

Nodes MapFile::chain_in(const scene::Scene& scene, const std::vector<std::string>& ends, std::string_view owner,
                        const std::string& path) const {
    const std::uint32_t first = located(find_joint(scene, ends.front(), owner), path);
    Nodes chain;
    for (std::uint32_t node = located(find_joint(scene, ends.back(), owner), path); node != first;
         node = scene.nodes[node].parent) {
        if (node == no_index)
            return located<Nodes>(
                Error{ErrorCode::bad_data, concat(quote(ends.back()), " does not hang from ", quote(ends.front()))},
                path);
        if (!scene.nodes[node].helper) chain.push_back(node);
    }
    chain.push_back(first);
    std::ranges::reverse(chain);
    return chain;
}

std::vector<ChainPair> MapFile::chains(const scene::Scene& character, const scene::Scene& motion,
                                       std::string_view file) const {
    std::vector<ChainPair> pairs;
    for (const Chain& chain : chains_) {
        if (!concerns(chain.file, file)) continue;
        pairs.push_back({chain_in(character, chain.character, "the character", chain.path + ".character"),
                         chain_in(motion, chain.motion, "the motion", chain.path + ".motion")});
    }
    return pairs;
}

Nodes MapFile::chain_starts(const scene::Scene& character) const {
    Nodes starts;
    for (const Chain& chain : chains_)
        starts.push_back(chain_in(character, chain.character, "the character", chain.path + ".character")[0]);
    return starts;
}

std::string MapFile::chains_text() const {
    if (chains_.empty()) {
        return "\n# Any other run of joints, such as a tail or an animal's leg, by its first and last:\n"
               "# [[chains]]\n# character = [\"tail_1\", \"tail_3\"]\n# motion = [\"Tail01\", \"Tail05\"]\n";
    }
    std::string text;
    for (const Chain& chain : chains_) {
        text += concat("\n[[chains]]\n", chain.file.empty() ? "" : concat("file = ", toml_text(chain.file), '\n'),
                       "character = ", list_text(chain.character), "\nmotion = ", list_text(chain.motion), '\n');
    }
    return text;
}

}  // namespace bunshin::bind
