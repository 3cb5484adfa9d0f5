// The calls on many clones at once.

#include "base/text.h"
#include "bunshin/control.h"
#include "bunshin/springs.h"
#include "c/handles.h"
#include "c/structs.h"

using namespace bunshin;
using namespace bunshin::c;

bunshin_status bunshin_clones_set_transforms(bunshin_world* world, const bunshin_clone* clones, size_t count,
                                             const bunshin_transform* transforms) {
    return guard([&] {
        World& own = object(world);
        const std::span ids = need_twins(clones, count, "clones");
        const std::span places = need_twins(transforms, count, "transforms");
        for (std::size_t i = 0; i < count; ++i) {
            const Status status = own.set_transform(ids[i], places[i]);
            if (!status) refuse(detail::concat("clones[", i, "]:"), status.error().message, status.error().code);
        }
    });
}

bunshin_status bunshin_clones_set_parameter(bunshin_world* world, const bunshin_clone* clones, size_t count,
                                            uint32_t parameter, const float* values) {
    return guard([&] {
        check(set_parameters(object(world), need_twins(clones, count, "clones"), parameter,
                             need_array(values, count, "values")));
    });
}

bunshin_status bunshin_clones_trigger(bunshin_world* world, const bunshin_clone* clones, size_t count,
                                      uint32_t trigger) {
    return guard([&] { check(set_triggers(object(world), need_twins(clones, count, "clones"), trigger)); });
}

bunshin_status bunshin_clones_in_window(const bunshin_world* world, const bunshin_clone* clones, size_t count,
                                        uint32_t window, uint8_t* inside) {
    return guard([&] {
        check(
            in_window(object(world), need_twins(clones, count, "clones"), window, need_array(inside, count, "inside")));
    });
}

bunshin_status bunshin_clones_set_goal(bunshin_world* world, const bunshin_clone* clones, size_t count, uint32_t goal,
                                       const bunshin_goals_def* def) {
    return guard([&] {
        const bunshin_goals_def values = read_def(def);
        check(object(world).set_goals(need_twins(clones, count, "clones"), goal,
                                      {.targets = twins(optional_array(values.targets, count)),
                                       .poles = twins(optional_array(values.poles, count)),
                                       .rotations = twins(optional_array(values.rotations, count)),
                                       .weights = optional_array(values.weights, count)}));
    });
}

bunshin_status bunshin_clones_set_springs(bunshin_world* world, const bunshin_clone* clones, size_t count,
                                          const bunshin_vec3* winds, const float* weights) {
    return guard([&] {
        check(set_springs(object(world), need_twins(clones, count, "clones"),
                          {.winds = twins(optional_array(winds, count)), .weights = optional_array(weights, count)}));
    });
}

bunshin_status bunshin_clones_get_shown_joints(bunshin_world* world, const bunshin_clone* clones, size_t count,
                                               const uint32_t* joints, size_t joint_count, const bunshin_query_def* def,
                                               bunshin_matrix* matrices) {
    return guard([&] {
        check(object(world).shown_joints(need_twins(clones, count, "clones"), need_array(joints, joint_count, "joints"),
                                         need_twins(matrices, count * joint_count, "matrices"), to_query(def)));
    });
}
