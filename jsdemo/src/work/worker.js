// Runs the page's requests one after another. A new request stops the one before it at its next pause.
/** @import { Job } from '../types.js' */
import { init } from 'xgeval'
import { messageOf, Problem, sentence } from '../problem.js'
import { conform } from './conform.js'
import { Session } from './session.js'
import { time } from './timing.js'

const PAUSE_EVERY_MS = 50

/** @type {Session | undefined} */
let session
const open = async () => (session ??= new Session(await init()))

export const calls = {
  /** @type {Session['inspect']} */
  inspect: async (request, job) => (await open()).inspect(request, job),
  /** @type {Session['evaluate']} */
  evaluate: async (request, job) => (await open()).evaluate(request, job),
  /** @type {Session['predictions']} */
  predictions: async (request, job) => (await open()).predictions(request, job),
  conform,
  time,
}

let latest = 0
// The core loads while the user looks for a file. If it fails, the first request tries again and says why.
/** @type {Promise<unknown>} */
let queue = open().catch(() => {})

addEventListener('message', ({ data: { id, call, request } }) => {
  latest = id
  queue = queue.then(async () => {
    try {
      postMessage({ id, result: await calls[/** @type {keyof typeof calls} */ (call)](/** @type {never} */ (request), newJob(id)) })
    } catch (error) {
      const { place = 'run', classes = undefined } = error instanceof Problem ? error : {}
      postMessage({ id, problem: { place, classes, message: sentence(messageOf(error)) } })
    }
  })
})

/** @param {number} id @returns {Job<unknown>} */
function newJob(id) {
  let paused = -Infinity
  let shown = ''
  return {
    async progress(stage, fraction) {
      if (stage === shown && fraction !== undefined && performance.now() - paused < PAUSE_EVERY_MS) return
      postMessage({ id, progress: { stage, fraction } })
      await new Promise((resolve) => setTimeout(resolve))
      if (id !== latest) throw new Error('a newer request has arrived')
      paused = performance.now()
      shown = stage
    },
    show: (partial) => postMessage({ id, partial }),
  }
}
