// Each width is a module of its own, so that a program compiles only the one that it uses.
#include "reduce.cuh"

REDUCE(pairs64, Pair, double, 4)
REDUCE(rows64, Row, double, 4)
REDUCE(bounds64, Bounds, double, 2)
