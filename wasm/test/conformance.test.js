import assert from 'node:assert/strict'
import { test } from 'node:test'
import { check } from './hosts/check.js'
import { assertConforms, suiteText } from './hosts/report.js'

test('Node gets the native bits', async () => assertConforms(await check(JSON.parse(suiteText))))

test('the runner notices a last bit, a word and a lost error', async () => {
  const { suites } = JSON.parse(suiteText)
  const all = suites.flatMap(({ checks }) => checks)
  const [value, words] = [all.find((c) => c.answers[0].value > 0), all.find((c) => c.answers[0].error)]
  const lost = { ...value, id: 'lost', answers: [{ error: 'refused' }] }
  const model = all.find((c) => c.calls?.length > 0)
  value.answers[0].value *= 1 + Number.EPSILON
  words.answers[0].error += '.'
  model.calls[0].value = model.calls[0].value.replace(/:./, (start) => (start === ':A' ? ':B' : ':A'))

  const checks = [value, words, lost, model]
  const report = await check({ suites: [{ name: 'planted', checks }] })
  assert.deepEqual(report.suites, [{ name: 'planted', checks: 4, failed: 4 }])
})
