#include "c/fixture.h"

#include "bunshin/model_file.h"

namespace bunshin::test {

testing::AssertionResult ok(bunshin_status status) {
    return status == BUNSHIN_OK ? testing::AssertionSuccess() : testing::AssertionFailure() << bunshin_last_error();
}

testing::AssertionResult refused(bunshin_status status, bunshin_status want, std::string_view part_of_message) {
    if (status != want)
        return testing::AssertionFailure() << "the status is " << status << ": " << bunshin_last_error();
    return has(bunshin_last_error(), part_of_message);
}

std::string spend(bunshin_buffer* buffer) {
    const void* bytes = "";
    std::size_t size = 0;
    EXPECT_TRUE(ok(bunshin_buffer_get(buffer, &bytes, &size)));
    std::string content(static_cast<const char*>(bytes), size);
    EXPECT_TRUE(ok(bunshin_buffer_destroy(buffer)));
    return content;
}

bunshin_model* to_c(const Model& model) {
    const std::vector<std::byte> bytes = value_of(write_model(model));
    bunshin_model* handle = nullptr;
    EXPECT_TRUE(ok(bunshin_model_read(bytes.data(), bytes.size(), nullptr, &handle)));
    return handle;
}

CTest::CTest() { EXPECT_TRUE(ok(bunshin_world_create(nullptr, &world))); }

CTest::~CTest() {
    EXPECT_TRUE(ok(bunshin_model_destroy(model)));
    EXPECT_TRUE(ok(bunshin_world_destroy(world)));
}

std::uint32_t CTest::find(std::uint32_t kind, const char* name) const {
    std::uint32_t index = no_index;
    EXPECT_TRUE(ok(bunshin_model_find(model, kind, name, &index)));
    return index;
}

bunshin_clone CTest::spawn(const char* clip_name, float x) {
    bunshin_clone_def def = bunshin_default_clone_def();
    def.model = model;
    def.clip = clip(clip_name);
    def.transform.position.x = x;
    bunshin_clone clone{};
    EXPECT_TRUE(ok(bunshin_clone_spawn(world, &def, &clone)));
    EXPECT_EQ(value_of(cpp.spawn({.model = figure(), .transform = {{x, 0, 0}}, .clip = clip_name})), id_of(clone));
    return clone;
}

std::uint64_t CTest::hash() const {
    std::uint64_t value = 0;
    EXPECT_TRUE(ok(bunshin_world_get_hash(world, &value)));
    return value;
}

}  // namespace bunshin::test
