#pragma once

// The waiting changes of a clone that has many, for the length of its step.
//
// Each stretch of a step is taken off every delay, with a rounding that the state hash sees. Doing so one by one would
// take time with the square of their number. But doubles between the same two powers of two lose the same number of
// last places in a subtraction. So the delays are sorted into such bands, each band counts what its delays have lost,
// and a delay is touched only when it drops into a lower one.

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

#include "world/state.h"

namespace bunshin::detail {

struct WaitingChange {
    std::uint64_t delay = 0;  ///< Its bits, plus what its band has lost.
    Link link = 0;
    std::uint32_t order = 0;  ///< In the clone's list.
};

/// What the backlogs of one step share. Any thread may take from it.
class BacklogMemory {
public:
    /// A list of no more changes is faster without a backlog.
    static constexpr std::size_t few = 32;

    /// Begins a step of a world that has at most that many changes.
    void make_room(std::size_t changes) {
        if (changes > few && entries_.size() < changes) entries_.resize(changes);
        taken_.store(0, std::memory_order_relaxed);
    }
    /// Empty if there is no room.
    std::span<WaitingChange> take(std::size_t count) {
        const std::size_t first = taken_.fetch_add(count, std::memory_order_relaxed);
        return first + count <= entries_.size() ? std::span(entries_).subspan(first, count)
                                                : std::span<WaitingChange>();
    }

private:
    OwnedVector<WaitingChange> entries_;
    std::atomic<std::size_t> taken_ = 0;
};

class Backlog {
public:
    /// Takes the waiting changes out of the list, which must have as many as there are `entries`.
    Backlog(Pool<ChangeState>& pool, Link& head, std::span<WaitingChange> entries);
    Backlog(const Backlog&) = delete;
    /// Puts the list back in its order.
    ~Backlog();

    /// The shortest delay, or `most`.
    double soonest(double most) const;
    void run(double seconds);
    /// Those that the last `run` made due, in their order.
    std::span<const WaitingChange> take_due();
    /// Puts one of those into the list, and takes out the changes that are over.
    ChangeState& enlist(Link link);

private:
    /// Entries from `begin` to `end`. Those before `alike` have the same last bit.
    struct Band {
        std::size_t begin = 0, alike = 0, end = 0;
        std::uint64_t lost = 0;
    };

    double delay(const Band& band, std::size_t index) const;
    void file(std::size_t index, double delay);
    void subtract(Band& band, double seconds);

    Pool<ChangeState>& pool_;
    Link& head_;
    const Link first_;
    std::span<WaitingChange> entries_;  // the soonest first
    std::size_t begun_ = 0, due_ = 0;   // where those end
    std::array<Band, 64> bands_;
    std::uint64_t occupied_ = 0;  // a bit for each band
};

}  // namespace bunshin::detail
