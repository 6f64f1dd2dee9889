import assert from 'node:assert/strict'
import { test } from 'node:test'
import { blameOf, button, choose, download, settled, shown, visit } from './browser.js'
import { assertClose, cellsOf, example, trainingLog } from './support.js'

const pictures = (page) => page.locator('.pictures .card:has(svg path, svg rect, table) h2').allTextContents()
const matrix = async (page) => (await page.locator('.matrix tbody td').allTextContents()).map(Number)
const field = (page, label) => page.getByLabel(label, { exact: true })

const CLASSIFIER = ['Calibration', 'ROC curve', 'Precision and recall']
const EXAMPLES = [
  ['Breast cancer', 'cancer', 'auc', ['Threshold', ...CLASSIFIER, 'Learning curve']],
  ['Regression', 'diabetes', 'rmse', ['Predicted against actual', 'Residuals', 'Learning curve']],
  ['Wine', 'wine', 'mlogloss', ['Confusion matrix', ...CLASSIFIER, 'Learning curve']],
  ['Predictions only', 'cancer', 'logloss', ['Threshold', ...CLASSIFIER]],
]

test('each example opens with one click, and shows the training log’s number and its pictures', () =>
  visit(async (page) => {
    for (const [title, name, metric, titles] of EXAMPLES) {
      await button(page, title).click()
      assertClose(await shown(page, metric), trainingLog[name][metric].at(-1))
      assert.deepEqual(await pictures(page), titles)
      await button(page, 'Start over').click()
    }
  }))

test('the keyboard alone opens an example, changes metrics and moves the threshold', () =>
  visit(async (page) => {
    async function tabTo(control, key = 'Tab') {
      for (let presses = 0; !(await control.evaluate((element) => element === document.activeElement)); presses++) {
        assert.ok(presses < 30, `${control} cannot be reached`)
        await page.keyboard.press(key)
      }
    }
    await tabTo(button(page, 'Breast cancer'))
    await page.keyboard.press('Enter')
    await settled(page)
    await tabTo(field(page, 'brier'), 'Shift+Tab')
    await page.keyboard.press('Space')
    const rows = cellsOf(example('cancer_predictions.csv'))
      .slice(1)
      .map((cells) => cells.map(Number))
    assertClose(await shown(page, 'brier'), rows.reduce((sum, [y, p]) => sum + (y - p) ** 2, 0) / rows.length)

    await tabTo(page.getByRole('slider'))
    for (let step = 0; step < 20; step++) await page.keyboard.press('ArrowRight')
    assert.equal(await page.locator('output').textContent(), '0.6')
    const counts = [0, 0, 0, 0]
    for (const [y, p] of rows) counts[2 * y + (p > 0.6)]++
    assert.deepEqual(await matrix(page), counts)
  }))

test('a dropped model and file give results that download', () =>
  visit(async (page) => {
    const dataTransfer = await page.evaluateHandle(
      (files) => {
        const transfer = new DataTransfer()
        for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name))
        return transfer
      },
      {
        booster: example('wine.json'),
        'held out.csv': `\ufeff${example('wine.csv').replaceAll(',', ';').replaceAll('.', ',').replaceAll('\n', '\r\n')}`,
      },
    )
    await page.dispatchEvent('main', 'drop', { dataTransfer })
    await settled(page)
    await field(page, 'Metric of the learning curve').selectOption('auc')
    await settled(page)
    await field(page, 'Class of the curves').first().selectOption('2')
    await settled(page)

    const { rows, metrics, pictures } = JSON.parse((await download(page, 'Report JSON')).text)
    assert.equal(rows, 72)
    assertClose(metrics.merror, trainingLog.wine.merror.at(-1))
    trainingLog.wine.auc.forEach((want, round) => assertClose(pictures.learningCurve.values[round], want))
    const predicted = cellsOf(example('wine_predictions.csv')).slice(1)
    assertClose(pictures.roc[1].threshold, Math.max(...predicted.map((cells) => Number(cells[3]))))

    const table = await download(page, 'Metrics CSV')
    assert.equal(table.name, 'held out_metrics.csv')
    assertClose(Number(cellsOf(table.text)[1][1]), trainingLog.wine.mlogloss.at(-1))
    const [header, first] = cellsOf((await download(page, 'Predictions CSV')).text)
    assert.deepEqual(header, ['line', 'label', 'p_0', 'p_1', 'p_2'])
    assertClose(Number(first[2]), Number(predicted[0][1]))
  }))

test('columns can be changed, and errors appear beside their cause with no stale number', () =>
  visit(async (page) => {
    const file = 'actual,pred_a,pred_b,pred_c\n1.5,2,1.5,1\n4,3,2,NA\n'
    await choose(page, { 'a.csv': file })
    assert.equal(await shown(page, 'mae'), 0.75)
    await field(page, 'Prediction').selectOption('pred_b')
    assert.equal(await shown(page, 'mae'), 1)
    await field(page, 'Prediction').selectOption('pred_c')
    assert.match(await blameOf(page, field(page, 'Prediction')), /^Line 3, column “pred_c”: “NA”/)
    assert.equal(await page.locator('.score').count(), 0)

    await choose(page, { 'a.csv': file.replace('NA', '4') }, 'data')
    assert.equal(await shown(page, 'mae'), 0.25)
    await field(page, 'Another metric').fill('rmsee')
    await page.keyboard.press('Enter')
    assert.match(await page.locator('[data-metric=rmsee] [role=alert]').textContent(), /rmse\b/)

    await choose(page, { 'dump.json': '[{"nodeid": 0, "leaf": 1}]' }, 'model')
    assert.match(await blameOf(page, button(page, 'dump.json')), /dump/)
    await button(page, 'Remove the model').click()
    assert.equal(await shown(page, 'mae'), 0.75)
  }))

test('an ambiguous number opens the option that settles it', () =>
  visit(async (page) => {
    await choose(page, { 'a.csv': 'label;prediction\n1,250;1,500\n' })
    await button(page, 'Go to the cause').click()
    assert.match(await blameOf(page, page.locator(':focus')), /“1,250” is ambiguous/)
    await field(page, 'Decimal mark').selectOption(',')
    assert.equal(await shown(page, 'mae'), 0.25)
  }))

test('text labels are asked about, and markup in a file stays text', () =>
  visit(async (page) => {
    const markup = '<img src=x onerror=alert(1)>'
    await choose(page, { '<b>a.csv': `label,score,${markup}\n${markup},0.9,\nplain,0.2,${markup}\nplain,0.95,\n` })
    assert.match(await blameOf(page, field(page, 'Positive class')), /Which label is the positive class/)
    await field(page, 'Positive class').selectOption(markup)
    assertClose(await shown(page, 'error'), 1 / 3)
    assert.deepEqual(await matrix(page), [1, 1, 0, 1])
    assert.equal(await page.locator('main :is(img, b)').count(), 0)
    assert.equal(await page.locator('.matrix th').nth(1).textContent(), `Predicted ${markup}`)
  }))

test('a million rows show progress, can be cancelled, and give the number of the rows that they repeat', () =>
  visit(async (page) => {
    await button(page, 'A million rows').click()
    await page.locator('progress[aria-label="Reading rows"][value]').waitFor()
    assert.equal(page.workers().length, 1)
    await Promise.all([page.workers()[0].waitForEvent('close'), button(page, 'Cancel').click()])
    assert.equal(await page.locator('.waiting h1').textContent(), 'Cancelled')

    await button(page, 'Run again').click()
    // The page takes input while the worker reads, and the newest setup is the one answered.
    await page.locator('progress[aria-label="Reading rows"]').waitFor()
    await field(page, 'mape').check()
    assertClose(await shown(page, 'mape'), trainingLog.diabetes.mape.at(-1))
    assert.match(await page.locator('.summary').textContent(), /1,000,050 rows/)
  }))

test('nothing is wider than a small phone', () =>
  visit(
    async (page) => {
      const assertFits = async () => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340)
      await assertFits()
      await button(page, 'Breast cancer').tap()
      assertClose(await shown(page, 'error'), trainingLog.cancer.error.at(-1))
      await assertFits()
      await choose(page, { [`${'long'.repeat(30)}.csv`]: 'a,b\n1,2\n' }, 'data')
      await assertFits()
      await page.getByRole('link', { name: 'Check this browser' }).tap()
      await button(page, 'Time it').waitFor()
      await assertFits()
    },
    { viewport: { width: 340, height: 700 }, isMobile: true, hasTouch: true, colorScheme: 'dark' },
  ))

test('the other tab passes the conformance suite and times xgeval beside a plain loop', () =>
  visit(async (page) => {
    await page.getByRole('link', { name: 'Check this browser' }).click()
    const verdict = async (start, card) => {
      await button(page, start).click()
      await page.locator('main[aria-busy=false]').waitFor()
      return page.getByRole('region', { name: card }).getByRole('status').textContent()
    }
    const [, difference] = /is [\d.]+ times as fast.*at most (\S+)/.exec(await verdict('Time it', 'Speed'))
    assert.ok(Number(difference) < 1e-5, difference)
    assert.match(await verdict('Run the suite', 'Conformance'), /^All 1,\d{3} cases passed/)
  }))
