import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { test } from 'node:test'
import { init } from 'xgeval'
import { assertRefused, binaryRows, example, largeModel } from './helpers.js'

const MB = 1e6

test('a 5 MB model and 10M streamed rows take under 64 MB', async () => {
  const [x, file] = [await init(), largeModel(5 * MB)]
  assert.ok(file.length >= 5 * MB)
  const model = x.loadModel(file)
  const [batch, stream] = [binaryRows(1e6), x.accumulator(['logloss', 'rmse', 'error'])]
  const evaluation = model.evaluation({ iterations: [0, 2] })
  const features = new Float32Array(1e6 * model.info.features.length)
  model.predict(features.subarray(0, 1000 * model.info.features.length))
  model.predict(features.subarray(0, model.info.features.length))
  for (let i = 0; i < 10; i++) {
    stream.add(batch)
    evaluation.add({ features, labels: batch.labels })
  }
  assert.deepEqual([stream.rows, evaluation.rows], [1e7, 1e7])
  assert.ok(x.memoryBytes < 64 * MB, `${x.memoryBytes} bytes`)
})

/** A heap's high-water mark moves by a step now and then; a leak would move it with every round. */
function assertSteady(x, rounds, work) {
  for (let round = 0; round < rounds / 10; round++) work(round)
  const warm = x.memoryBytes
  for (let round = 0; round < rounds; round++) work(round)
  assert.ok(x.memoryBytes <= warm + MB, `${warm} bytes became ${x.memoryBytes}`)
}

test('memory does not grow over 10,000 calls', async () => {
  const [x, data, { file, rows, labels }] = [await init(), binaryRows(100), example('wine')]
  const model = x.loadModel(file)
  assertSteady(x, 10_000, (round) => {
    x.score(['rmse', 'auc'], data)
    x.score(`error@${round / 10_000}`, data)
    x.accumulator('logloss').add(data).free()
    model.evaluate({ features: rows.slice(0, 2), labels: labels.slice(0, 2) })
    model.predictRow(rows[0])
    assert.throws(() => x.score('mape', data))
  })
})

test('memory does not grow over 100 loads of a model', async () => {
  const [x, file] = [await init(), largeModel(MB)]
  assertSteady(x, 100, () => {
    const model = x.loadModel(file)
    model.predict(new Float32Array(10 * 100))
    model.free()
  })
})

test('work past the limit is refused, and nothing is lost', async () => {
  const x = await init({ memoryLimit: 32 << 20 })
  const [small, large] = [binaryRows(1000), binaryRows(4e6)]
  const stream = x.accumulator('auc').add(small)
  assertRefused(() => stream.add(large), 'memory', /budget of 32 MiB/)
  assertRefused(() => x.score('auc', large), 'memory', /budget of 32 MiB/)
  assertRefused(() => x.rocCurve(large), 'memory', /budget of 32 MiB/)
  assertRefused(() => x.loadModel(largeModel(40 * MB)), 'memory', /budget of 32 MiB/)
  assert.equal(stream.result(), x.score('auc', small))
  assert.ok(x.score('logloss', large) > 0)
  assert.ok(x.memoryBytes < 32 << 20)
})

function runNode(flag, program) {
  return JSON.parse(execFileSync(process.execPath, [flag, '--input-type=module', '--eval', `import { init } from 'xgeval'\n${program}`]))
}

test('the instance outlives a host that denies it memory', () => {
  const program = `
    const x = await init()
    const lost = x.accumulator('mae')
    const column = new Float32Array(8e6).map((_, i) => i % 2)
    const codeOf = (call) => { try { return call() } catch (error) { return error.code } }
    const calls = [() => x.score('auc', { predictions: column, labels: column }), () => lost.rows, () => x.score('mae', { predictions: [3], labels: [1] })]
    console.log(JSON.stringify(calls.map(codeOf)))`
  assert.deepEqual(runNode('--wasm-max-mem-pages=512', program), ['memory', 'freed', 2])
})

test('what is never freed is collected', () => {
  const program = `
    const x = await init({ memoryLimit: 32 << 20 })
    const column = new Float32Array(2e5)
    let rows = 0
    for (let round = 0; round < 50; round++) {
      rows += x.accumulator('auc').add({ predictions: column, labels: column }).rows
      gc()
      await new Promise((resolve) => setTimeout(resolve))
    }
    console.log(rows)`
  assert.equal(runNode('--expose-gc', program), 1e7)
})
