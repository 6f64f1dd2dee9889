import { readFile } from 'node:fs/promises'
import { compileResponse, initWith } from './init.js'

export { XgevalError } from './errors.js'

export const init = initWith(async (location = new URL('../xgeval.wasm', import.meta.url)) => {
  const url = new URL(location)
  return url.protocol === 'file:' ? WebAssembly.compile(await readFile(url)) : compileResponse(await fetch(url))
})
