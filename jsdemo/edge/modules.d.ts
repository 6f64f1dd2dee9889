// The rule in wrangler.toml turns these files into bytes.
declare module '*.json' {
  const bytes: ArrayBuffer
  export default bytes
}

declare module '*.ubj' {
  const bytes: ArrayBuffer
  export default bytes
}
