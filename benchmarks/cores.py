"""The numbers of threads or processes over which scaling is measured."""

from fasttopic.parallel import count_jobs

N_CORES = count_jobs(-1)
#: 1, 2, 4, … and all of this machine's cores.
THREAD_COUNTS = sorted({2**power for power in range(N_CORES.bit_length())} | {N_CORES})
