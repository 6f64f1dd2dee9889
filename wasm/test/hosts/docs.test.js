import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath, pathToFileURL } from 'node:url'

const page = readFileSync('docs/javascript.md', 'utf8')
const program = [...page.matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code).join('')
const CLAIM = /^(.*) \/\/ => (.*)$/gm

function rounded(value) {
  if (typeof value === 'number') return Number(value.toFixed(6))
  if (typeof value !== 'object') return value
  if (Symbol.iterator in value) return Array.from(value, rounded)
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, rounded(item)]))
}

test('the snippets of the guide give what they say, and `using` frees', async () => {
  const checked = `export const claims = []\n${program.replace(CLAIM, 'claims.push([$1, $2])')}\nexport const used = [first, model]`
  writeFileSync('guide.js', checked)
  const { claims, used } = await import(pathToFileURL(resolve('guide.js')))
  assert.equal(claims.length, program.match(CLAIM).length)
  for (const [got, want] of claims) assert.deepEqual(rounded(got), want)
  assert.throws(() => used[0].results(), { code: 'freed' })
  assert.throws(() => used[1].predict([]), { code: 'freed' })
})

test('the snippets pass the type checker, with the installed declarations', () => {
  writeFileSync(
    'guide.ts',
    `${program}\n// @ts-expect-error\nx.score('rmse', { labels: [1] })`.replace('catch (error)', 'catch (error: any)'),
  )
  const options = ['--ignoreConfig', '--noEmit', '--noImplicitAny', '--strictNullChecks', 'false', '--skipLibCheck', '--types', 'node']
  const compiler = fileURLToPath(new URL('bin/tsc', import.meta.resolve('typescript/package.json')))
  execFileSync(process.execPath, [compiler, ...options, '--module', 'nodenext', '--target', 'esnext', 'guide.ts'], { stdio: 'inherit' })
})
