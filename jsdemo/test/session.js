import assert from 'node:assert/strict'
import { init } from 'xgeval'
import { Session } from '../src/work/session.js'

const session = new Session(await init())
const job = { progress: async () => {}, show() {} }
let uploads = 0
const upload = (content, name) => (content === undefined ? undefined : { id: ++uploads, file: new File([content], name) })

async function requestOf(data, { model, header = 'auto', name = 'data.csv', columns, ...changes } = {}) {
  const inputs = { data: upload(data, name), model: upload(model, 'model.json'), header }
  const { setup } = await session.inspect(inputs, job)
  return { ...inputs, setup: { ...setup, ...changes, columns: { ...setup.columns, ...columns } } }
}

/** Does what the page does with a file: guesses a setup, applies the user's changes and evaluates. */
export const evaluate = async (data, options) => session.evaluate(await requestOf(data, options), job)

export const predictions = async (data, options) => (await session.predictions(await requestOf(data, options), job)).text()

export const valuesOf = (report) => Object.fromEntries(report.scores.map(({ name, value, error }) => [name, value ?? error]))

export const refused = (work, place, message) => assert.rejects(work, { place, message })
