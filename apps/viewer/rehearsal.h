#pragma once

// A controller running live in the viewer.

#include <deque>
#include <string>
#include <vector>

#include "bunshin/explain.h"
#include "bunshin/reload.h"

namespace bunshin::app {

/// A transition of the first clone's.
struct TakenTransition {
    double time = 0;
    std::string title;                ///< As in "idle > moving: speed > 0.1".
    std::vector<std::string> others;  ///< Why each other one out of that state did not fire.
};

/// Calls throw cli::Failure where the World refuses them. All the clones get the same parameters and triggers.
class Rehearsal {
public:
    /// `place` is a clone's at first, and where it comes back to. `spacing` lies between clones.
    Rehearsal(ControllerPtr controller, const WorldOptions& options, const Transform& place, float spacing);

    /// Moves the clones to a rebuilt controller, and notes what they lose.
    void change_to(ControllerPtr controller);
    void set_clones(std::uint32_t count);
    void set_parameter(const std::string& name, float value);
    void trigger(const std::string& name);
    void set_state(const std::string& name, std::uint32_t layer);
    /// Whether root motion carries the clones off. Otherwise they go back to their places.
    void set_travelling(bool travelling);
    void step(double seconds);

    const Controller& controller() const { return *controller_; }
    World& world() { return world_; }
    const World& world() const { return world_; }
    CloneId lead() const { return clones_[0]; }
    bool travelling() const { return travelling_; }
    /// Of the first clone's root motion, smoothed.
    float speed() const { return speed_; }
    /// The newest first.
    const std::deque<TakenTransition>& history() const { return history_; }
    /// Of the last `change_to`.
    const std::vector<Loss>& losses() const { return losses_; }
    /// The state of the first clone's lowest layer that has any.
    std::string_view state() const;

private:
    Transform place_of(std::size_t index) const;

    ControllerPtr controller_;
    World world_;
    Transform place_;
    float spacing_;
    std::vector<CloneId> clones_;
    bool travelling_ = false;
    float speed_ = 0;
    std::deque<TakenTransition> history_;
    std::vector<Loss> losses_;
};

// These draw into the present ImGui window.

/// Sliders, buttons, states, and what the transitions wait for.
void draw_rehearsal_panel(Rehearsal& rehearsal);
void draw_rehearsal_history(const Rehearsal& rehearsal);

}  // namespace bunshin::app
