#pragma once

#include <string>

#include "bunshin/c.h"
#include "support/figure.h"

namespace bunshin::test {

/// For EXPECT_TRUE, with the library's message.
testing::AssertionResult ok(bunshin_status status);
testing::AssertionResult refused(bunshin_status status, bunshin_status want, std::string_view part_of_message);

/// Its content; the buffer is destroyed.
std::string spend(bunshin_buffer* buffer);
/// The model, by way of its bytes.
bunshin_model* to_c(const Model& model);

/// The figure, and a world on each side of the API.
class CTest : public testing::Test {
protected:
    CTest();
    ~CTest() override;

    std::uint32_t find(std::uint32_t kind, const char* name) const;
    std::uint32_t clip(const char* name) const { return find(BUNSHIN_KIND_CLIP, name); }
    /// In both worlds, where it gets the same id.
    bunshin_clone spawn(const char* clip_name, float x = 0);
    std::uint64_t hash() const;

    bunshin_model* model = to_c(*figure());
    bunshin_world* world = nullptr;
    World cpp;
};

inline CloneId id_of(bunshin_clone clone) { return {clone.slot, clone.generation}; }

}  // namespace bunshin::test
