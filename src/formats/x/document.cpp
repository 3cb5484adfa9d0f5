#include "formats/x/document.h"

#include <algorithm>

#include "base/text.h"
#include "base/text_file.h"
#include "formats/x/encodings.h"
#include "scene/decoder.h"

namespace bunshin::x {

using detail::concat;
using detail::equal_ignoring_case;
using detail::quote;
using scene::ImportError;

namespace {

constexpr std::pair<std::string_view, Kind> kinds[] = {
    {"AnimationKey", Kind::animation_key},
    {"Animation", Kind::animation},
    {"Frame", Kind::frame},
    {"FrameTransformMatrix", Kind::frame_matrix},
    {"SkinWeights", Kind::skin_weights},
    {"Mesh", Kind::mesh},
    {"MeshNormals", Kind::normals},
    {"MeshTextureCoords", Kind::texture_coords},
    {"MeshVertexColors", Kind::vertex_colors},
    {"MeshMaterialList", Kind::material_list},
    {"Material", Kind::material},
    {"TextureFilename", Kind::texture_file},
    {"NormalmapFilename", Kind::normal_map_file},
    {"EffectInstance", Kind::effect},
    {"EffectParamString", Kind::effect_string},
    {"DeclData", Kind::decl_data},
    {"FVFData", Kind::fvf_data},
    {"AnimTicksPerSecond", Kind::ticks_per_second},
    {"AnimationSet", Kind::animation_set},
    {"template", Kind::redundant},
    {"Header", Kind::redundant},
    {"XSkinMeshHeader", Kind::redundant},
    {"VertexDuplicationIndices", Kind::redundant},
    {"AnimationOptions", Kind::redundant},
};

Kind kind_of(std::string_view type) {
    if (type.empty()) return Kind::reference;
    for (const auto& [name, kind] : kinds) {
        if (name.size() == type.size() && equal_ignoring_case(name, type)) return kind;
    }
    return Kind::unknown;
}

/// Editors put blank lines before the header.
std::size_t header_offset(std::string_view file) { return std::min(file.find_first_not_of(" \t\r\n"), file.size()); }

bool is_packed(std::string_view file) {
    const std::string_view encoding = file.substr(std::min(header_offset(file) + 8, file.size()), 4);
    return encoding == "bin " || encoding == "tzip" || encoding == "bzip";
}

}  // namespace

bool has_signature(std::string_view file) {
    file.remove_prefix(header_offset(file));
    return file.starts_with("xof ") || file.starts_with("xof\t");
}

Document::Document(scene::Source& source) : source_(source) {
    std::string_view file = source.text();
    if (file.starts_with(detail::utf8_mark)) file.remove_prefix(detail::utf8_mark.size());
    if (!is_packed(file)) file = scene::decode_file(source.text(), {}, source, decoded_);
    if (!has_signature(file)) throw ImportError("byte 0: a .x file starts with 'xof '");
    const std::size_t start = header_offset(file);
    if (file.size() - start < header_size) throw ImportError(concat("byte ", file.size(), ": the header is cut short"));
    const std::string_view version = file.substr(start + 4, 4), encoding = file.substr(start + 8, 4),
                           float_size = file.substr(start + 12, 4);
    const auto refuse = [&](std::size_t offset, std::string_view field, std::string_view known) {
        const std::string found = quote(file.substr(start + offset, 4));
        throw ImportError(concat("byte ", start + offset, ": the ", field, " is ", found, ", not ", known),
                          ErrorCode::unsupported);
    };
    compressed_ = encoding == "tzip" || encoding == "bzip";
    binary_ = encoding == "bin " || encoding == "bzip";
    if (!version.starts_with("03")) refuse(4, "version", "0302 or 0303");
    if (!compressed_ && !binary_ && !encoding.starts_with("txt")) refuse(8, "encoding", "txt, bin, tzip or bzip");
    if (float_size != "0032" && float_size != "0064") refuse(12, "float size", "0032 or 0064");

    std::string_view body = file.substr(start + header_size);
    if (compressed_) {
        inflated_ = inflate_mszip(body, source);
        body = binary_ ? std::string_view(inflated_) : scene::decode_file(inflated_, {}, source, decoded_);
    }
    TreeBuilder tree(*this);
    if (binary_) {
        parse_binary(body, float_size == "0064", tree);
        decode_strings();
    } else {
        parse_text(body, 1 + static_cast<std::size_t>(std::count(file.begin(), file.begin() + start, '\n')), tree);
    }

    for (const Record& record : records_) {
        if (record.kind <= Kind::reference) continue;
        if (!record.name.empty()) by_name_or_guid_[{record.kind, record.name}].push_back(&record);
        if (!record.guid.empty()) by_name_or_guid_[{record.kind, record.guid}].push_back(&record);
    }
}

void Document::decode_strings() {
    std::vector<std::string_view*> foreign;
    std::string all;
    const auto note = [&](std::string_view& text) {
        if (detail::is_ascii(text)) return;
        foreign.push_back(&text);
        all.append(text).append("\n");
    };
    for (Record& record : records_) {
        note(record.name);
        for (std::string_view& text : record.strings) note(text);
    }
    const scene::Decoder decoder = scene::choose_decoder(all, {}, source_);
    for (std::string_view* text : foreign) *text = strings_.emplace_back(decoder.decode(*text));
}

const Record* Document::resolve(const Record& record, Kind kind) const {
    if (record.kind != Kind::reference) return record.kind == kind ? &record : nullptr;
    for (const std::string_view key : {record.guid, record.name}) {
        const auto found = by_name_or_guid_.find({kind, key});
        if (found == by_name_or_guid_.end()) continue;
        const std::vector<const Record*>& all = found->second;
        const auto later = std::partition_point(all.begin(), all.end(),
                                                [&](const Record* each) { return each->first < record.first; });
        return later == all.begin() ? *later : *(later - 1);
    }
    return nullptr;
}

std::string Document::describe(std::size_t place) const {
    return concat(binary_ ? "byte " : "line ", place, compressed_ ? " of the inflated file" : "");
}

std::string Document::describe(const Record& record) const {
    std::string text = describe(record.place) + ": ";
    if (record.kind == Kind::reference) {
        text += "the reference";
    } else {
        text += record.kind == Kind::unknown ? quote(record.type) : std::string(record.type);
    }
    if (!record.name.empty()) text += " " + quote(record.name);
    return text;
}

void Document::fail(const Record& record, std::string_view cause) const {
    throw ImportError(concat(describe(record), " ", cause));
}

void Document::warn(const Record& record, std::string_view message) const {
    source_.warnings.add(concat(describe(record), " ", message));
}

void Document::leave_out(const Record& record) const {
    if (record.kind == Kind::redundant) return;
    if (record.kind == Kind::unknown) {
        source_.warnings.add(concat("objects of type ", quote(record.type), " are left out"));
    } else if (record.kind == Kind::reference) {
        warn(record, "names nothing that can stand there; it is left out");
    } else {
        warn(record, "has no meaning where it stands; it is left out");
    }
}

void Document::check_readable(const Record& record) const {
    if (record.stray.empty()) return;
    throw ImportError(concat(describe(record.stray_place), ": ", quote(record.stray),
                             " is neither a value nor the start of an object"));
}

TreeBuilder::TreeBuilder(Document& document) : document_(document), open_{&document.records_.emplace_back()} {}

void TreeBuilder::open(std::string_view type, std::string_view name, std::size_t place) {
    // The deepest frame may still hold a mesh, its material list, a material, an effect and a parameter.
    constexpr std::size_t levels_below_frames = 5;
    try {
        if (open_.size() > levels_below_frames) document_.source_.check_nesting(open_.size() - levels_below_frames);
    } catch (const ImportError& error) {
        throw ImportError(concat(document_.describe(place), ": ", error.what()), error.code());
    }
    // Twice its size covers the record's entries in its parent and in the index of names.
    document_.source_.expand(2, sizeof(Record));
    Record& record = document_.records_.emplace_back();
    record.kind = kind_of(type);
    record.type = type;
    record.name = name;
    record.place = place;
    record.first = document_.records_.size() - 1;
    current().children.push_back(&record);
    open_.push_back(&record);
}

void TreeBuilder::close(std::size_t place) {
    if (open_.size() == 1) {
        document_.source_.warnings.add(concat(document_.describe(place), ": a '}' closes nothing; it is ignored"));
        return;
    }
    current().last = document_.records_.size() - 1;
    open_.pop_back();
}

void TreeBuilder::expect_numbers(std::size_t count) {
    std::vector<double>& numbers = current().numbers;
    if (count <= numbers.capacity() - numbers.size()) return;
    const std::size_t capacity = std::max({numbers.size() + count, 2 * numbers.capacity(), std::size_t{16}});
    document_.source_.expand(capacity - numbers.capacity(), sizeof(double));
    numbers.reserve(capacity);
}

void TreeBuilder::add_string(std::string_view text) {
    document_.source_.expand(2, sizeof(std::string_view));
    current().strings.push_back(text);
}

void TreeBuilder::add_stray(std::string_view word, std::size_t place) {
    if (!current().stray.empty()) return;
    current().stray = word;
    current().stray_place = place;
}

void TreeBuilder::finish(std::size_t place) {
    if (open_.size() > 2) {
        document_.fail(current(), concat("is cut short: the file ends at ", document_.describe(place)));
    }
    if (open_.size() == 2) {
        document_.warn(current(), "lacks its closing '}'; the file may have been cut short");
        close(place);
    }
    const Record& root = current();
    if (!root.stray.empty()) {
        document_.source_.warnings.add(concat(document_.describe(root.stray_place), ": ", quote(root.stray),
                                              " stands outside every object; it is ignored"));
    } else if (!root.numbers.empty() || !root.strings.empty()) {
        document_.source_.warnings.add("values that stand outside every object are ignored");
    }
}

void TreeBuilder::fail(std::size_t place, std::string_view cause) const {
    throw ImportError(concat(document_.describe(place), ": ", cause));
}

}  // namespace bunshin::x
