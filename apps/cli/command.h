#pragma once

// The program's commands and their options, as plain data. Only program.cpp knows the parser.
//
//     void add_wave_command(Program& program) {
//         Command& command = program.add_command("wave", "Wave at the user");
//         auto& settings = command.keep<WaveSettings>();
//         command.option("--count", settings.count, "How many times").range(1, 100);
//         command.example("bunshin wave --count 3");
//         command.run = [&settings] { return wave(settings); };
//     }

#include <concepts>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace bunshin::cli {

struct Option {
    enum class Kind : std::uint8_t { single, repeated, flag };

    std::string names;  ///< "-o,--output", or for a positional argument a word without dashes.
    std::string help;
    std::string placeholder;  ///< Stands for the value in the help.
    std::string default_text;
    Kind kind = Kind::single;
    bool is_required = false;
    bool given = false;  ///< Set once the arguments are parsed.
    double lowest = -std::numeric_limits<double>::infinity(), highest = std::numeric_limits<double>::infinity();
    std::vector<std::string> allowed;
    std::vector<const Option*> needed;
    std::string section = "Options";  ///< Its heading in the help.
    /// Called for each value. Throws UsageError, with the cause alone, to refuse one.
    std::function<void(const std::string&)> store;

    Option& required(bool value = true);
    Option& repeated();
    /// For numbers; both ends are allowed.
    Option& range(double low, double high = std::numeric_limits<double>::infinity());
    /// For numbers that must be above zero.
    Option& positive();
    Option& choices(std::vector<std::string> values);
    Option& value_name(std::string name);
    /// Makes it wrong usage to give this option without `other`.
    Option& needs(const Option& other);
};

/// The whole of `text` as a finite number. Both throw UsageError.
double parse_real(const std::string& text);
std::uint64_t parse_count(const std::string& text, std::uint64_t highest = std::numeric_limits<std::uint64_t>::max());

/// Options write into variables that must outlive the parse; `keep` makes such. A variable's first value is its
/// default.
class Command {
public:
    std::string name, summary;
    std::vector<std::string> examples;
    std::deque<Option> options;
    /// Gives the exit status, or throws Failure or UsageError.
    std::function<int()> run;

    /// A new T that lives as long as the command.
    template <class T>
    T& keep() {
        auto value = std::make_shared<T>();
        kept_.push_back(value);
        return *value;
    }

    void example(std::string line) { examples.push_back(std::move(line)); }

    Option& flag(std::string names, bool& value, std::string help);
    Option& option(std::string names, std::string& value, std::string help);
    Option& option(std::string names, std::filesystem::path& value, std::string help);
    Option& option(std::string names, std::vector<std::string>& values, std::string help);
    Option& option(std::string names, std::vector<std::filesystem::path>& values, std::string help);
    Option& option(std::string names, double& value, std::string help);
    Option& option(std::string names, float& value, std::string help);
    template <std::unsigned_integral T>
    Option& option(const std::string& names, T& value, const std::string& help) {
        return count_option(names, value, std::numeric_limits<T>::max(), help,
                            [&value](std::uint64_t count) { value = static_cast<T>(count); });
    }
    /// An option with a syntax of its own.
    Option& custom(std::string names, std::function<void(const std::string&)> store, std::string help);

private:
    Option& count_option(std::string names, std::uint64_t first, std::uint64_t highest, std::string help,
                         std::function<void(std::uint64_t)> store);
    Option& real_option(std::string names, double first, double highest, std::string help,
                        std::function<void(double)> store);

    std::vector<std::shared_ptr<void>> kept_;
};

class Program {
public:
    Command& add_command(std::string name, std::string summary);
    /// Runs when there are no arguments. Left empty, the help is printed.
    std::function<int()> run_without_arguments;

    /// Parses the arguments, runs the command, reports any error, and gives the exit status.
    int run(int argc, const char* const* argv);

private:
    int parse_and_run(int argc, const char* const* argv);

    std::deque<Command> commands_;
};

}  // namespace bunshin::cli
