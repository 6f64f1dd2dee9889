/** @import { Complaint, Progress } from './types.js' */
/** @import { calls } from './work/worker.js' */
import { computed, signal } from '@preact/signals'

/** @typedef {typeof calls} Calls */

/** The page's end of a Web Worker. Only the latest request is answered. */
export class Runner {
  progress = signal(/** @type {Progress | undefined} */ (undefined))
  busy = computed(() => this.progress.value !== undefined)
  problem = signal(/** @type {Complaint | undefined} */ (undefined))
  /** @type {Worker | undefined} */
  #worker
  #latest = 0

  /** Starts the worker, unless it is running. */
  start() {
    if (this.#worker) return this.#worker
    this.#worker = new Worker(new URL('./work/worker.js', import.meta.url), { type: 'module' })
    this.#worker.onerror = () => {
      this.cancel()
      this.problem.value = { place: 'run', message: 'The background worker stopped. Try again, or reload the page.' }
    }
    return this.#worker
  }

  /**
   * Hands `show` each partial result, and returns the whole. After a problem, a newer request or
   * `cancel`, it never returns.
   * @template {keyof Calls} Call
   * @param {Call} call @param {Parameters<Calls[Call]>[0]} request
   * @param {(partial: Awaited<ReturnType<Calls[Call]>>) => void} [show]
   * @returns {Promise<Awaited<ReturnType<Calls[Call]>>>}
   */
  run(call, request, show) {
    const id = ++this.#latest
    const worker = this.start()
    this.problem.value = undefined
    this.progress.value = { stage: 'Starting' }
    worker.postMessage({ id, call, request })
    return new Promise((resolve) => {
      worker.onmessage = ({ data }) => {
        if (data.id !== this.#latest) return
        if (data.partial) return show?.(data.partial)
        this.problem.value = data.problem
        this.progress.value = data.progress
        if (data.result) resolve(data.result)
      }
    })
  }

  /** Ends the worker, which stops even a long call into the core, and frees its memory. */
  cancel() {
    this.#latest++
    this.#worker?.terminate()
    this.#worker = undefined
    this.progress.value = this.problem.value = undefined
  }
}
