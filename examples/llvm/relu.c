// LLVM 22 makes this return +0.0 for -0.0.
double relu(float x) { return x < 0 ? 0.0 : x; }
