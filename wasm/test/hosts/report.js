import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'

export const suiteText = readFileSync('conformance.json', 'utf8')
const { metrics, models } = JSON.parse(suiteText)
const allChecks = metrics.length + models.reduce((sum, { files, calls }) => sum + files.length * Math.max(calls.length, 1), 0)

export function assertConforms(report) {
  assert.deepEqual(report.failures, [])
  assert.equal(report.checks, allChecks)
}
