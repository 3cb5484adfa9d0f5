bool play_baked(const char* path);

int main(int count, char** arguments) { return count == 2 && play_baked(arguments[1]) ? 0 : 1; }
