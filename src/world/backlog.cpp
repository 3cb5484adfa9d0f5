#include "world/backlog.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "control/machine.h"

namespace bunshin::detail {
namespace {

constexpr int fraction_bits = 52;
/// The stored exponent of band 0, which also takes all that is less. No delay that is not due is so short.
constexpr std::uint64_t least_exponent = 1023 - 21;
static_assert(time_slack >= 0x1p-20);

std::uint64_t bits_of_delay(double delay) { return std::bit_cast<std::uint64_t>(delay); }

std::size_t band_of(double delay) {
    return std::max(bits_of_delay(delay) >> fraction_bits, least_exponent) - least_exponent;
}

/// Whether taking `seconds` off that delay falls halfway between two doubles. It then goes to the even one.
bool is_tie(double delay, double seconds) {
    const auto last_place =
        std::bit_cast<double>(((bits_of_delay(delay) >> fraction_bits) - fraction_bits) << fraction_bits);
    const double places = seconds / last_place;
    return places - std::floor(places) == 0.5;
}

}  // namespace

Backlog::Backlog(Pool<ChangeState>& pool, Link& head, std::span<WaitingChange> entries)
    : pool_(pool), head_(head), first_(std::exchange(head, 0)), entries_(entries) {
    std::uint32_t count = 0;
    for (Link link = first_, next = 0; link != 0; link = next) {
        ChangeState& change = pool.nodes[link - 1];
        next = change.next;
        if (change.stage == ChangeState::waiting) {
            entries[count] = {bits_of_delay(std::abs(change.elapsed)), link, count};
            ++count;
        } else {
            change.next = std::exchange(head, link);
        }
    }
    std::ranges::sort(entries, {}, &WaitingChange::delay);
    for (std::size_t index = 0; index < entries.size(); ++index)
        file(index, std::bit_cast<double>(entries[index].delay));
}

Backlog::~Backlog() {
    for (const Band& band : bands_) {
        for (std::size_t index = band.begin; index < band.end; ++index) {
            pool_.nodes[entries_[index].link - 1].elapsed = -delay(band, index);
        }
    }
    head_ = 0;
    for (Link link = pool_.previous[first_ - 1]; head_ != first_; link = pool_.previous[link - 1]) {
        pool_.nodes[link - 1].next = std::exchange(head_, link);
    }
}

double Backlog::delay(const Band& band, std::size_t index) const {
    return std::bit_cast<double>(entries_[index].delay - band.lost);
}

void Backlog::file(std::size_t index, double delay) {
    Band& band = bands_[band_of(delay)];
    if (band.begin == band.end) band = {index, index, index};
    band.end = index + 1;
    entries_[index].delay = bits_of_delay(delay) + band.lost;
    occupied_ |= std::uint64_t{1} << band_of(delay);
}

double Backlog::soonest(double most) const {
    if (occupied_ == 0) return most;
    const Band& band = bands_[std::countr_zero(occupied_)];
    return std::min(most, delay(band, band.begin));
}

void Backlog::subtract(Band& band, double seconds) {
    const double first = delay(band, band.begin);
    const std::uint64_t lost = band.lost + bits_of_delay(first) - bits_of_delay(first - seconds);
    if (is_tie(first, seconds)) {
        for (std::size_t index = std::max(band.begin, band.alike); index < band.end; ++index) {
            entries_[index].delay = bits_of_delay(delay(band, index) - seconds) + lost;
        }
        band.alike = band.end;
    }
    band.lost = lost;
}

void Backlog::run(double seconds) {
    for (std::uint64_t left = occupied_; left != 0; left &= left - 1) {
        const auto number = static_cast<std::size_t>(std::countr_zero(left));
        Band& band = bands_[number];
        for (; band.begin < band.end; ++band.begin) {
            const double rest = delay(band, band.begin) - seconds;
            if (rest <= time_slack) {
                due_ = band.begin + 1;
            } else if (band_of(rest) != number) {
                file(band.begin, rest);
            } else {
                break;
            }
        }
        if (band.begin < band.end) {
            subtract(band, seconds);
        } else {
            occupied_ &= ~(std::uint64_t{1} << number);
        }
    }
}

std::span<const WaitingChange> Backlog::take_due() {
    const std::span<WaitingChange> due = entries_.subspan(begun_, due_ - begun_);
    begun_ = due_;
    std::ranges::sort(due, {}, &WaitingChange::order);
    return due;
}

ChangeState& Backlog::enlist(Link link) {
    for (Link* place = &head_; *place != 0;) {
        ChangeState& change = pool_.nodes[*place - 1];
        if (change.stage == ChangeState::over) {
            *place = change.next;
        } else {
            place = &change.next;
        }
    }
    pool_.nodes[link - 1].next = std::exchange(head_, link);
    return pool_.nodes[link - 1];
}

}  // namespace bunshin::detail
