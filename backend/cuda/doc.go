// Package cuda is the back end that computes on an NVIDIA GPU, with the same bits as the CPU.
//
// It is built only with the tag cuda, and then needs cgo and the headers of CUDA 12 or 13; docs/cuda.md
// has the flags. The kernels are embedded as PTX, so a program needs nothing but the driver to run.
// Importing the package registers the predictor "gpu_predictor".
//
// Host slices stream through the GPU and may be larger than its memory. Rows that are scored often
// should stay on it: see [Upload] and [Wrap].
package cuda
