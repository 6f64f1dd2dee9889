import assert from 'node:assert/strict'
import { test } from 'node:test'
import { metricsCsv } from '../src/downloads.js'
import { evaluate, predictions, refused, valuesOf } from './session.js'
import { assertClose, cellsOf, example, reference, trainingLog } from './support.js'

const toCsv = (rows) => rows.map((cells) => cells.join()).join('\n')

for (const [name, task] of Object.entries({ cancer: 'binary', diabetes: 'regression', wine: 'multiclass' })) {
  const log = trainingLog[name]
  const metrics = Object.keys(log)

  test(`${name}: the model gives XGBoost’s training log`, async () => {
    for (const curveMetric of metrics) {
      const report = await evaluate(example(`${name}.csv`), { model: example(`${name}.json`), metrics, curveMetric })
      assertClose(valuesOf(report)[curveMetric], log[curveMetric].at(-1))
      const { values } = report.pictures.learningCurve.value
      assert.equal(values.length, log[curveMetric].length)
      values.forEach((value, round) => assertClose(value, log[curveMetric][round]))
    }
  })

  test(`${name}: so do XGBoost’s predictions, with the task and columns guessed`, async () => {
    const report = await evaluate(example(`${name}_predictions.csv`), { metrics })
    assert.equal(report.task, task)
    for (const metric of metrics) assertClose(valuesOf(report)[metric], log[metric].at(-1))
  })

  test(`${name}: the predictions that download are XGBoost’s`, async () => {
    const got = cellsOf(await predictions(example(`${name}.csv`), { model: example(`${name}.json`) })).slice(1)
    const want = cellsOf(example(`${name}_predictions.csv`)).slice(1)
    assert.deepEqual(
      got.map(([line]) => Number(line)),
      want.map((_, row) => row + 2),
    )
    want.forEach((cells, row) => cells.forEach((cell, i) => assertClose(Number(got[row][i + 1]), Number(cell))))
  })
}

test('every kind of model gets its own metric, and all its pictures', async () => {
  const departures = JSON.parse(example('../../conformance/data/model_departures.json'))
  const index = JSON.parse(reference('index.json'))
  let checked = 0
  for (const { name } of index.models) {
    const { metrics, groups, error } = JSON.parse(reference(`${name}/expected.json`))
    if (error || name.startsWith('v') || name === 'one_class' || !metrics?.[0]?.default) continue
    const queries = groups?.flatMap((size, group) => Array(size).fill(`query ${group}`))
    const data = toCsv(
      cellsOf(reference(`${name}/data.csv`)).map((cells, row) => (queries ? [...cells, row ? queries[row - 1] : 'qid'] : cells)),
    )
    const report = await evaluate(data, { model: reference(`${name}/model.json`), categories: 'codes', rounds: 'all' })
    const want = departures.find(({ model, place }) => model === name && place === 0)?.xgeval ?? metrics[0].expected
    assert.deepEqual([name, report.scores.filter((score) => score.error)], [name, []])
    assertClose(report.scores[0].value, want, metrics[0].tolerance)
    const undrawn = Object.keys(report.pictures).filter((picture) => report.pictures[picture].error)
    assert.deepEqual([name, undrawn], [name, name === 'logitraw' ? ['calibration'] : []])
    checked++
  }
  assert.ok(checked > 50, `only ${checked} models`)
})

test('features are found by name in any order and letter case, and their absence is named', async () => {
  const model = example('diabetes.json')
  const rows = cellsOf(example('diabetes.csv'))
  const shuffled = toCsv(rows.map((cells, row) => [row || '', ...cells.toReversed()])).toUpperCase()
  assertClose(valuesOf(await evaluate(shuffled, { model })).rmse, trainingLog.diabetes.rmse.at(-1))
  await refused(evaluate(toCsv(rows.map((cells) => cells.slice(1))), { model }), 'model', /lacks 1 of the model’s 10 features: “age”/)
  await refused(
    evaluate(example('diabetes.csv').replace('36.1', 'tall'), { model }),
    'data',
    /^Line 2, column “bmi”: “tall” is not a number/,
  )
  await refused(evaluate(example('diabetes.csv'), { model: model.slice(0, 999) }), 'model', /./)
})

test('a model without names takes its features by position, with NA as missing', async () => {
  const { metrics } = JSON.parse(reference('squarederror/expected.json'))
  const model = reference('squarederror/model.json')
  const rows = cellsOf(reference('squarederror/data.csv').replace(/\bf(\d)/g, 'x$1')).map((cells) => cells.map((cell) => cell || 'NA'))
  assertClose(valuesOf(await evaluate(toCsv(rows), { model })).rmse, metrics[0].expected)
  await refused(
    evaluate(toCsv(rows.map((cells, row) => [row || 'id', ...cells])), { model }),
    'model',
    /by position, but the data has 11 other columns/,
  )
})

test('categories go by name', async () => {
  const [model, data] = ['model.json', 'data_named.csv'].map((file) => reference(`cat_frame_strings/${file}`))
  const { margin } = JSON.parse(reference('cat_frame_strings/expected.json')).named
  assert.deepEqual(
    cellsOf(await predictions(data, { model }))
      .slice(1)
      .map((cells) => Number(cells[2])),
    margin,
  )
  const unseen = data.replace('Zest', 'quince')
  await refused(evaluate(unseen, { model }), 'data', /^Line 3, column “many”: .*quince.*never saw/)
  assert.equal(await predictions(unseen, { model, categories: 'lenient' }), await predictions(data.replace('Zest', ''), { model }))
})

test('named classes follow their headings, or the order that the user gives', async () => {
  const rows = 'cat,0.25,0.5,0.25\ndog,0.5,0.25,0.25\nfox,0.25,0.25,0.5\n'
  assertClose(valuesOf(await evaluate(`label,p_dog,p_cat,p_fox\n${rows}`)).mlogloss, Math.LN2)
  await assert.rejects(evaluate(`label,p0,p1,p2\n${rows}`), { place: 'classes', classes: ['cat', 'dog', 'fox'] })
  assertClose(valuesOf(await evaluate(`label,p0,p1,p2\n${rows}`, { classes: ['dog', 'cat', 'fox'] })).mlogloss, Math.LN2)
})

test('predicted classes give a confusion matrix', async () => {
  const report = await evaluate('actual,predicted\ncat,cat\ncat,dog\ndog,dog\nfox,fox\n')
  assert.deepEqual(
    [report.classes, report.pictures.classConfusion.value],
    [
      ['cat', 'dog', 'fox'],
      [
        [1, 1, 0],
        [0, 1, 0],
        [0, 0, 1],
      ],
    ],
  )
  assert.equal(valuesOf(report).accuracy, 0.75)
})

test('queries may be text and lie anywhere', async () => {
  const report = await evaluate('query,label,score\na,0,0.3\nb,2,0.1\na,0,0.2\nb,1,0.3\na,0,0.1\nb,0,0.2\n', { metrics: ['ndcg'] })
  const second = (1 + 3 / 2) / (3 + 1 / Math.log2(3))
  assertClose(valuesOf(report).ndcg, (1 + second) / 2)
  assertClose(report.pictures.cutoffs.value.values[0], (1 + 1 / 3) / 2)
})

test('weights reach the metrics and the threshold’s ratios', async () => {
  const report = await evaluate('label,prediction,weight\n1,0.9,4\n0,0.6,1\n1,0.5,2\n0,0.1,3\n')
  assertClose(valuesOf(report).error, 0.3)
  const cut = report.pictures.thresholds.value.find(({ threshold }) => threshold === 0.5)
  const want = {
    truePositives: 4,
    falsePositives: 1,
    falseNegatives: 2,
    trueNegatives: 3,
    precision: 4 / 5,
    recall: 4 / 6,
    f1: 8 / 11,
    accuracy: 0.7,
    falsePositiveRate: 1 / 4,
  }
  for (const [name, value] of Object.entries(want)) assertClose(cut[name], value)
})

test('parameters reach the metrics that take them, and one bad metric spares the rest', async () => {
  const data = 'label,prediction\n0,4\n6.5,2.5\n'
  const { mphe, mae, mape, rmsee } = valuesOf(
    await evaluate(data, { metrics: ['mphe', 'mae', 'mape', 'rmsee'], params: 'huber_slope = 3' }),
  )
  assertClose(mphe, 6)
  assert.equal(mae, 4)
  assert.match(mape, /^Line 2: label 0/)
  assert.match(rmsee, /rmse\b/)
  await refused(evaluate(data, { metrics: ['mphe'], params: 'slope=3' }), 'params', /“slope”.*huber_slope/)
  await refused(evaluate(data, { params: '3' }), 'params', /name=value/)
})

test('a file’s text is not a formula in a download, and negative numbers stay numbers', async () => {
  const report = await evaluate('label,prediction\n2,4\n4,2\n', { name: '=1+1\n.csv', metrics: ['r2'] })
  assert.equal(await metricsCsv(report).text(), 'metric,value,rows,data,model,error\r\nr2,-3,2,"\'=1+1\n.csv",,\r\n')
  const data = example('cancer.csv').replace(/,0$/gm, ',@no').replace(/,1$/gm, ',+yes')
  const labels = cellsOf(await predictions(data, { model: example('cancer.json'), classes: ['@no', '+yes'] })).map((cells) => cells[1])
  assert.deepEqual(new Set(labels), new Set(['label', `"'@no"`, `"'+yes"`]))
})
