// What the Evaluate tab shows, and everything that changes it.
/** @import { Inputs, Inspection, Report, Setup } from './types.js' */
import { effect, signal } from '@preact/signals'
import { messageOf } from './problem.js'
import { Runner } from './runner.js'
import { startOf } from './table/text.js'

export const runner = new Runner()
export const inputs = signal(/** @type {Inputs} */ ({ header: 'auto' }))
export const inspection = signal(/** @type {Inspection | undefined} */ (undefined))
export const setup = signal(/** @type {Setup | undefined} */ (undefined))
export const report = signal(/** @type {Report | undefined} */ (undefined))
export const cancelled = signal(false)

// Numbers never stay on show beside a setup that they do not belong to.
effect(() => {
  if (runner.problem.value) report.value = undefined
})

let uploads = 0
let edited = false
/** How much of the report on show belongs to the current setup. @type {'none' | 'part' | 'all'} */
let current = 'none'

/** @param {File | undefined} file */
export const upload = (file) => file && { id: ++uploads, file }

/**
 * Changes the files, guesses a setup for them and evaluates it.
 * @param {Partial<Inputs>} changes
 */
export async function open(changes) {
  const before = { setup: setup.value, signature: signatureOf(inputs.value, inspection.value) }
  current = 'none'
  inputs.value = { ...inputs.value, ...('data' in changes && { header: 'auto' }), ...changes }
  inspection.value = setup.value = report.value = undefined
  cancelled.value = false
  if (!inputs.value.data && !inputs.value.model) return runner.cancel()
  inspection.value = await runner.run('inspect', inputs.value, (partial) => (inspection.value = partial))
  // A file that was corrected and chosen again keeps the user's choices.
  const same = before.signature === signatureOf(inputs.value, inspection.value)
  setup.value = same && edited ? before.setup : inspection.value.setup
  edited &&= same
  if (setup.value) await change({})
}

/** @param {Inputs} inputs @param {Inspection | undefined} inspection */
const signatureOf = ({ data, model }, inspection) => JSON.stringify([data?.file.name, model?.id, inspection?.layout?.names])

/**
 * Changes the setup and evaluates it.
 * @param {Partial<Setup>} changes
 */
export async function change(changes) {
  if (!setup.value) return open({})
  setup.value = { ...setup.value, ...changes }
  edited ||= Object.keys(changes).length > 0
  current = 'none'
  cancelled.value = false
  // A report fills in piece by piece only the first time; later it is swapped whole, so that the page does not jump.
  const first = !report.value
  report.value = await runner.run('evaluate', { ...inputs.value, setup: setup.value }, (partial) => {
    if (!first) return
    report.value = partial
    current = 'part'
  })
  current = 'all'
}

export function cancel() {
  runner.cancel()
  if (current === 'none') report.value = undefined
  cancelled.value = current !== 'all'
}

/** @param {File} file */
async function isModel(file) {
  return /\.(json|ubj|model|bin|bst|pkl|pickle|joblib)$/i.test(file.name) || (await startOf(file, 1).catch(() => '')) === '{'
}

/**
 * Opens dropped files, each as what it seems to be.
 * @param {File[]} files
 */
export async function openFiles(files) {
  /** @type {Partial<Inputs>} */
  const changes = {}
  for (const file of files) {
    const kind = (await isModel(file)) ? 'model' : 'data'
    if (changes[kind])
      return fail(
        `“${changes[kind].file.name}” and “${file.name}” both look like ${kind === 'data' ? 'data' : 'models'}. Give one CSV file and at most one model.`,
      )
    changes[kind] = upload(file)
  }
  if (files.length > 0) await open(changes)
}

/** @param {import('./examples.js').Example} example */
export async function openExample({ data, model }) {
  try {
    const [dataFile, modelFile] = await Promise.all([data(), model?.()])
    await open({ data: upload(dataFile), model: upload(modelFile) })
  } catch (error) {
    fail(`The example could not be loaded: ${messageOf(error)}`)
  }
}

/** @param {string} message */
function fail(message) {
  runner.cancel()
  cancelled.value = false
  runner.problem.value = { place: 'run', message }
}
