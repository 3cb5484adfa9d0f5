#pragma once

// Modular characters: armour, hair and heads as models of their own, drawn in a clone's pose. See docs/pieces.md.

#include <memory>
#include <span>
#include <vector>

#include "bunshin/clone.h"
#include "bunshin/model.h"
#include "bunshin/result.h"

namespace bunshin {

class World;

namespace detail {
struct PieceData;
struct OutfitsData;
}  // namespace detail

struct PieceOptions {
    /// Lets joints that the body lacks, such as those of a braid, ride stiffly on the nearest one above that it has.
    bool stiff_extra_joints = false;
};

/// A model that has been fitted to a body. It never changes, so any number of threads may read it.
class Piece {
public:
    explicit Piece(std::unique_ptr<const detail::PieceData> data);
    ~Piece();

    const ModelPtr& body() const;
    /// What is drawn: the meshes, materials and morphs of the original, at the same indices, on the body's joints.
    const ModelPtr& model() const;

    /// Whether that model takes the body's palette as it is. One that was bound in another pose does not.
    bool shares_palette() const;
    /// The model's palette, from the body's. A DrawList does this by itself. The two must not overlap.
    Status palette(std::span<const Mat3x4> of_body, std::span<Mat3x4> out) const;

    /// For Bunshin's own libraries.
    const detail::PieceData& data() const { return *data_; }

private:
    std::unique_ptr<const detail::PieceData> data_;
};

using PiecePtr = std::shared_ptr<const Piece>;

/// Pairs the joints by name. An error names those that keep the piece from fitting. The result does not need `piece`
/// kept. Any number of threads may call this and the next at once.
Result<PiecePtr> fit_piece(const ModelPtr& body, const ModelPtr& piece, const PieceOptions& options = {});

/// For a body that has no skin where the piece goes, such as one without a head: the same body with palette entries for
/// those joints, and with the piece's morphs. All its indices stay. Gives `body` itself if that lacks nothing.
Result<ModelPtr> with_room_for(const ModelPtr& body, const ModelPtr& piece, const PieceOptions& options = {});

/// What the clones of one World wear; DrawOptions::outfits draws it. It is only shown, so it is in no snapshot, and a
/// clone that a restore brings back is still dressed. To roll changes of clothes back too, keep a copy.
class Outfits {
public:
    Outfits();
    Outfits(const Outfits& other);
    Outfits(Outfits&& other) noexcept;
    Outfits& operator=(const Outfits& other);
    Outfits& operator=(Outfits&& other) noexcept;
    ~Outfits();

    /// The clone's model must be the piece's body. Wearing a piece again resets its materials, visibility and morphs.
    Status wear(const World& world, CloneId clone, const PiecePtr& piece);
    /// Without `piece`, takes off all of them. It is no error if the clone is destroyed or does not wear the piece.
    void take_off(CloneId clone, const PiecePtr& piece = {});
    /// In the order in which they were put on.
    std::vector<PiecePtr> pieces(CloneId clone) const;

    /// These three are like World's, for a piece that the clone wears.
    Status set_material(CloneId clone, const PiecePtr& piece, Ref material, const MaterialOverride& changes);
    Status set_mesh_visible(CloneId clone, const PiecePtr& piece, Ref mesh, bool visible);
    /// Until then, a morph has the weight of the clone's morph of that name, or else its rest weight.
    Status set_morph(CloneId clone, const PiecePtr& piece, Ref morph, float weight);

    /// For Bunshin's own libraries.
    const detail::OutfitsData& data() const { return *data_; }

private:
    std::unique_ptr<detail::OutfitsData> data_;
};

}  // namespace bunshin
