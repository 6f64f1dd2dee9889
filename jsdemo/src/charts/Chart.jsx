import { plot } from '@observablehq/plot'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'

/**
 * Draws a plot as wide as its place, and again only when that or its numbers change.
 * @template {unknown[]} Numbers
 * @param {{ label: string, draw: (...numbers: Numbers) => import('@observablehq/plot').PlotOptions, from: NoInfer<Numbers> }} props
 */
export function Chart({ label, draw, from }) {
  const holder = useRef(/** @type {HTMLDivElement | null} */ (null))
  const [width, setWidth] = useState(0)
  useLayoutEffect(() => {
    const element = /** @type {HTMLDivElement} */ (holder.current)
    const observer = new ResizeObserver(() => setWidth(element.clientWidth))
    observer.observe(element)
    setWidth(element.clientWidth)
    return () => observer.disconnect()
  }, [])
  useLayoutEffect(() => {
    if (width === 0) return
    holder.current?.replaceChildren(
      plot({ width, height: 250, marginTop: 28, marginRight: 14, marginBottom: 40, marginLeft: 46, ...draw(...from) }),
    )
  }, [width, draw, ...from])
  return <div class="chart" role="img" aria-label={label} ref={holder} />
}
