import assert from 'node:assert/strict'
import { test } from 'node:test'
import { init } from 'xgeval'
import { assertNear, assertRefused, example, storedFiles } from './helpers.js'

const x = await init()
const cancer = example('cancer')
const model = x.loadModel(cancer.file)
const features = model.encode(cancer.rows)
const columns = model.info.features.length
const repeat = (values, copies) => Float32Array.from({ length: values.length * copies }, (_, i) => values[i % values.length])

for (const name of ['cancer', 'diabetes', 'wine']) {
  test(`${name} gives XGBoost's predictions and training log`, () => {
    const { file, rows, labels, predictions, log } = example(name)
    const loaded = x.loadModel(file)
    const got = loaded.predict(rows)
    predictions.forEach((want, i) => assertNear(got[i], want, 1e-6 * Math.abs(want)))
    assert.deepEqual(
      [...got],
      rows.flatMap((row) => [...loaded.predictRow(row)]),
    )
    const curve = loaded.learningCurve({ features: rows, labels }, { metrics: Object.keys(log) }).metrics
    const last = loaded.evaluate({ features: rows, labels }, { metrics: Object.keys(log) })
    for (const [metric, values] of Object.entries(log)) {
      values.forEach((want, round) => assertNear(curve[metric][round], want, 1e-6 * Math.abs(want)))
      assert.equal(last[metric], curve[metric].at(-1))
    }
  })
}

test('a model loads from a buffer, a view or text', () => {
  const padded = new Uint8Array([1, 2, ...cancer.file, 3])
  for (const file of [padded.subarray(2, -1), padded.buffer.slice(2, -1), cancer.file.toString()]) {
    assert.deepEqual(x.loadModel(file).info, model.info)
  }
})

test('every form of a row with gaps gives the same margin', () => {
  const values = Object.values(cancer.rows[0]).slice(0, columns)
  const gappy = values.map((value, i) => (i % 2 ? value : null))
  const want = model.margins(Float32Array.from(gappy, (value) => value ?? NaN))
  assert.notDeepEqual(want, model.margins(values))
  const named = Object.fromEntries(model.info.features.map(({ name }, i) => [name, gappy[i] ?? undefined]).reverse())
  const indices = [...values.keys()].filter((i) => i % 2)
  const sparse = { indptr: [0, indices.length], indices, values: indices.map((i) => values[i]) }
  for (const rows of [
    gappy,
    Float64Array.from(gappy, (value) => value ?? NaN),
    [gappy],
    [named],
    [gappy.map((v) => v && `${v}`)],
    sparse,
  ]) {
    assert.deepEqual(model.margins(rows), want)
  }
  assert.deepEqual(x.loadModel(cancer.file, { missing: -1 }).margins(gappy.map((value) => value ?? -1)), want)
})

test('categories go by name', () => {
  const [file] = storedFiles('cat_frame_strings')
  const named = x.loadModel(file)
  const at = named.info.features.findIndex(({ categories }) => categories)
  const { name, categories } = named.info.features[at]
  const blank = Object.fromEntries(named.info.features.map((feature) => [feature.name, null]))
  const codes = named.info.features.map((_, i) => (i === at ? 2 : NaN))
  assert.deepEqual([...named.encode([{ ...blank, [name]: categories[2] }])], codes)
  assert.deepEqual(named.predictRow({ ...blank, [name]: categories[2] }), named.predict(codes))
  assertRefused(() => named.predict([blank, { ...blank, [name]: 'Atlantis' }]), 'input', /"Atlantis".*never saw/, 1)
  assertRefused(() => named.predictRow({ ...blank, [name]: 2 }), 'input', /never saw/, 0)
  assert.deepEqual(
    x.loadModel(file, { unknownCategories: 'missing' }).predictRow({ ...blank, [name]: 'Atlantis' }),
    named.predictRow(blank),
  )
})

test('more rows than the window holds give the same answers, and errors name their row', () => {
  const [copies, rows] = [100, 100 * cancer.rows.length]
  const many = { features: repeat(features, copies), labels: repeat(cancer.labels, copies) }
  for (const method of ['predict', 'probabilities', 'classes', 'leaves']) {
    assert.deepEqual(Float32Array.from(model[method](many.features)), repeat(model[method](features), copies))
  }
  const metrics = ['logloss', 'auc']
  const stream = model.evaluation({ metrics }).add(many)
  const want = x.score(metrics, { predictions: model.metricInput(many.features), labels: many.labels })
  assert.deepEqual(stream.results(), want)

  const spoilt = new Float32Array(rows).fill(NaN, -1)
  assertRefused(() => model.predict(many.features, { baseMargin: spoilt }), 'input', /base margin NaN/, rows - 1)
  assertRefused(() => stream.add({ ...many, labels: spoilt }), 'input', /label NaN/, 2 * rows - 1)
  assert.deepEqual([stream.rows, stream.results()], [rows, want])
})

test('results go into out, and otherwise into an array of their own', () => {
  const out = new Float32Array(cancer.rows.length)
  assert.equal(model.predict(features, { out }), out)
  const first = model.predictRow(cancer.rows[0])
  model.predictRow(cancer.rows[1])
  assert.equal(first[0], out[0])
  assert.equal(model.predict([]).length, 0)
})

test('a tree limit is a range of rounds', () => {
  assert.deepEqual(model.margins(features, { treeLimit: 3 }), model.margins(features, { iterations: [0, 3] }))
  assert.deepEqual(model.margins(features, { treeLimit: 1e6 }), model.margins(features))
})

test('mistakes have a code and a cause', () => {
  const [row] = cancer.rows
  for (const [call, code, message, at] of [
    [() => x.loadModel('model.json'), 'model', /^model/],
    [() => x.loadModel(cancer.file.subarray(0, 5000)), 'model', /cut off|ends/],
    [() => x.loadModel({ learner: {} }), 'input', /Uint8Array/],
    [() => x.loadModel(cancer.file, { classes: ['one'] }), 'config', /1 class names/],
    [() => model.predict(features, { columns: 4 }), 'input', /4 columns.*30 features/],
    [() => model.predict(features.subarray(1)), 'input', /whole rows/],
    [() => model.predict(features, { column: 30 }), 'config', /unknown option "column"/],
    [() => model.predict(features, { iterations: [0, 1e6] }), 'config', /round/],
    [() => model.predict(features, { baseMargin: [1] }), 'input', /base margin has 1/],
    [() => model.predict(features, { out: new Float32Array(1) }), 'input', /Float32Array of length 228/],
    [() => model.predict({ indptr: [0, 1], indices: [30], values: [1] }), 'input', /30/],
    [() => model.predict([row, {}]), 'input', /lacks the feature "mean radius"/, 1],
    [() => model.predictRow({ ...row, 'mean area': 'large' }), 'input', /"mean area".*not a number/, 0],
    [() => model.predictRow({ ...row, 'mean area': [] }), 'input', /"mean area"/, 0],
    [() => model.predictRow([1, 2]), 'input', /2 values.*30 features/, 0],
    [() => model.evaluate({ features, labels: [1] }), 'input', /1 labels/],
    [() => model.evaluation().learningCurve(), 'config', /byRound/],
  ]) {
    assertRefused(call, code, message, at)
  }
})

test('what was freed says so, and takes nothing else with it', () => {
  const freed = x.loadModel(cancer.file)
  const stream = freed.evaluation()
  freed.free()
  freed[Symbol.dispose]()
  const successor = x.accumulator('mae')
  assertRefused(() => freed.predict(features), 'freed', /freed/)
  assert.equal(stream.add({ features, labels: cancer.labels }).rows, cancer.rows.length)
  assert.equal(successor.add({ predictions: [3], labels: [1] }).result(), 2)
})
