#include "bunshin/convert.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <map>
#include <mutex>

#include "bunshin/tbb.h"
#include "cli/files.h"
#include "cli/json.h"
#include "cli/model_arguments.h"
#include "cli/report.h"

namespace bunshin::cli {
namespace {

namespace fs = std::filesystem;

const std::vector<std::string> formats = {"bunshin", "glb", "x"};

struct ConvertSettings {
    std::vector<fs::path> inputs;
    fs::path output;
    std::string format;
    std::uint32_t threads = 0;
    bool json = false;
    LoadOptions options;
};

struct Job {
    fs::path input, output;
    Status outcome;
};

/// Some file systems see no difference, and a folder of outputs should be fit to copy to those.
std::string without_case(std::string text) {
    for (char& letter : text) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return text;
}

/// The format that the path's extension names, or nothing.
std::string format_of(const fs::path& path) {
    const std::string extension = without_case(path.extension().string());
    const auto found = std::ranges::find_if(formats, [&](const std::string& name) { return extension == "." + name; });
    return found != formats.end() ? *found : "";
}

std::vector<Job> jobs_for_folder(const ConvertSettings& settings) {
    std::vector<Job> jobs;
    std::map<std::string, fs::path> claimed;
    for (const fs::path& input : settings.inputs) {
        const std::string name = input.stem().string() + "." + (settings.format.empty() ? formats[0] : settings.format);
        const fs::path output = settings.output / utf8_path(name);
        const auto [first, is_new] = claimed.try_emplace(without_case(name), input);
        if (!is_new) {
            throw UsageError(fmt::format("{} and {} would both be written to {}", first->second.string(),
                                         input.string(), output.string()));
        }
        jobs.push_back({input, output});
    }
    std::error_code error;
    fs::create_directories(settings.output, error);
    if (error == std::errc::file_exists) error = make_error_code(std::errc::not_a_directory);  // systems differ here
    if (error) throw Failure("cannot make the folder " + settings.output.string() + ": " + error.message());
    return jobs;
}

bool names_folder(const ConvertSettings& settings) {
    std::error_code error;
    if (!settings.output.has_filename() || fs::is_directory(settings.output, error)) return true;
    const std::string format = format_of(settings.output);
    if (format.empty()) {
        if (settings.inputs.size() > 1 || !settings.format.empty()) return true;
        throw UsageError("--output: '" + settings.output.string() + "' ends in none of .bunshin, .glb, .x and /");
    }
    if (settings.inputs.size() > 1) throw UsageError("--output: several files need a folder, and --format");
    if (!settings.format.empty() && settings.format != format)
        throw UsageError("--format differs from --output's extension");
    return false;
}

/// Converts the jobs on as many threads as call `work`, and reports each as it ends.
class Batch {
public:
    Batch(std::vector<Job>& jobs, const LoadOptions& options, bool shows_progress)
        : jobs_(jobs), options_(options), shows_progress_(shows_progress) {}

    void work() {
        for (std::size_t index = next_++; index < jobs_.size(); index = next_++) {
            Job& job = jobs_[index];
            job.outcome = convert(job.input, job.output, options_);
            report(job);
        }
    }

private:
    void report(const Job& job) {
        const std::scoped_lock lock(mutex_);
        if (shows_progress_) {
            fmt::print(stderr, "[{}/{}] {} {}\n", ++done_, jobs_.size(), printable(job.input.string()),
                       job.outcome ? "-> " + printable(job.output.string()) : "failed");
        }
        for (const std::string& warning : job.outcome.warnings()) report_warning(warning);
        if (!job.outcome) report_error(job.outcome.error().message);
    }

    std::vector<Job>& jobs_;
    const LoadOptions& options_;
    bool shows_progress_;
    std::atomic<std::size_t> next_ = 0;
    std::mutex mutex_;
    std::size_t done_ = 0;
};

void print_jobs_json(const std::vector<Job>& jobs, std::size_t failed) {
    Json files = Json::array();
    for (const Job& job : jobs) {
        files.push_back(Json::object({{"input", job.input.string()},
                                      {"output", job.output.string()},
                                      {"error", job.outcome ? Json() : Json(job.outcome.error().message)},
                                      {"warnings", job.outcome.warnings()}}));
    }
    print_json({{"failed", failed}, {"files", files}});
}

int convert_files(const ConvertSettings& settings) {
#ifdef SIGXFSZ
    std::signal(SIGXFSZ, SIG_IGN);  // passing a limit on file size is then an error like any other, and is cleaned up
#endif
    const bool to_folder = names_folder(settings);
    std::vector<Job> jobs =
        to_folder ? jobs_for_folder(settings) : std::vector<Job>{{settings.inputs[0], settings.output}};
    Batch batch(jobs, settings.options, to_folder);
    if (jobs.size() == 1 || settings.threads == 1) {
        batch.work();
    } else {
        const TbbThreads threads(settings.threads);
        const Executor executor = threads.executor();
        executor.run(
            executor.user, executor.workers, [](void* data, std::uint32_t) { static_cast<Batch*>(data)->work(); },
            &batch);
    }
    const auto failed =
        static_cast<std::size_t>(std::ranges::count_if(jobs, [](const Job& job) { return !job.outcome; }));
    if (failed > 0 && jobs.size() > 1) report_error(fmt::format("{} of {} files failed", failed, jobs.size()));
    if (settings.json) print_jobs_json(jobs, failed);
    return failed > 0 ? exit_failed : exit_done;
}

}  // namespace

void add_convert_command(Program& program) {
    Command& command = program.add_command("convert", "Write models as .bunshin (baked), .glb or .x");
    auto& settings = command.keep<ConvertSettings>();
    command.option("FILE", settings.inputs, "One model, or many").required();
    command.option("-o,--output", settings.output, "A file, whose extension gives the format, or a folder")
        .value_name("PATH")
        .required();
    command.option("--format", settings.format, "The format for a folder; bunshin unless given").choices(formats);
    command.option("--threads", settings.threads, "Files to convert at once; 0 for one a core").range(0, 1024);
    command.flag("--json", settings.json, "Print what became of each file");
    command.flag("--clips-only", settings.options.bake.clips_only, "Write a set of clips, compact, with no meshes");
    add_load_options(command, settings.options);
    add_convention_options(command, settings.options.convention);
    command.example("bunshin convert hero.fbx --anim run.fbx -o hero.bunshin");
    command.example("bunshin convert art/*.fbx -o out/ --format glb");
    command.run = [&settings] { return convert_files(settings); };
}

}  // namespace bunshin::cli
