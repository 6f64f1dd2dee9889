import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'

export const suiteText = readFileSync('conformance.json', 'utf8')
const allChecks = JSON.parse(suiteText).suites.flatMap(({ checks }) => checks).length

export function assertConforms(report) {
  assert.deepEqual(report.failures, [])
  assert.equal(report.checks, allChecks)
}
