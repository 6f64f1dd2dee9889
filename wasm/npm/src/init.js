/** @import { init } from '../index.js' */
import { checkKeys, wholeNumber } from './check.js'
import { messageOf, show, XgevalError } from './errors.js'
import { Guest } from './guest.js'
import { Xgeval } from './xgeval.js'

const OPTIONS = new Set(['module', 'url', 'memoryLimit'])

/**
 * Returns `init` for a host.
 * @param {(url?: string | URL) => Promise<WebAssembly.Module>} compile finds the package's own module without a URL
 * @returns {typeof init}
 */
export function initWith(compile) {
  /** @type {Promise<WebAssembly.Module> | undefined} */
  let packaged

  return async (source = {}) => {
    const { module, url, memoryLimit } = optionsOf(source)
    const limit = wholeNumber(memoryLimit ?? 0, 'memoryLimit', Number.MAX_SAFE_INTEGER)
    try {
      const compiled = module ?? (await (url === undefined ? (packaged ??= compile()) : compile(url)))
      return new Xgeval(await new Guest(compiled, limit).start())
    } catch (cause) {
      packaged = undefined
      if (cause instanceof XgevalError) throw cause
      throw new XgevalError('unavailable', `cannot start ${url ?? 'xgeval.wasm'}: ${messageOf(cause)}`, { cause })
    }
  }
}

/** @param {NonNullable<Parameters<typeof init>[0]>} source */
function optionsOf(source) {
  if (typeof source === 'string' || source instanceof URL) return { url: source }
  if (source instanceof WebAssembly.Module) return { module: source }
  checkKeys(source, OPTIONS, 'option')
  const options = /** @type {import('../index.js').InitOptions} */ (source)
  const module = /** @type {unknown} */ (options.module)
  if (module !== undefined && !(module instanceof WebAssembly.Module)) {
    throw new XgevalError('config', `module must be a compiled WebAssembly.Module, not ${show(module)}`)
  }
  if (module && options.url !== undefined) throw new XgevalError('config', 'give module or url, not both')
  return options
}

/**
 * Compiles a download, as it arrives if the server names its type.
 * @param {Response} response
 */
export async function compileResponse(response) {
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`)
  return response.headers.get('content-type') === 'application/wasm'
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer())
}
