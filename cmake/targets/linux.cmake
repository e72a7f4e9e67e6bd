# Linux on the processor that builds it: the usual compilers will do.
