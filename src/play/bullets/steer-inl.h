// How a velocity changes in one step, written once so that every instruction set rounds alike. Include it inside a
// namespace that has Floats, Vectors, `all`, `root` and `choose`: for one bullet, or for one in every lane.

inline Vectors times(const Vectors& v, Floats factor) { return {v.x * factor, v.y * factor, v.z * factor}; }
/// A dot product that is never fused.
inline Floats inner(const Vectors& a, const Vectors& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

template <class Mask>
inline Vectors choose_each(Mask mask, const Vectors& yes, const Vectors& no) {
    return {choose(mask, yes.x, no.x), choose(mask, yes.y, no.y), choose(mask, yes.z, no.z)};
}

/// One over a length, or 0 where there is too little of it to give a direction.
inline Floats inverse_or_zero(Floats size) {
    const auto enough = size > all(1e-12f);
    return choose(enough, all(1.0f) / choose(enough, size, all(1.0f)), all(0.0f));
}

inline Vectors home_in(const Steering& steering, const Vectors& position, const Vectors& velocity) {
    const Floats speed = root(inner(velocity, velocity));
    const Vectors heading = times(velocity, inverse_or_zero(speed));
    const Vectors away = minus(all(steering.target), position);
    const Floats distance = root(inner(away, away));
    const Vectors wanted = times(away, inverse_or_zero(distance));
    const Floats cosine = inner(heading, wanted);

    // With the target dead astern either way will do, so it turns about the axis.
    const Vectors axis = all(steering.axis);
    const Vectors about_axis{axis.y * heading.z - axis.z * heading.y, axis.z * heading.x - axis.x * heading.z,
                             axis.x * heading.y - axis.y * heading.x};
    Vectors side = minus(wanted, times(heading, cosine));
    side = choose_each(inner(side, side) > all(1e-8f), side, about_axis);
    side = times(side, inverse_or_zero(root(inner(side, side))));
    Vectors turned = plus(times(heading, all(steering.homing.cos)), times(side, all(steering.homing.sin)));
    turned = times(turned, inverse_or_zero(root(inner(turned, turned))));

    const Vectors homed = times(choose_each(cosine < all(steering.homing.cos), turned, wanted), speed);
    return choose_each(distance > all(1e-6f), homed, velocity);
}

inline Vectors throttle(const Steering& steering, const Vectors& velocity) {
    const Floats speed = root(inner(velocity, velocity));
    Floats wanted = speed + all(steering.thrust);
    wanted = choose(wanted < all(steering.min_speed), all(steering.min_speed), wanted);
    wanted = choose(wanted > all(steering.max_speed), all(steering.max_speed), wanted);
    return choose_each(wanted == speed, velocity, times(velocity, wanted * inverse_or_zero(speed)));
}

inline Vectors steer(const Steering& steering, const Vectors& position, Vectors velocity) {
    if (steering.accelerates) velocity = plus(velocity, all(steering.gain));
    if (steering.turns) {
        const auto& m = steering.turn.m;
        velocity = {inner(all(Vec3{m[0][0], m[0][1], m[0][2]}), velocity),
                    inner(all(Vec3{m[1][0], m[1][1], m[1][2]}), velocity),
                    inner(all(Vec3{m[2][0], m[2][1], m[2][2]}), velocity)};
    }
    if (steering.homes) velocity = home_in(steering, position, velocity);
    return steering.throttles ? throttle(steering, velocity) : velocity;
}
