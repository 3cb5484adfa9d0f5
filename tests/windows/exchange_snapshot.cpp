// Plays a crowd with random calls, for scripts/test-windows to hand its snapshot from one system to another.
//     exchange_snapshot save|restore MODEL SNAPSHOT
// Both then play on, and print a hash of all that follows.

#include <iostream>
#include <string_view>

#include "bunshin/library.h"
#include "cli/files.h"
#include "support/expect.h"
#include "support/files.h"
#include "synctest/random_play.h"

using namespace bunshin;

int main(int count, char** arguments) {
    if (count != 4) return 2;
    constexpr int ticks = 120;
    const auto play =
        test::value_of(synctest::RandomPlay::create(test::value_of(Library().load(arguments[2])), 100, 1));
    World world;
    if (std::string_view(arguments[1]) == "save") {
        play.populate(world);
        for (int tick = 0; tick < ticks; ++tick) play.tick(world);
        const std::vector<std::byte> bytes = world.save().to_bytes();
        cli::write_file(arguments[3], {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    } else if (const Status status = world.restore(test::bytes_of(cli::read_file(arguments[3])), play.assets());
               !status) {
        std::cerr << status.error().message << '\n';
        return 1;
    }
    std::uint64_t course = 0;
    for (int tick = 0; tick < ticks; ++tick) {
        course = synctest::mix(course, play.tick(world).digest);
        course = synctest::mix(course, world.state_hash());
    }
    std::cout << world.size() << " clones: " << std::hex << course;
}
