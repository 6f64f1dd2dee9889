import assert from 'node:assert/strict'
import { test } from 'node:test'
import { init } from 'xgeval'
import { assertNear, assertRefused, binaryRows, cut, random } from './helpers.js'

const x = await init()
// More than the window holds, and not a whole number of blocks.
const MANY = 300_001
const sum = (values) => values.reduce((total, value) => total + value, 0)

test('rows are float32 only if every array is', () => {
  const narrow = Float32Array.of(0.1)
  assert.equal(x.score('mae', { predictions: narrow, labels: Float32Array.of(1) }), Math.fround(1 - narrow[0]))
  assert.equal(x.score('mae', { predictions: narrow, labels: [1] }), 1 - narrow[0])
  assert.equal(x.score('mae', { predictions: [0.1], labels: Uint8Array.of(1) }), 0.9)
})

test('a view is scored without the rest of its buffer', () => {
  const values = Float32Array.of(NaN, 1, 2, 4, 8, NaN)
  assert.equal(x.score('mae', { predictions: values.subarray(1, 3), labels: values.subarray(3, 5) }), 4.5)
})

for (const Type of [Float32Array, Float64Array, Array]) {
  test(`many rows in a ${Type.name} give the bits of any batches`, () => {
    const [data, metrics] = [binaryRows(MANY, Type), ['mae', 'logloss', 'r2', 'f1', 'auc', 'aucpr']]
    const scores = x.score(metrics, data)
    const { predictions, labels, weights } = data
    assertNear(scores.mae, sum(Array.from(weights, (w, i) => w * Math.abs(predictions[i] - labels[i]))) / sum(weights), 1e-7)
    const stream = x.accumulator(metrics)
    for (let from = 0; from < MANY; from += 4099) stream.add(cut(data, from, from + 4099))
    assert.deepEqual([stream.rows, stream.results()], [MANY, scores])
    for (const name of metrics) assert.equal(x.score(name, data), scores[name])
  })
}

test('groups that cross the window score as query ids of any kind do', () => {
  const next = random(7)
  const groups = [...Array.from({ length: 900 }, () => Math.floor(next() * 200)), 70_000, 0]
  const queries = groups.flatMap((size, group) => Array(size).fill(group))
  const { predictions, labels } = binaryRows(queries.length)
  const [metrics, weights] = [['ndcg@10', 'map', 'auc'], Float32Array.from(groups, () => 1 + next())]
  const want = x.score(metrics, { predictions, labels, groups, weights })
  for (const ids of [queries, BigInt64Array.from(queries, BigInt), queries.map((id) => `query ${id}`)]) {
    assert.deepEqual(
      x.score(metrics, { predictions, labels, queries: ids, weights: Float32Array.from(queries, (id) => weights[id]) }),
      want,
    )
  }
})

test('a bad row late in a batch is named, and none of the batch is added', () => {
  for (const metrics of [['rmse'], ['rmse', 'auc']]) {
    const stream = x.accumulator(metrics).add(binaryRows(10))
    const [before, bad] = [stream.results(), binaryRows(MANY)]
    bad.predictions[MANY - 2] = NaN
    assertRefused(() => stream.add(bad), 'input', /NaN/, 10 + MANY - 2)
    assert.deepEqual([stream.rows, stream.results()], [10, before])
    assertRefused(() => x.score(metrics, bad), 'input', /NaN/, MANY - 2)
  }
})

test('mistakes have a code and a cause', () => {
  const data = { predictions: [0.2, 0.7], labels: [0, 1] }
  for (const [call, code, message, row] of [
    [() => x.score('rmes', data), 'config', /nearest is rmse/],
    [() => x.score('rmse', data, { params: { huber_slop: 1 } }), 'config', /huber_slope/],
    [() => x.score([], data), 'config', /empty/],
    [() => x.score(undefined, data), 'config', /must be a string/],
    [() => x.score('rmse'), 'input', /expected an object/],
    [() => x.score('rmse', { ...data, weight: [1, 2] }), 'input', /unknown field "weight"/],
    [() => x.score('rmse', { labels: [1] }), 'input', /no predictions/],
    [() => x.score('rmse', { ...data, labels: [0, '1'] }), 'input', /labels\[1\] is the string "1"/],
    [() => x.score('rmse', { ...data, labels: [0, null] }), 'input', /labels\[1\] is null/],
    [() => x.score('rmse', { ...data, labels: [0] }), 'input', /2 predictions for 1 labels/],
    [() => x.score('mlogloss', { ...data, predictions: [[1, 0], [1]] }), 'input', /predictions\[1\] has 1 values/, 1],
    [
      () => x.score('merror', { predictions: [Array(3).fill(1), Array(3).fill(0)], labels: [0, 0, 0] }),
      'input',
      /2 rows of predictions, but 3/,
    ],
    [() => x.score('rmse', { ...binaryRows(MANY), weights: [1] }), 'input', /1 weights for 300001 rows/],
    [() => x.score('merror', binaryRows(MANY)), 'input', /300001 predictions for 300001 labels/],
    [() => x.score('mape', data), 'input', /label 0/, 0],
    [() => x.score('ndcg', { ...data, groups: [1.5, 0.5] }), 'input', /not a whole number/],
    [() => x.score('rmse', { predictions: [], labels: [] }), 'undefined', /no rows/],
    [() => x.score('auc', { ...data, labels: [1, 1] }), 'undefined', /auc/],
    [() => x.score([x.metric('mphe'), x.metric('mphe', { huber_slope: 2 })], data), 'config', /both called mphe/],
    [() => x.loadMetric('{"name":'), 'config', /JSON/],
  ]) {
    assertRefused(call, code, message, row)
  }
  assert.equal(x.score('error', data), 0)
})

test('tables may be arrays of rows, and labels booleans', () => {
  const quantiles = { predictions: [[0, 4], Float64Array.of(1, 2)], labels: [1, 2] }
  assertNear(x.score('quantile', quantiles, { params: { quantile_alpha: [0.1, 0.9] } }), 0.125, 1e-12)
  const targets = { predictions: [1, 2, 3, 4], labels: [Array.of(1, 0), Array.of(3, 0)], weights: [1, 3] }
  assert.equal(x.score('mae', targets), (2 + 3 * 4) / 8)
  assert.equal(x.score('error', { predictions: [0.9, 0.9], labels: [true, false] }), 0.5)
})

test('a configured metric survives being sent as JSON', () => {
  const huber = JSON.parse(JSON.stringify(x.metric(x.metric('MPHE', { huber_slope: 3 }), { huber_slope: 0.75 })))
  assert.equal(x.score(huber, { predictions: [1], labels: [0] }).toFixed(12), (0.5625 * (5 / 3 - 1)).toFixed(12))
  assert.equal(x.metric('ndcg').title, 'ndcg@32')
  assert.equal(x.metrics().find(({ name }) => name === 'auc').additive, false)
})

test('accumulators keep to one precision and one list of metrics', () => {
  const [narrow, wide] = [binaryRows(5), binaryRows(5, Float64Array)]
  assertRefused(() => x.accumulator('mae').add(narrow).add(wide), 'input', /float64.*float32/)
  assert.equal(x.accumulator('mae', { precision: 'float32' }).add(wide).result(), x.score('mae', narrow))
  assert.equal(x.accumulator('mae').merge(x.accumulator('mae').add(wide)).merge(x.accumulator('mae')).result(), x.score('mae', wide))
  assertRefused(() => x.accumulator('mae').add(wide).merge(x.accumulator('mae').add(narrow)), 'config', /float32/)
  assertRefused(() => x.accumulator('mae').merge(x.accumulator('rmse')), 'config', /differ/)
  assertRefused(() => x.accumulator('mae').add(wide).reset().result(), 'undefined', /no rows/)
  assert.equal(
    x
      .accumulator(['auc', 'mae'])
      .add({ predictions: [0.5], labels: [1] })
      .result('mae'),
    0.5,
  )
})

test('shards that know their first row keep ties in order, merged either way', () => {
  const data = { predictions: [0.5, 0.5, 0.5, 0.5], labels: [0, 0, 1, 1], queries: [7, 7, 7, 7] }
  const shard = (from) => x.accumulator('pre@2', { firstRow: from }).add(cut(data, from, from + 2))
  assert.deepEqual([shard(0).merge(shard(2)).result(), shard(2).merge(shard(0)).result()], [0, 0])
  assertRefused(
    () => x.accumulator('mae', { firstRow: 2 ** 40 }).add({ predictions: [1, NaN], labels: [1, 1] }),
    'input',
    /NaN/,
    2 ** 40 + 1,
  )
})

test('curves agree with counting', () => {
  const data = binaryRows(200, Float64Array)
  const weightOf = (label, threshold) => sum(data.weights.filter((_, i) => data.labels[i] === label && data.predictions[i] >= threshold))
  const [roc, pr] = [x.rocCurve(data), x.precisionRecallCurve(data)]
  assert.equal(roc.thresholds.length, 201)
  for (const [i, threshold] of [...roc.thresholds.entries()].slice(1)) {
    assertNear(roc.falsePositiveRate[i], weightOf(0, threshold) / weightOf(0, 0), 1e-12)
    assertNear(roc.truePositiveRate[i], weightOf(1, threshold) / weightOf(1, 0), 1e-12)
    assertNear(pr.precision[i], weightOf(1, threshold) / (weightOf(0, threshold) + weightOf(1, threshold)), 1e-12)
  }
  assert.ok(x.rocCurve(data, { maxPoints: 20 }).thresholds.length <= 20)
  const classes = { predictions: [0.8, 0.2, 0.4, 0.6], labels: [0, 1] }
  assert.deepEqual([...x.rocCurve(classes, { column: 1 }).thresholds], [Infinity, 0.6, 0.2])
})

test('diagnostics count rows', () => {
  const data = { predictions: [0.125, 0.375, 0.75, 1], labels: [0, 1, 0, 1], weights: [1, 1, 2, 6] }
  assert.deepEqual(x.confusion(data), [{ threshold: 0.5, truePositives: 6, falsePositives: 2, falseNegatives: 1, trueNegatives: 1 }])
  assert.deepEqual(x.calibration(data, { bins: 2 })[0], { lower: 0, upper: 0.5, weight: 2, predicted: 0.25, observed: 0.5 })
  assert.deepEqual(x.classConfusion({ predictions: [1, 0, 1, 0, 0, 1], labels: [0, 1, 1] }).flat(), [1, 0, 1, 1])
  assert.equal(sum(x.residuals(data).weights), 10)
  assert.equal(sum(x.density(data, { bins: 3 }).weights.flat()), 10)
  assertRefused(() => x.calibration({ predictions: [2], labels: [1] }), 'input', /outside \[0, 1\]/, 0)
})
