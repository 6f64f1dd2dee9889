import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { XgevalError } from 'xgeval'

/** Returns seeded numbers in (0, 1). */
export function random(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647
}

export function binaryRows(rows, Type = Float32Array, seed = 12345) {
  const next = random(seed)
  const predictions = Type.from({ length: rows }, next)
  return { predictions, labels: predictions.map((p) => (next() < p ? 1 : 0)), weights: predictions.map(() => 0.5 + next()) }
}

export const cut = (data, from, to) => Object.fromEntries(Object.entries(data).map(([name, column]) => [name, column.slice(from, to)]))

export function assertRefused(call, code, message, row) {
  assert.throws(call, (error) => {
    assert.ok(error instanceof XgevalError && error instanceof Error, error)
    assert.deepEqual([error.code, error.row], [code, row], error.message)
    assert.match(error.message, message)
    return true
  })
}

export const assertNear = (got, want, tolerance) => assert.ok(Math.abs(got - want) <= tolerance, `got ${got}, want ${want}`)

function table(file) {
  const [header, ...lines] = readFileSync(`examples/data/${file}`, 'utf8').trim().split('\n')
  const names = header.split(',')
  return lines.map((line) => Object.fromEntries(line.split(',').map((cell, i) => [names[i], Number(cell)])))
}

/** Returns an example model with its rows, and XGBoost's predictions and training log for them. */
export function example(name) {
  const rows = table(`${name}.csv`)
  return {
    file: readFileSync(`examples/data/${name}.json`),
    rows,
    labels: rows.map((row) => row.label),
    predictions: table(`${name}_predictions.csv`).flatMap((row) => Object.values(row).slice(1)),
    log: JSON.parse(readFileSync('examples/data/training_log.json', 'utf8'))[name],
  }
}

let stored
/** Returns the files of one of the conformance suite's models. */
export function storedFiles(id) {
  stored ??= JSON.parse(readFileSync('conformance.json', 'utf8')).suites.at(-1).checks
  return stored.find((check) => check.id === id).files.map(({ content }) => Buffer.from(content.split(':')[1], 'base64'))
}

/** Returns the diabetes model with its trees repeated until the file has so many bytes. */
export function largeModel(bytes) {
  const file = readFileSync('examples/data/diabetes.json', 'utf8')
  const document = JSON.parse(file)
  const forest = document.learner.gradient_booster.model
  const length = Math.ceil((forest.trees.length * bytes * 1.1) / JSON.stringify(document).length)
  forest.trees = Array.from({ length }, (_, id) => ({ ...forest.trees[id % forest.trees.length], id }))
  forest.tree_info = forest.trees.map(() => 0)
  forest.iteration_indptr = [...forest.trees.keys(), length]
  forest.gbtree_model_param.num_trees = String(length)
  return Buffer.from(JSON.stringify(document))
}
