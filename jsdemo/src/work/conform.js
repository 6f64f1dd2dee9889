/** @import { Job } from '../types.js' */
import { init } from 'xgeval'
import { replay } from '../../../conformance/js/replay.js'
import suiteUrl from '../../../dist/conformance.json?url'

/**
 * Replays the conformance suite in this browser.
 * @param {undefined} _ @param {Job} job
 */
export async function conform(_, job) {
  await job.progress('Fetching the cases')
  const response = await fetch(suiteUrl)
  if (!response.ok) throw new Error(`the cases could not be fetched: the server answered ${response.status}`)
  return replay(await init(), await response.json(), { onProgress: (done, total) => job.progress('Checking', done / total) })
}
