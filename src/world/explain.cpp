#include "bunshin/explain.h"

#include <cmath>

#include "base/text.h"
#include "world/machine.h"
#include "world/world_data.h"

namespace bunshin {

using namespace detail;

namespace {

class Explainer {
public:
    Explainer(const CloneView& clone, std::uint32_t layer)
        : clone_(clone),
          rules_(*clone.rules),
          layer_(layer),
          machine_(rules_.layers[layer].machine),
          state_(clone.layers()[layer].state),
          parameters_(clone.parameters(), clone.parameters() + rules_.parameters.size()) {
        for (std::uint32_t below = 0; below < layer; ++below) choose_transition(clone, below, parameters_.data());
    }

    MachineReport report() {
        MachineReport report{.time = clone_.layers()[layer_].time};
        for (std::uint32_t state = state_; state != no_index; state = machine_.states[state].parent) {
            report.states.insert(report.states.begin(), machine_.states[state].name);
        }
        for (std::size_t i = rules_.first_trigger; i < parameters_.size(); ++i) {
            if (clone_.parameters()[i] != 0) report.triggers.emplace_back(rules_.parameters[i].name);
        }
        for (const Transition& each : machine_.transitions) report.transitions.push_back(judge(each));
        return report;
    }

private:
    std::string name_of(std::uint32_t state) const { return quote(machine_.states[state].name); }

    TransitionReport judge(const Transition& transition) {
        TransitionReport report{{}, machine_.states[transition.to].name, transition.cause};
        if (transition.from != no_index) report.from = machine_.states[transition.from].name;
        reasons_.clear();
        if (!machine_.leaves(transition, state_)) {
            report.verdict = Verdict::elsewhere;
            reasons_.push_back(machine_.within(state_, transition.from)
                                   ? concat("the clone is in ", name_of(transition.to), " already")
                                   : concat("the clone is in ", name_of(state_), ", not ", name_of(transition.from)));
        } else if (clone_.header().time_scale == 0) {
            reasons_.emplace_back("the clone is frozen: its time scale is 0");
        } else if (!is_due(clone_, layer_, transition, parameters_.data())) {
            add_waits(transition);
        } else if (winner_ != nullptr) {
            report.verdict = Verdict::outranked;
            reasons_.push_back(concat("it is ready, but the transition to ", name_of(winner_->to), " comes first"));
        } else {
            report.verdict = Verdict::fires;
            winner_ = &transition;
            add_reasons(transition.condition.front(), true);
            if (reasons_.empty()) reasons_.emplace_back("it has nothing left to wait for");
        }
        for (const std::string& reason : reasons_)
            report.reason += concat(report.reason.empty() ? "" : ", and ", reason);
        return report;
    }

    void add_waits(const Transition& transition) {
        add_reasons(transition.condition.front(), false);
        if (const double waited = time_waited(clone_, layer_, transition); waited < transition.after - time_slack) {
            reasons_.push_back(concat("the clone has been in ", name_of(transition.from_any ? state_ : transition.from),
                                      " for ", std::round(waited * 1000) / 1000, " s of ", transition.after));
        }
        if (transition.at_end && !has_played_through(clone_, layer_)) {
            const std::string_view clip = rules_.motions[clone_.leading_track(layer_)->motion].name;
            reasons_.push_back(concat(quote(clip), " has not played through"));
        }
    }

    /// The facts by which a term has that outcome. None if it has the other.
    void add_reasons(const Term& term, bool outcome) {
        if (holds(term, facts_of(clone_, parameters_.data())) != outcome) return;
        if (term.kind == Term::flag) {
            reasons_.push_back(flag_in_words(term.index));
        } else if (term.kind == Term::window) {
            reasons_.push_back(
                concat("window ", quote(rules_.windows[term.index].name), outcome ? " is open" : " is closed"));
        } else if (term.kind == Term::compare) {
            reasons_.push_back(comparison_in_words(term, outcome));
        }
        for (const Term* part = term.first(); part != term.next(); part = part->next()) {
            add_reasons(*part, term.kind == Term::negation ? !outcome : outcome);
        }
    }

    std::string flag_in_words(std::uint32_t index) const {
        const std::string name = quote(rules_.parameters[index].name);
        if (index < rules_.first_trigger) return concat(name, " is ", double{parameters_[index]});
        if (parameters_[index] != 0) return concat("trigger ", name, " is set");
        return concat("trigger ", name, clone_.parameters()[index] != 0 ? " is spent by a lower layer" : " is not set");
    }

    std::string comparison_in_words(const Term& term, bool outcome) const {
        const auto in_words = [&](const Operand& operand) {
            const double value = operand.value(parameters_.data());
            if (operand.parameter == no_index) return concat(value);
            return concat(quote(rules_.parameters[operand.parameter].name), " (", value, ')');
        };
        return concat(in_words(term.left), outcome ? " is " : " is not ",
                      comparison_signs[static_cast<std::size_t>(term.comparison)], ' ', in_words(term.right));
    }

    const CloneView clone_;
    const ControllerData& rules_;
    const std::uint32_t layer_;
    const Machine& machine_;
    const std::uint32_t state_;
    std::vector<float> parameters_;  ///< As the layers below leave them.
    const Transition* winner_ = nullptr;
    std::vector<std::string> reasons_;
};

}  // namespace

Result<MachineReport> explain_machine(const World& world, CloneId clone, Ref layer) {
    Call call(const_cast<WorldData&>(world.data()), clone);
    const std::uint32_t index = call.machine_layer(layer);
    if (call.failed()) return call.error();
    return Explainer(call.clone, index).report();
}

}  // namespace bunshin
