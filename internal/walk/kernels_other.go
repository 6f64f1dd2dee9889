package walk

import "github.com/xgeval/xgeval/internal/simd"

func kernelsFor(simd.ISA) *kernels { return &portable }
