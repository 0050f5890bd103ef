void function_of_an_absent_library(void) {}
