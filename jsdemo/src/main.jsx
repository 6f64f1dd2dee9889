import { signal } from '@preact/signals'
import { render } from 'preact'
import icon from './icon.svg'
import { inputs, openFiles, runner } from './state.js'
import { Check } from './ui/Check.jsx'
import { Results } from './ui/Results.jsx'
import { Settings } from './ui/Settings.jsx'
import { Welcome } from './ui/Welcome.jsx'

const TABS = [
  { hash: '#evaluate', title: 'Evaluate' },
  { hash: '#check', title: 'Check this browser' },
]

const hash = signal(location.hash)
addEventListener('hashchange', () => (hash.value = location.hash))

const dragging = signal(false)
addEventListener('dragover', (event) => {
  if (!event.dataTransfer?.types.includes('Files')) return
  event.preventDefault()
  dragging.value = true
})
addEventListener('dragleave', (event) => (dragging.value &&= event.relatedTarget !== null))
addEventListener('drop', (event) => {
  if (!event.dataTransfer?.files.length) return
  event.preventDefault()
  dragging.value = false
  location.hash = TABS[0].hash
  openFiles([...event.dataTransfer.files])
})

function App() {
  const current = TABS.find((tab) => tab.hash === hash.value) ?? TABS[0]
  const opened = inputs.value.data || inputs.value.model
  return (
    <>
      <header class="masthead">
        <span class="brand">
          <img src={icon} alt="" width="26" height="26" />
          xgeval
        </span>
        <nav aria-label="Tabs">
          {TABS.map((tab) => (
            <a href={tab.hash} aria-current={tab === current ? 'page' : undefined}>
              {tab.title}
            </a>
          ))}
        </nav>
        <span class="privacy">Your files stay on this device</span>
      </header>
      {current !== TABS[0] ? (
        <Check />
      ) : opened ? (
        <main class="workspace">
          <Settings />
          <Results />
        </main>
      ) : (
        <Welcome />
      )}
      {dragging.value && <div class="drop-veil">Drop a CSV file, a model, or both</div>}
    </>
  )
}

render(<App />, document.body)
runner.start()
