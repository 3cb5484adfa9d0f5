#pragma once

// The scene of the Direct3D example. It is laid out in Bunshin's own axes, and restated in those of the model.

#include <bunshin/draw_list.h>
#include <bunshin/world.h>

#include <cmath>

class Parade {
public:
    /// Plays the model's first clips. The first material takes a colour for each clone.
    explicit Parade(const bunshin::ModelPtr& model)
        : to_model_(*bunshin::Conversion::between({}, model->convention())) {
        using namespace bunshin;
        constexpr int side = 12;
        const std::size_t clips = std::min<std::size_t>(model->clips().size(), 8);
        for (int i = 0; i < side * side; ++i) {
            const int column = i % side - side / 2, row = i / side;
            const float turn = static_cast<float>(i);
            const Transform place{Vec3{static_cast<float>(column), 0, static_cast<float>(-row)} * 1.2f,
                                  axis_angle({0, 1, 0}, 0.6f * std::sin(turn))};
            const CloneId clone = *world_.spawn({.model = model,
                                                 .transform = to_model_.transform(place),
                                                 .clip = clips > 0 ? Ref(i % clips) : Ref(),
                                                 .start = 0.13 * i});
            for (std::size_t slot = 0; slot < model->materials().size(); ++slot)
                world_.set_material(clone, slot, {.specular = Color{0, 0, 0}});  // the example's shader has none
            const auto wave = [&](float shift) { return 0.4f + 0.35f * std::sin(turn + shift); };
            world_.set_material(clone, 0, {.diffuse = Color{wave(0), wave(2), wave(4)}});
        }
        camera_ = {.position = to_model_.point({1.5f, 3, 4.5f}),
                   .target = to_model_.point({0, 0.6f, -2}),
                   .up = to_model_.direction({0, 1, 0}),
                   .handedness = model->convention().handedness};
    }

    /// The way that the light travels.
    bunshin::Vec3 sunlight() const {
        return to_model_.direction(bunshin::normalize(bunshin::Vec3{0.5f, -0.7f, -0.5f}));
    }

    const bunshin::DrawList& advance(double seconds) {
        world_.step(seconds);
        world_.pose();
        list_.begin(camera_);
        list_.add(world_);
        list_.finish();
        return list_;
    }

private:
    bunshin::Conversion to_model_;
    bunshin::World world_;
    bunshin::Camera camera_;
    bunshin::DrawList list_;
};
