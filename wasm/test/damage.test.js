import assert from 'node:assert/strict'
import { test } from 'node:test'
import { crc32 } from 'node:zlib'
import { init } from 'xgeval'
import { binaryRows, example, random, storedFiles } from './helpers.js'

const TRIALS = Number(process.env.TRIALS ?? 300)
const x = await init({ memoryLimit: 256 << 20 })
// This would be lost if the core had to restart.
const witness = x.accumulator('mae').add({ predictions: [3], labels: [1] })
const next = random(Number(process.env.SEED ?? 2024))
const below = (count) => Math.floor(next() * count)

/** Returns a copy that is cut off or has a few bytes changed; digits mostly stay digits. */
function damaged(bytes) {
  if (below(10) === 0) return Buffer.from(bytes.subarray(0, below(bytes.length)))
  const copy = Buffer.from(bytes)
  for (let changes = 1 + below(3); changes > 0; changes--) {
    const at = below(copy.length)
    copy[at] = copy[at] >= 48 && copy[at] <= 57 ? '0123456789-e'.charCodeAt(below(12)) : [0, 1, 127, 128, 255, below(256)][below(6)]
  }
  return copy
}

/** Counts how often the use of damaged bytes is refused. Anything but a plain refusal fails. */
function refusals(use) {
  let count = 0
  for (let trial = 0; trial < TRIALS; trial++) {
    try {
      use()
    } catch (error) {
      if (!['model', 'input', 'config', 'undefined', 'memory'].includes(error.code)) throw error
      count++
    }
    assert.equal(witness.result(), 2)
  }
  return count
}

for (const id of ['cat_frame_strings', 'early_stopping', 'v1_7_dart']) {
  test(`damaged files of ${id} are refused, or load and predict`, () => {
    for (const file of storedFiles(id)) {
      const refused = refusals(() => {
        const model = x.loadModel(damaged(file))
        const row = new Float32Array(model.info.features.length)
        model.predict(row)
        model.leaves(new Float32Array(Math.min(row.length, 1000) * 100))
        model.free()
      })
      assert.ok(refused > 0 && refused < TRIALS, `${refused} refused`)
    }
  })
}

test('damaged states are refused, and harmless even under a matching checksum', () => {
  const data = { ...binaryRows(40), weights: undefined, queries: Array.from({ length: 40 }, (_, row) => row % 3) }
  const state = x.accumulator(['logloss', 'r2', 'f1', 'auc', 'ndcg@3']).add(data).save()
  assert.ok(refusals(() => x.restore(damaged(state)).free()) > 0.8 * TRIALS)
  refusals(() => {
    const bytes = Buffer.concat([damaged(state.subarray(0, -4)), Buffer.alloc(4)])
    bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), bytes.length - 4)
    x.restore(bytes).add(data).results()
  })
})

test('a tree of the greatest depth loads and predicts', () => {
  const document = JSON.parse(example('diabetes').file)
  const forest = document.learner.gradient_booster.model
  // Each split has a leaf, worth its own number, on the left.
  const nodes = Array.from({ length: 2 * 4096 + 1 }, (_, node) => node)
  const splits = (node) => node % 2 === 0 && node < nodes.length - 1
  const tree = Object.fromEntries(Object.entries(forest.trees[0]).map(([key, old]) => [key, old.length > 0 ? nodes.map(() => 0) : old]))
  tree.tree_param = { ...tree.tree_param, num_nodes: String(nodes.length) }
  tree.left_children = nodes.map((node) => (splits(node) ? node + 1 : -1))
  tree.right_children = nodes.map((node) => (splits(node) ? node + 2 : -1))
  tree.split_conditions = nodes
  forest.trees[0] = tree
  const model = x.loadModel(JSON.stringify(document))
  for (const rows of [1, 600]) assert.equal(model.leaves(new Float32Array(10 * rows).fill(8001), { treeLimit: 1 }).at(-1), 8003)
})

test('deep nesting and huge claims are refused', () => {
  const count = Buffer.from('{L\0\0\0\0\0\0\0\x07learner[$d#L\0\0\0\x7f\xff\xff\xff\xff', 'latin1')
  for (const file of [`{"learner":${'['.repeat(1e6)}`, `{"a":${'{"a":'.repeat(1e6)}`, count])
    assert.throws(() => x.loadModel(file), { code: 'model' })
  assert.equal(witness.result(), 2)
})
