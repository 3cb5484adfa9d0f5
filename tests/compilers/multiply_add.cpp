// It includes nothing, so that clang-cl can compile it without Microsoft's headers.
float multiply_add(float a, float b, float c) { return a * b + c; }
