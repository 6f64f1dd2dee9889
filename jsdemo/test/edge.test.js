import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { serve } from '../edge/local.js'
import { LIMITS } from '../edge/request.js'
import { assertClose, cellsOf, example, trainingLog } from './support.js'

const { origin, stop } = await serve({})
after(stop)

const [names, ...cells] = cellsOf(example('cancer.csv'))
const rows = cells.map((row) => Object.fromEntries(names.slice(0, -1).map((name, i) => [name, Number(row[i])])))
const labels = cells.map((row) => Number(row.at(-1)))
const predicted = cellsOf(example('cancer_predictions.csv'))
  .slice(1)
  .map((row) => Number(row[1]))

async function post(path, body) {
  const raw = typeof body === 'string' || body instanceof ReadableStream
  const response = await fetch(origin + path, { method: 'POST', body: raw ? body : JSON.stringify(body), duplex: 'half' })
  assert.match(response.headers.get('content-type'), /^application\/json/)
  return { status: response.status, ...(await response.json()) }
}

test('/ describes the model and the limits', async () => {
  const { model, limits } = await (await fetch(origin)).json()
  assert.deepEqual([model.features.map(({ name }) => name), limits], [names.slice(0, -1), LIMITS])
})

test('/predict answers as XGBoost does, for rows by name and by position', async () => {
  const { predictions } = await post('/predict', { rows })
  predicted.forEach((want, row) => assertClose(predictions[row], want))
  assert.deepEqual((await post('/predict', { rows: rows.map(Object.values) })).predictions, predictions)
  assert.deepEqual(
    (await post('/predict', { rows, output: 'class' })).predictions,
    predicted.map((p) => (p > 0.5 ? 'malignant' : 'benign')),
  )
  const first = async (output) => (await post('/predict', { rows: [rows[0]], output })).predictions[0]
  assertClose(await first('margin'), Math.log(predicted[0] / (1 - predicted[0])))
  assertClose((await first('probability'))[0], 1 - predicted[0])
})

test('/evaluate gives the training log', async () => {
  const log = trainingLog.cancer
  const { metrics } = await post('/evaluate', { rows, labels, metrics: Object.keys(log) })
  for (const name in log) assertClose(metrics[name], log[name].at(-1))
  const early = await post('/evaluate', { rows, labels: labels.map((label) => ['benign', 'malignant'][label]), iterations: [0, 10] })
  assertClose(early.metrics.logloss, log.logloss[9])
})

test('/score takes weights, lists, parameters, queries and open bounds', async () => {
  const score = async (metrics, data) => (await post('/score', { metrics, ...data })).metrics[metrics]
  assert.equal(await score('mape', { labels: [0, 2], predictions: [3, 1], weights: [0, 1] }), 0.5)
  assertClose(
    await score('quantile', {
      labels: [1, 2],
      predictions: [
        [0, 4],
        [1, 2],
      ],
      params: { quantile_alpha: [0.1, 0.9] },
    }),
    0.125,
  )
  assert.equal(
    await score('mae', {
      labels: [
        [1, 2],
        [3, 4],
      ],
      predictions: [
        [1, 2],
        [3, 8],
      ],
      weights: [3, 1],
    }),
    0.5,
  )
  assert.equal(await score('pre@1', { labels: [true, true, false, false], predictions: [4, 1, 2, 3], queries: ['a', 'b', 'a', 'b'] }), 0.5)
  assert.equal(await score('interval-regression-accuracy', { predictions: [5, 5], labelLower: [1, 1], labelUpper: [null, 2] }), 0.5)
})

const pair = { metrics: 'logloss', labels: [0, 1], predictions: [0.5, 0.5] }
const BAD = [
  ['/predict', '', 400, /not JSON/],
  ['/predict', '{"rows": [', 400, /not JSON/],
  ['/predict', 'null', 400, /must be a JSON object/],
  ['/predict', { row: [] }, 400, /unknown field "row"; the fields are rows/],
  ['/predict', { rows: [] }, 400, /at least one row/],
  ['/predict', { rows: [rows[0]], output: 'constructor' }, 400, /must be one of/],
  ['/predict', { rows: [rows[0]], iterations: [0, 61] }, 400, /60/],
  ['/predict', { rows: [1, 2] }, 422, /row 0 is 1/],
  ['/predict', { rows: [rows[0], {}] }, 422, /row 1 lacks the feature "mean radius"/],
  ['/predict', { rows: [[1, 2]] }, 422, /2 values, but the model has 30/],
  ['/predict', { rows: [{ ...rows[0], 'mean area': 'large' }] }, 422, /mean area.*not a number/],
  ['/predict', { rows: Array(LIMITS.rows + 1).fill([]) }, 413, /limit of 10000/],
  ['/score', { labels: [1], predictions: [1] }, 400, /"metrics"/],
  ['/score', { ...pair, metrics: 'loglos' }, 400, /logloss/],
  ['/score', { ...pair, metrics: [{}] }, 400, /list of names/],
  ['/score', { ...pair, params: { slope: 1 } }, 400, /slope/],
  ['/score', { ...pair, metrics: Array(LIMITS.metrics + 1).fill('mae') }, 413, /limit of 32/],
  ['/score', { ...pair, params: { huber_slope: { toString: 1 } } }, 400, /a parameter must be/],
  ['/score', { ...pair, labels: [[[0]], [[1]]] }, 400, /nested too deeply/],
  ['/score', { ...pair, labels: [0] }, 400, /1 entries for 2 rows/],
  ['/score', { ...pair, predictions: [[0.5], [0.5, 0.5]] }, 400, /predictions\[1\] has 2 values/],
  ['/score', { ...pair, predictions: [0.5, 2.3] }, 422, /row 1.*2\.3.*margin/],
  ['/score', { ...pair, predictions: [0.5, null] }, 422, /null/],
  ['/score', { ...pair, labels: [0, '1'] }, 422, /string/],
  ['/score', { ...pair, weights: [1] }, 422, /weights/],
  ['/score', { ...pair, metrics: 'auc', labels: [1, 1] }, 422, /auc/],
  ['/evaluate', { rows: [rows[0]] }, 422, /no labels/],
  ['/evaluate', { rows: [rows[0]], labels: ['fine'] }, 422, /"fine" is none of the classes/],
  ['/other', {}, 404, /POST \/predict/],
  ['/', {}, 405, /takes GET/],
]

async function assertRefused([path, body, status, message]) {
  const reply = await post(path, body)
  assert.match(reply.error.message, message)
  assert.equal(reply.status, status, reply.error.message)
}

for (const bad of BAD) test(`${bad[0]} answers ${bad[2]} with ${bad[3]}`, () => assertRefused(bad))

test('a wrong method is told the right one', async () => {
  const response = await fetch(`${origin}/predict`)
  assert.deepEqual([response.status, response.headers.get('allow')], [405, 'POST'])
})

test('the body limit is exact, whether or not a length is declared', async () => {
  const padded = (bytes) => JSON.stringify(pair).padEnd(bytes)
  for (const send of [(text) => text, (text) => new Blob([text]).stream()]) {
    assertClose((await post('/score', send(padded(LIMITS.bodyBytes)))).metrics.logloss, Math.LN2)
    await assertRefused(['/score', send(padded(LIMITS.bodyBytes + 1)), 413, /1048576 bytes/])
  }
})

test('concurrent requests, good and bad, each get their own answer', () =>
  Promise.all(
    rows.flatMap((row, i) => [
      post('/predict', { rows: [row] }).then(({ predictions }) => assertClose(predictions[0], predicted[i])),
      post('/score', { metrics: 'mae', labels: [0], predictions: [i] }).then(({ metrics }) => assert.equal(metrics.mae, i)),
      assertRefused(BAD[i % BAD.length]),
    ]),
  ))
