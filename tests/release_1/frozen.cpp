#include "release_1/frozen.h"

#include "bunshin/model_file.h"
#include "support/expect.h"
#include "support/files.h"

namespace bunshin::test {

std::filesystem::path frozen_file(const std::string& name) { return project_file("tests/release_1/files/" + name); }

std::string frozen_text(const std::string& name) { return read_file(frozen_file(name)); }

ModelPtr frozen_model(const std::string& name) { return value_of(read_model(frozen_file(name + ".bunshin"))); }

FrozenAssets::FrozenAssets(ModelPtr figure)
    : model(std::move(figure)),
      controller(value_of(read_controller(model, frozen_text("controller.toml")))),
      hips(value_of(read_controller(model, frozen_text("hips.toml")))),
      slope(value_of(read_controller(model, frozen_text("slope.toml")))),
      texture(std::make_shared<Texture>(Texture{"dot", 1, 1, {10, 20, 30, 255}})) {}

void must(const Status& status) {
    if (!status) throw std::runtime_error(status.error().message);
}

}  // namespace bunshin::test
