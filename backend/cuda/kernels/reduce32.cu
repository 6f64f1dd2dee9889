// Each width is a module of its own, so that a program compiles only the one that it uses.
#include "reduce.cuh"

REDUCE(pairs32, Pair, float, 4)
REDUCE(rows32, Row, float, 4)
REDUCE(bounds32, Bounds, float, 2)
