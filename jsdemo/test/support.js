import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { strFromU8, unzipSync } from 'fflate'

export const pathOf = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url))
export const example = (name) => readFileSync(pathOf(`examples/data/${name}`), 'utf8')

/** XGBoost's own metrics on the examples, after each round. */
export const trainingLog = JSON.parse(example('training_log.json'))

let archive
/** Returns a file of the models that XGBoost trained for the conformance suite. */
export function reference(name) {
  archive ??= unzipSync(readFileSync(pathOf('conformance/data/models.zip')), { filter: (file) => !file.name.endsWith('.ubj') })
  return archive[name] && strFromU8(archive[name])
}

export function assertClose(actual, expected, tolerance = 1e-6 * Math.abs(expected)) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`)
}

export const cellsOf = (csv) =>
  csv
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','))
