library(absl_strings absl/strings/*.cc absl/strings/internal/*.cc absl/base/internal/raw_logging.cc
        absl/base/internal/throw_delegate.cc absl/base/log_severity.cc absl/numeric/int128.cc
        EXCEPT "_test|_benchmark|cord|pow10_helper|ostringstream|substitute")
package(absl absl_strings strings)
install(DIRECTORY ${source}/absl TYPE INCLUDE FILES_MATCHING PATTERN *.h PATTERN *.inc)
licence(abseil ${source}/LICENSE)
