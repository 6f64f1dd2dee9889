// Runs a kernel on the host, a thread block at a time, with a coroutine for each thread. x86-64 only.
#include <cuda.h>

#include <mutex>
#include <utility>

#include "device.h"

using Word = unsigned long long;
constexpr int WarpSize = 32, MostThreads = 1024, StackWords = 4096, MostArguments = 16;

thread_local unsigned shared[1 << 16];  // the kernels' dynamic shared memory

// Saves the registers that a call preserves, and goes on with another stack.
extern "C" void switchStack(Word** saved, Word* next);
asm(R"(.text
switchStack:
  push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi); mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx
  pop %rax; jmp *%rax)");

namespace {
enum State { Running, AtBarrier, Finished };

struct Thread {
  Word* top;
  State state;
  int exchanges;
  alignas(16) Word stack[StackWords];
} threads[MostThreads], *current;

Word *scheduler, arguments[MostArguments], exchanged[2][WarpSize];
void* kernel;

void wait(State state) {
  current->state = state;
  switchStack(&current->top, scheduler);
}

// Every parameter is an integer or a pointer, and a function ignores the ones that it does not have.
template <size_t... I>
void call(std::index_sequence<I...>) {
  reinterpret_cast<void (*)(decltype(I)...)>(kernel)(arguments[I]...);
}

void start() {
  call(std::make_index_sequence<MostArguments>());
  wait(Finished);
}

// Runs a warp until all its threads are at a barrier or finished, and reports whether any is at a barrier.
bool runWarp(unsigned first) {
  for (;;) {
    bool running = false, waiting = false;
    for (unsigned i = first; i < first + WarpSize; i++) {
      if (threads[i].state == Running) {
        current = &threads[i], threadIdx = {i % blockDim.x, i / blockDim.x};
        switchStack(&scheduler, current->top);
      }
      running |= threads[i].state == Running, waiting |= threads[i].state == AtBarrier;
    }
    if (!running) return waiting;
  }
}

void runBlock(unsigned count) {
  for (Thread* t = threads; t < threads + count; t++) {
    t->stack[StackWords - 2] = Word(start);
    t->top = t->stack + StackWords - 8, t->state = Running, t->exchanges = 0;
  }
  for (bool waiting = true; std::exchange(waiting, false);) {
    for (unsigned first = 0; first < count; first += WarpSize) waiting |= runWarp(first);
    for (Thread* t = threads; t < threads + count; t++) t->state = t->state == AtBarrier ? Running : t->state;
  }
}
}  // namespace

void __syncwarp() { wait(Running); }
void __syncthreads() { wait(AtBarrier); }

const Word* exchange(Word word) {
  Word* words = exchanged[current->exchanges++ % 2];
  words[threadIdx.x % WarpSize] = word;
  __syncwarp();
  return words;
}

int parametersOf(CUfunction function, void** code);

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned, unsigned, unsigned x, unsigned y, unsigned,
                        unsigned sharedBytes, CUstream, void** parameters, void**) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (x * y > MostThreads || x % WarpSize || sharedBytes > sizeof(shared)) return CUDA_ERROR_INVALID_VALUE;
  for (int i = parametersOf(function, &kernel) - 1; i >= 0; i--) arguments[i] = *static_cast<Word*>(parameters[i]);
  gridDim = {blocks, 1}, blockDim = {x, y};
  for (blockIdx = {}; blockIdx.x < blocks; blockIdx.x++) runBlock(x * y);
  return CUDA_SUCCESS;
}
