// Reads requests, and refuses those that are too large or have the wrong shape. The core checks the values.

export const LIMITS = { bodyBytes: 1 << 20, rows: 10_000, metrics: 32 }

/** @typedef {Record<string, unknown>} Body */

/** A request that the client must put right. */
export class Refusal extends Error {
  /** @param {number} status @param {string} code @param {string} message */
  constructor(status, code, message) {
    super(message)
    this.status = status
    this.code = code
  }
}

/** @param {string} message */
export const malformed = (message) => new Refusal(400, 'request', message)

/** @param {string} message */
const tooLarge = (message) => new Refusal(413, 'limit', `${message}; send it in parts`)

/**
 * @param {Request} request @param {string[]} fields those that the body may have
 * @returns {Promise<Body>}
 */
export async function readBody(request, fields) {
  let size = 0
  // The bytes are counted as they come, since a request need not declare its length.
  const counter = new TransformStream({
    transform(bytes, out) {
      if ((size += bytes.length) > LIMITS.bodyBytes) out.terminate()
      else out.enqueue(bytes)
    },
  })
  let body
  try {
    body = await new Response(request.body?.pipeThrough(counter)).json()
  } catch (error) {
    if (size <= LIMITS.bodyBytes) throw malformed(`the body is not JSON: ${error instanceof Error ? error.message : error}`)
  }
  if (size > LIMITS.bodyBytes) throw tooLarge(`the body is larger than the limit of ${LIMITS.bodyBytes} bytes`)
  if (typeof body !== 'object' || body === null || Array.isArray(body))
    throw malformed(`the body must be a JSON object with some of ${fields.join(', ')}`)
  const unknown = Object.keys(body).find((field) => !fields.includes(field))
  if (unknown !== undefined) throw malformed(`unknown field ${JSON.stringify(unknown.slice(0, 60))}; the fields are ${fields.join(', ')}`)
  return body
}

/**
 * @param {Body} body
 * @returns {import('xgeval').Row[]}
 */
export function rowsOf({ rows }) {
  if (!Array.isArray(rows) || rows.length === 0) throw malformed('"rows" must be a list of at least one row')
  if (rows.length > LIMITS.rows) throw tooLarge(`${rows.length} rows are more than the limit of ${LIMITS.rows}`)
  return rows
}

/**
 * @param {Body} body
 * @returns {string[] | undefined}
 */
export function metricsOf({ metrics }) {
  if (metrics == null) return undefined
  const names = [metrics].flat()
  if (names.length === 0 || !names.every((name) => typeof name === 'string')) throw malformed('"metrics" must be a name or a list of names')
  if (names.length > LIMITS.metrics) throw tooLarge(`${names.length} metrics are more than the limit of ${LIMITS.metrics}`)
  return names
}

/**
 * @param {Body} body
 * @returns {import('xgeval').Params | undefined}
 */
export function paramsOf({ params }) {
  if (params == null) return undefined
  if (
    Object.values(params)
      .flat()
      .some((value) => typeof value === 'object')
  )
    throw malformed('a parameter must be a number, a string, a boolean or a list of numbers')
  return /** @type {import('xgeval').Params} */ (params)
}

/**
 * Flattens a field that has a value, or a list of values, for each row.
 * @param {Body} body @param {string} field @param {number} [rows] how many there must be
 * @returns {{ values: unknown[], width: number, rows: number } | undefined}
 */
export function columnOf(body, field, rows) {
  const list = body[field]
  if (list == null) return undefined
  if (!Array.isArray(list)) throw malformed(`"${field}" must be a list`)
  if (rows !== undefined && list.length !== rows) throw malformed(`"${field}" has ${list.length} entries for ${rows} rows`)
  /** @param {unknown} entry */
  const widthOf = (entry) => (Array.isArray(entry) ? entry.length : 1)
  const width = widthOf(list[0])
  const odd = list.findIndex((entry) => widthOf(entry) !== width)
  if (odd >= 0) throw malformed(`${field}[${odd}] has ${widthOf(list[odd])} values, but ${field}[0] has ${width}`)
  const values = list.flat()
  if (values.some(Array.isArray)) throw malformed(`"${field}" is nested too deeply; a row has a value or a list of values`)
  return { values, width, rows: list.length }
}
