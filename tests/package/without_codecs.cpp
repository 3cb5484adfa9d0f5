// In a build with neither Draco nor WebP, a file that needs one must be told which option brings it.

#include <bunshin/library.h>

#include <fstream>
#include <iostream>

namespace {

bool names(const bunshin::Status& status, const char* option) {
    if (status) return false;
    std::cout << status.error().message << '\n';
    return status.error().message.find(option) != std::string::npos;
}

}  // namespace

int main(int count, char** arguments) {
    std::ofstream("image.webp") << "RIFF....WEBPVP8L";
    bunshin::Library library;
    const bool told = count == 2 && names(library.load(arguments[1]), "BUNSHIN_DRACO") &&
                      names(library.load_texture("image.webp"), "BUNSHIN_WEBP");
    return told ? 0 : 1;
}
