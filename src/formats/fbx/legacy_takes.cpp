// The takes of 6100: each lists objects by name, with a tree of channels under each.

#include <set>
#include <utility>

#include "formats/fbx/takes.h"

namespace bunshin::fbx {
namespace {

class LegacyTakeReader {
public:
    LegacyTakeReader(File& file, Record take) : file_(file), take_(take), reader_(file.settings) {}

    StoredTake read() && {
        for (const Record entry : take_) {
            Values values = entry.values();
            const Object* const object =
                entry["Channel"] && !values.empty() ? file_.objects.find(values.next()) : nullptr;
            if (!object) continue;
            for (const Record channel : entry) {
                if (channel.name() == "Channel") read_property(*object, channel);
            }
        }
        stored_.take = timing_.make_take(decode_text(take_.text(), file_.document), span_of_take(take_, file_.settings),
                                         file_.settings);
        return std::move(stored_);
    }

private:
    void read_property(const Object& object, Record channel) {
        if (channel.text() != "Transform") return add(object, channel.text(), channel);
        for (const Record part : channel) {
            const std::string_view letter = part.name() == "Channel" ? part.text() : "";
            if (letter == "T") add(object, "Lcl Translation", part);
            if (letter == "R") add(object, "Lcl Rotation", part);
            if (letter == "S") add(object, "Lcl Scaling", part);
        }
    }

    void add(const Object& object, std::string_view property, Record channel) {
        if (!seen_.emplace(object.index, property).second) return;
        const Properties& properties = file_.objects.properties(object);
        scene::Vector still(property == "Lcl Scaling" ? 1 : 0);
        if (properties.holds_number(property)) still = properties.vector(property, still);
        std::array<scene::SignalPtr<double>, 3> parts;
        const auto read_part = [&](int axis, Record part) {
            const std::optional<Curve> curve = reader_.read_channel(part);
            still[axis] = curve ? curve->value : part["Default"].number(still[axis]);
            if (!curve) return;
            parts[axis] = curve->signal;
            timing_.add(*curve);
        };
        read_part(0, channel);
        for (const Record part : channel) {
            const std::string_view letter = part.name() == "Channel" ? part.text() : "";
            if (letter == "X" || letter == "Y" || letter == "Z") read_part(letter.front() - 'X', part);
        }
        stored_.motions.push_back({&object, property, Channel::from_parts(still, parts)});
    }

    File& file_;
    Record take_;
    CurveReader reader_;
    TakeTiming timing_;
    StoredTake stored_;
    std::set<std::pair<std::uint32_t, std::string_view>> seen_;
};

}  // namespace

std::vector<StoredTake> read_legacy_takes(File& file) {
    std::vector<StoredTake> takes;
    for (const Record take : file.document.root()["Takes"]) {
        if (take.name() == "Take") takes.push_back(LegacyTakeReader(file, take).read());
    }
    return takes;
}

}  // namespace bunshin::fbx
