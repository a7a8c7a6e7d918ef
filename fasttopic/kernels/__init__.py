"""Everything numba compiles. Kernels take and return arrays and scalars, and trust their input."""
