#include "release_1/pins.h"

#include <sstream>

#include "release_1/frozen.h"

namespace bunshin::test {

testing::AssertionResult same_as_release_1(const Pins& pins, const std::string& name) {
    std::map<std::string, std::uint64_t> stored;
    std::istringstream lines(frozen_text(name + ".txt"));
    std::uint64_t value = 0;
    for (std::string label; std::getline(lines >> std::hex >> value >> std::ws, label);) stored[label] = value;

    std::string faults;
    for (const auto& [label, pin] : pins) {
        const auto found = stored.find(label);
        if (found == stored.end()) {
            faults += "\n  not stored: " + label;
        } else if (found->second != pin.value()) {
            faults += "\n  changed: " + label;
        }
    }
    for (const auto& entry : stored) {
        if (!pins.contains(entry.first)) faults += "\n  never given: " + entry.first;
    }
    return faults.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << name << ".txt" << faults;
}

}  // namespace bunshin::test
