#include "formats/fbx/curves.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "formats/fbx/sampled.h"

namespace bunshin::fbx {
namespace {

scene::Extrapolation read_extrapolation(Record record) {
    using Outside = scene::Extrapolation::Kind;
    const std::string_view type = record["Type"].text();
    const Outside kind = type == "R"   ? Outside::repeat
                         : type == "A" ? Outside::repeat_with_offset
                         : type == "M" ? Outside::mirror
                         : type == "K" ? Outside::slope
                                       : Outside::hold;
    return {kind, record["Repetition"].number(-1)};
}

/// The gap between keys if all gaps are alike; the last may be shorter, as where a take ends between frames.
double even_spacing(const std::vector<double>& times) {
    if (times.size() < 3) return 0;
    const double spacing = (times[times.size() - 2] - times.front()) / static_cast<double>(times.size() - 2);
    for (std::size_t i = 1; i < times.size(); ++i) {
        const double excess = times[i] - times[i - 1] - spacing;
        if ((i + 1 < times.size() ? std::abs(excess) : excess) > spacing / 100) return 0;
    }
    return spacing;
}

/// The letters and numbers that follow the time and value of a key in a 6100 take.
class LegacyKey {
public:
    LegacyKey(Record record, Values& values) : record_(record), values_(values) {}

    KeyRun read() {
        switch (const char kind = letter()) {
            case 'L':
                break;
            case 'C':
                run_.flags = key_flag::constant;
                // The earliest files have no second letter.
                if (!values_.empty() && Values(values_).next().kind == Value::Kind::word && letter() == 'n') {
                    run_.flags |= key_flag::hold_next;
                }
                break;
            case 'U':
                read_slopes();
                break;
            default:
                unknown("kind", kind);
        }
        return run_;
    }

private:
    char letter() {
        const Value value = values_.next();
        if (value.text.size() != 1) record_.fail("has a key whose mode is not a letter");
        return value.text.front();
    }

    [[noreturn]] void unknown(std::string_view what, char mode) const {
        const bool printable = mode > ' ' && mode <= '~';
        record_.fail(detail::concat("has a key of unknown ", what, " '", printable ? mode : '?', "'"));
    }

    void read_data(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) run_.data[i] = values_.number();
    }

    void read_slopes() {
        constexpr std::uint32_t smooth = key_flag::cubic | key_flag::automatic | key_flag::time_independent;
        run_.flags = key_flag::cubic | key_flag::user;
        switch (const char mode = letter()) {
            case 's':
            case 'b':
                read_data(2);
                return read_weights();
            case 'a':
                run_.flags = smooth | key_flag::clamp_progressive;
                return read_weights();
            case 'p':
            case 'q':
                run_.flags = smooth;
                read_data(2);
                read_weights();
                return read_weights();
            case 't':
                run_.flags = key_flag::cubic | key_flag::tcb;
                return read_data(3);
            case 'd':
                run_.flags = smooth;
                values_.number();
                return read_weights();
            default:
                unknown("slope mode", mode);
        }
    }

    void read_weights() {
        const char mode = letter();
        if (mode != 'n' && mode != 'a' && mode != 'r' && mode != 'l') unknown("weight mode", mode);
        if (mode == 'a' || mode == 'r') run_.right_weight = values_.number();
        if (mode == 'a' || mode == 'l') run_.next_left_weight = values_.number();
    }

    Record record_;
    Values& values_;
    KeyRun run_;
};

}  // namespace

std::optional<Curve> CurveReader::read_object(Record record) {
    read_array(record["KeyValueFloat"], stored_.values);
    if (stored_.values.empty()) return std::nullopt;
    read_runs(record);
    if (stored_.is_constant()) return Curve{stored_.values.front()};
    read_times(record["KeyTime"]);
    if (stored_.times.size() != stored_.values.size()) {
        record.fail(detail::concat("has ", stored_.times.size(), " key times but ", stored_.values.size(), " values"));
    }
    return finish(record);
}

void CurveReader::read_times(Record record) {
    if (!times_payload_.empty() && record.payload() == times_payload_) return;
    read_array(record, ticks_);
    times_payload_ = record && record.document().binary() ? record.payload() : "";
    stored_.times.resize(ticks_.size());
    std::transform(ticks_.begin(), ticks_.end(), stored_.times.begin(),
                   [&](std::int64_t ticks) { return settings_.seconds(ticks); });
    accept_times(record);
}

void CurveReader::read_runs(Record record) {
    stored_.runs.clear();
    read_array(record["KeyAttrFlags"], flags_);
    const auto straight = [](std::int64_t flags) { return (flags & (key_flag::constant | key_flag::cubic)) == 0; };
    if (std::all_of(flags_.begin(), flags_.end(), straight)) {
        stored_.runs.emplace_back();
        return;
    }
    read_array(record["KeyAttrDataFloat"], data_);
    read_array(record["KeyAttrRefCount"], counts_);
    if (counts_.size() != flags_.size() || data_.size() != 4 * flags_.size()) {
        record.fail("has key attributes whose flags, data and counts do not match");
    }
    record.document().source().expand(flags_.size(), sizeof(KeyRun));
    for (std::size_t i = 0; i < flags_.size(); ++i) {
        if (counts_[i] < 0) record.fail("has a negative count of keys");
        KeyRun run{static_cast<std::size_t>(counts_[i]), static_cast<std::uint32_t>(flags_[i])};
        const std::size_t numbers = run.flags & key_flag::tcb ? 3 : 2;
        for (std::size_t k = 0; k < numbers; ++k)
            run.data[k] = finite_or_zero(std::bit_cast<float>(data_[4 * i + k]), record);
        const auto weights = static_cast<std::uint32_t>(data_[4 * i + 2]);
        if (numbers == 2 && (run.flags & key_flag::right_weight)) run.right_weight = (weights & 0xFFFF) / 10000.0;
        if (numbers == 2 && (run.flags & key_flag::next_left_weight)) run.next_left_weight = (weights >> 16) / 10000.0;
        stored_.runs.push_back(run);
    }
}

std::optional<Curve> CurveReader::read_channel(Record record) {
    const Record keys = record["Key"];
    Values values = keys.values();
    times_payload_ = {};
    stored_.times.clear();
    stored_.values.clear();
    stored_.runs.clear();
    while (!values.empty()) {
        record.document().source().expand(1, sizeof(KeyRun));
        stored_.times.push_back(settings_.seconds(values.integer()));
        stored_.values.push_back(values.number());
        stored_.runs.push_back(LegacyKey(keys, values).read());
    }
    if (stored_.values.empty()) return std::nullopt;
    if (stored_.is_constant()) return Curve{stored_.values.front()};
    accept_times(keys);
    return finish(record);
}

void CurveReader::accept_times(Record record) {
    std::vector<double>& times = stored_.times;
    if (!std::is_sorted(times.begin(), times.end())) {
        record.warn("has keys that go back in time; each is moved up to the key before it");
        for (std::size_t i = 1; i < times.size(); ++i) times[i] = std::max(times[i], times[i - 1]);
    }
    spacing_ = even_spacing(times);
    even_times_ = spacing_ > 0 ? std::make_shared<const std::vector<double>>(times) : nullptr;
}

Curve CurveReader::finish(Record record) {
    const std::vector<double>& times = stored_.times;
    stored_.before = read_extrapolation(record["Pre-Extrapolation"]);
    stored_.after = read_extrapolation(record["Post-Extrapolation"]);
    record.document().source().expand(times.size(), sizeof(scene::CurveKey));
    scene::SignalPtr<double> signal = even_times_ ? make_sampled_signal(stored_, even_times_, spacing_) : nullptr;
    if (!signal) signal = make_signal(stored_);
    return {stored_.values.front(), std::move(signal), times.front(), times.back(), spacing_};
}

}  // namespace bunshin::fbx
