/** @import { ErrorCode, Model, Xgeval } from 'xgeval' */
import { XgevalError } from 'xgeval'
import { LIMITS, readBody, Refusal } from './request.js'
import { ROUTES } from './routes.js'

/** @type {Partial<Record<ErrorCode, number>>} */
const STATUSES = { config: 400, memory: 413, input: 422, undefined: 422 }

/**
 * Returns a fetch handler. Calls into the core are synchronous, so concurrent requests share one instance safely.
 * @param {Xgeval} x @param {Model} model
 * @returns {(request: Request) => Promise<Response>}
 */
export function newHandler(x, model) {
  const { objective, task, features, classes, defaultRounds, defaultMetric } = model.info
  const description = {
    model: { objective, task, rounds: defaultRounds, defaultMetric, classes, features },
    routes: Object.fromEntries(Object.entries(ROUTES).map(([path, { fields }]) => [`POST ${path}`, fields])),
    limits: LIMITS,
  }

  return async (request) => {
    const { pathname } = new URL(request.url)
    const route = ROUTES[pathname]
    if (!route && pathname !== '/')
      return failure(404, 'route', `no such route; there are GET / and ${Object.keys(description.routes).join(', ')}`)
    const methods = route ? ['POST'] : ['GET', 'HEAD']
    if (!methods.includes(request.method)) {
      const response = failure(405, 'method', `${pathname} takes ${methods[0]}, not ${request.method}`)
      response.headers.set('allow', methods.join(', '))
      return response
    }
    try {
      return Response.json(route ? route.answer(await readBody(request, route.fields), x, model) : description)
    } catch (error) {
      if (error instanceof Refusal) return failure(error.status, error.code, error.message)
      const status = error instanceof XgevalError && STATUSES[error.code]
      if (status) return failure(status, error.code, error.message, error.row)
      console.error(error)
      return failure(500, 'internal', 'the request failed through a fault of the server’s')
    }
  }
}

/** @param {number} status @param {string} code @param {string} message @param {number} [row] */
const failure = (status, code, message, row) => Response.json({ error: { code, message, row } }, { status })
