#include "viewer/rehearsal.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "bunshin/control.h"
#include "cli/report.h"

namespace bunshin::app {
namespace {

constexpr std::size_t transitions_kept = 12;

}  // namespace

Rehearsal::Rehearsal(ControllerPtr controller, const WorldOptions& options, const Transform& place, float spacing)
    : controller_(std::move(controller)), world_(options), place_(place), spacing_(spacing) {
    set_clones(1);
}

void Rehearsal::change_to(ControllerPtr controller) {
    losses_ = cli::take(replace_controller(world_, controller_, controller)).losses;
    controller_ = std::move(controller);
    set_travelling(travelling_);
}

Transform Rehearsal::place_of(std::size_t index) const {
    const auto shell = static_cast<std::size_t>(std::sqrt(static_cast<double>(index)));
    const std::size_t within = index - shell * shell;
    const Vec3 offset{static_cast<float>(std::min(within, shell)), 0,
                      -static_cast<float>(std::min(2 * shell - within, shell))};
    return {place_.position + offset * spacing_, place_.rotation};
}

void Rehearsal::set_clones(std::uint32_t count) {
    if (count == clones_.size()) return;
    for (; clones_.size() > count; clones_.pop_back()) cli::check(world_.destroy(clones_.back()));
    while (clones_.size() < count) {
        const CloneId clone =
            cli::take(world_.spawn({.controller = controller_, .transform = place_of(clones_.size())}));
        clones_.push_back(clone);
        for (std::size_t i = 0; i < controller_->def().parameters.size(); ++i) {
            cli::check(world_.set_parameter(clone, i, cli::take(world_.parameter(lead(), i))));
        }
    }
    set_travelling(travelling_);
}

void Rehearsal::set_parameter(const std::string& name, float value) {
    cli::check(set_parameters(world_, clones_, name, std::vector<float>(clones_.size(), value)));
}

void Rehearsal::trigger(const std::string& name) { cli::check(set_triggers(world_, clones_, name)); }

void Rehearsal::set_state(const std::string& name, std::uint32_t layer) {
    for (const CloneId clone : clones_) cli::check(world_.set_state(clone, name, TransitionDef{}.fade, layer));
}

void Rehearsal::set_travelling(bool travelling) {
    travelling_ = travelling && controller_->def().root_motion;
    for (std::size_t i = 0; i < clones_.size(); ++i) {
        if (!travelling_) cli::check(world_.teleport(clones_[i], place_of(i)));
        if (!controller_->def().root_motion) continue;
        cli::check(world_.set_root_motion(clones_[i], travelling_ ? RootMotion::apply : RootMotion::report));
    }
}

void Rehearsal::step(double seconds) {
    const std::vector<LayerDef>& layers = controller_->def().layers;
    std::vector<MachineReport> before(layers.size());
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (!layers[i].states.empty()) before[i] = cli::take(explain_machine(world_, lead(), i));
    }
    cli::check(world_.step(seconds));
    for (const Event& event : world_.events()) {
        if (event.kind != EventKind::state || event.clone != lead()) continue;
        TakenTransition taken{world_.time(), fmt::format("{} > {}: {}", event.from, event.name, event.cause)};
        for (const TransitionReport& other : before[event.layer].transitions) {
            if (other.verdict == Verdict::fires || other.verdict == Verdict::elsewhere) continue;
            taken.others.push_back(fmt::format("Not to {}: {}", other.to, other.reason));
        }
        history_.push_front(std::move(taken));
        if (history_.size() > transitions_kept) history_.pop_back();
    }
    if (seconds <= 0 || !controller_->def().root_motion) return;
    const auto now = static_cast<float>(length(cli::take(world_.root_motion(lead())).position) / seconds);
    speed_ += (now - speed_) * static_cast<float>(1 - std::exp(-4 * seconds));
}

std::string_view Rehearsal::state() const {
    const std::vector<LayerDef>& layers = controller_->def().layers;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (!layers[i].states.empty()) return cli::take(world_.state(lead(), i));
    }
    return {};
}

}  // namespace bunshin::app
