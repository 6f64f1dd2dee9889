// @ts-expect-error Workers import a .wasm file as a compiled module.
import module from '../xgeval.wasm'
import { initWith } from './init.js'

export { XgevalError } from './errors.js'

export const init = initWith(async (url) => {
  if (url !== undefined) throw new Error('Workers cannot compile WebAssembly at run time; leave out the URL')
  return module
})
