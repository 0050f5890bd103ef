#include "command.hpp"

int main(int argc, char** argv) { return symshape::cli::run_command_line(argc, argv, &symshape::Engine::load_packs); }
