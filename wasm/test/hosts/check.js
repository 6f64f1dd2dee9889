// What every host runs. The bare import goes through the installed package's export conditions.
import { init } from 'xgeval'
import { replay } from '../../../conformance/js/replay.js'

export async function check(suite, source) {
  try {
    return await replay(await init(source), suite)
  } catch (error) {
    return { checks: 0, failures: [{ id: 'start', problem: String(error) }] }
  }
}
