import { init } from 'xgeval'
import { replay } from '../../../conformance/js/replay.js'

// Start-up is where Workers forbid the most: no compiling, random values, timers or requests.
const x = await init()

export default {
  fetch: async (request) => Response.json(await replay(x, await request.json())),
}
