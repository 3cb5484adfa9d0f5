#pragma once

// glTF's layouts of vectors, rotations and matrices, from floats or doubles.

#include "scene/doubles.h"

namespace bunshin::gltf {

template <class Number>
scene::Vector make_vector(const Number* xyz) {
    return {xyz[0], xyz[1], xyz[2]};
}

/// As it is stored, which need not be of unit length.
template <class Number>
scene::Quaternion make_quaternion(const Number* xyzw) {
    return {xyzw[3], xyzw[0], xyzw[1], xyzw[2]};
}

template <class Number>
scene::Trs make_trs(const Number* translation, const Number* rotation, const Number* scale) {
    return {make_vector(translation), glm::normalize(make_quaternion(rotation)), make_vector(scale)};
}

/// From 16 numbers, column by column. The bottom row is taken to be 0, 0, 0, 1.
template <class Number>
scene::Matrix affine_matrix(const Number* numbers) {
    scene::Matrix matrix(1);
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row) matrix[column][row] = numbers[4 * column + row];
    }
    return matrix;
}

}  // namespace bunshin::gltf
