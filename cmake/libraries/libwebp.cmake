# Only tests encode, so that part is not optimised.
library(webp src/dec/*.c src/dsp/*.c src/utils/*.c src/enc/*.c sharpyuv/*.c EXCEPT "mips|msa|neon|sse41")
get_target_property(files webp SOURCES)
list(FILTER files INCLUDE REGEX "(enc|sharpyuv|cost|ssim)[a-z0-9_]*\\.c$")
set_source_files_properties(${files} PROPERTIES COMPILE_OPTIONS -O0)
install(DIRECTORY ${source}/src/webp TYPE INCLUDE FILES_MATCHING PATTERN *.h)
licence(libwebp ${source}/COPYING)
