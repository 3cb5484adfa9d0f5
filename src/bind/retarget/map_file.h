#pragma once

// The TOML file in which a user corrects roles and pairs chains. See docs/retargeting.md.

#include <memory>
#include <string>
#include <vector>

#include "base/toml.h"
#include "bind/retarget/pairing.h"

namespace bunshin::bind {

/// Errors are ImportErrors that name the file and the line. A motion is known by its file's name, without the folder.
class MapFile {
public:
    /// An empty map.
    MapFile() = default;
    MapFile(std::string_view text, std::string_view name);

    /// These add to `Scene::roles`, and give the axes that the map states.
    AxesChoice state_character(scene::Scene& character) const;
    AxesChoice state_motion(scene::Scene& motion, std::string_view file) const;

    /// `file` may be empty, for those of any motion.
    bool has_chains(std::string_view file) const;
    std::vector<ChainPair> chains(const scene::Scene& character, const scene::Scene& motion,
                                  std::string_view file) const;
    /// The joints that chains start with on the character.
    Nodes chain_starts(const scene::Scene& character) const;
    /// The chains as TOML or, if there are none, a comment that shows one.
    std::string chains_text() const;

private:
    struct Skeleton {
        std::string path, file;
        std::vector<std::pair<Role, std::string>> roles;
        AxesChoice axes;
    };
    struct Chain {
        std::string path, file;
        std::vector<std::string> character, motion;
    };

    static Skeleton read_skeleton(detail::TomlTable& table, std::string path);
    void state(const Skeleton& skeleton, scene::Scene& scene, std::string_view owner, AxesChoice& axes) const;
    Nodes chain_in(const scene::Scene& scene, const std::vector<std::string>& ends, std::string_view owner,
                   const std::string& path) const;
    template <class T>
    T located(Result<T> result, const std::string& path) const;

    std::shared_ptr<detail::TomlDocument> document_;
    Skeleton character_;
    std::vector<Skeleton> motions_;
    std::vector<Chain> chains_;
};

/// The joint with a name, or with an index as in "#12". Empty text gives `no_index`.
Result<std::uint32_t> find_joint(const scene::Scene& scene, std::string_view text, std::string_view owner);

/// The lines of a map that state one skeleton's roles, with those that no joint has as comments.
std::string roles_text(const scene::Scene& scene, const Figure& figure, const AxesChoice& axes);
/// In TOML's quotes.
std::string toml_text(std::string_view text);

}  // namespace bunshin::bind
