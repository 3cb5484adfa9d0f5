#include "base/float_mode.h"

#include <cfenv>
#include <new>
#include <optional>

#include "base/compiler.h"

namespace bunshin::detail {
namespace {

/// What a DefaultFloats of this thread has replaced.
constinit thread_local std::optional<FloatMode> replaced_mode;

bool rounds_otherwise(const FloatMode& mode) {
    return ((mode.control ^ FloatControl::usual) & FloatControl::rounding) != 0;
}

// These two stay calls, so that no compiler moves arithmetic on what lies in memory across them.

BUNSHIN_NOINLINE FloatMode set_default_mode() {
    FloatMode host{FloatControl::read()};
    if (rounds_otherwise(host)) {
        host.rounding = std::fegetround();
        std::fesetround(FE_TONEAREST);
    }
    FloatControl::write(FloatControl::usual | (host.control & FloatControl::flags));
    replaced_mode = host;
    return host;
}

BUNSHIN_NOINLINE void set_host_mode(FloatMode host) {
    // Flags that were raised meanwhile stay so. Raising one anew in every call would be slow.
    const std::uint64_t flags = FloatControl::read() & FloatControl::flags;
    if (rounds_otherwise(host)) std::fesetround(host.rounding);
    FloatControl::write(host.control | flags);
    replaced_mode.reset();
}

}  // namespace

void DefaultFloats::enter() {
    ::new (&host_) FloatMode(set_default_mode());
    entered_ = true;
}

void DefaultFloats::leave() { set_host_mode(host_); }

HostFloats::HostFloats() : left_(replaced_mode.has_value()) {
    if (left_) set_host_mode(*replaced_mode);
}

HostFloats::~HostFloats() {
    if (left_) set_default_mode();
}

}  // namespace bunshin::detail
