#pragma once

// For the tests of the text readers. Header-only, since the support library does not link the importers.

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "scene/evaluate.h"
#include "scene/source.h"
#include "support/expect.h"
#include "support/files.h"

namespace bunshin::test {

using SceneReader = scene::Scene (*)(scene::Source&);

/// A scene that was read from text, with its exact poses.
struct TextScene : scene::Scene {
    std::vector<std::string> warnings;

    TextScene(SceneReader read, std::string_view text, const LoadOptions& options = {}) {
        scene::Source source{bytes_of(text), "file", options};
        scene::Scene::operator=(read(source));
        warnings = source.warnings.list();
    }

    std::size_t index_of(std::string_view name) const {
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            if (nodes[index].name == name) return index;
        }
        throw std::runtime_error("no node named " + std::string(name));
    }

    /// A negative time stands for the stored pose.
    scene::Pose pose(double seconds, std::size_t take = 0) const {
        return seconds < 0 ? scene::evaluate(*this) : scene::evaluate(*this, takes.at(take), seconds);
    }
    /// Where a point that is fixed to the node lies in the world.
    Vec3 point(std::string_view node, Vec3 local = {}, double seconds = -1, std::size_t take = 0) const {
        return scene::narrow(scene::transform_point(pose(seconds, take).worlds[index_of(node)], scene::widen(local)));
    }

    testing::AssertionResult has_vertex(Vec3 want, double seconds = -1) const {
        testing::AssertionResult failure = testing::AssertionFailure() << "the vertices are";
        for (const scene::Instance& instance : instances) {
            for (const scene::Vector& vertex : scene::posed_vertices(*this, instance, pose(seconds))) {
                if (near(scene::narrow(vertex), want, 1e-5f)) return testing::AssertionSuccess();
                failure << " (" << vertex.x << ", " << vertex.y << ", " << vertex.z << ")";
            }
        }
        return failure;
    }

    testing::AssertionResult warns(std::string_view part) const {
        for (const std::string& warning : warnings) {
            if (warning.find(part) != std::string::npos) return testing::AssertionSuccess();
        }
        return testing::AssertionFailure() << "the warnings are " << testing::PrintToString(warnings);
    }

    std::size_t helpers() const {
        std::size_t count = 0;
        for (const scene::Node& node : nodes) count += node.helper ? 1 : 0;
        return count;
    }
};

inline Status status_of(SceneReader read, std::string_view text, const LoadOptions& options = {}) {
    try {
        return Status(TextScene(read, text, options).warnings);
    } catch (const scene::ImportError& error) {
        return Error{error.code(), error.what()};
    }
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    if (text.find(from) == std::string::npos) throw std::runtime_error("the text has no " + std::string(from));
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

/// The text as other systems and editors would save it.
inline std::vector<std::string> respellings(const std::string& text) {
    return {"\xEF\xBB\xBF" + text,
            replaced(text, "\n", "\r\n"),
            replaced(text, "\n", "\r"),
            replaced(text, "\n", "\t\n\t"),
            "\n\n" + replaced(text, "\n", "\n\n \n"),
            replaced(text, " 0", "\t 0")};
}

/// Expects the same scene from each respelling, and with `name` spelt in UTF-8 and in Windows-1252.
inline void expect_same_however_spelt(SceneReader read, const std::string& text, const std::string& name) {
    const TextScene clean(read, text);
    const auto expect_same = [&](const TextScene& other) {
        const double time = clean.takes.at(0).duration * 0.6;
        EXPECT_TRUE(other.pose(time).worlds == clean.pose(time).worlds);
        ASSERT_EQ(other.instances.size(), clean.instances.size());
        for (std::size_t index = 0; index < clean.instances.size(); ++index) {
            EXPECT_TRUE(scene::posed_vertices(other, other.instances[index], other.pose(time)) ==
                        scene::posed_vertices(clean, clean.instances[index], clean.pose(time)));
        }
        std::vector<std::string> warnings = other.warnings;
        std::erase_if(warnings, [](const std::string& each) { return each.starts_with("text that is not UTF-8"); });
        EXPECT_EQ(warnings, clean.warnings);
    };
    for (const std::string& spelling : respellings(text)) expect_same(TextScene(read, spelling));
    for (const auto& [bytes, decoded] : {std::pair{"腕é", "腕é"}, std::pair{"\xE9paule", "épaule"}}) {
        const TextScene renamed(read, replaced(text, name, bytes));
        expect_same(renamed);
        bool found = false;
        for (const scene::Node& node : renamed.nodes) found = found || node.name.ends_with(decoded);
        EXPECT_TRUE(found) << decoded;
    }
}

/// Reads the text cut at every length and changed at every byte. Each must be refused with a message, or give a scene
/// that can be posed. Returns how many were refused.
inline std::size_t refusals_of_damage(SceneReader read, const std::string& text) {
    std::size_t refused = 0;
    const auto attempt = [&](const std::vector<char>& bytes) {
        try {
            const TextScene loaded(read, {bytes.data(), bytes.size()});
            const scene::Pose pose = loaded.pose(loaded.takes.empty() ? -1 : 0.01);
            for (const scene::Instance& instance : loaded.instances) scene::posed_vertices(loaded, instance, pose);
        } catch (const scene::ImportError& error) {
            EXPECT_NE(std::string_view(error.what()), "");
            ++refused;
        }
    };
    for (std::size_t at = 0; at < text.size(); ++at) {
        attempt({text.begin(), text.begin() + static_cast<std::ptrdiff_t>(at)});
        for (const char letter : {'9', "-\"{};\xFF "[at % 7]}) {
            std::vector<char> changed(text.begin(), text.end());
            changed[at] = letter;
            attempt(changed);
        }
    }
    return refused;
}

}  // namespace bunshin::test
