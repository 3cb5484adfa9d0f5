#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bunshin {

enum class ErrorCode : std::uint8_t {
    invalid_argument,  ///< The call cannot be carried out with these arguments.
    not_found,         ///< No file, clip, joint or the like has that name or index.
    stale_id,          ///< The id's object has been destroyed, or never existed.
    bad_data,          ///< A file or snapshot is damaged, or is not what it claims to be.
    unsupported,       ///< The input is sound, but of a kind or version that Bunshin does not read.
    limit_exceeded,    ///< A stated limit was passed.
    system,            ///< The operating system or a driver refused.
};

struct Error {
    ErrorCode code = ErrorCode::invalid_argument;
    std::string message;  ///< One line of UTF-8 that names the file, the place in it and the cause.
};

/// Success, or the Error that prevented it. Either may carry warnings about what was repaired or left out.
/// No call of Bunshin's throws, except that the standard library does when memory runs out.
class Status {
public:
    Status() = default;
    Status(Error error) : report_(std::make_shared<Report>(Report{std::move(error), {}})) {}
    explicit Status(std::vector<std::string> warnings)
        : report_(std::make_shared<Report>(Report{std::nullopt, std::move(warnings)})) {}

    explicit operator bool() const { return !report_ || !report_->error; }
    /// Only after a failure.
    const Error& error() const { return *report_->error; }
    std::vector<std::string> warnings() const { return report_ ? report_->warnings : std::vector<std::string>{}; }

private:
    struct Report {
        std::optional<Error> error;
        std::vector<std::string> warnings;
    };
    std::shared_ptr<const Report> report_;  // null on plain success, which therefore allocates nothing
};

/// A Status with a value on success. Test it before you use the value.
template <class T>
class [[nodiscard]] Result : public Status {
public:
    Result(T value) : value_(std::move(value)) {}
    Result(T value, std::vector<std::string> warnings) : Status(std::move(warnings)), value_(std::move(value)) {}
    Result(Error error) : Status(std::move(error)) {}

    T& operator*() & { return *value_; }
    const T& operator*() const& { return *value_; }
    T operator*() && { return std::move(*value_); }
    T* operator->() { return &*value_; }
    const T* operator->() const { return &*value_; }

private:
    std::optional<T> value_;
};

}  // namespace bunshin
