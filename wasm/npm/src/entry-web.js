import { compileResponse, initWith } from './init.js'

export { XgevalError } from './errors.js'

// Bundlers know this very form of URL, and copy the file that it names.
export const init = initWith(async (url) => compileResponse(await fetch(url ?? new URL('../xgeval.wasm', import.meta.url))))
