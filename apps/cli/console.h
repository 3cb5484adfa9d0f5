#pragma once

namespace bunshin::cli {

/// While it lives, standard output and error take UTF-8 and leave line ends alone, on Windows as elsewhere.
class Console {
public:
    Console();
    ~Console();  // NOLINT(performance-trivially-destructible): on Windows it is not
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

private:
    [[maybe_unused]] unsigned earlier_code_page_ = 0;
};

}  // namespace bunshin::cli
