// The little of WASI that Go's runtime needs to start. The guest gets no files and no network.

const SUCCESS = 0
const BAD_DESCRIPTOR = 8
const NOT_SUPPORTED = 52

const decoder = new TextDecoder()

/**
 * Returns the WASI imports of `module`.
 * @param {WebAssembly.Module} module
 * @param {() => ArrayBuffer} memory
 * @param {(text: string) => void} print takes the runtime's last words; it is silent until it cannot go on
 * @returns {WebAssembly.ModuleImports}
 */
export function wasiImports(module, memory, print) {
  let nanoseconds = 0

  /** @type {(count: number, size: number) => number} */
  const emptyList = (count, size) => {
    const view = new DataView(memory())
    view.setUint32(count >>> 0, 0, true)
    view.setUint32(size >>> 0, 0, true)
    return SUCCESS
  }

  /** @type {Record<string, (...values: number[]) => number>} */
  const calls = {
    args_sizes_get: emptyList,
    environ_sizes_get: emptyList,
    sched_yield: () => SUCCESS,
    fd_prestat_get: () => BAD_DESCRIPTOR,
    clock_time_get(_clock, _precision, time) {
      // Edge hosts freeze their clock while code runs, and the runtime needs one that moves.
      nanoseconds = Math.max(nanoseconds + 1000, Math.round(performance.now() * 1e6))
      new DataView(memory()).setBigUint64(time >>> 0, BigInt(nanoseconds), true)
      return SUCCESS
    },
    random_get(address, size) {
      // This only seeds hash tables, and edge hosts forbid `crypto` at start-up.
      const bytes = new Uint8Array(memory(), address >>> 0, size)
      for (let i = 0; i < size; i++) bytes[i] = Math.random() * 256
      return SUCCESS
    },
    poll_oneoff(_subscriptions, _events, _count, eventCount) {
      new DataView(memory()).setUint32(eventCount >>> 0, 0, true)
      return SUCCESS
    },
    fd_write(_descriptor, pieces, count, written) {
      const view = new DataView(memory())
      let total = 0
      for (let at = pieces >>> 0; count-- > 0; at += 8) {
        const bytes = new Uint8Array(view.buffer, view.getUint32(at, true), view.getUint32(at + 4, true))
        print(decoder.decode(bytes))
        total += bytes.length
      }
      view.setUint32(written >>> 0, total, true)
      return SUCCESS
    },
    proc_exit() {
      throw new Error('it has ended')
    },
  }

  const wanted = WebAssembly.Module.imports(module).filter((entry) => entry.module === 'wasi_snapshot_preview1')
  return Object.fromEntries(wanted.map(({ name }) => [name, calls[name] ?? (() => NOT_SUPPORTED)]))
}
