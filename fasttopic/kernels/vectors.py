"""A portable vector of eight float32 lanes, for kernels that LLVM cannot vectorise alone."""
